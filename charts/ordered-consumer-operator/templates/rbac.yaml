{{- define "ocg.rules.work" -}}
- apiGroups: [orderedconsumers.io]
  resources: [orderedconsumergroups]
  verbs: [list, watch]
- apiGroups: [orderedconsumers.io]
  resources: [orderedconsumergroups/status]
  verbs: [patch]
# OwnerReferencesPermissionEnforcement asks for this before a child may set blockOwnerDeletion.
- apiGroups: [orderedconsumers.io]
  resources: [orderedconsumergroups/finalizers]
  verbs: [update]
- apiGroups: [apps]
  resources: [deployments, statefulsets]
  verbs: [get, list, watch, create, patch, delete]
# By name only, for an event type that asks for a disruptionBudget.
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, create, patch, delete]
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
  resources: [events]
  verbs: [create]
- apiGroups: [autoscaling]
  resources: [horizontalpodautoscalers]
  verbs: [list, watch]
{{- range .root.Values.rbac.scalable }}
- apiGroups: [{{ quote .apiGroup }}]
  resources: [{{ print .resource "/scale" | quote }}]
  verbs: [get, patch]
{{- end }}
{{- end }}

{{- define "ocg.rules.nodes" -}}
- apiGroups: [""]
  resources: [nodes]
  verbs: [list, watch]
{{- end }}

{{- define "ocg.rules.election" -}}
# A rule cannot limit creation by name.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [ordered-consumer-operator]
  verbs: [get, update]
{{- end }}

{{- if .Values.rbac.create }}
{{- $name := include "ocg.name" . }}
{{- range .Values.watchNamespaces | default (list "") }}
{{- include "ocg.grant" (dict "root" $ "name" $name "namespace" . "rules" "ocg.rules.work") }}
{{- end }}
{{- include "ocg.grant" (dict "root" . "name" (print $name "-election") "namespace" .Release.Namespace "rules" "ocg.rules.election") }}
{{- if .Values.readNodes }}
{{- include "ocg.grant" (dict "root" . "name" (print $name "-nodes-" .Release.Namespace) "namespace" "" "rules" "ocg.rules.nodes") }}
{{- end }}
{{- end }}
