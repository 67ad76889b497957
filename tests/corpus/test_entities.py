"""A corpus counts names as things."""

from collections import Counter
from datetime import UTC, datetime

import pytest

from mustalah import Analyzer
from mustalah.corpus.api import explore
from mustalah.corpus.entities import EntityNotFoundError
from mustalah.store import entity_counts
from mustalah.text.documents import Document
from tests.articles import ARTICLES
from tests.glossary.deciding import decide

TEXTS = [
    "قال الرئيس الأمريكي دونالد ترامب إنه سيزور السعودية. وأضاف ترامب أن الزيارة قريبة.",
    "وصل الرئيس الأمريكي دونالد ترمب إلى المملكة العربية السعودية.",
    "وقال الرئيس ترامب إنه سيزور مصر.",
    "التقى الوزير أحمد الخطيب السفير في السعودية.",
    "قال اللاعب محمود الخطيب إنه سيعود إلى مصر.",
    "القاهرة (رويترز) - قال الرئيس الأمريكي دونالد ترامب إنه سيزور كينيا.",
]
DOCUMENTS = [
    Document(text, id=str(n), source="ab"[n % 2], published=datetime(2026, 11, 1 + n, tzinfo=UTC))
    for n, text in enumerate(TEXTS)
]


@pytest.fixture
def corpus():
    with explore(DOCUMENTS) as opened:
        yield opened


def documents_of(corpus, **options):
    return {one.text: one.documents for one in corpus.entities(**options)}


def test_spellings_aliases_and_a_lone_surname_are_one_thing_and_namesakes_are_two(corpus):
    assert documents_of(corpus, type="person") == {"دونالد ترامب": 4, "أحمد الخطيب": 1, "محمود الخطيب": 1}
    assert documents_of(corpus, type="place") == {"السعودية": 3, "مصر": 2, "كينيا": 1}, "and no dateline"
    trump, saudi = corpus.entities(2)
    assert (trump.frequency, set(trump.aliases)) == (5, {"دونالد ترمب", "ترامب"})
    assert (saudi.aliases, saudi.country) == (["المملكة العربية السعودية"], "SA")


def test_a_short_list_is_the_start_of_the_full_one(corpus, monkeypatch):
    every = corpus.entities(100)
    monkeypatch.setattr(entity_counts, "_SPARE_THINGS", 0)
    assert [corpus.entities(top) for top in range(1, 6)] == [every[:top] for top in range(1, 6)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_names_spelling_does_not_depend_on_the_order_of_arrival(order):
    texts = ["وصل الوزير إلى امريكا قادما من مصر.", "وصل الوزير إلى أمريكا."]
    documents = [
        Document(text, id=str(n), published=datetime(2026, 11, 1 + n, tzinfo=UTC)) for n, text in enumerate(texts)
    ]
    with explore(documents[::order]) as corpus:
        assert documents_of(corpus, type="place") == {"أمريكا": 2, "مصر": 1}


def test_the_counts_are_those_of_the_results():
    results = list(Analyzer().analyze(ARTICLES))
    expected = Counter(
        one.key for result in results for one in result.entities if one.salience and one.type != "person"
    )
    with explore(ARTICLES) as corpus:
        assert {one.key: one.documents for one in corpus.entities(1000) if one.type != "person"} == expected


def test_a_period_is_compared_with_the_one_before(corpus):
    for options in ({"since": "2026-11-04", "until": "2026-11-06"}, {"window": "3d"}):
        changes = {one.text: (one.documents, one.previous, one.change) for one in corpus.entities(**options)}
        assert (changes["دونالد ترامب"], changes["كينيا"]) == ((1, 3, -2), (1, 0, 1))
    assert corpus.entities()[0].change is None


def test_one_entity_has_its_sources_timeline_and_company(corpus):
    profile = corpus.entity("دونالد ترمب", interval="day")
    assert profile == corpus.entity(profile.key, interval="day")
    assert (profile.sources, [point.documents for point in profile.timeline]) == ({"a": 2, "b": 2}, [1, 1, 1, 0, 0, 1])
    assert {one.text: one.documents for one in profile.appears_with}.items() >= {("مصر", 1), ("كينيا", 1)}
    assert sorted(one.id for one in corpus.documents(entity=profile.key, source="a")) == ["0", "2"]
    assert corpus.timeline(entity=profile.key, interval="day") == profile.timeline
    assert corpus.entity("كينيا", source="a").documents == 0
    for unknown in ("person:لا احد", "أطلانطس", "place:"):
        with pytest.raises(EntityNotFoundError):
            corpus.entity(unknown)


def test_the_glossary_merges_splits_and_hides_and_each_can_be_undone(corpus):
    def act(*decision, **more):
        decide(corpus.store, *decision, corpus=corpus.corpus, **more)
        return documents_of(corpus, type="person")

    before = documents_of(corpus, type="person")
    assert act("merge", "أحمد الخطيب", into="محمود الخطيب") == {"دونالد ترامب": 4, "محمود الخطيب": 2}
    assert act("split", "أحمد الخطيب") == before
    assert act("split", "ترامب") == before | {"دونالد ترامب": 3, "ترامب": 1}
    assert all(corpus.entity(one.key).documents == one.documents for one in corpus.entities())
    assert act("reset", "ترامب") == before
    assert "أحمد الخطيب" not in act("reject", "أحمد الخطيب")
    assert act("dismiss", "دونالد ترمب", into="دونالد ترامب")["دونالد ترمب"] == 1


def test_a_deleted_document_takes_its_names_along():
    with explore(DOCUMENTS) as corpus:
        with corpus.store.change(corpus.corpus) as change:
            change.delete_corpus(5)
        assert documents_of(corpus) == {"دونالد ترامب": 1, "كينيا": 1}


def test_a_name_is_found_with_its_title(corpus):
    for typed in ("الرئيس ترامب", "الرئيس الأمريكي دونالد ترامب", "السيد دونالد ترمب"):
        assert corpus.entity(typed).text == "دونالد ترامب"
    assert corpus.entity("الوزير أحمد الخطيب").documents == 1
    assert corpus.term("لمصر").entity == corpus.entity("مصر").key


def test_a_title_and_first_name_are_the_person_whom_those_documents_name():
    texts = ["استقبل الملك سلمان بن عبدالعزيز السفير."] * 2 + ["وصل الأمير محمد بن سلمان إلى جدة."] * 3
    with explore([Document(text, id=str(n)) for n, text in enumerate(texts)]) as corpus:
        assert corpus.entity("الملك سلمان").text.startswith("سلمان بن عبدالعزيز")


def test_a_shorter_and_a_fuller_name_are_suggested_until_they_are_decided():
    people = ["عادل الجبير"] * 2 + ["عادل بن أحمد الجبير", "فهد بن خالد", "فهد بن تركي بن خالد", "سعد الحربي"]
    people += ["سعد بن علي الحربي", "سعد بن فهد الحربي"]
    texts = [f"قال الدكتور {name} إن الاتفاق قريب." for name in people]
    texts += [f"أعلنت شركة {name} أرباحها." for name in ("أرامكو", "أرامكو السعودية", "أرامكو السعودية")]
    with explore([Document(text, id=str(n)) for n, text in enumerate(texts)]) as corpus:
        pairs = {(one.term, one.into) for one in corpus.suggestions(kind="name")}
        assert pairs == {("عادل بن أحمد الجبير", "عادل الجبير"), ("أرامكو", "أرامكو السعودية")}
        decide(corpus.store, "merge", "عادل بن أحمد الجبير", into="عادل الجبير", corpus=corpus.corpus)
        decide(corpus.store, "dismiss", "أرامكو", into="أرامكو السعودية", corpus=corpus.corpus)
        assert (corpus.suggestions(), corpus.entity("عادل الجبير").documents) == ([], 3)


def test_in_a_large_corpus_a_surname_is_of_whoever_bore_it_lately(monkeypatch):
    dated = [(TEXTS[3], 1), (TEXTS[4], 15), ("وقال اللاعب الخطيب إنه سيعود.", 20)]
    with explore(Document(text, published=datetime(2026, 11, day, tzinfo=UTC)) for text, day in dated) as corpus:
        before = documents_of(corpus, since="2026-11-14", type="person")
        monkeypatch.setattr("mustalah.store.entity_counts.LARGE_CORPUS", 2)
        after = documents_of(corpus, since="2026-11-15", type="person")
    assert (before, after) == ({"محمود الخطيب": 1, "الخطيب": 1}, {"محمود الخطيب": 2})
