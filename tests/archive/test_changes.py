"""What the store hands to a sync. The index here is a dict."""

import random
from datetime import UTC, datetime, timedelta
from itertools import count

import msgspec
import pytest

from mustalah.archive import SyncRequest
from mustalah.errors import CorpusNotFoundError
from mustalah.store import syncs
from mustalah.store.store import Store
from mustalah.text.documents import Document
from tests.corpus.building import commit, delete_corpus, delete_document

NOW = datetime.now(UTC)


class Replica:
    def __init__(self, store, name="index", target="first"):
        self.store, self.name, self.target = store, name, target
        self.rows, self.after, self.missed = {}, None, 0

    def read(self, **options):
        return self.store.syncs.read("news", SyncRequest(self.name, self.target, self.after, **options))

    def apply(self, page):
        for gone in page.deletions:
            if gone.identity in self.rows and self.rows[gone.identity].version <= gone.version:
                del self.rows[gone.identity]
        self.rows |= {one.identity: one for one in page.documents}
        self.after, self.missed = page.cursor, self.missed + page.missed
        return page

    def catch_up(self, **options):
        sent = 0
        while not (page := self.apply(self.read(**options))).is_empty:
            sent, options = sent + len(page.documents), {}
        return sent

    @property
    def texts(self):
        return {row["id"]: row["text"] for row in (msgspec.json.decode(one.document) for one in self.rows.values())}


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(syncs, "PAGE_CHANGES", 2)
    with Store(tmp_path / "store.duckdb") as opened:
        yield opened


VERSIONS = count(1)


def add(store, **texts):
    documents = [Document(text, id=id) for id, text in texts.items()]
    store.commit([commit(documents, [next(VERSIONS) for _ in texts], arrived=NOW)])


def expire(store, days=1):
    store.drop_older_than(NOW + timedelta(days))


@pytest.mark.parametrize("seed", range(3))
def test_the_index_ends_as_all_that_was_not_deleted_whenever_the_sync_dies(store, seed):
    chance, replica, expected = random.Random(seed), Replica(store), {"z": "نص"}
    add(store, z="نص")
    replica.read()
    for step in range(50):
        id = chance.choice("abcde")
        match chance.choice(["add"] * 3 + ["delete", "expire", "copy", "copy", "die", "lose the answer", "again"]):
            case "add":
                expected[id] = expected.get(id, "نص") if step % 4 == 0 else f"نص {step}"
                add(store, **{id: expected[id]})
            case "delete":
                delete_document(store, "news", id, next(VERSIONS))
                expected.pop(id, None)
            case "expire":
                expire(store)
            case "copy":
                replica.apply(replica.read())
            case "die":
                replica.after = None
            case "lose the answer":
                replica.read()
            case "again":
                replica.apply(replica.read(again=True))
    replica.catch_up()
    assert (replica.texts, replica.missed) == (expected, 0)
    replica.after = None
    assert replica.catch_up() == 0


def test_documents_expire_only_once_every_sync_has_them(store):
    add(store, a="نص")
    quick, slow = Replica(store), Replica(store, "other", "second")
    quick.catch_up(), slow.catch_up()
    add(store, b="نص آخر")
    quick.catch_up()
    expire(store)
    assert store.corpus("news").documents == 1
    assert [(one.name, one.waiting) for one in store.syncs.of("news")] == [("index", 0), ("other", 1)]
    store.syncs.remove("news", "other")
    expire(store)
    assert (store.corpus("news").documents, quick.catch_up(), set(quick.texts)) == (0, 0, {"a", "b"})


def test_a_long_silent_sync_holds_nothing_back_and_is_told_once_what_it_missed(store):
    add(store, a="نص")
    (replica := Replica(store)).catch_up()
    add(store, b="نص", c="نص")
    expire(store, syncs.HOLD.days + 1)
    assert store.corpus("news").documents == 0
    for _ in range(3):
        replica.catch_up()
    assert (set(replica.texts), replica.missed, store.syncs.of("news")[0].missed) == ({"a"}, 2, 2)


def test_deleting_a_corpus_deletes_what_it_held_and_spares_what_had_expired(store):
    add(store, old="نص")
    (replica := Replica(store)).catch_up()
    expire(store)
    add(store, a="نص", b="نص", c="نص")
    replica.catch_up()
    delete_corpus(store, "news", next(VERSIONS))
    replica.apply(replica.read())
    add(store, c="نص جديد")
    replica.catch_up()
    assert replica.texts == {"old": "نص", "c": "نص جديد"}


def test_a_new_index_and_a_restored_store_start_from_nothing(store):
    add(store, a="نص", b="نص", c="نص")
    (replica := Replica(store)).apply(replica.read())
    replica.target, replica.rows = "made again", {}
    assert (replica.catch_up(), len(store.syncs.of("news"))) == (3, 1)
    store.advance_events()
    assert replica.read().restored
    assert replica.catch_up() == 3


def test_an_earlier_run_is_stopped_and_what_it_wrote_late_is_sent_again(store):
    add(store, a="قديم")
    earlier, later = Replica(store), Replica(store)
    earlier.rows = later.rows = {}
    page = earlier.read()
    add(store, a="جديد")
    later.catch_up()
    earlier.apply(page)
    assert later.texts == {"a": "قديم"}
    with pytest.raises(syncs.SyncTakenOverError):
        earlier.read()
    later.catch_up()
    assert later.texts == {"a": "جديد"}


def test_a_page_is_limited_in_words_too(store, monkeypatch):
    monkeypatch.setattr(syncs, "PAGE_WORDS", 3)
    add(store, a="نص طويل من خمس كلمات", b="نص")
    assert len(Replica(store).read().documents) == 1


def test_unknown_names_are_refused(store):
    with pytest.raises(CorpusNotFoundError):
        Replica(store).read()
    add(store, a="نص")
    with pytest.raises(syncs.SyncNotFoundError):
        store.syncs.remove("news", "index")
