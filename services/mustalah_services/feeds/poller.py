"""Polling one feed on schedule, and offering its entries until they are accepted."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from mustalah.corpus.feed_offers import EntryOffer
from mustalah.errors import MustalahError
from mustalah.readers.feeds import FeedEntry, ParsedFeed, digest, entry_document
from mustalah.readers.links import host_of
from mustalah.readers.records import Records
from mustalah.text.documents import MAX_DOCUMENT_CHARACTERS, Document
from mustalah_services.feeds.fetcher import Fetcher
from mustalah_services.feeds.monitoring import FeedCounters
from mustalah_services.feeds.source import FeedStatusError, read_article, read_feed
from mustalah_services.pipeline.callers import AsyncStatistics
from mustalah_services.pipeline.polls import PollState, Validators
from mustalah_services.protocol.calls.feeds import OfferEntries, PolledFeed
from mustalah_services.protocol.problems import ProblemError
from mustalah_services.runtime.outbound import OutboundError

LONGEST_BACK_OFF_SECONDS = 3600
# Polling waits while this many of a feed's articles are still to be fetched.
MOST_PENDING_PAGES = 500

_WAITING = "entries are waiting to be accepted"
_REFUSED_SECONDS = 10
_log = logging.getLogger(__name__)


@dataclass
class PollerContext:
    """What all pollers share. `offer_slots` are few, so that a full backlog is not asked by every feed."""

    fetcher: Fetcher
    statistics: AsyncStatistics
    counters: FeedCounters
    offer_slots: asyncio.Semaphore
    report: Callable[[PolledFeed, PollState], None]


class SubscriptionEndedError(Exception):
    pass


class Poller:
    def __init__(self, subscription: PolledFeed, state: PollState, shared: PollerContext) -> None:
        self.subscription, self.state = subscription, state
        self._shared = shared
        # These run ahead of the stored ones while pages are being fetched, so a restart fetches those again.
        self._validators = state.validators
        self._views: dict[str, str] = {}
        self._pages: dict[str, asyncio.Task[None]] = {}
        self._dates = Records(f"feed {subscription.id}")

    async def run(self) -> None:
        try:
            while True:
                due = self.state.next_poll
                await asyncio.sleep(due.timestamp() - time.time() if due else 0)
                while len(self._pages) >= MOST_PENDING_PAGES:
                    await asyncio.wait(self._pages.values(), return_when=asyncio.FIRST_COMPLETED)
                await self._poll_and_schedule()
        except SubscriptionEndedError:
            return
        finally:
            for task in self._pages.values():
                task.cancel()

    async def _poll_and_schedule(self) -> None:
        state, interval, started = self.state, self.subscription.interval, datetime.now(UTC)
        try:
            outcome = await self._poll()
            state.failures, state.last_success = 0, started
            state.next_poll = started + timedelta(seconds=interval)
        except SubscriptionEndedError:
            raise
        except Exception as error:
            outcome = _outcome(error)
            state.failures += 1
            state.last_error = str(error) if outcome != "internal" else "the feeds service failed: see its log"
            asked = error.retry_after if isinstance(error, FeedStatusError) else 0
            state.next_poll = datetime.now(UTC) + timedelta(seconds=max(back_off(interval, state.failures), asked))
            fields = {"feed": self.subscription.id, "error": str(error), "failures": state.failures}
            _log.warning("a poll failed", extra=fields, exc_info=outcome == "internal")
        state.last_poll = started
        self._shared.counters.polls[outcome] += 1
        self._report()

    async def _poll(self) -> str:
        given, state = self.subscription.url, self.state
        try:
            fetched = await read_feed(
                self._shared.fetcher, state.feed_url or given, self._validators, may_be_page=self._may_be_page()
            )
        except FeedStatusError as error:
            if state.feed_url and error.status in (404, 410):  # The page may say where its feed has moved.
                state.feed_url, self._validators, state.last_success = "", Validators(), None
            raise
        state.feed_url = "" if fetched.url == given else fetched.url
        if fetched.feed is not None or state.failures:
            state.last_error = None
        if fetched.feed is not None:
            await self._take(fetched.feed)
        self._validators = fetched.validators
        return "unchanged" if fetched.feed is None else "changed"

    def _may_be_page(self) -> bool:
        """Whether to look for a feed in a page. One that has worked and now serves a page is only down."""
        return not self.state.feed_url and self.state.last_success is None

    async def _take(self, feed: ParsedFeed) -> None:
        self.state.title = feed.title[:300]
        source = self.state.title or host_of(self.state.feed_url or self.subscription.url)
        views = {entry.id: digest(entry.title, entry.text, entry.updated) for entry in feed.entries}
        # Feeds list the newest first, and events should come in the order of publication.
        changed = [entry for entry in reversed(feed.entries) if self._views.get(entry.id) != views[entry.id]]
        offers = {e.id: offer for e in changed if (offer := self._as_offer(e, views[e.id], source))}
        for entry_id in offers.keys() & self._pages.keys():
            self._pages.pop(entry_id).cancel()
        wanted = await self._offer(list(offers.values())) if offers else []
        self._views = views
        for entry_id in wanted:
            self._pages[entry_id] = asyncio.create_task(self._complete(offers[entry_id]))

    def _as_offer(self, entry: FeedEntry, view: str, source: str) -> EntryOffer | None:
        document = None if entry.error else entry_document(entry, source, self._dates)
        if not isinstance(document, Document):
            cause = document.error if document else entry.error
            self.state.last_error = f"the entry {entry.url or entry.title[:100]} was skipped: {cause}"
            _log.warning("an entry was skipped", extra={"feed": self.subscription.id, "error": cause})
            return None
        # Some feeds number their entries from 1 each time, so a guid alone doesn't prove two entries the same.
        has_guid = entry.guid not in ("", entry.url)
        alias = digest(self.subscription.id, entry.guid, entry.published or entry.title) if has_guid else ""
        return EntryOffer(document, view, alias, "teaser" if entry.is_summary else "whole")

    async def _complete(self, offer: EntryOffer) -> None:
        """Fetch a teaser's page beside the polls, so that a slow page holds up no other entry."""
        document = offer.document
        try:
            text = await read_article(self._shared.fetcher, document.url, document.title)
        except Exception:
            _log.exception("a page could not be read", extra={"feed": self.subscription.id})
            text = ""
        is_whole = len(document.text) < len(text) <= MAX_DOCUMENT_CHARACTERS - len(document.title)
        document.text, offer.text = (text, "whole") if is_whole else (document.text, "summary")
        self._shared.counters.pages["fetched" if is_whole else "summary_kept"] += 1
        with suppress(SubscriptionEndedError):
            await self._offer([offer])
        del self._pages[document.id]
        self._report()

    async def _offer(self, offers: list[EntryOffer]) -> list[str]:
        """Offer entries until they are accepted, since by the next poll the feed may no longer list them."""
        shared, call = self._shared, OfferEntries(self.subscription.corpus, self.subscription.key, offers)
        while True:
            async with shared.offer_slots:
                try:
                    outcome = await shared.statistics.call(call)
                    break
                except ProblemError as problem:
                    if problem.status == 404:
                        raise SubscriptionEndedError from None
                    self.state.last_error = f"{_WAITING}: {problem}"
                    shared.counters.refusals += 1
                    shared.report(self.subscription, self.state)
                    await asyncio.sleep(problem.retry_after or 0)
                    concerns_all = problem.retry_after is not None
            if not concerns_all:  # Such as a corpus that needs reindexing, which must not hold up the others.
                await asyncio.sleep(_REFUSED_SECONDS)
        if (self.state.last_error or "").startswith(_WAITING):
            self.state.last_error = None
        self.state.articles += outcome.articles
        shared.counters.articles += outcome.articles
        return outcome.wanted

    def _report(self) -> None:
        if not self._pages:
            self.state.validators = self._validators
        self._shared.report(self.subscription, self.state)


def back_off(interval: float, failures: int) -> float:
    """The seconds to wait after a failure: the interval, doubled for each further one."""
    return min(interval * 2.0 ** min(failures - 1, 20), max(interval, LONGEST_BACK_OFF_SECONDS))


def _outcome(error: Exception) -> str:
    if isinstance(error, FeedStatusError):
        return "status"
    if isinstance(error, OutboundError):
        return error.kind
    return "unreadable" if isinstance(error, MustalahError) else "internal"
