import json

import pytest
from playwright.sync_api import expect

from mustalah.results import LEAST_TOPIC_SCORE
from tests.articles import ARTICLES, EXAMPLES
from tests.page.browsing import button, upload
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
    assert page.evaluate("navigator.clipboard.readText()") == ", ".join(kept)
    expect(page.locator(".notice")).to_contain_text(f"Copied {len(kept)} tags")
    button(page, "As hashtags").click()
    assert page.evaluate("navigator.clipboard.readText()") == " ".join(f"#{text.replace(' ', '_')}" for text in kept)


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
    files = page.evaluate_handle(
        """(bytes) => {
            const files = new DataTransfer();
            files.items.add(new File([new Uint8Array(bytes)], "خبر.txt"));
            return files;
        }""",
        list(text.encode("cp1256")),
    )
    page.locator("textarea").dispatch_event("drop", {"dataTransfer": files})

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
    page.locator(".views a").first.click()

    expect(page.locator("textarea")).to_have_value("مسودة لم تكتمل")
