import csv
import io
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from mustalah.glossary.shapes import Decision
from tests.page.browsing import PHONE, button, downloaded, settled, top_dialog

TERM, OTHER = "القطاع الخاص", "الطاقة المتجددة"


@pytest.fixture
def ask(stack, corpus):
    return lambda path, **params: stack.http.get(f"/v1/corpora/{corpus}/{path}", params=params).json()["items"]


def expect_table(page, terms):
    assert terms
    expect(page.locator(".terms .term")).to_have_text([term["text"] for term in terms])


def test_the_table_follows_the_measure_and_filters_and_a_reload_keeps_them(visit, articles, ask):
    page = visit("corpus")
    expect_table(page, ask("terms"))
    chosen = {}
    for label, name, value in [
        ("Measure", "measure", "c-value"),
        ("Topic", "topic", "economy"),
        ("Kind", "kind", "term"),
    ]:
        page.get_by_role("combobox", name=label).select_option(value)
        expect_table(page, ask("terms", **(chosen := chosen | {name: value})))
    page.get_by_label("From").fill("2026-11-17")
    expect_table(page, ask("terms", **(chosen := chosen | {"since": "2026-11-17"})))
    page.get_by_role("combobox", name="Source").select_option("موقع العينة")
    expect_table(page, ask("terms", **(chosen := chosen | {"source": "موقع العينة"})))

    page.reload()
    expect_table(page, ask("terms", **chosen))
    expect(page.get_by_role("combobox", name="Topic")).to_have_value("economy")
    button(page, "Keyphrases").click()
    del chosen["measure"], chosen["kind"]
    expect_table(page, ask("keyphrases", **chosen))


def test_the_table_turns_its_pages(visit, articles, ask):
    terms = ask("terms", top=1000, measure="frequency")
    page = visit("corpus", "&measure=frequency")
    for start in (100, 200, 300):
        button(page, "Next").click()
        expect_table(page, terms[start : start + 100])
    button(page, "Previous").click()

    expect_table(page, terms[200:300])
    expect(page.locator("td.rank").first).to_have_text("201")
    page.reload()
    expect_table(page, terms[200:300])


def test_filters_that_leave_nothing_can_be_cleared(visit, articles, ask):
    page = visit("corpus", "&until=2001-01-01")
    button(page, "Clear the filters").click()

    expect_table(page, ask("terms"))
    expect(page.locator("input[type=date]").last).to_have_value("")


def test_a_link_to_an_unknown_topic_offers_a_way_out(visit, visitor, articles, ask):
    visitor.expected.add(422)
    page = visit("corpus", "&topic=astrology")
    page.locator(".state.failed").get_by_role("link").click()

    expect_table(page, ask("terms"))


def test_scores_are_labelled_with_their_measure(visit, articles):
    page = visit("corpus", "&measure=c-value")

    expect(page.locator("th.score")).to_have_text("C-value")
    expect(page.locator(".terms caption")).to_contain_text("frequency and length")


def test_a_finger_can_hit_every_control(visit, stack, corpus, articles):
    stack.client.decide(corpus, Decision("merge", [OTHER], TERM))
    page = visit("corpus", f"&term={TERM}", **PHONE)
    expect(button(page, f"Split off “{OTHER}”")).to_be_visible()
    small = """controls => controls.filter((one) => one.checkVisibility())
        .filter((one) => Math.min(one.offsetWidth, one.offsetHeight) < 40).map((one) => one.outerHTML)"""

    assert settled(page).locator(":is(main, dialog) :is(button, select, summary, textarea)").evaluate_all(small) == []


def test_an_export_holds_the_rows_that_a_search_shows(visit, articles, ask):
    page = visit("corpus")
    page.get_by_role("searchbox", name="Find a term").fill("الطاقه")
    found = [term["text"] for term in ask("terms", search="الطاقه", top=1000)]

    assert OTHER in found
    assert all("طاق" in text for text in found)
    expect(page.locator(".terms .term")).to_have_text(found)
    assert [row["text"] for row in csv.DictReader(io.StringIO(downloaded(page, button(page, "CSV"))))] == found


def test_a_link_to_a_term_shows_what_its_sender_saw(visit, visitor, stack, corpus):
    forms = ["الشركات الناشئة", "للشركات الناشئة", "بالشركات الناشئة", "شركات ناشئة", "الشركة الناشئة"]
    stack.add([f"تحدث التقرير عن دعم جديد، {form}." for form in forms], corpus)
    page = visit("corpus")
    page.get_by_role("searchbox", name="Find a term").fill("ناشئة")
    button(page, forms[0]).click()

    for shown in (page, visitor.open(page.url)):
        expect(shown.get_by_role("region", name="Written forms").locator(".chip")).to_have_count(4)
        expect(shown.get_by_role("region", name="Related terms").locator(".chip")).to_have_text(forms[-1:])
        expect(shown.locator(".search input")).to_have_value("ناشئة")
        expect(shown.locator(".terms .term")).to_have_text([forms[0], forms[-1]])


def test_filters_apply_only_where_they_show(visit, stack, corpus, articles, ask):
    stack.client.decide(corpus, Decision("approve", [TERM]))
    page = visit("corpus", f"&topic=sport&term={TERM}")
    expect(page.get_by_role("region", name="Counted under these filters")).to_contain_text("Sport")
    page.keyboard.press("Escape")
    button(page, "Glossary").click()
    button(page, TERM).click()

    expect(page.locator(".concordance mark")).to_have_count(len(ask("concordance", term=TERM)))
    expect(page.get_by_role("region", name="Counted under these filters")).to_have_count(0)


def test_exports_hold_the_table_as_filtered(visit, articles, ask):
    page = visit("corpus", "&topic=sport")
    terms = [term["text"] for term in ask("terms", topic="sport", top=1000)]

    assert [row["text"] for row in csv.DictReader(io.StringIO(downloaded(page, button(page, "CSV"))))] == terms
    assert [term.text for term in ElementTree.fromstring(downloaded(page, button(page, "TBX"))).iter("term")] == terms


def test_a_term_opens_its_variants_chart_concordance_and_documents(visit, articles, ask):
    [term] = [term for term in ask("terms") if term["text"] == TERM]
    page = visit("corpus")
    button(page, TERM).click()
    drawer = top_dialog(page)

    expect(drawer.get_by_role("region", name="Written forms").locator(".chip")).to_have_text(term["variants"])
    expect(drawer.locator(".usage")).to_contain_text(f"{term['frequency']} times")
    drawer.get_by_role("slider").press("Home")
    expect(drawer.locator(".readout")).to_contain_text("16 November 2026")
    expect(drawer.locator(".concordance mark")).to_have_text([line["match"] for line in ask("concordance", term=TERM)])
    drawer.get_by_label("Order of the lines").select_option("after")
    lines = ask("concordance", term=TERM, sort="after")
    expect(drawer.locator(".concordance .after")).to_have_text([line["after"] for line in lines])

    drawer.locator(".concordance button").first.click()
    expect(top_dialog(page).locator(".reading mark")).to_have_text([lines[0]["match"]])
    page.keyboard.press("Escape")
    button(drawer, "Documents").click()
    expect(drawer.locator(".summary h3")).to_have_text([one["title"] for one in ask("documents", term=TERM)])


def test_search_narrows_the_table_and_opens_any_written_form(visit, articles):
    page = visit("corpus")
    search = page.get_by_role("searchbox", name="Find a term")
    search.fill("الطاقه المتجدده")
    expect(page.locator(".terms .term").first).to_contain_text(OTHER)
    expect(button(page, TERM)).to_have_count(0)

    search.fill("وبالقطاع الخاص")
    search.press("Enter")
    expect(top_dialog(page).get_by_role("region", name="Written forms")).to_contain_text(TERM)
    page.reload()
    expect(top_dialog(page).locator(".concordance mark").first).to_contain_text("الخاص")


def test_an_approved_term_is_defined_and_exported(visit, articles):
    page = visit("corpus")
    approve = button(page, f"Approve “{TERM}”")
    approve.click()
    expect(approve).to_have_attribute("aria-pressed", "true")

    button(page, "Glossary").click()
    button(page, f"Define “{TERM}”").click()
    page.get_by_label("Definition").fill("ما لا تملكه الدولة من الاقتصاد")
    button(page, "Save").click()
    expect(page.locator(".rows li")).to_contain_text(["ما لا تملكه الدولة"])
    page.keyboard.press("Escape")
    [row] = csv.DictReader(io.StringIO(downloaded(page, button(page, "CSV"))))
    assert {TERM, "ما لا تملكه الدولة من الاقتصاد"} <= set(row.values())
    button(page, "Withdraw").click()
    expect(page.get_by_text("The glossary is empty")).to_be_visible()


def test_hiding_a_term_is_undone_at_once_or_later(visit, articles):
    page = visit("corpus")
    button(page, f"Hide “{TERM}”").click()
    expect(button(page, TERM)).to_have_count(0)
    button(page, "Undo").click()

    button(page, f"Hide “{TERM}”").click()
    button(page, "Hidden").click()
    button(page, "Show again").click()
    expect(page.get_by_text("Nothing is hidden")).to_be_visible()
    button(page, "Terms").click()
    expect(button(page, TERM)).to_be_visible()


def test_merged_terms_count_as_one_until_they_are_split(visit, articles, ask):
    counts = {term["text"]: term["frequency"] for term in ask("terms")}
    page = visit("corpus")
    button(page, f"Merge “{OTHER}”").click()
    page.get_by_label("The preferred form").fill(TERM)
    page.keyboard.press("Enter")

    count = page.get_by_role("row").filter(has=button(page, TERM)).locator(".count").first
    expect(count).to_have_text(str(counts[TERM] + counts[OTHER]))
    button(page, TERM).click()
    button(page, f"Split off “{OTHER}”").click()
    expect(count).to_have_text(str(counts[TERM]))


def test_a_suggested_merge_takes_one_click(visit, stack, corpus, ask):
    names = ["ترامب"] * 8 + ["ترمب"] * 5
    texts = [f"قال الرئيس الأمريكي دونالد {name} إن الرسوم سترتفع {n} مرات." for n, name in enumerate(names)]
    stack.add(texts, corpus)
    page = visit("corpus", "&list=suggestions")
    button(page.locator(".rows li").filter(has_text="ترمب").first, "Merge").click()

    expect(page.locator(".notice")).to_contain_text("now counts as")
    assert "ترمب" in ask("glossary")[0]["aliases"][0]


def test_an_empty_corpus_leads_to_sources(visit):
    page = visit("corpus")
    page.get_by_role("link", name="Add files or feeds").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Sources")


def test_a_query_narrows_the_articles_their_facets_and_the_terms(visit, articles, ask):
    page = visit("corpus", "&list=articles")
    query = f'"{TERM}"'
    found = ask("documents", q=query)
    page.get_by_label("Articles that mention").fill(query)
    page.keyboard.press("Enter")

    expect(page.locator(".articles .total")).to_have_text(f"{len(found)} articles")
    expect(page.locator(".snippet")).to_have_text([hit["snippet"] for hit in found if hit["matches"]])
    expect(page.locator(".snippet mark").first).to_contain_text("قطاع الخاص")
    expect(page.get_by_role("combobox", name="Topic").locator("option")).to_have_count(
        len({hit["topic"] for hit in found}) + 1
    )
    rows = csv.DictReader(io.StringIO(downloaded(page, button(page, "CSV"))))
    assert [row["id"] for row in rows] == [hit["id"] for hit in found]
    button(page, "Terms").click()
    expect_table(page, ask("terms", q=query))
