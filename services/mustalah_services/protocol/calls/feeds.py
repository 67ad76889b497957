"""Calls about feeds: their subscriptions, and the entries that they bring."""

import re
from datetime import datetime
from typing import Literal

from msgspec import Struct

from mustalah.corpus.feed_offers import EntryOffer, OfferOutcome
from mustalah_services.protocol.calls import ChangeCall, QuickCall

FeedErrorCode = Literal[
    "not_found", "forbidden", "throttled", "site_down", "gone", "bad_status", "timeout", "network", "refused",
    "too_large", "not_a_feed", "unreadable", "entries_missed", "entry_skipped", "waiting", "internal",
]  # fmt: skip


def with_scheme(address: str) -> str:
    """Complete an address as people type it, or as some readers export it."""
    address = address.strip()
    return re.sub("^feed://", "http://", address) if "://" in address else f"https://{address}"


class PolledFeed(Struct, frozen=True):
    """A subscription as its poller needs it. `url` is a feed, or a page that has one."""

    id: str
    key: str
    url: str
    corpus: str
    interval: float
    is_gone: bool
    poll_asked: datetime | None = None


class Feed(Struct):
    """A subscription as users see it. `page` is the address that they gave, if the feed was found through it.

    `moved_from` is the address that they gave, if it redirects for good. `gone` is when the server answered 410, which
    ended the polls. `ttl` is the seconds that the feed asks for between polls. A summary was kept for each of the pages
    that were `rejected` as not the article, `disallowed` by `robots.txt`, or `failed` to come. `error_code` names the
    cause of `last_error`.
    """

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
    moved_from: str | None = None
    gone: datetime | None = None
    ttl: float | None = None
    pages_rejected: int = 0
    pages_disallowed: int = 0
    pages_failed: int = 0
    error_code: FeedErrorCode | None = None


class AddFeed(ChangeCall[tuple[Feed, bool]]):
    """Subscribe, or change the interval if there is one. The reply says whether the feed is new."""

    url: str
    corpus: str
    interval: float | None


class AddNewFeeds(ChangeCall[int]):
    """Subscribe to those that the corpus doesn't follow. The reply is their number.

    `titles` has each address, with a name to show until the feed gives its own.
    """

    titles: dict[str, str]
    corpus: str
    interval: float | None


class ChangeFeed(ChangeCall[Feed]):
    id: str
    url: str | None
    interval: float | None


class AskForPoll(ChangeCall[datetime]):
    """The reply is the time of asking."""

    id: str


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


class FindSeenEntries(QuickCall[list[bool]]):
    """Whether the feed has listed each entry before."""

    corpus: str
    key: str
    offers: list[EntryOffer]


class NoteFeedAddress(ChangeCall[None]):
    """The feed has moved to `url` for good, or is gone from there."""

    corpus: str
    key: str
    url: str
    is_gone: bool
