"""Watchlists, their feeds, and the chores that serve their webhooks."""

import secrets
import time
from contextlib import suppress
from functools import cache

from mustalah.errors import InputError, NotFoundError
from mustalah.glossary.editing import compile_for
from mustalah.search.matches import event_results, find_unseen, matching_events
from mustalah.store.store import Store
from mustalah.watchlists.atom import watchlist_feed
from mustalah.watchlists.shapes import SavedWatchlist, Watchlist, Webhook, WebhookState
from mustalah.watchlists.watching import Watch, Watchlists
from mustalah_services.protocol.calls import watchlists as calls
from mustalah_services.runtime.outbound import Outbound
from mustalah_services.statistics.registry import Context, at_start_up, chore, operation
from mustalah_services.statistics.webhooks import Courier, host_of, signing_key

# Looking for trends takes at most one part in so many of the time.
_REST_FACTOR = 50
# When each corpus may be looked at for trends again, and its revision and watchlists at the last look.
_looks: dict[str, tuple[float, tuple[int, Watch]]] = {}


@cache
def watchlists_of(store: Store) -> Watchlists:
    return Watchlists(store)


def courier_of(context: Context) -> Courier:
    return _courier(context.store, tuple(context.settings.feed_allow_hosts))


def query_of(context: Context, corpus: str, search: calls.Search) -> str | None:
    if search.watchlist is None:
        return search.query
    if search.query is not None:
        raise InputError("give q or watchlist, not both")
    return watchlists_of(context.store).get(corpus, search.watchlist).query


def read_matching_events(
    store: Store, corpus: str, query: str, after: int, through: int, limit: int
) -> list[tuple[int, bytes]]:
    compiled = compile_for(store, corpus, query)
    # A stream may be opened before its corpus exists.
    with suppress(NotFoundError), store.view(corpus) as view:
        events = matching_events(view, compiled, after, through, limit, latest=False)
        return event_results(view, events) if events else []
    return []


@at_start_up
def start_watching(context: Context) -> None:
    courier_of(context)


@operation
def add_watchlist(context: Context, call: calls.AddWatchlist) -> Watchlist:
    _check(context, call.new.webhook)
    with context.lock:
        saved = watchlists_of(context.store).add(call.corpus, call.new)
    return _answer_change(context, saved, call.new.webhook, None)


@operation
def change_watchlist(context: Context, call: calls.ChangeWatchlist) -> Watchlist:
    watchlists, given = watchlists_of(context.store), call.change.webhook or None
    _check(context, given)
    with context.lock:
        old = watchlists.get(call.corpus, call.id)
        saved = watchlists.change(old, call.change)
    if given:
        courier_of(context).hurry(saved.number)
    return _answer_change(context, saved, given, old.webhook)


@operation
def remove_watchlist(context: Context, call: calls.RemoveWatchlist) -> None:
    watchlists = watchlists_of(context.store)
    with context.lock:
        watchlists.remove(watchlists.get(call.corpus, call.id))


@operation
def list_watchlists(context: Context, call: calls.ListWatchlists) -> list[Watchlist]:
    context.store.corpus(call.corpus)
    saved = watchlists_of(context.store).of(call.corpus).saved
    return _show(context.store, sorted(saved.values(), key=lambda one: (one.created, one.id)))


@operation
def get_watchlist(context: Context, call: calls.GetWatchlist) -> Watchlist:
    return _show(context.store, [watchlists_of(context.store).get(call.corpus, call.id)])[0]


@operation
def read_atom(context: Context, call: calls.ReadAtom) -> bytes:
    token = call.token.encode()
    for saved in watchlists_of(context.store).every():
        if secrets.compare_digest(saved.feed_token.encode(), token):
            # The caller has no key, so not even an error may name the corpora.
            with suppress(NotFoundError):
                return watchlist_feed(context.store, saved)
    raise NotFoundError("no watchlist has this feed: it was removed, or its address was renewed")


@chore(0.1)
def send_webhooks(context: Context) -> None:
    courier_of(context).send()


@chore(30)
def sweep_outbox(context: Context) -> None:
    courier_of(context).sweep()


@chore(2)
def watch_trends(context: Context) -> None:
    store, watchlists = context.store, watchlists_of(context.store)
    for corpus in store.corpora():
        # It may be deleted meanwhile.
        with suppress(NotFoundError):
            started, (rested, seen) = time.monotonic(), _looks.get(corpus.name, (0, None))
            state = store.revision(corpus.name), watchlists.of(corpus.name)
            if state[1].compiled and state != seen and started >= rested:
                watchlists.note_trends(corpus.name)
                _looks[corpus.name] = time.monotonic() + _REST_FACTOR * (time.monotonic() - started), state


@cache
def _courier(store: Store, allowed_hosts: tuple[str, ...]) -> Courier:
    return Courier(store, watchlists_of(store), Outbound(allowed_hosts))


def _check(context: Context, webhook: Webhook | None) -> None:
    if webhook:
        try:
            Outbound(context.settings.feed_allow_hosts).check(webhook.url)
        except InputError as error:
            raise InputError(f"webhook.url: {error}") from None
        signing_key(webhook.secret or "")


def _answer_change(context: Context, saved: SavedWatchlist, given: Webhook | None, old: Webhook | None) -> Watchlist:
    [shown] = _show(context.store, [saved])
    if saved.webhook and given and given.secret is None and old is None:
        shown.secret = saved.webhook.secret
    with context.store.view(saved.corpus) as view:
        shown.unseen = find_unseen(view, compile_for(context.store, saved.corpus, saved.query))
    return shown


def _show(store: Store, watchlists: list[SavedWatchlist]) -> list[Watchlist]:
    hooked = [saved.number for saved in watchlists if saved.webhook]
    receivers, pending = (store.outbox.receivers(hooked), store.outbox.pending()) if hooked else ({}, {})

    def state(saved: SavedWatchlist) -> WebhookState | None:
        if saved.webhook is None:
            return None
        own = receivers[saved.number]
        return WebhookState(
            host_of(saved.webhook), saved.webhook.on, pending.get(saved.number, 0),
            own.delivered, own.dropped, own.failures, own.last_error, own.last_delivery,
        )  # fmt: skip

    return [
        Watchlist(saved.id, saved.name, saved.query, saved.created, f"/atom/{saved.feed_token}", state(saved))
        for saved in watchlists
    ]
