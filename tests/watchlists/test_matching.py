from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mustalah.corpus.explorer import Explorer
from mustalah.glossary.aliases import Aliases
from mustalah.search import matches as querying
from mustalah.search.matcher import compile_query
from mustalah.store import outbox
from mustalah.store.outbox import Attempt
from mustalah.store.store import Store
from mustalah.text.documents import Document
from mustalah.watchlists.shapes import NewWatchlist, WatchlistChange, Webhook
from mustalah.watchlists.summaries import describe_events
from mustalah.watchlists.watching import Watchlists
from tests.corpus.building import ARRIVED, commit, delete_corpus, delete_document
from tests.glossary.deciding import decide

HOOK = Webhook("https://cms.example/in")
# What each concept may be written as, in a document or in a query. تونس and موسكو get merged.
FORMS = {
    "sector": ["القطاع الخاص", "بالقطاع الخاص", "للقطاع الخاص", "قِطاع خاص"],
    "oil": ["النفط", "والنفط", "نفط"],
    "prices": ["الأسعار", "اسعار"],
    "city": ["تونس", "موسكو"],
}
_names = count()

documents = st.tuples(
    st.lists(st.sampled_from([(concept, form) for concept, forms in FORMS.items() for form in forms]), max_size=4),
    st.sampled_from(["economy", "sport"]),
    st.sampled_from(["", "Wire", "wire", "وكالة الأنباء"]),
)
leaves = st.sampled_from(
    [
        (f'"{form}"', lambda facts, concept=concept: concept in facts)
        for concept, forms in FORMS.items()
        for form in forms
    ]
    + [
        ("topic:Sport", lambda facts: "sport" in facts),
        ("source:WIRE", lambda facts: "wire" in facts),
        ('source:"وكالة الانباء"', lambda facts: "وكالة الأنباء" in facts),
        ("الفحم", lambda facts: False),
    ]
)
queries = st.recursive(
    leaves,
    lambda parts: st.one_of(
        st.builds(lambda a: (f"NOT {a[0]}", lambda facts: not a[1](facts)), parts),
        st.builds(lambda a, b: (f"({a[0]} AND {b[0]})", lambda facts: a[1](facts) and b[1](facts)), parts, parts),
        st.builds(lambda a, b: (f"({a[0]} OR {b[0]})", lambda facts: a[1](facts) or b[1](facts)), parts, parts),
    ),
    max_leaves=5,
)


@pytest.fixture
def watchlists(store):
    return Watchlists(store)


def watch(watchlists, query, corpus="news", webhook=HOOK):
    return watchlists.add(corpus, NewWatchlist(f"list {next(_names)}", query, webhook))


def drain(store, saved):
    """Every delivery, as a receiver that accepts them would get them."""
    deliveries = []
    while claimed := store.outbox.claim([saved.number]):
        store.outbox.settle([Attempt(claimed[0], 1, None)])
        deliveries += claimed
    return deliveries


def announced(store, saved):
    events = [event for delivery in drain(store, saved) for event in delivery.events]
    with store.view(saved.corpus) as view:
        return [match.id for match in describe_events(view, [(compile_query(saved.query, Aliases()), events)])[0]]


def add(store, texts, first=1, corpus="news", **fields):
    numbers = range(first, first + len(texts))
    batch = [Document(text, id=str(n), **fields) for n, text in zip(numbers, texts, strict=True)]
    store.commit([commit(batch, numbers, corpus)])


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.lists(documents, min_size=1, max_size=12), st.lists(queries, min_size=1, max_size=3), st.integers(0, 12))
def test_a_query_means_the_same_in_searches_streams_and_arrivals(store, watchlists, monkeypatch, rows, asked, cut):
    monkeypatch.setattr(querying, "_FIRST_STRETCH", 2)
    corpus, start = f"corpus-{next(_names)}", store.last_event()
    decide(store, "merge", "موسكو", into="تونس", corpus=corpus)
    saved = [watch(watchlists, text, corpus) for text, _ in asked]
    batch = [
        Document(". ".join(["قال", *(form for _, form in forms)]), id=f"{n:02}", topic=topic, source=source)
        for n, (forms, topic, source) in enumerate(rows)
    ]
    facts = [{*(concept for concept, _ in forms), topic, source.lower()} for forms, topic, source in rows]
    parts = [(batch[:cut], range(1, cut + 1)), (batch[cut:], range(cut + 1, 99))]
    store.commit([commit(part, versions[: len(part)], corpus) for part, versions in parts if part])
    explorer = Explorer(store, corpus)
    for (text, holds), one in zip(asked, saved, strict=True):
        expected = [document.id for document, own in zip(batch, facts, strict=True) if holds(own)]
        assert sorted(found.document.id for found in explorer.documents(query=text)) == expected
        assert announced(store, one) == expected
        with store.view(corpus) as view:
            query = watchlists.of(corpus).compiled[one.id]
            first = querying.matching_events(view, query, start, store.last_event(), 5, latest=False)
            last = querying.matching_events(view, query, start, store.last_event(), 5, latest=True)
            ids = [[match.id for match in own] for own in describe_events(view, [(query, first), (query, last)])]
        assert ids == [expected[:5], expected[::-1][:5]]


def test_replays_and_losing_versions_are_not_announced(store, watchlists):
    saved = watch(watchlists, "النفط OR NOT قال")
    batch = commit([Document("النفط", id="a"), Document("الغاز", id="b"), Document("نفط", id="a")], [1, 2, 3])
    store.commit([batch])
    store.commit([batch])
    assert store.outbox.pending() == {saved.number: 2}
    delete_document(store, "news", "b", 4)
    assert announced(store, saved) == ["a"]


def test_a_failed_commit_leaves_nothing_in_the_outbox(store, watchlists):
    saved = watch(watchlists, "النفط")
    store.on_commit.append(lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        add(store, ["النفط"])
    assert drain(store, saved) == []


def test_a_delivery_keeps_its_id_and_its_documents_through_a_backup(store, watchlists, tmp_path):
    saved = watch(watchlists, "النفط")
    add(store, ["النفط"] * 3)
    [first] = store.outbox.claim([saved.number])
    store.outbox.settle([Attempt(first, 3, "it answered 500")])
    add(store, ["النفط"] * 60, first=4)
    store.backup(tmp_path / "backup")
    with Store(tmp_path / "backup") as restored:
        assert Watchlists(restored).every() == [saved]
        add(restored, ["النفط"], first=100)
        deliveries = drain(restored, saved)
    assert deliveries[0] == first
    assert [len(delivery.events) for delivery in deliveries] == [3, 50, 11]
    assert len({delivery.id for delivery in deliveries}) == 3


def test_a_dead_receivers_backlog_is_bounded(store, watchlists, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_PENDING", 5)
    dead, quiet = watch(watchlists, "النفط"), watch(watchlists, "الغاز")
    add(store, ["النفط", "الغاز"])
    store.outbox.claim([dead.number])
    add(store, ["النفط"] * 20, first=3)
    now = datetime.now(UTC)
    assert store.outbox.trim(now) == {dead.number: 15}
    assert store.outbox.receivers([dead.number])[dead.number].dropped == 15
    assert announced(store, dead) == ["1", "18", "19", "20", "21", "22"]
    store.outbox.claim([quiet.number])
    assert store.outbox.trim(now + timedelta(days=2)) == {}
    assert store.outbox.trim(now + timedelta(days=4)) == {quiet.number: 1}


def test_changes_apply_to_the_next_commit(store, watchlists):
    saved, other = watch(watchlists, "تونس"), watch(watchlists, "تونس", corpus="other")
    add(store, ["موسكو"])
    decide(store, "merge", "موسكو", into="تونس")
    add(store, ["موسكو"], first=2)
    _, saved = watchlists.change("news", saved.id, WatchlistChange(query="النفط"))
    add(store, ["تونس", "النفط"], first=3)
    assert announced(store, saved) == ["2", "4"]
    delete_corpus(store, "news", 5)
    add(store, ["النفط"], first=6)
    assert watchlists.every() == [other]
    assert not any(store.outbox.pending().values())


def test_unseen_conditions_are_named(store):
    add(store, ["ارتفع النفط"], topic="economy")
    with store.view("news") as view:
        query = compile_query("بالنفط ارتفع انخفض topic:economy topic:sprot source:x", Aliases())
        assert querying.find_unseen(view, query) == ["انخفض", "topic:sprot", "source:x"]


def test_a_watched_term_is_announced_once_each_time_it_starts_trending(store, watchlists):
    numbers = count(1, 100)

    def day(number, term):
        first = next(numbers)
        texts = [f"كلمة{first + n}أ. {term if n < 8 else 'النفط'}. كلمة{first + n}ب" for n in range(16)]
        add(store, texts, first, published=ARRIVED + timedelta(days=number))

    rising, steady = watch(watchlists, "سنغافورة OR بسنغافورة"), watch(watchlists, "النفط NOT سنغافورة")
    silent = watch(watchlists, "سنغافورة", webhook=Webhook(HOOK.url, on=["match"]))
    for number in range(10):
        day(number, "الغاز")
    for number, term in ((10, "سنغافورة"), (10.1, "سنغافورة"), (12, "الغاز"), (14, "سنغافورة")):
        day(number, term)
        watchlists.note_trends("news")
        watchlists.note_trends("news")
    rises = {one.id: [d.rise for d in drain(store, one) if d.rise] for one in (rising, steady, silent)}
    assert [(rise.term, rise.documents, rise.until.day) for rise in rises[rising.id]] == [
        ("سنغافورة", 8, 28),
        ("سنغافورة", 8, 2),
    ]
    assert rises[steady.id] == rises[silent.id] == []
