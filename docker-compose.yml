# The whole cluster on one machine, at http://localhost:8080:
#
#   docker compose up
#   docker compose --profile observe up    # adds Grafana (:3000), Jaeger (:16686) and Prometheus (:9090)
#
# Every port is published on loopback only. Before you publish one further, set the three secrets in a file `.env`.
name: flagfall

x-flagfall: &flagfall
  # Each service builds its own tag of one cached image.
  build: .
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-services: &services
  FLAGFALL_DATABASE_URL: postgres://flagfall@postgres:5432/flagfall
  FLAGFALL_DATABASE_PASSWORD: &database-password ${FLAGFALL_DATABASE_PASSWORD:-local-database-password}
  FLAGFALL_REDIS_URL: redis://redis:6379
  FLAGFALL_KAFKA_BROKERS: kafka:9092

x-settings: &settings
  <<: *services
  FLAGFALL_ADMIN_LISTEN: 0.0.0.0:8081
  FLAGFALL_LOG_FORMAT: json
  # Without the profile there is no collector, which costs one line in each log.
  OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4318
  OTEL_TRACES_SAMPLER: parentbased_traceidratio
  OTEL_TRACES_SAMPLER_ARG: ${OTEL_TRACES_SAMPLER_ARG:-0.01}

x-linked: &linked
  <<: *settings
  FLAGFALL_CLUSTER_TOKEN: ${FLAGFALL_CLUSTER_TOKEN:-local-cluster-token}

x-balanced: &balanced
  FLAGFALL_LISTEN: 0.0.0.0:8080
  # Only the balancer can reach these listeners, from whichever private network Docker has chosen.
  FLAGFALL_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  FLAGFALL_STOP_DELAY_MS: 1000

# `up --wait` fails on a service that exits, unless another depends on its completion. `down` stops the stores last.
x-role: &role
  <<: *flagfall
  environment: *linked
  depends_on:
    migrate: {condition: service_completed_successfully}
    postgres: {condition: service_started}
    redis: {condition: service_started}
    kafka: {condition: service_started}
  restart: unless-stopped
  stop_grace_period: 45s

services:
  balancer:
    image: docker.io/library/haproxy:2.6
    command: [haproxy, -f, /etc/flagfall/haproxy.cfg, -f, /etc/flagfall/servers.cfg]
    environment:
      BALANCER_LISTEN: 0.0.0.0:8080
      BALANCER_ADMIN_LISTEN: 0.0.0.0:8081
      BALANCER_TRUSTED_PROXIES: ${BALANCER_TRUSTED_PROXIES:-}
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:8081:8081"]
    volumes:
      - ./deploy/haproxy.cfg:/etc/flagfall/haproxy.cfg:ro
      - ./deploy/compose/servers.cfg:/etc/flagfall/servers.cfg:ro
    # Its image asks for a soft stop, which would wait for every socket.
    stop_signal: SIGTERM
    restart: unless-stopped

  gateway:
    <<: *role
    command: [gateway]
    environment:
      <<: [*linked, *balanced]
      FLAGFALL_ADMIN_TOKEN: ${FLAGFALL_ADMIN_TOKEN:-local-admin-token}
      # Without a value, it is passed on only if it is set.
      FLAGFALL_PUBLIC_URL:
    deploy: {replicas: 2}

  # Each shard is a service of its own, because gateways dial it by name.
  shard-1:
    <<: *role
    command: [shard, --listen=0.0.0.0:7070, --name=shard-1, --advertise=shard-1:7070]
  shard-2:
    <<: *role
    command: [shard, --listen=0.0.0.0:7070, --name=shard-2, --advertise=shard-2:7070]
  shard-3:
    <<: *role
    command: [shard, --listen=0.0.0.0:7070, --name=shard-3, --advertise=shard-3:7070]

  matchmaker:
    <<: *role
    command: [matchmaker]

  analyst:
    <<: *role
    command: [analyst]
    environment: *settings

  fanout:
    <<: *role
    command: [fanout]
    environment:
      <<: [*settings, *balanced]

  migrate:
    <<: *flagfall
    command: [migrate, --wait-s=240, --kafka-partitions=3]
    environment: *services
    depends_on: [postgres, kafka]

  postgres:
    image: docker.io/library/postgres:15
    command: [postgres, --max_connections=300]
    environment:
      POSTGRES_USER: flagfall
      POSTGRES_DB: flagfall
      POSTGRES_PASSWORD: *database-password
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped

  # Redis and Kafka hold nothing that the log cannot give again, so neither has a named volume.
  redis:
    image: docker.io/library/redis:7
    command: [redis-server, --bind, 0.0.0.0, --protected-mode, "no", --save, "", --appendonly, "no"]
    restart: unless-stopped

  kafka:
    image: docker.io/apache/kafka:4.3.2
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_LOG_RETENTION_HOURS: 1
      KAFKA_HEAP_OPTS: -Xms256m -Xmx512m
    restart: unless-stopped

  collector:
    profiles: [observe]
    image: docker.io/otel/opentelemetry-collector:0.120.0
    volumes: ["./deploy/compose/collector.yaml:/etc/otelcol/config.yaml:ro"]

  jaeger:
    profiles: [observe]
    image: docker.io/jaegertracing/all-in-one:1.66.0
    command: [--memory.max-traces=100000, --collector.otlp.http.host-port=0.0.0.0:4318]
    ports: ["127.0.0.1:16686:16686"]

  prometheus:
    profiles: [observe]
    image: docker.io/prom/prometheus:v2.53.4
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/compose/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./helm/monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro

  grafana:
    profiles: [observe]
    image: docker.io/grafana/grafana:11.5.2
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Editor
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/flagfall/dashboard.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/compose/grafana-sources.yaml:/etc/grafana/provisioning/datasources/flagfall.yaml:ro
      - ./helm/monitoring/dashboard.json:/etc/flagfall/dashboard.json:ro

volumes:
  postgres:
