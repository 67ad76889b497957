apiVersion: 1
providers:
  - name: Mustalah
    type: file
    options:
      path: /etc/grafana/dashboards
