{{- $monitoring := .Values.monitoring }}{{ $isCell := (.Values.cell).name }}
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
    | replace "docs/operations.md" $monitoring.rules.runbookUrl }}
  {{- if include "flagfall.isFurtherCell" . }}
    {{- $rules = regexReplaceAll `\n *or absent\(.*role="matchmaker"\}\)` $rules "" }}
  {{- end }}
  groups:
    {{- range (fromYaml $rules).groups }}
    {{- if or $isCell (ne .name "flagfall-cells") }}
    - name: {{ .name }}
      rules:
        {{- range .rules }}
        {{- if not (has .alert ($monitoring.rules.disabled | default list)) }}
        - {{ toJson . }}
        {{- end }}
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
  {{- $dashboard := .Files.Get "monitoring/dashboard.json" | fromJson }}{{ $panels := list }}
  {{- range $dashboard.panels }}
    {{- if or $isCell (ne .title "Cells") }}{{ $panels = append $panels . }}{{ end }}
  {{- end }}
  flagfall.json: {{ set $dashboard "panels" $panels | toJson | quote }}
{{- end }}
