"""The deployment's files, checked by the programs that read them."""

import json
import re
import subprocess

import pytest
import yaml

from mustalah_services.runtime.settings import Settings
from tests.deploy.compose import DEPLOY, ROOT, SECRETS, SERVICES, mounts, published, read_services, run_config


@pytest.fixture(scope="module")
def services():
    return read_services()


def read_yaml(name):
    return yaml.safe_load((DEPLOY / name).read_text())


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(secret):
    others = {name: value for name, value in SECRETS.items() if name != secret}
    for done in (run_config(**others), run_config(**others, **{secret: ""})):
        assert done.returncode != 0
        assert secret in done.stderr


def test_every_service_is_checked_and_restarted(services):
    assert services.keys() == {*SERVICES, "redis", "prometheus", "grafana"}
    for service in services.values():
        assert service["healthcheck"]["test"]
        assert service["restart"] == "unless-stopped"


def test_ports_stay_on_loopback_unless_asked(services):
    assert {name: published(service) for name, service in services.items() if published(service)} == {
        "gateway": ["127.0.0.1:8000"],
        "redis": ["127.0.0.1:6380"],
        "prometheus": ["127.0.0.1:9090"],
        "grafana": ["127.0.0.1:3000"],
    }
    assert published(read_services(GATEWAY_LISTEN="0.0.0.0:80")["gateway"]) == ["0.0.0.0:80"]


@pytest.mark.parametrize("stage", ["tagging", "candidates", "classification"])
def test_nothing_ties_a_worker_to_one_copy(services, stage):
    assert not services[stage].keys() & {"ports", "volumes", "container_name", "hostname"}


def test_every_setting_that_is_passed_on_exists(services):
    given = {name for service in SERVICES for name in services[service]["environment"]}
    assert given <= {f"MUSTALAH_{name.upper()}" for name in Settings.model_fields}


def test_grafana_is_given_its_dashboard_and_data_source(services):
    grafana = services["grafana"]
    folders = mounts(grafana)
    [provider] = read_yaml(f"{folders['/etc/grafana/provisioning/dashboards']}/mustalah.yml")["providers"]
    [source] = read_yaml(f"{folders['/etc/grafana/provisioning/datasources']}/prometheus.yml")["datasources"]
    folder, _, name = grafana["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"].rpartition("/")
    assert folder == provider["options"]["path"]
    panels = json.loads((DEPLOY / folders[folder] / name).read_text())["panels"]
    assert {panel["datasource"]["uid"] for panel in panels if panel["type"] != "row"} == {source["uid"]}
    assert source["jsonData"]["timeInterval"] == read_yaml("prometheus/prometheus.yml")["global"]["scrape_interval"]


@pytest.mark.parametrize("arguments", ["check config --syntax-only prometheus.yml", "test rules alerts.test.yml"])
def test_promtool_passes(arguments):
    done = subprocess.run(["promtool", *arguments.split()], cwd=DEPLOY / "prometheus", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_alert_has_a_test_and_advice():
    alerts = {rule["alert"] for group in read_yaml("prometheus/alerts.yml")["groups"] for rule in group["rules"]}
    checks = [check for case in read_yaml("prometheus/alerts.test.yml")["tests"] for check in case["alert_rule_test"]]
    assert {check["alertname"] for check in checks if check["exp_alerts"]} == alerts
    advice = (ROOT / "docs/operations.md").read_text().partition("\n## Alerts\n")[2]
    assert set(re.findall(r"^\| `(\w+)`", advice, re.MULTILINE)) == alerts
