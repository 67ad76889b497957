"""Text stays text, and the browser is told to run nothing but the page's own files."""

from xml.sax.saxutils import escape

import pytest
from playwright.sync_api import expect

from tests.articles import ARTICLES
from tests.feeds.site import Site
from tests.page.browsing import PHONE, button, is_too_wide, settled, top_dialog, upload

IMAGE = """"'><img id=planted src=x onerror=alert(1)>"""
MARKUP = f"{IMAGE}<script>alert(2)</script>"
TERM = "القطاع الخاص"


def expect_as_text(locator, markup=MARKUP):
    expect(locator.first).to_contain_text(markup)
    expect(locator.page.locator("#planted, body script")).to_have_count(0)
    assert not is_too_wide(locator.page)


def test_markup_stays_text_wherever_it_is_shown(visit, stack, corpus):
    document = dict.fromkeys(("id", "title", "source", "topic"), MARKUP)
    # A snippet is a sentence: a script ends it, and a tag is in it only between words.
    text = f"{TERM} {IMAGE} ينمو {MARKUP} {'x' * 300}\n{ARTICLES[0].text}"
    stack.add([document | {"text": text, "url": "javascript:alert(3)"}], corpus)
    path = f"/v1/corpora/{corpus}"
    stack.http.post(f"{path}/watchlists", json={"name": MARKUP, "query": "النفط"}).raise_for_status()
    definition = {"action": "approve", "terms": [TERM], "definition": MARKUP}
    stack.http.post(f"{path}/glossary", json=definition).raise_for_status()

    page = settled(visit("live", **PHONE))
    page.locator(".story h3 button").click()
    for shown in (".story h3", ".coverage", ".mix", ".watchlists"):
        expect_as_text(page.locator(shown))
    page.goto(f"{stack.url}/#/search?corpus={corpus}&q={TERM}")
    for shown in (".summary h3", ".byline", ".facet"):
        expect_as_text(page.locator(shown))
    expect_as_text(page.locator(".snippet"), IMAGE)
    page.locator(".summary h3 button").click()
    expect_as_text(top_dialog(page).locator(".reading .text"))
    expect(top_dialog(page).get_by_role("link")).to_have_count(0)

    page.goto(f"{stack.url}/#/corpus?corpus={corpus}&term={TERM}")
    for shown in (".filters", ".concordance"):
        expect_as_text(page.locator(shown))
    expect(page.get_by_label("Definition")).to_have_value(MARKUP)
    page.goto(f"{stack.url}/#/corpus?corpus={corpus}&list=approved")
    expect_as_text(page.locator(".written"))

    page.goto(f"{stack.url}/#/analyse?corpus={corpus}")
    page.locator("textarea").fill(text)
    button(page, "Analyse").click()
    expect(page.locator("mark").first).to_be_visible()
    expect_as_text(page.locator(".reading"))


def test_markup_in_a_feed_a_file_name_or_the_address_stays_text(visit, stack, corpus):
    page = visit("sources", **PHONE)
    page.locator(".drop-zone input").set_input_files(upload(MARKUP.replace("/", "") + ".txt", TERM.encode()))
    expect(page.locator(".jobs")).to_contain_text("<img id=planted")
    with Site() as site:
        feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><title type="text">{escape(MARKUP)}</title></feed>'
        added = stack.http.post("/v1/feeds", json={"url": site.put("/atom", feed), "corpus": corpus}).json()
        title = stack.http.get(f"/v1/feeds/{added['id']}", params={"wait": 60}).json()["title"]
        expect(page.locator(".feeds strong")).to_have_text(title)
        stack.http.delete(f"/v1/feeds/{added['id']}")
    expect(page.locator("#planted")).to_have_count(0)

    page.goto(f"{stack.url}/#/corpus?corpus={MARKUP}")
    expect_as_text(page.locator(".picker"))


def test_the_browser_refuses_markup_inline_scripts_and_other_hosts(visit, visitor):
    page = settled(visit("analyse"))
    with Site() as elsewhere:
        outcomes = page.evaluate(
            """(url) => Promise.allSettled([
                (async () => { document.body.innerHTML = "<b>"; })(),
                (async () => { document.createElement("script").text = "alert(1)"; })(),
                fetch(url, { mode: "no-cors" }),
            ]).then((all) => all.map((one) => one.status))""",
            elsewhere.put("/"),
        )
    assert outcomes == ["rejected"] * 3
    assert elsewhere.visits == []
    # This also shows that the other tests would notice a violation.
    assert any("Content Security Policy" in fault for fault in visitor.faults)
    visitor.faults.clear()


@pytest.mark.parametrize("path", ["/", "/docs", "/page/index.html", "/page/main.js", "/page/icon.svg"])
def test_every_file_carries_the_policy_and_is_revalidated(stack, path):
    response = stack.http.get(path)
    policy = response.headers["content-security-policy"]

    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    assert "frame-ancestors 'none'" in policy
    assert stack.http.get(path, headers={"if-none-match": response.headers["etag"]}).status_code == 304


@pytest.mark.parametrize("path", ["%2e%2e/guard.py", "..%2fguard.py", "", "core", "%00", "x" * 5000])
def test_nothing_but_the_pages_files_is_served(stack, path):
    assert stack.http.get(f"/page/{path}").status_code == 404
