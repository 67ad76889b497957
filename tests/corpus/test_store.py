import json
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta

import duckdb
import pytest

from mustalah.columns import pack, unpack
from mustalah.corpus.explorer import Explorer
from mustalah.errors import NotFoundError
from mustalah.store.collections import Collection
from mustalah.store.commits import Commit, Corpus, Failed, FingerprintError, JobRecord, Slot, StoreError
from mustalah.store.files import check_store
from mustalah.store.store import Store
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_keys
from tests.corpus.building import ARRIVED, commit, delete_corpus, delete_document

PRIVATE, BANK = Document("القطاع الخاص.", id="a"), Document("البنك المركزي. البنك المركزي.", id="a")
OTHER = Document("القطاع الخاص", id="b")

NOTES = Collection("notes", list[str])


def counts(store, corpus="news"):
    return {term.text: term.frequency for term in Explorer(store, corpus).terms(measure="frequency")}


def events(store, after=0):
    return store.event_numbers("news", after, store.last_event(), 10)


def failure(document, version, job=None, position=0, keep=True):
    slot = Slot(job.id if job else "", position, version)
    return Commit("news", "rules", ARRIVED, [job] if job else [], failures=[Failed(document, "it broke", slot, keep)])


def test_a_commit_survives_the_trip_between_processes(store):
    store.commit([unpack(pack(commit([PRIVATE, OTHER], [1, 2])), Commit)])
    assert store.corpora() == [Corpus("news", 2, 4, "rules")]
    assert store.document("news", "a").document == PRIVATE
    assert json.loads(store.document("news", "b").to_json())["result"]["id"] == "b"


def test_a_replay_changes_nothing(store):
    batch = commit([PRIVATE, OTHER], [1, 2], job=JobRecord("j", 2, "digest"))
    assert len(store.commit([batch, batch])) == 2
    assert store.commit([batch]) == []
    assert store.jobs.find(["j", "unknown"]) == [JobRecord("j", 2, "digest", "news", added=2)]
    assert len(events(store)) == 2
    assert counts(store) == {"القطاع الخاص": 2}


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_highest_version_wins_and_every_position_has_its_outcome(store, order, together):
    job = JobRecord("j", 2)
    batches = [commit([PRIVATE], [1], job=job), commit([BANK], [2], job=job, start=1)]
    for group in [order] if together else [[n] for n in order]:
        store.commit([batches[n] for n in group])
    assert counts(store) == {"البنك المركزي": 2}
    assert store.corpus("news") == Corpus("news", 1, 4, "rules")
    assert [position for position, _ in store.jobs.results("j", 0, 10)] == [0, 1]


def test_a_late_copy_does_not_undo_a_delete(store):
    store.commit([commit([OTHER], [1])])
    assert not delete_document(store, "news", "a", 5)
    store.commit([commit([BANK], [4])])
    assert counts(store) == {"القطاع الخاص": 1}
    store.commit([commit([BANK], [6])])
    assert not delete_document(store, "news", "a", 5)
    assert delete_document(store, "news", "a", 7)
    with pytest.raises(NotFoundError, match="no document 'a'"):
        store.document("news", "a")


def test_deleting_a_corpus_spares_later_documents_and_other_corpora(store):
    store.commit([commit([PRIVATE], [1]), commit([OTHER], [9]), commit([BANK], [2], corpus="other")])
    with store.change("news") as change:
        change.put(NOTES, ["x"])
    delete_corpus(store, "news", 5)
    store.commit([commit([BANK], [4])])
    assert (counts(store), counts(store, "other")) == ({"القطاع الخاص": 1}, {"البنك المركزي": 2})
    assert store.get_all(NOTES) == []
    delete_corpus(store, "news", 10)
    with pytest.raises(NotFoundError, match="there are: other"):
        store.corpus("news")


def test_everything_is_there_after_reopening_and_numbers_are_not_reused(tmp_path):
    with Store(tmp_path / "s") as store:
        store.commit([commit([OTHER, PRIVATE], [1, 2])])
        delete_document(store, "news", "a", 3)
    with Store(tmp_path / "s") as store:
        assert (store.highest_version(), store.last_event()) == (3, 3)  # A deletion takes a number too.
        assert store.corpora() == [Corpus("news", 1, 2, "rules")]
        assert store.commit([commit([PRIVATE], [2])]) == []
        assert [added.event for added in store.commit([commit([BANK], [4])])] == [4]
        assert events(store, 1) == [4]


def test_a_commit_outlives_a_kill(tmp_path):
    script = f"""
import os, pathlib
from mustalah.store.store import Store
from tests.corpus.test_store import BANK, commit
store = Store(pathlib.Path({str(tmp_path / "s")!r}))
store.commit([commit([BANK], [1])])
os.kill(os.getpid(), 9)"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    with Store(tmp_path / "s") as store:
        assert counts(store) == {"البنك المركزي": 2}


def test_a_failing_hook_undoes_the_whole_commit(store):
    def refuse(_transaction, added):
        raise OSError(f"no room for {len(added)}")

    batch = commit([PRIVATE], [1], job=JobRecord("j", 1))
    store.on_commit.append(refuse)
    with pytest.raises(OSError, match="no room for 1"):
        store.commit([batch])
    assert (store.corpora(), store.jobs.find(["j"])) == ([], [])
    store.on_commit.clear()
    assert len(store.commit([batch])) == 1


def test_fingerprints_never_mix_and_reindexing_changes_them(store):
    store.commit([commit([PRIVATE, OTHER], [1, 2])])
    with pytest.raises(FingerprintError, match="not of new"):
        store.commit([commit([BANK], [3], corpus="other"), commit([BANK], [4], fingerprint="new")])
    assert len(store.corpora()) == 1
    before = events(store)
    with store.change("news") as change:
        change.reindex("new")
    assert (counts(store), store.corpus("news").stale) == ({}, 2)
    assert [one.document for one in store.outdated_documents("news", 1, 10, 100)] == [OTHER]
    assert [one.version for one in store.outdated_documents("news", 0, 10, 2)] == [1]
    again = commit([PRIVATE, OTHER], [1, 2], fingerprint="new", arrived=ARRIVED + timedelta(days=1))
    assert store.commit([again]) == store.commit([again]) == []
    assert (counts(store), store.corpus("news").stale) == ({"القطاع الخاص": 2}, 0)
    assert (events(store), store.document("news", "a").time) == (before, ARRIVED)


def test_failures_are_kept_until_a_success_or_a_delete(store):
    job = JobRecord("j", 3)
    store.commit([failure(PRIVATE, 1, job), failure(OTHER, 2, job, 1), failure(Document("", id="c"), 3, job, 2, False)])
    assert store.jobs.find(["j"])[0].failed == 3
    assert json.loads(store.jobs.results("j", 1, 1)[0][1]) == {"id": "b", "error": "it broke"}
    assert [(kept.document, kept.version) for kept in store.failures("news")] == [(PRIVATE, 1), (OTHER, 2)]
    assert store.commit([commit([PRIVATE], [1], job=job)]) == [], "a position's first outcome stands"
    store.commit([commit([PRIVATE], [1], job=JobRecord("retry", 1))])
    delete_document(store, "news", "b", 4)
    store.commit([failure(OTHER, 2)])
    assert (store.failures(), store.corpus("news").documents) == ([], 1)


@pytest.mark.parametrize("how", ["document", "corpus", "retention"])
def test_no_job_and_no_backup_keeps_a_result_of_what_was_deleted(store, tmp_path, how):
    # One version is replaced, one is stored, and one arrives too late to be.
    for name, document, version in (("j", PRIVATE, 1), ("k", BANK, 3), ("l", PRIVATE, 2)):
        store.commit([commit([document], [version], job=JobRecord(name, 1))])
    assert all(json.loads(store.jobs.results(name, 0, 1)[0][1])["id"] == "a" for name in "jkl")
    if how == "retention":
        store.drop_older_than(datetime.now(UTC) + timedelta(hours=1))
    elif how == "corpus":
        delete_corpus(store, "news", 5)
    else:
        delete_document(store, "news", "a", 5)
    assert all("deleted" in json.loads(store.jobs.results(name, 0, 1)[0][1])["error"] for name in "jkl")
    store.backup(tmp_path / "backup")
    with duckdb.connect(tmp_path / "backup") as backup:
        assert backup.execute("FROM results").fetchall() == backup.execute("FROM bodies").fetchall() == []
        assert backup.execute("SELECT DISTINCT outcome FROM outcomes").fetchall() == [(b"",)]


def test_a_document_that_is_deleted_on_its_way_is_not_confirmed(store):
    delete_document(store, "news", "a", 5)
    store.commit([commit([PRIVATE, OTHER], [1, 2], job=JobRecord("j", 2))])
    assert store.jobs.find(["j"]) == [JobRecord("j", 2, "", "news", added=1, failed=1)]
    assert "deleted" in json.loads(store.jobs.results("j", 0, 1)[0][1])["error"]


def test_jobs_expire(store):
    store.commit([commit([PRIVATE], [1], job=JobRecord("j", 1))])
    store.jobs.expire(datetime.now(UTC) - timedelta(hours=1))
    assert store.jobs.find(["j"])
    store.jobs.expire(datetime.now(UTC) + timedelta(hours=1))
    assert (store.jobs.find(["j"]), store.corpus("news").documents) == ([], 1)


def test_retention_drops_documents_with_their_counts(store):
    store.commit([commit([BANK], [1]), commit([OTHER], [2], arrived=ARRIVED + timedelta(days=9))])
    store.roll_up("news")
    store.drop_older_than(ARRIVED + timedelta(days=1))
    assert (counts(store), store.corpus("news").words) == ({"القطاع الخاص": 1}, 2)


def test_frequencies_count_documents(store):
    store.commit([commit([BANK, OTHER, Document("للقطاع الخاص", id="c")], [1, 2, 3])])
    documents, keys, found = store.frequencies("news", min_count=2)
    assert documents == 3
    assert keys.tolist() == sorted(hash_keys(["قطاع", "خاص", "قطاع خاص"]).tolist())
    assert found.tolist() == [2, 2, 2]


def test_a_change_is_whole_or_nothing_and_tells_the_listeners(store):
    told = []
    store.listeners.append(lambda change: told.append(change.written))
    with store.change("news") as change:
        change.put_many(NOTES, {"": ["1"], "b'; --": ["\0"], "c": ["3"]})
    revision = store.revision("news")
    assert store.derived(NOTES, "news", tuple) is store.derived(NOTES, "news", tuple) == ("1",)
    with pytest.raises(ZeroDivisionError), store.change("news") as change:
        change.put(NOTES, ["2"]) / 0
    assert (store.value(NOTES, "news"), store.revision("news"), len(told)) == (["1"], revision, 1)
    with store.change("news") as change:
        assert change.put_many(NOTES, {"": ["2"], "c": None, "z": None}) == 2
    assert store.get_many(NOTES, "news", ["b'; --", "c"]) == {"b'; --": ["\0"]}
    assert store.derived(NOTES, "news", tuple) == ("2",)
    assert store.revision("news") > revision
    assert told[-1] == {"notes": {"": ["2"], "c": None, "z": None}}
    with store.change("news") as change:
        change.expire(NOTES, datetime.now(UTC) + timedelta(hours=1))
    assert store.get_all(NOTES) == []


def test_odd_text_is_stored_as_text(store):
    odd = Document("\ud800\0 القطاع الخاص", id="'); DROP TABLE documents; --", source="a'\ud800$topic", topic='"\0')
    store.commit([commit([odd, Document("", id="empty")], [1, 2], corpus="it's")])
    corpus = Explorer(store, "it's")
    assert store.document("it's", odd.id).document.text == "\ufffd\0 القطاع الخاص"
    [line] = corpus.concordance("القطاع الخاص", source=odd.source, topic=odd.topic)
    assert odd.text[line.start : line.end] == "القطاع الخاص"


def test_a_backup_taken_while_writing_is_one_moment(store, tmp_path):
    stop = threading.Event()

    def write():
        for n in range(1, 10_000):
            store.commit([commit([Document("القطاع الخاص", id=str(n))], [n])])
            if stop.is_set():
                return

    store.commit([commit([OTHER], [1])])
    writer = threading.Thread(target=write)
    writer.start()
    try:
        store.backup(tmp_path / "it's a copy.db")
    finally:
        stop.set()
        writer.join()
    check_store(tmp_path / "it's a copy.db")
    with Store(tmp_path / "it's a copy.db") as copy:
        assert counts(copy) == {"القطاع الخاص": copy.corpus("news").documents}


def test_other_files_are_refused(tmp_path):
    Store(tmp_path / "newer").close()
    with duckdb.connect(tmp_path / "newer") as connection:
        connection.execute("UPDATE meta SET format = format + 1")
    with duckdb.connect(tmp_path / "foreign") as connection:
        connection.execute("CREATE TABLE other (n INTEGER)")
    (tmp_path / "text").write_text("not a database" * 1000)
    for name, reason in (("newer", "upgrade Mustalah"), ("foreign", "not a Mustalah store"), ("text", "cannot open")):
        for open_it in (Store, check_store):
            with pytest.raises(StoreError, match=reason):
                open_it(tmp_path / name)
