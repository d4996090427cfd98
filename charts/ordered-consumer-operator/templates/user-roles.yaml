{{- if and .Values.rbac.create .Values.rbac.aggregate }}
{{- /* Kubernetes passes view on to edit, and edit to admin. Status stays the operator's. */}}
{{- range $role, $verbs := dict "view" "[get, list, watch]" "edit" "[create, update, patch, delete, deletecollection]" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "ocg.name" $ }}-{{ $role }}
  labels:
    {{- include "ocg.labels" $ | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
rules:
  - apiGroups: [orderedconsumers.io]
    resources: [orderedconsumergroups]
    verbs: {{ $verbs }}
{{- end }}
{{- end }}
