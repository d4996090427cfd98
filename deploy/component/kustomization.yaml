# Teaches Kustomize the resource: where it names other objects, and how patches merge into its lists.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configurations: [references.yaml]
openapi:
  path: merge-keys.json
