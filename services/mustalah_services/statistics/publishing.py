"""Keeping what the workers know of each corpus in step with the store."""

from collections.abc import Callable, Iterable
from typing import Any

from mustalah.columns import pack
from mustalah.corpus.models import MODEL_FILES, VOCABULARY_ENTRIES
from mustalah.corpus.repeats import REPEATED
from mustalah.corpus.settings import PHRASE_LISTS, SNAPSHOT_HISTORY, chosen_snapshot
from mustalah.glossary.editing import GLOSSARY, read_glossary
from mustalah.store.change import Change
from mustalah.store.collections import Collection
from mustalah.store.store import Store
from mustalah_services.pipeline.analysis import FINGERPRINT, FREQUENCIES, PHRASES, REPEATED_SEGMENTS
from mustalah_services.pipeline.own_models import ALIASES, MODEL, VOCABULARY
from mustalah_services.pipeline.published import COMPLETE, published_corpora, write_part
from mustalah_services.runtime.connections import Redis

# Each part's collection, and how to make the part if it isn't simply that collection's value.
_SOURCES: dict[str, tuple[Collection[Any], Callable[[Store, str], object] | None]] = {
    PHRASES.name: (PHRASE_LISTS, None),
    FREQUENCIES.name: (SNAPSHOT_HISTORY, chosen_snapshot),
    REPEATED_SEGMENTS.name: (REPEATED, None),
    MODEL.name: (MODEL_FILES, None),
    VOCABULARY.name: (VOCABULARY_ENTRIES, None),
    ALIASES.name: (GLOSSARY, lambda store, corpus: read_glossary(store, corpus).groups()),
}


class Publisher:
    def __init__(self, store: Store, redis: Redis) -> None:
        self._store, self._redis = store, redis
        self._is_behind = True
        store.listeners.append(self._follow)

    def catch_up(self) -> None:
        """Publish everything, if Redis has lost it or may have missed a change."""
        if self._is_behind or not self._redis.exists(COMPLETE):
            corpora = published_corpora(self._redis) | {corpus.name for corpus in self._store.corpora()}
            self._is_behind = False
            for corpus in corpora:
                with self._store.change(corpus):  # So that no older value can follow a newer one.
                    self._publish(corpus, _SOURCES)
            self._redis.set(COMPLETE, 1)

    def _follow(self, change: Change) -> None:
        parts = [name for name, (collection, _) in _SOURCES.items() if change.touches(collection)]
        if parts or change.redefined:
            self._publish(change.corpus.name, parts)

    def _publish(self, corpus: str, parts: Iterable[str]) -> None:
        store = self._store
        try:
            for name in parts:
                collection, make = _SOURCES[name]
                value = make(store, corpus) if make else store.get(collection, corpus)
                write_part(self._redis, corpus, name, pack(value) if value else None)
            fingerprint = store.corpus(corpus).fingerprint.encode() if store.has(corpus) else None
            write_part(self._redis, corpus, FINGERPRINT.name, fingerprint)
        except Exception:
            self._is_behind = True
            raise
