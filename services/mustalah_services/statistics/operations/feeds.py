"""Subscriptions to feeds, and the entries that they bring."""

from datetime import datetime

import msgspec
from msgspec.structs import asdict

from mustalah.columns import pack, unpack
from mustalah.corpus import feed_entries, feeds
from mustalah.corpus.feed_offers import OfferOutcome
from mustalah.readers.feeds import digest
from mustalah.text.documents import Document
from mustalah_services.pipeline.batches import Submission
from mustalah_services.pipeline.polls import POLL_STATES_KEY, SUBSCRIPTIONS_CHANNEL, PollState
from mustalah_services.protocol.calls import feeds as calls
from mustalah_services.protocol.calls.jobs import Admit
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.operations.jobs import admit
from mustalah_services.statistics.registry import chore, operation


@operation
def add_feed(context: Context, call: calls.AddFeed) -> tuple[calls.Feed, bool]:
    subscription, is_new = feeds.subscribe(context.store, call.corpus, call.url, call.interval)
    context.ledger.redis.publish(SUBSCRIPTIONS_CHANNEL, "")
    return _described(context, [subscription])[0], is_new


@operation
def add_new_feeds(context: Context, call: calls.AddNewFeeds) -> int:
    added = feeds.subscribe_to_new(context.store, call.corpus, list(call.titles), call.interval)
    with context.ledger.redis.pipeline() as pipeline:
        for one in added:
            pipeline.hsetnx(POLL_STATES_KEY, one.key, pack(PollState(title=call.titles[one.url])))
        pipeline.execute()
    context.ledger.redis.publish(SUBSCRIPTIONS_CHANNEL, "")
    return len(added)


@operation
def change_feed(context: Context, call: calls.ChangeFeed) -> calls.Feed:
    subscription = feeds.change_subscription(context.store, call.id, call.url, call.interval)
    context.ledger.redis.publish(SUBSCRIPTIONS_CHANNEL, "")
    return _described(context, [subscription])[0]


@operation
def ask_for_poll(context: Context, call: calls.AskForPoll) -> datetime:
    asked = feeds.ask_for_poll(context.store, call.id)
    context.ledger.redis.publish(SUBSCRIPTIONS_CHANNEL, "")
    return asked


@operation
def get_feed(context: Context, call: calls.GetFeed) -> calls.Feed:
    return _described(context, [feeds.find_subscription(context.store, call.id)])[0]


@operation
def list_feeds(context: Context, call: calls.ListFeeds) -> list[calls.Feed]:
    following = (one for one in context.store.get_all(feeds.SUBSCRIPTIONS, call.corpus) if one.id > call.after)
    return _described(context, sorted(following, key=lambda one: one.id)[: call.limit])


@operation
def remove_feed(context: Context, call: calls.RemoveFeed) -> None:
    feeds.unsubscribe(context.store, call.id)
    context.ledger.redis.publish(SUBSCRIPTIONS_CHANNEL, "")


@operation
def list_subscriptions(context: Context, call: calls.ListSubscriptions) -> tuple[int, list[calls.PolledFeed]]:
    return _store_number(context), [
        calls.PolledFeed(
            one.id, one.key, one.moved_to or one.url, one.corpus, one.interval, one.gone is not None, one.poll_asked
        )
        for one in context.store.get_all(feeds.SUBSCRIPTIONS)
    ]


@operation
def note_feed_address(context: Context, call: calls.NoteFeedAddress) -> None:
    feeds.note_address(context.store, call.corpus, call.key, call.url, call.is_gone)


@operation
def find_seen_entries(context: Context, call: calls.FindSeenEntries) -> list[bool]:
    return feed_entries.seen_entries(context.store, call.corpus, call.key, call.offers)


@operation
def offer_entries(context: Context, call: calls.OfferEntries) -> OfferOutcome:
    def queue(documents: list[Document], versions: list[str]) -> None:
        # The same entries make the same job, so one that was accepted just before a crash is not run again.
        submission = Submission(digest(str(_store_number(context)), call.key, *versions), call.corpus, documents)
        admission = admit(context, Admit([submission.id]))
        if not admission.known:
            context.ledger.accept([submission], admission.version_floor)

    return feed_entries.accept_entries(context.store, call.corpus, call.key, call.offers, queue)


@chore(86_400)
def forget_old_entries(context: Context) -> None:
    feed_entries.forget_old_entries(context.store)


def _store_number(context: Context) -> int:
    """The number of the store's file. A restored backup is another, which has not seen the entries since."""
    return context.folder.store.stat().st_ino


def _described(context: Context, subscriptions: list[feeds.Subscription]) -> list[calls.Feed]:
    stored = context.ledger.redis.hmget(POLL_STATES_KEY, [one.key for one in subscriptions]) if subscriptions else []
    described = []
    for subscription, packed in zip(subscriptions, stored, strict=True):
        state = unpack(packed, PollState) if packed else PollState()
        fields = asdict(subscription) | asdict(state)
        fields["url"] = state.feed_url or subscription.moved_to or subscription.url
        fields["page"] = subscription.url if state.feed_url else None
        fields["moved_from"] = subscription.url if subscription.moved_to else None
        if subscription.gone:
            error = "the server answered 410 Gone: add the feed again to retry"
            fields |= {"next_poll": None, "last_error": error, "error_code": "gone"}
        described.append(msgspec.convert(fields, calls.Feed))
    return described
