{{/* A selector of some of the release's components. Takes (list $ "gateway" "shard" …). */}}
{{- define "flagfall.components" -}}
{{ dict
  "matchLabels" (include "flagfall.releaseSelector" (first .) | fromYaml)
  "matchExpressions" (list (dict "key" "app.kubernetes.io/component" "operator" "In" "values" (rest .))) | toJson }}
{{- end }}

{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
---
# Nothing comes in but what the other policies allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "flagfall.metadata" (list . "default") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "flagfall.releaseSelector" . | nindent 6 }}
  {{- if $policy.egress }}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to:
        - podSelector:
            matchLabels:
              {{- include "flagfall.releaseSelector" . | nindent 14 }}
    {{- with $policy.cells }}
    - ports: [{port: 7070}]
      to: {{ toJson . }}
    {{- end }}
    {{- toYaml $policy.egress | nindent 4 }}
  {{- else }}
  policyTypes: [Ingress]
  {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "flagfall.metadata" (list . "public") | nindent 2 }}
spec:
  podSelector: {{ include "flagfall.components" (list . "gateway" "fanout") }}
  ingress:
    - ports: [{port: 8080}]
      {{- with $policy.publicFrom }}
      from:
        - podSelector: {{ include "flagfall.components" (list $ "test" "balancer") }}
        {{- toYaml . | nindent 8 }}
      {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "flagfall.metadata" (list . "admin") | nindent 2 }}
spec:
  podSelector: {{ include "flagfall.components" (list . "gateway" "shard" "matchmaker" "analyst" "fanout") }}
  ingress:
    - ports: [{port: 8081}]
      from:
        - podSelector: {{ include "flagfall.components" (list . "test") }}
        {{- with $policy.adminFrom }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "flagfall.metadata" (list . "shard") | nindent 2 }}
spec:
  podSelector: {{ include "flagfall.components" (list . "shard") }}
  ingress:
    - ports: [{port: 7070}]
      from:
        - podSelector: {{ include "flagfall.components" (list . "gateway" "matchmaker") }}
        {{- with $policy.cells }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- if .Values.trial.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "flagfall.metadata" (list . "trial") | nindent 2 }}
spec:
  podSelector: {{ include "flagfall.components" (list . "postgres" "redis" "kafka") }}
  ingress:
    - ports: [{port: 5432}, {port: 6379}, {port: 9092}]
      from:
        - podSelector: {{ include "flagfall.components" (list . "gateway" "shard" "matchmaker" "analyst" "fanout" "migrate") }}
{{- end }}
{{- end }}
