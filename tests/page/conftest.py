import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.articles import ARTICLES, DAY
from tests.page.browsing import PATIENCE_MS, Visitor

# Without these, Chromium calls its makers' hosts.
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]

expect.set_options(timeout=PATIENCE_MS)


# Not for the session: Playwright holds this thread's event loop, which other tests need.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "the page's tests need `chromium` on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium,
            args=["--disable-gpu", *QUIET],
            ignore_default_args=["--disable-back-forward-cache"],
        )


@pytest.fixture
def visitor(browser):
    """Every test fails on a console error, a policy violation, an alert or a request to another host."""
    visitor = Visitor(browser)
    yield visitor
    faults = list(visitor.faults)
    for context in browser.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def visit(visitor, stack, corpus):
    """Opens a view of this test's corpus."""
    return lambda view, query="", **options: visitor.open(f"{stack.url}/#/{view}?corpus={corpus}{query}", **options)


@pytest.fixture(scope="session")
def day(stack):
    """The path of a corpus of the page's example day. Tests share it, and leave its documents as they are."""
    stack.add(DAY, "example-day")
    return "/v1/corpora/example-day"


@pytest.fixture
def visit_day(visitor, stack, day):
    return lambda view, query="", **options: visitor.open(f"{stack.url}/#/{view}?corpus=example-day{query}", **options)


@pytest.fixture
def articles(stack, corpus):
    stack.add(ARTICLES, corpus)
    return ARTICLES
