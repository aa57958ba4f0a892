# promtool test rules alerts.test.yml
# Each alert keeps quiet through normal life or a blip, and then fires. A sample is a minute.
rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - series: up{job="patternhall"}
        values: 1x9 0 1x19 0x30
    alert_rule_test:
      - { alertname: PatternhallDown, eval_time: 11m }
      - alertname: PatternhallDown
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical, job: patternhall }
            exp_annotations:
              summary: The server does not answer.

  - interval: 1m
    input_series:
      - series: patternhall_store_healthy
        values: 1x30 0x30
    alert_rule_test:
      - { alertname: PatternhallStoreUnavailable, eval_time: 30m }
      - alertname: PatternhallStoreUnavailable
        eval_time: 33m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Nothing can be stored, so nobody can move.

  - interval: 1m
    input_series:
      - series: patternhall_ai_workers
        values: 0x60
      - series: patternhall_ai_queue_depth
        values: 0x30 3x30
    alert_rule_test:
      - { alertname: PatternhallNoWorkers, eval_time: 30m }
      - alertname: PatternhallNoWorkers
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: AI turns are waiting and no worker is up.

  - interval: 1m
    input_series:
      - series: process_start_time_seconds{job="patternhall"}
        values: 1x20 2x9 3+1x5
    alert_rule_test:
      - { alertname: PatternhallRestarting, eval_time: 30m }
      - alertname: PatternhallRestarting
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning, job: patternhall }
            exp_annotations:
              summary: The server keeps restarting.

  - interval: 1m
    input_series:
      - series: patternhall_ready
        values: 1x9 0x50
      - series: patternhall_store_healthy
        values: 1x60
    alert_rule_test:
      - { alertname: PatternhallNotReady, eval_time: 30m }
      - alertname: PatternhallNotReady
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The server has been draining or loading for half an hour.

  - interval: 1m
    input_series:
      - series: patternhall_commit_seconds_bucket{le="0.25"}
        values: 0+100x30 3000x30
      - series: patternhall_commit_seconds_bucket{le="1.0"}
        values: 0+100x60
      - series: patternhall_commit_seconds_bucket{le="+Inf"}
        values: 0+100x60
    alert_rule_test:
      - { alertname: PatternhallStoreSlow, eval_time: 35m }
      - alertname: PatternhallStoreSlow
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Commits are slow, and every move waits for one.

  - interval: 1m
    input_series:
      - series: patternhall_reactor_lag_seconds_bucket{le="0.1"}
        values: 0+100x30 3000x30
      - series: patternhall_reactor_lag_seconds_bucket{le="0.5"}
        values: 0+100x60
      - series: patternhall_reactor_lag_seconds_bucket{le="+Inf"}
        values: 0+100x60
    alert_rule_test:
      - { alertname: PatternhallOverloaded, eval_time: 35m }
      - alertname: PatternhallOverloaded
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The server's own core cannot keep up.

  - interval: 1m
    input_series:
      - series: patternhall_ai_wait_seconds_bucket{le="1.0"}
        values: 0+100x30 3000x30
      - series: patternhall_ai_wait_seconds_bucket{le="10.0"}
        values: 0+100x60
      - series: patternhall_ai_wait_seconds_bucket{le="+Inf"}
        values: 0+100x60
    alert_rule_test:
      - { alertname: PatternhallAiBehind, eval_time: 35m }
      - alertname: PatternhallAiBehind
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: AI jobs wait more than a second for a worker.

  - interval: 1m
    input_series:
      - series: patternhall_ai_fallbacks_total
        values: 4x30 5x30
    alert_rule_test:
      - { alertname: PatternhallAiFallingBack, eval_time: 30m }
      - alertname: PatternhallAiFallingBack
        eval_time: 32m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: AI seats played stand-in moves.

  - interval: 1m
    input_series:
      - series: patternhall_worker_restarts_total
        values: 0x20 2x9 2+3x10
    alert_rule_test:
      - { alertname: PatternhallWorkersDying, eval_time: 30m }
      - alertname: PatternhallWorkersDying
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: AI workers keep being replaced.

  - interval: 1m
    input_series:
      - series: patternhall_connections
        values: 700x30 900x30
      - series: patternhall_connections_limit
        values: 1000x60
    alert_rule_test:
      - { alertname: PatternhallNearlyFull, eval_time: 30m }
      - alertname: PatternhallNearlyFull
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: More than 80% of the allowed connections are in use.

  - interval: 1m
    input_series:
      - series: patternhall_limit_hits_total{limit="ai_lag_ms"}
        values: 0x10 1x19 1+1x30
      - series: patternhall_limit_hits_total{limit="message_bytes"}
        values: 0+9x60
    alert_rule_test:
      - { alertname: PatternhallRefusingGames, eval_time: 15m }
      - alertname: PatternhallRefusingGames
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning, limit: ai_lag_ms }
            exp_annotations:
              summary: New games are refused to protect the running ones.

  - interval: 1m
    input_series:
      - series: patternhall_limit_hits_total{limit="connections_per_address"}
        values: 0+1x30 60+30x30
    alert_rule_test:
      - { alertname: PatternhallRefusingAnAddress, eval_time: 30m }
      - alertname: PatternhallRefusingAnAddress
        eval_time: 50m
        exp_alerts:
          - exp_labels: { severity: warning, limit: connections_per_address }
            exp_annotations:
              summary: One address keeps reaching its limit.

  - interval: 1m
    input_series:
      - series: patternhall_internal_errors_total
        values: 0x30 1x30
    alert_rule_test:
      - { alertname: PatternhallInternalErrors, eval_time: 30m }
      - alertname: PatternhallInternalErrors
        eval_time: 32m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The server met a bug of its own.

  - interval: 1m
    input_series:
      - series: patternhall_unreadable_rooms_total
        values: 0x30 1x30
    alert_rule_test:
      - { alertname: PatternhallUnreadableRoom, eval_time: 30m }
      - alertname: PatternhallUnreadableRoom
        eval_time: 32m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A room's stored log cannot be read.

  - interval: 1m
    input_series:
      - series: patternhall_bus_healthy
        values: 1x30 0x30
    alert_rule_test:
      - { alertname: PatternhallRedisUnreachable, eval_time: 30m }
      - alertname: PatternhallRedisUnreachable
        eval_time: 33m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: A node cannot reach Redis, and so no other node.

  - interval: 1m
    input_series:
      - series: patternhall_nodes_reached
        values: 2x9 1 2x19 1x30
      - series: patternhall_nodes
        values: 3x60
      - series: patternhall_bus_healthy
        values: 1x60
    alert_rule_test:
      - { alertname: PatternhallNodesApart, eval_time: 11m }
      - alertname: PatternhallNodesApart
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: A node does not hear all the others.

  - interval: 1m
    input_series:
      - series: patternhall_leases_lost_total
        values: 0x30 1x30
    alert_rule_test:
      - { alertname: PatternhallLeaseLost, eval_time: 30m }
      - alertname: PatternhallLeaseLost
        eval_time: 32m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A node lost its lease, and its rooms had to move.

  - interval: 1m
    input_series:
      - series: patternhall_backup_age_seconds
        values: Inf Inf 0+60x1700
    alert_rule_test:
      - { alertname: PatternhallBackupOld, eval_time: 1m }
      - { alertname: PatternhallBackupOld, eval_time: 25h }
      - alertname: PatternhallBackupOld
        eval_time: 27h
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: No backup has been made for more than a day.

  - interval: 1m
    input_series:
      - series: patternhall_disk_free_bytes{instance="small"}
        values: 2000000000x60 400000000x60 50000000000x1380
      - series: patternhall_disk_free_bytes{instance="shrinking"}
        values: 30000000000-10000000x1500
    alert_rule_test:
      - { alertname: PatternhallDiskFilling, eval_time: 60m }
      - alertname: PatternhallDiskFilling
        eval_time: 90m
        exp_alerts:
          - exp_labels: { severity: warning, instance: small }
            exp_annotations:
              summary: The data folder's disk is nearly full, or will be in two days.
      - alertname: PatternhallDiskFilling
        eval_time: 25h
        exp_alerts:
          - exp_labels: { severity: warning, instance: shrinking }
            exp_annotations:
              summary: The data folder's disk is nearly full, or will be in two days.
