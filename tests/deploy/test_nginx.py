"""`deploy/nginx.conf` in a real nginx."""

import json
import socket
import ssl
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from mustalah.errors import InputError
from mustalah_services.client import ApiError, Client
from mustalah_services.runtime.sockets import free_port
from tests.articles import ARTICLES
from tests.certificates import make_certificate
from tests.deploy.compose import DEPLOY
from tests.stack import PATIENCE, Stack, until

KEY = "a-key-behind-the-proxy"
SHIPPED = (DEPLOY / "nginx.conf").read_text()
PLAIN = "server { listen 443; location / { proxy_pass http://127.0.0.1:8000; } }"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, site, stack):
    """A client of an nginx that serves `site` in front of a stack."""
    port = free_port()
    for shipped, local in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "http://127.0.0.1:8000": stack.url,
        "/etc/ssl/mustalah/fullchain.pem": "server.pem",
        "/etc/ssl/mustalah/privkey.pem": "server.key",
        "/var/log/nginx/": "",
    }.items():
        site = site.replace(shipped, local)
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {temporary}\n{site} }}"
    (make_certificate(folder) / "nginx.conf").write_text(main)
    url = f"{'https' if ' ssl;' in site else 'http'}://localhost:{port}"
    trust = ssl.create_default_context(cafile=folder / "ca.pem")
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            until(lambda: process.poll() is not None or is_listening(port), "nginx")
            with httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=PATIENCE) as client:
                yield client
        finally:
            process.kill()


@pytest.mark.parametrize("site", [PLAIN, SHIPPED], ids=["plain", "shipped"])
def test_a_gateway_without_a_key_serves_nobody_through_a_proxy(stack, tmp_path, site):
    with nginx(tmp_path, site, stack) as client:
        for headers in ({}, {"Host": "localhost"}):
            refusal = client.get("/v1/backup", headers=headers)
            assert (refusal.status_code, refusal.json()["code"]) == (403, "key_required")


def test_the_client_trusts_a_private_authority_only_when_it_is_named(stack, tmp_path, monkeypatch):
    def ask(url):
        with Client(url, patience=0) as client:
            client.request("GET", "/v1/corpora")

    with nginx(tmp_path, SHIPPED, stack) as proxy:
        with pytest.raises(ApiError, match=r"certificate of .* is not trusted"):
            ask(url := str(proxy.base_url))
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
        with pytest.raises(InputError, match="SSL_CERT_FILE can't be read"):
            ask(url)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        with pytest.raises(ApiError) as refusal:
            ask(url)
        assert refusal.value.code == "key_required"  # The gateway's own answer.


def test_the_page_events_and_large_uploads_pass_with_the_key(tmp_path, corpus):
    with Stack(tmp_path, api_key=KEY, max_body="40MB") as stack, nginx(tmp_path / "nginx", SHIPPED, stack) as client:
        assert (client.get("/").status_code, client.get("/v1/backup").status_code) == (200, 401)
        client.headers["authorization"] = f"Bearer {KEY}"
        line = json.dumps({"id": "a", "text": ARTICLES[0].text}).encode() + (b" " * 999 + b"\n") * 30_000

        def upload(content):
            return client.post("/v1/jobs", params={"corpus": corpus}, files={"files": ("a.jsonl", content)})

        with client.stream("GET", f"/v1/corpora/{corpus}/events") as events:
            assert upload(line).status_code == 202
            data = next(line for line in events.iter_lines() if line.startswith("data: "))
        assert json.loads(data.removeprefix("data: "))["id"] == "a"
        assert upload(line * 2).json()["code"] == "too_large"
        assert client.get("/atom/a-secret").status_code == 404
        assert client.get("/v1/backup").content[8:12] == b"DUCK"
        logged = (tmp_path / "nginx/mustalah.log").read_text()
        assert ("/v1/jobs" in logged, "a-secret" in logged) == (True, False)
