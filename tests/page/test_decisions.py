"""No decision that is made on the page is lost."""

import pytest
from playwright.sync_api import expect

from mustalah.glossary.shapes import Decision
from tests.page.browsing import button, top_dialog

TERM, OTHER = "القطاع الخاص", "الطاقة المتجددة"


@pytest.fixture
def decide(stack, corpus, articles):
    return lambda action, term, **more: stack.client.decide(corpus, Decision(action, [term], **more))


@pytest.fixture
def entries(stack, corpus):
    return lambda: stack.client.glossary(corpus)


def merge(page, control, into):
    control.click()
    page.get_by_label("The preferred form").fill(into)
    page.keyboard.press("Enter")


def undo(page):
    with page.expect_response("**/glossary/undo"):
        button(page, "Undo").click()


def test_the_open_term_becomes_the_merged_one_with_its_approval_and_what_was_written(visit, stack, corpus, articles):
    lines = sum(len(stack.client.concordance(corpus, term)) for term in (TERM, OTHER))
    page = visit("corpus", f"&term={OTHER}")
    drawer = page.locator(".term-drawer")
    drawer.get_by_label("Definition").fill("سطر\nوسطر")
    drawer.get_by_label("Equivalent", exact=True).fill("renewable\nenergy")
    button(drawer, "Add an equivalent").click()
    page.keyboard.type("énergie renouvelable")
    drawer.get_by_label("Language of the equivalent").last.select_option(label="French")
    button(drawer, "Save and approve").click()
    expect(button(drawer, "Approve")).to_have_attribute("aria-pressed", "true")
    merge(page, button(drawer, "Merge"), TERM)

    expect(drawer.get_by_role("heading", level=2)).to_have_text(TERM)
    expect(drawer.locator(".concordance mark")).to_have_count(lines)
    for form in (TERM, OTHER):
        expect(drawer.get_by_role("region", name="Written forms")).to_contain_text(form)
    [entry] = stack.client.glossary(corpus, "approved")
    assert (entry.text, entry.definition) == (TERM, "سطر\nوسطر")
    assert entry.equivalents == {"en": ["renewable\nenergy"], "fr": ["énergie renouvelable"]}
    drawer.get_by_label("Equivalent", exact=True).last.fill("")
    with page.expect_response(lambda response: response.request.method == "POST"):
        drawer.get_by_role("button", name="Save", exact=True).click()
    assert stack.client.glossary(corpus, "approved")[0].equivalents == {"en": ["renewable\nenergy"]}
    page.keyboard.press("Escape")
    button(page, "Glossary").click()
    assert page.locator(".written.hint").inner_text() == "سطر\nوسطر"


def test_what_was_typed_outlasts_a_decision_and_the_drawer_and_spares_other_fields(visit, decide, entries):
    page = visit("corpus", f"&term={TERM}")
    page.get_by_label("Definition").fill("ما لا تملكه الدولة")
    button(top_dialog(page), "Approve").click()
    expect(button(top_dialog(page), "Save")).to_be_visible()
    decide("describe", TERM, note="من زميل")
    page.keyboard.press("Escape")

    expect(page.locator(".notice")).to_contain_text("Saved")
    assert [(one.definition, one.note) for one in entries()] == [("ما لا تملكه الدولة", "من زميل")]


def test_undo_gives_the_state_before_the_last_step_unless_a_colleague_came_between(visit, visitor, decide, entries):
    decide("approve", TERM)
    decide("merge", OTHER, into=TERM)
    before, page = entries(), visit("corpus")
    merge(page, button(page, f"Merge “{TERM}”"), OTHER)
    undo(page)
    assert entries() == before

    visitor.expected.add(409)
    button(page, f"Hide “{TERM}”").click()
    expect(page.locator(".notice")).to_contain_text("is hidden")
    [kept] = decide("approve", TERM, definition="من زميل")
    undo(page)
    expect(page.locator(".notice.failed")).to_contain_text("has changed since")
    assert entries() == [kept]


def test_they_differ_is_undone(visit, stack, corpus):
    names = ["ترامب"] * 8 + ["ترمب"] * 5
    stack.add([f"قال الرئيس دونالد {name} إن الرسوم سترتفع {n} مرات." for n, name in enumerate(names)], corpus)
    page = visit("corpus", "&list=suggestions")
    button(page, "They differ").click()
    expect(page.get_by_text("No suggestions for now")).to_be_visible()
    undo(page)

    expect(page.locator(".rows li")).to_contain_text(["ترمب"])


def test_a_hidden_term_is_approved_again_when_it_is_shown_in_any_written_form(visit, decide):
    decide("approve", TERM)
    page = visit("corpus")
    button(page, f"Hide “{TERM}”").click()
    button(page, "Hidden").click()
    button(page, "Show again").click()
    button(page, "Terms").click()
    expect(button(page, f"Approve “{TERM}”")).to_have_attribute("aria-pressed", "true")

    page.get_by_role("searchbox", name="Find a term").fill("للقطاع الخاص")
    page.keyboard.press("Enter")
    expect(button(top_dialog(page), "Approve")).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_double_click_hides_one_term_and_its_undo_works(visit, articles, entries, is_slow):
    page = visit("corpus")
    first = page.locator(".terms .term").first.text_content()
    if is_slow:
        button(page, f"Hide “{first}”").click()
        expect(button(page, first)).to_have_count(0)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
    else:
        button(page, f"Hide “{first}”").dblclick()
    undo(page)

    expect(button(page, first)).to_be_visible()
    assert entries() == []


def test_merging_into_a_misspelt_or_hidden_term_asks_first(visit, visitor, decide, entries):
    visitor.expected.add(409)
    before, page = decide("reject", OTHER), visit("corpus")
    merge(page, button(page, f"Merge “{TERM}”"), OTHER)
    expect(top_dialog(page)).to_contain_text("both will be hidden")
    button(top_dialog(page), "Cancel").click()
    page.get_by_label("The preferred form").fill("القطاع الخاث")
    page.keyboard.press("Enter")
    expect(top_dialog(page)).to_contain_text("Check its spelling")
    assert entries() == before

    button(page, "Merge anyway").click()
    expect(button(page, "القطاع الخاث")).to_be_visible()
