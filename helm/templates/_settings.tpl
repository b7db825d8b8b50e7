{{/* What each component is told: its secrets, as files, and the variables that say where its services are. */}}

{{/* The secrets that one component may read, as YAML that maps a variable's name to a Secret's name and key. */}}
{{- define "flagfall.secrets" -}}
{{- $root := first . }}{{ $component := last . }}{{ $values := $root.Values }}
{{- $made := print (include "flagfall.name" $root) "-generated" }}
{{- $secrets := dict "SSL_CERT" $values.caBundle "FLAGFALL_DATABASE_PASSWORD" $values.postgres.password }}
{{- if $values.trial.enabled }}
  {{- $_ := set $secrets "FLAGFALL_DATABASE_PASSWORD" (dict "name" $made "key" "postgres-password") }}
{{- end }}
{{- $_ := set $secrets "FLAGFALL_CELL_DATABASE_URL" ($values.cell).databaseUrlSecret }}
{{- if or (ne $component "migrate") ($values.cell).name }}
  {{- $_ := set $secrets "FLAGFALL_REDIS_PASSWORD" $values.redis.password }}
{{- end }}
{{- if has $component (list "shard" "fanout" "migrate") }}
  {{- $_ := set $secrets "FLAGFALL_KAFKA_PASSWORD" $values.kafka.password }}
  {{- $_ := set $secrets "KAFKA_CA" $values.kafka.caBundle }}
{{- end }}
{{- if has $component (list "gateway" "shard" "matchmaker") }}
  {{- $_ := set $secrets "FLAGFALL_CLUSTER_TOKEN" ($values.clusterToken | default (dict "name" $made "key" "cluster-token")) }}
  {{- with $name := include "flagfall.tlsSecret" $root }}
    {{- range $part, $key := dict "CERT" "tls.crt" "KEY" "tls.key" "CA" "ca.crt" }}
      {{- $_ := set $secrets (print "FLAGFALL_CLUSTER_TLS_" $part) (dict "name" $name "key" $key) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if eq $component "gateway" }}
  {{- $_ := set $secrets "FLAGFALL_ADMIN_TOKEN" (include "flagfall.adminToken" $root | fromYaml) }}
  {{- $_ := set $secrets "FLAGFALL_OIDC_CLIENT_SECRET" ($values.oidc).clientSecret }}
  {{- $_ := set $secrets "FLAGFALL_SMTP_URL" ($values.mail).smtpUrl }}
{{- end }}
{{- range $variable, $secret := $secrets }}
{{- if $secret }}
{{ $variable }}: {{ toJson $secret }}
{{- end }}
{{- end }}
{{- end }}

{{- define "flagfall.adminToken" -}}
{{ .Values.adminToken | default (dict "name" (print (include "flagfall.name" .) "-generated") "key" "admin-token") | toYaml }}
{{- end }}

{{- define "flagfall.secretsVolume" -}}
- name: secrets
  projected:
    defaultMode: 288 # 0440
    sources:
      {{- range $variable, $secret := include "flagfall.secrets" . | fromYaml }}
      - secret:
          name: {{ $secret.name | quote }}
          items: [{key: {{ $secret.key | quote }}, path: {{ $variable }}}]
      {{- else }} []
      {{- end }}
{{- end }}

{{/* Variables rather than flags, so that `kubectl exec … flagfall status` finds them too. */}}
{{- define "flagfall.serviceVariables" -}}
{{- $root := first . }}{{ $values := $root.Values }}{{ $kafka := $values.kafka }}
{{- $name := include "flagfall.name" $root }}{{ $trial := $values.trial.enabled }}
{{- $variables := dict
  "FLAGFALL_DATABASE_URL" ($trial | ternary (print "postgres://flagfall@" $name "-postgres:5432/flagfall") $values.postgres.url)
  "FLAGFALL_DATABASE_CONNECTIONS" (int $values.postgres.connections)
  "FLAGFALL_REDIS_URL" ($trial | ternary (print "redis://" $name "-redis:6379") $values.redis.url) }}
{{- if has (last .) (list "shard" "fanout" "migrate") }}
  {{- $settings := empty $kafka.caBundle | ternary list (list "ssl.ca.location=/run/flagfall/KAFKA_CA") }}
  {{- range $key, $value := $kafka.settings }}
    {{- $settings = append $settings (print $key "=" (kindIs "string" $value | ternary $value (toJson $value))) }}
  {{- end }}
  {{- $variables = merge $variables (dict
    "FLAGFALL_KAFKA_BROKERS" ($trial | ternary (print $name "-kafka:9092") (join "," $kafka.brokers))
    "FLAGFALL_KAFKA_TOPIC" $kafka.topic.name
    "FLAGFALL_KAFKA_TLS" $kafka.tls
    "FLAGFALL_KAFKA_USERNAME" $kafka.username
    "FLAGFALL_KAFKA_MECHANISM" ($kafka.username | empty | ternary "" $kafka.mechanism)
    "FLAGFALL_KAFKA_SETTINGS" (join ";" $settings)) }}
{{- end }}
{{- with $values.cell }}
  {{- $variables = merge $variables (dict "FLAGFALL_CELL" .name "FLAGFALL_CELL_DATABASE_URL" .databaseUrl) }}
  {{- if not (has (last $) (list "matchmaker" "analyst")) }}
    {{- $_ := set $variables "FLAGFALL_REGION" .region }}
  {{- end }}
  {{- /* `flagfall migrate` also works in a pod that has Kafka's settings, and must enter the same cell from there. */}}
  {{- if $variables.FLAGFALL_KAFKA_BROKERS }}
    {{- $_ := set $variables "FLAGFALL_CELL_URL" (.url | default "" | trimSuffix "/") }}
  {{- end }}
{{- end }}
{{- /* Kafka's authority is named in a setting above, not in a variable of its own. */}}
{{- range $variable, $_ := omit (include "flagfall.secrets" . | fromYaml) "KAFKA_CA" }}
  {{- $takesPath := hasPrefix "FLAGFALL_CLUSTER_TLS_" $variable }}
  {{- $_ := set $variables ($takesPath | ternary $variable (print $variable "_FILE")) (print "/run/flagfall/" $variable) }}
{{- end }}
{{- if $variables.FLAGFALL_CLUSTER_TLS_CERT }}
  {{- $_ := set $variables "FLAGFALL_CLUSTER_TLS_NAME" $values.clusterTls.name }}
{{- end }}
{{- range $variable, $value := $variables }}
{{- if $value }}
- {name: {{ $variable }}, value: {{ $value | quote }}}
{{- end }}
{{- end }}
{{- end }}

{{- define "flagfall.tracingVariables" -}}
{{- with .Values.tracing }}
{{- if .endpoint }}
- {name: OTEL_EXPORTER_OTLP_ENDPOINT, value: {{ .endpoint | quote }}}
- {name: OTEL_TRACES_SAMPLER, value: parentbased_traceidratio}
- {name: OTEL_TRACES_SAMPLER_ARG, value: {{ .sampledShare | quote }}}
- name: OTEL_RESOURCE_ATTRIBUTES
  value: k8s.namespace.name={{ $.Release.Namespace }},k8s.pod.name=$(POD_NAME)
{{- with .headers }}
- name: OTEL_EXPORTER_OTLP_HEADERS
  valueFrom: {secretKeyRef: {{ toJson . }}}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- define "flagfall.arguments" -}}
{{- $root := first . }}{{ $role := last . }}{{ $values := $root.Values }}{{ $own := get $values $role }}
{{- $any := include "flagfall.anyAddress" $root -}}
- {{ $role }}
- --admin-listen={{ $any }}:8081
- --log-format={{ $values.log.format }}
- {{ print "--log=" $values.log.level | quote }}
{{- if has $role (list "gateway" "fanout") }}
- --listen={{ $any }}:8080
- --stop-delay-ms={{ mul $own.stopDelaySeconds 1000 }}
{{- with $values.trustedProxies }}
- {{ print "--trusted-proxies=" (join "," .) | quote }}
{{- end }}
{{- with $values.visibility }}
- --visibility={{ . }}
{{- end }}
{{- end }}
{{- if has $role (list "gateway" "matchmaker") }}
- --world-after-s={{ int $values.queue.worldAfterSeconds }}
- --anyone-after-s={{ int $values.queue.anyoneAfterSeconds }}
{{- with $values.queue.ratingWindows }}
- {{ print "--rating-windows=" . | quote }}
{{- end }}
{{- end }}
{{- if eq $role "gateway" }}
- --handoff-ms={{ mul $own.handoffSeconds 1000 }}
{{- with $values.publicUrl }}
- {{ print "--public-url=" . | quote }}
{{- end }}
{{- $flags := dict "mail-from" ($values.mail).from "backup-dir" (($values.backups).claimName | empty | ternary "" "/backups") }}
{{- with and ($values.oidc).issuer $values.oidc }}
  {{- $roles := list }}
  {{- range $value, $granted := .roles }}
    {{- $roles = append $roles (print $value "=" $granted) }}
  {{- end }}
  {{- $flags = merge $flags (dict "oidc-issuer" .issuer "oidc-client-id" .clientId "oidc-name" .name "oidc-claim" .claim
    "oidc-scopes" (join "," .scopes) "oidc-admit" (join "," .admit) "oidc-roles" (join "," $roles)) }}
{{- end }}
{{- range $flag, $value := $flags }}
{{- if $value }}
- {{ print "--" $flag "=" $value | quote }}
{{- end }}
{{- end }}
{{- end }}
{{- if eq $role "shard" }}
- --listen={{ $any }}:7070
- --name=$(POD_NAME)
{{- /* Its address, not its DNS name, which resolvers would still give the last pod's address for. */}}
- --advertise={{ ($values.cell).shardAddress | default (eq $values.ipFamily "IPv6" | ternary "[$(POD_IP)]:7070" "$(POD_IP):7070") }}
- --takeover-after-ms={{ int $own.takeoverAfterMs }}
{{- end }}
{{- range $own.extraArgs }}
- {{ quote . }}
{{- end }}
{{- end }}
