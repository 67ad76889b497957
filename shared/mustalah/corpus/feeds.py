"""The feeds that a corpus follows."""

from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from mustalah.errors import ConflictError, NotFoundError
from mustalah.readers.feeds import digest
from mustalah.store.collections import Collection
from mustalah.store.store import Store

DEFAULT_INTERVAL = 300.0


class FeedNotFoundError(NotFoundError): ...


class FeedExistsError(ConflictError): ...


class Subscription(Struct, frozen=True):
    """`url` is as the user gave it: a feed, or a page that has one.

    `moved_to` is where that address redirects for good, and `gone` when the feed was said to be withdrawn.
    `has_text_aliases` once its entries that have no link can be found by their text. `poll_asked` is when a user
    last asked for a poll out of turn.
    """

    id: str
    url: str
    corpus: str
    interval: float
    added: datetime
    moved_to: str = ""
    gone: datetime | None = None
    has_text_aliases: bool = False
    poll_asked: datetime | None = None

    @property
    def key(self) -> str:
        """Unlike the id, new each time that the feed is added again."""
        return f"{self.id}:{self.added.timestamp()}"


SUBSCRIPTIONS = Collection("feeds-1", Subscription)


def subscribe(store: Store, corpus: str, url: str, interval: float | None) -> tuple[Subscription, bool]:
    """Follow a feed, set its interval, or start one again that was gone. Also returns whether it is new."""
    with store.change(corpus) as change:
        stored = _by_address(store, corpus).get(url)
        subscription = _resumed(stored, url) if stored else _new(corpus, url, None)
        subscription = replace(subscription, interval=interval or subscription.interval)
        change.put(SUBSCRIPTIONS, subscription, subscription.id)
    return subscription, stored is None


def subscribe_to_new(store: Store, corpus: str, urls: Sequence[str], interval: float | None) -> list[Subscription]:
    """Follow those of the feeds that the corpus doesn't, and leave the rest as they are. Returns the new ones."""
    with store.change(corpus) as change:
        known = _by_address(store, corpus)
        new = [_new(corpus, url, interval) for url in dict.fromkeys(urls) if url not in known]
        change.put_many(SUBSCRIPTIONS, {one.id: one for one in new})
    return new


def change_subscription(store: Store, feed_id: str, url: str | None, interval: float | None) -> Subscription:
    """Set what is given. At another address it is another feed, with an id of its own."""
    corpus = find_subscription(store, feed_id).corpus
    with store.change(corpus) as change:
        changed = stored = find_subscription(store, feed_id)
        if url and url not in (stored.url, stored.moved_to):
            if url in _by_address(store, corpus):
                raise FeedExistsError(f"url: the corpus already follows {url}")
            change.put(SUBSCRIPTIONS, None, stored.id)
            changed = _new(corpus, url, stored.interval)
        changed = replace(changed, interval=interval or changed.interval)
        change.put(SUBSCRIPTIONS, changed, changed.id)
    return changed


def ask_for_poll(store: Store, feed_id: str) -> datetime:
    """Have a feed polled at once, even one that was gone. Returns the time of asking."""
    with store.change(find_subscription(store, feed_id).corpus) as change:
        stored, now = find_subscription(store, feed_id), datetime.now(UTC)
        change.put(SUBSCRIPTIONS, replace(_resumed(stored, stored.moved_to or stored.url), poll_asked=now), feed_id)
    return now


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


def _new(corpus: str, url: str, interval: float | None) -> Subscription:
    return Subscription(digest(corpus, url)[:16], url, corpus, interval or DEFAULT_INTERVAL, datetime.now(UTC))


def _resumed(stored: Subscription, url: str) -> Subscription:
    if not stored.gone:
        return stored
    return replace(stored, added=datetime.now(UTC), gone=None, moved_to="" if url == stored.url else url)


def _by_address(store: Store, corpus: str) -> dict[str, Subscription]:
    """A corpus's subscriptions, under the address that was given and the one that it moved to."""
    followed = store.get_all(SUBSCRIPTIONS, corpus)
    return {one.moved_to: one for one in followed if one.moved_to} | {one.url: one for one in followed}
