"""A Redis of the user's own, a full disk, and a damaged log."""

import asyncio
import re
import subprocess
from contextlib import contextmanager, suppress

import pytest
import redis
from kombu.exceptions import OperationalError

from mustalah_services.pipeline.outages import redis_problem
from mustalah_services.pipeline.worker import _celery
from mustalah_services.runtime.connections import connect, connect_async, is_durable, warn_unless_durable
from mustalah_services.runtime.sockets import free_port
from mustalah_services.supervisor.children import private_redis, stop
from mustalah_services.supervisor.redis_log import cut_zero_tail
from tests.certificates import make_certificate
from tests.services.documents import make_documents
from tests.stack import MUSTALAH, PATIENCE, Stack, clean_environment, until


def answers(url):
    with suppress(redis.ConnectionError):
        return connect(url).ping()


@contextmanager
def own_redis(folder, *lines):
    port = free_port()
    (folder / "own.conf").write_text("\n".join([f"port {port}", "bind 127.0.0.1", *lines]))
    with subprocess.Popen(["redis-server", "own.conf"], cwd=folder) as process:
        try:
            until(lambda: answers(f"redis://127.0.0.1:{port}"), "Redis")
            yield connect(f"redis://127.0.0.1:{port}")
        finally:
            process.kill()


@contextmanager
def running_private_redis(folder):
    child, url = private_redis(folder)
    child.keep_running()
    try:
        until(lambda: child.failed or answers(url), "Redis")
        yield connect(url)
    finally:
        stop([child], PATIENCE)


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    """The TLS port of a Redis, and the folder of its CA."""
    folder, port = make_certificate(tmp_path_factory.mktemp("tls")), free_port()
    files = "tls-cert-file server.pem", "tls-key-file server.key", "tls-auth-clients no"
    with own_redis(folder, f"tls-port {port}", *files):
        yield port, folder


CLIENTS = {
    "plain": lambda url: connect(url).ping(),
    "async": lambda url: asyncio.run(connect_async(url).ping()),
    "celery": lambda url: _celery(url).connection_for_read().ensure_connection(max_retries=0),
}


@pytest.mark.parametrize("client", CLIENTS)
def test_every_client_checks_the_certificate_and_the_host_name(tls, client):
    port, folder = tls
    assert CLIENTS[client](f"rediss://localhost:{port}?ssl_ca_certs={folder}/ca.pem")
    for url, cause in [
        (f"rediss://localhost:{port}", "certificate verify failed"),
        (f"rediss://localhost:{port}?ssl_cert_reqs=none", "certificate verify failed"),
        (f"rediss://127.0.0.1:{port}?ssl_ca_certs={folder}/ca.pem", "mismatch"),
    ]:
        with pytest.raises((redis.ConnectionError, OperationalError), match=cause):
            CLIENTS[client](url)


def test_a_stack_works_over_tls(tls, tmp_path, corpus):
    port, folder = tls
    with Stack(tmp_path, redis_url=f"rediss://localhost:{port}?ssl_ca_certs={folder}/ca.pem") as stack:
        assert len(stack.add(make_documents(3), corpus)) == 3
        assert "can lose accepted jobs" in stack.log


@pytest.mark.parametrize("config", ["CONFIG", '""'])
@pytest.mark.parametrize(
    ("lines", "durable"),
    [
        ([], False),
        (["appendonly yes", "appendfsync always", "maxmemory-policy allkeys-lru"], False),
        (["appendonly yes", "appendfsync always"], True),
    ],
)
def test_a_redis_that_may_lose_jobs_is_warned_of_even_if_it_refuses_config(tmp_path, caplog, config, lines, durable):
    with own_redis(tmp_path, f"rename-command CONFIG {config}", *lines) as client:
        expected = None if durable and config != "CONFIG" else durable
        assert is_durable(client) is expected
        warn_unless_durable(client)
    assert ("lose accepted jobs" in caplog.text) == (expected is not True)


def test_refused_writes_name_their_cause(tmp_path):
    def code_of_a_write():
        with pytest.raises(redis.RedisError) as refused:
            client.eval("return redis.call('set', 'a', 'b')", 0)
        return redis_problem(refused.value).code

    with own_redis(tmp_path, "maxmemory 1") as client:
        assert code_of_a_write() == "redis_full"
        client.config_set("maxmemory", 0)
        (tmp_path / "dump.rdb").mkdir()
        client.bgsave()
        until(lambda: client.info("persistence")["rdb_last_bgsave_status"] == "err")
        assert code_of_a_write() == "disk_full"
    assert code_of_a_write() == "unavailable"


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "data").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m,mode=700", "tmpfs", disk]).returncode:
        pytest.skip("mounting a small disk needs root on Linux")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_named_although_redis_has_exited(tmp_path, small_disk, corpus):
    with Stack(tmp_path, min_free_disk="1MB", max_body="1MB") as stack:
        stack.add(make_documents(2), corpus)
        with suppress(OSError):
            (small_disk / "filler").write_bytes(bytes(64 * 2**20))
        with suppress(redis.RedisError):
            connect(stack.redis_url).set("more", "x" * 100_000)
        until(lambda: '"child": "redis"' in stack.log or '"child":"redis"' in stack.log, "Redis to exit")
        for _ in range(10):
            refusal = stack.http.post("/v1/jobs", json={"documents": make_documents(1)}).json()
            assert (refusal["status"], refusal["code"], "disk" in refusal["detail"]) == (503, "disk_full", True)
        (small_disk / "filler").unlink()
        assert len(stack.add(make_documents(3), corpus)) == 3


def write_log(folder):
    with running_private_redis(folder) as client:
        client.set("first", "a")
        client.set("second", b"ends in zeros\0\0")
    [log] = folder.glob("appendonlydir/*.incr.aof")
    return log


@pytest.mark.parametrize("unfinished", [b"", b"*3\r\n$3\r\nSE", b"*1\r\n$5\r\nMULTI\r\n*3\r\n$3\r\nSET\r\n$5\r\nfir"])
def test_a_zero_filled_tail_is_cut_and_costs_nothing(tmp_path, unfinished):
    log = write_log(tmp_path)
    log.write_bytes(log.read_bytes() + unfinished + bytes(3_000_000))
    cut_zero_tail(tmp_path)
    with running_private_redis(tmp_path) as client:
        assert client.mget("first", "second") == [b"a", b"ends in zeros\0\0"]


def test_other_damage_stops_the_stack_with_advice_that_works(tmp_path):
    (data := tmp_path / "my data").mkdir()
    log = write_log(data / "redis")
    before, _, after = log.read_bytes().rpartition(b"*3")
    log.write_bytes(before + b"\0\0" + after + bytes(4096))
    command = [*MUSTALAH, "up", "--data", data, "--port", str(free_port())]
    run = subprocess.run(command, env=clean_environment(), capture_output=True, text=True, timeout=PATIENCE)
    assert (run.returncode, "cut the zeros" in run.stderr) == (1, True)
    assert log.read_bytes() == before + b"\0\0" + after
    subprocess.run(re.search("^  (cp .*)", run.stderr, re.MULTILINE)[1], shell=True, input=b"y\n", check=True)
    with running_private_redis(data / "redis") as client:
        assert client.mget("first", "second") == [b"a", None]
