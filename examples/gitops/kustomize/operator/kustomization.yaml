# The operator, with your image.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../../../deploy]
images:
  - { name: ordered-consumer-operator, newName: example.com/ordered-consumer-operator }
