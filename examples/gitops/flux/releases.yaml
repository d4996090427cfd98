# The operator and a team's resources, from your copy of this repository. The namespace shop must exist.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: ordered-consumer-operator
  namespace: flux-system
spec:
  interval: 5m
  url: https://example.com/platform/ordered-consumer-operator.git
  ref: { branch: main }
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: ordered-consumer-operator
  namespace: flux-system
spec:
  interval: 10m
  releaseName: ocg
  targetNamespace: ocg-system
  install: { createNamespace: true }
  chart:
    spec:
      chart: charts/ordered-consumer-operator
      # Otherwise Flux ignores every commit that leaves the chart's version as it is.
      reconcileStrategy: Revision
      sourceRef: { kind: GitRepository, name: ordered-consumer-operator }
  values:
    image: { repository: example.com/ordered-consumer-operator }
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: orders
  namespace: flux-system
spec:
  interval: 10m
  # The CRD may arrive after this.
  retryInterval: 30s
  sourceRef: { kind: GitRepository, name: ordered-consumer-operator }
  path: examples/gitops/kustomize/production
  prune: true
  # The resource follows kstatus, so Flux needs no health rule.
  wait: true
