# A further cell. Give it after the first cell's values, from which it keeps postgres.url (the directory), publicUrl and
# the names of the secrets. Those secrets must hold the same here as there. docs/cells.md has the steps.

cell:
  name: sydney
  region: oceania
  url: https://sydney.chess.example
  databaseUrl: postgres://flagfall@postgres.sydney.example:5432/flagfall?sslmode=verify-full

postgres:
  # A request to the far directory holds a connection for a round trip.
  connections: 24

redis:
  url: rediss://redis.sydney.example:6380

kafka:
  brokers: [kafka.sydney.example:9096]

networkPolicy:
  # The first cell's pods.
  cells:
    - ipBlock: {cidr: 10.1.0.0/16}
