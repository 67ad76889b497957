"""A corpus's phrase lists, and the snapshots of its frequencies."""

import time

from msgspec import Struct

from mustalah.columns import pack, unpack
from mustalah.errors import InputError
from mustalah.keyphrases.frequencies import MIN_COUNT, MIN_DOCUMENTS, Frequencies
from mustalah.keyphrases.phrase_lists import PhraseLists
from mustalah.store.commits import Corpus
from mustalah.store.store import Store
from mustalah_services.pipeline.analysis import FREQUENCIES, PHRASES
from mustalah_services.protocol.calls.corpora import ChangeSettings, CorpusSettings, GetSettings, SnapshotChoice
from mustalah_services.statistics.registry import Context, chore, operation, publishes

_SETTINGS, _SNAPSHOTS = "settings", "snapshots"
# A snapshot is renewed once the corpus has grown or shrunk by this share, or has changed and is a day old.
_CHANGE = 0.25
_MAX_AGE_SECONDS = 86_400
_KEPT_SNAPSHOTS = 3
# Counting takes at most one part in so many of the time.
_REST_FACTOR = 20
_IDLE_SECONDS = 3600
# When each corpus may be looked at again, and how it was then.
_looks: dict[str, tuple[float, Corpus]] = {}


class _History(Struct):
    """A corpus's snapshots, and its size when the last was taken."""

    choice: SnapshotChoice = "latest"
    kept: list[int] = []
    last: int = 0
    documents: int = 0
    words: int = 0
    taken: float = 0


@publishes(PHRASES)
def phrases(store: Store, corpus: str) -> bytes | None:
    return store.records.get(_SETTINGS, corpus, "phrases")


@publishes(FREQUENCIES)
def frequencies(store: Store, corpus: str) -> bytes | None:
    history = _history(store, corpus)
    if history.choice == "none" or not history.kept:
        return None
    return store.records.get(
        _SNAPSHOTS, corpus, str(history.kept[-1] if history.choice == "latest" else history.choice)
    )


@operation
def get_settings(context: Context, call: GetSettings) -> CorpusSettings:
    context.store.corpus(call.corpus)
    history, packed = _history(context.store, call.corpus), phrases(context.store, call.corpus)
    lists = unpack(packed, PhraseLists) if packed else PhraseLists()
    return CorpusSettings(history.choice, lists.keep, lists.never, history.kept)


@operation
def change_settings(context: Context, call: ChangeSettings) -> CorpusSettings:
    store = context.store
    with context.lock:
        history = _history(store, call.corpus)
        if isinstance(call.snapshot, int) and call.snapshot not in history.kept:
            raise InputError(f"snapshot: {call.snapshot} can't be pinned; the corpus has {history.kept or 'none yet'}")
        store.create_corpus(call.corpus)
        old = get_settings(context, GetSettings(call.corpus))
        lists = PhraseLists(
            old.keep if call.keep is None else call.keep, old.never if call.never is None else call.never
        )
        history.choice = call.snapshot or history.choice
        store.records.put_many(_SETTINGS, call.corpus, {"phrases": pack(lists), "history": pack(history)})
        context.publish(call.corpus)
    look_again(call.corpus)
    return CorpusSettings(history.choice, lists.keep, lists.never, history.kept)


def look_again(corpus: str) -> None:
    """Have `take_snapshots` consider a corpus although its size is unchanged."""
    _looks.pop(corpus, None)


def drop_snapshots(store: Store, corpus: str) -> None:
    """Their keys mean nothing under another fingerprint. A pinned snapshot gives way to the latest."""
    old = _history(store, corpus)
    store.records.put(
        _SETTINGS, corpus, "history", pack(_History("none" if old.choice == "none" else "latest", last=old.last))
    )
    store.records.delete(_SNAPSHOTS, corpus)


@chore(2)
def take_snapshots(context: Context) -> None:
    for corpus in context.store.corpora():
        size = corpus.documents, corpus.words
        started, (rested, seen) = time.monotonic(), _looks.get(corpus.name, (0, None))
        if corpus.documents < MIN_DOCUMENTS or started < rested + (_IDLE_SECONDS if corpus == seen else 0):
            continue
        history = _history(context.store, corpus.name)
        aged = time.time() - history.taken > _MAX_AGE_SECONDS and size != (history.documents, history.words)
        due = aged or abs(corpus.documents - history.documents) >= _CHANGE * history.documents
        if due and history.choice != "none" and not context.store.stale_count(corpus.name):
            _take_snapshot(context, corpus.name)
        _looks[corpus.name] = time.monotonic() + _REST_FACTOR * (time.monotonic() - started), corpus


def _take_snapshot(context: Context, name: str) -> None:
    store = context.store
    corpus = store.corpus(name)
    documents, keys, counts = store.frequencies(name, MIN_COUNT)
    with context.lock:
        if not any((now.name, now.fingerprint) == (name, corpus.fingerprint) for now in store.corpora()):
            return
        history = _history(store, name)
        number = history.last + 1
        store.records.put(_SNAPSHOTS, name, str(number), pack(Frequencies(number, documents, keys, counts)))
        numbers = [*history.kept, number]
        dropped = [old for old in numbers[:-_KEPT_SNAPSHOTS] if old != history.choice]
        kept = [one for one in numbers if one not in dropped]
        history = _History(history.choice, kept, number, corpus.documents, corpus.words, time.time())
        store.records.put(_SETTINGS, name, "history", pack(history))
        for old in dropped:
            store.records.delete(_SNAPSHOTS, name, str(old))
        context.publish(name, FREQUENCIES)


def _history(store: Store, corpus: str) -> _History:
    packed = store.records.get(_SETTINGS, corpus, "history")
    return unpack(packed, _History) if packed else _History()
