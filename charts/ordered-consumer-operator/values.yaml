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
