{{- $roles := pick .Values "gateway" "shard" "matchmaker" "fanout" }}
{{- if include "flagfall.isFurtherCell" . }}{{ $roles = omit $roles "matchmaker" }}{{ end }}
{{- range $role, $own := $roles }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "flagfall.metadata" (list $ $role) | nindent 2 }}
spec:
  maxUnavailable: 1
  # Every pod is unready while Postgres is down, and that must not block the drain of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "flagfall.selector" (list $ $role) | nindent 6 }}
{{- if dig "autoscaling" "enabled" false $own }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "flagfall.metadata" (list $ $role) | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "flagfall.name" $ }}-{{ $role }}}
  minReplicas: {{ int $own.replicas }}
  maxReplicas: {{ int $own.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ int $own.autoscaling.cpuPercent }}}
  behavior:
    # Each pod that goes makes all its sockets reconnect.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies: [{type: Pods, value: 1, periodSeconds: 120}]
{{- end }}
{{- end }}
