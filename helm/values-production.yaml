# A production release on managed services. Copy it, and replace each `example`.

image:
  repository: registry.example/flagfall

publicUrl: https://chess.example
trustedProxies: [10.0.0.0/8]

postgres:
  # It needs a synchronous standby, or a failover can lose moves that players saw.
  url: postgres://flagfall@postgres.example:5432/flagfall?sslmode=verify-full
  password: {name: flagfall-secrets, key: postgres-password}

redis:
  url: rediss://redis.example:6380
  password: {name: flagfall-secrets, key: redis-password}

kafka:
  brokers: [kafka.example:9096]
  tls: true
  username: flagfall
  password: {name: flagfall-secrets, key: kafka-password}
  topic:
    replicas: 3

# Leave this out if public authorities sign the certificates of your services.
caBundle: {name: flagfall-secrets, key: ca.pem}
adminToken: {name: flagfall-secrets, key: admin-token}
clusterToken: {name: flagfall-secrets, key: cluster-token}
# With cert-manager installed, this encrypts what gateways and matchmakers tell shards.
# clusterTls: {certManager: {enabled: true}}

gateway:
  autoscaling: {enabled: true}
fanout:
  autoscaling: {enabled: true}

httpRoute:
  enabled: true
  parentRefs:
    - {name: example, namespace: example-gateways}

networkPolicy:
  publicFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: example-gateways}
  egress:
    - ports: [{port: 5432}, {port: 6380}, {port: 9096}, {port: 4318}]

monitoring:
  serviceMonitor: {enabled: true}
  rules: {enabled: true}
  dashboard: {enabled: true}

tracing:
  endpoint: http://collector.example:4318
