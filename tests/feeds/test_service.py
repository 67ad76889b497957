import json
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from mustalah_services.feeds.poller import back_off
from tests.articles import ARTICLES
from tests.readers.files import atom, item, json_feed, page, rss
from tests.stack import until

FIRST, SECOND, THIRD = ARTICLES[:3]
EDITED = replace(FIRST, text=FIRST.text + "\nوصححت الوزارة الأرقام لاحقا.")
HTML = {"Content-Type": "text/html"}


def test_each_kind_of_feed_flows_into_its_corpus(monitor, site):
    misdeclared = {"Content-Type": "text/xml; charset=ISO-8859-1"}
    feeds = [
        monitor.add(site.put("/rss", rss(item(FIRST)).encode("cp1256"), headers=misdeclared), 3600),
        monitor.add(site.put("/atom", atom(SECOND)), 3600),
        monitor.add(site.put("/json", json_feed(THIRD)), 3600),
    ]
    documents = monitor.documents(3)
    assert {(d.title, d.text) for d in documents} == {(a.title, a.text) for a in (FIRST, SECOND, THIRD)}
    assert {(d.source, d.published) for d in documents} == {("صحيفة المثال", datetime(2026, 11, 16, 5, tzinfo=UTC))}
    assert all(document.result.keyphrases for document in documents)
    feed = monitor.stack.http.get(f"/v1/feeds/{feeds[0]}?wait=60").json()
    assert (feed["title"], feed["articles"], feed["last_error"]) == ("صحيفة المثال", 1, None)


def test_polls_are_conditional_and_bring_only_what_is_new(monitor, site):
    modified = {"Last-Modified": "Mon, 16 Nov 2026 05:00:00 GMT"}
    feed = monitor.add(site.put("/rss", rss(item(SECOND), item(FIRST)), headers=modified))
    monitor.polled_again(feed)
    assert site.visits[1].status == 304
    assert site.visits[1].headers["if-modified-since"] == modified["Last-Modified"]
    monitor.documents(2)
    before = monitor.events()
    site.put("/rss", rss(item(THIRD), item(SECOND), item(FIRST)), has_etag=False)
    assert monitor.texts(3) == [FIRST.text, SECOND.text, THIRD.text]
    monitor.polled_again(feed)
    assert monitor.events()[:2] == before
    assert monitor.feed(feed)["articles"] == 3


def test_an_article_counts_once_across_feeds_and_tracking_parameters(monitor, site):
    link = site.put("/story", page(FIRST), headers=HTML)
    first = monitor.add(site.put("/a", rss(item(FIRST, f"{link}?utm_source=a"))))
    monitor.documents(1)
    others = [
        monitor.add(site.put("/b", rss(item(FIRST, f"{link}?fbclid=1", summary="ملخص")))),
        monitor.add(site.put("/c", rss(item(replace(FIRST, title="عنوان آخر"), link)))),
    ]
    site.put("/a", rss(item(FIRST, f"{link}?utm_source=again")))
    monitor.polled_again(first, *others)
    assert [monitor.feed(feed)["articles"] for feed in (first, *others)] == [1, 0, 0]
    assert monitor.texts() == [FIRST.text]
    assert not site.visits_to("/story")


def test_an_edit_replaces_the_article_and_so_does_its_reversal(monitor, site):
    monitor.add(site.put("/rss", rss(item(FIRST, date=""))))
    [original] = monitor.documents(1)
    assert abs(original.published - datetime.now(UTC)) < timedelta(minutes=10)
    for version in (EDITED, FIRST, EDITED):
        site.put("/rss", rss(item(version, date="")))
        until(lambda: monitor.texts() == [version.text], "the edit")  # noqa: B023
    assert monitor.documents()[0].published == original.published


def test_an_edit_that_changes_the_link_still_replaces(monitor, site):
    monitor.add(site.put("/rss", rss(item(FIRST, "/old-headline", guid="7"))))
    monitor.documents(1)
    site.put("/rss", rss(item(EDITED, "/new-headline", guid="7")))
    until(lambda: monitor.texts() == [EDITED.text], "the edit")
    other = monitor.add(site.put("/other", rss(item(EDITED, "/new-headline"))))
    site.put("/rss", rss(item(SECOND, "/reused-guid", guid="7", date="17 Nov 2026")))
    monitor.polled_again(other)
    assert monitor.texts(2) == [EDITED.text, SECOND.text]


def test_a_summary_is_completed_from_its_page_or_kept(monitor, site):
    links = [
        site.put("/story", page(FIRST).encode("cp1256"), headers=HTML),
        site.url + "/missing",
        site.put("/report", b"%PDF-1.7" + b" text" * 500, headers={"Content-Type": "application/pdf"}),
        site.put("/withdrawn", status=302, headers={"Location": site.put("/", page(THIRD), headers=HTML)}),
    ]
    feed = monitor.add(site.put("/rss", rss(*(item(FIRST, link, summary=f"ملخص {n}") for n, link in enumerate(links)))))
    assert set(monitor.texts(4)) == {FIRST.text, "ملخص 1", "ملخص 2", "ملخص 3"}
    monitor.polled_again(feed)
    assert len(site.visits_to("/story")) == len(site.visits_to("/robots.txt")) == 1
    assert (monitor.feed(feed)["pages_rejected"], monitor.feed(feed)["pages_failed"]) == (2, 1)
    monitor.add(site.put("/full", rss(item(SECOND, links[1]))))
    until(lambda: set(monitor.texts()) == {FIRST.text, SECOND.text, "ملخص 2", "ملخص 3"}, "the whole text")


def test_slow_feeds_and_pages_delay_nothing_else(monitor, site):
    gate = site.gate()
    stuck = [monitor.add(site.put(f"/stuck/{number}", rss(), gate=gate)) for number in range(8)]
    teaser = item(FIRST, site.put("/story", page(FIRST), headers=HTML, gate=gate), summary="ملخص")
    monitor.add(site.put("/rss", rss(teaser)))
    until(lambda: site.visits_to("/story"))
    site.put("/rss", rss(item(SECOND), teaser))
    assert monitor.texts(1) == [SECOND.text]
    assert all(monitor.feed(feed)["last_success"] is None for feed in stuck)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [("", 500, "500 Internal Server Error"), ("<rss><channel><item>", 200, "malformed"), ("<html>", 200, "not an RSS")],
)
def test_a_broken_feed_shows_its_error_and_recovers(monitor, site, body, status, cause):
    feed = monitor.add(site.put("/rss", rss()))
    monitor.polled_again(feed)
    site.put("/rss", body, status)
    assert cause in monitor.error(feed)
    until(lambda: monitor.stack.metric("mustalah_feeds", state="failing"), "the metric")
    site.put("/rss", rss(item(FIRST)))
    assert monitor.texts(1) == [FIRST.text]
    until(lambda: (monitor.feed(feed)["last_error"], monitor.feed(feed)["failures"]) == (None, 0), "recovery")


def test_retry_after_is_obeyed(monitor, site):
    feed = monitor.add(site.put("/rss", status=429, headers={"Retry-After": "900"}))
    assert "429" in monitor.error(feed)
    state = monitor.feed(feed)
    assert datetime.fromisoformat(state["next_poll"]).timestamp() >= site.visits[0].time + 899
    monitor.polled_again(monitor.add(site.put("/other", rss())))
    assert len(site.visits_to("/rss")) == 1


def test_back_off_doubles_up_to_an_hour():
    assert [back_off(300, failures) for failures in (1, 2, 3, 5, 5000)] == [300, 600, 1200, 3600, 3600]
    assert back_off(7200, 9) == 7200


def test_a_page_leads_to_its_feed(monitor, site):
    feed_url = site.put("/ar/news.xml", rss(item(FIRST)))
    home = site.put("/ar/", page(SECOND, '<link rel="alternate" type="application/rss+xml" href="news.xml">'))
    feed = monitor.add(home)
    monitor.polled_again(feed)
    assert (monitor.feed(feed)["url"], monitor.feed(feed)["page"]) == (feed_url, home)
    assert monitor.texts(1) == [FIRST.text]
    assert [visit.path for visit in site.visits].count("/ar/") == 1
    assert "nor a page that links to one" in monitor.error(monitor.add(site.put("/plain", page(SECOND))))


def test_removing_a_feed_keeps_its_articles_and_deleting_a_corpus_forgets_them(monitor, site):
    http, url = monitor.stack.http, site.put("/rss", rss(item(FIRST)))
    feed = monitor.add(url)
    monitor.documents(1)
    assert [http.delete(f"/v1/feeds/{feed}").status_code for _ in range(2)] == [204, 404]
    monitor.polled_again(monitor.add(url))
    assert (monitor.feed(feed)["articles"], monitor.texts()) == (0, [FIRST.text])
    monitor.stack.client.delete_corpus(monitor.corpus)
    assert http.get(f"/v1/feeds/{feed}").status_code == 404
    monitor.add(url)
    assert monitor.texts(1) == [FIRST.text]


def test_adding_again_sets_the_interval_and_lists_come_in_pages(monitor, site):
    http, body = monitor.stack.http, {"url": site.put("/rss", rss()), "corpus": monitor.corpus}
    answers = [http.post("/v1/feeds", json=body | more) for more in ({}, {"interval": 60}, {})]
    assert [(one.status_code, one.json()["interval"]) for one in answers] == [(201, 300), (200, 60), (200, 60)]
    ids = {answers[0].json()["id"], *(monitor.add(f"{body['url']}?n={number}", 60) for number in range(4))}
    listed = monitor.stack.client.pages("/v1/feeds", dict, corpus=monitor.corpus, limit=2)
    assert [feed["id"] for feed in listed] == sorted(ids)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"url": "ftp://a.example"}, "url"),
        ({"url": 5}, "url"),
        ({"interval": 0}, "interval"),
        ({"corpus": "a/b"}, "corpus"),
    ],
)
def test_a_bad_request_names_its_field(stack, site, change, field):
    response = stack.http.post("/v1/feeds", json={"url": site.url} | change)
    assert response.status_code == 422
    assert field in response.json()["detail"]


def test_the_command_line(monitor, site, tmp_path):
    def feeds(*arguments):
        return monitor.stack.run("feeds", *arguments, "--corpus", monitor.corpus)

    url = site.put("/rss", rss(item(FIRST)).replace("صحيفة المثال", "صحيفة&#x9b;2J"))
    added = feeds("add", url, "--interval", 600)
    assert added.returncode == 0
    assert url in added.stdout
    opml = tmp_path / "feeds.opml"
    addresses = [site.put("/atom", atom(SECOND)), "ftp://a.example/rss", url]
    opml.write_text("<opml><body>" + "".join(f'<outline xmlUrl="{one}"/>' for one in addresses) + "</body></opml>")
    imported = feeds("import", opml)
    assert (imported.returncode, imported.stdout) == (1, f"Following 2 of 3 feeds in {monitor.corpus}.\n")
    assert "ftp://a.example/rss" in imported.stderr
    assert set(monitor.texts(2)) == {FIRST.text, SECOND.text}
    assert "\x9b" not in feeds("list").stdout
    assert feeds("remove", url).returncode == 0
    assert [json.loads(line)["url"] for line in feeds("list", "--json").stdout.splitlines()] == addresses[:1]
    assert "there is no feed" in feeds("remove", url).stderr
