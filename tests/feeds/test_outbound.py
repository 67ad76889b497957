"""Connections go only to the test's own site. Other addresses are only ever classified."""

import asyncio
import gzip
import itertools
import shutil
import ssl
import subprocess
import time
from email.utils import formatdate
from ipaddress import ip_address

import pytest

from mustalah.errors import InputError
from mustalah_services.feeds.fetcher import LANE_WIDTH, MOST_POLLS, Fetcher
from mustalah_services.runtime import outbound
from mustalah_services.runtime.outbound import Outbound, OutboundError, is_public, parse_url
from tests.feeds.site import Site


def request(url, allowed=("127.0.0.1",), method="GET", **options):
    return asyncio.run(Outbound(allowed).request(method, url, **options))


def refusal(url, **options):
    with pytest.raises(OutboundError) as caught:
        request(url, **options)
    return caught.value.kind


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
        *("192.0.0.9", "198.18.0.1", "224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1", "fd00::1", "fec0::1"),
        *("ff02::1", "::ffff:127.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::", "2001::1"),
    ],
)
def test_addresses_that_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["11.1.2.3", "172.32.0.1", "2a00::1", "::ffff:11.1.2.3", "64:ff9b::11.1.2.3"])
def test_public_addresses(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize(
    "url", ["", "file:///a", "ftp://a.example/", "http://", "http://a..b/", "http://a:99999/", "http://u:p@a.example/"]
)
def test_only_web_addresses_are_urls(url):
    with pytest.raises(InputError):
        parse_url(url)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1"])
def test_loopback_is_refused_before_anything_is_sent(site, host):
    assert refusal(site.put("/a").replace("127.0.0.1", host), allowed=()) == "refused"
    assert not site.visits


def test_a_listed_host_may_name_its_port(site):
    assert request(site.put("/a", "نص"), [f"127.0.0.1:{site.server_port}"]).body == "نص".encode()
    assert refusal(site.url, allowed=[f"127.0.0.1:{site.server_port + 1}"]) == "refused"


def test_each_redirect_is_checked(site):
    with Site() as unlisted:
        url = site.put("/a", status=302, headers={"Location": unlisted.put("/secret")})
        assert refusal(url, allowed=[f"127.0.0.1:{site.server_port}"]) == "refused"
        assert not unlisted.visits
    assert refusal(site.put("/b", status=302, headers={"Location": "file:///a"})) == "refused"
    assert refusal(site.put("/loop", status=301, headers={"Location": "/loop"})) == "network"
    assert request(site.put("/c", status=308, headers={"Location": "d#top"})).url == f"{site.url}/d"


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_https_checks_the_certificate_against_the_name(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=DNS:localhost"
    subprocess.run(["openssl", *options.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    site = Site()
    site.socket = context.wrap_socket(site.socket, server_side=True)
    with site:
        site.put("/a", "نص")
        url = f"https://localhost:{site.server_port}/a"
        assert refusal(url) == "network"
        monkeypatch.setattr(outbound, "_tls", lambda: ssl.create_default_context(cafile=certificate))
        assert request(url).body == "نص".encode()
        assert refusal(url.replace("localhost", "127.0.0.1")) == "network"


def test_a_post_carries_its_body_and_is_not_redirected(site):
    url = site.put("/hook", status=307, headers={"Location": "/other"})
    assert request(url, method="POST", content=b"{}", headers={"x-id": "7"}).status == 307
    assert [(visit.body, visit.headers["x-id"]) for visit in site.visits] == [(b"{}", "7")]


def test_the_environments_proxy_is_not_used(site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", site.url)
    request(site.put("/a"))
    assert site.visits[0].path == "/a"


def test_size_is_capped_after_decompression(site):
    zipped = {"Content-Encoding": "gzip"}
    assert request(site.put("/a", gzip.compress(b"x" * 9000), headers=zipped), max_bytes=9000).body == b"x" * 9000
    assert refusal(site.url + "/a", max_bytes=8999) == "too_large"
    assert refusal(site.put("/endless", itertools.repeat(b"x" * 9000)), max_bytes=10**6) == "too_large"
    assert refusal(site.put("/cut", gzip.compress(b"x" * 9000)[:-9], headers=zipped)) == "network"


def test_a_trickle_does_not_outlast_the_time_limit(site):
    trickle = (time.sleep(0.05) or b"x" for _ in itertools.count())
    assert refusal(site.put("/a", trickle), seconds=0.4) == "timeout"


@pytest.mark.parametrize(
    ("value", "seconds"), [("120", 120), ("9" * 400, 86_400), ("soon", 0), ("-5", 0), (3600, 3600)]
)
def test_retry_after(site, value, seconds):
    value = value if isinstance(value, str) else formatdate(time.time() + value, usegmt=True)
    answer = request(site.put("/a", status=429, headers={"Retry-After": value}))
    assert answer.retry_after == pytest.approx(seconds, rel=0.05)


@pytest.mark.parametrize(("kind", "limit"), [("feed", MOST_POLLS), ("article", LANE_WIDTH)])
def test_a_host_gets_a_limited_number_of_requests_at_once(site, kind, limit):
    gate = site.gate()
    url = site.put("/a", gate=gate)

    async def fetch_many():
        fetcher = Fetcher(Outbound(["127.0.0.1"]))
        answers = asyncio.gather(
            *(fetcher.feed(url, {}) if kind == "feed" else fetcher.article(url) for _ in range(30))
        )
        while len(site.visits_to("/a")) < limit:
            await asyncio.sleep(0.02)
        await asyncio.sleep(1)
        at_once = len(site.visits_to("/a"))
        gate.set()
        return at_once, len(await answers)

    assert asyncio.run(fetch_many()) == (limit, 30)


def test_articles_wait_when_their_host_asks(site):
    url = site.put("/a", status=429, headers={"Retry-After": "1"})
    assert asyncio.run(Fetcher(Outbound(["127.0.0.1"])).article(url)) is None
    first, second = site.visits_to("/a")
    assert second.time - first.time > 0.95
