"""The events of a corpus, or those that match a query. Streams that keep up are matched from memory."""

import threading
from collections import deque
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from mustalah.columns import Array
from mustalah.errors import NotFoundError
from mustalah.glossary.aliases import Aliases
from mustalah.glossary.editing import read_glossary
from mustalah.search.matcher import CompiledQuery, Matcher, compile_query
from mustalah.search.matches import matching_events
from mustalah.store.change import Change
from mustalah.store.commits import Added, Postings
from mustalah.store.listing import event_results
from mustalah.store.store import Store

# Event numbers, each with its result as JSON.
Results = list[tuple[int, bytes]]

# Each commit counts as some keys more, which bounds their number too.
_REMEMBERED_KEYS, _KEYS_PER_COMMIT = 3_000_000, 10_000


class _Arrivals(NamedTuple):
    """What one commit added to a corpus, as `arrival_postings` gives it."""

    corpus: str
    last: int
    events: Array
    postings: Postings


class EventStreams:
    """Make one for a store, before anything is committed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._recent: deque[_Arrivals] = deque()
        self._since = store.last_event()  # Every later event is in `_recent`.
        self._lock = threading.Lock()
        self._compile = lru_cache(maxsize=2048)(_compile)
        # Many streams want the same few results at once.
        self._results = lru_cache(maxsize=16)(self._read_results)
        store.on_commit.append(self._remember)

    def read(
        self, corpus: str, query: str | None, boilerplate: bool, after: int | None, limit: int
    ) -> tuple[Results, int, bool]:
        """Up to `limit` events after a number or the latest; where to continue; and whether there may be more."""
        store, latest = self._store, self._store.last_event()
        # A number beyond the latest comes from another data folder.
        after = latest if after is None else min(after, latest)
        compiled = None if query is None else self._compile(query, read_glossary(store, corpus).aliases, boilerplate)
        items: Results = []
        # A stream may be opened before its corpus exists.
        with suppress(NotFoundError):
            if limit and after < latest:
                if compiled and store.corpus(corpus).stale:
                    # It waits for a document that a reindex has not reached, since that may match.
                    latest = min(latest, (store.first_stale_event(corpus, after) or latest + 1) - 1)
                events = self._match(corpus, *compiled, after, latest, limit) if compiled else None
                events = store.event_numbers(corpus, after, latest, limit) if events is None else events
                items = self._results(corpus, store.revision(corpus), tuple(events)) if events else []
                if len(events) == limit:
                    return items, events[-1], True
        return items, latest if limit else after, False

    def _read_results(self, corpus: str, _revision: int, events: tuple[int, ...]) -> Results:
        with self._store.view(corpus) as view:
            return event_results(view, events)

    def _remember(self, _change: Change, added: list[Added]) -> None:
        if not added:
            return
        new = _Arrivals(added[0].corpus, added[-1].event, *arrival_postings(added))
        with self._lock:
            # The numbers of a commit that was rolled back are given again.
            while self._recent and self._recent[-1].last >= added[0].event:
                self._recent.pop()
            self._recent.append(new)
            while sum(len(one.postings.keys) + _KEYS_PER_COMMIT for one in self._recent) > _REMEMBERED_KEYS:
                self._since = self._recent.popleft().last

    def _match(
        self, corpus: str, query: CompiledQuery, matcher: Matcher, after: int, through: int, limit: int
    ) -> list[int]:
        with self._lock:
            since, recent = self._since, [one for one in self._recent if one.last > after and one.corpus == corpus]
        if after < since:
            with self._store.view(corpus) as view:
                return matching_events(view, query, after, through, limit, latest=False)
        found = (one.events[matcher.match(len(one.events), one.postings)[1]] for one in recent)
        return sorted(event for events in found for event in events.tolist() if after < event <= through)[:limit]


def _compile(query: str, aliases: Aliases, boilerplate: bool) -> tuple[CompiledQuery, Matcher]:
    compiled = compile_query(query, aliases, boilerplate)
    return compiled, Matcher([compiled])


def arrival_postings(added: list[Added]) -> tuple[Array, Postings]:
    """Their batches end to end: each document's event, or 0 if it is no news, and the postings."""
    events, parts, size = [], [], 0
    for _, group in groupby(added, lambda one: id(one.commit)):
        own = list(group)
        prepared = own[0].commit.prepared
        assert prepared is not None
        assert prepared.postings is not None
        events.append(np.zeros(len(prepared), np.int64))
        events[-1][[one.index for one in own]] = [one.event for one in own]
        parts.append((prepared.postings.rows + size, prepared.postings.keys, prepared.postings.spots))
        size += len(prepared)
    return np.concatenate(events), Postings(*map(np.concatenate, zip(*parts, strict=True)))
