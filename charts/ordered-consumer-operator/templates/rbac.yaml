apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "ocg.name" . }}
  labels:
    {{- include "ocg.labels" . | nindent 4 }}
rules:
  - apiGroups: [orderedconsumers.io]
    resources: [orderedconsumergroups]
    verbs: [get, list, watch]
  - apiGroups: [orderedconsumers.io]
    resources: [orderedconsumergroups/status]
    verbs: [patch, update]
  # OwnerReferencesPermissionEnforcement asks for this before a child may set blockOwnerDeletion.
  - apiGroups: [orderedconsumers.io]
    resources: [orderedconsumergroups/finalizers]
    verbs: [update]
  - apiGroups: [apps]
    resources: [deployments, statefulsets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [deployments/scale]
    verbs: [patch]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "ocg.name" . }}
  labels:
    {{- include "ocg.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "ocg.name" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "ocg.name" . }}
    namespace: {{ .Release.Namespace | quote }}
