"""Subscriptions to feeds."""

from datetime import UTC, datetime

from msgspec.structs import asdict, replace

from mustalah.columns import unpack
from mustalah.errors import NotFoundError
from mustalah.readers.feeds import digest
from mustalah.store.collections import Collection
from mustalah_services.protocol.calls.feeds import (
    DEFAULT_INTERVAL,
    HEALTH_KEY,
    SUBSCRIPTIONS_CHANNEL,
    AddFeed,
    Feed,
    GetFeed,
    Health,
    ListFeeds,
    ListSubscriptions,
    RemoveFeed,
    Subscription,
)
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.registry import operation

SUBSCRIPTIONS = Collection("feeds-1", Subscription)


@operation
def add_feed(context: Context, call: AddFeed) -> tuple[Feed, bool]:
    feed_id = digest(call.corpus, call.url)[:16]
    with context.store.change(call.corpus) as change:
        stored = context.store.get(SUBSCRIPTIONS, call.corpus, feed_id)
        subscription = stored or Subscription(feed_id, call.url, call.corpus, DEFAULT_INTERVAL, datetime.now(UTC))
        subscription = replace(subscription, interval=call.interval or subscription.interval)
        change.put(SUBSCRIPTIONS, subscription, feed_id)
    context.ledger.redis.publish(SUBSCRIPTIONS_CHANNEL, "")
    return _described(context, [subscription])[0], stored is None


@operation
def get_feed(context: Context, call: GetFeed) -> Feed:
    return _described(context, [_find(context, call.id)])[0]


@operation
def list_feeds(context: Context, call: ListFeeds) -> list[Feed]:
    following = (one for one in _subscriptions(context, call.corpus) if one.id > call.after)
    return _described(context, sorted(following, key=lambda one: one.id)[: call.limit])


@operation
def remove_feed(context: Context, call: RemoveFeed) -> None:
    """Its articles stay, and so does the record of them: adding it again brings none twice."""
    with context.store.change(_find(context, call.id).corpus) as change:
        change.put(SUBSCRIPTIONS, None, call.id)
    context.ledger.redis.publish(SUBSCRIPTIONS_CHANNEL, "")


@operation
def list_subscriptions(context: Context, call: ListSubscriptions) -> tuple[int, list[Subscription]]:
    return store_number(context), _subscriptions(context)


def store_number(context: Context) -> int:
    """A restored backup is another file, which has not seen the entries that came after it."""
    return context.folder.store.stat().st_ino


def _subscriptions(context: Context, corpus: str | None = None) -> list[Subscription]:
    return context.store.get_all(SUBSCRIPTIONS, corpus)


def _find(context: Context, feed_id: str) -> Subscription:
    for subscription in _subscriptions(context):
        if subscription.id == feed_id:
            return subscription
    raise NotFoundError(f"there is no feed {feed_id!r}")


def _described(context: Context, subscriptions: list[Subscription]) -> list[Feed]:
    stored = context.ledger.redis.hmget(HEALTH_KEY, [one.key for one in subscriptions]) if subscriptions else []
    feeds = []
    for subscription, packed in zip(subscriptions, stored, strict=True):
        fields = asdict(subscription) | asdict(unpack(packed, Health) if packed else Health())
        del fields["validators"], fields["store"]
        found = fields.pop("feed_url")
        fields.update(url=found or subscription.url, page=subscription.url if found else None)
        feeds.append(Feed(**fields))
    return feeds
