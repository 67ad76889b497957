from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mustalah.errors import InputError
from mustalah.tagging import load_tagger
from mustalah.tagging.protocol import ADJ, INTJ, NOUN, NUM, PROPN, PUNCT, SYM, VERB, X
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_words
from mustalah.text.letters import fold
from tests.articles import ARTICLES
from tests.tagging.checks import AWKWARD, answers, check_protocol, cuts, lemma_of, names_have_no_pronouns

PIECES = [
    *"وفبلكس",
    "ال",
    "لل",
    "ه",
    "ها",
    "ني",
    "ت",
    "ا",
    "ائ",
    "ة",
    "ی",
    "َ",
    "ـ",
    "ﻻ",
    "\u200f",
    "كتاب",
    "مما",
    " ",
    " ",
    ".",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join)


def test_articles_and_awkward_text_keep_to_the_protocol(fast):
    assert names_have_no_pronouns(check_protocol(fast, [*ARTICLES, *map(Document, AWKWARD)]))
    assert len(check_protocol(fast, []).tags) == 0


@given(TEXTS, TEXTS)
def test_any_text_keeps_to_the_protocol(fast, title, text):
    assert names_have_no_pronouns(check_protocol(fast, [Document(text, title)]))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("اتصل الرئيس وترامب بالملك", "و||ترامب|"),
        ("زاد الدعم لإسرائيل هذا العام", "ل||إسرائيل|"),
        ("استمرت الحرب بغزة شهورا", "ب||غزة|"),
        ("اجتمع الاتحاد والناتو أمس", "و|ال|ناتو|"),
        ("زار الوفد المكسيك والبرازيل", "و|ال|برازيل|"),
        ("اهتمت بالأفراد وبالشركات الكبرى", "وب|ال|شركات|"),
        ("قدمت قروضا للشركات الصغيرة", "ل|ل|شركات|"),
        ("ارتفعت قيمتها كثيرا", "||قيمت|ها"),
        ("قال إن الحكومة ستعلن الخطة", "س||تعلن|"),
        ("أكد الالتزام الكامل بالاتفاق", "|ال|التزام|"),
        ("سلم الجائزة للاعب المصري", "ل|0|لاعب|"),
        ("قدم التقرير للجنة الأولمبية", "ل|0|لجنة|"),
        ("قدم التقرير للجنة التحقيق", "ل||لجنة|"),
        ("سجل الهدف لسبارتاك في المباراة", "ل||سبارتاك|"),
    ],
)
def test_clitics_are_cut(fast, text, wanted):
    assert cuts(fast, text)[wanted.replace("|", "").replace("0", "")] == wanted


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("أعلنت وزارة الزراعة في فلسطين تصدير بطاطس إلى كوريا عبر لبنان", "وزارة فلسطين بطاطس كوريا لبنان"),
        ("التقى بايدن نظيره بوتين في واشنطن ثم زار ولي العهد بريطانيا", "بايدن بوتين واشنطن ولي بريطانيا"),
        ("أصيب لاعب الفريق بعد انتشار وباء جديد", "لاعب وباء"),
        ("أكد التزام المانيا بإطلاق موقع الكتروني إن شاء الله والحمد لله", "التزام المانيا الكتروني الله لله"),
        ("طلب كباب مع لبن بارد", "كباب لبن"),
        ("قال إيلون ماسك إن الشركة ستتوسع", "ماسك"),
    ],
)
def test_letters_that_only_look_like_clitics_stay(fast, text, words):
    found = cuts(fast, text)
    assert [found[word] for word in words.split()] == [f"||{word}|" for word in words.split()]


@pytest.mark.parametrize(
    ("stem", "forms"),
    [
        ("قطاع", "قطاع القطاع بالقطاع وللقطاع قطاعها الْقِطَاع"),
        ("لجنة", "لجنة اللجنة للجنة وباللجنة لجنتها"),
        ("لقاء", "لقاء اللقاء لقائه لقاؤهم"),
        ("مستوى", "المستوى مستواها بمستوى"),
        ("إسرائيل", "إسرائيل اسرائيل وإسرائيل لإسرائيل"),
    ],
)
def test_a_word_has_one_stem_whatever_is_attached(fast, stem, forms):
    tagged = fast.tag([Document(f"تحدث عن {form} اليوم") for form in forms.split()])
    assert set(tagged.stems[2::4].tolist()) == set(hash_words([stem]).tolist())


@pytest.mark.parametrize(
    ("word", "lemma"),
    [("الدول", "دولة"), ("الوزراء", "وزير"), ("للشركات", "شركة"), ("الصواريخ", "صاروخ"), ("الهواتف", "هاتف")],
)
def test_plurals_get_their_singular(fast, word, lemma):
    assert lemma_of(fast, f"تحدث التقرير عن أهمية {word} في المنطقة", word) == fold(lemma)


def test_a_word_outside_the_lexicon_loses_its_regular_ending(fast):
    assert lemma_of(fast, "درس الباحثون المادة الزركشخونية في المختبر", "الزركشخونية") == "زركشخوني"


def test_parts_of_speech(fast):
    tags = fast.tag([Document("أطلقت الصين شبكة جديدة 5G، بنمو 3.5% 😀")]).tags.tolist()
    assert tags == [VERB, PROPN, NOUN, ADJ, X, PUNCT, NOUN, NUM, SYM, SYM]


@pytest.mark.parametrize(
    ("word", "tag"),
    [("يارب", INTJ), ("يارجال", INTJ), ("لنكتبن", VERB), ("لأحافظن", VERB), ("لاتستطيعون", VERB), ("مفيييييد", ADJ)],
)
def test_an_unusual_form_of_a_known_word_is_no_name(fast, word, tag):
    assert fast.tag([Document(f"هذا {word} اليوم")]).tags[1] == tag


def test_context_decides(fast):
    assert fast.tag([Document("وقد ذهب إلى المدرسة")]).tags[1] == VERB
    assert fast.tag([Document("اشترى خاتما من ذهب خالص")]).tags[3] == NOUN


def test_a_detached_waw_is_a_conjunction_even_where_it_would_spell_a_word(fast):
    assert fast.tag([Document("وزارة"), Document("و زارة"), Document("وزارة")]).word_starts.tolist() == [0, 1, 0]


def test_a_persian_keyboard_changes_nothing(fast):
    text = "وصل الوزير إلى المستشفى في دبي واطلع على مستوى العلاج الطبي الذي تلقاه المرضى"
    usual, persian = (fast.tag([Document(typed)]) for typed in (text, text.translate(str.maketrans("يىك", "ییک"))))
    assert answers(persian) == answers(usual)
    assert persian.tokens.spellings() == usual.tokens.spellings()
    assert persian.tokens.forms.tolist() == usual.tokens.forms.tolist()


def test_answers_do_not_depend_on_neighbours_or_threads(fast):
    tagger = load_tagger()
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda article: answers(tagger.tag([article])), ARTICLES[::-1]))[::-1]
    assert [list(chain(*column)) for column in zip(*alone, strict=True)] == answers(fast.tag(ARTICLES))


def test_more_words_than_the_cache_holds(fast):
    words = islice(product("وبلمتسكرنهاي", repeat=6), 600_000)
    flood = Document(" ".join(map("".join, words)))
    tagger = load_tagger()
    before = answers(tagger.tag(ARTICLES))
    during = tagger.tag([flood, *ARTICLES])
    assert [column[600_000:] for column in answers(during)] == before
    assert np.array_equal(tagger.tag([flood]).stems, during.stems[:600_000])


def test_an_unknown_tagger_is_refused():
    with pytest.raises(InputError, match="fast or stanza"):
        load_tagger("slow")
