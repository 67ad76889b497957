import json
import re

import pytest
from playwright.sync_api import expect

from mustalah.results import LEAST_TOPIC_SCORE
from tests.articles import ARTICLES, EXAMPLES
from tests.page.browsing import PHONE, button, clipboard, plain, top_dialog, upload
from tests.readers.files import delimited
from tests.readers.pdfs import Typesetter
from tests.topics.stories import OFF_TOPIC

MIXED = {
    "title": "📱 تطبيق 𝔸 للذكاء الاصطناعي",
    "text": (
        "  🎉👨‍👩‍👧 أطلقت شركة Example تطبيقا يعتمد على الذكاء الاصطناعي 👋🏽 وشبكات 5G.\n\n"
        "An English line 😀 stands here.\n"
        "Android و iOS يدعمان التطبيق 🇸🇦، وبالذَّكاءِ الاصطناعيِّ تتحسن الهواتف الذكية."
    ),
}
# For each phrase, the runs of marked pieces that it is part of.
MARKED = """(article, count) => Array.from({ length: count }, (_, index) => {
    const isOwn = (piece) => piece?.dataset.phrases.split(" ").includes(String(index));
    const runs = [];
    for (const piece of article.querySelectorAll("mark > span")) {
        if (isOwn(piece)) runs.push((isOwn(piece.previousSibling) ? runs.pop() : "") + piece.textContent);
    }
    return runs;
})"""


def analyse(page, text, title=""):
    page.get_by_label("Title").fill(title)
    page.get_by_role("textbox", name="Text").fill(text)
    button(page, "Analyse").click()


def drop(page, selector, name, content):
    files = page.evaluate_handle(
        """([bytes, name]) => {
            const files = new DataTransfer();
            files.items.add(new File([new Uint8Array(bytes)], name));
            return files;
        }""",
        [list(content), name],
    )
    page.locator(selector).dispatch_event("drop", {"dataTransfer": files})


def extracted(stack, document, **params):
    return stack.http.post("/v1/extract", json=document, params=params).json()


def test_marks_cover_exactly_the_spans_after_emoji_and_in_mixed_text(visit, stack):
    page = visit("analyse")
    analyse(page, **MIXED)
    page.get_by_label("Number of phrases").select_option("30")
    phrases = extracted(stack, MIXED, top=30)["keyphrases"]

    expect(page.locator(".phrases bdi")).to_have_text([phrase["text"] for phrase in phrases])
    written = [
        [MIXED["title"][start:end] for start, end in phrase["title_spans"]]
        + [MIXED["text"][start:end] for start, end in phrase["spans"]]
        for phrase in phrases
    ]
    assert any(len(forms) > 1 for forms in written)
    assert page.locator(".reading").evaluate(MARKED, len(phrases)) == written
    lines = page.locator(".reading .text p")
    assert lines.all_text_contents() == [line for line in MIXED["text"].split("\n") if line]
    assert lines.evaluate_all("all => all.map((p) => getComputedStyle(p).direction)") == ["rtl", "ltr", "rtl"]


def test_overlapping_spans_share_one_mark(visit):
    pieces = visit("analyse").evaluate(
        """async () => {
            const { highlighted } = await import("./page/parts/highlight.js");
            const phrases = [[2, 8], [5, 11], [5, 8]].map((span) => ({ spans: [span], title_spans: [] }));
            const [mark, ...others] = highlighted({ text: "😀 aa bb cc dd" }, phrases).querySelectorAll("mark");
            return [others.length, ...[...mark.children].map((piece) => [piece.textContent, piece.dataset.phrases])];
        }"""
    )
    assert pieces[0] == 0
    assert [(text, sorted(phrases.split())) for text, phrases in pieces[1:]] == [
        ("aa ", ["0"]),
        ("bb ", ["0", "1", "2"]),
        ("cc ", ["1"]),
    ]


def test_the_ticked_phrases_are_copied_as_tags(visit):
    page = visit("analyse", permissions=["clipboard-read"])
    button(page, "Economy").click()
    expect(page.locator(".topics li").first).to_contain_text("Economy")
    dropped, *kept = page.locator(".phrases bdi").all_text_contents()
    page.get_by_role("checkbox", name=dropped).first.uncheck()

    button(page, "Copy as tags").click()
    expect(page.locator(".notice")).to_contain_text(f"Copied {len(kept)} tags")
    assert clipboard(page) == ", ".join(kept)
    button(page, "As hashtags").click()
    assert clipboard(page) == " ".join(f"#{text.replace(' ', '_')}" for text in kept)


def test_ticks_and_corrections_outlast_every_change_and_hold_for_a_house_tag(visit, stack, corpus):
    twin = "القطاع الخاص"
    vocabulary = f"id,label\n1,{twin}\n".encode()
    path = f"/v1/corpora/{corpus}/vocabulary"
    stack.http.put(path, content=vocabulary, headers={"content-type": "text/csv"}).raise_for_status()
    page = visit("analyse", permissions=["clipboard-read"])
    analyse(page, ARTICLES[0].text)
    boxes = page.get_by_role("checkbox", name=re.compile(f"“.{twin}.”"))
    expect(boxes).to_have_count(2)
    boxes.first.uncheck()
    expect(boxes.last).not_to_be_checked()
    other = next(text for text in page.locator(".phrases bdi").all_text_contents() if text != twin)
    for typed, key in (("لا يبقى", "Escape"), ("وسم مصحح", "Enter")):
        button(page, f"Correct “{other}”").click()
        page.keyboard.insert_text(typed)
        page.keyboard.press(key)

    page.get_by_label("Number of phrases").select_option("20")
    page.get_by_label("With the settings of").uncheck()
    page.get_by_label("With the settings of").check()
    for name in ("العربية", "English"):
        button(page, name).click()
    page.get_by_role("link", name="Sources").click()
    page.get_by_role("link", name="Analyse").click()
    page.reload()
    button(page, "Copy as tags").click()
    tags = clipboard(page).split(", ")
    assert ("وسم مصحح" in tags, other in tags, twin in tags, len(tags) > 10) == (True, False, False, True)

    button(page, "New text").click()
    analyse(page, ARTICLES[0].text)
    expect(boxes.first).to_be_checked()


def test_tags_are_copied_where_there_is_no_clipboard_api(visit):
    page = visit("analyse", permissions=["clipboard-read"])
    button(page, "Economy").click()
    expect(page.locator(".phrases")).to_be_visible()
    page.evaluate("navigator.clipboard.writeText = undefined")
    tags = ", ".join(page.locator(".phrases bdi").all_text_contents())
    button(page, "Copy as tags").click()
    assert clipboard(page) == tags

    page.evaluate("document.execCommand = () => false; 0")
    button(page, "Copy as tags").click()
    expect(top_dialog(page).get_by_role("textbox")).to_have_value(tags)


def test_typed_text_is_never_lost_without_a_way_back(visit):
    page, text = visit("analyse"), "مسودة لم تكتمل"
    page.locator("textarea").fill(text)
    button(page, "Sport").click()
    button(top_dialog(page), "Cancel").click()
    page.reload()
    expect(page.locator("textarea")).to_have_value(text)

    page.locator("input[type=file]").set_input_files(upload("a.txt", ARTICLES[0].text.encode()))
    button(page, "Undo").click()
    expect(page.locator("textarea")).to_have_value(text)
    button(page, "Sport").click()
    button(top_dialog(page), "Replace it").click()
    expect(page.locator(".topics li").first).to_contain_text("Sport")


def test_a_files_error_is_seen_in_place_of_the_old_tags_and_goes_with_the_next_text(visit):
    page = visit("analyse", language="ar", viewport={"width": 1366, "height": 657})
    page.locator("input[type=file]").set_input_files(upload("a.txt", "\n".join(a.text for a in ARTICLES[:4]).encode()))
    expect(page.locator(".phrases")).to_be_visible()
    page.locator(".reading p").last.scroll_into_view_if_needed()
    drop(page, ".reading", "خبر.docx", b"PK\x03\x04 cut short")

    alert = page.get_by_role("alert")
    expect(alert).to_be_in_viewport(ratio=1)
    assert "الملف تالف" in plain(alert)
    assert not re.search("[a-z]", plain(alert).replace("docx", ""))
    expect(button(page, "انسخ الوسوم")).to_have_count(0)
    page.locator("textarea").fill("نص آخر")
    expect(alert).to_have_count(0)


def test_the_columns_of_a_table_are_offered_when_none_is_known_as_the_text(visit):
    page = visit("analyse")
    table = delimited([["رقم", "writeup"], ["1", ARTICLES[0].text]])
    page.locator("input[type=file]").set_input_files(upload("a.csv", table.encode()))
    expect(page.locator("[name=text] option")).to_have_text(["None", "رقم", "writeup"])
    expect(page.get_by_role("alert")).not_to_contain_text("--text-field")
    button(page, "Use these columns").click()

    expect(page.locator(".reading")).to_contain_text(ARTICLES[0].text[:40])
    expect(page.get_by_role("alert")).to_have_count(0)


def test_each_article_of_a_file_keeps_its_ticks_through_a_reload_and_an_undone_new_text(visit):
    page = visit("analyse")
    table = delimited([["title", "text"], *([one.title, one.text] for one in ARTICLES[:2])])
    page.locator("input[type=file]").set_input_files(upload("a.csv", table.encode()))
    picker, first = page.locator(".file-picker select"), page.locator(".phrases input").first
    first.uncheck()
    picker.select_option("1")
    expect(first).to_be_checked()
    page.reload()
    button(page, "New text").click()
    expect(picker).to_have_count(0)
    button(page, "Undo").click()
    expect(picker).to_have_value("1")
    picker.select_option("0")
    expect(first).not_to_be_checked()


def test_a_file_with_no_documents_says_so_alone_or_among_others(visit, visitor):
    visitor.expected.add(422)
    page, empty = visit("analyse"), upload("a.json", b"[]")
    page.locator("input[type=file]").set_input_files(empty)
    expect(page.get_by_role("alert")).to_contain_text("No documents were found")

    page.locator("input[type=file]").set_input_files([empty, upload("b.txt", ARTICLES[0].text.encode())])
    expect(page.locator(".warnings")).to_contain_text("no documents")


def test_a_pdf_is_analysed(visit):
    setter, lines = Typesetter(), ["ارتفعت أسعار النفط في الأسواق.", "وتراجع سعر الذهب."]
    page = visit("analyse")
    page.locator("input[type=file]").set_input_files(upload("a.pdf", setter.pdf(setter.lines(lines))))

    expect(page.locator(".phrases")).to_contain_text("أسعار النفط")


def test_names_are_marked_by_type_and_open_and_boilerplate_is_grey(visit, stack, corpus):
    body = "استقبل الرئيس عبد الفتاح السيسي في القاهرة وفدا من صندوق النقد الدولي لبحث برنامج الإصلاح الاقتصادي."
    text = f"دبي (رويترز) - {body}\n{ARTICLES[0].text}\nجميع الحقوق محفوظة © 2026\nتابعونا على تويتر وفيسبوك"
    stack.add([text], corpus)
    result = extracted(stack, {"text": text}, corpus=corpus)
    page = visit("analyse")
    analyse(page, text)

    for kind, name in (("Person", "السيسي"), ("Place", "القاهرة"), ("Organisation", "النقد")):
        expect(page.locator(f".reading [title={kind}]").filter(has_text=name)).to_have_count(1)
        expect(page.locator(".legend .chips").filter(has_text=kind)).to_contain_text(name)
    colours = "all => all.map((one) => getComputedStyle(one).textDecorationColor)"
    lines = page.locator(".legend [data-name]").evaluate_all(colours)
    assert len(set(lines)) == len(lines) >= 3
    grey = page.locator(".reading .boilerplate")
    expected = "".join(text[start:end] for start, end in result["boilerplate"]).replace("\n", "")
    assert "".join(grey.all_text_contents()) == expected != ""
    assert grey.first.evaluate("e => getComputedStyle(e).color != getComputedStyle(e.closest('p')).color")
    page.locator(".reading [title=Place]").filter(has_text="القاهرة").click()
    expect(top_dialog(page).locator("header").first).to_contain_text("القاهرة")


@pytest.mark.parametrize("screen", [{"viewport": {"width": 1366, "height": 657}}, PHONE], ids=["laptop", "phone"])
def test_scores_are_labelled_and_nothing_covers_the_focused_control(visit, screen):
    page = visit("analyse", **screen)
    analyse(page, "\n".join(one.text for one in ARTICLES[:3]))
    page.get_by_label("Number of phrases").select_option("20")
    expect(page.locator(".phrases li")).to_have_count(20)
    expect(page.get_by_text("Importance (out of 1)")).to_be_visible()
    name, row = (page.locator(selector).first.bounding_box() for selector in (".phrases .name", ".phrases li"))
    assert name["width"] > row["width"] / 2
    page.locator(".phrases input").first.focus()
    is_clear = """() => {
        const { x, y, width, height } = document.activeElement.getBoundingClientRect();
        const isOwn = (y) => document.activeElement.contains(document.elementFromPoint(x + width / 2, y));
        return isOwn(y + 2) && isOwn(y + height - 2);
    }"""
    for step in range(3 * 20):
        page.keyboard.press("Tab")
        assert page.evaluate(is_clear), step


def test_a_text_whose_best_topic_is_unlikely_shows_none(visit):
    page = visit("analyse")
    analyse(page, OFF_TOPIC["knitting"])
    expect(page.get_by_text("No topic stands out.")).to_be_visible()
    assert f"const LEAST_TOPIC = {LEAST_TOPIC_SCORE};" in page.evaluate(
        "async () => (await fetch('./page/analyse/findings.js')).text()"
    )


def test_a_corpus_brings_its_house_tags(visit, stack, corpus):
    vocabulary = "id,label,aliases\n1,قطاع الأعمال,القطاع الخاص\n".encode()
    path = f"/v1/corpora/{corpus}/vocabulary"
    stack.http.put(path, content=vocabulary, headers={"content-type": "text/csv"}).raise_for_status()
    page = visit("analyse")
    analyse(page, ARTICLES[0].text)

    expect(page.locator(".tags bdi")).to_have_text(["قطاع الأعمال"])
    page.get_by_label("With the settings of").uncheck()
    expect(page.locator(".tags")).to_have_count(0)


def test_a_dropped_file_is_analysed_whatever_its_encoding(visit, stack):
    text = (EXAMPLES / "article.txt").read_text()
    page = visit("analyse")
    drop(page, "textarea", "خبر.txt", text.encode("cp1256"))

    phrases = extracted(stack, {"text": text})["keyphrases"]
    expect(page.locator(".phrases bdi")).to_have_text([phrase["text"] for phrase in phrases])


def test_reading_files_stores_nothing(stack, corpus):
    [document] = stack.http.post("/v1/read", files={"files": ("a.txt", "نص لا يحفظ".encode())}).json()["documents"]
    # Committed after anything that the reading might have queued.
    stack.add(["نص يحفظ"], corpus)

    assert document["text"] == "نص لا يحفظ"
    assert stack.http.get(f"/v1/corpora/default/documents/{document['id']}").status_code == 404


def test_files_offer_each_document_and_name_what_is_unreadable(visit):
    rows = "\n".join(json.dumps({"title": one.title, "text": one.text}) for one in ARTICLES[:3])
    page = visit("analyse")
    page.locator("input[type=file]").set_input_files([upload("a.jsonl", rows.encode()), upload("b.pdf", b"%PDF-1.7")])

    expect(page.locator(".reading .title")).to_have_text(ARTICLES[0].title)
    expect(page.get_by_role("alert")).to_contain_text("b.pdf")
    page.get_by_label("The files hold").select_option("2")
    expect(page.locator(".reading .title")).to_have_text(ARTICLES[2].title)


def test_text_without_arabic_says_what_to_do(visit):
    page = visit("analyse")
    analyse(page, "Nothing here is Arabic.")

    expect(page.locator(".findings")).to_contain_text("a few sentences of Arabic")
    button(page, "Edit").click()
    expect(page.locator("textarea")).to_have_value("Nothing here is Arabic.")


def test_a_long_text_is_shown_in_two_steps(visit):
    page = visit("analyse")
    text = "\n".join([one.text for one in ARTICLES] * 4 + ["خاتمة الكتاب"])
    page.locator("input[type=file]").set_input_files(upload("book.txt", text.encode()))

    expect(page.locator("mark").first).to_be_visible()
    expect(page.locator(".reading")).not_to_contain_text("خاتمة الكتاب")
    button(page, "Show the rest").click()
    expect(page.locator(".reading p").last).to_have_text("خاتمة الكتاب")


@pytest.mark.parametrize("leave", ["العربية", "Sources"])
def test_a_draft_survives_a_change_of_language_or_view(visit, leave):
    page = visit("analyse")
    page.locator("textarea").fill("مسودة لم تكتمل")
    page.locator("header").get_by_text(leave).first.click()
    page.locator(".views a[href*=analyse]").click()

    expect(page.locator("textarea")).to_have_value("مسودة لم تكتمل")
