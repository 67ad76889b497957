"""What a termbase takes from the text."""

import io
import zipfile

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mustalah.corpus import answering
from mustalah.corpus.api import ask, explore
from mustalah.corpus.explorer import Explorer
from mustalah.corpus.questions import TermbaseQuestion
from mustalah.glossary.shapes import GlossaryEntry
from mustalah.readers import read_documents
from mustalah.termbase.contexts import cite, quote, without_private_folders
from mustalah.termbase.explanations import bundled_model, find_explanations, read_words
from mustalah.termbase.tables import find_rows
from mustalah.terminology.stop_lists import StopList
from mustalah.text.documents import Document
from tests.articles import ARTICLES
from tests.readers.files import saved, word_document


def explained(text):
    words = read_words([Document(text)])
    found = find_explanations(words, bundled_model())
    return [(quote(words.batch, *one.tokens), one.language, one.text) for one in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("أجرى المريض التصوير بالرنين المغناطيسي (MRI) أمس.", ("التصوير بالرنين المغناطيسي", "en", "MRI")),
        ("تعتمد المصارف على CRM (إدارة علاقات العملاء) في عملها.", ("إدارة علاقات العملاء", "en", "CRM")),
        ("تزيد الحوسبة الكمومية (quantum computing) سرعة الحساب.", ("الحوسبة الكمومية", "en", "quantum computing")),
        ("زار الوفد الجمعية الوطنية (بالألمانية: Nationalrat) صباحاً.", ("الجمعية الوطنية", "de", "Nationalrat")),
        ("يطبق القاضي القانون المدني (droit privé) في النزاع.", ("القانون المدني", "fr", "droit privé")),
        ("يُقصد بالمستأجر كل من ينتفع بعقار لقاء أجرة. وله حقوق.", ("بالمستأجر", "", "كل من ينتفع بعقار لقاء أجرة")),
        ("يقصد بـ«رأس المال» مجموع حصص الشركاء.", ("رأس المال", "", "مجموع حصص الشركاء")),
        ("تعني عبارة «المياه الجوفية» كل ماء تحت سطح الأرض.", ("المياه الجوفية", "", "كل ماء تحت سطح الأرض")),
        ("يقصد بكلمة «المرفق» كل مبنى تديره الهيئة.", ("المرفق", "", "كل مبنى تديره الهيئة")),
        ("يقصد بالناشر في هذا النظام كل من يصدر كتاباً.", ("بالناشر", "", "كل من يصدر كتاباً")),
        ("تعرف الرطوبة النسبية بأنها نسبة بخار الماء في الهواء.", ("الرطوبة النسبية", "", "نسبة بخار الماء في الهواء")),
        ("الربو هو مرض مزمن يصيب الشعب الهوائية.", ("الربو", "", "مرض مزمن يصيب الشعب الهوائية")),
        ("التعريفات\nالناقل: كل شخص يتعهد بنقل البضائع.", ("الناقل", "", "كل شخص يتعهد بنقل البضائع")),
    ],
)
def test_glosses_and_definitions_are_found(text, expected):
    assert explained(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "أعلنت شركة Dell عن أرباحها الفصلية.",
        "وقال الوزير: نعمل على حل المشكلة قريباً.",
        "والهدف من الزيارة هو توقيع الاتفاق بين البلدين.",
        "تقاس الجرعة اليومية (mg/kg) بحسب الوزن، وتنشر القوائم المالية (PDF) على الموقع.",
        "أثبتت الدراسات السريرية (Smith et al., 2019) فائدة العلاج.",
        "التعريفات\nالمادة السابعة: يقصد بالكلمات الآتية المعاني المبينة أمامها.",
        "يقصد السياح الجزيرة في فصل الصيف.",
    ],
)
def test_other_uses_of_the_cues_explain_nothing(text):
    assert explained(text) == []


PIECES = ["MRI", "(", ")", ":", "هو", "يقصد", "بالعقد", "تعرف", "بأنه", "عبارة عن", "مرض", ".", "\n", '"', "5", "😀"]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join), min_size=1, max_size=3))
def test_what_is_found_stands_in_its_own_document(texts):
    words = read_words([Document(text) for text in texts])
    for one in find_explanations(words, bundled_model(), least=0):
        own = " ".join(texts[one.document].split())
        assert one.text in own
        assert quote(words.batch, *one.tokens) in own


USE = "يعتمد المزارعون في المناطق الجافة على الطاقة الشمسية لضخ الماء من الآبار العميقة."
FARMING = [
    Document(
        f"الطاقة الشمسية\n\nالطاقة الشمسية 2020 15% 30%\n\n{USE}\nوتخزن البطاريات (batteries) الفائض ليلاً.",
        id="farm.pdf",
        metadata={"pages": [0, 10, 16, 500]},
    )
]


def rows(glossary=(), stop_list=None, **options):
    return {
        one.text: one for one in ask(FARMING, TermbaseQuestion(1, **options), glossary=glossary, stop_list=stop_list)
    }


def test_the_context_is_prose_with_its_page_and_a_rare_glossed_term_is_added():
    common, rare = rows().values()
    assert (common.context, common.match, common.source) == (USE, "الطاقة الشمسية", "farm.pdf, p. 3")
    assert (rare.text, rare.frequency, rare.equivalents) == ("البطاريات", 1, {"en": ["batteries"]})


@pytest.mark.parametrize(
    "options",
    [
        {"glossed": False},
        {"min_frequency": 2},
        {"search": "شمس"},
        {"stop_list": StopList(["البطاريات"])},
        {"glossary": [GlossaryEntry("بطاريات", status="rejected")]},
        {"glossary": [GlossaryEntry("بطاريات", status="approved")], "undecided": True},
    ],
)
def test_filters_hold_for_glossed_terms_too(options):
    assert [*rows(**options)] == ["الطاقة الشمسية"]


def test_the_glossary_has_the_last_word_and_a_merged_term_keeps_its_alias_gloss():
    found = rows([GlossaryEntry("المراكم", "", "undecided", ["البطاريات"], "ما يخزن الكهرباء")])["المراكم"]
    assert (found.status, found.definition) == ("undecided", "ما يخزن الكهرباء")
    assert (found.equivalents, found.match) == ({"en": ["batteries"]}, "البطاريات")


def test_a_long_sentence_is_cut_at_commas():
    clause = "وتحدث المشاركون طويلاً عن أمور كثيرة لا صلة لها بالموضوع، "
    text = f"{clause * 9}ثم تناولوا الطاقة الشمسية وفوائدها، {clause * 9}وانتهى اللقاء."
    [term] = ask([text], TermbaseQuestion(1, search="الطاقة الشمسية"))
    assert term.context.startswith("… وتحدث")
    assert term.context.endswith("بالموضوع …")
    assert "الطاقة الشمسية" in term.context
    assert len(term.context) < 400


def test_a_word_file_has_the_pages_that_word_marked(tmp_path):
    def paragraph(*texts):
        return f"<w:p><w:r>{'<w:lastRenderedPageBreak/>'.join(f'<w:t>{text}</w:t>' for text in texts)}</w:r></w:p>"

    row = "".join(f"<w:tc>{paragraph('', text)}</w:tc>" for text in ("رابعة", "خلية"))
    body = paragraph("أولى ", "ثانية") + paragraph("", "") + paragraph("ثالثة") + f"<w:tbl><w:tr>{row}</w:tr></w:tbl>"
    with (
        zipfile.ZipFile(io.BytesIO(saved(word_document(ARTICLES[0])))) as old,
        zipfile.ZipFile(tmp_path / "a.docx", "w") as new,
    ):
        for name in old.namelist():
            start, found, _ = old.read(name).partition(b"<w:body>")
            new.writestr(name, start + (found and found + body.encode() + b"</w:body></w:document>"))
    [document] = read_documents(tmp_path / "a.docx")
    pages = [cite(document, document.text.index(word))[-1] for word in document.text.split()]
    assert (document.text, pages) == ("أولى ثانية\nثالثة\nرابعة\n\nخلية", [*"12344"])


PAIRS = {
    "محضر الاستلام": ("Acceptance Certificate", "وثيقة تثبت تسلم المعدات مطابقة للمواصفات"),
    "أمر الشراء": ("Purchase Order", "طلب مكتوب يصدره المشتري لتوريد المعدات"),
    "خطاب الاعتماد": ("Letter of Credit", "تعهد مصرفي بالدفع عند تقديم المستندات"),
    "بوليصة الشحن": ("Bill of Lading", "سند يثبت استلام الناقل للبضاعة"),
}
HEADINGS = {"t": "المصطلح", "g": "المقابل الإنجليزي", "d": "التعريف", "n": "م"}


def table(columns, is_headed):
    cells = [{"t": t, "g": g, "d": f"{d}.", "n": str(n)} for n, (t, (g, d)) in enumerate(PAIRS.items(), 1)]
    return [[row[column] for column in columns] for row in [HEADINGS] * is_headed + cells]


@pytest.mark.parametrize(("between", "row_end"), [("\n", "\n"), ("\n\n", "\n\n"), ("\t", "\n"), (" | ", " |\n")])
@pytest.mark.parametrize(
    ("columns", "is_headed"),
    [
        *((one, True) for one in ("tg", "gt", "tgd", "ngtd", "tdg", "td")),
        *((one, False) for one in ("tg", "gt", "gtd")),
    ],
)
def test_a_table_pairs_the_cells_of_one_row(columns, is_headed, between, row_end):
    lines = row_end.join(map(between.join, table(columns, is_headed)))
    found = explained(f"ملحق العقد\n{lines}{row_end}المادة الثانية\nيلتزم المورد بتسليم المعدات في موعدها.")
    said = {"g": [(t, "en", g) for t, (g, _) in PAIRS.items()], "d": [(t, "", d) for t, (_, d) in PAIRS.items()]}
    assert sorted(found) == sorted(one for column in columns for one in said.get(column, ()))


def test_a_wikis_templates_are_no_table():
    words = read_words([Document("اللفظ مركب من {لغة|fa|كاه} أي القش ومن {لغة|fa|ربا} أي الجاذب.")])
    assert [*find_rows(words.batch.tagged)] == []


def test_a_row_with_an_empty_cell_shifts_no_other():
    text = "English\nالعربية\nInvoice\nPurchase Order\nأمر الشراء\nالعربون\nCredit Risk\nمخاطر الائتمان"
    assert explained(text) == [("أمر الشراء", "en", "Purchase Order"), ("مخاطر الائتمان", "en", "Credit Risk")]


def test_a_word_table_gives_its_pairs_and_no_phrase_across_cells(tmp_path):
    file = docx.Document()
    grid = file.add_table(0, 3)
    for row in table("tgd", is_headed=True):
        for cell, text in zip(grid.add_row().cells, row, strict=True):
            cell.text = text
    file.save(tmp_path / "a.docx")
    found = ask(read_documents(tmp_path / "a.docx"), TermbaseQuestion(100))
    assert {one.text: (*one.equivalents["en"], one.definition) for one in found if one.equivalents} == PAIRS
    assert not any(letter.isascii() and letter.isalpha() for one in found for letter in one.text)
    assert {one.source.rpartition("/")[2] for one in found} == {"a.docx"}
    assert not any(one.source.startswith("/") for one in found)


@pytest.mark.parametrize("gloss", ["Return on Equity (ROE)", "ROE - Return on Equity", "Return on Equity, ROE"])
def test_a_full_form_comes_before_its_abbreviation(gloss):
    found = ask([f"تتابع الإدارة العائد على حقوق الملكية ({gloss}) كل عام."], TermbaseQuestion(1))
    assert [one.equivalents for one in found if one.equivalents] == [{"en": ["Return on Equity", "ROE"]}]


def test_a_decided_term_gets_no_guesses():
    entry = GlossaryEntry("التصوير بالرنين المغناطيسي", status="approved")
    found = ask(["أجرى المريض التصوير بالرنين المغناطيسي (MRI) أمس."], TermbaseQuestion(9), glossary=[entry])
    assert [one.equivalents for one in found if one.status == "approved"] == [{}]


def test_sources_lose_the_folders_above_the_documents():
    paths = ["/home/a/work/docs/x.pdf, p. 2", "/home/a/work/docs/old/y.docx", "https://example.org/z"]
    assert [*without_private_folders(paths).values()] == ["docs/x.pdf, p. 2", "docs/old/y.docx"]
    assert [*without_private_folders([r"C:\Users\a\x.pdf"]).values()] == ["x.pdf"]


def test_only_a_server_bounds_the_search_and_it_still_finds_earlier_contexts(monkeypatch):
    monkeypatch.setattr(answering, "SEARCHED_DOCUMENTS", 1)
    with explore([*FARMING, Document("ويعالج الفشل الكلوي (Renal Failure) بالغسيل.")], detail="counts") as corpus:
        whole, bounded = (
            {one.text: one for one in explorer.termbase(1)}
            for explorer in (corpus, Explorer(corpus.store, corpus.corpus))
        )
    assert [*whole.keys() - bounded.keys()] == ["البطاريات"]
    assert bounded["الطاقة الشمسية"].context == USE
    assert bounded["الفشل الكلوي"].equivalents == {"en": ["Renal Failure"]}
