{{- define "ocg.monitoringMetadata" -}}
metadata:
  name: {{ include "ocg.name" .root }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels:
    {{- include "ocg.strings" (merge (deepCopy (.labels | default dict)) (include "ocg.labels" .root | fromYaml)) | nindent 4 }}
{{- end }}

{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "ocg.monitoringMetadata" (dict "root" . "labels" .Values.serviceMonitor.labels) }}
spec:
  selector:
    # Argo CD may overwrite the Service's instance label. A namespace has only one release, so the name is enough.
    matchLabels:
      app.kubernetes.io/name: {{ include "ocg.name" . }}
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval | quote }}
      # Otherwise the operator's namespace would replace that of each resource.
      honorLabels: true
{{- end }}

{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "ocg.monitoringMetadata" (dict "root" . "labels" .Values.prometheusRule.labels) }}
spec:
  {{- $runbooks := printf "runbook_url: %s/" (trimSuffix "/" .Values.prometheusRule.runbookBaseUrl) }}
  {{- $rules := .Files.Get "files/alerts.yaml" | replace "runbook_url: docs/" $runbooks }}
  {{- /* The leader of another release must not hide the loss of this one's. */}}
  {{- $rules | replace "ocg_leader" (printf "ocg_leader{namespace=%q}" .Release.Namespace) | nindent 2 }}
{{- end }}

{{- if .Values.grafanaDashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
{{ include "ocg.monitoringMetadata" (dict "root" . "labels" .Values.grafanaDashboard.labels) }}
data:
  ordered-consumers.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
