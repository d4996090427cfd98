# Generated from src/api by `npm run generate`.
commonLabels:
  - group: orderedconsumers.io
    kind: OrderedConsumerGroup
    path: spec/template/metadata/labels
    create: true
templateLabels:
  - group: orderedconsumers.io
    kind: OrderedConsumerGroup
    path: spec/template/metadata/labels
    create: true
commonAnnotations:
  - group: orderedconsumers.io
    kind: OrderedConsumerGroup
    path: spec/template/metadata/annotations
    create: true
nameReference:
  - kind: Secret
    fieldSpecs:
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/kafka/bootstrapServersFrom/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/kafka/tls/ca/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/kafka/tls/client/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/kafka/sasl/usernameFrom/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/kafka/sasl/password/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/kafka/sasl/tokenCa/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/kafka/admin/tls/ca/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/kafka/admin/tls/client/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/kafka/admin/sasl/usernameFrom/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/kafka/admin/sasl/password/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/kafka/admin/sasl/tokenCa/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/pulsar/tls/ca/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/pulsar/tls/client/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/pulsar/token/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/pulsar/admin/tls/ca/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/pulsar/admin/tls/client/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/pulsar/admin/token/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/containers/env/valueFrom/secretKeyRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/containers/envFrom/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/imagePullSecrets/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/initContainers/env/valueFrom/secretKeyRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/initContainers/envFrom/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/volumes/azureFile/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/volumes/cephfs/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/volumes/cinder/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/volumes/flexVolume/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/volumes/iscsi/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/volumes/projected/sources/secret/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/volumes/rbd/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/volumes/scaleIO/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/volumes/secret/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/volumes/storageos/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/containers/env/valueFrom/secretKeyRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/containers/envFrom/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/imagePullSecrets/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/initContainers/env/valueFrom/secretKeyRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/initContainers/envFrom/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/volumes/azureFile/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/volumes/cephfs/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/volumes/cinder/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/volumes/flexVolume/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/volumes/iscsi/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/volumes/projected/sources/secret/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/volumes/rbd/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/volumes/scaleIO/secretRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/volumes/secret/secretName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/volumes/storageos/secretRef/name
  - kind: ConfigMap
    fieldSpecs:
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/containers/env/valueFrom/configMapKeyRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/containers/envFrom/configMapRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/initContainers/envFrom/configMapRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/volumes/configMap/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/volumes/projected/sources/configMap/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/containers/env/valueFrom/configMapKeyRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/containers/envFrom/configMapRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/initContainers/env/valueFrom/configMapKeyRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/initContainers/envFrom/configMapRef/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/volumes/configMap/name
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/volumes/projected/sources/configMap/name
  - kind: ServiceAccount
    fieldSpecs:
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/serviceAccountName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/serviceAccountName
  - kind: PersistentVolumeClaim
    fieldSpecs:
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/volumes/persistentVolumeClaim/claimName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/volumes/persistentVolumeClaim/claimName
  - kind: PriorityClass
    fieldSpecs:
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/template/spec/priorityClassName
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/template/spec/priorityClassName
  - kind: Deployment
    fieldSpecs:
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/scaleTargetRef/name
  - kind: StatefulSet
    fieldSpecs:
      - group: orderedconsumers.io
        kind: OrderedConsumerGroup
        path: spec/eventTypes/scaleTargetRef/name
