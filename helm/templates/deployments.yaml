{{- range $role, $own := pick .Values "gateway" "matchmaker" "fanout" }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "flagfall.metadata" (list $ $role) | nindent 2 }}
spec:
  {{- if not (dig "autoscaling" "enabled" false $own) }}
  replicas: {{ int $own.replicas }}
  {{- end }}
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      {{- include "flagfall.selector" (list $ $role) | nindent 6 }}
  template:
    {{- include "flagfall.rolePod" (list $ $role) | nindent 4 }}
{{- end }}
