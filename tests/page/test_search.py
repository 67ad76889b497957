"""The search box and its results."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.browsing import VIEWS, button, downloaded, settled, top_dialog

QUERY = '"ميناء المرجان"'


def search(page, query):
    page.get_by_role("search").get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")


@pytest.mark.parametrize("view", VIEWS)
def test_the_box_is_in_every_view(visit_day, view):
    page = settled(visit_day(view))
    page.keyboard.press("/")
    page.keyboard.insert_text(QUERY)
    page.keyboard.press("Enter")
    expect(page.locator(".heading p")).to_have_text("8 articles")


def test_results_have_snippets_a_chart_and_folded_reprints(visit_day, stack, day):
    folded = stack.http.get(f"{day}/documents", params={"q": QUERY, "fold": True}).json()["items"]
    page = visit_day("search", f"&q={QUERY}")
    expect(page.locator(".summary h3")).to_have_text([one["title"] for one in folded])
    expect(page.locator(".snippet")).to_have_text([one["snippet"] for one in folded])
    assert {mark.removeprefix("ب").removeprefix("ل") for mark in page.locator(".summary mark").all_inner_texts()} == {
        "ميناء المرجان"
    }
    expect(page.locator(".timeline")).to_contain_text(re.compile(r"\d:\d\d"))

    assert len(folded) < 8
    for unfold in page.locator(".reprints > button").all():
        unfold.click()
    expect(page.locator(".coverage li")).to_have_count(8 - len(folded))
    assert downloaded(page, button(page, "CSV")).count("port-") >= 8


def test_a_facet_narrows_and_back_undoes_it(visit_day):
    page = visit_day("search", f"&q={QUERY}")
    total = page.locator(".heading p")
    page.get_by_role("link", name="قناة التجربة 2").click()
    expect(total).to_have_text("2 articles")
    search(page, f"{QUERY} AND يروون")
    expect(total).to_have_text("1 article")
    page.go_back()
    expect(total).to_have_text("2 articles")
    page.locator(".applied a").click()
    expect(total).to_have_text("8 articles")

    page.get_by_label("From").fill("2026-11-21")
    button(page, "Apply").click()
    expect(page.get_by_text("No articles match")).to_be_visible()


def test_the_facets_add_up_to_the_total(visit, stack, corpus):
    stack.add([{"text": "ارتفعت أسعار النفط", "topic": "نفط", "source": "الوكالة"}, "Hello there"], corpus)
    expect(visit("search").locator(".facet li")).to_have_text(["نفط1", "No topic1", "الوكالة1", "No outlet1"])


def test_a_search_is_saved_as_a_watchlist_with_its_filters(visit_day):
    page = visit_day("search", f"&q={QUERY} OR الفائدة&source=قناة التجربة")
    expect(page.locator(".heading p")).to_have_text("3 articles")
    button(page, "Save as a watchlist").click()
    button(top_dialog(page), "Save").click()

    button(page, "Latest articles").click()
    expect(page.locator(".news .total")).to_contain_text("3 articles")


def test_a_malformed_query_is_explained_once_and_can_be_mended(visit_day, visitor):
    visitor.expected.add(422)
    page = visit_day("search", "&q=(الفائدة")
    expect(page.locator("main").get_by_role("alert")).to_have_count(1)
    expect(page.get_by_role("searchbox")).to_have_value("(الفائدة")
    search(page, "الفائدة -الذهب")
    expect(page.locator("main").get_by_role("alert")).to_contain_text("To leave a word out, write NOT")
    search(page, "(الفائدة)")
    expect(page.locator(".heading p")).to_have_text("5 articles")
