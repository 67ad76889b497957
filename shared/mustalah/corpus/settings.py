"""A corpus's phrase lists, and the snapshots of its frequencies."""

import time
from typing import Literal

from msgspec import Struct

from mustalah.errors import InputError
from mustalah.keyphrases.frequencies import MIN_COUNT, MIN_DOCUMENTS, Frequencies
from mustalah.keyphrases.phrase_lists import PhraseLists, StoredPhraseLists
from mustalah.store.collections import Collection
from mustalah.store.store import Store

# A snapshot is renewed once the corpus has grown or shrunk by this share, or has changed and is a day old.
_CHANGE = 0.25
_MAX_AGE_SECONDS = 86_400
_KEPT_SNAPSHOTS = 3


class SnapshotHistory(Struct):
    """Which snapshot applies, those that are kept, and the corpus as it was when the last was taken."""

    choice: int | Literal["latest", "none"] = "latest"
    kept: list[int] = []
    last: int = 0
    documents: int = 0
    words: int = 0
    taken: float = 0
    fingerprint: str = ""


PHRASE_LISTS = Collection("settings phrases", StoredPhraseLists)
SNAPSHOT_HISTORY = Collection("settings history", SnapshotHistory)
_SNAPSHOTS = Collection("snapshots", Frequencies)


def change_settings(
    store: Store,
    corpus: str,
    snapshot: int | Literal["latest", "none"] | None,
    keep: list[str] | None,
    never: list[str] | None,
) -> None:
    """Change what isn't None, for the documents classified from now on."""
    with store.change(corpus) as change:
        history, old = store.value(SNAPSHOT_HISTORY, corpus), store.value(PHRASE_LISTS, corpus)
        if isinstance(snapshot, int) and snapshot not in history.kept:
            raise InputError(f"snapshot: {snapshot} can't be pinned; the corpus has {history.kept or 'none yet'}")
        history.choice = snapshot or history.choice
        change.put(SNAPSHOT_HISTORY, history)
        new = PhraseLists(keep or [], never or [])
        lists = StoredPhraseLists(old.keep if keep is None else new.keep, old.never if never is None else new.never)
        change.put(PHRASE_LISTS, lists)


def chosen_snapshot(store: Store, corpus: str) -> Frequencies | None:
    history = store.value(SNAPSHOT_HISTORY, corpus)
    if history.choice == "none" or not history.kept:
        return None
    return store.get(_SNAPSHOTS, corpus, str(history.kept[-1] if history.choice == "latest" else history.choice))


def take_snapshot_if_due(store: Store, name: str) -> None:
    """Take a new snapshot if the corpus has changed enough. Older ones outlast a reindex, as most keys do."""
    corpus = store.corpus(name)
    if corpus.documents < MIN_DOCUMENTS or (corpus.stale and corpus.outdated):
        return
    old = store.value(SNAPSHOT_HISTORY, name)
    has_changed = (corpus.documents, corpus.words) != (old.documents, old.words)
    is_aged = has_changed and time.time() - old.taken > _MAX_AGE_SECONDS
    has_grown = abs(corpus.documents - old.documents) >= _CHANGE * old.documents
    if old.choice == "none" or not (is_aged or has_grown or old.fingerprint != corpus.fingerprint):
        return
    frequencies = store.frequencies(name, MIN_COUNT)
    with store.change(name) as change:
        if store.corpus(name).fingerprint == corpus.fingerprint:
            old = store.value(SNAPSHOT_HISTORY, name)
            number, numbers = old.last + 1, [*old.kept, old.last + 1]
            dropped = {str(one): None for one in numbers[:-_KEPT_SNAPSHOTS] if one != old.choice}
            kept = [one for one in numbers if str(one) not in dropped]
            state = corpus.documents, corpus.words, time.time(), corpus.fingerprint
            change.put_many(_SNAPSHOTS, {str(number): Frequencies(number, *frequencies), **dropped})
            change.put(SNAPSHOT_HISTORY, SnapshotHistory(old.choice, kept, number, *state))
