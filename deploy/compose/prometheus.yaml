global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: flagfall
    dns_sd_configs:
      - {type: A, port: 8081, names: [gateway, shard-1, shard-2, shard-3, matchmaker, analyst, fanout]}
    relabel_configs:
      - {source_labels: [__meta_dns_name, __address__], separator: " ", target_label: instance}
