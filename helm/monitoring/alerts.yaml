# Prometheus rules for one deployment, scraped as the job "flagfall". The chart puts its release's job in that place.
# deploy/tests/alerts.yaml tests them.
groups:
  - name: flagfall-objectives
    rules:
      # An illegal or late move is the player's doing. Only `unavailable` counts against the objective.
      - record: job:flagfall_moves_failed:rate5m
        expr: sum by (job) (rate(flagfall_moves_refused_total{job="flagfall", code="unavailable"}[5m]))
      - record: job:flagfall_moves:rate5m
        expr: sum by (job) (rate(flagfall_move_seconds_count{job="flagfall"}[5m])) + job:flagfall_moves_failed:rate5m

      # The budget is 0.05% of 30 days' moves. 14.4 times that rate spends 2% of it in an hour.
      - alert: FlagfallMovesFailing
        expr: |
          sum_over_time(job:flagfall_moves_failed:rate5m{job="flagfall"}[1h])
            / sum_over_time(job:flagfall_moves:rate5m{job="flagfall"}[1h]) > 14.4 * 0.0005
          and job:flagfall_moves_failed:rate5m / job:flagfall_moves:rate5m > 14.4 * 0.0005
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the last hour's moves were not accepted"
          runbook_url: docs/operations.md#flagfallmovesfailing
      - alert: FlagfallErrorBudgetBurning
        expr: |
          sum_over_time(job:flagfall_moves_failed:rate5m{job="flagfall"}[1d])
            / sum_over_time(job:flagfall_moves:rate5m{job="flagfall"}[1d]) > 2 * 0.0005
          and sum_over_time(job:flagfall_moves_failed:rate5m{job="flagfall"}[2h])
            / sum_over_time(job:flagfall_moves:rate5m{job="flagfall"}[2h]) > 2 * 0.0005
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the last day's moves were not accepted"
          runbook_url: docs/operations.md#flagfallerrorbudgetburning
      - alert: FlagfallMovesSlow
        expr: histogram_quantile(0.95, sum by (job, le) (rate(flagfall_move_seconds_bucket{job="flagfall"}[5m]))) > 0.15
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "A move's p95 is {{ $value | humanizeDuration }}, over its objective of 150 ms"
          runbook_url: docs/operations.md#flagfallmovesslow
      # With few players, a long wait is for an opponent and not for the service.
      - alert: FlagfallMatchingSlow
        expr: |
          histogram_quantile(0.95, sum by (job, le) (rate(flagfall_match_seconds_bucket{job="flagfall"}[10m]))) > 5
          and sum by (job) (rate(flagfall_match_seconds_count{job="flagfall"}[10m])) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A match's p95 is {{ $value | humanizeDuration }}, over its objective of 5 s"
          runbook_url: docs/operations.md#flagfallmatchingslow

  - name: flagfall-causes
    rules:
      - record: role:flagfall_ready:count
        expr: count by (job, role) (flagfall_build_info{job="flagfall"} and on (job, instance) flagfall_ready == 1)

      # A move that reaches no gateway is in none of the figures above.
      # The chart drops the matchmaker's line for a further cell, which runs none.
      - alert: FlagfallRoleDown
        expr: |
          absent(role:flagfall_ready:count{job="flagfall", role="gateway"})
          or absent(role:flagfall_ready:count{job="flagfall", role="shard"})
          or absent(role:flagfall_ready:count{job="flagfall", role="matchmaker"})
          or absent(role:flagfall_ready:count{job="flagfall", role="fanout"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No {{ $labels.role }} is ready"
          runbook_url: docs/operations.md#flagfallroledown
      # A role that has started stays ready without its database.
      - alert: FlagfallDatabaseDown
        expr: count by (job) (flagfall_database_up{job="flagfall"} == 0)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Processes that cannot commit to Postgres: {{ $value }}"
          runbook_url: docs/operations.md#flagfalldatabasedown
      # Only a process that reaches the database knows.
      - alert: FlagfallDatabaseUnreplicated
        expr: count by (job) (flagfall_database_synchronous{job="flagfall"} == 0 and flagfall_database_up == 1)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Postgres has no synchronous standby, so a failover can lose moves that players saw
          runbook_url: docs/operations.md#flagfalldatabaseunreplicated
      - alert: FlagfallPartitionsUnowned
        expr: |
          256 - sum by (job) (flagfall_shard_partitions{job="flagfall"} and on (job, instance) flagfall_ready == 1) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} of 256 partitions have no ready owner"
          runbook_url: docs/operations.md#flagfallpartitionsunowned
      - alert: FlagfallShardsUnstable
        expr: |
          sum by (job) (increase(flagfall_shard_takeovers_total{job="flagfall"}[30m])) > 5
          or sum by (job) (increase(flagfall_shard_asides_total{job="flagfall"}[30m])) > 5
          or sum by (job) (count_over_time((rate(flagfall_shard_rejoins_total{job="flagfall"}[1m]) > 0)[30m:1m])) > 10
        labels: {severity: warning}
        annotations:
          summary: Shards keep dying, or losing the database or the gateways
          runbook_url: docs/operations.md#flagfallshardsunstable
      - alert: FlagfallCommitsSlow
        expr: |
          histogram_quantile(0.95, sum by (job, le) (rate(flagfall_commit_seconds_bucket{job="flagfall"}[5m]))) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A commit's p95 is {{ $value | humanizeDuration }}"
          runbook_url: docs/operations.md#flagfallcommitsslow
      - alert: FlagfallProcessSaturated
        expr: rate(process_cpu_seconds_total{job="flagfall"}[5m]) > 0.85
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of a core"
          runbook_url: docs/operations.md#flagfallprocesssaturated
      - alert: FlagfallSpectatorsLagging
        expr: |
          histogram_quantile(0.95, sum by (job, le) (rate(flagfall_fanout_lag_seconds_bucket{job="flagfall"}[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Spectators see moves {{ $value | humanizeDuration }} late"
          runbook_url: docs/operations.md#flagfallspectatorslagging
      - alert: FlagfallKafkaFailing
        expr: |
          sum by (job) (rate(flagfall_bus_dropped_total{job="flagfall"}[5m])) > 0
          or count by (job) (flagfall_kafka_up{job="flagfall"} == 0)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Shards or fanouts cannot use Kafka
          runbook_url: docs/operations.md#flagfallkafkafailing
      - alert: FlagfallRedisDown
        expr: count by (job) (flagfall_redis_up{job="flagfall"} == 0)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Processes that cannot write to Redis: {{ $value }}"
          runbook_url: docs/operations.md#flagfallredisdown
      - alert: FlagfallLinksRefused
        expr: sum by (job) (rate(flagfall_link_refused_total{job="flagfall"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Something calls the shards without the cluster's token or certificate
          runbook_url: docs/operations.md#flagfalllinksrefused
      - alert: FlagfallAdminTokenGuessed
        expr: sum by (job) (rate(flagfall_admin_guesses_total{job="flagfall"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Something keeps showing a wrong admin token
          runbook_url: docs/operations.md#flagfalladmintokenguessed
      - alert: FlagfallMailFailing
        expr: |
          sum by (job) (increase(flagfall_mails_total{job="flagfall", outcome="failed"}[30m])) > 0
          unless sum by (job) (increase(flagfall_mails_total{job="flagfall", outcome="sent"}[30m])) > 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: The mail server takes no mail
          runbook_url: docs/operations.md#flagfallmailfailing
      - alert: FlagfallBackupLate
        expr: max by (job) (flagfall_backup_late{job="flagfall"}) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A scheduled backup is over an hour late
          runbook_url: docs/operations.md#flagfallbackuplate

  # Only a site of several cells has these metrics. A process that lacks its own database is FlagfallDatabaseDown's.
  - name: flagfall-cells
    rules:
      - alert: FlagfallDirectoryAway
        expr: count by (job) (flagfall_directory_up{job="flagfall"} == 0 unless on (job, instance) flagfall_database_up == 0)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Processes that cannot reach the directory: {{ $value }}"
          runbook_url: docs/operations.md#flagfalldirectoryaway
      - alert: FlagfallCellUnreachable
        expr: |
          count by (job, cell) (flagfall_cell_up{job="flagfall"} == 0 unless on (job, instance) flagfall_database_up == 0)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Processes that cannot reach the database of the cell {{ $labels.cell }}: {{ $value }}"
          runbook_url: docs/operations.md#flagfallcellunreachable
      - alert: FlagfallCellClosed
        expr: |
          count by (job, cell) (
            flagfall_cell_open{job="flagfall"} == 0 and flagfall_cell_up == 1 and flagfall_cell_draining == 0
            unless on (job, instance) flagfall_directory_up == 0
          )
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The cell {{ $labels.cell }} answers, but can get no new games"
          runbook_url: docs/operations.md#flagfallcellclosed
