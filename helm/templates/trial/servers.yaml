{{- define "flagfall.trial.postgres" -}}
env:
  - {name: POSTGRES_USER, value: flagfall}
  - {name: POSTGRES_DB, value: flagfall}
  - name: POSTGRES_PASSWORD
    valueFrom: {secretKeyRef: {name: {{ include "flagfall.name" . }}-generated, key: postgres-password}}
  - {name: PGDATA, value: /var/lib/postgresql/data/flagfall}
args: [postgres, --max_connections=300]
volumeMounts:
  - {name: data, mountPath: /var/lib/postgresql/data}
{{- end }}

{{/* Redis and Kafka hold nothing that the log cannot give again, so neither has a volume. */}}
{{- define "flagfall.trial.redis" -}}
args: [redis-server, --bind, {{ eq .Values.ipFamily "IPv6" | ternary "::" "0.0.0.0" | quote }}, --protected-mode, "no", --save, "", --appendonly, "no"]
{{- end }}

{{- define "flagfall.trial.kafka" -}}
env:
  - {name: KAFKA_NODE_ID, value: "1"}
  - {name: KAFKA_PROCESS_ROLES, value: "broker,controller"}
  - {name: KAFKA_LISTENERS, value: "PLAINTEXT://:9092,CONTROLLER://localhost:9093"}
  - {name: KAFKA_ADVERTISED_LISTENERS, value: "PLAINTEXT://{{ include "flagfall.name" . }}-kafka:9092"}
  - {name: KAFKA_LISTENER_SECURITY_PROTOCOL_MAP, value: "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT"}
  - {name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER}
  - {name: KAFKA_CONTROLLER_QUORUM_VOTERS, value: "1@localhost:9093"}
  - {name: KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR, value: "1"}
  - {name: KAFKA_LOG_RETENTION_HOURS, value: "1"}
  - {name: KAFKA_HEAP_OPTS, value: "-Xms256m -Xmx512m"}
{{- end }}

{{- define "flagfall.trial.balancer" -}}
args: [haproxy, -f, /etc/flagfall/haproxy.cfg]
env:
  - {name: LISTEN, value: "{{ include "flagfall.anyAddress" . }}:8080"}
  - {name: GATEWAY, value: "{{ include "flagfall.name" . }}-gateway:80"}
  - {name: FANOUT, value: "{{ include "flagfall.name" . }}-fanout:80"}
volumeMounts:
  - {name: routing, mountPath: /etc/flagfall}
{{- end }}

{{- if .Values.trial.enabled }}
# In place of an ingress, so that one forwarded port serves both players and spectators.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "flagfall.metadata" (list . "balancer") | nindent 2 }}
data:
  haproxy.cfg: |
    global
        maxconn 2000
        hard-stop-after 5s
    defaults
        mode http
        timeout connect 2s
        timeout client 60s
        timeout server 60s
        timeout tunnel 1h
    frontend public
        bind "$LISTEN"
        use_backend fanouts if { path_beg /ws/watch/ }
        default_backend gateways
    backend gateways
        server service "$GATEWAY"
    backend fanouts
        server service "$FANOUT"
{{- range list
  (dict "name" "balancer" "port" 8080 "user" 99 "memory" "32Mi")
  (dict "name" "postgres" "port" 5432 "user" 999 "memory" "256Mi")
  (dict "name" "redis" "port" 6379 "user" 999 "memory" "64Mi")
  (dict "name" "kafka" "port" 9092 "user" 1000 "memory" "512Mi") }}
---
{{ include "flagfall.trialServer" (merge (dict "root" $ "container" (include (print "flagfall.trial." .name) $ | fromYaml)) .) }}
{{- end }}
{{- end }}
