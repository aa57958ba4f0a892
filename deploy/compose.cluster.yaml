# Two equal nodes and an AI worker, on PostgreSQL and Redis. See README.md.
# For another node, add its name here, to UPSTREAMS and to prometheus/cluster.yml.

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-patternhall: &patternhall
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args:
      EXTRAS: "[cluster]"
  cap_drop: [ALL]
  read_only: true
  init: true
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

x-node: &node
  <<: *patternhall
  environment:
    PATTERNHALL_DATABASE: postgresql://patternhall:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/patternhall
    PATTERNHALL_REDIS: &redis redis://:${REDIS_PASSWORD:?set it in deploy/.env}@redis:6379
    PATTERNHALL_WORKERS: "2"
    PATTERNHALL_SITE_URL: https://${DOMAIN:?set it in deploy/.env}
    PATTERNHALL_SITE_NAME: ${SITE_NAME:-}
    PATTERNHALL_SITE_CONTACT: ${SITE_CONTACT:-}
    PATTERNHALL_METRICS_HOST: 0.0.0.0
    PATTERNHALL_METRICS_PORT: "9100"
    PATTERNHALL_TRUSTED_PROXIES: 172.29.83.0/24
  ulimits:
    nofile: 65536

services:
  node1: *node
  node2: *node

  worker:
    <<: *patternhall
    command: [worker]
    environment:
      PATTERNHALL_REDIS: *redis
    healthcheck:
      disable: true

  postgres:
    <<: *service
    image: postgres:15.14-bookworm
    environment:
      POSTGRES_USER: patternhall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, patternhall]
      interval: 5s
      retries: 12

  redis:
    <<: *service
    image: redis:7.4.5-bookworm
    # It holds nothing that cannot be rebuilt, so it saves nothing.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      retries: 12

  caddy:
    extends: { file: compose.yaml, service: caddy }
    environment:
      UPSTREAMS: node1:8080 node2:8080
    volumes: ["./Caddyfile.cluster:/etc/caddy/Caddyfile:ro"]

  prometheus:
    extends: { file: compose.yaml, service: prometheus }
    volumes: ["./prometheus/cluster.yml:/etc/prometheus/prometheus.yml:ro"]

  grafana:
    extends: { file: compose.yaml, service: grafana }

networks:
  default:
    enable_ipv6: true
    ipam:
      config:
        - subnet: 172.29.83.0/24
        - subnet: fd6b:1c0e:83::/64

volumes:
  database:
    name: patternhall-postgres
  certificates:
  metrics:
  grafana:
