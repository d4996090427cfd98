{{/* A role and its binding to the operator: in .namespace, or across the cluster if that is empty. */}}
{{- define "ocg.grant" }}
{{- $kind := .namespace | empty | ternary "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
{{ include "ocg.grantMetadata" . }}
rules:
  {{- include .rules . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
{{ include "ocg.grantMetadata" . }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ .name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "ocg.serviceAccount" .root }}
    namespace: {{ .root.Release.Namespace | quote }}
{{- end }}

{{- define "ocg.grantMetadata" -}}
metadata:
  name: {{ .name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "ocg.labels" .root | nindent 4 }}
{{- end }}
