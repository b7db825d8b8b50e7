# Kafka for operators-values.yaml: three nodes, with TLS and SCRAM. It needs Strimzi 1.0 or later.
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata:
  name: flagfall-bus
spec:
  kafka:
    listeners:
      - name: tls
        port: 9093
        type: internal
        tls: true
        authentication: {type: scram-sha-512}
    config:
      # flagfall's migration makes the topic.
      auto.create.topics.enable: false
  entityOperator:
    userOperator: {}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata:
  name: flagfall-nodes
  labels: {strimzi.io/cluster: flagfall-bus}
spec:
  replicas: 3
  roles: [controller, broker]
  storage: {type: persistent-claim, size: 20Gi}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: flagfall-bus-user
  labels: {strimzi.io/cluster: flagfall-bus}
spec:
  authentication: {type: scram-sha-512}
