"""A store's watchlists, and matching each commit against those that have a webhook."""

import secrets
from base64 import b64encode
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import groupby

import msgspec
import numpy as np
from msgspec import UNSET

from mustalah.columns import Array
from mustalah.errors import ConflictError, InputError, NotFoundError
from mustalah.glossary.editing import compile_for, read_glossary
from mustalah.search.matcher import Compiled, Matcher, compile_query, label_key
from mustalah.search.queries import conditions
from mustalah.store.commits import Added
from mustalah.store.database import Transaction
from mustalah.store.rollups import ROLLED_KINDS
from mustalah.store.store import Store
from mustalah.trends.rising import find_rises
from mustalah.watchlists.shapes import NewWatchlist, Rise, SavedWatchlist, WatchlistChange

MAX_WATCHLISTS = 10_000
TREND_WINDOW = timedelta(hours=24)
SECRET_PREFIX = "whsec_"

_WATCHLIST = "watchlist"


class NameTakenError(ConflictError): ...


class Watch:
    """A corpus's watchlists by id, with the compiled queries of those that have a webhook. A change makes a new one."""

    def __init__(self, saved: Mapping[str, SavedWatchlist], compiled: Mapping[str, Compiled]) -> None:
        self.saved, self.compiled = saved, compiled

    def without(self, id: str) -> "Watch":
        saved, compiled = dict(self.saved), dict(self.compiled)
        saved.pop(id, None)
        compiled.pop(id, None)
        return Watch(saved, compiled)

    @cached_property
    def matching(self) -> tuple[Array, Matcher]:
        """The numbers of the watchlists that announce matches, and their matcher."""
        ids = [id for id in self.compiled if self.saved[id].calls_on("match")]
        return np.array([self.saved[id].number for id in ids], np.int64), Matcher([self.compiled[id] for id in ids])


_NONE = Watch({}, {})


class Watchlists:
    """Make one for a store, before anything is committed. Changes must take turns; reads and commits need not."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._watches: dict[str, Watch] = {}
        # The numbers of the watchlists that may have something in the outbox.
        self.waiting: set[int] = set()
        for corpus, records in groupby(store.records.list(_WATCHLIST), lambda record: record[0]):
            saved = {id: msgspec.json.decode(value, type=SavedWatchlist) for _, id, value in records}
            self._watches[corpus] = Watch(saved, {})
            self.recompile(corpus)
        store.on_commit.append(self._note_matches)
        store.on_delete.append(lambda corpus: self._watches.pop(corpus, None))

    def of(self, corpus: str) -> Watch:
        return self._watches.get(corpus, _NONE)

    def get(self, corpus: str, id: str) -> SavedWatchlist:
        if (saved := self.of(corpus).saved.get(id)) is None:
            raise NotFoundError(f"the corpus {corpus!r} has no watchlist with the id {id[:80]!r}")
        return saved

    def every(self) -> list[SavedWatchlist]:
        return [saved for watch in list(self._watches.values()) for saved in watch.saved.values()]

    def add(self, corpus: str, new: NewWatchlist) -> SavedWatchlist:
        """The corpus is created if need be."""
        if len(self.of(corpus).saved) >= MAX_WATCHLISTS:
            raise InputError(f"a corpus has at most {MAX_WATCHLISTS:,} watchlists")
        blank = SavedWatchlist(secrets.token_hex(7), corpus, "", "", datetime.now(UTC), "")
        return self.change(blank, WatchlistChange(new.name, new.query, new.webhook, renew_feed=True))

    def change(self, old: SavedWatchlist, change: WatchlistChange) -> SavedWatchlist:
        """It applies to the documents committed from now on. What waits for a webhook goes to its new URL."""
        store, corpus, others = self._store, old.corpus, self.of(old.corpus).without(old.id)
        new = _changed(old, change)
        compiled = compile_for(store, corpus, new.query)
        if any(other.name == new.name for other in others.saved.values()):
            raise NameTakenError(f"the corpus {corpus!r} has a watchlist named {new.name!r} already")
        if not any(known.name == corpus for known in store.corpora()):
            store.create_corpus(corpus)
        store.records.put(_WATCHLIST, corpus, new.id, msgspec.json.encode(new))
        hooked = {**others.compiled, new.id: compiled} if new.webhook else others.compiled
        self._watches[corpus] = Watch({**others.saved, new.id: new}, hooked)
        if old.webhook and not new.webhook:
            store.outbox.forget([old.number])
        return new

    def remove(self, saved: SavedWatchlist) -> None:
        self._store.records.delete(_WATCHLIST, saved.corpus, saved.id)
        self._watches[saved.corpus] = self.of(saved.corpus).without(saved.id)
        self._store.outbox.forget([saved.number])

    def recompile(self, corpus: str) -> None:
        """Take in a change of the corpus's merged spellings."""
        if saved := self.of(corpus).saved:
            aliases = read_glossary(self._store, corpus).aliases
            compiled = {id: compile_query(one.query, aliases) for id, one in saved.items() if one.webhook}
            self._watches[corpus] = Watch(saved, compiled)

    def note_trends(self, corpus: str) -> None:
        """Put the watched terms that have begun to rise in the outbox. A term under NOT is not watched."""
        watch = self.of(corpus)
        watched = [
            (watch.saved[id].number, condition.text, query.terms[condition])
            for id, query in watch.compiled.items()
            if watch.saved[id].calls_on("trend")
            for condition, negated in conditions(query.query)
            if condition in query.terms and not negated
        ]
        if not watched:
            return
        with self._store.view(corpus) as view:
            until, rising = find_rises(view, {keys[0]: keys for _, _, keys in watched}, TREND_WINDOW)
        rises: dict[int, dict[str, Rise]] = {}
        for number, text, keys in watched:
            if keys[0] in rising:
                rises.setdefault(number, {}).setdefault(keys[0], Rise(text, *rising[keys[0]], until))
        if rises:
            self._store.outbox.add_rises({number: list(own.values()) for number, own in rises.items()}, TREND_WINDOW)
            self.waiting.update(rises)

    def _note_matches(self, commit: Transaction, added: list[Added]) -> None:
        for corpus, own in groupby(added, lambda one: one.corpus):
            numbers, matcher = self.of(corpus).matching
            if len(numbers):
                events, rows, keys = _arrivals(list(own))
                queries, documents = matcher.match(len(events), rows, keys)
                is_news = events[documents] > 0
                if len(watchlists := numbers[queries[is_news]]):
                    self._store.outbox.add_matches(commit, watchlists, events[documents[is_news]])
                    self.waiting.update(np.unique(watchlists).tolist())


def _changed(old: SavedWatchlist, change: WatchlistChange) -> SavedWatchlist:
    name = old.name if change.name is UNSET else " ".join(change.name.split())
    if not name:
        raise InputError("name: it is blank")
    webhook = old.webhook if change.webhook is UNSET else change.webhook
    if webhook and webhook.secret is None:
        secret = old.webhook.secret if old.webhook else SECRET_PREFIX + b64encode(secrets.token_bytes(24)).decode()
        webhook = msgspec.structs.replace(webhook, secret=secret)
    query = old.query if change.query is UNSET else change.query
    token = secrets.token_urlsafe(24) if change.renew_feed else old.feed_token
    return msgspec.structs.replace(old, name=name, query=query, webhook=webhook, feed_token=token)


def _arrivals(added: list[Added]) -> tuple[Array, Array, Array]:
    """Their batches end to end: each document's event, or 0 if it is no news, and the rows and keys for a matcher."""
    events, rows, keys, size = [], [], [], 0
    for _, group in groupby(added, lambda one: id(one.commit)):
        own = list(group)
        prepared = own[0].commit.prepared
        assert prepared is not None
        numbers = np.arange(size, size := size + len(prepared), dtype=np.int32)
        events.append(np.zeros(len(prepared), np.int64))
        events[-1][[one.index for one in own]] = [one.event for one in own]
        for kind in ROLLED_KINDS:
            rows.append(numbers.repeat(prepared.occurrences[kind].counts))
            keys.append(prepared.occurrences[kind].keys)
        for field, values in (("topic", prepared.topics), ("source", prepared.sources)):
            rows.append(numbers)
            keys.append(np.array([label_key(field, value) for value in values], np.int64))
    return np.concatenate(events), np.concatenate(rows), np.concatenate(keys)
