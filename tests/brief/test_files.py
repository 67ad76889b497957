import io
import json
import zipfile

import docx
import pypdfium2
import pytest
from lxml import html
from msgspec.structs import replace
from typer.testing import CliRunner

from mustalah.brief.files import write_brief
from mustalah.brief.wording import Wording
from mustalah.corpus.api import ask
from mustalah.corpus.questions import BriefQuestion
from mustalah.topics.iptc import IPTC_IDS
from mustalah.watchlists.shapes import NewWatchlist
from mustalah_services.cli import load_commands
from tests.articles import ARTICLES_PATH
from tests.brief.news import NEWS
from tests.page.conftest import browser  # noqa: F401

ODD = 'a < b & "c" </title><img src=x onerror=alert(1)> {n}'


@pytest.fixture(scope="module")
def brief():
    return ask(NEWS, BriefQuestion(until="2026-11-18", query="NOT أمطار OR الإطفاء"))


def text_of(content, file_format):
    if file_format == "html":
        return html.fromstring(content).body.text_content()
    return "".join(docx.Document(io.BytesIO(content)).element.xpath("//w:t/text()")).translate({0x200E: "", 0x200F: ""})


@pytest.mark.parametrize("file_format", ["html", "docx"])
@pytest.mark.parametrize(("lang", "heading"), [("ar", "أبرز القصص"), ("en", "Top stories")])
def test_both_formats_show_every_section(brief, file_format, lang, heading):
    text = text_of(write_brief(replace(brief, lang=lang), file_format), file_format)
    wanted = [heading, *(part for story in brief.stories for part in (story.title, story.lead)), *brief.sources]
    wanted += [one.text for one in (*brief.people, *brief.places, *brief.trends)]
    wanted += [hit.snippet for hit in brief.watchlists[0].hits] + [*map(Wording(lang).topic, brief.topics)]
    assert [part for part in wanted if part not in text] == []


def test_a_credit_is_not_broken_over_two_lines(brief):
    story = brief.stories[0]
    article = replace(
        story.articles[0], source="Arab News", time=brief.since.replace(month=7, day=26, hour=20, minute=25)
    )
    shown = replace(brief, lang="en", since=article.time, stories=[replace(story, articles=[article])])
    assert "— Arab News · 26 July at 20:25".replace(" ", "\u00a0") in text_of(write_brief(shown, "docx"), "docx")


@pytest.mark.parametrize("file_format", ["html", "docx"])
def test_an_empty_window_says_so(file_format):
    text = text_of(write_brief(ask(NEWS[:1], BriefQuestion(until="2027-01-05", lang="en")), file_format), file_format)
    assert "There are no articles in this period. The latest before it is of 17 November 2026." in text
    assert "Top stories" not in text


@pytest.mark.parametrize("file_format", ["html", "docx"])
def test_articles_text_stays_text(brief, file_format):
    story = brief.stories[0]
    links = ["javascript:alert(1)", 'https://news.example/a b"\x00><script>']
    articles = [replace(story.articles[0], title=ODD, source=ODD, url=url) for url in links]
    story = replace(story, title=f"{ODD}\u202e\x00", lead=ODD, topic=ODD, sources=[ODD, ODD], articles=articles)
    content = write_brief(replace(brief, title=ODD, stories=[story], sources={ODD: 8}, watchlists=[]), file_format)
    text = text_of(content, file_format)
    assert (text.count(ODD), "\u202e" in text) == (10, False)
    if file_format == "html":
        page = html.fromstring(content)
        assert not page.xpath("//script | //img | //link | //*[@src or @onerror]")
        assert page.xpath("//@href") == ['https://news.example/a%20b"><script>']
    else:
        relations = docx.Document(io.BytesIO(content)).part.rels.values()
        assert [one.target_ref for one in relations if one.is_external] == [
            "https://news.example/a%20b%22%3E%3Cscript%3E"
        ]


def test_word_runs_from_the_right_with_latin_words_apart(brief):
    story = replace(brief.stories[0], lead="أعلنت BBC World Service الخبر")
    document = docx.Document(io.BytesIO(content := write_brief(replace(brief, stories=[story]), "docx")))
    [lead] = [one for one in document.paragraphs if one.text.startswith("أعلنت")]
    assert [(run.text, bool(run.font.rtl)) for run in lead.runs[:3]] == [
        ("أعلنت ", True),
        ("BBC World Service", False),
        (" الخبر", True),
    ]
    assert lead._p.xpath("w:pPr/w:bidi[not(@w:val)]")
    assert not document.element.xpath("//w:tblPr[not(w:bidiVisual)]")
    assert [one.text for one in document.paragraphs if one.style.name == "Heading 2"] == [f"1. {story.title}"]
    assert any(name.endswith(".png") for name in zipfile.ZipFile(io.BytesIO(content)).namelist())


def test_the_page_fits_a_phone_and_prints_on_a4(brief, browser):  # noqa: F811
    page, requests = browser.new_page(viewport={"width": 340, "height": 700}), []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content(write_brief(replace(brief, title="س" * 200), "html").decode())
    assert (page.evaluate("document.documentElement.scrollWidth"), requests) == (340, [])
    assert page.locator(".chart span").first.bounding_box()["width"] > 5
    printed = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    assert [round(side) for side in printed[0].get_size()] == [595, 842]
    assert len(printed) <= 4


def test_arabic_counts_agree_with_their_numbers_and_every_topic_has_a_name():
    assert [Wording("ar").count("articles", number) for number in (1, 2, 3, 11, 100, 103, 1_250)] == [
        "مقال واحد", "مقالان", "3 مقالات", "11 مقالًا", "100 مقال", "103 مقالات", "1,250 مقالًا",
    ]  # fmt: skip
    assert not any(Wording("ar").topic(label).isascii() for label in IPTC_IDS)


def test_the_command_writes_the_format_of_its_file(tmp_path):
    def run(*options):
        return CliRunner().invoke(load_commands(), ["brief", str(ARTICLES_PATH), *options])

    assert run().stdout.startswith("<!DOCTYPE html>")
    written = run("--window", "30d", "--out", str(tmp_path / "a.docx"))
    assert (written.stdout, "The brief covers" in written.stderr) == ("", True)
    assert docx.Document(tmp_path / "a.docx").paragraphs[0].text == "الموجز الإعلامي"
    assert json.loads(run("--format", "json", "--until", "2001-01-01").stdout)["documents"] == 0
    assert "For a PDF" in str(run("--out", str(tmp_path / "a.pdf")).exception)
    assert "no folder" in str(run("--out", str(tmp_path / "none" / "a.html")).exception)


def test_a_stack_adds_its_watchlists_and_serves_each_format(stack, corpus):
    stack.add(NEWS, corpus)
    fire = stack.client.add_watchlist(corpus, NewWatchlist("الحرائق", "الإطفاء"))
    stack.client.add_watchlist(corpus, NewWatchlist("الفضاء", "صاروخ"))
    brief = stack.client.brief(corpus)
    assert [(one.name, one.documents, len(one.hits)) for one in brief.watchlists] == [
        ("الحرائق", 4, 1),
        ("الفضاء", 0, 0),
    ]
    own = stack.client.brief(corpus, watchlist=fire.id)
    assert (own.documents, own.filters, own.watchlists) == (4, {"watchlist": "الحرائق"}, brief.watchlists[:1])

    page, word = (stack.http.get(f"/v1/corpora/{corpus}/brief", params={"format": one}) for one in ("html", "docx"))
    assert (page.content, page.headers["content-type"]) == (write_brief(brief, "html"), "text/html; charset=utf-8")
    assert word.headers["content-disposition"] == 'attachment; filename="brief-2026-11-18.docx"'
    assert "لا نتائج في هذه الفترة: الفضاء" in text_of(word.content, "docx")
    assert "الحرائق" in stack.run("brief", "--corpus", corpus, "--watchlist", "الحرائق").stdout
    assert stack.http.get(f"/v1/corpora/{corpus}/brief", params={"window": "soon"}).status_code == 422
