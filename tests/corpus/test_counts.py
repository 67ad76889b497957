"""Counts are exact, however the corpus came to be and whichever way a query is answered."""

from collections import Counter
from datetime import timedelta
from itertools import count, product
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mustalah.corpus.explorer import Explorer
from mustalah.store import rollups
from mustalah.store.counts import frequent_with_flag, most_frequent
from mustalah.store.forms import FormCache
from mustalah.store.listing import latest_words
from mustalah.store.periods import time_span
from mustalah.store.rows import WRITTEN_APART
from mustalah.store.selection import Selection
from mustalah.store.store import Store
from mustalah.store.times import to_micros
from mustalah.text.documents import Document
from tests.corpus.building import ARRIVED, RULES, commit, create_corpus, delete_document

PHRASES = [
    "القطاع الخاص",
    "للقطاع الخاص",
    "قطاع خاص",
    "رئيس البنك المركزي",
    "البنك المركزي",
    "الدول العربية",
    "الدولة العربية",
]
IDS = st.sampled_from("abcde")
DOCUMENTS = st.builds(
    Document,
    id=IDS,
    text=st.lists(st.sampled_from(PHRASES), max_size=8).map(". ".join),
    topic=st.sampled_from(["economy", "politics"]),
)
_names = count()


@pytest.fixture(scope="module")
def shared_store(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("counts") / "store.duckdb") as store:
        yield store


@settings(max_examples=30)
@given(changes=st.lists(DOCUMENTS | IDS, min_size=3, max_size=12), data=st.data())
def test_any_history_gives_the_terms_of_its_survivors(shared_store, changes, data):
    store, lived, fresh = shared_store, f"lived-{next(_names)}", f"fresh-{next(_names)}"
    numbered = list(enumerate(changes, 1))
    repeats = data.draw(st.lists(st.sampled_from([*numbered, (0, "merge"), (0, "merge")]), max_size=6))
    create_corpus(store, lived)
    for version, change in data.draw(st.permutations([*numbered, *repeats, (0, "merge")])):
        if isinstance(change, Document):
            store.commit([commit([change], [version], corpus=lived)])
        elif version:
            delete_document(store, lived, change, version)
        else:
            store.roll_up(lived)
    latest = {change.id if isinstance(change, Document) else change: change for change in changes}
    survivors = [change for change in latest.values() if isinstance(change, Document)]
    create_corpus(store, fresh)
    store.commit([commit(survivors, range(1, len(survivors) + 1), corpus=fresh)])

    assert store.corpus(lived).words == store.corpus(fresh).words
    for topic, measure in [(None, "termhood"), *((document.topic, "llr") for document in survivors[:1])]:
        store._forms = FormCache()
        assert Explorer(store, lived).terms(measure=measure, topic=topic) == Explorer(store, fresh).terms(
            measure=measure, topic=topic
        )


def zipf_documents(random, first, size, offset):
    """Phrases of very uneven frequency. `offset` decides which are the common ones."""
    nouns = ["".join(letters) for letters in product("سصط", "درز", "مكح")]
    phrases = [f"{a} ال{b}" for a, b in product(nouns, nouns)]
    return [
        Document(
            ". ".join(phrases[(int(random.paretovariate(0.6)) + offset) % len(phrases)] for _ in range(25)),
            id=str(number),
            topic=random.choice(["economy", "politics"]),
            source=random.choice(["north", "south"]),
            published=ARRIVED + timedelta(days=number % 3),
        )
        for number in range(first, first + size)
    ]


def test_the_most_frequent_keys_are_exact_with_and_without_the_rollup(store):
    random, versions, living = Random(7), count(1), {}
    later = ARRIVED + timedelta(days=1)
    selections = [Selection(), Selection("economy"), Selection(source="north", since=later), Selection(since=later)]
    selections += [Selection("politics", "south"), Selection("economy", since=later), Selection(until=later)]
    for turn in range(6):
        # Each turn replaces some documents, and brings phrases that were rare to the top.
        documents = zipf_documents(random, 30 * turn, 40, offset=20 * turn)
        store.commit([commit(documents, [next(versions) for _ in documents])])
        living |= {document.id: document for document in documents}
        for gone in random.sample(sorted(living), 3):
            delete_document(store, "news", living.pop(gone).id, next(versions))
        for selection in selections:
            chosen = [
                d
                for d in living.values()
                if selection.topic in (None, d.topic)
                and selection.source in (None, d.source)
                and (selection.since or ARRIVED) <= d.published <= (selection.until or d.published)
            ]
            found = RULES.candidates(chosen)
            truth = Counter()
            for key, length, times in zip(
                found.keys.view("i8"),
                found.lengths,
                found.occurrence_bounds[1:] - found.occurrence_bounds[:-1],
                strict=True,
            ):
                truth[key] += times * (length > 1)
            for size in (3, 10, 40):
                with store.view("news", selection) as view:
                    tally = most_frequent(view, "phrases", size)
                expected = sorted(truth.items(), key=lambda pair: (-pair[1], pair[0]))[:size]
                assert dict(zip(tally.keys, tally.total("frequency"), strict=True)) == dict(expected)
        store.roll_up("news")
    with store.view("news") as view:
        rolled, stored = (
            view.rows(f"SELECT count(DISTINCT key) FROM {table}")[0][0] for table in ("rollup", "phrases")
        )
    assert 0 < rolled < stored / 2


def test_compound_names_are_exact_with_and_without_the_rollup(store):
    random, versions, seen = Random(3), count(1), Counter()
    names = [f"عبد ال{''.join(letters)}" for letters in product("سصط", "درز", "مكح")]
    for turn in range(4):
        drawn = [names[(int(random.paretovariate(0.8)) + 7 * turn) % len(names)] for _ in range(40)]
        documents = [Document(f"قال {name}. قال تونس", id=f"{turn} {n}") for n, name in enumerate(drawn)]
        store.commit([commit(documents, [next(versions) for _ in documents])])
        seen.update(drawn)
        for least in (1, 3, 5, 9):
            with store.view("news", Selection()) as view:
                found = frequent_with_flag(view, "words", WRITTEN_APART, least).total("frequency")
            assert sorted(found) == sorted(times for times in seen.values() if times >= least)
        store.roll_up("news")


def test_changes_during_a_merge_are_not_lost(store, monkeypatch):
    documents = [Document("القطاع الخاص. " * 5, id=name) for name in "abc"]
    store.commit([commit(documents, [1, 2, 3])])

    class Interrupted(rollups.RollupUpdate):
        def __init__(self, view):
            super().__init__(view)
            delete_document(store, "news", "c", 4)
            store.commit([commit([Document("القطاع الخاص", id="d")], [5])])

    monkeypatch.setattr(rollups, "RollupUpdate", Interrupted)
    monkeypatch.setattr(rollups, "LEAST_WORDS", 10)
    store.maintain()
    with store.view("news") as view:
        assert view.watermark == 3
    assert [(term.frequency, term.documents) for term in Explorer(store, "news").terms()] == [(11, 3)]


def test_a_large_corpus_is_merged_sooner_once_little_arrives(monkeypatch):
    clock, words = [0], 1_000_000_000
    monkeypatch.setattr(rollups, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    timing, due = rollups.MergeTiming(), []
    for clock[0], millions in ((0, 20), (4, 21), (8, 21), (9, 21), (10, 1), (20, 1), (21, 150)):
        due.append(timing.is_due(millions * 1_000_000, words))
    assert due == [False, False, False, True, False, False, True]


def test_the_latest_words_are_those_of_the_latest_documents(store):
    days = [Document("القطاع الخاص", id=str(day), published=ARRIVED - timedelta(days=day)) for day in range(10)]
    store.commit([commit(days, range(1, 11))])
    with store.view("news") as view:
        assert latest_words(view, 20).size == (10, 20)
        assert latest_words(view, 5).size == (3, 6)
        assert time_span(latest_words(view, 5))[0] == to_micros(days[2].published)
