# The whole stack on one machine. docs/operations.md has the secrets that it needs in .env, and the options.

x-container: &container
  # A worker ends when a document crashes or hangs it.
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 20m, max-file: "5"}

x-settings: &settings
  MUSTALAH_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env, see docs/operations.md}@redis:6379
  # Empty means the default.
  MUSTALAH_FEED_ALLOW_HOSTS: ${MUSTALAH_FEED_ALLOW_HOSTS:-}
  MUSTALAH_JOB_HOURS: ${MUSTALAH_JOB_HOURS:-}
  MUSTALAH_LOG_LEVEL: ${MUSTALAH_LOG_LEVEL:-}
  MUSTALAH_MAX_BACKLOG: ${MUSTALAH_MAX_BACKLOG:-}
  MUSTALAH_MAX_BODY: ${MUSTALAH_MAX_BODY:-}
  MUSTALAH_MAX_JOB_DOCUMENTS: ${MUSTALAH_MAX_JOB_DOCUMENTS:-}
  MUSTALAH_MIN_FREE_DISK: ${MUSTALAH_MIN_FREE_DISK:-}
  MUSTALAH_RETENTION_DAYS: ${MUSTALAH_RETENTION_DAYS:-}
  MUSTALAH_TASK_SECONDS: ${MUSTALAH_TASK_SECONDS:-}
  MUSTALAH_UPLOAD_SECONDS: ${MUSTALAH_UPLOAD_SECONDS:-}
  MUSTALAH_WINDOW: ${MUSTALAH_WINDOW:-}

x-service: &service
  <<: *container
  build: {context: ., dockerfile: deploy/Dockerfile}
  environment: *settings
  depends_on:
    redis: {condition: service_healthy}
  # Time to finish the batch in hand.
  stop_grace_period: 45s

x-check: &check
  interval: 15s
  timeout: 10s
  retries: 3
  start_period: 2m

services:
  redis:
    <<: *container
    image: redis:7.2-alpine
    user: redis
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env, see docs/operations.md}
    # The password goes in a private file, as anyone can read a command line.
    command:
      - sh
      - -ec
      - |
        case $$REDISCLI_AUTH in *[!A-Za-z0-9._~-]*)
          echo "REDIS_PASSWORD is part of a URL: use only letters, digits and . _ ~ -" >&2; exit 1
        esac
        umask 077
        { cat /etc/redis/redis.conf; echo "requirepass $$REDISCLI_AUTH"; } > /tmp/redis.conf
        exec redis-server /tmp/redis.conf --dir /data
    volumes:
      - ./deploy/redis.conf:/etc/redis/redis.conf:ro
      - ledger:/data
    ports: ["${REDIS_LISTEN:-127.0.0.1:6380}:6379"]
    healthcheck:
      <<: *check
      interval: 5s
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]

  gateway:
    <<: *service
    command: [mustalah, serve, gateway]
    environment:
      <<: *settings
      MUSTALAH_HOST: 0.0.0.0
      MUSTALAH_API_KEY: ${MUSTALAH_API_KEY:?set it in .env, see docs/operations.md}
    ports: ["${GATEWAY_LISTEN:-127.0.0.1:8000}:8000"]
    healthcheck:
      <<: *check
      test: [CMD, mustalah, serve, gateway, --check]

  tagging:
    <<: *service
    command: [mustalah, serve, tagging]
    healthcheck:
      <<: *check
      test: [CMD, mustalah, serve, tagging, --check]

  candidates:
    <<: *service
    command: [mustalah, serve, candidates]
    healthcheck:
      <<: *check
      test: [CMD, mustalah, serve, candidates, --check]

  classification:
    <<: *service
    command: [mustalah, serve, classification]
    healthcheck:
      <<: *check
      test: [CMD, mustalah, serve, classification, --check]

  statistics:
    <<: *service
    command: [mustalah, serve, statistics]
    # It announces its host name to the gateway and the feeds.
    hostname: statistics
    environment:
      <<: *settings
      MUSTALAH_STATISTICS_HOST: 0.0.0.0
    volumes: ["store:/data"]
    healthcheck:
      <<: *check
      test: [CMD, mustalah, serve, statistics, --check]

  feeds:
    <<: *service
    command: [mustalah, serve, feeds]
    healthcheck:
      <<: *check
      test: [CMD, mustalah, serve, feeds, --check]

  prometheus:
    <<: *container
    image: prom/prometheus:v3.5.0
    environment:
      MUSTALAH_API_KEY: ${MUSTALAH_API_KEY:?set it in .env, see docs/operations.md}
    # Prometheus reads a secret only from a file.
    entrypoint:
      - sh
      - -ec
      - |
        umask 077
        printenv MUSTALAH_API_KEY > /tmp/mustalah-api-key
        exec prometheus --config.file=/etc/prometheus/prometheus.yml \
          --storage.tsdb.path=/prometheus --storage.tsdb.retention.time=30d
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - metrics:/prometheus
    # It has no password, so no setting takes it beyond loopback.
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    healthcheck:
      <<: *check
      test: [CMD, promtool, query, instant, "http://127.0.0.1:9090", up]

  grafana:
    <<: *container
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env, see docs/operations.md}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/mustalah.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    volumes:
      - ./deploy/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports: ["${GRAFANA_LISTEN:-127.0.0.1:3000}:3000"]
    depends_on: [prometheus]
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

volumes:
  ledger:
  store:
  metrics:
  grafana:
