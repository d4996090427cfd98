# The operator and a team's resources, from your copy of this repository.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ordered-consumer-operator
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://example.com/platform/ordered-consumer-operator.git
    targetRevision: main
    path: charts/ordered-consumer-operator
    helm:
      releaseName: ocg
      valuesObject:
        image: { repository: example.com/ordered-consumer-operator }
  destination: { server: https://kubernetes.default.svc, namespace: ocg-system }
  syncPolicy:
    automated: { prune: true, selfHeal: true }
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: orders
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://example.com/platform/ordered-consumer-operator.git
    targetRevision: main
    path: examples/gitops/kustomize/production
  destination: { server: https://kubernetes.default.svc, namespace: shop }
  syncPolicy:
    automated: { prune: true, selfHeal: true }
    syncOptions: [CreateNamespace=true]
    # The CRD may arrive after this application.
    retry: { limit: 10 }
