"""The feeds that a corpus follows."""

from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from mustalah.errors import NotFoundError
from mustalah.readers.feeds import digest
from mustalah.store.collections import Collection
from mustalah.store.store import Store

DEFAULT_INTERVAL = 300.0


class FeedNotFoundError(NotFoundError): ...


class Subscription(Struct, frozen=True):
    """`url` is as the user gave it: a feed, or a page that has one."""

    id: str
    url: str
    corpus: str
    interval: float
    added: datetime

    @property
    def key(self) -> str:
        """Unlike the id, new each time that the feed is added again."""
        return f"{self.id}:{self.added.timestamp()}"


SUBSCRIPTIONS = Collection("feeds-1", Subscription)


def subscribe(store: Store, corpus: str, url: str, interval: float | None) -> tuple[Subscription, bool]:
    """Follow a feed, or set its interval. Also returns whether it is new."""
    feed_id = digest(corpus, url)[:16]
    with store.change(corpus) as change:
        stored = store.get(SUBSCRIPTIONS, corpus, feed_id)
        subscription = stored or Subscription(feed_id, url, corpus, DEFAULT_INTERVAL, datetime.now(UTC))
        subscription = replace(subscription, interval=interval or subscription.interval)
        change.put(SUBSCRIPTIONS, subscription, feed_id)
    return subscription, stored is None


def unsubscribe(store: Store, feed_id: str) -> None:
    """Stop following a feed. Its articles stay, and so does the record of them: adding it again brings none twice."""
    with store.change(find_subscription(store, feed_id).corpus) as change:
        change.put(SUBSCRIPTIONS, None, feed_id)


def find_subscription(store: Store, feed_id: str) -> Subscription:
    for subscription in store.get_all(SUBSCRIPTIONS):
        if subscription.id == feed_id:
            return subscription
    raise FeedNotFoundError(f"there is no feed {feed_id!r}")


def current_subscription(store: Store, corpus: str, key: str) -> Subscription:
    """The subscription with this key, unless the feed has been removed since, even to be added again."""
    feed_id = key.partition(":")[0]
    stored = store.get(SUBSCRIPTIONS, corpus, feed_id)
    if stored is None or stored.key != key:
        raise FeedNotFoundError(f"there is no feed {feed_id!r}")
    return stored
