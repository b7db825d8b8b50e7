# For `promtool test rules`. Each test names every alert that is firing, so it also shows that no other is.
rule_files: [../../helm/monitoring/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: an outage pages within minutes, and stops paging soon after it ends
    interval: 1m
    input_series:
      - {series: 'flagfall_move_seconds_count{job="flagfall"}', values: 0+6000x60 360000x10 360000+6000x20}
      - {series: 'flagfall_moves_refused_total{job="flagfall", code="unavailable"}', values: 0x60 0+6000x10 60000x20}
    promql_expr_test:
      - expr: &firing >-
          max by (alertname, severity) (ALERTS{alertstate="firing", alertname!="FlagfallRoleDown"})
        eval_time: 60m
        exp_samples: []
      - expr: *firing
        eval_time: 66m
        exp_samples:
          - {labels: '{alertname="FlagfallMovesFailing", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 80m
        exp_samples: []

  - name: illegal moves, and failures within the budget, alert nobody
    interval: 1m
    input_series:
      - {series: 'flagfall_move_seconds_count{job="flagfall"}', values: 0+10000x180}
      - {series: 'flagfall_moves_refused_total{job="flagfall", code="unavailable"}', values: 0+4x180}
      - {series: 'flagfall_moves_refused_total{job="flagfall", code="illegal_move"}', values: 0+5000x180}
    promql_expr_test:
      - expr: *firing
        eval_time: 3h
        exp_samples: []

  - name: a steady 0.2% of failures warns and does not page
    interval: 1m
    input_series:
      - {series: 'flagfall_move_seconds_count{job="flagfall"}', values: 0+10000x180}
      - {series: 'flagfall_moves_refused_total{job="flagfall", code="unavailable"}', values: 0+20x180}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: []
      - expr: *firing
        eval_time: 3h
        exp_samples:
          - {labels: '{alertname="FlagfallErrorBudgetBurning", severity="warning"}', value: 1}

  - name: 4% of moves over 150 ms meet the objective, and 6% do not
    interval: 1m
    input_series:
      - {series: 'flagfall_move_seconds_bucket{job="flagfall", le="0.15"}', values: 0+96x20 2014+94x20}
      - {series: 'flagfall_move_seconds_bucket{job="flagfall", le="0.25"}', values: 0+100x41}
      - {series: 'flagfall_move_seconds_bucket{job="flagfall", le="+Inf"}', values: 0+100x41}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: []
      - expr: *firing
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="FlagfallMovesSlow", severity="critical"}', value: 1}

  - name: long waits alert only when there are players enough to pair
    interval: 1m
    input_series:
      - {series: 'flagfall_match_seconds_bucket{job="flagfall", le="5"}', values: 0+5x30 240+90x30}
      - {series: 'flagfall_match_seconds_bucket{job="flagfall", le="10"}', values: 0+10x30 400+100x30}
      - {series: 'flagfall_match_seconds_bucket{job="flagfall", le="+Inf"}', values: 0+10x30 400+100x30}
      - {series: 'flagfall_match_seconds_count{job="flagfall"}', values: 0+10x30 400+100x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: []
      - expr: *firing
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="FlagfallMatchingSlow", severity="warning"}', value: 1}

  - name: a role with no ready process is named
    interval: 1m
    input_series:
      - {series: 'flagfall_build_info{job="flagfall", instance="gateway", role="gateway"}', values: 1x20}
      - {series: 'flagfall_ready{job="flagfall", instance="gateway"}', values: 1x20}
      - {series: 'flagfall_build_info{job="flagfall", instance="shard", role="shard"}', values: 1x20}
      - {series: 'flagfall_ready{job="flagfall", instance="shard"}', values: 1x20}
      - {series: 'flagfall_build_info{job="flagfall", instance="matchmaker", role="matchmaker"}', values: 1x20}
      - {series: 'flagfall_ready{job="flagfall", instance="matchmaker"}', values: 1x20}
      - {series: 'flagfall_build_info{job="flagfall", instance="fanout", role="fanout"}', values: 1x20}
      - {series: 'flagfall_ready{job="flagfall", instance="fanout"}', values: 1x10 0x9}
    promql_expr_test:
      - expr: ALERTS
        eval_time: 10m
        exp_samples: []
      - expr: max by (alertname, role) (ALERTS)
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="FlagfallRoleDown", role="fanout"}', value: 1}
    alert_rule_test:
      - alertname: FlagfallRoleDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: flagfall, role: fanout, severity: critical}
            exp_annotations: {summary: No fanout is ready, runbook_url: "docs/operations.md#flagfallroledown"}

  - name: an unready shard's partitions do not count, though its gauge still holds them
    interval: 1m
    input_series:
      - {series: 'flagfall_shard_partitions{job="flagfall", instance="a"}', values: 128x20}
      - {series: 'flagfall_ready{job="flagfall", instance="a"}', values: 1x20}
      - {series: 'flagfall_shard_partitions{job="flagfall", instance="b"}', values: 128x20}
      - {series: 'flagfall_ready{job="flagfall", instance="b"}', values: 1 1 0 1x7 0x9}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="FlagfallPartitionsUnowned", severity="critical"}', value: 1}

  - name: one takeover is routine, and one every few minutes is not
    interval: 1m
    input_series:
      - {series: 'flagfall_shard_takeovers_total{job="flagfall"}', values: 0 0 2x38 2+1x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: []
      - expr: *firing
        eval_time: 55m
        exp_samples:
          - {labels: '{alertname="FlagfallShardsUnstable", severity="warning"}', value: 1}

  - name: one loss of the database makes many rejoins at once, and alerts only if it goes on
    interval: 15s
    input_series:
      - {series: 'flagfall_shard_rejoins_total{job="flagfall"}', values: 0x8 300x231 300+1x120}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: []
      - expr: *firing
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="FlagfallShardsUnstable", severity="warning"}', value: 1}

  - name: slow commits
    interval: 1m
    input_series:
      - {series: 'flagfall_commit_seconds_bucket{job="flagfall", le="0.05"}', values: 0+99x20 2030+50x20}
      - {series: 'flagfall_commit_seconds_bucket{job="flagfall", le="0.1"}', values: 0+100x41}
      - {series: 'flagfall_commit_seconds_bucket{job="flagfall", le="+Inf"}', values: 0+100x41}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: []
      - expr: *firing
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="FlagfallCommitsSlow", severity="warning"}', value: 1}

  - name: a process near the end of its core
    interval: 1m
    input_series:
      - {series: 'process_cpu_seconds_total{job="flagfall", instance="a"}', values: 0+45x30 1408+58x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: []
      - expr: *firing
        eval_time: 55m
        exp_samples:
          - {labels: '{alertname="FlagfallProcessSaturated", severity="warning"}', value: 1}

  - name: without Kafka, records are dropped and spectators wait for the log
    interval: 1m
    input_series:
      - {series: 'flagfall_fanout_lag_seconds_bucket{job="flagfall", le="1"}', values: 0+100x20 2050+50x20}
      - {series: 'flagfall_fanout_lag_seconds_bucket{job="flagfall", le="2.5"}', values: 0+100x41}
      - {series: 'flagfall_fanout_lag_seconds_bucket{job="flagfall", le="+Inf"}', values: 0+100x41}
      - {series: 'flagfall_bus_dropped_total{job="flagfall"}', values: 0 0 9x18 9+100x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: []
      - expr: *firing
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="FlagfallKafkaFailing", severity="warning"}', value: 1}
          - {labels: '{alertname="FlagfallSpectatorsLagging", severity="warning"}', value: 1}

  - name: a Redis failover is quiet, and a Redis that stays away is not
    interval: 1m
    input_series:
      - {series: 'flagfall_redis_up{job="flagfall", instance="a"}', values: 1 0 0 1x7 0x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="FlagfallRedisDown", severity="warning"}', value: 1}

  - name: a caller that keeps showing a wrong token
    interval: 1m
    input_series:
      - {series: 'flagfall_link_refused_total{job="flagfall"}', values: 0 1x19 1+600x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples: []
      - expr: *firing
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="FlagfallLinksRefused", severity="warning"}', value: 1}

  - name: a Postgres failover is quiet, and an outage pages and says nothing of standbys
    interval: 1m
    input_series:
      - {series: 'flagfall_database_up{job="flagfall", instance="a"}', values: 1 0 1x8 0x10}
      - {series: 'flagfall_database_synchronous{job="flagfall", instance="a"}', values: 1x10 0x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: []
      - expr: *firing
        eval_time: 10m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="FlagfallDatabaseDown", severity="critical"}', value: 1}

  - name: a standby may be replaced, but not stay unset
    interval: 1m
    input_series:
      - {series: 'flagfall_database_up{job="flagfall", instance="a"}', values: 1x20}
      - {series: 'flagfall_database_synchronous{job="flagfall", instance="a"}', values: 1 0 0 0 1x6 0x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples: []
      - expr: *firing
        eval_time: 10m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="FlagfallDatabaseUnreplicated", severity="warning"}', value: 1}

  - name: a shard that gateways lose again and again
    interval: 1m
    input_series:
      - {series: 'flagfall_shard_asides_total{job="flagfall", instance="a"}', values: 0 0 2x38 2+1x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: []
      - expr: *firing
        eval_time: 55m
        exp_samples:
          - {labels: '{alertname="FlagfallShardsUnstable", severity="warning"}', value: 1}

  - name: a broker that refuses a process, even with no games
    interval: 1m
    input_series:
      - {series: 'flagfall_kafka_up{job="flagfall", instance="a"}', values: 1 0 0 1x7 0x15}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples: []
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="FlagfallKafkaFailing", severity="warning"}', value: 1}

  - name: one mistyped admin token is quiet, and guessing is not
    interval: 1m
    input_series:
      - {series: 'flagfall_admin_guesses_total{job="flagfall", instance="a"}', values: 0 1x19 1+5x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples: []
      - expr: *firing
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="FlagfallAdminTokenGuessed", severity="warning"}', value: 1}

  - name: one refused address among sent mail is quiet, and mail that all fails and a late backup are not
    interval: 1m
    input_series:
      - {series: 'flagfall_mails_total{job="flagfall", instance="a", outcome="failed"}', values: 0+1x100}
      - {series: 'flagfall_mails_total{job="flagfall", instance="a", outcome="sent"}', values: 0+1x30 30x69}
      - {series: 'flagfall_backup_late{job="flagfall", instance="a"}', values: 0x40 1x59}
    promql_expr_test:
      - expr: *firing
        eval_time: 40m
        exp_samples: []
      - expr: *firing
        eval_time: 95m
        exp_samples:
          - {labels: '{alertname="FlagfallMailFailing", severity="warning"}', value: 1}
          - {labels: '{alertname="FlagfallBackupLate", severity="warning"}', value: 1}

  - name: a failover of the directory is quiet, and its loss pages a further cell without calling any cell closed
    interval: 1m
    input_series:
      - {series: 'flagfall_database_up{job="flagfall", instance="a"}', values: 1x90}
      - {series: 'flagfall_directory_up{job="flagfall", instance="a"}', values: 1 0 1x8 0x80}
      - {series: 'flagfall_cell_up{job="flagfall", instance="a", cell="sydney"}', values: 1x90}
      - {series: 'flagfall_cell_open{job="flagfall", instance="a", cell="sydney"}', values: 1x10 0x80}
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: []
      - expr: *firing
        eval_time: 90m
        exp_samples:
          - {labels: '{alertname="FlagfallDirectoryAway", severity="critical"}', value: 1}

  - name: the first cell is paged once for its database, though that is also the directory and a cell's
    interval: 1m
    input_series:
      - {series: 'flagfall_database_up{job="flagfall", instance="a"}', values: 0x10}
      - {series: 'flagfall_directory_up{job="flagfall", instance="a"}', values: 0x10}
      - {series: 'flagfall_cell_up{job="flagfall", instance="a", cell="frankfurt"}', values: 0x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="FlagfallDatabaseDown", severity="critical"}', value: 1}

  - name: another cell's failover is quiet, and a cell that stays out of reach is named, and not called closed
    interval: 1m
    input_series:
      - {series: 'flagfall_database_up{job="flagfall", instance="a"}', values: 1x90}
      - {series: 'flagfall_cell_up{job="flagfall", instance="a", cell="frankfurt"}', values: 1x90}
      - {series: 'flagfall_cell_up{job="flagfall", instance="a", cell="sydney"}', values: 1 0 1x8 0x80}
      - {series: 'flagfall_cell_open{job="flagfall", instance="a", cell="sydney"}', values: 1 0 1x8 0x80}
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: []
      - expr: &firing_by_cell >-
          max by (alertname, severity, cell) (ALERTS{alertstate="firing", alertname!="FlagfallRoleDown"})
        eval_time: 90m
        exp_samples:
          - {labels: '{alertname="FlagfallCellUnreachable", severity="critical", cell="sydney"}', value: 1}

  - name: a drain and an open cell with no players are quiet, and a cell that stays closed is named
    interval: 1m
    input_series:
      - {series: 'flagfall_directory_up{job="flagfall", instance="a"}', values: 1x130}
      - {series: 'flagfall_cell_up{job="flagfall", instance="a", cell="frankfurt"}', values: 1x130}
      - {series: 'flagfall_cell_open{job="flagfall", instance="a", cell="frankfurt"}', values: 1x130}
      - {series: 'flagfall_games_placed_total{job="flagfall", instance="a", cell="frankfurt"}', values: 7x130}
      - {series: 'flagfall_cell_up{job="flagfall", instance="a", cell="sydney"}', values: 1x130}
      - {series: 'flagfall_cell_open{job="flagfall", instance="a", cell="sydney"}', values: 0x45 1x13 0x70}
      - {series: 'flagfall_cell_draining{job="flagfall", instance="a", cell="sydney"}', values: 1x45 0x84}
    promql_expr_test:
      - expr: *firing
        eval_time: 45m
        exp_samples: []
      - expr: *firing_by_cell
        eval_time: 130m
        exp_samples:
          - {labels: '{alertname="FlagfallCellClosed", severity="warning", cell="sydney"}', value: 1}
