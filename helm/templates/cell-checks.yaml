{{- /* Values that cannot work in a site of several cells. This renders nothing. */}}
{{- $cell := .Values.cell | default dict }}
{{- with .Values }}
{{- if not $cell.name }}
  {{- range $name, $value := $cell }}
    {{- if $value }}
      {{- fail (print "cell." $name " is set, but cell.name is not: the directory knows a cell by its name") }}
    {{- end }}
  {{- end }}
  {{- if .networkPolicy.cells }}
    {{- fail "networkPolicy.cells is set, but cell.name is not: this release is no cell" }}
  {{- end }}
{{- else }}
  {{- if .trial.enabled }}
    {{- fail "cell.name is set with trial.enabled=true, whose Postgres, Redis and Kafka no other cell can reach: name your own services" }}
  {{- end }}
  {{- if not $cell.region }}
    {{- fail "cell.region is missing: games go to a cell of their players' region. A site that never named one has `local`" }}
  {{- end }}
  {{- if regexMatch `"(--region[="]|FLAGFALL_REGION")` (toJson (pick .gateway "extraArgs" "extraEnv")) }}
    {{- fail "gateway.extraArgs or gateway.extraEnv names a region: leave that to cell.region, which the migration enters too" }}
  {{- end }}
  {{- if and .formatLevel (lt (int .formatLevel) 2) }}
    {{- fail "cell.name needs a formatLevel of 2 or more" }}
  {{- end }}

  {{- if and $cell.databaseUrl $cell.databaseUrlSecret }}
    {{- fail "set cell.databaseUrl or cell.databaseUrlSecret, not both" }}
  {{- end }}
  {{- with $cell.databaseUrl }}
    {{- if regexMatch "://[^/@]*:[^/@]+@|[?&]password=" . }}
      {{- fail "cell.databaseUrl holds a password, which the directory and every pod's description would show: all cells use postgres.password" }}
    {{- else if eq (splitList "?" . | first) (splitList "?" $.Values.postgres.url | first) }}
      {{- fail "cell.databaseUrl is postgres.url, the directory: leave it out in the first cell, and give a further cell a database of its own" }}
    {{- end }}
  {{- end }}
  {{- /* Other cells dial these as they are written, and would find their own services there, or nothing. */}}
  {{- range $name, $address := dict
    "postgres.url" .postgres.url
    "cell.databaseUrl" ($cell.databaseUrl | default "")
    "redis.url" .redis.url
    "kafka.brokers" (join "," .kafka.brokers)
    "cell.shardAddress" ($cell.shardAddress | default "" | replace "$(POD_IP)" "pod.ip") }}
    {{- range regexReplaceAll `^\w+://([^/@]*@)?|[/?].*` $address "" | splitList "," }}
      {{- if regexMatch `^([^.:\[]+|127\.[0-9.]+|\[::1\])(:[0-9]+)?$` . }}
        {{- fail (print $name " has " . ", which means something else in another cell: write a full name or an address that every cell can reach") }}
      {{- end }}
    {{- end }}
  {{- end }}

  {{- range $name, $secret := pick . "adminToken" "clusterToken" }}
    {{- if or (not $secret) (eq $secret.name (print (include "flagfall.name" $) "-generated")) }}
      {{- fail (print $name " must name a Secret of your own, with the same token in every cell: the chart would make another for each release, and deletes its own once you name one") }}
    {{- end }}
  {{- end }}
  {{- with (.clusterTls).certManager }}
    {{- if and .enabled (not .issuerRef) }}
      {{- fail "clusterTls.certManager.issuerRef is missing: each release would get an authority of its own, and refuse the other cells" }}
    {{- end }}
  {{- end }}

  {{- if and $cell.url (not .publicUrl) }}
    {{- fail "cell.url is set, but publicUrl is not: the cell would refuse the sockets of the site's page" }}
  {{- else if and (hasPrefix "http:" ($cell.url | default "")) (hasPrefix "https:" .publicUrl) }}
    {{- fail "cell.url must be https, as publicUrl is: browsers open no plain socket from a secure page" }}
  {{- end }}
  {{- if and .networkPolicy.enabled (not .networkPolicy.cells) }}
    {{- fail "networkPolicy.cells is missing: without it no other cell can reach these shards" }}
  {{- end }}
{{- end }}
{{- end }}
