"""A stack with a key, and one that fails."""

import os
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

from tests.articles import ARTICLES, ARTICLES_PATH
from tests.page.browsing import PHONE, button, downloaded, settled, top_dialog
from tests.stack import Stack, until

KEY = "a-key-for-the-newsroom"


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    paths = [str(Path(__file__).parents[1] / "chaos" / "faults"), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = {"PYTHONPATH": os.pathsep.join(paths), "FAULTS_FILE": str(folder / "faults")}
    with Stack(folder, environment=environment, api_key=KEY) as running:
        yield running


@pytest.fixture(autouse=True)
def refusals(visitor):
    visitor.expected.add(401)


def enter(page, key=KEY):
    top_dialog(page).get_by_label("Key", exact=True).fill(key)
    page.keyboard.press("Enter")
    return page


def test_the_key_is_asked_for_and_goes_with_uploads_events_and_downloads(visit, stack, corpus):
    page = visit("sources")
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    enter(page, "wrong")
    expect(top_dialog(page).get_by_role("alert")).to_contain_text("That key is wrong")
    enter(page)

    page.locator(".drop-zone input").set_input_files(ARTICLES_PATH)
    page.get_by_role("link", name="See the terms").click()
    assert "القطاع الخاص" in downloaded(page, button(page, "CSV"))
    page.get_by_role("link", name="Live").click()
    button(page, "Latest articles").click()
    expect(page.locator(".summary")).to_have_count(len(ARTICLES))
    stack.add([{"title": "خبر عاجل", "text": ARTICLES[0].text}], corpus)
    expect(page.locator(".summary h3").first).to_have_text("خبر عاجل")
    assert not [address for address in addresses if KEY in address]


def test_the_key_lasts_for_the_tab_unless_it_is_to_be_remembered(visit):
    page = settled(enter(visit("analyse")))
    page.reload()
    settled(page)
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Remember it").check()
    settled(enter(other))

    third = page.context.new_page()
    third.goto(page.url)
    button(third, "Sign out and forget the key").click()
    expect(top_dialog(third)).to_contain_text("Access key")
    assert KEY not in third.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_signing_out_holds_in_other_tabs(visit, articles):
    page = settled(enter(visit("corpus")))
    other, away = page.context.new_page(), page.context.new_page()
    for tab in (other, away):
        tab.goto(page.url)
        expect(enter(tab).locator(".terms")).to_be_visible()
    away.goto("about:blank")

    button(page, "Sign out and forget the key").click()
    away.goto(other.url)
    for tab in (other, away):
        expect(top_dialog(tab)).to_contain_text("Access key")
        expect(tab.locator(".terms")).to_have_count(0)
    expect(enter(other).locator(".terms")).to_be_visible()


# A browser may drop a cached page that is sent a message. The second case is one that doesn't.
@pytest.mark.parametrize("script", ["", "BroadcastChannel.prototype.postMessage = () => {}"])
def test_signing_out_holds_through_the_back_forward_cache(visit, stack, articles, script):
    page = settled(enter(visit("corpus")))
    page.context.add_init_script(script)

    def leave_and_come_back(meanwhile):
        page.evaluate("window.cached = true")
        page.goto(f"{stack.url}/?again#/analyse")
        meanwhile(settled(page))
        page.evaluate("history.back()")

    leave_and_come_back(lambda _: None)
    until(lambda: holds(page, "window.cached && !!document.querySelector('.terms')"), "the cached page", 60)
    leave_and_come_back(lambda _: (button(page, "Sign out and forget the key").click(), top_dialog(page).wait_for()))
    asks = "!location.search && !!document.querySelector('dialog[open]') && !document.querySelector('.terms')"
    until(lambda: holds(page, asks), "the prompt", 60)


def holds(page, condition):
    """Asked past Playwright, which loses track of a page that comes from the back-forward cache."""
    with suppress(Error):
        answer = page.context.new_cdp_session(page).send("Runtime.evaluate", {"expression": condition})
        return answer["result"].get("value")


def test_the_prompt_changes_language_and_signing_out_forgets_the_text(visit):
    page = visit("analyse", language="ar")
    button(top_dialog(page), "English").click()
    enter(page).locator("textarea").fill("خبر لم ينشر")
    button(page, "Sign out and forget the key").click()

    expect(enter(page).locator("textarea")).to_have_value("")


def test_a_dismissed_prompt_can_be_brought_back(visit):
    page = visit("analyse")
    button(top_dialog(page), "Close").click()
    button(page, "Enter the key").click()

    expect(enter(page).locator("textarea")).to_be_visible()


def test_the_reference_is_open_and_asks_for_the_key_to_send(visitor, stack):
    page = visitor.open(f"{stack.url}/docs#list_corpora")
    button(page, "Send").click()
    enter(page)

    expect(page.locator(".output")).to_contain_text("200 OK")
    expect(page.locator(".trial")).not_to_contain_text(KEY)


def test_a_failed_document_is_listed_and_tried_again(visit, stack, corpus):
    fault = Path(stack.environment["FAULTS_FILE"])
    fault.touch()
    stack.add([{"id": "raise-tagging", "text": ARTICLES[0].text}], corpus)
    fault.unlink()
    page = enter(visit("sources"))
    failures = page.get_by_role("region", name="Failed documents")

    expect(failures).to_contain_text("raise-tagging")
    button(failures, "Try again").click()
    expect(page.locator(".jobs")).to_contain_text("Added 1 of 1")
    expect(failures).to_have_count(0)


def test_an_outage_is_explained_and_the_page_recovers(visit, visitor, stack, corpus, articles):
    visitor.expected |= {0, 503}
    live, table = settled(enter(visit("live", "&list=articles"))), settled(enter(visit("corpus")))
    stack.stop()
    try:
        expect(live.locator(".news > header")).to_contain_text("Reconnecting")
        table.get_by_role("combobox", name="Measure").select_option("frequency")
        expect(table.get_by_role("alert")).to_contain_text("The server can't be reached")
    finally:
        stack.start()

    stack.add([{"title": "بعد العودة", "text": articles[0].text, "published": "2026-11-19"}], corpus)
    expect(live.locator(".summary h3").first).to_have_text("بعد العودة")
    button(table, "Try again").click()
    expect(table.locator(".terms")).to_be_visible()


def test_articles_that_came_while_the_stream_was_down_are_all_shown_and_counted(visit, visitor, stack, corpus):
    visitor.expected |= {0, 503}
    stack.add(ARTICLES[:1], corpus)
    page = settled(enter(visit("live", "&list=articles")))
    status = page.locator(".news > header")
    expect(status).to_contain_text("Connected")
    # The stream ends with the gateway, and the page then can't open another until the articles are in.
    page.route("**/events*", lambda route: route.abort())
    stack.signal("gateway")
    expect(status).to_contain_text("Reconnecting")
    stack.wait_until_ready()
    stack.add([{"title": f"خبر {n}", "text": f"{ARTICLES[1].text} {n}"} for n in range(40)], corpus)
    page.unroute("**/events*")

    expect(status).to_contain_text("40 new")
    expect(page.locator(".summary h3")).to_have_text([*(f"خبر {n}" for n in range(39, -1, -1)), ARTICLES[0].title])


@pytest.mark.parametrize("language", ["ar", "en"])
def test_a_phone_with_a_key_has_room_for_the_corpus_chooser(visit, articles, language):
    page = visit("live", language=language, **PHONE)
    page.locator("dialog[open] input[type=password]").fill(KEY)
    page.keyboard.press("Enter")

    assert settled(page).locator(".picker select").bounding_box()["width"] >= 130
    expect(page.get_by_role("searchbox")).to_be_in_viewport(ratio=1)
