{{- $monitoring := .Values.monitoring }}
{{- if $monitoring.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "flagfall.metadata" (list . "metrics") | nindent 2 }}
    {{- range $key, $value := $monitoring.labels }}
    {{ $key }}: {{ quote $value }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "flagfall.selector" (list . "pods") | nindent 6 }}
  endpoints:
    - port: admin
      interval: {{ $monitoring.serviceMonitor.interval }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ include "flagfall.job" . | quote }}}
        - {action: replace, targetLabel: instance, sourceLabels: [__meta_kubernetes_pod_name]}
{{- end }}
{{- if $monitoring.rules.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "flagfall.metadata" (list . "alerts") | nindent 2 }}
    {{- range $key, $value := $monitoring.labels }}
    {{ $key }}: {{ quote $value }}
    {{- end }}
spec:
  {{- $rules := .Files.Get "monitoring/alerts.yaml"
    | replace `job="flagfall"` (printf "job=%q" (include "flagfall.job" .))
    | replace "docs/operations.md" $monitoring.rules.runbookUrl
    | fromYaml }}
  groups:
    {{- range $rules.groups }}
    - name: {{ .name }}
      rules:
        {{- range .rules }}
        {{- if not (has .alert ($monitoring.rules.disabled | default list)) }}
        - {{ toJson . }}
        {{- end }}
        {{- end }}
    {{- end }}
{{- end }}
{{- if $monitoring.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "flagfall.metadata" (list . "dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data:
  flagfall.json: {{ .Files.Get "monitoring/dashboard.json" | fromJson | toJson | quote }}
{{- end }}
