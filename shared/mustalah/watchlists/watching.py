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
from mustalah.glossary.editing import GLOSSARY, read_glossary
from mustalah.glossary.readings import MAX_TERM_CHARACTERS, query_keys
from mustalah.search.matcher import CompiledQuery, Matcher, compile_query
from mustalah.search.matches import compile_for
from mustalah.search.queries import LABEL_FIELDS, conditions, keep_readable
from mustalah.store.change import Change
from mustalah.store.collections import Collection
from mustalah.store.commits import Added
from mustalah.store.outbox import Rise, forget_watchlist
from mustalah.store.store import Store
from mustalah.trends.rising import find_rises
from mustalah.watchlists.shapes import NewWatchlist, SavedWatchlist, WatchlistChange
from mustalah.watchlists.streams import arrival_postings

MAX_WATCHLISTS = 10_000
TREND_WINDOW = timedelta(hours=24)
SECRET_PREFIX = "whsec_"

_WATCHLISTS = Collection("watchlist", SavedWatchlist)


class NameTakenError(ConflictError): ...


class WatchlistNotFoundError(NotFoundError): ...


class CorpusWatchlists:
    """A corpus's watchlists by id, with the compiled queries of those that have a webhook. A change makes a new one."""

    def __init__(
        self, saved: Mapping[str, SavedWatchlist], compiled: Mapping[str, CompiledQuery], aliases: object = None
    ) -> None:
        self.saved, self.compiled, self.aliases = saved, compiled, aliases

    @cached_property
    def matching(self) -> tuple[Array, Matcher]:
        """The numbers of the watchlists that announce matches, and their matcher."""
        ids = [id for id in self.compiled if self.saved[id].calls_on("match")]
        return np.array([self.saved[id].number for id in ids], np.int64), Matcher([self.compiled[id] for id in ids])


_NONE = CorpusWatchlists({}, {})


class Watchlists:
    """Make one for a store, before anything is committed. It follows the store's changes."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_corpus: dict[str, CorpusWatchlists] = {}
        # The numbers of the watchlists that may have something in the outbox.
        self.waiting: set[int] = set()
        for corpus, own in groupby(store.get_all(_WATCHLISTS), lambda saved: saved.corpus):
            self._update(corpus, {one.id: msgspec.structs.replace(one, query=keep_readable(one.query)) for one in own})
        store.on_commit.append(self._note_matches)
        store.listeners.append(self._follow)

    def of(self, corpus: str) -> CorpusWatchlists:
        return self._by_corpus.get(corpus, _NONE)

    def get(self, corpus: str, id: str) -> SavedWatchlist:
        if (saved := self.of(corpus).saved.get(id)) is None:
            raise WatchlistNotFoundError(f"the corpus {corpus!r} has no watchlist with the id {id[:80]!r}")
        return saved

    def every(self) -> list[SavedWatchlist]:
        return [saved for lists in list(self._by_corpus.values()) for saved in lists.saved.values()]

    def add(self, corpus: str, new: NewWatchlist) -> SavedWatchlist:
        with self._store.change(corpus) as change:
            if len(self.of(corpus).saved) >= MAX_WATCHLISTS:
                raise InputError(f"a corpus has at most {MAX_WATCHLISTS:,} watchlists")
            blank = SavedWatchlist(secrets.token_hex(7), corpus, "", "", datetime.now(UTC), "")
            return self._save(change, _changed(blank, WatchlistChange(**msgspec.structs.asdict(new), renew_feed=True)))

    def change(self, corpus: str, id: str, edit: WatchlistChange) -> tuple[SavedWatchlist, SavedWatchlist]:
        """Edit one, for the documents from now on. What waits goes to its new URL. Returns it before and after."""
        with self._store.change(corpus) as change:
            old = self.get(corpus, id)
            return old, self._save(change, _changed(old, edit))

    def remove(self, corpus: str, id: str) -> None:
        with self._store.change(corpus) as change:
            forget_watchlist(change, self.get(corpus, id).number)
            change.put(_WATCHLISTS, None, id)

    def note_trends(self, corpus: str) -> None:
        """Put the watched terms that have begun to rise in the outbox. A term under NOT is not watched."""
        lists, aliases = self.of(corpus), read_glossary(self._store, corpus).aliases
        watched = [
            (lists.saved[id].number, condition.text, query_keys(condition.text, aliases))
            for id, query in lists.compiled.items()
            if lists.saved[id].calls_on("trend")
            for condition, negated in conditions(query.query)
            if not negated and condition.field not in LABEL_FIELDS and len(condition.text) <= MAX_TERM_CHARACTERS
        ]
        state = self._store.corpus(corpus)
        # While a reindex has counted only some documents, anything may seem to rise.
        if not watched or (state.stale and state.outdated):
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

    def _save(self, change: Change, new: SavedWatchlist) -> SavedWatchlist:
        compile_for(self._store, new.corpus, new.query)
        if any(other.name == new.name and other.id != new.id for other in self.of(new.corpus).saved.values()):
            raise NameTakenError(f"the corpus {new.corpus!r} has a watchlist named {new.name!r} already")
        if not new.webhook:
            forget_watchlist(change, new.number)
        change.put(_WATCHLISTS, new, new.id)
        return new

    def _follow(self, change: Change) -> None:
        corpus = change.corpus.name
        if change.cleared:
            self._by_corpus.pop(corpus, None)
        elif change.touches(_WATCHLISTS):
            self._update(corpus, change.written[_WATCHLISTS.kind])
        elif change.touches(GLOSSARY) and self.of(corpus).aliases != read_glossary(self._store, corpus).aliases.groups:
            self._update(corpus, self.of(corpus).saved)

    def _update(self, corpus: str, edited: Mapping[str, SavedWatchlist | None]) -> None:
        """Take in watchlists that are new, changed or, if None, removed."""
        old, aliases = self.of(corpus), read_glossary(self._store, corpus).aliases
        saved = {id: one for id, one in {**old.saved, **edited}.items() if one}
        compiled = {id: query for id, query in old.compiled.items() if id not in edited}
        compiled |= {
            id: compile_query(one.query, aliases, one.boilerplate) for id, one in edited.items() if one and one.webhook
        }
        self._by_corpus[corpus] = CorpusWatchlists(saved, compiled, aliases.groups)

    def _note_matches(self, change: Change, added: list[Added]) -> None:
        if added and len((matching := self.of(added[0].corpus).matching)[0]):
            (numbers, matcher), (events, postings) = matching, arrival_postings(added)
            queries, documents = matcher.match(len(events), postings)
            is_news = events[documents] > 0
            if len(watchlists := numbers[queries[is_news]]):
                self._store.outbox.add_matches(change, watchlists, events[documents[is_news]])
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
    boilerplate = old.boilerplate if change.boilerplate is UNSET else change.boilerplate
    once = old.once_per_story if change.once_per_story is UNSET else change.once_per_story
    return SavedWatchlist(old.id, old.corpus, name, query, old.created, token, webhook, boilerplate, once)
