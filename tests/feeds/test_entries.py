"""Which entries are new, which are edits, and which have been seen."""

from datetime import UTC, datetime

import pytest

from mustalah.corpus.feed_entries import SeenArticle, accept_entries
from mustalah.corpus.feeds import subscribe
from mustalah.readers.feeds import digest, parse_feed
from mustalah.readers.records import Records
from mustalah.store.collections import Collection
from mustalah.store.store import Store
from mustalah.text.documents import Document
from mustalah_services.feeds.offers import entry_offer
from tests.readers.files import item, rss
from tests.readers.test_feeds import CAPTION, DESCRIPTION, PHOTO, SUMMARY
from tests.readers.test_pages import ASIDES

URL = "https://news.example/rss"


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store.duckdb") as opened:
        yield opened


def poll(store, *items):
    """The documents that a feed with these items brings, and the ids whose pages are wanted."""
    feed, _ = subscribe(store, "news", URL, None)
    entries, queued = parse_feed(rss(*items).encode(), URL).entries, []
    offers = [entry_offer(entry, feed.id, "", Records("")) for entry in entries]
    outcome = accept_entries(store, "news", feed.key, offers, lambda documents, _: queued.extend(documents))
    return [*queued, *outcome.wanted]


def flash(text, guid, title="عاجل", date="16 Nov 2026"):
    return item(Document("", title), "", guid=guid, summary=text, date=date)


def aliases(store):
    return store.get_all(Collection("feed-aliases", str))


@pytest.mark.parametrize(
    "guid", ["{poll}-{place}", "{place}", "{number}", ""], ids=["new", "by place", "stable", "none"]
)
@pytest.mark.parametrize("date", ["16 Nov 2026", "16 Nov 2026 08:{poll:02}", ""], ids=["day", "now", "undated"])
def test_linkless_articles_under_one_headline_each_count_once(store, guid, date):
    brought = []
    for turn in range(6):
        listed = [{"poll": turn, "place": place, "number": turn + 3 - place} for place in range(4)]
        brought += poll(store, *(flash(f"خبر {n['number']}", guid.format(**n), date=date.format(**n)) for n in listed))
    assert sorted(document.text for document in brought) == sorted(f"خبر {number}" for number in range(9))
    assert len({document.id for document in brought}) == 9


def test_changing_guids_store_nothing_more_and_an_edit_still_replaces(store):
    def listing(turn, text):
        return flash(text, f"a{turn}", "زلزال", "16 Nov 2026 08:15"), flash("خبر آخر", f"b{turn}")

    original, _ = poll(store, *listing(0, "قتيلان"))
    before = aliases(store)
    assert (poll(store, *listing(1, "قتيلان")), aliases(store)) == ([], before)
    assert [(d.id, d.text) for d in poll(store, *listing(2, "ثلاثة قتلى"))] == [(original.id, "ثلاثة قتلى")]


def test_an_edit_under_a_stable_guid_replaces(store):
    [original], [edited] = poll(store, flash("قتيلان", "7")), poll(store, flash("ثلاثة قتلى", "7", "زلزال"))
    assert edited.id == original.id


def store_as_the_first_version_did(store, id, title, text):
    feed, _ = subscribe(store, "news", URL, None)
    seen = SeenArticle(datetime.now(UTC), digest(title, text), True, 1, {feed.id: digest(title, text, "")})
    with store.change("news") as change:
        change.put(Collection("feed-entries-1", SeenArticle), seen, id)


@pytest.mark.parametrize(
    ("fields", "stored"),
    [
        (DESCRIPTION + PHOTO, CAPTION),
        (
            f"<content:encoded><![CDATA[<p>{SUMMARY}</p>{ASIDES[2]}]]></content:encoded>",
            f"{SUMMARY}\nرياضة: الفيصلي يتوج بلقب الدوري بعد فوزه على الوحدات",
        ),
    ],
    ids=["caption", "related link"],
)
def test_an_article_stored_with_its_captions_and_links_comes_again_only_if_edited(store, fields, stored):
    store_as_the_first_version_did(store, digest("news.example/1"), "محطة", stored)
    entry = f"<item><title>محطة</title><link>/1</link>{fields}</item>"
    assert poll(store, entry) == poll(store, entry) == []
    assert len(poll(store, entry.replace("للتحلية", "للكهرباء"))) == 1


def test_a_linkless_article_stored_under_an_earlier_guid_does_not_come_again(store):
    store_as_the_first_version_did(store, digest(URL, "a0"), "عاجل", "قتيلان")
    assert poll(store, flash("قتيلان", "a1")) == poll(store, flash("قتيلان", "a2")) == []
