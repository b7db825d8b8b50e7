{{- /* What values.schema.json cannot say: values that are wrong only together. This renders nothing. */}}
{{- with .Values }}
{{- range $name, $value := dict "postgres.url" .postgres.url "redis.url" .redis.url "kafka.brokers" .kafka.brokers }}
  {{- if and $.Values.trial.enabled $value }}
    {{- fail (print $name " is set, but trial.enabled=true runs its own: choose one") }}
  {{- else if not (or $.Values.trial.enabled $value) }}
    {{- fail (print $name " is missing: name your own services, or try the chart with --set trial.enabled=true") }}
  {{- end }}
{{- end }}
{{- range $name, $url := dict "postgres" .postgres.url "redis" .redis.url }}
  {{- if regexMatch "://[^/@]*:[^/@]+@|[?&]password=" $url }}
    {{- fail (print $name ".url holds a password, which every pod's description would show: put it in a Secret, and name that in " $name ".password") }}
  {{- end }}
{{- end }}
{{- if ne (empty .kafka.username) (empty .kafka.password) }}
  {{- fail "set both kafka.username and kafka.password, or neither" }}
{{- end }}
{{- if and .kafka.caBundle (not .kafka.tls) }}
  {{- fail "kafka.caBundle is set, but kafka.tls is not: nothing would be encrypted" }}
{{- end }}
{{- if and .trial.enabled (or .postgres.password .redis.password .kafka.username .kafka.tls (gt (int .kafka.topic.replicas) 1)) }}
  {{- fail "with trial.enabled=true, leave out postgres.password, redis.password, kafka.username, kafka.tls and kafka.topic.replicas" }}
{{- end }}
{{- with dig "certManager" dict (.clusterTls | default dict) }}
  {{- if and .issuerRef (not .enabled) }}
    {{- fail "clusterTls.certManager.issuerRef is set, but clusterTls.certManager.enabled is not: no certificate would be made" }}
  {{- end }}
{{- end }}
{{- range .monitoring.rules.disabled }}
  {{- if not (contains (print "alert: " . "\n") ($.Files.Get "monitoring/alerts.yaml")) }}
    {{- fail (print "monitoring.rules.disabled has " . ", which is no alert of monitoring/alerts.yaml") }}
  {{- end }}
{{- end }}
{{- if ne (empty (.oidc).issuer) (empty (.oidc).clientId) }}
  {{- fail "set both oidc.issuer and oidc.clientId, or neither" }}
{{- else if ne (empty (.mail).smtpUrl) (empty (.mail).from) }}
  {{- fail "set both mail.smtpUrl and mail.from, or neither" }}
{{- else if and (or (.oidc).issuer (.mail).from) (not .publicUrl) }}
  {{- fail "publicUrl is missing: the provider sends people back to it, and mailed links start with it" }}
{{- end }}
{{- if or .ingress.enabled .httpRoute.enabled }}
  {{- if not .publicUrl }}
    {{- fail "publicUrl is missing: the ingress or route takes its host from it" }}
  {{- else if not .trustedProxies }}
    {{- fail "trustedProxies is missing: without it all players share the proxy's address, and one address's limits" }}
  {{- end }}
{{- end }}
{{- if and .httpRoute.enabled (not .httpRoute.parentRefs) }}
  {{- fail "httpRoute.parentRefs is missing: name the Gateway that the route belongs to" }}
{{- end }}
{{- range $role, $own := pick . "gateway" "fanout" }}
  {{- if and $own.autoscaling.enabled (lt (int $own.autoscaling.maxReplicas) (int $own.replicas)) }}
    {{- fail (print $role ".autoscaling.maxReplicas is less than " $role ".replicas, which is the minimum") }}
  {{- else if and $own.autoscaling.enabled (not (dig "resources" "requests" "cpu" "" $own)) }}
    {{- fail (print $role ".resources.requests.cpu is missing: autoscaling measures against it") }}
  {{- end }}
{{- end }}
{{- if and .monitoring.rules.enabled (not .monitoring.serviceMonitor.enabled) }}
  {{- fail "monitoring.rules.enabled needs monitoring.serviceMonitor.enabled, which sets the labels that the rules select" }}
{{- end }}
{{- end }}
