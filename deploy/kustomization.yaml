# The operator as a Kustomize base. Name your image with `images:`, as examples/gitops/kustomize/operator does.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [operator.yaml]
configurations: [image-fields.yaml]
