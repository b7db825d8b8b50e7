{{/*
The live count of an autoscaled role, if leaving `replicas` out would reset it to one pod. That is so when autoscaling
is turned on, and then until server-side apply shows that the autoscaler has taken the field. Takes (list $ "gateway").
*/}}
{{- define "flagfall.keptReplicas" -}}
{{- $namespace := (first .).Release.Namespace }}{{ $name := print (include "flagfall.name" (first .)) "-" (last .) }}
{{- with lookup "apps/v1" "Deployment" $namespace $name }}
  {{- $isOurs := or
    (not (lookup "autoscaling/v2" "HorizontalPodAutoscaler" $namespace $name))
    (dig "annotations" "flagfall/keeps-replicas" "" .metadata) }}
  {{- range .metadata.managedFields }}
    {{- if eq .operation "Apply" | and (hasPrefix "helm" .manager) }}
      {{- $isOurs = hasKey (dig "f:spec" dict .fieldsV1) "f:replicas" }}
    {{- end }}
  {{- end }}
  {{- if $isOurs }}{{ int .spec.replicas }}{{ end }}
{{- end }}
{{- end }}

{{- $roles := pick .Values "gateway" "matchmaker" "fanout" }}
{{- if (.Values.analyst).replicas }}{{ $_ := set $roles "analyst" .Values.analyst }}{{ end }}
{{- if include "flagfall.isFurtherCell" . }}{{ $roles = omit $roles "matchmaker" "analyst" }}{{ end }}
{{- range $role, $own := $roles }}
{{- $isAutoscaled := dig "autoscaling" "enabled" false $own }}
{{- $kept := and $isAutoscaled (include "flagfall.keptReplicas" (list $ $role)) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "flagfall.metadata" (list $ $role) | nindent 2 }}
  {{- if $kept }}
  annotations: {flagfall/keeps-replicas: "true"}
  {{- end }}
spec:
  {{- if or $kept (not $isAutoscaled) }}
  replicas: {{ $kept | default (int $own.replicas) }}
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
