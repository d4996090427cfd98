apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "ocg.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "ocg.labels" . | nindent 4 }}
spec:
  # One leads, and the others stand by.
  replicas: {{ int .Values.replicas }}
  selector:
    matchLabels:
      {{- include "ocg.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "ocg.labels" . | nindent 8 }}
        {{- with omit (.Values.podLabels | default dict) "app.kubernetes.io/name" "app.kubernetes.io/instance" "app.kubernetes.io/version" "app.kubernetes.io/managed-by" }}
        {{- include "ocg.strings" . | nindent 8 }}
        {{- end }}
      annotations:
        # Kustomize can rewrite an image here, which it cannot do for just one variable.
        orderedconsumers.io/dispatcher-image: {{ include "ocg.image" . | quote }}
        {{- with omit (.Values.podAnnotations | default dict) "orderedconsumers.io/dispatcher-image" }}
        {{- include "ocg.strings" . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ include "ocg.serviceAccount" . }}
      # A Service whose name begins with "ocg" would add OCG_ variables.
      enableServiceLinks: false
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      containers:
        - name: operator
          image: {{ include "ocg.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy | quote }}
          env:
            - name: OCG_LOG_LEVEL
              value: {{ .Values.logLevel | quote }}
            - name: OCG_ALLOWED_ADDRESSES
              value: {{ join "," .Values.allowedAddresses | quote }}
            - name: OCG_ALLOWED_ADDRESSES_BY_NAMESPACE
              value: {{ .Values.allowedAddressesByNamespace | default dict | toJson | quote }}
            - name: OCG_TRUSTED_NAMESPACES
              value: {{ join "," .Values.trustedNamespaces | quote }}
            - name: OCG_REPLICATION_THROTTLE
              value: {{ int64 .Values.replicationThrottle | quote }}
            - name: OCG_HTTP_PORT
              value: "8080"
            - name: OCG_WATCH_NAMESPACES
              value: {{ join "," .Values.watchNamespaces | quote }}
            - name: OCG_READ_NODES
              value: {{ .Values.readNodes | quote }}
            - name: OCG_CHECK_PRODUCERS
              value: {{ ne (toString .Values.checkProducers) "false" | quote }}
            - name: OCG_DISPATCHER_IMAGE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['orderedconsumers.io/dispatcher-image']
            - name: OCG_LEASE_NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - name: OCG_POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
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
            {{- toYaml .Values.securityContext | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          {{- with .Values.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with .Values.extraVolumeMounts }}
          volumeMounts:
            {{- toYaml . | nindent 12 }}
          {{- end }}
      {{- with .Values.extraVolumes }}
      volumes:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      topologySpreadConstraints:
        {{- range .Values.topologySpreadConstraints }}
        - {{- toYaml (set (deepCopy .) "labelSelector" (.labelSelector | default (dict "matchLabels" (include "ocg.selector" $ | fromYaml)))) | nindent 10 }}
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
