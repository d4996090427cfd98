apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop
resources: [../base]
images:
  - { name: example.com/orders, newTag: '1.1' }
secretGenerator:
  - { name: login, literals: [password=change-me] }
patches:
  - patch: |
      apiVersion: orderedconsumers.io/v1alpha1
      kind: OrderedConsumerGroup
      metadata: { name: orders }
      spec:
        kafka:
          sasl: { mechanism: SCRAM-SHA-512, username: orders, password: { secretName: login } }
        eventTypes:
          - { name: order_placed, scaling: { minReplicas: 2 } }
        template:
          spec:
            containers:
              - { name: consumer, resources: { requests: { cpu: 500m } } }
