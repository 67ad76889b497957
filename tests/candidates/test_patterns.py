import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mustalah.analysis.analyzer import default_analyzer
from mustalah.candidates.batch import OPEN_END, OPEN_START, STOPPED, WHOLE_NAME, Candidates
from mustalah.candidates.matching import PhraseMatcher, possible_keys
from mustalah.columns import pack, unpack
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_keys
from tests.articles import ARTICLES

JOINERS = ("-", "كوفيد-19", "و", "\n", "عبد الله", "أبو", "S&P", "A & B", "15 عاما", "فيتامين د", "#نفط_خام")
WORDS = sorted({word for article in ARTICLES[::4] for word in article.text.split()} | set(JOINERS))
texts = st.lists(st.sampled_from(WORDS) | st.sampled_from(JOINERS), max_size=25).map(" ".join)


def find(*documents):
    analyzer = default_analyzer()
    return analyzer.candidates([Document(d) if isinstance(d, str) else d for d in documents])


def phrases(text):
    """Each display form, with its key and flags."""
    found = find(text)
    every = np.arange(len(found.firsts))
    return dict(zip(found.display_forms(every), zip(found.key_texts(every), found.flags, strict=True), strict=True))


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("يعمل كثيرون بالقطاع الخاص.", "القطاع الخاص"),
        ("اتفقت الحكومة والقطاع الخاص.", "القطاع الخاص"),
        ("قدمت الحكومة دعمها للقطاع الخاص.", "للقطاع الخاص"),
        ("يعمل كثيرون بِالْقِطَاعِ الْخَاصِّ.", "الْقِطَاعِ الْخَاصِّ"),
    ],
)
def test_clitics_leave_the_key_the_display_form_and_the_span(text, written):
    found = find(text)
    every = np.arange(len(found.firsts))
    place = found.key_texts(every).index("قطاع خاص")
    _, starts, ends = found.spans(every)
    assert found.display_forms(every)[place] == "القطاع الخاص"
    assert text[starts[place] : ends[place]] == written


@pytest.mark.parametrize(
    ("text", "phrase", "key"),
    [
        ("أعلنت وزارة التربية والتعليم موعد الامتحانات.", "وزارة التربية والتعليم", "وزاره تربيه تعليم"),
        ("اجتمعت الدول العربية أمس.", "الدول العربية", "دول عربيه"),
        ("تواصل الدولة الحرب على الإرهاب.", "الحرب على الإرهاب", "حرب علي ارهاب"),
        ("انطلق الدوري الإسباني لكرة القدم.", "الدوري الإسباني لكرة القدم", "دوري اسباني كره قدم"),
        ("تراجعت إصابات كوفيد-19 هذا العام.", "كوفيد-19", "كوفيد 19"),
        ("توسعت شبكات 5G في المدن.", "شبكات 5G", "شبكات 5g"),
        ("عقد الوزير مؤتمراً صحفياً.", "مؤتمر صحفي", "مءتمر صحفي"),
        ("وصلت القافلة إلى ريف درعا.", "ريف درعا", "ريف درعا"),
        ("فاز دبا الحصن بالمباراة.", "دبا الحصن", "دبا حصن"),
        ("استقبل ولي العهد الوفد.", "ولي العهد", "ولي عهد"),
    ],
)
def test_patterns(text, phrase, key):
    found_key, flags = phrases(text)[phrase]
    assert found_key == key
    assert not flags & STOPPED


@pytest.mark.parametrize(
    "phrase",
    [
        "الإثراء بلا سبب",
        "الحقن تحت الجلد",
        "الأشعة فوق البنفسجية",
        "اكتئاب ما بعد الولادة",
        "التعليم عن بعد",
        "الشركة الأم",
        "مضادات الالتهاب غير الستيرويدية",
        "المناطق شبه الجافة",
        "البروتين الدهني منخفض الكثافة",
        "الأشخاص ذوي الإعاقة",
        "شركة ذات مسؤولية محدودة",
    ],
)
def test_a_fixed_construction_is_one_complete_phrase(phrase):
    found = phrases(f"تحدث الخبير عن {phrase}.")
    assert not found[phrase][1] & (STOPPED | OPEN_START | OPEN_END)
    assert not [text for text in found if text.split()[-1] in ("بلا", "تحت", "فوق", "ما", "غير", "شبه")]


@pytest.mark.parametrize(
    ("text", "subject", "its_object"),
    [
        ("زار المحافظ المصانع القديمة.", "المحافظ", "المصانع القديمة"),
        ("باع الفلاح القمح.", "الفلاح", "القمح"),
        ("أقر مجلس الوزراء الميزانية.", "مجلس الوزراء", "الميزانية"),
        ("ناقش البرلمان الجديد القانون.", "البرلمان الجديد", "القانون"),
        ("أطلقت شركة سامسونغ هاتفاً جديداً.", "سامسونغ", "هاتف جديد"),
    ],
)
def test_a_subject_is_not_joined_to_its_object(text, subject, its_object):
    found = phrases(text)
    assert {subject, its_object} <= set(found)
    assert f"{subject} {its_object}" not in found


@pytest.mark.parametrize("name", ["غرفة تجارة وصناعة دبي", "وزارة الصحة ووقاية المجتمع", "مجموعة السبع"])
def test_a_name_is_a_candidate_whatever_its_words(name):
    flags = phrases(f"وقال بيان صادر عن {name} إن الاجتماع سيعقد غداً.")[name][1]
    assert flags & (WHOLE_NAME | STOPPED) == WHOLE_NAME


def test_one_name_does_not_run_into_the_next():
    found = phrases("أصيب مهاجم ريال مدريد كريم بنزيمة في المباراة.")
    assert {"ريال مدريد", "كريم بنزيمة"} <= set(found)
    assert not [text for text in found if "مدريد كريم" in text]


def test_phrases_cross_no_punctuation_and_start_with_no_number():
    found = phrases("ارتفعت أسعار النفط، الذهب (الفضة) - النحاس 25% في 2026.")
    assert {"أسعار النفط", "الذهب", "الفضة", "النحاس"} <= set(found)
    assert not [text for text in found if text[0].isdigit() or set(text) & set("،()-%") or "النفط الذهب" in text]


def test_the_parts_of_a_phrase_are_marked_open():
    flags = {text: flags & (OPEN_START | OPEN_END) for text, (_, flags) in phrases("اجتمع مجلس الأمن الدولي.").items()}
    assert flags["مجلس الأمن الدولي"] == 0
    assert flags["مجلس الأمن"] == OPEN_END
    assert flags["الأمن الدولي"] == OPEN_START


def test_a_name_is_never_cut_after_its_particle():
    found = phrases("تولى علي بن أبي طالب الخلافة، وكتب عنه ابن خلدون.")
    assert {"علي بن أبي طالب", "ابن خلدون"} <= set(found)
    assert not [text for text in found if text.split()[-1] in ("بن", "أبي", "ابن") or text in ("طالب", "خلدون")]


def test_stop_words_flag_a_phrase_whatever_their_clitics():
    assert phrases("تحدث الوزير وبعض النواب.")["بعض النواب"][1] & STOPPED


def test_a_blessing_and_half_an_ordinal_are_stopped():
    found = phrases("روى عمر رضي الله عنه الخبر في الحلقة الحادية عشرة من برنامج حزب الله.")
    open_to_ranking = [text for text, (_, flags) in found.items() if not flags & STOPPED]
    assert "حزب الله" in open_to_ranking
    assert not [text for text in open_to_ranking if "رضي" in text or "الحادية" in text]


def test_markup_left_in_a_text_is_no_phrase():
    found = phrases('<p class="lead">ارتفعت أسعار&nbsp;النفط</p><p>الذهب <b>الأصفر</b></p>')
    assert {"أسعار النفط", "الذهب الأصفر"} <= set(found)
    assert not [text for text in found if text.isascii() or "النفط الذهب" in text]


@given(st.lists(st.builds(Document, texts, texts), max_size=3))
def test_occurrences_are_grouped_by_the_hash_of_their_key(documents):
    found = unpack(pack(find(*documents)), Candidates)
    every = np.arange(len(found.firsts))
    sizes = np.diff(found.occurrence_bounds)
    keys, forms = found.key_texts(every), found.display_forms(every)
    assert hash_keys(keys).tolist() == found.keys.repeat(sizes).tolist()
    assert [len(key.split()) for key in keys] == found.lengths.repeat(sizes).tolist()
    assert (found.spans(every)[0] // 2).tolist() == found.phrase_documents().repeat(sizes).tolist()
    assert len(set(zip(found.phrase_documents(), found.keys, strict=True))) == len(found.keys)
    hashes = found.hash_forms(found.firsts, found.lasts)
    assert len(set(forms)) <= len(set(zip(forms, hashes, strict=True))) == len(set(hashes))


def test_any_written_form_may_have_the_key():
    assert possible_keys("وللقطاع الخاص")[0] == "قطاع خاص"
    assert "وزاره" in possible_keys("بوزارة")
    assert possible_keys("كوب", leading_clitics=False) == ["كوب"]
    assert possible_keys("؟!") == []


def test_the_matcher_finds_listed_phrases_whatever_their_words():
    text = "قال موسى عليه السلام: بالقطاع الخاص. تراجع القطاع. الخاص باق مع كوفيد-19."
    found = find(text)
    which, firsts, lasts = PhraseMatcher(["قطاع خاص", "عليه السلام", "كوفيد 19", "غائب", ""]).find(found)
    _, starts, ends = found.locate(firsts, lasts)
    assert [(n, text[start:end]) for n, start, end in zip(which, starts, ends, strict=True)] == [
        (1, "عليه السلام"),
        (0, "القطاع الخاص"),
        (2, "كوفيد-19"),
    ]
