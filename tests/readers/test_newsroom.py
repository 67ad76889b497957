"""Agencies' formats, WordPress and social networks. Every example is invented."""

import json
import zipfile
from datetime import UTC, datetime
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mustalah.readers import document_from_record, read_records
from mustalah.results import Failure
from mustalah.text.documents import Document
from tests.readers.files import HEADER, ROWS, SAMPLE, item, json_lines, read, rss, saved, word_document, workbook

MOMENT = datetime(2026, 3, 9, 7, 30, tzinfo=UTC)
TITLE, LINK, SECTION, TAGS = "افتتاح ميناء", "https://wire.example/port", "اقتصاد", ["الموانئ", "اقتصاد"]
FIRST, SECOND = "افتتح الميناء الجديد صباح اليوم.", "ويتسع الرصيف لست سفن & قاطرتين."
HTML = f"<p>{FIRST}</p>\n<p>{SECOND.replace('&', '&amp;')}</p>"
STORY = (TITLE, f"{FIRST}\n{SECOND}", MOMENT, LINK, SECTION, TAGS)

NITF = f"""<nitf xmlns="http://iptc.org/std/NITF/2006-10-18/"><head><title>ميناء-افتتاح</title>
<tobject><tobject.subject tobject.subject.refnum="04000000" tobject.subject.type="{SECTION}"/></tobject>
<docdata><doc-id id-string="port-1"/><date.issue norm="20260309T103000+0300"/>
<key-list><keyword key="{TAGS[0]}"/></key-list></docdata><pubdata name="وكالة المثال" ex-ref="{LINK}"/></head>
<body><body.head><hedline><hl1>افتتاح&nbsp;
ميناء</hl1></hedline><byline>بقلم <person>سلمى</person></byline></body.head>
<body.content><media media-type="image"><media-caption>صورة للرصيف</media-caption></media>
<block>{HTML}</block></body.content><body.end><tagline>انتهى</tagline></body.end></body></nitf>"""
XHTML = f"""<inlineXML><h:html xmlns:h="http://www.w3.org/1999/xhtml"><h:head><h:title/></h:head>
<h:body>{HTML.replace("p>", "h:p>")}</h:body></h:html></inlineXML>"""


def news_item(content=XHTML, kind="text", status="usable"):
    return f"""<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" guid="port-1" version="2"><itemMeta>
<itemClass qcode="ninat:{kind}"/><provider><name>وكالة المثال</name></provider><pubStatus qcode="stat:{status}"/>
<versionCreated>2026-03-10T00:00:00Z</versionCreated><firstCreated>2026-03-09T07:30:00Z</firstCreated>
<link rel="irel:seeAlso" href="https://wire.example/other"/><link rel="irel:canonical" href="{LINK}"/></itemMeta>
<contentMeta><creator><name>سلمى</name></creator><keyword>{TAGS[0]}</keyword>
<subject type="cpnat:abstract" qcode="medtop:04000000"><name xml:lang="en">economy</name>
<name xml:lang="ar">{SECTION}</name></subject><headline role="hl:short">ميناء</headline><headline> {TITLE}</headline>
</contentMeta><contentSet>{content}</contentSet></newsItem>"""


def message(*items):
    return f"<newsMessage><header/><itemSet>{''.join(items)}</itemSet></newsMessage>"


def post(content=HTML, kind="post", status="publish", more=""):
    return f"""<item><title>{TITLE}</title><link>{LINK}</link><dc:creator><![CDATA[سلمى]]></dc:creator>
<pubDate>Mon, 30 Nov -0001 00:00:00 +0000</pubDate><content:encoded><![CDATA[{content}]]></content:encoded>
<excerpt:encoded><![CDATA[ملخص]]></excerpt:encoded><wp:post_date_gmt>2026-03-09 07:30:00</wp:post_date_gmt>
<wp:status>{status}</wp:status><wp:post_type>{kind}</wp:post_type>{more}
<category domain="category">غير مصنف</category><category domain="category">{SECTION}</category>
<category domain="post_tag">{TAGS[0]}</category><category domain="post_tag">{TAGS[1]}</category>
<wp:comment><wp:comment_content>تعليق\x0b</wp:comment_content></wp:comment></item>"""


def export(*posts):
    return f"""\n<?xml version="1.0" encoding="UTF-8" ?>\n<!-- An export. -->
<rss version="2.0" xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/" xmlns:dc="http://purl.org/dc/elements/1.1/"
xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:wp="http://wordpress.org/export/1.2/">
<channel><title>وكالة المثال</title><wp:tag><wp:tag_name>وسم</wp:tag_name></wp:tag>{"".join(posts)}</channel></rss>"""


NINJS_1 = {
    "uri": LINK,
    "type": "text",
    "firstcreated": "2026-03-09T07:30:00Z",
    "versioncreated": "2026-03-10T00:00:00Z",
    "headline": TITLE,
    "subject": [{"name": SECTION, "code": "04000000"}],
    "keywords": TAGS[:1],
    "description_text": "ملخص",
    "body_xhtml": HTML,
    "associations": {"photo": {"uri": "p", "type": "picture", "description_text": "صورة"}},
}
NINJS_2 = {
    "uri": LINK,
    "versioncreated": "2026-03-09T07:30:00Z",
    "headlines": [{"role": "sub", "value": "فرعي"}, {"role": "main", "value": TITLE}],
    "subjects": [{"name": SECTION}],
    "keywords": TAGS[:1],
    "bodies": [{"role": "html", "contenttype": "text/html", "value": HTML}],
}
NINJS_3 = {name.replace("created", "Created"): value for name, value in NINJS_2.items()} | {
    "bodies": [{"contentType": "application/nitf+xml", "value": NITF}]
}
TERMS = [[{"taxonomy": "category", "name": SECTION}], [{"taxonomy": "post_tag", "name": tag} for tag in TAGS]]
REST_POST = {
    "id": 7,
    "date": "2026-03-09T10:30:00",
    "date_gmt": "2026-03-09T07:30:00",
    "guid": {"rendered": "https://wire.example/?p=7"},
    "link": LINK,
    "title": {"rendered": "افتتاح&nbsp;ميناء"},
    "content": {"rendered": HTML, "protected": False},
    "tags": [3, 4],
    "_embedded": {"wp:term": TERMS},
}
CLASSIC = (
    f'[caption id="a" width="9"]<img src="a.jpg"> صورة[/caption]\n\n[box]{FIRST}[/box]\n{SECOND}\n\n[gallery ids="1"]'
)
XML_FILES = {
    "nitf": f'<?xml version="1.0"?><!DOCTYPE nitf SYSTEM "nitf-3-6.dtd">{NITF}',
    "wrapped nitf": f"<stories>{NITF}</stories>",
    "xhtml item": news_item(),
    "nitf item": news_item(f"<inlineXML>{NITF}</inlineXML>"),
    "plain item": news_item(f"<inlineData><![CDATA[{FIRST}\n\n {SECOND}]]></inlineData>"),
    "message": message(news_item(f'<inlineData contenttype="text/html"><![CDATA[{HTML}]]></inlineData>')),
    "blocks export": export(post(f"<!-- wp:paragraph -->\n{HTML}\n<!-- /wp:paragraph -->")),
    "classic export": export(post(CLASSIC, kind="news")),
}
JSON_FILES = {
    "ninjs 1": NINJS_1,
    "ninjs 2": NINJS_2,
    "ninjs 3": [NINJS_3],
    "ninjs package": {"uri": "p", "type": "composite", "versioncreated": "2026-03-09", "associations": [NINJS_2]},
    "rest post": REST_POST,
    "rest posts": [REST_POST, REST_POST | {"status": "draft"}],
}


def story(document):
    return document.title, document.text, document.published, document.url, document.topic, document.keyphrases


@pytest.mark.parametrize(("name", "encoding"), [("a.xml", "utf-8"), ("stdin", "utf-16"), ("a.xml", "cp1256")])
@pytest.mark.parametrize("kind", XML_FILES)
def test_xml_formats_give_the_same_story(kind, name, encoding):
    [found] = read(XML_FILES[kind].encode(encoding), name)
    assert story(found) == STORY
    assert (found.source, found.metadata["author"]) == ("وكالة المثال", "سلمى")
    assert found.id == (read(rss(item(SAMPLE[0], LINK)), "a.rss")[0].id if "export" in kind else "port-1")


@pytest.mark.parametrize("kind", JSON_FILES)
def test_json_formats_give_the_same_story(kind):
    [found] = read(json.dumps(JSON_FILES[kind]), "a.json")
    assert story(found) == STORY
    assert found.id == ("7" if "rest" in kind else LINK)


def test_what_is_no_story_is_counted_and_left_out():
    warnings = []
    items = ["<packageItem/>", news_item(kind="picture"), news_item(), news_item(status="canceled"), news_item()]
    posts = [post(status="draft"), post(kind="attachment"), post(), post(more="<wp:post_password>x</wp:post_password>")]
    assert len(read(message(*items), "a.xml", on_warning=warnings.append)) == 2
    assert len(read(export(*posts), "b.xml", on_warning=warnings.append)) == 1
    assert warnings == [
        "a.xml: left out what is no published story: packageItem (1), picture (1), canceled (1)",
        "b.xml: left out what is no published story: draft (1), attachment (1), protected post (1)",
    ]
    assert read(news_item(kind="video"), "a.xml")[0].error == "a.xml: holds no published story, only: video (1)"


def test_whatever_is_posted_gets_an_answer_about_the_text_as_given():
    picture, tweet = read_records([NINJS_1 | {"type": "picture"}, {"id_str": "1", "text": "أ &amp; ب"}])
    assert picture == Failure("documents[0]", "documents[0]: is not a published story (picture)", "not_a_story")
    assert tweet.text == "أ &amp; ب"
    assert story(document_from_record(NINJS_2)) == STORY


def test_a_cut_export_keeps_the_posts_before_the_cut():
    found, failure = read(export(post(), post())[:-300], "a.xml")
    assert story(found) == STORY
    assert "cut short" in failure.error


def test_a_writers_own_brackets_stay():
    assert read(export(post("قال [الوزير] إن [sic] كذا")), "a.xml")[0].text == "قال [الوزير] إن [sic] كذا"


def test_declared_entities_are_never_expanded(tmp_path):
    (tmp_path / "other.txt").write_text("ملف آخر")
    doctype = f'<!DOCTYPE nitf [<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    assert read(doctype + NITF.replace(FIRST, "&other;"), "a.xml")[0].text == f"&other;\n{SECOND}"


def chat(number, name):
    parts = [{"type": "bold", "text": "عاجل"}, f": {FIRST} ", {"type": "hashtag", "text": "#النقل_البحري"}]
    times = {"date": "2026-03-09T10:30:00", "date_unixtime": str(int(MOMENT.timestamp()))}
    messages = [
        {"id": 1, "type": "service", "action": "create_channel", "text": "", **times},
        {"id": 2, "type": "message", "photo": "a.jpg", "text": "", **times},
        {"id": 3, "type": "message", "text": parts, **times},
    ]
    return {"name": name, "type": "public_channel", "id": number, "messages": messages}


def test_telegram_exports_of_one_chat_or_of_all():
    text = f"عاجل: {FIRST} #النقل_البحري"
    expected = Document(text, "", "50/3", MOMENT, "الأولى", "https://t.me/c/50/3", "", ["النقل البحري"])
    assert read(json.dumps(chat(50, "الأولى")), "result.json") == [expected]
    assert read(json.dumps(chat(50, "الأولى"), sort_keys=True), "result.json") == [expected]
    account = {"contacts": {"list": [{"name": "x"}]}, "chats": {"list": [chat(50, "الأولى"), chat(60, "الثانية")]}}
    first, second = read(json.dumps(account), "result.json")
    assert (first, second.id, second.source) == (expected, "60/3", "الثانية")


def test_a_column_of_types_is_no_telegram_export():
    assert read("type,date,text\nservice,2026-03-09,نص", "a.csv")[0].text == "نص"


TWEET = {"id": 1.1e18, "id_str": "1100000000000000001", "created_at": "Mon Mar 09 07:30:00 +0000 2026"}
FULL, CUT = f"{SECOND.replace('&', '&amp;')} #الموانئ", "ويتسع… https://t.example/a"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("tweets.js", "window.YTD.tweets.part0 = " + json.dumps([{"tweet": TWEET | {"full_text": FULL}}], indent=2)),
        ("a.jsonl", json_lines([TWEET | {"text": CUT, "full_text": FULL, "source": '<a href="x">Web</a>'}])),
        ("a.jsonl", json_lines([TWEET | {"text": CUT, "extended_tweet": {"full_text": FULL}}])),
        ("a.json", json.dumps({"statuses": [TWEET | {"full_text": CUT, "retweeted_status": {"full_text": FULL}}]})),
        (
            "a.json",
            json.dumps(
                {
                    "data": [
                        {
                            "id": TWEET["id_str"],
                            "created_at": "2026-03-09T07:30:00.000Z",
                            "text": CUT,
                            "edit_history_tweet_ids": [],
                            "note_tweet": {"text": FULL},
                        }
                    ],
                    "includes": {"tweets": [{"text": "آخر"}]},
                }
            ),
        ),
    ],
    ids=["archive", "full text", "streamed", "retweet", "version 2"],
)
def test_tweets_give_their_whole_text(name, data):
    [found] = read(data, name)
    assert story(found) == ("", f"{SECOND} #الموانئ", MOMENT, f"https://x.com/i/web/status/{found.id}", "", TAGS[:1])
    assert (found.id, found.source) == (TWEET["id_str"], "")


ODD = st.sampled_from(
    [None, 5, True, "", "x", "\ud800", [], ["x"], [[5]], [{"value": 5, "name": []}], {}, {"rendered": 5}]
)
SHAPES = [NINJS_1, NINJS_2, REST_POST, TWEET | {"text": "x", "user": {}}, chat(1, "x")["messages"][2]]


@given(st.sampled_from(SHAPES), st.data())
def test_odd_values_in_known_shapes_give_a_document_or_a_failure(record, data):
    changes = data.draw(st.dictionaries(st.sampled_from(list(record)), ODD, max_size=3))
    [found] = read(json.dumps([record | changes]), "a.json")
    assert found.id.encode()


def strict(data):
    """The same file with the namespaces that Office uses for "Strict Open XML"."""
    file = BytesIO()
    with zipfile.ZipFile(BytesIO(data)) as usual, zipfile.ZipFile(file, "w") as archive:
        for name in usual.namelist():
            part = usual.read(name)
            for area in (b"wordprocessingml", b"spreadsheetml", b"officeDocument"):
                part = part.replace(b"schemas.openxmlformats.org/%s/2006" % area, b"purl.oclc.org/ooxml/%s" % area)
            archive.writestr(name, part)
    return file.getvalue()


def test_strict_office_files():
    assert read(strict(workbook(sheet=[HEADER, *ROWS])), "a.xlsx") == SAMPLE
    [found] = read(strict(saved(word_document(SAMPLE[0]))), "a.docx")
    assert (found.title, found.text) == (SAMPLE[0].title, SAMPLE[0].text)


@pytest.mark.parametrize("name", ["a.xml", "a.opml", "stdin"])
def test_opml_is_refused_with_the_command_that_takes_it(name):
    [failure] = read(
        '<opml><head><title>قائمة</title></head><body><outline xmlUrl="https://a.example"/></body></opml>', name
    )
    assert "mustalah feeds import" in failure.error


@pytest.mark.parametrize("name", ["a.xml", "a.html", "stdin"])
@pytest.mark.parametrize("xml", [f"<article><body>{HTML}</body></article>", f"<NewsML>{NITF}</NewsML>", "<rdf:RDF/>"])
def test_unknown_xml_is_refused(xml, name):
    [failure] = read(f'<?xml version="1.0"?>{xml}', name)
    assert "are not supported" in failure.error


@pytest.mark.parametrize("encoding", ["koi8-r", "windows-1251"])
@pytest.mark.parametrize("words", ["новый порт", "Новый порт открылся сегодня утром. Он примет шесть судов."])
def test_another_script_never_becomes_arabic(encoding, words):
    feed = (
        f'<?xml version="1.0" encoding="{encoding}"?><rss><channel><item><title>{words}</title></item></channel></rss>'
    )
    assert f"it declares {encoding}" in read(feed.encode(encoding), "a.xml")[0].error
    assert read(feed.encode(), "a.xml")[0].title == words
    if len(words) > 20:
        assert "encoding" in read(words.encode(encoding), "a.txt")[0].error
        assert "encoding" in read(f"<html><p>{words}</p></html>".encode(encoding), "a.html")[0].error
