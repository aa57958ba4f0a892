apiVersion: 1
providers:
  - name: Patternhall
    type: file
    options:
      path: /etc/grafana/dashboards
