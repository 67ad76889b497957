"""Calls about feeds: their subscriptions, and the entries that they bring."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from mustalah.text.documents import Document
from mustalah_services.protocol.calls import ChangeCall, QuickCall
from mustalah_services.runtime.connections import PREFIX

DEFAULT_INTERVAL = 300.0
# Statistics announces here that the subscriptions changed.
SUBSCRIPTIONS_CHANNEL = PREFIX + "feeds:changed"
# A hash of `Health` by `Subscription.key`. It changes with every poll, and losing it costs one full fetch.
HEALTH_KEY = PREFIX + "feeds:health"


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


class Validators(Struct, frozen=True):
    """What tells that a feed has not changed. `body` is a digest, for servers that send neither header."""

    etag: str = ""
    last_modified: str = ""
    body: str = ""


class Health(Struct):
    """`validators` are those of the last version whose entries were all accepted, by the store numbered `store`."""

    feed_url: str = ""
    title: str = ""
    last_poll: datetime | None = None
    last_success: datetime | None = None
    next_poll: datetime | None = None
    last_error: str | None = None
    failures: int = 0
    articles: int = 0
    validators: Validators = Validators()
    store: int = 0


class Feed(Struct):
    """A subscription as users see it. `page` is the address that they gave, if the feed was found through it."""

    id: str
    url: str
    page: str | None
    corpus: str
    interval: float
    added: datetime
    title: str
    last_poll: datetime | None
    last_success: datetime | None
    next_poll: datetime | None
    last_error: str | None
    failures: int
    articles: int


class AddFeed(ChangeCall[tuple[Feed, bool]]):
    """Subscribe, or change the interval if there is one. The reply says whether the feed is new."""

    url: str
    corpus: str
    interval: float | None


class GetFeed(QuickCall[Feed]):
    id: str


class ListFeeds(QuickCall[list[Feed]]):
    """In the order of their ids."""

    corpus: str | None
    after: str
    limit: int


class RemoveFeed(ChangeCall[None]):
    id: str


class ListSubscriptions(QuickCall[tuple[int, list[Subscription]]]):
    """The reply starts with a number that changes when a backup takes the store's place."""


class Offer(Struct):
    """An entry. `view` is a digest of what the feed says of it, and `alias` finds it again if its link changes.

    Its text is the whole article, a `teaser` whose page can still be fetched, or the `summary` left if that failed.
    """

    document: Document
    view: str
    alias: str
    text: Literal["whole", "teaser", "summary"]


class Taken(Struct):
    """How many articles were new or edited, and the ids of the teasers whose pages are wanted."""

    articles: int
    wanted: list[str]


class OfferEntries(ChangeCall[Taken]):
    """Queue what is new or edited, then mark it seen. Refused with 404 once the subscription has ended."""

    subscription: Subscription
    offers: list[Offer]
