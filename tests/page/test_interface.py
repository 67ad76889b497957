"""Languages, themes, a phone and the keyboard."""

import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.page.browsing import PHONE, VIEWS, button, is_too_wide, settled, top_dialog

PAGE = files("mustalah_services.gateway") / "page"
BRIGHTNESS = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"


def test_arabic_comes_first_and_english_is_remembered(visit):
    page = visit("analyse", language=None, locale="en-US")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(["مباشر", "تحليل", "الأرشيف", "المصادر"])

    button(page, "English").click()
    page.reload()
    expect(page.locator("html")).to_have_attribute("dir", "ltr")
    expect(page).to_have_title("Analyse · Mustalah")


def test_arabic_counts_agree_with_their_numbers(visit):
    counts = settled(visit("analyse", language="ar")).evaluate(
        """import("./page/core/language.js").then(({ t }) =>
            [0, 1, 2, 3, 11, 100, 103, 1011].map((n) => t("count.articles", { n })))"""
    )
    assert counts == [
        "لا مقالات",
        "مقال واحد",
        "مقالان",
        "3 مقالات",
        "11 مقالًا",
        "100 مقال",
        "103 مقالات",
        "1,011 مقالًا",
    ]


def test_both_languages_have_every_name_that_the_code_uses(visit):
    arabic, english = visit("analyse").evaluate(
        'Promise.all(["ar", "en"].map(async (code) => (await import(`./page/words/${code}.js`)).default))'
    )
    code = "".join(path.read_text() for path in PAGE.rglob("*.js"))
    states = re.findall(r'\bempty\("\w+", "([\w.]+)"', code)
    used = {*re.findall(r'\bt\("([\w.]+)"', code), *(f"{name}.{part}" for name in states for part in ("title", "next"))}

    assert len(used) > 100
    assert used <= arabic.keys() == english.keys()
    for name, entry in arabic.items():
        assert {*re.findall(r"{\w+}", str(entry))} == {*re.findall(r"{\w+}", str(english[name]))}, name
        assert isinstance(entry, str) or {"one", "two", "few", "other"} <= entry.keys(), name


def test_the_arabic_page_never_calls_a_corpus_a_blog():
    assert not [path.name for path in PAGE.rglob("*.js") if re.search("مدوّ?ن[ةت]", path.read_text())]


def test_the_theme_follows_the_system_until_one_is_chosen(visit):
    page = settled(visit("analyse", color_scheme="dark"))
    assert page.evaluate(BRIGHTNESS) < 50

    button(page, "Switch between light and dark").click()
    page.reload()
    assert settled(page).evaluate(BRIGHTNESS) > 200


@pytest.mark.parametrize("language", ["ar", "en"])
def test_every_view_fits_a_phone(visit, articles, language):
    page = visit("analyse", language=language, **PHONE)
    page.locator(".editor .chip").first.tap()
    for place, view in enumerate(VIEWS):
        link = page.locator(".views a").nth(place)
        expect(link).to_be_in_viewport(ratio=1)
        link.tap()
        expect(link).to_have_attribute("aria-current", "page")
        assert not is_too_wide(settled(page)), view
        if view == "corpus":
            page.locator(".terms .term").first.tap()
            expect(page.locator(".concordance")).to_be_visible()
            assert not is_too_wide(settled(page))
            page.locator("dialog > header button").tap()


def test_tick_boxes_and_tabs_are_large_enough_for_a_finger(visit, articles):
    smallest = """all => Math.min(...all.map((one) => one.getBoundingClientRect())
        .flatMap(({ width, height }) => [width, height]))"""
    page = visit("analyse", **PHONE)
    page.locator(".editor .chip").first.tap()
    expect(page.locator(".phrases")).to_be_visible()
    assert page.get_by_role("checkbox").evaluate_all(smallest) >= 24
    assert page.locator("label:has([type=checkbox])").evaluate_all(smallest) >= 44

    tabs = settled(visit("corpus", **PHONE)).locator(".choices button:visible")
    assert tabs.count() > 1
    assert tabs.evaluate_all(smallest) >= 44


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(40):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"the keyboard does not reach {target}")


def test_the_keyboard_analyses_and_curates_without_losing_its_place(visit, articles):
    page = settled(visit("analyse"))
    page.keyboard.press("Tab")
    expect(button(page, "Skip to the content")).to_be_focused()
    page.keyboard.press("Enter")
    tab_to(page, page.locator("textarea"))
    page.keyboard.insert_text(articles[0].text)
    page.keyboard.press("Control+Enter")
    tab_to(page, page.locator(".phrases .name").first)
    expect(page.locator(".reading .lit").first).to_be_visible()

    tab_to(page, page.get_by_role("link", name="Corpus"))
    page.keyboard.press("Enter")
    first, second = page.locator(".terms tbody tr").first, page.locator(".terms .term").nth(1).text_content()
    tab_to(page, first.locator(".term"))
    page.keyboard.press("Enter")
    tab_to(page, button(top_dialog(page), "Approve"))
    page.keyboard.press("Space")
    expect(first.locator(".decide button").first).to_have_attribute("aria-pressed", "true")
    expect(button(top_dialog(page), "Approve")).to_be_focused()
    page.keyboard.press("Escape")
    expect(first.locator(".term")).to_be_focused()

    tab_to(page, first.locator(".decide button").last)
    page.keyboard.press("Enter")
    expect(button(page, f"Hide “{second}”")).to_be_focused()


@pytest.mark.parametrize("view", [*VIEWS, "search"])
def test_every_control_has_a_name(visit, articles, view):
    outline = settled(visit(view, language="ar")).locator("body").aria_snapshot()
    controls = re.findall(r"- '?(?:button|link|textbox|searchbox|combobox|checkbox|slider)\b(.*)", outline)

    assert len(controls) > 10
    assert [rest for rest in controls if not rest.startswith(' "')] == []
