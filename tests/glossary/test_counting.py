from datetime import timedelta
from itertools import count
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mustalah.corpus.explorer import Explorer
from mustalah.terminology.measures import MEASURES
from mustalah.text.documents import Document
from tests.articles import ARTICLES
from tests.corpus.building import ARRIVED, commit, delete_document
from tests.glossary.deciding import decide

_names = count()


def fill(store, texts, corpus="news", first=1, **fields):
    numbers = range(first, first + len(texts))
    batch = [Document(text, id=str(n), **fields) for n, text in zip(numbers, texts, strict=True)]
    store.commit([commit(batch, numbers, corpus)])
    return Explorer(store, corpus)


def counts(corpus, **options):
    terms = corpus.terms(1000, measure="frequency", single_words=True, **options)
    return {term.text: (term.frequency, term.documents) for term in terms}


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.lists(st.sampled_from(["ترامب", "ترمب", "إدارة ترامب", "إدارة ترمب", "النفط"]), min_size=1), min_size=1
    ),
    st.booleans(),
)
def test_merging_counts_as_if_the_texts_had_one_spelling_and_splitting_undoes_it(store, rows, rolled_up):
    texts, name = [". ".join(row) for row in rows], f"corpus-{next(_names)}"
    mixed, uniform = (
        fill(store, texts, name),
        fill(store, [text.replace("ترمب", "ترامب") for text in texts], f"{name}u"),
    )
    if rolled_up:
        store.roll_up(name)
    before = mixed.terms(single_words=True)
    decide(store, "merge", "ترمب", into="ترامب", corpus=name)
    for measure in ("frequency", "c-value", "llr"):
        merged, plain = (corpus.terms(measure=measure, single_words=measure != "llr") for corpus in (mixed, uniform))
        assert {t.key: (t.score, t.frequency, t.documents) for t in merged} == {
            t.key: (t.score, t.frequency, t.documents) for t in plain
        }
    for term in ("ترمب", "بإدارة ترامب"):
        same = term.replace("ترمب", "ترامب")
        assert mixed.timeline(term) == uniform.timeline(same)
        assert [line.id for line in mixed.concordance(term)] == [line.id for line in uniform.concordance(same)]
        assert [one.document.id for one in mixed.documents(term)] == [
            one.document.id for one in uniform.documents(same)
        ]
    decide(store, "split", "ترمب", corpus=name)
    assert mixed.terms(single_words=True) == before


def test_the_preferred_spelling_is_shown_though_it_is_the_rarer(store):
    corpus = fill(store, ["إدارة ترمب"] * 3 + ["إدارة ترامب", "قرار ترمب", "جوجل"])
    decide(store, "merge", "ترمب", into="ترامب")
    decide(store, "merge", "جوجل", into="غوغل")
    terms = {term.text: term for term in corpus.terms(measure="frequency", single_words=True)}
    assert terms["إدارة ترامب"].variants == ["إدارة ترمب", "إدارة ترامب"]
    assert (terms["غوغل"].key, terms["غوغل"].variants) == ("غوغل", ["جوجل"])
    assert terms["قرار ترمب"].key == "قرار ترامب"
    assert "ترامب" not in [term.text for term in corpus.terms(measure="frequency")]


def test_a_word_merges_with_a_phrase_that_holds_it(store):
    corpus = fill(store, ["البنك المركزي. قال البنك", "البنك المركزي", "البنك", "المصرف"])
    decide(store, "merge", "البنك", "المصرف", into="البنك المركزي")
    assert counts(corpus)["البنك المركزي"] == (5, 4)
    assert "البنك" not in counts(corpus)
    assert [line.match for line in corpus.concordance("المصرف")].count("البنك المركزي") == 2
    for measure in MEASURES:
        assert corpus.terms(measure=measure)[0].text == "البنك المركزي"


def test_filters_deletes_and_another_corpus_see_merged_counts(store):
    corpus = fill(store, ["ترامب", "ترمب. ترامب"], topic="politics")
    fill(store, ["ترمب", "النفط"], first=3, topic="economy")
    fill(store, ["ترمب", "ترمب. ترامب", "ترامب", "النفط"], "other")
    store.roll_up("news")
    decide(store, "merge", "ترمب", into="ترامب")
    assert counts(corpus, topic="politics") == {"ترامب": (3, 2)}
    assert {term.score for term in corpus.terms(measure="keyness", against="other", single_words=True)} == {0}
    assert "ترمب" in counts(Explorer(store, "other"))
    delete_document(store, "news", "2", 9)
    assert counts(corpus)["ترامب"] == (2, 2)


def test_spellings_too_rare_to_trend_alone_trend_together(store):
    def texts(first, words):
        """Each has words of its own, so that none is a reprint."""
        own = (
            ". ".join("".join(Random(f"{first + n} {k}").choices("سصطدرزمكح", k=6)) for k in range(9)) for n in count()
        )
        return [f"{word}. {next(own)}" for word in words]

    fill(store, texts(0, ["النفط"] * 60 + ["جوجل"]), published=ARRIVED - timedelta(days=3))
    corpus = fill(store, texts(100, ["غوغل", "غوغل. جوجل", "جوجل", "قوقل", "النفط"]), first=100, published=ARRIVED)
    assert corpus.trends() == []
    decide(store, "merge", "جوجل", "قوقل", into="غوغل")
    [trend] = corpus.trends()
    assert (trend.text, trend.frequency, trend.documents) == ("غوغل", 5, 4)
    assert trend.expected == pytest.approx(5 / 61, abs=0.001)
    assert sum(point.documents for point in trend.series) == 5
    decide(store, "reject", "قوقل")
    assert corpus.trends() == []


def test_a_rejected_term_is_hidden_but_still_found_and_can_be_brought_back(store):
    corpus = fill(store, ["دعم القطاع الخاص"] * 2)
    before = counts(corpus)
    decide(store, "reject", "وللقطاع الخاص")
    assert counts(corpus) == {text: count for text, count in before.items() if text != "القطاع الخاص"}
    assert len(corpus.documents(query='"القطاع الخاص"')) == 2
    decide(store, "reset", "قطاع خاص")
    assert counts(corpus) == before


def test_top_keyphrases_are_merged_and_hidden(store):
    store.commit([commit(ARTICLES, range(1, len(ARTICLES) + 1), analyzer=None)])
    corpus = Explorer(store, "news")
    first, second, third = corpus.keyphrases(3)
    decide(store, "merge", second.text, into=first.text)
    decide(store, "reject", third.text)
    after = {term.key: term for term in corpus.keyphrases(500)}
    assert after.keys().isdisjoint({second.key, third.key})
    assert set(after[first.key].variants) >= {first.variants[0], second.variants[0]}


def test_suggestions_are_other_spellings_of_a_name_until_they_are_decided(store):
    stories = {
        "قال الرئيس الأمريكي دونالد {} إن المحادثات مستمرة": ("ترامب", "ترمب"),
        "أعلنت شركة {} عن محرك البحث الجديد": ("غوغل", "جوجل"),
        "وصل الوفد إلى مدينة {} صباح اليوم": ("باريس", "بيروت"),
        "زار الوفد مسجد الإمام {} في المدينة": ("حسن", "حسين"),
    }
    texts = [story.format(name) for story, (common, rare) in stories.items() for name in (common, common, rare)]
    batch = [Document(text, id=str(n)) for n, text in enumerate(texts)]
    store.commit([commit(batch, range(1, len(batch) + 1), analyzer=None)])
    corpus = Explorer(store, "news")
    assert {(one.term, one.into, one.documents) for one in corpus.suggestions()} == {
        ("ترمب", "ترامب", 1),
        ("جوجل", "غوغل", 1),
    }
    decide(store, "merge", "ترامب", into="ترمب")
    decide(store, "dismiss", "جوجل", into="غوغل")
    assert corpus.suggestions() == []


def test_an_empty_corpus_has_empty_answers(store):
    decide(store, "merge", "ترمب", into="ترامب")
    corpus = Explorer(store, "news")
    assert corpus.suggestions() == corpus.terms() == corpus.trends() == corpus.keyphrases() == []
    assert corpus.concordance("ترمب") == corpus.documents(query="NOT ترمب") == []
