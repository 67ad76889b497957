"""What users have set follows a corpus through a reindex."""

from copy import copy

from msgspec.structs import replace

from mustalah.corpus import settings
from mustalah.glossary.editing import read_glossary, update_keys
from mustalah.text.documents import Document
from mustalah.watchlists.streams import EventStreams
from tests.corpus import building
from tests.corpus.building import commit
from tests.glossary.deciding import decide


def reindex(store, fingerprint, limit=10_000):
    with store.change("news") as change:
        if change.corpus.fingerprint != fingerprint or not change.corpus.outdated:
            change.reindex(fingerprint)
    found = store.outdated_documents("news", 0, limit, 10**9)
    store.commit([commit([one.document for one in found], [one.version for one in found], fingerprint=fingerprint)])


def test_under_the_same_fingerprint_answers_stay_whole(store):
    store.commit([commit([Document("القطاع الخاص", id=id) for id in "ab"], [1, 2])])
    reindex(store, "rules", limit=1)
    assert (store.corpus("news").stale, store.corpus("news").outdated, store.frequencies("news")[0]) == (0, 1, 2)


def test_snapshots_outlast_a_reindex_and_a_new_one_follows_it(store):
    store.commit([commit([Document("القطاع الخاص", id=str(n)) for n in range(500)], range(1, 501))])
    settings.take_snapshot_if_due(store, "news")
    settings.change_settings(store, "news", 1, None, None)
    for limit, kept in ((100, [1]), (400, [1, 2])):
        reindex(store, "new", limit)
        settings.take_snapshot_if_due(store, "news")
        assert store.value(settings.SNAPSHOT_HISTORY, "news").kept == kept
        assert settings.chosen_snapshot(store, "news").snapshot == 1


def test_decisions_follow_their_terms_to_new_keys(store, monkeypatch):
    store.commit([commit([Document("الماس. البنك. موسكو. تونس", id="a")], [1])])
    decide(store, "approve", "الماس", definition="حجر كريم")
    decide(store, "merge", "البنك", into="الماس")
    decide(store, "dismiss", "موسكو", into="تونس")
    [before], apart = read_glossary(store, "news").entries(), copy(read_glossary(store, "news").apart)
    monkeypatch.delitem(building._PREFIXES, "ال")
    reindex(store, "new")
    update_keys(store, "news")
    [after] = read_glossary(store, "news").entries()
    assert (before.key, after.key) == ("ماس", "الماس")
    assert (replace(after, key=before.key), read_glossary(store, "news").apart) == (before, apart)


def test_a_filtered_stream_waits_for_documents_that_a_reindex_has_not_reached(store):
    store.commit([commit([Document("النفط", id=id) for id in "abc"], [1, 2, 3])])
    streams = EventStreams(store)
    reindex(store, "new", limit=1)
    items, last, _ = streams.read("news", "النفط", False, 0, 10)
    reindex(store, "new")
    assert [number for number, _ in items + streams.read("news", "النفط", False, last, 10)[0]] == [1, 2, 3]


def test_streams_match_the_same_from_memory_as_from_the_store(store):
    early = EventStreams(store)
    for n, text in enumerate(["النفط", "الغاز", "النفط والغاز", "النفط", "قال"], 1):
        store.commit([commit([Document(text, id=str(n))], [n])])
    building.delete_document(store, "news", "4", 9)  # It takes number 6.
    for query, expected in (("النفط", [1, 3]), ("NOT الغاز", [1, 5]), (None, [1, 2, 3, 5])):
        for streams in (early, EventStreams(store)):
            items, last, has_more = streams.read("news", query, False, 0, 10)
            assert ([number for number, _ in items], last, has_more) == (expected, 6, False)
