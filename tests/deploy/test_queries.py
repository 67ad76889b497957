"""A real Prometheus scrapes a working stack, and answers the dashboard's and the alerts' queries."""

import json
import math
import re
import subprocess

import httpx
import pytest
import yaml

from mustalah_services.runtime.sockets import free_port
from tests.articles import ARTICLES
from tests.deploy.compose import DEPLOY
from tests.feeds.monitor import Monitor
from tests.feeds.site import Site
from tests.readers.files import item, rss
from tests.services.documents import make_documents
from tests.stack import until

CORPUS = "monitored"
PANELS = json.loads((DEPLOY / "grafana/dashboards/mustalah.json").read_text())["panels"]
TARGETS = {f"{panel['title']} {one['refId']}": one for panel in PANELS for one in panel.get("targets", [])}
GROUPS = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"]
RULES = {rule["alert"]: rule for group in GROUPS for rule in group["rules"]}


class Prometheus(httpx.Client):
    def query(self, expression):
        answer = self.get("/api/v1/query", params={"query": expression.replace("$__rate_interval", "10m")})
        assert answer.is_success, answer.text
        return answer.json()["data"]["result"]

    def value(self, expression):
        return sum(float(series["value"][1]) for series in self.query(expression))

    def await_scrapes(self, count):
        scrapes = "sum_over_time(up[1h])"
        wanted = self.value(scrapes) + count
        until(lambda: self.value(scrapes) >= wanted, "Prometheus to scrape")

    def is_ready(self):
        try:
            return self.get("/-/ready").is_success
        except httpx.TransportError:
            return False


@pytest.fixture(scope="module")
def server(stack, tmp_path_factory):
    """The shipped configuration, with the stack's address and a quicker pace."""
    folder, address = tmp_path_factory.mktemp("prometheus"), f"127.0.0.1:{free_port()}"
    config = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    config["rule_files"] = [str(DEPLOY / "prometheus" / name) for name in config["rule_files"]]
    [job] = config["scrape_configs"]
    job["static_configs"] = [{"targets": [f"127.0.0.1:{stack.port}"]}]
    del job["authorization"]
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", f"--web.listen-address={address}"]
    with (
        subprocess.Popen(["prometheus", *options, "--log.level=warn"], cwd=folder) as process,
        Prometheus(base_url=f"http://{address}", timeout=60, trust_env=False) as client,
    ):
        try:
            until(lambda: process.poll() is not None or client.is_ready(), "Prometheus")
            yield client
        finally:
            process.kill()


@pytest.fixture(scope="module")
def prometheus(server, stack):
    """After some work. A rate needs a sample from before it, so the work is done twice."""
    with Site() as site:
        Monitor(stack, CORPUS).add(site.put("/rss", rss(item(ARTICLES[0], f"{site.url}/article"))))
        for seed in range(2):
            stack.add([*make_documents(20, seed=seed), {"text": None}], CORPUS)
            until(lambda: server.query("mustalah_feeds"), "the feeds' figures")
            server.await_scrapes(2)
        until(lambda: server.value("sum(rate(mustalah_feed_polls_total[10m]))"), "polls")
        until(lambda: server.value("sum(mustalah_corpus_documents)"), "the corpus's size")
        yield server
        stack.client.delete_corpus(CORPUS)


def check_query(prometheus, expression, text):
    """It gives numbers, with the labels that `text` shows, and no `or` hides a metric that doesn't exist."""
    found = prometheus.query(expression)
    assert found
    for series in found:
        assert math.isfinite(float(series["value"][1]))
        assert set(re.findall(r"{{ ?(?:\$labels\.)?(\w+) ?}}", text)) <= series["metric"].keys()
    for name in re.findall(r"mustalah_\w+", expression):
        assert prometheus.query(name), name


@pytest.mark.parametrize("name", TARGETS)
def test_a_dashboard_query_returns_data(prometheus, name):
    check_query(prometheus, TARGETS[name]["expr"], TARGETS[name]["legendFormat"])


@pytest.mark.parametrize("name", RULES)
def test_an_alert_watches_data(prometheus, name):
    watched = re.fullmatch(r"(.+) (?:==|<|>) [\d.]+", RULES[name]["expr"])[1]
    check_query(prometheus, watched, RULES[name]["annotations"]["summary"])


def test_prometheus_evaluates_every_rule(prometheus):
    def health():
        groups = prometheus.get("/api/v1/rules").json()["data"]["groups"]
        return {rule["name"]: rule["health"] for group in groups for rule in group["rules"]}

    until(lambda: "unknown" not in health().values(), "the rules' first run")
    assert health() == dict.fromkeys(RULES, "ok")
