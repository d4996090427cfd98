apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop
resources: [../base]
images:
  - { name: example.com/orders, newTag: '1.1' }
patches:
  - target: { kind: OrderedConsumerGroup }
    patch: |
      - { op: replace, path: /spec/eventTypes/0/scaling/minReplicas, value: 2 }
