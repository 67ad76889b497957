"""The compose file's exact commands, environment, volumes and health checks, without Docker. Grafana is left out."""

import json
import os
import re
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest
import yaml

from tests.articles import ARTICLES, ARTICLES_PATH
from tests.deploy.compose import DEPLOY, ROOT, SECRETS, SERVICES, backup_script, mounts, read_services
from tests.deploy.hosts import Network, own_folder, why_unavailable
from tests.stack import PATIENCE, until

pytestmark = pytest.mark.skipif(bool(reason := why_unavailable()), reason=reason or "")

DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
PATH = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
# The hosts see this checkout, and the environment may have been installed from another.
SOURCE = {"PYTHONPATH": f"{ROOT / 'shared'}{os.pathsep}{ROOT / 'services'}"}
IMAGE_ENVIRONMENT = dict(re.findall(r"^ENV (\w+)=(.+)$", DOCKERFILE, re.MULTILINE)) | PATH | SOURCE
KERNELS = IMAGE_ENVIRONMENT["NUMBA_CACHE_DIR"]


class Deployment:
    def __init__(self, network):
        self.network, self.hosts = network, network.hosts
        self.services = {name: service for name, service in read_services().items() if name != "grafana"}
        self._kernels = own_folder(network.folder / "kernels")
        builder = network.add_host("builder", IMAGE_ENVIRONMENT, {KERNELS: self._kernels})
        succeed(builder.run(*json.loads(re.search(r"^RUN (\[.+)$", DOCKERFILE, re.MULTILINE)[1])))
        for name, service in self.services.items():
            volumes = {target: self._locate(source) for target, source in mounts(service).items()}
            if "build" in service:
                self.add_image(name, service["environment"], volumes, service.get("hostname"))
            else:
                network.add_host(name, PATH | service["environment"], volumes)

    def add_image(self, name, environment, volumes=None, hostname=None):
        host = self.network.add_host(name, IMAGE_ENVIRONMENT | environment, volumes, hostname)
        own_folder(shutil.copytree(self._kernels, host.disk / KERNELS.lstrip("/")))
        return host

    def up(self, *names):
        for name in names:
            self.hosts[name].start(
                [*self.services[name].get("entrypoint", []), *self.services[name].get("command", [])]
            )
        for name in names:
            self.await_health(self.hosts[name], name)

    def is_healthy(self, host, service):
        form, *command = self.services[service]["healthcheck"]["test"]
        return host.run(*(["sh", "-c"] if form == "CMD-SHELL" else []), *command).returncode == 0

    def await_health(self, host, service):
        until(lambda: host.process.poll() is not None or self.is_healthy(host, service), service)
        assert host.process.poll() is None, host.log

    def stop(self, *names):
        for name in names:
            self.hosts[name].process.terminate()
        for name in names:
            assert self.hosts[name].process.wait(PATIENCE) == 0, self.hosts[name].log

    def submit(self, corpus):
        command = ["mustalah", "submit", "-", "--corpus", corpus, "--wait"]
        succeed(self.hosts["gateway"].run(*command, input=ARTICLES_PATH.read_text()))

    def sizes(self):
        """Each corpus's number of documents, asked of the gateway from another host."""
        key = f"Authorization: Bearer {SECRETS['MUSTALAH_API_KEY']}"
        listed = succeed(self.hosts["builder"].run("curl", "-fsS", "-H", key, "http://gateway:8000/v1/corpora"))
        return {corpus["name"]: corpus["documents"] for corpus in json.loads(listed)["items"]}

    def _locate(self, source):
        return Path(source) if Path(source).is_absolute() else own_folder(self.network.folder / "volumes" / source)


def succeed(done):
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with Network(tmp_path_factory.mktemp("deployment")) as network:
        deployment = Deployment(network)
        deployment.up("redis", "prometheus")
        deployment.up(*SERVICES)
        deployment.submit("news")
        yield deployment


def test_documents_flow_with_the_kernels_that_the_image_compiled(deployment):
    assert deployment.sizes()["news"] == len(ARTICLES)
    for name in SERVICES:
        assert "Compiling" not in deployment.hosts[name].log
    assert "can lose accepted jobs" not in deployment.hosts["statistics"].log


def test_redis_needs_its_password_and_refuses_one_that_would_break_the_url(deployment):
    assert "NOAUTH" in deployment.hosts["builder"].run("redis-cli", "-h", "redis", "ping").stdout
    refused = deployment.hosts["redis"].run("env", "REDISCLI_AUTH=a/b", *deployment.services["redis"]["command"])
    assert (refused.returncode, refused.stderr.split()[0]) == (1, "REDIS_PASSWORD")


def test_grafanas_data_source_has_scraped_the_gateway_with_its_key(deployment):
    [source] = yaml.safe_load((DEPLOY / "grafana/provisioning/datasources/prometheus.yml").read_text())["datasources"]
    query = ["promtool", "query", "instant", source["url"], "count(mustalah_processes > 0)"]
    until(lambda: f"=> {len(SERVICES)} " in succeed(deployment.hosts["builder"].run(*query)), "a scrape")


def test_a_worker_elsewhere_joins_by_the_redis_url_alone(deployment):
    deployment.stop("tagging")
    assert not deployment.is_healthy(deployment.hosts["tagging"], "tagging")
    url = f"redis://:{SECRETS['REDIS_PASSWORD']}@redis:6379"
    outsider = deployment.add_image("outsider", {"MUSTALAH_REDIS_URL": url})
    outsider.start(["mustalah", "serve", "tagging"])
    deployment.await_health(outsider, "tagging")
    assert outsider.run("ls", "/data").returncode != 0
    deployment.submit("joined")
    assert deployment.sizes()["joined"] == len(ARTICLES)
    # With two copies, as after `--scale`, each answers only for itself.
    assert not deployment.is_healthy(deployment.hosts["tagging"], "tagging")
    deployment.up("tagging")


def test_the_manuals_backup_and_restore_commands_work(deployment):
    [(name, script)] = re.findall(r'exec -T (\w+) sh -c "(.+)"', (ROOT / "docs/operations.md").read_text())
    restore, gateway = (
        partial(deployment.hosts[name].run, "sh", "-c", script, encoding=None),
        deployment.hosts["gateway"],
    )
    succeed(gateway.run("sh", "-c", backup_script(), "backup", "/tmp/monday"))
    backup = succeed(gateway.run("cat", "/tmp/monday", encoding=None))
    deployment.submit("later")
    succeed(restore(input=backup))
    deployment.await_health(deployment.hosts["statistics"], "statistics")
    assert deployment.sizes()["news"] == len(ARTICLES)
    assert "later" not in deployment.sizes()


def test_the_volumes_hold_the_ledger_and_the_store(deployment):
    volumes = deployment.network.folder / "volumes"
    assert list(volumes.glob("ledger/**/*.aof"))
    assert (volumes / "store/store.duckdb").exists()
