import itertools
import math
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import mustalah
from mustalah.analysis.analyzer import default_analyzer
from mustalah.candidates.matching import possible_keys
from mustalah.errors import InputError
from mustalah.keyphrases.features.evidence import Evidence, by_name
from mustalah.keyphrases.frequencies import Frequencies
from mustalah.keyphrases.ranker import reranker_inputs
from mustalah.results import Failure
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_keys
from tests.articles import ARTICLES

ANALYZER = default_analyzer()
ISOLATED_FORMS = {
    unicodedata.normalize("NFKC", chr(code)): chr(code) for code in range(0xFEF4, 0xFE7F, -1)
}  # fmt: skip
REWRITINGS = {
    "vowelled": lambda text: re.sub("([بتجدرسعلمن])", "\\1\u064e", text),
    "stretched": lambda text: re.sub("([بتسلمن])(?=[ء-ي])", "\\1ــ", text),
    "presentation forms": lambda text: "".join(ISOLATED_FORMS.get(letter, letter) for letter in text),
    "Persian keyboard": lambda text: text.translate(str.maketrans("يك", "یک")),
    "Persian keyboard, without ى": lambda text: text.translate(str.maketrans("يىك", "ییک")),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "direction marks": lambda text: "\u202b" + text.replace(" ", "\u200f \u200e") + "\u202c",
    "detached waw": lambda text: re.sub(r"(?<=\s)و(?=ال[ء-ي]{3})", "و ", text),
}


def analyze(*documents, **options):
    return list(ANALYZER.analyze(documents, **options))


def keys(result):
    return [phrase.key for phrase in result.keyphrases]


def texts(result):
    return [phrase.text for phrase in result.keyphrases]


def test_most_of_the_examples_keyphrases_are_found():
    found = [
        bool(set(possible_keys(label)) & set(keys(result)))
        for article, result in zip(ARTICLES, analyze(*ARTICLES), strict=True)
        for label in article.keyphrases
    ]
    assert np.mean(found) > 0.6


def test_results_are_ranked_and_their_spans_hold_the_phrase():
    for article, result in zip(ARTICLES, analyze(*ARTICLES, min_score=0), strict=True):
        scores = [phrase.score for phrase in result.keyphrases]
        assert len(set(keys(result))) == 10
        assert scores == sorted(scores, reverse=True)
        assert 0 <= scores[-1] <= scores[0] <= 1
        for phrase in result.keyphrases:
            written = [article.text[a:b] for a, b in phrase.spans] + [article.title[a:b] for a, b in phrase.title_spans]
            assert written
            assert all(phrase.key in possible_keys(form) for form in [phrase.text, *written])
            assert not re.match("(وال|بال|لل)...", phrase.text)


def test_spans_count_code_points_after_emoji():
    text = "😀😀 ارتفعت أسعار النفط"
    [phrase] = [phrase for phrase in mustalah.extract(text).keyphrases if phrase.text == "أسعار النفط"]
    assert phrase.spans == [(10, 21)]


@pytest.mark.parametrize("name", REWRITINGS)
def test_the_way_a_text_is_typed_changes_nothing(name):
    rewrite = REWRITINGS[name]
    rewritten = [replace(article, text=rewrite(article.text), title=rewrite(article.title)) for article in ARTICLES]
    assert rewritten != ARTICLES
    for plain, other in zip(analyze(*ARTICLES), analyze(*rewritten), strict=True):
        assert keys(other) == keys(plain)
        assert other.topics[0].label == plain.topics[0].label


def test_persian_yeh_is_yeh_where_the_text_also_has_alef_maqsura():
    text = "حصل علي بن أبي طالب على البيعة."
    assert analyze(text.replace("ي", "ی"))[0].keyphrases == analyze(text)[0].keyphrases


def test_a_result_does_not_depend_on_its_neighbours_or_on_threads():
    together = analyze(*ARTICLES)
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda article: analyze(article)[0], ARTICLES))
    assert alone == together
    many = ARTICLES * 40
    assert list(ANALYZER.analyze(many, jobs=2)) == together * 40


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("لعب ريال مدريد أمس. فاز ريال مدريد بالكأس، ويتصدر ريال مدريد الدوري.", {"ريال مدريد", "ريال", "مدريد"}),
        ("كتب نجيب محفوظ الرواية. عاش محفوظ في القاهرة، وأحب محفوظ المقاهي.", {"نجيب محفوظ", "محفوظ"}),
        ("تقع مدينة تبريز في الشمال. اشتهرت تبريز بالسجاد، وتستقبل تبريز الزوار.", {"مدينة تبريز", "تبريز"}),
        ("انتشرت السيارة الكهربائية. وتباع السيارات الكهربائية بكثرة.", {"السيارة الكهربائية", "السيارات الكهربائية"}),
    ],
)
def test_one_thing_is_listed_once(text, forms):
    assert len(forms & set(texts(mustalah.extract(text, top=30, min_score=0)))) == 1


@pytest.mark.parametrize(
    ("text", "whole", "others"),
    [
        (
            "وقعت المملكة العربية السعودية اتفاقاً مع اليابان. وقالت السعودية إن الاتفاق يشمل الطاقة.",
            "اليابان",
            {"العربية السعودية", "المملكة"},
        ),
        ("وزارة التعليم تعلن موعد الاختبارات", "وزارة التعليم", {"وزارة", "التعليم"}),
        ("وافقت إدارة الغذاء والدواء على لقاح جديد.", "إدارة الغذاء والدواء", {"إدارة الغذاء", "الغذاء والدواء"}),
        ("يدعم البنك التبرع بالدم. ويبدأ التبرع بالدم غداً في المستشفى.", "التبرع بالدم", {"التبرع", "الدم"}),
    ],
)
def test_a_name_or_fixed_term_is_listed_whole_and_once(text, whole, others):
    found = set(texts(mustalah.extract(text, min_score=0)))
    assert whole in found
    assert not others & found
    assert not {"السعودية", "المملكة العربية السعودية"} <= found


def test_no_head_word_stands_beside_its_own_phrase():
    for result in analyze(*ARTICLES, top=20, min_score=0):
        names = {entity.text for entity in result.entities}
        heads = {
            phrase.key.split()[0] for phrase in result.keyphrases if " " in phrase.key and phrase.text not in names
        }
        assert not heads & set(keys(result))


def test_filler_is_left_out_unless_a_least_score_is_given():
    documents = [*ARTICLES, "قال ذلك في وقت سابق من اليوم، وفي حديث بعد الظهر، على حد قول مصدر."]
    pairs = list(zip(analyze(*documents, top=30), analyze(*documents, top=30, min_score=0), strict=True))
    for default, every in pairs:
        assert default.keyphrases == [one for n, one in enumerate(every.keyphrases) if n < 3 or one.score >= 0.02]
    assert any(len(default.keyphrases) < len(every.keyphrases) for default, every in pairs)


def test_the_subject_of_a_long_text_comes_first():
    subject = "تقع تمبكتو في مالي."
    text = "\n".join([subject, *(f"{article.text} وتشتهر تمبكتو بذلك." for article in ARTICLES)])
    assert texts(mustalah.extract(text))[0] == "تمبكتو"


def test_the_tail_of_a_phrase_is_not_listed_in_its_place():
    found = texts(mustalah.extract("بدأ تشغيل محطة الحاويات أمس. وقال الوزير إن محطة الحاويات ستخفض التكاليف الباهظة."))
    assert "محطة الحاويات" in found
    assert not {"الحاويات", "الباهظة"} & set(found)


def test_the_five_classic_features_by_hand():
    text = "ارتفعت أسعار النفط. تراجعت أسعار النفط الخام ثم استقرت أسعار النفط."
    candidates = ANALYZER.candidates([Document(text)])
    ranker = ANALYZER.ranker
    shortlist = reranker_inputs(Evidence(candidates, ranker.background, ranker.memory, ranker.wording), ranker.screen)
    phrases, features = shortlist.phrases, by_name(shortlist.rows)
    row = candidates.keys[phrases].tolist().index(hash_keys(["اسعار نفط"])[0])
    documents = math.expm1(features["usual_log_documents"][row] / 20)
    expected = {
        "term_frequency": math.log(3),
        "first_occurrence": 1 / 13,
        "sentence_count": math.log(2),
        "c_value": math.log1p(math.log2(3) * (3 - 1)),
        "tf_idf": (1 + math.log(3)) * math.log((1 + ranker.background.documents) / (1 + documents)),
    }
    assert {name: features[name][row] for name in expected} == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    "text", ["", " \n", "Oil prices rose in London.", "\ufffd\ufffd", "َُِّ", "\0", "\ud800", "ب" * 10_000, "123 %", "😀"]
)
def test_nothing_arabic_to_analyse_gives_empty_lists(text):
    result = mustalah.extract(text)
    assert (result.keyphrases, result.topics) == ([], [])


def test_a_document_of_five_megabytes():
    text = "\n".join(article.text for article in ARTICLES) * 170
    assert len(text.encode()) > 5_000_000
    assert len(mustalah.extract(text).keyphrases) == 10


@given(st.text('ابتلومنيةىأ ًـ\u200f.،-"\n5a😀\0\ud800', max_size=80), st.text(max_size=10))
def test_any_text_gives_a_result_with_spans_inside_it(text, title):
    for phrase in mustalah.extract(text, title).keyphrases:
        assert phrase.text.strip() == phrase.text != ""
        assert all(0 <= start < end <= len(text) for start, end in phrase.spans)
        assert all(0 <= start < end <= len(title) for start, end in phrase.title_spans)


def test_a_bad_document_fails_alone():
    first, second, third, fourth = analyze({"id": "a", "text": ARTICLES[0].text}, {"id": "b", "text": 5}, None, "نص")
    assert first.id == "a"
    assert first.keyphrases
    assert second == Failure("b", "document 2: the field 'text' must be a string, not a number", "invalid_input")
    assert "NoneType" in third.error
    assert len(fourth.id) == 32


def test_analysis_is_lazy():
    assert len(list(itertools.islice(ANALYZER.analyze(itertools.cycle(ARTICLES)), 3))) == 3


@pytest.mark.parametrize("options", [{"top": 0}, {"min_score": 1.5}])
def test_impossible_options_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        mustalah.extract("نص", **options)


def test_top_and_min_score_cut_the_same_ranking():
    full = analyze(ARTICLES[0])[0].keyphrases
    assert analyze(ARTICLES[0], top=3)[0].keyphrases == full[:3]
    assert analyze(ARTICLES[0], min_score=full[3].score)[0].keyphrases == full[:4]
    assert analyze(ARTICLES[0], top=40)[0].keyphrases[:5] == full[:5]


def test_an_explanation_credits_the_title():
    def effects(documents, wanted):
        return [
            sum(reason.effect for reason in phrase.reasons if reason.evidence.startswith("where it occurs"))
            for result, key in zip(analyze(*documents, explain=True, top=40, min_score=0), wanted, strict=True)
            for phrase in result.keyphrases
            if phrase.key == key
        ]

    ninths = [result.keyphrases[8] for result in analyze(*ARTICLES, min_score=0)]
    promoted = [replace(article, title=phrase.text) for article, phrase in zip(ARTICLES, ninths, strict=True)]
    wanted = [phrase.key for phrase in ninths]
    assert np.mean(effects(promoted, wanted)) > np.mean(effects(ARTICLES, wanted)) + 0.03


def test_listed_phrases_are_kept_whole_or_never_returned():
    text = "تروي السورة قصة يوسف عليه السلام. وتدرس الجامعة قصة يوسف عليه السلام مع الأدب العربي."
    assert "الأدب العربي" in texts(mustalah.extract(text, top=30, min_score=0))
    lists = mustalah.PhraseLists(keep=["يوسف عليه السلام"], never=["ادب عربي"])
    found = texts(analyze(text, top=30, min_score=0, phrases=lists)[0])
    assert [phrase for phrase in found if "يوسف" in phrase or "السلام" in phrase] == ["يوسف عليه السلام"]
    assert "الأدب العربي" not in found


def test_corpus_frequencies_demote_boilerplate_and_not_the_subject():
    article = replace(ARTICLES[0], text="قالت وكالة أنباء الواحة هذا. " + ARTICLES[0].text)
    plain = {phrase.key: phrase for phrase in analyze(article, min_score=0, top=40)[0].keyphrases}
    subject = next(key for key, phrase in plain.items() if phrase.title_spans)
    outlet = next(key for key in plain if "واحه" in key)
    everywhere = Frequencies(7, 1000, np.sort(hash_keys([outlet, subject])), np.array([900, 900], np.int32))
    [result] = analyze(article, min_score=0, top=40, frequencies=everywhere)
    scores = {phrase.key: phrase.score for phrase in result.keyphrases}
    assert result.snapshot == 7
    assert scores[subject] == plain[subject].score
    assert scores.get(outlet, 0) < plain[outlet].score / 5
