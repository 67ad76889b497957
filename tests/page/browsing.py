"""Visiting the page in a real browser, which notes whatever a page should never do."""

import re

from playwright.sync_api import expect

PATIENCE_MS = 60_000
PHONE = {"viewport": {"width": 360, "height": 720}, "is_mobile": True, "has_touch": True}
VIEWS = ("live", "analyse", "corpus", "sources")

# A policy violation is also a console error.
_FAILED_LOAD = re.compile(r"Failed to load resource: (?:.*status of (\d+)|net::)")


class Visitor:
    """`expected` holds the HTTP statuses that a test provokes, and 0 for no answer. Any other is a fault."""

    def __init__(self, browser):
        self._browser = browser
        self.faults, self.expected = [], set()

    def open(self, url, language="en", **options):
        origin = "/".join(url.split("/")[:3])
        stored = [{"name": "mustalah.language", "value": f'"{language}"'}] if language else []
        state = {"cookies": [], "origins": [{"origin": origin, "localStorage": stored}]}
        context = self._browser.new_context(storage_state=state, **options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._on_console)
        context.on("weberror", lambda failure: self.faults.append(str(failure.error)))
        context.on("dialog", lambda dialog: (self.faults.append(f"alert: {dialog.message}"), dialog.dismiss()))
        context.on("request", lambda request: self._on_request(request.url, origin))
        page = context.new_page()
        page.goto(url)
        return page

    def _on_console(self, message):
        failed = _FAILED_LOAD.match(message.text)
        if message.type == "error" and not (failed and int(failed[1] or 0) in self.expected):
            self.faults.append(f"{message.text} ({message.location['url']})")

    def _on_request(self, url, origin):
        if not url.removeprefix("blob:").startswith(f"{origin}/"):
            self.faults.append(f"a request to {url}")


def button(within, name):
    """The button with this name, whatever direction marks are around users' text in it."""
    loose = "[\u2068\u2069]*".join(re.escape(letter).replace("/", r"\/") for letter in name)
    return within.get_by_role("button", name=re.compile(f"^{loose}[\u2068\u2069]*$"))


def top_dialog(page):
    return page.locator("dialog[open]").last


def settled(page):
    expect(page.locator("main .card").first).to_be_visible()
    expect(page.locator(".loading, [aria-busy]")).to_have_count(0)
    return page


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def downloaded(page, control):
    with page.expect_download() as saving:
        control.click()
    return saving.value.path().read_text(encoding="utf-8-sig")


def is_too_wide(page):
    """Whether the page, or an open dialog, scrolls sideways."""
    boxes = "[document.documentElement, ...document.querySelectorAll('dialog .body')]"
    return page.evaluate(f"{boxes}.some((box) => box.scrollWidth > box.clientWidth)")


def clipboard(page):
    """What was copied, once the page says that it was. The context needs the permission `clipboard-read`."""
    expect(page.locator(".notice")).to_contain_text("Copied")
    text = page.evaluate("navigator.clipboard.readText()")
    button(page.locator(".notice"), "Close").click()
    return text


def plain(locator):
    """An element's visible text, without the direction marks around users' text."""
    return re.sub("[\u2068\u2069]", "", locator.inner_text())
