# promtool test rules deploy/prometheus/alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: A gateway's restart is not an outage
    interval: 1m
    input_series:
      - series: 'up{job="mustalah", instance="gateway:8000"}'
        values: 1 0 1 0 0
    alert_rule_test:
      - {alertname: GatewayDown, eval_time: 1m, exp_alerts: []}
      - alertname: GatewayDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, job: mustalah, instance: "gateway:8000"}
            exp_annotations: {summary: "gateway:8000 doesn't answer, or refuses Prometheus's key."}

  - name: Redis's restart is not an outage
    interval: 1m
    input_series:
      - series: 'mustalah_redis_up'
        values: 1 0 1 0 0
    alert_rule_test:
      - {alertname: RedisDown, eval_time: 1m, exp_alerts: []}
      - alertname: RedisDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Redis doesn't answer, so jobs get 503."}

  - name: Only a service with no process left is down
    interval: 1m
    input_series:
      - series: 'mustalah_processes{service="tagging"}'
        values: 1 0 0 1 0 0 0
      - series: 'mustalah_processes{service="candidates"}'
        values: 3 3 2 2 1 1 1
    alert_rule_test:
      - {alertname: ServiceDown, eval_time: 2m, exp_alerts: []}
      - alertname: ServiceDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, service: tagging}
            exp_annotations: {summary: "No tagging process is ready."}

  - name: A busy stage is not stalled
    interval: 1m
    input_series:
      - series: 'mustalah_queue_oldest_seconds{stage="tagging"}'
        values: 0+60x5
      - series: 'mustalah_queue_oldest_seconds{stage="statistics"}'
        values: 100x5
    alert_rule_test:
      - {alertname: StageStalled, eval_time: 4m, exp_alerts: []}
      - alertname: StageStalled
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, stage: tagging}
            exp_annotations: {summary: "A batch has waited 5m 0s at tagging."}

  - name: Neither probes nor refused requests are errors
    interval: 1m
    input_series:
      - series: 'mustalah_http_request_seconds_count{route="/readyz", status="503"}'
        values: 0+60x30
      - series: 'mustalah_http_request_seconds_count{route="/v1/jobs", status="429"}'
        values: 0+60x30
      - series: 'mustalah_http_request_seconds_count{route="/v1/jobs", status="503"}'
        values: 0x15 20+20x14
    alert_rule_test:
      - {alertname: GatewayErrors, eval_time: 15m, exp_alerts: []}
      - alertname: GatewayErrors
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "25% of API requests get a 5xx."}

  - name: A large job may take a quarter of an hour
    interval: 1m
    input_series:
      - series: 'mustalah_oldest_batch_seconds'
        values: 0+60x25
    alert_rule_test:
      - {alertname: PipelineBehind, eval_time: 20m, exp_alerts: []}
      - alertname: PipelineBehind
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Documents accepted 25m 0s ago are not committed yet."}

  - name: Each lane has its own limit
    interval: 1m
    input_series:
      - series: 'mustalah_backlog_bytes{lane="small"}'
        values: 90x10
      - series: 'mustalah_backlog_limit_bytes{lane="small"}'
        values: 100x10
      - series: 'mustalah_backlog_bytes{lane="bulk"}'
        values: 300x10
      - series: 'mustalah_backlog_limit_bytes{lane="bulk"}'
        values: 400x10
    alert_rule_test:
      - {alertname: BacklogNearlyFull, eval_time: 9m, exp_alerts: []}
      - alertname: BacklogNearlyFull
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, lane: small}
            exp_annotations: {summary: "The small backlog is at 90% of the size that brings 429."}

  - name: One bad document is no alarm, however many gateways report it
    interval: 1m
    input_series:
      - series: 'mustalah_stage_errors_total{stage="candidates", instance="a"}'
        values: 0x5 5x14 10+5x5
      - series: 'mustalah_stage_errors_total{stage="candidates", instance="b"}'
        values: 0x5 5x14 10+5x5
      - series: 'mustalah_stage_errors_total{stage="candidates", instance="c"}'
        values: 0x5 5x14 10+5x5
    alert_rule_test:
      - {alertname: StageErrors, eval_time: 15m, exp_alerts: []}
      - alertname: StageErrors
        eval_time: 26m
        exp_alerts:
          - exp_labels: {severity: warning, stage: candidates}
            exp_annotations: {summary: "Batches keep raising, crashing or hanging in candidates."}

  - name: A few documents may fail
    interval: 1m
    input_series:
      - series: 'mustalah_documents_done_total{outcome="succeeded"}'
        values: 0+90x50
      - series: 'mustalah_documents_done_total{outcome="failed"}'
        values: 0+1x20 30+10x29
    alert_rule_test:
      - {alertname: DocumentsFailing, eval_time: 20m, exp_alerts: []}
      - alertname: DocumentsFailing
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "10% of documents fail."}

  - name: The disk must hold a copy of the store
    interval: 1m
    input_series:
      - series: 'mustalah_disk_free_bytes'
        values: 10000000000x20
      - series: 'mustalah_store_bytes'
        values: 1000000000x10 9000000000x9
    alert_rule_test:
      - {alertname: DiskLow, eval_time: 10m, exp_alerts: []}
      - alertname: DiskLow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The store's disk has less room than a copy of the store and 2 GiB."}

  - name: A few feeds may fail
    interval: 1m
    input_series:
      - series: 'mustalah_feeds{state="ok"}'
        values: 9x40 5x40
      - series: 'mustalah_feeds{state="failing"}'
        values: 1x40 5x40
    alert_rule_test:
      - {alertname: FeedsFailing, eval_time: 40m, exp_alerts: []}
      - alertname: FeedsFailing
        eval_time: 75m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "50% of feeds are failing."}

  - name: A poll may be a little late
    interval: 1m
    input_series:
      - series: 'mustalah_feed_lag_seconds'
        values: 200x15 600x15
    alert_rule_test:
      - {alertname: FeedsLate, eval_time: 15m, exp_alerts: []}
      - alertname: FeedsLate
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A poll is 10m 0s overdue."}

  - name: Old drops and a restart are not new drops
    interval: 1m
    input_series:
      - series: 'mustalah_webhook_dropped_total'
        values: 7x5 0x5 3x5
    alert_rule_test:
      - {alertname: WebhooksDropped, eval_time: 10m, exp_alerts: []}
      - alertname: WebhooksDropped
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A watchlist's matches were given up on, as its webhook doesn't take them."}
