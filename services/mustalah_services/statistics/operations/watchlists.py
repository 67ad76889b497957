"""Watchlists, their feeds, and the chores that serve their webhooks."""

import secrets
from contextlib import suppress
from datetime import UTC, datetime

from mustalah.answers import EncodedAnswer
from mustalah.errors import InputError, NotFoundError
from mustalah.search.matches import compile_for, find_unseen
from mustalah.store.store import Store
from mustalah.watchlists.atom import watchlist_feed
from mustalah.watchlists.shapes import SavedWatchlist, Watchlist, Webhook, WebhookState
from mustalah.watchlists.watching import WatchlistNotFoundError
from mustalah_services.protocol.calls import watchlists as calls
from mustalah_services.runtime.outbound import Outbound
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.registry import chore, corpus_chore, operation
from mustalah_services.statistics.webhooks import host_of, signing_key


def query_of(context: Context, corpus: str, search: calls.Search) -> tuple[str | None, bool]:
    """The query, and whether it may match boilerplate."""
    if search.watchlist is None:
        return search.query, search.boilerplate
    if search.query is not None:
        raise InputError("give q or watchlist, not both")
    saved = context.watchlists.get(corpus, search.watchlist)
    return saved.query, saved.boilerplate or search.boilerplate


@operation
def add_watchlist(context: Context, call: calls.AddWatchlist) -> Watchlist:
    _check(context, call.new.webhook)
    saved = context.watchlists.add(call.corpus, call.new)
    return _answer_change(context, saved, call.new.webhook, None)


@operation
def change_watchlist(context: Context, call: calls.ChangeWatchlist) -> Watchlist:
    _check(context, given := call.change.webhook or None)
    old, saved = context.watchlists.change(call.corpus, call.id, call.change)
    if given:
        context.webhooks.end_back_off(saved.number)
    return _answer_change(context, saved, given, old.webhook)


@operation
def remove_watchlist(context: Context, call: calls.RemoveWatchlist) -> None:
    context.watchlists.remove(call.corpus, call.id)


@operation
def list_watchlists(context: Context, call: calls.ListWatchlists) -> list[Watchlist]:
    context.store.corpus(call.corpus)
    saved = context.watchlists.of(call.corpus).saved
    return _show(context.store, sorted(saved.values(), key=lambda one: (one.created, one.id)))


@operation
def get_watchlist(context: Context, call: calls.GetWatchlist) -> Watchlist:
    return _show(context.store, [context.watchlists.get(call.corpus, call.id)])[0]


@operation
def read_atom(context: Context, call: calls.ReadAtom) -> bytes:
    token = call.token.encode()
    for saved in context.watchlists.every():
        if secrets.compare_digest(saved.feed_token.encode(), token):
            # The caller has no key, so not even an error may name the corpora.
            with suppress(NotFoundError):
                return _cached_feed(context, saved)
    raise WatchlistNotFoundError("no watchlist has this feed: it was removed, or its address was renewed")


def _cached_feed(context: Context, saved: SavedWatchlist) -> bytes:
    key = ("atom", saved.id, saved.name, saved.query, saved.boilerplate, saved.once_per_story)
    return context.answers.get(saved.corpus, key, lambda: EncodedAnswer(watchlist_feed(context.store, saved))).content


@chore(0.1)
def send_webhooks(context: Context) -> None:
    context.webhooks.send()


@chore(30)
def sweep_outbox(context: Context) -> None:
    context.webhooks.sweep()


@chore(3_600)
def forget_ended_stories(context: Context) -> None:
    context.store.outbox.forget_ended_stories(datetime.now(UTC))


@corpus_chore(share=0.02)
def watch_trends(context: Context, corpus: str) -> None:
    context.watchlists.note_trends(corpus)


def _check(context: Context, webhook: Webhook | None) -> None:
    if webhook:
        try:
            Outbound(context.settings.feed_allow_hosts).check(webhook.url)
        except InputError as error:
            raise type(error)(f"webhook.url: {error}") from None
        signing_key(webhook.secret or "")


def _answer_change(context: Context, saved: SavedWatchlist, given: Webhook | None, old: Webhook | None) -> Watchlist:
    [shown] = _show(context.store, [saved])
    if saved.webhook and given and given.secret is None and old is None:
        shown.secret = saved.webhook.secret
    with context.store.view(saved.corpus) as view:
        shown.unseen = find_unseen(view, compile_for(context.store, saved.corpus, saved.query, saved.boilerplate))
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
        Watchlist(
            saved.id,
            saved.name,
            saved.query,
            saved.created,
            f"/atom/{saved.feed_token}",
            state(saved),
            saved.boilerplate,
            once_per_story=saved.once_per_story,
        )
        for saved in watchlists
    ]
