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
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, patch, delete]
  # By name only: those that a resource names, and the client files that hold credentials.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create, patch, delete]
  # Deleted only for failoverAfter, and to replace a Global pod that is stuck on an old template.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, delete]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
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
