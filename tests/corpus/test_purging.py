"""Deletes in a large store take little memory, and the rows that they leave behind are unread and go later."""

from datetime import timedelta

import duckdb
import pytest

from mustalah.corpus.explorer import Explorer
from mustalah.store import hits, purging
from mustalah.store.store import Store
from mustalah.text.documents import Document
from tests.corpus.building import ARRIVED, commit, delete_corpus, delete_document

OIL, GAS = "القطاع الخاص. ارتفع النفط", "البنك المركزي. تراجع الغاز"


@pytest.fixture(autouse=True)
def sorted_at_once(monkeypatch):
    monkeypatch.setattr(hits, "RUN_POSTINGS", 1)


def add(store, text, ids, version, **options):
    store.commit([commit([Document(text, id=id) for id in ids], range(version, version + len(ids)), **options)])


def answers(store, corpus="news"):
    explorer = Explorer(store, corpus)
    found = "".join(sorted(hit.id for hit in explorer.documents(query="النفط")))
    return found, {term.text: term.frequency for term in explorer.terms(measure="frequency") if "ال" in term.text[3:]}


def docs_in(store, table):
    with store.view("news") as view:
        return [doc for (doc,) in view.rows(f"SELECT DISTINCT doc FROM {table} ORDER BY doc")]


@pytest.mark.parametrize("how", ["document", "corpus", "reindex"])
def test_deleting_rows_that_are_spread_over_large_tables_fits_in_little_memory(tmp_path, how):
    path = tmp_path / "store.duckdb"
    with Store(path) as store:
        add(store, OIL, "ab", 1)
        add(store, OIL, "c", 3, corpus="other")
        store.maintain()
    with duckdb.connect(path) as file:
        rows = "1 + (range % 1000 > 0)::INTEGER AS corpus, if(corpus = 1, 1, 3) AS doc, 0 AS key FROM range(20_000_000)"
        for table in ("postings",) if how == "document" else ("postings", "segments"):
            file.execute(f"INSERT INTO {table} BY NAME SELECT {rows}")
    with Store(path, memory="100MB") as store:
        with store.change("news") as change:
            if how == "document":
                change.delete_document("a", 4)
            elif how == "corpus":
                change.delete_corpus(4)
            else:
                change.reindex("another tagger")
        if how == "reindex":
            add(store, OIL, "b", 2, fingerprint="another tagger")
        elif how == "corpus":
            add(store, OIL, "b", 5)
        assert answers(store) == ("b", {"القطاع الخاص": 1})
        assert answers(store, "other") == ("c", {"القطاع الخاص": 1})


def test_many_documents_from_all_over_a_large_store_are_replaced_and_purged_in_little_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(purging, "GROUP_DOCUMENTS", 1)
    path, ids = tmp_path / "store.duckdb", [*map(str, range(600))]
    with Store(path) as store:
        add(store, OIL, ids, 1)
    with duckdb.connect() as file:
        file.execute(f"ATTACH '{path}' AS file (ROW_GROUP_SIZE 4096)")
        rows = "1 AS corpus, if(range % 4096 = 0, 1 + range // 4096, 0) AS doc FROM range(600 * 4096)"
        file.execute(f"INSERT INTO file.segments BY NAME SELECT {rows}")
    with Store(path, memory="100MB") as store:
        add(store, GAS, ids[1:], 1000)
        for _ in range(8):
            assert answers(store) == ("0", {"البنك المركزي": 599, "القطاع الخاص": 1})
            store.maintain()
        assert docs_in(store, "segments") == [0, 1]


def test_a_run_of_the_index_is_written_again_once_a_quarter_of_it_has_gone(store):
    add(store, OIL, "abcdefgh", 1)
    store.maintain()
    delete_document(store, "news", "a", 9)
    store.maintain()
    assert (answers(store)[0], docs_in(store, "postings")) == ("bcdefgh", [*range(1, 9)])
    add(store, GAS, "d", 10)
    store.maintain()
    assert (answers(store)[0], docs_in(store, "postings")) == ("bcefgh", [2, 3, 5, 6, 7, 8, 10])


def test_dropped_counts_are_in_no_backup_and_are_purged_across_a_restart(tmp_path, monkeypatch):
    monkeypatch.setattr(purging, "GROUP_DOCUMENTS", 3)
    monkeypatch.setattr(purging, "MOST_GROUPS", 1)
    with Store(tmp_path / "store") as store:
        add(store, OIL, "ab", 1)
        add(store, OIL, "x", 3, corpus="other")
        add(store, OIL, "cd", 4)
        store.maintain()
        delete_corpus(store, "news", 6)
        add(store, GAS, "e", 7)
        store.backup(tmp_path / "backup")
        store.maintain()
        assert docs_in(store, "phrases") == [3, 4, 5, 6]
    with Store(tmp_path / "store") as store, Store(tmp_path / "backup") as restored:
        store.maintain()
        store.maintain()
        for one in (store, restored):
            assert docs_in(one, "phrases") == docs_in(one, "words") == [3, 6]
            assert set(docs_in(one, "postings")) <= {3, 6}
            assert (answers(one), answers(one, "other")) == (("", {"البنك المركزي": 1}), ("x", {"القطاع الخاص": 1}))


def test_many_documents_expire_in_steps(store, monkeypatch):
    monkeypatch.setattr("mustalah.store.store.EXPIRED_AT_ONCE", 2)
    for hour, id in enumerate("abcdefg"):
        add(store, OIL, id, hour, arrived=ARRIVED + timedelta(hours=hour))
    left = []
    store.listeners.append(lambda change: left.append(change.corpus.documents))
    store.drop_older_than(ARRIVED + timedelta(hours=5, minutes=1))
    assert left == [4, 2, 1]
    assert answers(store) == ("g", {"القطاع الخاص": 1})


def test_removing_and_purging_go_on_beside_a_long_question(store):
    add(store, OIL, "ab", 1)
    store.maintain()
    with store.view("news") as view:
        delete_document(store, "news", "a", 3)
        store.maintain()
        store.maintain()
        assert (view.size[0], answers(store)[0]) == (2, "b")
    store.maintain()
    assert docs_in(store, "postings") == [2]
