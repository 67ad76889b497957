global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files: [alerts.yml]

scrape_configs:
  # Any gateway reports on the whole stack.
  - job_name: mustalah
    authorization:
      credentials_file: /tmp/mustalah-api-key
    static_configs:
      - targets: ["gateway:8000"]
