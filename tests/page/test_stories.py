"""What the Live view opens on: the welcome, the stories, the names and the brief."""

from zipfile import is_zipfile

import pytest
from playwright.sync_api import expect

from tests.articles import DAY
from tests.page.browsing import PHONE, button, downloaded, is_too_wide, settled, top_dialog

PORT = "ميناء المرجان"
# The controls under 44 px, each by its own size or by that of its label.
SMALL_TARGETS = """(within) => [...within.querySelectorAll("a, button, select, input, summary")]
    .filter((one) => one.checkVisibility() && !one.matches(".skip, footer a"))
    .map((one) => [one.outerHTML.slice(0, 80), (one.closest("label.check") ?? one).getBoundingClientRect()])
    .filter(([, box]) => Math.min(box.width, box.height) < 43.9)
    .map(([markup, box]) => `${box.width}x${box.height} ${markup}`)"""


def test_an_empty_corpus_says_what_to_do_and_offers_the_examples(visitor, stack, corpus):
    page = visitor.open(f"{stack.url}/#/?corpus={corpus}")
    expect(page.get_by_role("heading", level=1)).to_have_text("Start here")
    expect(page.get_by_role("link", name="Add files or feeds")).to_have_attribute("href", f"#/sources?corpus={corpus}")
    button(page, "Load the examples").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Today’s stories")
    expect(page.locator(".heading p")).to_contain_text(f"{len(DAY)} articles")
    expect(page.locator(".story h3").first).to_contain_text(PORT)
    expect(page.locator(".picker select")).to_have_value("example-news")
    expect(page.locator(".caution")).to_contain_text("invented examples")
    assert stack.http.get(f"/v1/corpora/{corpus}").status_code == 404


def test_a_story_unfolds_to_its_outlets_and_articles(visit_day, stack, day):
    stories = stack.http.get(f"{day}/stories", params={"top": 15}).json()["items"]
    whole = stack.http.get(f"{day}/stories/{stories[0]['id']}").json()
    page = visit_day("live")
    expect(page.locator(".story h3")).to_have_text([story["title"] for story in stories])

    first = page.locator(".story").first
    first.locator("h3 button").click()
    expect(first.locator(".coverage button")).to_have_text([article["title"] for article in whole["articles"]])
    outlets = first.get_by_role("group", name="Outlets").locator(".chip")
    expect(outlets).to_have_text([f"{source}{n}" for source, n in whole["sources"].items()])
    assert whole["reprints"] > 0
    expect(first.locator(".coverage .badge")).to_have_text(["Reprint"] * whole["reprints"])
    first.locator(".coverage button").first.click()
    expect(top_dialog(page).locator(".reading")).to_contain_text(PORT)
    expect(top_dialog(page).get_by_role("region", name="Similar articles")).to_contain_text(PORT)


def test_a_story_stays_unfolded_as_it_grows(visit, stack, corpus):
    stack.add(DAY[:2], corpus)
    page = visit("live")
    page.locator(".story h3 button").click()
    expect(page.locator(".coverage li")).to_have_count(2)
    stack.add(DAY[2:3], corpus)

    expect(page.locator(".coverage li")).to_have_count(3)
    expect(page.locator(".story h3 button")).to_be_focused()


def test_a_watchlists_story_shows_the_words_that_matched(visit_day, stack, day):
    stack.http.post(f"{day}/watchlists", json={"name": "العمال", "query": "يروون OR النيابة"}).raise_for_status()
    page = settled(visit_day("live"))
    button(page.locator(".watchlists"), "العمال").click()
    expect(page.locator(".story .size strong")).to_have_text(["2"])
    page.locator(".story h3 button").click()

    expect(page.locator(".coverage button mark")).to_have_text(["النيابة", "يروون"])
    expect(page.locator(".coverage .snippet mark").first).to_have_text("النيابة")


def test_the_period_is_chosen_and_kept_in_the_address(visit_day):
    page = visit_day("live")
    page.get_by_role("combobox", name="Period").select_option("1h")
    expect(page.locator(".heading p")).to_contain_text("3 articles")
    button(page, "The period before").click()
    expect(page.locator(".heading p")).to_contain_text("2 articles")
    page.reload()
    expect(page.locator(".story")).to_have_count(2)
    button(page, "Back to the latest").click()
    expect(page.locator(".heading p")).to_contain_text("3 articles")


def test_the_brief_is_of_the_period_on_the_screen(visit_day):
    page = settled(visit_day("live", "&window=1h"))
    button(page, "Brief").click()
    page.get_by_label("Title").fill("موجز المساء")
    brief = downloaded(page, button(page, "HTML"))
    assert "موجز المساء" in brief
    assert "الصواري" in brief
    assert DAY[0].title not in brief

    with page.expect_download() as saving:
        button(page, "Word").click()
    assert saving.value.suggested_filename == f"brief-example-day-{max(one.published for one in DAY).date()}.docx"
    assert is_zipfile(saving.value.path())
    with page.context.expect_page() as opening:
        button(page, "View").click()
    expect(opening.value.get_by_role("heading", level=1)).to_contain_text("موجز المساء")


def test_a_trend_shows_its_storys_headline(visit_day):
    page = settled(visit_day("live"))
    expect(page.locator(".story-headline").first).to_be_visible()
    assert set(page.locator(".story-headline").all_text_contents()) <= {one.title for one in DAY}


def test_a_name_opens_its_panel_which_can_be_linked_to_and_watched(visit_day, stack, day):
    kinds = ({"type": kind, "top": 4} for kind in ("person", "organisation", "place"))
    names = [name for kind in kinds for name in stack.http.get(f"{day}/entities", params=kind).json()["items"]]
    top = stack.http.get(f"{day}/entities/{names[0]['key']}").json()
    page = visit_day("live")
    ranking = page.get_by_role("region", name="Most mentioned").locator("li")
    expect(ranking.locator(".figure")).to_have_text([str(name["documents"]) for name in names])
    ranking.first.get_by_role("button").click()
    page.reload()

    panel = top_dialog(page)
    expect(panel.locator("h2")).to_have_text(top["text"])
    expect(panel.locator(".usage")).to_have_text(f"{top['documents']} articles")
    expect(panel.locator(".mix li")).to_have_text([f"{source}{n}" for source, n in top["sources"].items()])
    companion = top["appears_with"][0]["text"]
    button(panel.get_by_role("region", name="Named with"), companion).click()
    expect(page.locator("dialog[open] h2")).to_have_text([companion])

    button(panel, "Watch this name").click()
    button(page, "Save").click()
    expect(button(page.locator(".watchlists"), companion)).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".story").first).to_be_visible()


@pytest.mark.parametrize(
    ("view", "query", "where"),
    [
        ("live", "", ".story .entity"),
        ("live", "&list=articles", ".summary .entity"),
        ("search", f"&q={PORT}", ".facets .mentioned button"),
        ("corpus", "&list=articles", ".summary .entity"),
    ],
)
def test_a_name_opens_its_panel_wherever_it_is(visit_day, view, query, where):
    page = visit_day(view, query)
    page.locator(where).first.click()
    expect(page.locator(".name-drawer .summary").first).to_be_visible()


def test_a_term_that_is_a_name_leads_to_its_panel(visit_day):
    page = visit_day("corpus", f"&term={PORT}")
    button(page, "Who covers this name").click()
    expect(page.locator(".name-drawer .usage")).to_have_text("8 articles")


def test_an_unknown_name_offers_a_search(visit_day, visitor):
    visitor.expected.add(404)
    page = visit_day("live", "&name=سعر الفائدة")
    page.get_by_role("link", name="Search for its words").click()
    expect(page.locator(".summary mark").first).to_contain_text("الفائدة")


@pytest.mark.parametrize("view", ["live", "search"])
def test_a_phone_has_large_targets_and_nothing_too_wide(visit_day, view):
    page = settled(visit_day(view, f"&q={PORT}", language="ar", **PHONE))
    page.locator(".story h3 button, .facets > summary").first.tap()
    assert settled(page).locator("body").evaluate(SMALL_TARGETS) == []
    assert not is_too_wide(page)

    page.locator(".mentioned button").first.tap()
    expect(page.locator(".name-drawer .summary").first).to_be_visible()
    assert top_dialog(page).evaluate(SMALL_TARGETS) == []
    assert not is_too_wide(settled(page))
