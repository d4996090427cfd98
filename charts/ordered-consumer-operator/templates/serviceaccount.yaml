apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "ocg.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "ocg.labels" . | nindent 4 }}
