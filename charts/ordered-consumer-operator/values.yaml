image:
  # Build the Dockerfile, push the image, and name it here. The pods of an event type with delivery run it too.
  repository: ordered-consumer-operator
  # Empty: the chart's appVersion.
  tag: ''
  # For example: sha256:…
  digest: ''
  pullPolicy: IfNotPresent

# For example: [{name: my-registry}]
# These are only for the operator. An event type with delivery needs its own, in its pod template.
imagePullSecrets: []

# One leads, and the others stand by.
replicas: 2

# The namespaces to serve, each with a Role. They must exist. Empty: all, with a ClusterRole.
watchNamespaces: []

# Reads Nodes, which failoverAfter needs. With watchNamespaces, it is the operator's only right across the cluster.
readNodes: true

# Samples the newest records of the topics that are read in order, to report producers that break the order.
checkProducers: true

# The CRD, which upgrades update and an uninstall keeps.
crd:
  enabled: true

rbac:
  create: true
  # Lets the built-in roles view, edit and admin use the resource.
  aggregate: true
  # What scaleTargetRef may scale. Whoever may create a resource can scale these kinds in its namespace, to zero too.
  scalable:
    - { apiGroup: apps, resource: deployments }
    - { apiGroup: apps, resource: statefulsets }
    - { apiGroup: argoproj.io, resource: rollouts }

serviceAccount:
  create: true
  # Empty: ordered-consumer-operator.
  name: ''
  annotations: {}

# These three need the Prometheus Operator's CRDs, or Grafana's sidecar. Their labels are how those select them.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
  # Where your copy of the folder docs is served. Each alert's runbook_url begins with this. The default is no URL, but
  # the folder's path in the repository.
  runbookBaseUrl: docs
grafanaDashboard:
  enabled: false
  labels: { grafana_dashboard: '1' }

# debug, info, warn or error.
logLevel: info

# Refuses a second pod for a Global event type, and Kafka's config keys on Pulsar.
admissionPolicy:
  enabled: true

# Where resources may point the operator, for example: [kafka.prod.svc:9092, "*.kafka.svc", 10.0.0.0/8]
# Empty allows all but link-local addresses.
allowedAddresses: []

# Lists that replace allowedAddresses for some namespaces, for example: {team-a: [kafka.team-a.svc], "dev-*": ["*.dev.svc"]}
allowedAddressesByNamespace: {}

# Namespaces whose resources may make any topic keep less without a login, for example: [platform, "team-*"]
# Elsewhere, a resource without a login may do that only to a topic that it has created.
trustedNamespaces: []

# Bytes a second that each broker may spend on copying replicas when a replicationFactor changes. 0: no limit.
replicationThrottle: 50000000

resources:
  requests:
    cpu: 50m
    memory: 160Mi
  limits:
    memory: 512Mi

# The image's user is numeric, so none is set here, and OpenShift can choose its own.
podSecurityContext:
  runAsNonRoot: true
  seccompProfile: { type: RuntimeDefault }
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }

# Made only for two replicas or more.
podDisruptionBudget:
  enabled: true

# One without a labelSelector gets that of the operator's pods.
topologySpreadConstraints:
  - { maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway }

# For example, NODE_EXTRA_CA_CERTS and the volume that it names.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

podLabels: {}
podAnnotations: {}
priorityClassName: ''
nodeSelector: {}
tolerations: []
affinity: {}
