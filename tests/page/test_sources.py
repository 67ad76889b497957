import os
import signal

import pytest
from playwright.sync_api import expect

from tests.articles import ARTICLES, ARTICLES_PATH
from tests.feeds.site import Site
from tests.page.browsing import button, plain, top_dialog, upload
from tests.readers.files import delimited, item, rss

FEED = f"""<rss version="2.0"><channel><title>صحيفة المثال</title>
<item><guid>1</guid><title>{ARTICLES[0].title}</title><description>{ARTICLES[0].text}</description></item>
</channel></rss>"""
FILES = ".drop-zone input"


def follow(page, url):
    page.get_by_label("Address of a feed").fill(url)
    button(page, "Follow").click()


def test_feeds_are_added_show_their_health_and_are_removed(visit, visitor, stack, corpus):
    visitor.expected.add(422)
    page = visit("sources")
    with Site() as site:
        follow(page, site.url.replace("http", "ftp"))
        expect(page.locator(".add-feed").get_by_role("alert")).to_contain_text("isn't a web address")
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
            page.locator(".feeds li").first.get_by_role("button", name="Remove").click()
            button(top_dialog(page), "Remove").click()
            expect(page.locator(".feeds li")).to_have_count(left)
    assert stack.http.get("/v1/feeds", params={"corpus": corpus}).json()["items"] == []


def test_an_upload_shows_its_progress_and_its_failures(visit, stack, corpus):
    page = visit("sources")
    tagging = stack.signal("tagging", signal.SIGSTOP)
    try:
        page.locator(FILES).set_input_files(upload("week.jsonl", ARTICLES_PATH.read_bytes() + b"{oops\n"))
        expect(page.locator(".jobs").get_by_role("progressbar")).to_have_attribute("max", str(len(ARTICLES) + 1))
    finally:
        os.kill(tagging, signal.SIGCONT)

    expect(page.locator(".jobs li")).to_contain_text([f"Added {len(ARTICLES)} of {len(ARTICLES) + 1}"])
    page.reload()
    button(page, "1 refused").click()
    expect(top_dialog(page).locator(".failures li")).to_contain_text(["This row is damaged"])
    assert f"week.jsonl, row {len(ARTICLES) + 1}" in plain(top_dialog(page))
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


@pytest.mark.parametrize("elsewhere", [False, True])
def test_an_upload_is_shown_row_by_row_in_any_browser_and_offers_to_replace(visit, stack, corpus, elsewhere):
    texts = [article.text for article in ARTICLES[:5]]
    stack.add(
        [{"id": str(n), "title": title, "text": texts[n - 1]} for n, title in ((1, "أ"), (2, "ب"), (5, "هـ"))], corpus
    )
    rows = [["1", "أ", texts[0], ""], ["2", "ج", texts[2], ""], ["3", "د", texts[3], "never"], ["5", "هـ", "نص", ""]]
    table = upload("feb.csv", delimited([["id", "title", "text", "published"], *rows]).encode())
    page = visit("sources")
    page.locator(FILES).set_input_files(table)
    expect(page.locator(".jobs li").first).to_contain_text("Done")
    if elsewhere:
        page = visit("sources")
    button(page, "Added 1 of 4").click()

    for kind, row, shown in (
        ("Added 1 of 4", 4, "د"),
        ("1 unchanged", 2, "أ"),
        ("1 with a warning", 4, "The date can't be read"),
        ("1 replaced", 5, "هـ"),
        ("1 refused", 3, "Another article in the corpus has this id"),
    ):
        button(top_dialog(page), kind).click()
        listed = top_dialog(page).locator(".failures > li")
        expect(listed).to_contain_text([shown])
        assert plain(listed).startswith(f"feb.csv, row {row}")
    button(top_dialog(page), "Replace them").click()
    if elsewhere:
        top_dialog(page).locator("input[type=file]").set_input_files(table)
    for shown in ("3 unchanged", "1 replaced"):
        expect(page.locator(".jobs > li").first).to_contain_text(shown)
    assert stack.http.get(f"/v1/corpora/{corpus}/documents/2").json()["title"] == "ج"


@pytest.mark.parametrize("others", [[], [upload("b.txt", ARTICLES[1].text.encode())]], ids=["alone", "among others"])
def test_an_upload_offers_the_columns_of_a_table_whose_text_is_not_found(visit, visitor, stack, corpus, others):
    visitor.expected.add(422)
    page = visit("sources")
    table = delimited([["id", "writeup"], ["a1", ARTICLES[0].text]])
    page.locator(FILES).set_input_files([upload("a.csv", table.encode()), *others])
    if others:
        button(page, "1 refused").click()
    button(page, "Use these columns").click()

    expect(page.locator(".jobs > li").first).to_contain_text("Added 1 of 1")
    assert stack.http.get(f"/v1/corpora/{corpus}/documents/a1").json()["text"] == ARTICLES[0].text


def test_an_old_archive_gets_its_dates_and_outlets_and_links_are_not_taken_for_texts(visit, visitor, stack, corpus):
    visitor.expected.add(422)
    rows = [[one.id, one.title, one.text, "27/07/2015", "الرياض", "https://a.example/1"] for one in ARTICLES[:3]]
    page = visit("sources")
    table = delimited([["id", "أ", "ب", "ج", "د", "url"], *rows])
    page.locator(FILES).set_input_files(upload("a.csv", table.encode()))
    expect(page.locator(".column-choice option:checked")).to_have_text(["ب", "أ", "ج", "د"])
    expect(page.locator(".sample")).to_contain_text([ARTICLES[0].text[:30], ARTICLES[0].title, "27/07/2015", "الرياض"])
    page.get_by_label("Text column").select_option(label="url")
    button(page, "Use these columns").click()
    expect(top_dialog(page)).to_contain_text("No Arabic")
    button(top_dialog(page), "Cancel").click()
    page.get_by_label("Text column").select_option(label="ب")
    button(page, "Use these columns").click()

    expect(page.locator(".jobs > li")).to_contain_text(["Added 3 of 3"])
    stored = stack.http.get(f"/v1/corpora/{corpus}/documents/{ARTICLES[0].id}").json()
    assert (stored["title"], stored["published"][:10], stored["source"]) == (ARTICLES[0].title, "2015-07-27", "الرياض")


def test_unread_dates_are_warned_of_and_what_the_upload_added_can_be_removed(visit, stack, corpus):
    stack.add(ARTICLES[:1], corpus)
    rows = [[one.id, one.title, one.text, "2015-07-27"] for one in ARTICLES[:4]]
    page = visit("sources")
    page.locator(FILES).set_input_files(upload("a.csv", delimited([["id", "title", "text", "صدر"], *rows]).encode()))
    expect(page.locator(".jobs .warnings")).to_contain_text("count as today's news")
    expect(page.locator(".jobs > li")).to_contain_text(["Done"])
    stack.add([{"id": ARTICLES[1].id, "text": ARTICLES[5].text}], corpus)
    button(page, "Remove what it added").click()
    button(top_dialog(page), "Remove").click()

    expect(page.locator(".jobs")).to_contain_text("2 removed")
    left = stack.http.get(f"/v1/corpora/{corpus}/documents").json()["items"]
    assert {one["id"] for one in left} == {one.id for one in ARTICLES[:2]}


def test_an_english_title_runs_left_to_right_around_an_arabic_file_name(visit):
    page = visit("sources")
    page.locator(FILES).set_input_files([upload(name, name.encode()) for name in ("خبر.txt", "تقرير.txt")])

    expect(page.locator(".jobs strong bdi")).to_have_css("direction", "ltr")


def test_a_feed_says_why_it_fails_and_is_checked_edited_and_not_reset(visit, stack, corpus):
    page = visit("sources")
    with Site() as site:
        page.get_by_role("combobox", name="Check").select_option("3600")
        follow(page, site.put("/rss", status=503))
        feed = page.locator(".feeds li")
        expect(feed).to_contain_text("The site is down for now")
        site.put("/rss", FEED)
        feed.get_by_role("button", name="now").click()
        expect(page.locator(".notice")).to_contain_text("It is working")
        expect(feed).to_contain_text("1 article")

        page.get_by_role("combobox", name="Check").select_option("300")
        follow(page, f"{site.url}/rss")
        expect(page.locator(".notice")).to_contain_text("You already follow")
        assert [one.interval for one in stack.client.feeds(corpus)] == [3600]

        feed.get_by_role("button", name="Edit").click()
        top_dialog(page).get_by_label("Address").fill(f"{site.url}/other")
        top_dialog(page).get_by_role("combobox").select_option("900")
        button(top_dialog(page), "Save").click()
        expect(feed).to_contain_text("Nothing is at this address")
        [changed] = stack.client.feeds(corpus)
        assert (changed.url, changed.interval) == (f"{site.url}/other", 900)
        stack.client.remove_feed(changed.id)


@pytest.mark.parametrize("chooser", ["header input[type=file]", FILES])
def test_opml_adds_the_new_feeds_and_names_the_refused(visit, stack, corpus, chooser):
    page = visit("sources")
    with Site() as site:
        known = stack.client.add_feed(site.put("/known", FEED), corpus, 7200)
        urls = known.url, f"{site.url}/missing", "ftp://news.example/rss", "not a url"
        outlines = "".join(f'<outline text="الغائبة" xmlUrl="{url}"/>' for url in urls)
        page.locator(chooser).set_input_files(upload("a.opml", f"<opml><body>{outlines}</body></opml>".encode()))

        report = page.locator(".import-report")
        for shown in ("Feeds added: 1. Already followed: 1. Refused: 2.", *urls[2:], "isn't a web address"):
            expect(report).to_contain_text(shown)
        expect(page.locator(".feeds li")).to_have_count(2)
        expect(page.locator(".feeds li").filter(has_text="Failing")).to_contain_text("الغائبة")
        page.get_by_role("link", name="Live").click()
        page.get_by_role("link", name="1 feed is failing").click()
        expect(page.locator(".feeds li")).to_have_count(2)
        assert {one.url: one.interval for one in stack.client.feeds(corpus)} == {urls[0]: 7200, urls[1]: 300}
        for one in stack.client.feeds(corpus):
            stack.client.remove_feed(one.id)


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
    page.locator(FILES).set_input_files(upload("scan.pdf", b"%PDF-1.7"))

    expect(page.get_by_role("alert")).to_contain_text("scan.pdf")
    expect(page.get_by_role("alert")).to_contain_text("The file is damaged")


def test_a_new_corpus_becomes_the_current_one(visit, stack, corpus):
    page = visit("sources")
    button(page, "New corpus").click()
    page.get_by_label("Name").fill(f"أخبار-{corpus}")
    button(page, "Create").click()

    expect(page.get_by_role("combobox", name="Corpus")).to_have_value(f"أخبار-{corpus}")
    assert stack.client.corpus(f"أخبار-{corpus}").documents == 0
