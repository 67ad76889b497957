import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mustalah
from mustalah import Document
from mustalah.analysis.analyzer import default_analyzer
from mustalah.corpus.api import explore
from mustalah.store.bodies import pack_analyses, pack_document, restore
from mustalah.store.rows import prepare
from mustalah.text.tokens import SENTENCE_START

LEAD = "قررت الحكومة الكينية رفع ضريبة الوقود اعتبارا من الشهر المقبل، رغم اعتراض نقابات النقل."
REST = "وقال وزير المالية إن ضريبة الوقود ستمول صيانة الطرق الريفية وبناء الجسور في الأقاليم الشمالية."
OPENINGS = [
    "القاهرة (رويترز) -", "نيروبي - «صدى الوادي»:", "سلمى الحايك (مومباسا)", "بقلم: نزار الدباغ", "الوفاق- متابعات:",
    "زليتن ـ مفتاح الورفلي", "باريس، 12 مارس (أ ف ب) -", "كتب - حازم البنا:", "رائد الصفدي - أنحاء - جدة:",
]  # fmt: skip
CLOSINGS = [
    "(وكالات)", "المصدر: الأناضول", "اقرأ أيضا: المنتخب الوطني يتأهل إلى كأس العالم", "* كاتب وباحث من تونس",
    "تابعوا آخر الأخبار عبر قناتنا على تيليغرام", "جميع الحقوق محفوظة لصحيفة الميناء © 2026",
    "أخبار ذات صلة\nمدرب المنتخب يعلن قائمة كأس العالم\nالأهلي يتعاقد مع مهاجم برازيلي",
]  # fmt: skip


def ranking(text):
    result = mustalah.extract(text)
    return [(phrase.text, phrase.score) for phrase in result.keyphrases], result.topics


def boilerplate(text):
    return [text[start:end] for start, end in mustalah.extract(text).boilerplate]


@pytest.mark.parametrize("line_break", ["\n", " "])
@pytest.mark.parametrize(("opening", "closing"), [*((one, "") for one in OPENINGS), *(("", one) for one in CLOSINGS)])
def test_an_article_has_the_results_of_its_body_alone(opening, closing, line_break):
    text = f"{opening}\n{LEAD}\n{REST}\n{closing}".strip().replace("\n", line_break)
    assert boilerplate(text) == [(opening or closing).replace("\n", line_break)]
    assert ranking(text) == ranking(f"{LEAD}{line_break}{REST}")
    for phrase in mustalah.extract(text).keyphrases:
        assert all(phrase.text[-3:] in text[start:end] for start, end in phrase.spans)


@pytest.mark.parametrize("line", ["اقرأ أيضاً: فوز كبير للزمالك في الدوري", "محطة وقود في نيروبي (تصوير: جون كاماو)"])
def test_a_teaser_or_caption_between_paragraphs(line):
    assert boilerplate(f"{LEAD}\n{line}\n{REST}") == [line]


@pytest.mark.parametrize(
    "text",
    [
        f"نيروبي عاصمة كينيا وأكبر مدنها. {LEAD}",
        f"كينيا ترفع ضريبة الوقود\n{LEAD}\nصيانة الطرق\n{REST}",
        f"{LEAD} وذكرت وكالة رويترز أن الأسعار ارتفعت، وأضاف المصدر: «لن نتراجع عن القرار».",
        f"المادة 4: {LEAD}",
        f"{LEAD}\nوتشمل الزيادة:\n- وقود الديزل\n- غاز الطهي",
    ],
)
def test_what_only_looks_like_boilerplate_stays(text):
    assert boilerplate(text) == []


@pytest.mark.parametrize("text", [OPENINGS[0], *CLOSINGS])
def test_a_text_is_never_all_boilerplate(text):
    assert default_analyzer().tag([Document(text)]).tokens.have_arabic().all()


def test_boilerplate_is_not_counted_matched_or_signed():
    analyzer, bare = default_analyzer(), Document(f"{LEAD} {REST}")
    full = Document(f"{OPENINGS[0]} {LEAD} {REST}\n{CLOSINGS[2]}")
    prepared = prepare(*analyzer.classify(analyzer.candidates([bare, full])))
    assert prepared.words[0] == prepared.words[1]
    assert (prepared.stories.profiles[0] == prepared.stories.profiles[1]).all()
    with explore([full], jobs=1) as corpus:
        found = {term.text for term in corpus.terms(single_words=True) + corpus.terms()}
        assert "ضريبة الوقود" in found
        assert not found & {"القاهرة", "رويترز", "كأس العالم", "المنتخب الوطني"}
        assert not corpus.concordance("كأس العالم")
        assert [full.text[line.start : line.end] for line in corpus.concordance("الطرق الريفية")] == ["الطرق الريفية"]


PIECES = st.sampled_from(
    [LEAD, REST, *OPENINGS, *CLOSINGS, "\n", " ", "و", "<!-- wp:image -->", "[gallery]", "😀", "."]
)
TEXTS = st.lists(PIECES, max_size=6).map(" ".join)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.builds(Document, TEXTS, TEXTS), min_size=1, max_size=3))
def test_a_body_is_the_same_in_any_batch_and_from_the_store(documents):
    analyzer = default_analyzer()
    candidates = analyzer.candidates(documents)
    tokens, body = candidates.tagged.tokens, candidates.tagged.body
    assert body.boilerplate == [analyzer.tag([one]).body.boilerplate[0] for one in documents]
    whole = analyzer.tagger.tag(documents).tokens
    assert tokens.spellings() == whole.spellings(body.kept)
    restored = restore([pack_document(one) for one in documents], pack_analyses(candidates)).tagged.tokens
    assert (restored.spellings(), restored.starts.tolist()) == (tokens.spellings(), tokens.starts.tolist())
    assert restored.field_bounds.tolist() == tokens.field_bounds.tolist()
    assert (restored.flags & SENTENCE_START == tokens.flags & SENTENCE_START).all()
