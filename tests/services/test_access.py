"""Who may call the stack, and how much they may send."""

import re
import socket
import stat
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
import redis

from mustalah_services.client import ApiError, Client
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.pipeline.presence import alive
from mustalah_services.runtime.connections import connect
from mustalah_services.runtime.settings import Settings
from mustalah_services.runtime.sockets import free_port
from tests.services.documents import make_documents
from tests.stack import MUSTALAH, Stack, clean_environment

KEY = "a-key-for-the-tests"


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("keyed"), api_key=KEY, max_body="1MB", max_job_documents=50) as running:
        yield running


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1234"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "localhost:1234", "Origin": "http://localhost:1234"}, 200),
        ({"Host": "example.org"}, 403),
        ({"Host": "127.0.0.1.example.org"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://example.org"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"X-Forwarded-For": "127.0.0.1"}, 403),
        ({"X-Forwarded-Proto": "https"}, 403),
        ({"Forwarded": "for=192.0.2.1"}, 403),
        ({"X-Real-IP": "192.0.2.1"}, 403),
        ({"Via": "1.1 proxy"}, 403),
    ],
)
def test_without_a_key_only_local_pages_are_served(stack, headers, status):
    assert stack.http.post("/v1/extract", json={"text": "نص"}, headers=headers).status_code == status


@pytest.mark.parametrize("command", [["up"], ["serve", "gateway"]])
def test_listening_beyond_loopback_needs_a_key(tmp_path, command):
    environment = clean_environment(redis_url=f"redis://127.0.0.1:{free_port()}", host="0.0.0.0")
    run = subprocess.run([*MUSTALAH, *command], env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, "MUSTALAH_API_KEY" in run.stderr) == (1, True)


def test_a_key_guards_the_data_and_leaves_health_open(keyed):
    for path in ("/v1/corpora", "/v1/backup", "/v1/corpora/a/events", "/metrics"):
        for given in ("", "Bearer wrong", f"Basic {KEY}", "Bearer é".encode()):
            assert keyed.http.get(path, headers={"authorization": given}).status_code == 401
    assert keyed.http.get("/readyz", headers={"authorization": ""}).status_code == 200
    assert keyed.http.get("/v1/corpora", headers={"Host": "mustalah.example.org"}).status_code == 200
    with pytest.raises(ApiError, match="MUSTALAH_API_KEY"):
        Client(keyed.url, "wrong").corpora()
    assert KEY not in keyed.log


def test_redis_and_statistics_refuse_strangers(stack):
    port = httpx.URL(stack.redis_url).port
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", port).ping()
    reports = alive(Ledger(connect(stack.redis_url), Settings()))
    [url] = [report.details["url"] for report in reports if report.service == "statistics"]
    assert url.startswith("http://127.0.0.1:")
    assert httpx.post(f"{url}/ListCorpora", content=b"\x80", trust_env=False).status_code == 401


def test_the_data_folder_is_private(stack):
    paths = [stack.data, *stack.data.rglob("*")]
    assert len(paths) > 5
    assert [path for path in paths if path.exists() and stat.S_IMODE(path.stat().st_mode) & 0o077] == []


@pytest.mark.parametrize("media_type", ["application/json", "application/x-ndjson", "multipart/form-data; boundary=b"])
@pytest.mark.parametrize("announced", [True, False])
def test_a_large_body_is_refused_before_its_end(keyed, media_type, announced):
    length = "Content-Length: 5000000000" if announced else "Transfer-Encoding: chunked"
    lines = ["POST /v1/jobs HTTP/1.1", "Host: x", f"Authorization: Bearer {KEY}", f"Content-Type: {media_type}", length]
    head = "\r\n".join(lines) + "\r\n\r\n"
    part = b'--b\r\nContent-Disposition: form-data; name="f"; filename="a.txt"\r\n\r\n' + b"a" * 1_000_001
    with socket.create_connection(("127.0.0.1", keyed.port), 200) as connection:
        connection.sendall(head.encode() + (b"" if announced else b"%x\r\n%s\r\n" % (len(part), part)))
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_job_has_a_limit_on_its_documents(keyed):
    assert keyed.http.post("/v1/jobs", json={"documents": make_documents(50)}).status_code == 202
    lines = {"content": b'{"text": "a"}\n' * 51, "headers": {"content-type": "application/x-ndjson"}}
    for request in ({"json": {"documents": make_documents(51)}}, lines):
        response = keyed.http.post("/v1/jobs", **request)
        assert (response.status_code, "50" in response.json()["detail"]) == (413, True)


def test_the_client_cuts_its_jobs_to_the_stacks_limits(keyed, corpus):
    documents = make_documents(130)
    assert [result.id for result in keyed.add(documents, corpus)] == [document["id"] for document in documents]


def test_every_route_names_a_parameter_that_it_does_not_take(stack):
    paths = stack.http.get("/openapi.json").json()["paths"]
    routes = [(method, re.sub("{.*?}", "a", path)) for path in paths for method in paths[path]]
    assert len(routes) > 40
    for method, path in routes:
        response = stack.http.request(method, path, params={"colour": "red"})
        if path.startswith(("/healthz", "/atom/")):
            assert response.status_code in (200, 404)
        else:
            assert (response.status_code, response.json()["code"]) == (422, "unknown_parameter"), path
            assert response.json()["detail"].startswith("colour:")
    for path in ("/", "/docs", "/page/main.js"):
        assert stack.http.get(path, params={"utm_source": "mail"}).status_code == 200
    assert stack.http.get("/v1/failures?corpus=a&corpus=b").json()["detail"].startswith("corpus: it takes one")


def test_schemathesis_finds_no_server_error(keyed, tmp_path):
    options = ["--checks", "not_a_server_error", "--max-examples", "12", "--seed", "1", "--phases", "examples,fuzzing"]
    # An event stream never ends, and the routes that take URLs would have the stack fetch made-up addresses.
    left_out = ["--exclude-path-regex", "/events$|feeds|watchlists"]
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{keyed.url}/openapi.json", *options, *left_out]
    headers = ["--header", f"Authorization: Bearer {KEY}", "--suppress-health-check", "all"]
    # It has no way of its own to send NDJSON.
    hooks = "import schemathesis; schemathesis.serializer.alias('application/x-ndjson', 'text/plain')"
    (tmp_path / "hooks.py").write_text(hooks)
    environment = clean_environment() | {"SCHEMATHESIS_HOOKS": "hooks"}
    run = subprocess.run([*command, *headers], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-6000:]
    assert keyed.metric("mustalah_http_request_seconds_count", route="/v1/extract", status="200") > 0
