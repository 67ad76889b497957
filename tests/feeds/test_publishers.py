"""What publishers' servers do: walls, robots.txt, moves, withdrawals and feeds in pages."""

import asyncio
import json
from datetime import UTC, datetime

import pytest

from mustalah.corpus.feed_entries import SeenArticle
from mustalah.corpus.feed_offers import EntryOffer
from mustalah.readers.feeds import digest
from mustalah.text.documents import Document
from mustalah_services.feeds.articles import complete_offer
from mustalah_services.feeds.fetcher import Fetcher
from mustalah_services.feeds.robots import PageDisallowedError
from mustalah_services.runtime.outbound import Outbound
from tests.articles import ARTICLES
from tests.readers.files import item, json_feed, page, rss
from tests.readers.test_pages import BODY, LEAD, PARAGRAPHS, TITLE, WALLS
from tests.stack import until

FIRST, SECOND, THIRD = ARTICLES[:3]
HTML = {"Content-Type": "text/html"}


def fetch(*urls):
    async def fetch_all():
        fetcher = Fetcher(Outbound(["127.0.0.1"]))
        return await asyncio.gather(*map(fetcher.article, urls), return_exceptions=True)

    return [not isinstance(answer, PageDisallowedError) and answer.is_success for answer in asyncio.run(fetch_all())]


def test_pages_that_are_not_the_article_are_counted_and_their_summaries_kept(monitor, site):
    site.put("/robots.txt", "User-agent: *\nDisallow: /private")
    subscribe = site.put("/subscribe", f"<html><body>{WALLS[2]}", headers=HTML)
    links = [
        site.put("/consent", f"<html><title>{FIRST.title}</title><body>{WALLS[0]}", headers=HTML),
        site.put("/paid", status=302, headers={"Location": subscribe}),
        site.put("/swapped", page(THIRD), headers=HTML),
        site.put("/private", page(FIRST), headers=HTML),
        site.put("/story", page(FIRST, '<meta name="pubdate" content="2026-11-01">'), headers=HTML),
    ]
    summary = FIRST.text[:80]
    feed = monitor.add(site.put("/rss", rss(*(item(FIRST, link, summary=summary, date="") for link in links))))
    documents = {document.url: document for document in monitor.documents(5)}
    assert [documents[link].text for link in links] == [summary] * 4 + [FIRST.text]
    assert documents[links[-1]].published == datetime.fromisoformat("2026-11-01T00:00Z")
    monitor.polled_again(feed)
    assert "3 not the article, 1 robots.txt" in monitor.stack.run("feeds", "list", "--corpus", monitor.corpus).stdout
    assert not site.visits_to("/private")


@pytest.mark.parametrize(
    ("rules", "status", "expected"),
    [
        ("\ufeffUser-agent: *\nDisallow: /خاص\n", 200, [True, False, False]),
        ("User-agent: *\nDisallow: /\n\nUser-agent: mustalah\nDisallow: /go", 200, [True, True, False]),
        ("<html>Not a robots file</html>", 200, [True] * 3),
        ("", 403, [True] * 3),
        ("", 404, [True] * 3),
        ("", 429, [False] * 3),
        ("", 503, [False] * 3),
    ],
)
def test_robots_txt_is_fetched_once_and_obeyed_through_redirects(site, rules, status, expected):
    site.put("/robots.txt", rules, status)
    closed = site.put("/%D8%AE%D8%A7%D8%B5", "a")
    assert fetch(site.put("/open", "a"), closed, site.put("/go", status=302, headers={"Location": closed})) == expected
    assert len(site.visits_to("/robots.txt")) == 1


def test_a_crawl_delay_beyond_the_longest_pause_lets_one_page_through(site):
    site.put("/robots.txt", "User-agent: *\nCrawl-delay: 3600")

    async def fetch_twice():
        fetcher = Fetcher(Outbound(["127.0.0.1"]))
        return [await fetcher.article(site.put("/a", "a")) is not None for _ in range(2)]

    assert asyncio.run(fetch_twice()) == [True, False]


def test_a_page_stored_without_its_lead_is_not_taken_for_edited(site):
    markup = f'<html><body><div><h1>{TITLE}</h1><div class="lead">{LEAD}</div></div>'
    markup += f'<div class="entry-content">{PARAGRAPHS}</div>'
    offer = EntryOffer(Document("ملخص", TITLE, url=site.put("/a", markup)), "", "", "teaser")
    assert asyncio.run(complete_offer(Fetcher(Outbound(["127.0.0.1"])), offer, is_stored=True)) == "fetched"
    assert offer.document.text.splitlines() == [LEAD, *BODY]
    assert not SeenArticle(datetime.now(UTC), digest(TITLE, "\n".join(BODY)), is_whole=True).take(offer)


def test_ttl_lengthens_the_interval(monitor, site):
    feed = monitor.stack.client.feed(monitor.add(site.put("/rss", rss("<ttl>30</ttl>"))), wait=60)
    assert feed.ttl == (feed.next_poll - feed.last_poll).total_seconds() == 1800


@pytest.mark.parametrize(("status", "is_remembered"), [(301, True), (308, True), (302, False)])
def test_only_a_permanent_redirect_is_remembered(monitor, site, status, is_remembered):
    new = site.put("/new", status=307, headers={"Location": site.put("/mirror", rss(item(FIRST)))})
    old = site.put("/old", status=status, headers={"Location": new})
    feed = monitor.add(old)
    monitor.polled_again(feed)
    shown = monitor.feed(feed)
    assert (shown["url"], shown["moved_from"], shown["page"]) == (
        (new, old, None) if is_remembered else (old, None, None)
    )
    assert (len(site.visits_to("/old")) == 1) is is_remembered
    assert monitor.add(shown["url"]) == feed


def test_a_permanent_redirect_to_no_feed_is_forgotten(monitor, site):
    feed = monitor.add(site.put("/rss", rss()))
    monitor.polled_again(feed)
    site.put("/rss", status=301, headers={"Location": site.put("/maintenance", "<html>")})
    assert "not an RSS" in monitor.error(feed)
    assert monitor.feed(feed)["moved_from"] is None


def test_a_feed_that_is_gone_stops_until_it_is_added_again(monitor, site):
    feed = monitor.add(site.put("/rss", rss(item(FIRST))))
    monitor.documents(1)
    site.put("/rss", status=410)
    until(lambda: monitor.feed(feed)["gone"], "the end")
    url = site.put("/rss", rss(item(SECOND), item(FIRST)))
    monitor.polled_again(monitor.add(site.put("/other", rss())))
    assert (site.visits_to("/rss")[-1].status, monitor.feed(feed)["next_poll"]) == (410, None)
    assert monitor.add(url) == feed
    assert monitor.texts(2) == [FIRST.text, SECOND.text]
    assert monitor.feed(feed)["gone"] is None


def publish_in_pages(site, articles):
    """Two articles to a page. The first page is set last, as a poll may come at any moment."""
    newest = articles[::-1]
    for start in reversed(range(0, len(newest), 2)):
        feed = json.loads(json_feed(*newest[start : start + 2])) | {"next_url": f"/page/{start + 2}"}
        url = site.put(f"/page/{start}", json.dumps(feed))
    return url


def test_entries_missed_in_an_outage_are_taken_from_older_pages(monitor, site):
    feed = monitor.add(publish_in_pages(site, ARTICLES[:4]))
    monitor.polled_again(feed)
    assert not site.visits_to("/page/2")
    publish_in_pages(site, ARTICLES[:9])
    assert monitor.texts(7) == [article.text for article in ARTICLES[2:9]]
    assert not site.visits_to("/page/6")


def test_a_broken_older_page_holds_new_entries_back_only_briefly(monitor, site):
    monitor.polled_again(monitor.add(publish_in_pages(site, ARTICLES[:2])))
    publish_in_pages(site, ARTICLES[2:4])
    assert monitor.texts(4) == [article.text for article in ARTICLES[:4]]
    assert len(site.visits_to("/page/2")) == 3
