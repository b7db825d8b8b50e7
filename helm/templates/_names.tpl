{{/* Names, labels and addresses. A template that is about one component takes (list $ "gateway"). */}}

{{/* Short enough for a suffix, and for the hash that a StatefulSet puts after it in a label. */}}
{{- define "flagfall.name" -}}
{{- contains "flagfall" .Release.Name | ternary .Release.Name (print .Release.Name "-flagfall") | trunc 40 | trimSuffix "-" -}}
{{- end }}

{{- define "flagfall.releaseSelector" -}}
app.kubernetes.io/name: flagfall
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "flagfall.selector" -}}
{{ include "flagfall.releaseSelector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "flagfall.metadata" -}}
{{- $root := first . -}}
name: {{ include "flagfall.name" $root }}-{{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "flagfall.selector" (list $root (index . 1)) | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
  helm.sh/chart: {{ print $root.Chart.Name "-" $root.Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "flagfall.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{- define "flagfall.anyAddress" -}}
{{ eq .Values.ipFamily "IPv6" | ternary "[::]" "0.0.0.0" }}
{{- end }}

{{/* The hosts that the ingress or route serves, as a JSON array. */}}
{{- define "flagfall.hosts" -}}
{{- $hosts := list }}
{{- range list .Values.publicUrl (.Values.cell).url | compact }}
  {{- $hosts = append $hosts ((urlParse .).hostname | lower) }}
{{- end }}
{{- uniq $hosts | toJson }}
{{- end }}

{{/* Nothing, unless this release is a cell with a database of its own. The first cell's matchmakers serve it. */}}
{{- define "flagfall.isFurtherCell" -}}
{{ if or (.Values.cell).databaseUrl (.Values.cell).databaseUrlSecret }}true{{ end }}
{{- end }}

{{/* The `job` label of this release's metrics, which keeps its alerts apart from another release's. */}}
{{- define "flagfall.job" -}}
{{ .Release.Namespace }}/{{ include "flagfall.name" . }}
{{- end }}

{{/* The Secret for mutual TLS between the roles, or nothing if that is off. */}}
{{- define "flagfall.tlsSecret" -}}
{{- with .Values.clusterTls }}
{{- .secretName | default (dig "certManager" "enabled" false . | ternary (print (include "flagfall.name" $) "-tls") "") }}
{{- end }}
{{- end }}
