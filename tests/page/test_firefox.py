"""The main paths in a second browser, in Arabic."""

import pytest

from tests.articles import ARTICLES, ARTICLES_PATH
from tests.page.firefox import CONTROL, ENTER, ESCAPE, Firefox
from tests.stack import until


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Firefox(tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


@pytest.fixture
def firefox(running):
    """Every test fails on an uncaught error, a policy violation, or a part that shows a failure."""
    yield running
    assert running.run("return window.faults") == []
    assert running.texts(".state.failed, .notice.failed") == []


def test_a_text_is_analysed_and_its_corrected_tags_are_pasted(firefox, stack, corpus):
    firefox.open(f"{stack.url}/#/analyse?corpus={corpus}")
    firefox.click(".editor .chip")
    firefox.wait_for(".reading mark")
    _, _, *kept = firefox.texts(".phrases bdi")
    firefox.click(".phrases li:first-child input")
    firefox.click(".phrases li:nth-child(2) > .square")
    firefox.type(".phrases li > input", f"{CONTROL}a")
    firefox.type(".phrases li > input", f"وسم مصحح{ENTER}")
    firefox.click(".findings .actions .primary")
    firefox.wait_for(".notice", "نُسخ")

    firefox.click(".sheet > header button:nth-child(2)")
    firefox.type("textarea", f"{CONTROL}v")
    assert firefox.run("return document.querySelector('textarea').value") == ", ".join(["وسم مصحح", *kept])


def test_an_upload_leads_to_its_rows_its_terms_and_an_export(firefox, stack, corpus):
    firefox.open(f"{stack.url}/#/sources?corpus={corpus}")
    firefox.type(".drop-zone input", ARTICLES_PATH)
    firefox.wait_for(".jobs", f"{len(ARTICLES)} من {len(ARTICLES)}")
    firefox.click(".jobs button")
    firefox.wait_for("dialog .failures", ARTICLES[0].title)
    firefox.type("dialog > header button", ESCAPE)

    firefox.click(".jobs a")
    firefox.click(".terms .term")
    firefox.wait_for("dialog .concordance")
    firefox.click("dialog > header button")
    firefox.run("[...document.querySelectorAll('button')].find((one) => one.textContent == 'CSV').click()")
    until(lambda: any("القطاع الخاص" in file.read_text() for file in firefox.downloads.glob("*.csv")), "the export", 90)


def test_an_article_arrives_live(firefox, stack, corpus, articles):
    firefox.open(f"{stack.url}/#/live?corpus={corpus}&list=articles")
    firefox.wait_for(".summary")
    stack.add([{"title": "خبر عاجل", "text": articles[0].text}], corpus)

    firefox.wait_for(".summary h3", "خبر عاجل")


def test_a_story_leads_to_a_name_and_a_search_to_its_words(firefox, stack, day):
    firefox.open(f"{stack.url}/#/live?corpus=example-day")
    firefox.click(".story h3 button")
    firefox.wait_for(".coverage", "ميناء المرجان")
    firefox.click(".story .entity")
    firefox.wait_for(".name-drawer .summary")
    firefox.click("dialog > header button")

    firefox.type(".search-box input", f"الفائدة{ENTER}")
    firefox.wait_for(".snippet mark", "الفائدة")


def test_the_reference_sends_its_sample(firefox, stack):
    firefox.open(f"{stack.url}/docs#extract")
    firefox.click(".trial .primary")

    firefox.wait_for(".response", "keyphrases")
