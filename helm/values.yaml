# For a trial, set trial.enabled=true and nothing else. For production, start from values-production.yaml.
# docs/cluster.md is the manual.
#
# A secret is named as {name: SECRET, key: KEY}. It must exist in the namespace, and reaches the roles as a file.

image:
  # `make image IMAGE=REGISTRY/flagfall PUSH=1` builds and pushes one.
  repository: flagfall
  # The chart's appVersion if empty. A digest may follow, as in 0.2.0@sha256:…
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The format that the roles may write. A new database has the newest, and without a value it stays as it is. After an
# upgrade whose rollout has ended, raise it in a second `helm upgrade`. That ends the rollback to older releases.
formatLevel: null

# Runs one Postgres, Redis, Kafka and balancer inside the release, with no replica, backup or TLS.
# Uninstalling deletes their data.
trial:
  enabled: false
  storage: 2Gi
  images:
    balancer: docker.io/library/haproxy:2.6
    postgres: docker.io/library/postgres:15
    redis: docker.io/library/redis:7
    kafka: docker.io/apache/kafka:4.3.2

# An acknowledged move survives a Postgres failover only with SYNCHRONOUS replication. With an asynchronous replica,
# a failover loses the last moves that players saw. PgBouncer works in session mode only.
postgres:
  # Such as postgres://flagfall@postgres.example/flagfall?sslmode=verify-full, without the password. With several hosts,
  # as in @one.example,two.example/, the roles find the primary among them.
  url: ""
  password: {}
  # For each pod. A shard has one more.
  connections: 8

redis:
  # redis://HOST:PORT, or rediss://HOST:PORT for TLS, without the password. One primary, not Redis Cluster.
  # Its maxmemory-policy must not be one of allkeys-*.
  url: ""
  password: {}

kafka:
  brokers: []
  tls: false
  # A secret with the PEM certificates to trust for Kafka alone, in place of the caBundle below.
  caBundle: {}
  # With a username, SASL is used.
  username: ""
  password: {}
  mechanism: SCRAM-SHA-512
  # librdkafka's own settings, which override all others.
  settings: {}
  # The migration creates the topic with these. It leaves a topic that exists as it is.
  topic:
    name: flagfall.events
    partitions: 12
    replicas: 1
    retentionSeconds: 3600

# A secret with the PEM certificates of private authorities, trusted for Postgres, Redis, Kafka and the collector.
caBundle: {}

# Unless they are named here, both are made at install and kept across upgrades. Name them if you deploy with
# `helm template` or Argo CD, which would make new ones each time.
adminToken: {}
clusterToken: {}

# Mutual TLS from gateways and matchmakers to shards. Name a Secret, or let cert-manager make one. A renewed certificate
# is used without a restart. Turning it on or off pauses games, with their clocks credited, until the rollout has ended.
clusterTls:
  # It has tls.crt, tls.key and ca.crt. The certificate is for both server and client authentication.
  secretName: ""
  # The DNS name in the certificate. Nothing looks it up.
  name: flagfall
  certManager:
    enabled: false
    # Such as {kind: ClusterIssuer, name: internal}. It must fill in ca.crt. If empty, the release gets its own authority.
    issuerRef: {}

# How players reach the site, such as https://chess.example.
publicUrl: ""
# The networks of the proxies in front of the gateways, whose X-Forwarded-For is believed.
trustedProxies: []

# public or members. If empty, the console decides.
visibility: ""

# Signing in through an OpenID provider, which must allow publicUrl/sign-in/callback: see docs/sign-in.md.
oidc:
  issuer: ""
  clientId: ""
  clientSecret: {}
  # What follows "Sign in with". The issuer's host if empty.
  name: ""
  # Besides openid and profile.
  scopes: []
  # The claim whose values let people in and grant roles, as in admit: [pupils, staff] and roles: {staff: organiser}.
  claim: groups
  admit: []
  roles: {}

# For recovering passwords, and notice of correspondence moves.
mail:
  # A secret that holds smtps://USER:PASSWORD@HOST.
  smtpUrl: {}
  # Such as "Chess Club <chess@example.org>".
  from: ""

backups:
  # A ReadWriteMany PersistentVolumeClaim for the console's backups. Without one, the console makes none.
  claimName: ""

# Only for a site that plays its games in several places, with a release for each: see docs/cells.md.
cell:
  # 1 to 32 of a-z, 0-9 and -. The migration enters the cell in the directory, which is postgres.url in every release.
  name: ""
  # Whose games it gets, and where its gateways queue their players. Cells of one region share its games.
  region: ""
  # How browsers reach this cell and no other, such as https://sydney.chess.example. The ingress or route serves this
  # host too, so the certificate must name it.
  url: ""
  # A further cell's own database, written like postgres.url, or a secret that holds that URL. Its password is
  # postgres.password. With either, the release runs no matchmaker. The first cell has neither.
  databaseUrl: ""
  databaseUrlSecret: {}
  # Where all cells dial each of these shards: its pod's address, if empty. Where pods cannot reach another cell's pods,
  # give each shard a name that leads to its port 7070, and write it as $(POD_NAME).sydney.example:7070.
  shardAddress: ""

queue:
  # As POINTS@SECONDS,… The server's own schedule if empty.
  ratingWindows: ""
  worldAfterSeconds: 3
  anyoneAfterSeconds: 30

# A role has one thread, so it never uses much more than one core: add pods, not CPU. Set no CPU limit, because
# throttling delays moves. Each role also takes extraArgs (see `flagfall ROLE --help`), extraEnv, podAnnotations,
# nodeSelector, tolerations, affinity and priorityClassName.
gateway:
  replicas: 2
  resources:
    requests: {cpu: 500m, memory: 256Mi}
    limits: {memory: 1Gi}
  autoscaling: {enabled: false, maxReplicas: 10, cpuPercent: 120}
  # After SIGTERM a pod goes on serving for this long, until every proxy has stopped sending it new sockets.
  stopDelaySeconds: 10
  # Then its players are moved to other gateways over this long, with their clocks held.
  handoffSeconds: 10

shard:
  replicas: 3
  resources:
    requests: {cpu: 500m, memory: 256Mi}
    limits: {memory: 1Gi}
  # How long a shard may miss its heartbeat before another takes its games.
  takeoverAfterMs: 2000

matchmaker:
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 512Mi}

# Has Stockfish go over finished games, for fair-play evidence and for puzzles. Each pod keeps one core busy while games
# wait. Only the first cell runs any.
analyst:
  replicas: 0
  resources:
    requests: {cpu: 250m, memory: 384Mi}
    limits: {memory: 768Mi}

fanout:
  replicas: 2
  resources:
    requests: {cpu: 500m, memory: 256Mi}
    limits: {memory: 1Gi}
  autoscaling: {enabled: false, maxReplicas: 10, cpuPercent: 120}
  stopDelaySeconds: 10

# The migration, and the pod of `helm test`.
jobs:
  resources:
    requests: {cpu: 50m, memory: 64Mi}
    limits: {memory: 256Mi}
  # How long the migration waits for Postgres and Kafka. Keep it under Helm's --timeout.
  waitSeconds: 240

# Use one of the two. Both take their host from publicUrl, and neither reaches an admin listener.
ingress:
  enabled: false
  className: ""
  tlsSecret: ""
  # Quiet sockets are pinged at least every 40 s. These give them an hour; add your controller's equivalent.
  annotations:
    haproxy.org/timeout-tunnel: 1h
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
httpRoute:
  enabled: false
  parentRefs: []

networkPolicy:
  enabled: true
  # Peers, as in a NetworkPolicy's `from`. If there are none, anyone may reach the public ports.
  publicFrom: []
  # Who may reach the admin listeners, besides `helm test`. Prometheus must be among them.
  adminFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
  # Egress rules for Postgres, Redis, Kafka and the collector. If there are none, egress is not restricted.
  egress: []
  # With cell.name: the other cells' pods, as peers. They may reach these shards, and these pods theirs. The other cells'
  # Postgres, Redis and Kafka belong in `egress`.
  cells: []

# The first two need the Prometheus operator, and the dashboard needs Grafana's sidecar.
monitoring:
  serviceMonitor: {enabled: false, interval: 15s}
  rules:
    enabled: false
    # Where your people read docs/operations.md. Each alert links to its own heading there.
    runbookUrl: docs/operations.md
    # Alerts to leave out, such as FlagfallDatabaseUnreplicated if your provider replicates Postgres's storage.
    disabled: []
  dashboard: {enabled: false}
  # What your Prometheus selects monitors and rules by.
  labels: {}

tracing:
  # An OTLP/HTTP receiver, such as http://collector.monitoring:4318. Nothing is traced without one.
  endpoint: ""
  sampledShare: 0.01
  # A secret that holds OTEL_EXPORTER_OTLP_HEADERS.
  headers: {}

log:
  format: json
  level: info

ipFamily: IPv4
# No role talks to the Kubernetes API, and none mounts a token for it.
serviceAccountName: ""
# Set the ids to null on OpenShift, which assigns its own.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
