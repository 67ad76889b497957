import os
import signal

import pytest
from playwright.sync_api import expect

from tests.articles import ARTICLES, ARTICLES_PATH
from tests.feeds.site import Site
from tests.page.browsing import button, top_dialog, upload
from tests.readers.files import delimited, item, rss

FEED = f"""<rss version="2.0"><channel><title>صحيفة المثال</title>
<item><guid>1</guid><title>{ARTICLES[0].title}</title><description>{ARTICLES[0].text}</description></item>
</channel></rss>"""


def follow(page, url):
    page.get_by_label("Address of a feed").fill(url)
    button(page, "Follow").click()


def test_feeds_are_added_show_their_health_and_are_removed(visit, visitor, stack, corpus):
    visitor.expected.add(422)
    page = visit("sources")
    with Site() as site:
        follow(page, site.url.replace("http", "ftp"))
        expect(page.locator(".add-feed").get_by_role("alert")).to_contain_text("url:")
        follow(page, site.put("/rss", FEED))
        working = page.locator(".feeds li").filter(has_text="صحيفة المثال")
        expect(working).to_contain_text("Working")
        expect(working).to_contain_text("1 article")
        follow(page, f"{site.url}/gone")
        expect(page.locator(".feeds li").first).to_contain_text("Failing")
        expect(page.locator(".feeds li").first).to_contain_text("404")
        site.put("/rss", rss(item(ARTICLES[1], site.put("/wall", "<html>Log in"), summary="ملخص")))
        stack.client.add_feed(f"{site.url}/rss", corpus, 0.2)
        expect(working).to_contain_text("Pages that were not the article: 1")
        site.put("/rss", status=410)
        expect(working).to_contain_text("Withdrawn")

        button(page, "Remove “صحيفة المثال”").click()
        button(top_dialog(page), "Cancel").click()
        for left in (1, 0):
            page.locator(".feeds li").first.get_by_role("button").click()
            button(top_dialog(page), "Remove").click()
            expect(page.locator(".feeds li")).to_have_count(left)
    assert stack.http.get("/v1/feeds", params={"corpus": corpus}).json()["items"] == []


def test_an_upload_shows_its_progress_and_its_failures(visit, stack, corpus):
    page = visit("sources")
    tagging = stack.signal("tagging", signal.SIGSTOP)
    try:
        page.locator("input[type=file]").set_input_files(upload("week.jsonl", ARTICLES_PATH.read_bytes() + b"{oops\n"))
        expect(page.locator(".jobs").get_by_role("progressbar")).to_have_attribute("max", str(len(ARTICLES) + 1))
    finally:
        os.kill(tagging, signal.SIGCONT)

    expect(page.locator(".jobs li")).to_contain_text([f"Added {len(ARTICLES)} of {len(ARTICLES) + 1}"])
    page.reload()
    button(page, "1 failed").click()
    expect(top_dialog(page).locator(".failures li")).to_contain_text([str(len(ARTICLES) + 1)])
    page.keyboard.press("Escape")
    page.get_by_role("link", name="See the terms").click()
    expect(page.locator(".heading")).to_contain_text(f"{len(ARTICLES)} documents")


def test_another_clients_job_is_listed_and_followed_to_its_end(visit, stack, corpus):
    tagging = stack.signal("tagging", signal.SIGSTOP)
    try:
        job = stack.client.submit_job(ARTICLES[:2], corpus)
        stack.client.submit_job(ARTICLES[:1], f"{corpus}-other")
        assert [one["id"] for one in stack.http.get("/v1/jobs", params={"corpus": corpus}).json()["items"]] == [job.id]
        page = visit("sources")
        expect(page.locator(".jobs li")).to_contain_text(["Added 0 of 2"])
    finally:
        os.kill(tagging, signal.SIGCONT)

    expect(page.locator(".jobs li")).to_contain_text(["Added 2 of 2"])
    assert stack.http.get("/v1/jobs", params={"corpus": corpus}).json() == {"items": [], "next": None}


@pytest.mark.parametrize("reloaded", [False, True])
def test_an_upload_shows_what_it_changed_and_offers_to_replace_on_a_clash(visit, stack, corpus, reloaded):
    texts = [article.text for article in ARTICLES[:4]]
    stack.add([{"id": "1", "title": "أ", "text": texts[0]}, {"id": "2", "title": "ب", "text": texts[1]}], corpus)
    rows = [["1", "أ", texts[0], ""], ["2", "ج", texts[2], ""], ["3", "د", texts[3], "never"]]
    table = upload("feb.csv", delimited([["id", "title", "text", "published"], *rows]).encode())
    page = visit("sources")
    page.locator("input[type=file]").set_input_files(table)
    job = page.locator(".jobs li").first
    for shown in ("Added 1 of 3", "1 unchanged", "never", "1 failed"):
        expect(job).to_contain_text(shown)

    if reloaded:
        page.reload()
    button(job, "1 failed").click()
    if reloaded:
        top_dialog(page).locator("input[type=file]").set_input_files(table)
    else:
        button(top_dialog(page), "Replace them").click()
    for shown in ("1 replaced", "2 unchanged"):
        expect(job).to_contain_text(shown)
    assert stack.http.get(f"/v1/corpora/{corpus}/documents/2").json()["title"] == "ج"


@pytest.mark.parametrize("path", ["corpora", "terms?*"])
def test_partial_figures_are_marked_until_reindexing_is_done(visit, articles, path):
    def as_if_reindexing(route):
        answer = route.fetch().json()
        stale = {"items": [{**item, "stale": 1} for item in answer["items"]]}
        route.fulfill(json=answer | (stale if path == "corpora" else {"partial": True}))

    page = visit("corpus")
    expect(page.locator(".terms")).to_be_visible()
    expect(page.locator(".partial")).to_be_hidden()
    page.route(f"**/{path}", as_if_reindexing)
    page.reload()
    expect(page.locator(".partial")).to_contain_text("being reindexed")
    page.unroute_all(behavior="wait")
    button(page, "Show the full figures").click()
    expect(page.locator(".partial")).to_be_hidden()


def test_an_unreadable_upload_names_the_cause(visit, visitor):
    visitor.expected.add(422)
    page = visit("sources")
    page.locator("input[type=file]").set_input_files(upload("scan.pdf", b"%PDF-1.7"))

    expect(page.get_by_role("alert")).to_contain_text("scan.pdf")


def test_a_new_corpus_becomes_the_current_one(visit, stack, corpus):
    page = visit("sources")
    button(page, "New corpus").click()
    page.get_by_label("Name").fill(f"أخبار-{corpus}")
    button(page, "Create").click()

    expect(page.get_by_role("combobox", name="Corpus")).to_have_value(f"أخبار-{corpus}")
    assert stack.client.corpus(f"أخبار-{corpus}").documents == 0
