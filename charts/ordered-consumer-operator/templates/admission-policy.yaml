{{- if .Values.admissionPolicy.enabled }}
# A Global event type's pod may have only one name, and the API server allows one pod of a name.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ include "ocg.name" . }}
  labels:
    {{- include "ocg.labels" . | nindent 4 }}
spec:
  # An error in a rule must never block someone else's pod.
  failurePolicy: Ignore
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [pods]
  # Not by label: `kubectl debug --copy-to` drops labels, and anyone may use ours.
  matchConditions:
    - name: has-the-client-files
      expression: has(object.spec.volumes) && object.spec.volumes.exists(v, v.name == 'ocg-config')
  variables:
    # The instance id is the StatefulSet's name, a dot, and the resource's UID.
    - name: names
      expression: >-
        object.spec.containers
        .filter(c, has(c.env))
        .map(c, c.env
          .filter(e, e.name == 'OCG_GROUP_INSTANCE_ID' && has(e.value) && e.value.matches('^[a-z0-9-]+-[0-9a-f]{8}[.][0-9a-f-]{36}$'))
          .map(e, e.value.split('.')[0] + '-0'))
        .filter(found, found.size() > 0)
  validations:
    - expression: variables.names.size() == 0 || object.metadata.name == variables.names[0][0]
      reason: Forbidden
      messageExpression: >-
        'a Global event type has exactly one pod, ' + variables.names[0][0] + ': a second one would break its order'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ include "ocg.name" . }}
  labels:
    {{- include "ocg.labels" . | nindent 4 }}
spec:
  policyName: {{ include "ocg.name" . }}
  validationActions: [Deny]
---
# What the CRD's own rules cannot see: the keys of a topic's config.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ include "ocg.name" . }}-resources
  labels:
    {{- include "ocg.labels" . | nindent 4 }}
spec:
  failurePolicy: Ignore
  matchConstraints:
    resourceRules:
      - apiGroups: [orderedconsumers.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [orderedconsumergroups]
  validations:
    - expression: >-
        !has(object.spec.pulsar) || !has(object.spec.topics) ||
        object.spec.topics.all(t, !has(t.config) || t.config.all(key, !key.contains('.')))
      message: >-
        spec.topics[].config has a key of Kafka's, which means nothing on Pulsar: use retentionTimeInMinutes or another topic policy
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ include "ocg.name" . }}-resources
  labels:
    {{- include "ocg.labels" . | nindent 4 }}
spec:
  policyName: {{ include "ocg.name" . }}-resources
  validationActions: [Deny]
{{- end }}
