"""Feeds on a stack that is restarted, restored and overloaded, and that may reach one server only."""

import signal

import pytest

from tests.articles import ARTICLES
from tests.feeds.monitor import Monitor
from tests.feeds.site import Site
from tests.readers.files import item, page, rss
from tests.stack import Stack, until

FIRST, SECOND, THIRD = ARTICLES[:3]
HTML = {"Content-Type": "text/html"}


@pytest.fixture(scope="module")
def listed():
    with Site() as site:
        yield site


@pytest.fixture(scope="module")
def own_stack(tmp_path_factory, listed):
    allowed = f"127.0.0.1:{listed.server_port}"
    with Stack(tmp_path_factory.mktemp("feeds"), feed_allow_hosts=allowed, max_backlog="16KB") as stack:
        yield stack


@pytest.fixture
def monitor(own_stack, corpus):
    yield Monitor(own_stack, corpus)
    own_stack.client.delete_corpus(corpus)


def test_unlisted_addresses_are_refused_by_every_route(monitor, listed, site):
    secret = site.put("/secret", page(FIRST), headers=HTML)
    response = monitor.stack.http.post("/v1/feeds", json={"url": secret})
    assert response.status_code == 422
    assert "MUSTALAH_FEED_ALLOW_HOSTS" in response.json()["detail"]
    for url in (
        secret.replace("127.0.0.1", "localhost"),
        listed.put("/redirect", status=302, headers={"Location": secret}),
        listed.put("/home", f'<html><link rel="alternate" type="application/rss+xml" href="{secret}">'),
    ):
        assert "MUSTALAH_FEED_ALLOW_HOSTS" in monitor.error(monitor.add(url))
    monitor.add(listed.put("/teasers", rss(item(FIRST, secret, summary="ملخص"))))
    assert monitor.texts(1) == ["ملخص"]
    assert not site.visits


def test_a_crash_loses_no_subscription_address_or_entry_and_repeats_none(monitor, listed):
    gate = listed.gate()
    teaser = item(SECOND, listed.put("/story", page(SECOND), headers=HTML, gate=gate), summary="ملخص")
    feed = monitor.add(listed.put("/crash", rss(teaser, item(FIRST))))
    monitor.documents(1)
    monitor.polled_again(feed)
    gone = monitor.add(listed.put("/gone", status=410))
    moved = monitor.add(listed.put("/old", status=301, headers={"Location": listed.put("/new", rss())}))
    until(lambda: monitor.feed(gone)["gone"] and monitor.feed(moved)["moved_from"], "the addresses")
    before = monitor.events()
    monitor.stack.kill_all()
    gate.set()
    monitor.stack.start()
    monitor.polled_again(moved)
    assert len(listed.visits_to("/gone")) == len(listed.visits_to("/old")) == 1
    assert monitor.texts(2) == [FIRST.text, SECOND.text]
    assert monitor.events()[:1] == before


def test_entries_wait_out_an_outage_although_the_feed_drops_them(monitor, listed):
    feed = monitor.add(listed.put("/outage", rss()))
    monitor.polled_again(feed)
    monitor.stack.signal("statistics", signal.SIGSTOP)
    listed.put("/outage", rss(item(FIRST)))
    until(lambda: [visit.status for visit in listed.visits_to("/outage")].count(200) == 2, "the poll")
    listed.put("/outage", rss(item(SECOND)))
    monitor.stack.signal("statistics")
    assert monitor.texts(2) == [FIRST.text, SECOND.text]


def test_new_feeds_are_noticed_after_redis_restarts(monitor, listed):
    killed = monitor.stack.signal("redis")
    until(lambda: monitor.stack.pids.get("redis", killed) != killed, "a new Redis")
    monitor.stack.wait_until_ready()
    monitor.add(listed.put("/after-redis", rss(item(THIRD))))
    assert monitor.texts(1) == [THIRD.text]


def test_a_full_backlog_holds_entries_back_and_loses_none(monitor, listed):
    monitor.stack.signal("tagging", signal.SIGSTOP)
    try:
        feeds = [monitor.add(listed.put(f"/busy/{article.id}", rss(item(article))), 3600) for article in ARTICLES[:6]]
        until(lambda: any("backlog" in (monitor.feed(feed)["last_error"] or "") for feed in feeds), "back-pressure")
    finally:
        monitor.stack.signal("tagging", signal.SIGCONT)
    assert set(monitor.texts(6)) == {article.text for article in ARTICLES[:6]}
    until(lambda: not any(monitor.feed(feed)["last_error"] for feed in feeds), "the errors to clear")


def test_a_restored_backup_catches_up_with_its_feeds(monitor, listed, tmp_path):
    monitor.add(listed.put("/restore", rss(item(FIRST))))
    monitor.documents(1)
    assert monitor.stack.run("backup", tmp_path / "backup").returncode == 0
    listed.put("/restore", rss(item(SECOND), item(FIRST)))
    monitor.documents(2)
    assert monitor.stack.run("restore", tmp_path / "backup").returncode == 0
    assert monitor.texts(2) == [FIRST.text, SECOND.text]
