"""What a query finds in real text, with the bundled models."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mustalah.corpus.api import explore
from mustalah.corpus.explorer import Explorer
from mustalah.readers import read_documents
from mustalah.store import hits
from mustalah.store.store import Store
from mustalah.text.documents import Document
from tests.corpus.building import commit, delete_document

ARTICLES = list(read_documents([Path(__file__).parents[2] / "examples" / "articles.jsonl"]))
PRICES = "ارتفعت أسعار النفط في الأسواق، ثم تراجع الذهب قليلا."
CASES = [
    ("بمصر", "وصل الوفد إلى مصر", True),
    ("مصر", "التقى الوفد بمصر", True),
    ("الامارات", "وللإمارات دور في المنطقة", True),
    ("ألمانيا", "وصل الوفد إلى المانيا", True),
    ('"وزارة الصحه"', "قالت وِزارةُ الصـحة إن الوضع مستقر", True),
    ("للجنة", "اجتمعت اللجنة أمس", True),
    ("opec", "اجتماع OPEC اليوم", True),
    ('"كوفيد 19"', "انتشر كوفيد-19 في العالم", True),
    ("اعتقل", "فاعتقل الحرس رجلا", True),
    ('"لم نتلق اعترافا"', "قال إننا لم نتلقَّ اعترافاً من أحد", True),
    ("الاقتصاد", "نما اقتصادها هذا العام", True),
    ("اقتصادها", "نما الاقتصاد هذا العام", True),
    ("قيمة", "ارتفعت قيمتها هذا العام", True),
    ("مستوى", "ارتفع مستواه هذا العام", True),
    ('"عبد الفتاح السيسي"', "وصل الرئيس عبدالفتاح السيسي", True),
    ("عبدالفتاح", "قال لعبد الفتاح إنه قادم", True),
    ('"أبو بكر"', "قال لأبي بكر إنه قادم", True),
    ('"طيران ناس"', "سافرنا مع #طيران_ناس أمس", True),
    ("#طيران_ناس", "أعلن طيران ناس عن رحلات", True),
    ('"S&P"', "ارتفع مؤشر S&P 500 أمس", True),
    ("2030", "رؤية ٢٠٣٠ ماضية", True),
    ('"طيران ناس"', "أعلن [طيران](https://a.example/b) <b>ناس</b> عن رحلات", True),
    ("زغلوتشي", "التقى الوزير بزغلوتشي أمس", True),
    ("علي", "وصل علي إلى البيت", True),
    ("على", "وصل الوفد على متن طائرة", True),
    ("علي", "وصل الوفد على متن طائرة وسلم عليه", False),
    ("لجنة", "دخل الجنة", False),
    ("الجنة", "اجتمعت لجنة التحكيم", False),
    ("كمال", "جمع المال الكثير", False),
    ("ريم", "وصل كريم إلى البيت", False),
    ("كين", "وصل الوفد إلى بكين", False),
    ("الذهب", "ذهب الوزير إلى مكتبه", False),
    ("الله", "قال له إنه قادم", False),
    ("كوريا", "قال الوزير الكوري", False),
    ("بالون", "وصل الرئيس على متن طائرة إير فورس ون", False),
    ('"وزارة الصحة"', "تهتم الوزارة بشؤون الصحة", False),
    ("اقتصاد*", "تحسنت الأوضاع الاقتصادية", True),
    ("الاستراتيجي*", "وضعت استراتيجيات جديدة", True),
    ('"أسعار النف*"', PRICES, True),
    ('"أسعار الن*"', PRICES, True),
    ('"أسعار ن*"', PRICES, True),
    ('"أسعار الغ*"', PRICES, False),
    ("اقتصاد*", "اقتصر الأمر على ذلك", False),
    ("سعر", PRICES, False),
    ("~سعر", PRICES, True),
    ("~أسواق", "افتتح السوق أمس", True),
    ("~ارتفع", PRICES, True),
    ('~"سعر النفط"', PRICES, True),
    ("النفط NEAR/4 الذهب", PRICES, True),
    ('(الذهب OR الفضة) NEAR/4 "أسعار النفط"', PRICES, True),
    ("النفط NEAR/3 الذهب", PRICES, False),
    ("النفط NEAR/3 النفط", PRICES, False),
    ("title:تقرير", PRICES, True),
    ("title:النفط", PRICES, False),
    ('"تقرير ارتفعت" OR تقرير NEAR/100 ارتفعت', PRICES, False),
    ("person:ترامب", "قال الرئيس الأمريكي دونالد ترامب إنه قادم", True),
    ("place:ترامب", "قال الرئيس الأمريكي دونالد ترامب إنه قادم", False),
    ("place:تونس", "وصل الوفد إلى تونس أمس", True),
    ('organisation:"الأمم المتحدة"', "قالت الأمم المتحدة إن الوضع خطير", True),
    ("person:صالح", "هذا الماء صالح للشرب", False),
]


@pytest.fixture(scope="module")
def cases():
    with explore([Document(text, "تقرير", str(number)) for number, (_, text, _) in enumerate(CASES)]) as corpus:
        yield corpus


@pytest.fixture(scope="module")
def articles():
    with explore(ARTICLES) as corpus:
        yield corpus


@pytest.mark.parametrize("number", range(len(CASES)), ids=[f"{query} {wanted}" for query, _, wanted in CASES])
def test_a_term_matches_its_written_forms_and_no_other_word(cases, number):
    query, _, wanted = CASES[number]
    assert (str(number) in {hit.id for hit in cases.documents(query=query, limit=100)}) == wanted


@settings(max_examples=150)
@given(st.data(), st.sampled_from(["", "و", "ب"]))
def test_any_run_of_an_articles_words_is_found_where_it_stands(articles, data, mark):
    article = data.draw(st.sampled_from(ARTICLES))
    field = data.draw(st.sampled_from([name for name in ("title", "text") if getattr(article, name)]))
    words = list(re.finditer(r"\w[\w\u064b-\u0652]*(?:[.,٫]\d+)*", text := getattr(article, field)))
    first = data.draw(st.integers(0, len(words) - 1))
    run = words[first : first + data.draw(st.integers(1, 12))]
    typed = re.sub('["«»“”„]', " ", text[run[0].start() : run[-1].end()])
    typed = re.sub("[أإ]", "ا", typed) if mark == "ب" else re.sub("(?<=ل)", "ْ", typed) if mark else typed
    [hit] = [hit for hit in articles.documents(query=f'"{typed}"', boilerplate=True) if hit.id == article.id]
    spans = hit.matches if field == "text" else hit.title_matches
    assert any(start <= run[0].start() and run[-1].end() <= end for start, end in spans)


def test_boilerplate_matches_only_when_asked_for():
    text = f"دبي (رويترز) - {ARTICLES[0].text}"
    with explore([Document(text)]) as corpus:
        assert corpus.documents(query="رويترز") == []
        [hit] = corpus.documents(query="رويترز", boilerplate=True)
    assert [text[start:end] for start, end in hit.matches] == ["رويترز"]


def test_a_hit_shows_the_sentence_with_most_of_the_query():
    filler = "وقال الوزير إن الوضع مستقر في البلاد " * 12
    text = f"😀 {filler}. تراجع النفط. {filler}ثم ارتفع النفط والذهب معا {filler}."
    with explore([Document(text, "أسعار النفط")]) as corpus:
        [hit] = corpus.documents(query="النفط الذهب NOT الفضة")
        [titled] = corpus.documents(query="أسعار")
    assert [text[start:end] for start, end in hit.matches] == ["النفط", "النفط", "والذهب"]
    assert hit.title_matches == [(6, 11)]
    assert "ثم ارتفع النفط والذهب معا" in hit.snippet
    assert hit.snippet in text
    assert 200 < len(hit.snippet) <= 240
    assert titled.snippet == "أسعار النفط"


def test_relevance_prefers_rare_words_repeats_and_short_texts():
    texts = {
        "both": "ارتفع النفط في سنغافورة",
        "rare": "وصل الوفد إلى سنغافورة",
        "twice": "ارتفع النفط وتراجع النفط",
        "once": "ارتفع النفط وتراجع الذهب",
        "long": "ارتفع النفط وتراجع الذهب بعد يوم طويل من التداول الهادئ",
        "none": "هل في الأمر جديد",
    }
    with explore([Document(text, id=id) for id, text in texts.items()]) as corpus:
        found = corpus.documents(query="هل النفط في سنغافورة؟", match="any", sort="relevance")
        page = corpus.documents(query="النفط OR سنغافورة", sort="relevance", start=1, limit=2)
    assert [hit.id for hit in found] == [*texts][:5]
    assert (page, page.total) == (found[1:3], 5)


def test_the_index_follows_sorting_deletes_replacements_and_backups(store, monkeypatch, tmp_path):
    def found(store, query):
        return sorted(hit.id for hit in Explorer(store, "news").documents(query=query))

    monkeypatch.setattr(hits, "RUN_POSTINGS", 1)
    store.commit([commit([Document("ارتفع النفط", id=id) for id in "abc"], [1, 2, 3])])
    store.maintain()
    store.commit([commit([Document("ارتفع النفط", id="d"), Document("تراجع الغاز", id="b")], [4, 5])])
    delete_document(store, "news", "a", 6)
    store.backup(tmp_path / "backup")
    with Store(tmp_path / "backup") as restored, restored.view("news") as view:
        assert found(restored, '"ارتفع النفط"') == found(store, "ارتف*") == ["c", "d"]
        assert view.rows("SELECT DISTINCT doc FROM postings") == [(3,)]
    monkeypatch.setattr(hits, "_POSTINGS_AT_ONCE", 1)
    assert found(store, "ارتف* NEAR/1 نف* OR غا*") == ["b", "c", "d"]
