# One box: the server behind Caddy. The profile `monitoring` adds Prometheus and Grafana.
# See docs/hosting.md.

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  cap_drop: [ALL]
  logging:
    driver: local

services:
  server:
    <<: *service
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      PATTERNHALL_SITE_URL: https://${DOMAIN:?set it in deploy/.env}
      PATTERNHALL_SITE_NAME: ${SITE_NAME:-}
      PATTERNHALL_SITE_CONTACT: ${SITE_CONTACT:-}
      PATTERNHALL_METRICS_HOST: 0.0.0.0
      PATTERNHALL_METRICS_PORT: "9100"
      # The network below. The server publishes no port, so players reach it only through Caddy.
      PATTERNHALL_TRUSTED_PROXIES: 172.29.83.0/24
    volumes: ["data:/data"]
    read_only: true
    init: true
    ulimits:
      nofile: 65536

  caddy:
    <<: *service
    image: caddy:2.10.2-alpine
    cap_add: [NET_BIND_SERVICE]
    environment:
      DOMAIN: ${DOMAIN:?set it in deploy/.env}
      OLD_DOMAIN: ${OLD_DOMAIN:-}
    # Caddy offers HTTP/3, which is UDP.
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    ulimits:
      nofile: 131072

  prometheus:
    <<: *service
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - metrics:/prometheus

  grafana:
    <<: *service
    profiles: [monitoring]
    image: grafana/grafana:12.1.1
    # Compose would ask for a required variable even with the profile off, so it is checked here.
    entrypoint:
      - sh
      - -c
      - 'test -n "$$GF_SECURITY_ADMIN_PASSWORD" && exec /run.sh; echo set GRAFANA_PASSWORD in deploy/.env; exit 1'
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:-}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/patternhall.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/datasource.yml:/etc/grafana/provisioning/datasources/patternhall.yml:ro
      - ./grafana/provider.yml:/etc/grafana/provisioning/dashboards/patternhall.yml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/patternhall.json:ro
      - grafana:/var/lib/grafana

networks:
  default:
    # Without it Docker relays players who come by IPv6, and they all seem to share one address.
    enable_ipv6: true
    ipam:
      config:
        - subnet: 172.29.83.0/24
        - subnet: fd6b:1c0e:83::/64

volumes:
  data:
    name: patternhall-data
  certificates:
  metrics:
  grafana:
