# Postgres for operators-values.yaml, with a synchronous standby. It needs CloudNativePG 1.28 or later.
# Add your own backups: https://cloudnative-pg.io/docs/
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: flagfall-db
spec:
  # With two, losing the standby would stop all play.
  instances: 3
  bootstrap:
    initdb: {database: flagfall, owner: flagfall}
  postgresql:
    synchronous:
      method: any
      number: 1
      # `preferred` would go on without a standby, and a failover could then lose moves that players saw.
      dataDurability: required
      # Promotes no standby unless it is sure to have every confirmed commit.
      failoverQuorum: true
    parameters:
      max_connections: "300"
  # An update hands over to a standby, which is quicker than waiting for the primary to restart.
  primaryUpdateMethod: switchover
  # The roles never close their connections, so waiting for them (180 s by default) would only delay a failover.
  smartShutdownTimeout: 0
  storage:
    size: 20Gi
