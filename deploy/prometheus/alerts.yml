# docs/alerts.md says what to do about each.
groups:
  - name: patternhall
    rules:
      - alert: PatternhallDown
        expr: up{job="patternhall"} == 0 or absent(up{job="patternhall"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The server does not answer.

      - alert: PatternhallStoreUnavailable
        expr: patternhall_store_healthy == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Nothing can be stored, so nobody can move.

      - alert: PatternhallNoWorkers
        expr: patternhall_ai_workers == 0 and patternhall_ai_queue_depth > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: AI turns are waiting and no worker is up.

      - alert: PatternhallRestarting
        expr: changes(process_start_time_seconds{job="patternhall"}[30m]) > 3
        labels: { severity: warning }
        annotations:
          summary: The server keeps restarting.

      - alert: PatternhallNotReady
        expr: patternhall_ready == 0 and patternhall_store_healthy == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The server has been draining or loading for half an hour.

      - alert: PatternhallStoreSlow
        expr: histogram_quantile(0.99, rate(patternhall_commit_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Commits are slow, and every move waits for one.

      - alert: PatternhallOverloaded
        expr: histogram_quantile(0.99, rate(patternhall_reactor_lag_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The server's own core cannot keep up.

      - alert: PatternhallAiBehind
        expr: histogram_quantile(0.95, rate(patternhall_ai_wait_seconds_bucket[5m])) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: AI jobs wait more than a second for a worker.

      - alert: PatternhallAiFallingBack
        expr: increase(patternhall_ai_fallbacks_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: AI seats played stand-in moves.

      - alert: PatternhallWorkersDying
        expr: increase(patternhall_worker_restarts_total[15m]) > 5
        labels: { severity: warning }
        annotations:
          summary: AI workers keep being replaced.

      - alert: PatternhallNearlyFull
        expr: patternhall_connections / patternhall_connections_limit > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than 80% of the allowed connections are in use.

      - alert: PatternhallRefusingGames
        expr: rate(patternhall_limit_hits_total{limit=~"live_rooms|store_lag_ms|ai_lag_ms"}[5m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: New games are refused to protect the running ones.

      - alert: PatternhallRefusingAnAddress
        expr: rate(patternhall_limit_hits_total{limit=~"connections_per_address|new_players_per_hour"}[5m]) > 0.1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: One address keeps reaching its limit.

      - alert: PatternhallInternalErrors
        expr: increase(patternhall_internal_errors_total[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: The server met a bug of its own.

      - alert: PatternhallUnreadableRoom
        expr: increase(patternhall_unreadable_rooms_total[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: A room's stored log cannot be read.

      - alert: PatternhallBackupOld
        expr: patternhall_backup_age_seconds > 26 * 3600
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: No backup has been made for more than a day.

      - alert: PatternhallDiskFilling
        expr: patternhall_disk_free_bytes < 500e6 or predict_linear(patternhall_disk_free_bytes[1d], 2 * 86400) < 0 and patternhall_disk_free_bytes offset 1d
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The data folder's disk is nearly full, or will be in two days.

  # Only the nodes of a cluster have these metrics.
  - name: patternhall-cluster
    rules:
      - alert: PatternhallRedisUnreachable
        expr: patternhall_bus_healthy == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A node cannot reach Redis, and so no other node.

      - alert: PatternhallNodesApart
        expr: patternhall_nodes_reached < patternhall_nodes - 1 and patternhall_bus_healthy == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A node does not hear all the others.

      - alert: PatternhallLeaseLost
        expr: increase(patternhall_leases_lost_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: A node lost its lease, and its rooms had to move.
