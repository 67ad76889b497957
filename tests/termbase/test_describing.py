"""What a termbase takes from the text."""

import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mustalah.corpus.api import ask
from mustalah.corpus.questions import TermbaseQuestion
from mustalah.glossary.shapes import GlossaryEntry
from mustalah.readers import read_documents
from mustalah.termbase.contexts import cite, quote
from mustalah.termbase.explanations import bundled_weights, find_explanations, read_words
from mustalah.terminology.stop_lists import StopList
from mustalah.text.documents import Document
from tests.articles import ARTICLES
from tests.readers.files import saved, word_document


def explained(text):
    words = read_words([Document(text)])
    found = find_explanations(words, bundled_weights())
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
    for one in find_explanations(words, bundled_weights(), least=0):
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
    found = rows([GlossaryEntry("المراكم", "", "approved", ["البطاريات"], "ما يخزن الكهرباء")])["المراكم"]
    assert (found.status, found.definition) == ("approved", "ما يخزن الكهرباء")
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
    assert (document.text, pages) == ("أولى ثانية\nثالثة\nرابعة\nخلية", [*"12344"])
