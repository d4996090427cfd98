image:
  # Build the Dockerfile, push the image, and name it here.
  repository: ordered-consumer-operator
  # Empty: the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent

# For example: [{name: my-registry}]
imagePullSecrets: []

# debug, info, warn or error.
logLevel: info

# Refuses a second pod for a Global event type. It needs Kubernetes 1.30, and matches no other pod.
admissionPolicy:
  enabled: true

# Where resources may point the operator, for example: [kafka.prod.svc:9092, "*.kafka.svc", 10.0.0.0/8]
# Empty allows all but link-local addresses.
allowedAddresses: []

# Bytes a second that each broker may spend on copying replicas when a replicationFactor changes. 0: no limit.
replicationThrottle: 50000000

resources:
  requests:
    cpu: 50m
    memory: 160Mi
  limits:
    memory: 512Mi

podAnnotations: {}
priorityClassName: ''
nodeSelector: {}
tolerations: []
affinity: {}
