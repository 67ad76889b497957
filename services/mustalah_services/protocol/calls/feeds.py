"""Calls about feeds: their subscriptions, and the entries that they bring."""

from datetime import datetime

from msgspec import Struct

from mustalah.corpus.feed_offers import EntryOffer, OfferOutcome
from mustalah_services.protocol.calls import ChangeCall, QuickCall


class PolledFeed(Struct, frozen=True):
    """A subscription as its poller needs it. `url` is a feed, or a page that has one."""

    id: str
    key: str
    url: str
    corpus: str
    interval: float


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


class ListSubscriptions(QuickCall[tuple[int, list[PolledFeed]]]):
    """The reply starts with a number that changes when a backup takes the store's place."""


class OfferEntries(ChangeCall[OfferOutcome]):
    """Queue what is new or edited, then mark it seen. Refused with 404 once the subscription has ended."""

    corpus: str
    key: str
    offers: list[EntryOffer]
