{{- /* A template, because Helm never upgrades what is in crds/. The file's resource policy keeps it at uninstall. */ -}}
{{ .Files.Get "files/orderedconsumergroups.yaml" }}
