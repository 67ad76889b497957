import io
from datetime import datetime

import pytest

from mustalah.errors import InputError
from mustalah.readers.feeds import parse_feed, read_opml
from mustalah.readers.html import fragment_text
from mustalah.readers.links import article_key
from mustalah.readers.pages import feed_links
from tests.readers.files import SAMPLE, atom, item, json_feed, read, rss

FIRST, SECOND, THIRD = SAMPLE
FEEDS = {
    "a.rss": rss(*map(item, SAMPLE), encoding="windows-1256"),
    "a.xml": "\n" + atom(*SAMPLE),
    "a.json": json_feed(*SAMPLE),
    "unnamed": rss(*map(item, SAMPLE)),
}


def entries(*items):
    return parse_feed(rss(*items).encode(), "https://news.example/rss").entries


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1256", "iso8859-6"])
@pytest.mark.parametrize("name", FEEDS)
def test_every_kind_of_feed_gives_the_same_articles(name, encoding):
    data = FEEDS[name].encode(encoding)
    documents = read(data, name)
    assert [(d.title, d.text, d.url) for d in documents] == [
        (a.title, a.text, f"https://news.example/{a.id}") for a in SAMPLE
    ]
    assert {(d.source, d.published) for d in documents} == {
        ("صحيفة المثال", datetime.fromisoformat("2026-11-16T05:00Z"))
    }
    expected_ids = [entry.id for entry in entries(*map(item, SAMPLE))]
    assert [d.id for d in documents] == [entry.id for entry in parse_feed(data).entries] == expected_ids


def test_dates_are_read_from_the_publishers_own_words():
    [document] = read(rss(item(FIRST, date="2026/11/18 13:00:00 AST")), "a.rss")
    assert document.published == datetime.fromisoformat("2026-11-18T10:00Z")


@pytest.mark.parametrize(
    ("summary", "expected"),
    [(None, False), (FIRST.text, False), (FIRST.text[:200], True), (FIRST.text + " […]", True), ("", True)],
    ids=["content", "whole description", "short", "trails off", "empty"],
)
def test_summaries_are_told_from_full_text(summary, expected):
    assert entries(item(FIRST, summary=summary))[0].is_summary is expected


SUMMARY = "افتتحت الوزارة محطة للتحلية."
CAPTION = "عمال يتفقدون أنابيب الضخ قبل التشغيل صباح أمس في حضور عدد من المسؤولين"
DESCRIPTION = f"<description>{SUMMARY}</description>"
PHOTO = f'<media:content url="/a.jpg"><media:description type="plain">{CAPTION}</media:description></media:content>'
FIGURE = f'<figure><img src="a.jpg"><figcaption>{CAPTION}</figcaption></figure>'


@pytest.mark.parametrize(
    "fields",
    [
        DESCRIPTION + PHOTO,
        PHOTO + DESCRIPTION + PHOTO,
        DESCRIPTION + "<media:description/>" + PHOTO,
        f"{DESCRIPTION}<itunes:summary><![CDATA[<p>{CAPTION}</p>]]></itunes:summary>",
        f'{DESCRIPTION}<m:group xmlns:m="http://search.yahoo.com/mrss/"><m:description>{CAPTION}</m:description></m:group>',
        f"{DESCRIPTION}<content:encoded><![CDATA[{FIGURE}]]></content:encoded>",
        f"{DESCRIPTION}<content:encoded>{SUMMARY}</content:encoded>",
        f'<description><![CDATA[{FIGURE}<p>{SUMMARY}</p><a href="/1">اقرأ المزيد</a>]]></description>',
        f"<itunes:summary>{SUMMARY}</itunes:summary>",
    ],
)
def test_a_caption_is_neither_the_summary_nor_the_article(fields):
    [entry] = entries(f"<item><title>محطة</title><link>/1</link>{fields}</item>")
    assert (entry.text, entry.is_summary) == (SUMMARY, True)


def test_linkless_articles_under_one_headline_and_date_stay_apart():
    assert len(entries(*(item(FIRST, "", summary=text) for text in (SUMMARY, CAPTION, SUMMARY)))) == 2


@pytest.mark.parametrize(("minutes", "seconds"), [(" 15 ", 900), ("١٥", 900), ("-1", 0), ("hourly", 0), ("", 0)])
def test_ttl_is_in_minutes(minutes, seconds):
    assert parse_feed(rss(f"<ttl>{minutes}</ttl>").encode()).ttl == seconds


@pytest.mark.parametrize(
    "link",
    [
        "http://www.News.example:80/خبر/?page=2&id=7",
        "https://news.example/%D8%AE%D8%A8%D8%B1?id=7&page=2&utm_source=rss&fbclid=x#comments",
        "https://news.example/خبر?source=rss&id=7&at_medium=RSS&page=2",
    ],
)
def test_copies_of_a_link_share_a_key(link):
    assert article_key(link) == article_key("https://news.example/خبر?id=7&page=2")


def test_different_articles_keep_different_keys():
    paths = ["a?id=1", "a?id=2", "A?id=1", "a?ref=1", "a?ref=2", "a?source=x", "a", "#/1", "#/2", "%C7", "%C8"]
    assert len({article_key(f"https://news.example/{path}") for path in paths}) == len(paths)


@pytest.mark.parametrize("link", ["", "https://news.example/", "https://news.example/live", "javascript:void(0)"])
def test_entries_that_share_a_link_stay_apart(link):
    found = entries(*(item(article, link, guid=article.id, summary="ملخص") for article in SAMPLE))
    assert len({entry.id for entry in found}) == 3
    assert not any(entry.is_summary for entry in found)


def test_entries_that_share_a_link_and_have_no_guid_stay_apart():
    assert len(entries(*(item(article, "/latest") for article in SAMPLE))) == 3


def test_a_repeated_entry_counts_once_and_a_repeated_guid_merges_nothing():
    assert len(entries(item(FIRST, "/a?utm_source=x"), item(FIRST, "/a"))) == 1
    assert len(entries(item(FIRST, "", guid="1"), item(SECOND, "", guid="1"))) == 2


def test_sloppy_xml_is_read_and_a_cut_entry_is_dropped():
    feed = rss(*map(item, SAMPLE)).replace("صحيفة المثال", "أ & ب")
    assert [entry.text for entry in parse_feed(feed.encode()).entries] == [article.text for article in SAMPLE]
    assert [entry.text for entry in parse_feed(feed[:-300].encode()).entries] == [FIRST.text, SECOND.text]


@pytest.mark.parametrize("flaw", [b"\xd8", b"&#55357;&#56832;", b"&#x99999999;", b"\x0b", b"&nbsp;"])
def test_a_flaw_in_one_entry_costs_no_other(flaw):
    feed = rss(item(FIRST, summary="ملخص FLAW"), item(SECOND)).encode().replace(b"FLAW", flaw)
    flawed, sound = parse_feed(b"Notice: stray output\n" + feed).entries
    assert flawed.text.startswith("ملخص")
    assert sound.text == SECOND.text


def test_a_feed_can_name_no_file_and_expand_no_entity(tmp_path):
    local = tmp_path / "local.xml"
    local.write_text(rss(item(FIRST)), encoding="utf-8")
    with pytest.raises(InputError, match="not an RSS"):
        parse_feed(bytes(local))
    doctype = f'<!DOCTYPE rss [<!ENTITY a SYSTEM "{local.as_uri()}"><!ENTITY b "{"x" * 1000}">]>'
    feed = f"{doctype}<rss><channel><item><description>&a;{'&b;' * 100}</description></item></channel></rss>"
    assert len(parse_feed(feed.encode()).entries[0].text) < 500


def test_markup_becomes_lines_of_text():
    fragment = "<p>أ<b>ب</b>&nbsp;&amp;\nج</p><script>x()</script>د<br>هـ<!-- تعليق -->"
    assert fragment_text(fragment) == "أب & ج\nد\nهـ"


def test_a_page_lists_announced_feeds_first():
    page = """<a href="/ar/rss">RSS</a><a href="/about">x</a>
        <link rel="alternate" type="application/rss+xml" href="/comments/feed/">
        <link rel="alternate" type="application/atom+xml" href="atom.xml">"""
    assert feed_links(page, "https://news.example/ar/") == [
        "https://news.example/ar/atom.xml",
        "https://news.example/ar/rss",
    ]


def test_opml():
    opml = """<?xml version="1.0" encoding="utf-8"?><opml><body><outline text="صحف ومواقع إخبارية">
        <outline text="أ" xmlUrl="https://a.example/rss?x=1&y=2"/><outline xmlurl="https://b.example/rss"/></outline>
        <outline xmlUrl="https://b.example/rss"/></body></opml>"""
    assert read_opml(io.BytesIO(opml.encode("cp1256")), "a.opml") == {
        "https://a.example/rss?x=1&y=2": "أ",
        "https://b.example/rss": "",
    }
    with pytest.raises(InputError, match="not an OPML"):
        read_opml(io.BytesIO(b"https://a.example/rss"), "a.opml")
