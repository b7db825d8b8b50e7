# The chart on cloudnative-pg.yaml and strimzi.yaml, in their namespace. The operators make these Services and Secrets.

postgres:
  url: postgres://flagfall@flagfall-db-rw:5432/flagfall?sslmode=verify-full
  password: {name: flagfall-db-app, key: password}
caBundle: {name: flagfall-db-ca, key: ca.crt}

kafka:
  brokers: [flagfall-bus-kafka-bootstrap:9093]
  tls: true
  caBundle: {name: flagfall-bus-cluster-ca-cert, key: ca.crt}
  username: flagfall-bus-user
  password: {name: flagfall-bus-user, key: password}
  topic:
    replicas: 3

# Neither operator runs Redis: name your own.
redis:
  url: redis://redis.example:6379
