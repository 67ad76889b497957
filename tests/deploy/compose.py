"""docker-compose.yml, as Compose itself reads it."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import NamedTemporaryFile

import yaml

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
SECRETS = {"REDIS_PASSWORD": "redis-secret", "MUSTALAH_API_KEY": "api-secret", "GRAFANA_PASSWORD": "grafana-secret"}
SERVICES = ("gateway", "tagging", "candidates", "classification", "statistics", "feeds")


def run_config(**variables):
    """`docker-compose config` with only these variables: a developer's own .env is not read."""
    program = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    environment = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ} | variables
    with NamedTemporaryFile() as empty:
        command = [*program, "--env-file", empty.name, "--file", ROOT / "docker-compose.yml", "config"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)


def read_services(**variables):
    done = run_config(**SECRETS | variables)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout.replace("$$", "$"))["services"]


def mounts(service):
    """Sources by target. Compose 1 prints strings where later versions print mappings."""
    volumes = service.get("volumes", [])
    pairs = [one.split(":")[:2] if isinstance(one, str) else (one["source"], one["target"]) for one in volumes]
    return {target: source for source, target in pairs}


def published(service):
    """Each port as `address:port`."""
    ports = service.get("ports", [])
    return [
        one.rpartition(":")[0] if isinstance(one, str) else f"{one.get('host_ip', '')}:{one['published']}"
        for one in ports
    ]


def backup_script(prelude=""):
    """`deploy/backup`, with `docker compose exec -T gateway` running its command in place."""
    return f'docker() {{ shift 4; "$@"; }}\n{prelude}\n{(DEPLOY / "backup").read_text()}'
