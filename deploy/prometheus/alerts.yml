# docs/operations.md says what to do about each. Every gateway repeats the stack's figures, hence `max` and not `sum`.
groups:
  - name: mustalah
    rules:
      - alert: GatewayDown
        expr: up{job="mustalah"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} doesn't answer, or refuses Prometheus's key."

      - alert: RedisDown
        expr: min(mustalah_redis_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Redis doesn't answer, so jobs get 503.

      - alert: ServiceDown
        expr: max by (service) (mustalah_processes) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No {{ $labels.service }} process is ready."

      - alert: StageStalled
        expr: max by (stage) (mustalah_queue_oldest_seconds) > 120
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A batch has waited {{ $value | humanizeDuration }} at {{ $labels.stage }}."

      - alert: GatewayErrors
        expr: >-
          (sum(rate(mustalah_http_request_seconds_count{route=~"/v1/.*", status=~"5.."}[5m])) or vector(0))
          / sum(rate(mustalah_http_request_seconds_count{route=~"/v1/.*"}[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of API requests get a 5xx."

      - alert: PipelineBehind
        expr: max(mustalah_oldest_batch_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Documents accepted {{ $value | humanizeDuration }} ago are not committed yet."

      - alert: BacklogNearlyFull
        expr: max by (lane) (mustalah_backlog_bytes / mustalah_backlog_limit_bytes) > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.lane }} backlog is at {{ $value | humanizePercentage }} of the size that brings 429."

      # One bad document costs up to five attempts.
      - alert: StageErrors
        expr: max by (stage) (increase(mustalah_stage_errors_total[15m])) > 10
        labels: {severity: warning}
        annotations:
          summary: "Batches keep raising, crashing or hanging in {{ $labels.stage }}."

      - alert: DocumentsFailing
        expr: >-
          max(rate(mustalah_documents_done_total{outcome="failed"}[15m]))
          / sum(max by (outcome) (rate(mustalah_documents_done_total[15m]))) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of documents fail."

      # A backup is first written beside the store.
      - alert: DiskLow
        expr: min(mustalah_disk_free_bytes - mustalah_store_bytes) / 2^30 < 2
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The store's disk has less room than a copy of the store and 2 GiB.

      - alert: FeedsFailing
        expr: max(mustalah_feeds{state="failing"}) / sum(max by (state) (mustalah_feeds)) > 0.25
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of feeds are failing."

      - alert: FeedsLate
        expr: max(mustalah_feed_lag_seconds) > 300
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A poll is {{ $value | humanizeDuration }} overdue."

      - alert: WebhooksDropped
        expr: max(increase(mustalah_webhook_dropped_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A watchlist's matches were given up on, as its webhook doesn't take them.
