{{- range list "gateway" "fanout" }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "flagfall.metadata" (list $ .) | nindent 2 }}
spec:
  selector:
    {{- include "flagfall.selector" (list $ .) | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http, appProtocol: kubernetes.io/ws}
{{- end }}
---
# The admin routes have a Service of their own, so that no route to the public one can reach them.
apiVersion: v1
kind: Service
metadata:
  {{- include "flagfall.metadata" (list . "admin") | nindent 2 }}
spec:
  selector:
    {{- include "flagfall.selector" (list . "gateway") | nindent 4 }}
  ports:
    - {name: admin, port: 8081, targetPort: admin}
---
# Every role's pods, ready or not, for Prometheus to find.
apiVersion: v1
kind: Service
metadata:
  {{- include "flagfall.metadata" (list . "pods") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "flagfall.releaseSelector" . | nindent 4 }}
    app.kubernetes.io/part-of: flagfall-roles
  ports:
    - {name: admin, port: 8081, targetPort: admin}
