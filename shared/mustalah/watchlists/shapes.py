"""A watchlist as it is given, as it is kept, and as it is shown."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

Occasion = Literal["match", "trend"]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
Secret = Annotated[str, Meta(min_length=16, max_length=200)]


class Webhook(Struct, forbid_unknown_fields=True):
    """Without a `secret`, the watchlist keeps the one it has, or gets a new one."""

    url: str
    secret: Secret | None = None
    on: Annotated[list[Occasion], Meta(min_length=1, max_length=2)] = field(default_factory=lambda: ["match", "trend"])


class NewWatchlist(Struct, forbid_unknown_fields=True):
    """With `once_per_story`, its webhook and its feed announce only the first match of each story."""

    name: Name
    query: str
    webhook: Webhook | None = None
    boilerplate: bool = False
    once_per_story: bool = False


class WatchlistChange(Struct, forbid_unknown_fields=True):
    """What is left out stays. A null `webhook` removes it. `renew_feed` gives the feed a new address."""

    name: Name | UnsetType = UNSET
    query: str | UnsetType = UNSET
    webhook: Webhook | UnsetType | None = UNSET
    renew_feed: bool = False
    boilerplate: bool | UnsetType = UNSET
    once_per_story: bool | UnsetType = UNSET


class SavedWatchlist(Struct):
    """A watchlist as it is stored, with its secrets. It never leaves the store's process."""

    id: str
    corpus: str
    name: str
    query: str
    created: datetime
    feed_token: str
    webhook: Webhook | None = None
    boilerplate: bool = False
    once_per_story: bool = False

    @property
    def number(self) -> int:
        return int(self.id, 16)

    def calls_on(self, occasion: Occasion) -> bool:
        return self.webhook is not None and occasion in self.webhook.on


class WebhookState(Struct):
    """Only the URL's `host` is shown, as its path may be a secret. The counts are of documents and trends.

    `failures` is the number of attempts in a row that failed.
    """

    host: str
    on: list[Occasion]
    pending: int
    delivered: int
    dropped: int
    failures: int
    last_error: str | None
    last_delivery: datetime | None


class Watchlist(Struct, omit_defaults=True):
    """`feed` is the path of its Atom feed, which needs no key.

    Only the answer to a change has `secret`, if one was made, and `unseen`: what no stored document has of the query.
    """

    id: str
    name: str
    query: str
    created: datetime
    feed: str
    webhook: WebhookState | None
    boilerplate: bool = False
    secret: str | None = None
    unseen: list[str] | None = None
    once_per_story: bool = False


class Match(Struct):
    """A document as a webhook or a feed announces it.

    `excerpt` is the sentence that matched. `time` is when it was published, or else when it arrived.
    """

    id: str
    title: str
    excerpt: str
    url: str
    source: str
    topic: str
    time: datetime
    arrived: datetime
    keyphrases: list[str]
    story: str | None = None
