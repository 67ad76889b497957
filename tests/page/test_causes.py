"""What the page says, and offers, when a request fails."""

import re

from playwright.sync_api import expect

from tests.page.browsing import button, plain, settled


def test_a_value_that_is_too_long_is_explained_in_arabic_with_its_limit(visit, visitor, corpus, articles):
    visitor.expected.add(422)
    page = settled(visit("analyse", language="ar"))
    page.evaluate(
        """async (corpus) => {
            const [{ call }, { attempt }] = await Promise.all(
                [import("./page/core/api.js"), import("./page/parts/notices.js")]);
            const json = { name: "x".repeat(201), query: "النفط" };
            await attempt(() => call("POST", `v1/corpora/${corpus}/watchlists`, { json }));
        }""",
        corpus,
    )
    notice = page.locator(".notice")

    assert "200" in plain(notice)
    assert not re.search("[A-Za-z]", plain(notice))
    notice.locator("summary").click()
    assert "name: it may have 200 characters" in plain(notice)


def test_a_request_that_hangs_ends_and_can_be_tried_again(visit):
    page = settled(visit("analyse"))
    page.clock.install()
    held = []
    page.route("**/v1/extract*", lambda route: held.append(route))
    with page.expect_request("**/v1/extract*"):
        button(page, "Economy").click()
    page.clock.fast_forward("02:01")

    expect(page.get_by_role("alert")).to_contain_text("took too long")
    page.unroute_all()
    button(page, "Try again").click()
    expect(page.locator(".phrases")).to_be_visible()


def test_a_link_to_an_unknown_corpus_leads_to_one_that_exists(visitor, stack, articles):
    page = visitor.open(f"{stack.url}/#/corpus?corpus=no-such-corpus")
    expect(page.locator(".caution")).to_contain_text("No corpus is named")
    page.locator(".caution").get_by_role("button").click()

    expect(settled(page).locator(".caution")).to_have_count(0)
    assert "no-such-corpus" not in page.url


def test_the_default_corpus_has_an_arabic_name(visitor, stack):
    page = visitor.open(f"{stack.url}/#/sources?corpus=default", language="ar")

    assert "default" not in plain(settled(page).locator("body"))
    assert "أرشيف «العام»" in plain(page.locator(".heading"))
