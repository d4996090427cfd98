apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "ocg.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "ocg.labels" . | nindent 4 }}
spec:
  # The operator elects no leader, so the old pod stops before the new one starts.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      {{- include "ocg.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "ocg.labels" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- include "ocg.strings" . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "ocg.name" . }}
      # A Service whose name begins with "ocg" would add OCG_ variables.
      enableServiceLinks: false
      # The image's user is numeric, so none is set here, and OpenShift can choose its own.
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: operator
          image: {{ include "ocg.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy | quote }}
          env:
            - name: OCG_LOG_LEVEL
              value: {{ .Values.logLevel | quote }}
            - name: OCG_ALLOWED_ADDRESSES
              value: {{ join "," .Values.allowedAddresses | quote }}
            - name: OCG_REPLICATION_THROTTLE
              value: {{ int64 .Values.replicationThrottle | quote }}
            - name: OCG_HTTP_PORT
              value: "8080"
          ports:
            - name: http
              containerPort: 8080
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          terminationMessagePolicy: FallbackToLogsOnError
          {{- with .Values.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector:
        {{- include "ocg.strings" . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
