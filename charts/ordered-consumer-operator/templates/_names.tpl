{{/* The name is fixed, so Helm refuses a second release for the whole cluster, or for one namespace. */}}
{{- define "ocg.name" -}}
ordered-consumer-operator
{{- end }}

{{- define "ocg.selector" -}}
app.kubernetes.io/name: {{ include "ocg.name" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "ocg.labels" -}}
{{ include "ocg.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
{{- end }}

{{/* A tag of digits arrives from a values file as a float, which would print as 2.0260101e+07. */}}
{{- define "ocg.image" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
{{ .Values.image.repository }}:{{ kindIs "string" $tag | ternary $tag (int64 $tag) }}{{ with .Values.image.digest }}@{{ . }}{{ end }}
{{- end }}

{{/* A map whose values must be strings, though `--set key=true` gives a boolean. */}}
{{- define "ocg.strings" -}}
{{- $strings := dict }}
{{- range $key, $value := . }}{{ $_ := set $strings $key (kindIs "string" $value | ternary $value (toJson $value)) }}{{ end }}
{{- toYaml $strings }}
{{- end }}

{{- define "ocg.serviceAccount" -}}
{{ .Values.serviceAccount.name | default (include "ocg.name" .) | quote }}
{{- end }}
