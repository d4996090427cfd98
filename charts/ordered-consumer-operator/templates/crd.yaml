{{- /* A template, because Helm never upgrades what is in crds/. The file's resource policy keeps it at uninstall. */ -}}
{{- if .Values.crd.enabled }}
{{ .Files.Get "files/orderedconsumergroups.yaml" }}
{{- end }}
