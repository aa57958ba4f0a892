global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: patternhall
    static_configs:
      - targets: ["node1:9100", "node2:9100"]
