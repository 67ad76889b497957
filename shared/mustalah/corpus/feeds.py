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
    """`url` is as the user gave it: a feed, or a page that has one.

    `moved_to` is where that address redirects for good, and `gone` when the feed was said to be withdrawn.
    `has_text_aliases` once its entries that have no link can be found by their text.
    """

    id: str
    url: str
    corpus: str
    interval: float
    added: datetime
    moved_to: str = ""
    gone: datetime | None = None
    has_text_aliases: bool = False

    @property
    def key(self) -> str:
        """Unlike the id, new each time that the feed is added again."""
        return f"{self.id}:{self.added.timestamp()}"


SUBSCRIPTIONS = Collection("feeds-1", Subscription)


def subscribe(store: Store, corpus: str, url: str, interval: float | None) -> tuple[Subscription, bool]:
    """Follow a feed, set its interval, or start one again that was gone. Also returns whether it is new."""
    feed_id, now = digest(corpus, url)[:16], datetime.now(UTC)
    with store.change(corpus) as change:
        moved_here = (one for one in store.get_all(SUBSCRIPTIONS, corpus) if one.moved_to == url)
        stored = store.get(SUBSCRIPTIONS, corpus, feed_id) or next(moved_here, None)
        subscription = stored or Subscription(feed_id, url, corpus, DEFAULT_INTERVAL, now)
        if subscription.gone:
            subscription = replace(subscription, added=now, gone=None, moved_to="" if url == subscription.url else url)
        subscription = replace(subscription, interval=interval or subscription.interval)
        change.put(SUBSCRIPTIONS, subscription, subscription.id)
    return subscription, stored is None


def note_address(store: Store, corpus: str, key: str, url: str, is_gone: bool) -> None:
    """Remember where a feed now is, and whether it has been withdrawn from there."""
    with store.change(corpus) as change:
        stored = current_subscription(store, corpus, key)
        noted = replace(stored, moved_to="" if url == stored.url else url, gone=datetime.now(UTC) if is_gone else None)
        change.put(SUBSCRIPTIONS, noted, stored.id)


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
