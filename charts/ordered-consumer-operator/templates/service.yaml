apiVersion: v1
kind: Service
metadata:
  name: {{ include "ocg.name" . }}-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "ocg.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "ocg.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: 8080
      targetPort: http
