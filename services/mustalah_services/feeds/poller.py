"""One feed's life: polling it on schedule, and seeing each of its entries accepted."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from mustalah.errors import MustalahError
from mustalah.readers.feeds import Entry, Feed, digest, entry_document
from mustalah.readers.links import host_of
from mustalah.readers.records import Records
from mustalah.text.documents import MAX_DOCUMENT_CHARACTERS, Document
from mustalah_services.feeds.fetcher import Fetcher
from mustalah_services.feeds.health import Tally
from mustalah_services.feeds.source import StatusError, read_article, read_feed
from mustalah_services.pipeline.callers import AsyncStatistics
from mustalah_services.protocol.calls.feeds import Health, Offer, OfferEntries, Subscription, Validators
from mustalah_services.protocol.problems import (
    ProblemError,
)
from mustalah_services.runtime.outbound import OutboundError

LONGEST_BACK_OFF_SECONDS = 3600
# Polling waits while this many of a feed's articles are still to be fetched.
MOST_PENDING_PAGES = 500

_WAITING = "entries are waiting to be accepted"
_REFUSED_SECONDS = 10
_log = logging.getLogger(__name__)


@dataclass
class Surroundings:
    """What all pollers share. `turn` lets few offers out at once, so that a full backlog is not asked by every feed."""

    fetcher: Fetcher
    statistics: AsyncStatistics
    tally: Tally
    turn: asyncio.Semaphore
    report: Callable[[Subscription, Health], None]


class SubscriptionEndedError(Exception):
    pass


class Poller:
    def __init__(self, subscription: Subscription, health: Health, shared: Surroundings) -> None:
        self.subscription, self.health = subscription, health
        self._shared = shared
        # These run ahead of the stored ones while pages are being fetched, so a restart fetches those again.
        self._validators = health.validators
        self._views: dict[str, str] = {}
        self._pages: dict[str, asyncio.Task[None]] = {}
        self._dates = Records(f"feed {subscription.id}")

    async def run(self) -> None:
        try:
            while True:
                due = self.health.next_poll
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
        health, interval, started = self.health, self.subscription.interval, datetime.now(UTC)
        try:
            outcome = await self._poll()
            health.failures, health.last_success = 0, started
            health.next_poll = started + timedelta(seconds=interval)
        except SubscriptionEndedError:
            raise
        except Exception as error:
            outcome = _outcome(error)
            health.failures += 1
            health.last_error = str(error) if outcome != "internal" else "the feeds service failed: see its log"
            asked = error.retry_after if isinstance(error, StatusError) else 0
            health.next_poll = datetime.now(UTC) + timedelta(seconds=max(back_off(interval, health.failures), asked))
            fields = {"feed": self.subscription.id, "error": str(error), "failures": health.failures}
            _log.warning("a poll failed", extra=fields, exc_info=outcome == "internal")
        health.last_poll = started
        self._shared.tally.polls[outcome] += 1
        self._report()

    async def _poll(self) -> str:
        given, health = self.subscription.url, self.health
        try:
            reading = await read_feed(
                self._shared.fetcher, health.feed_url or given, self._validators, may_be_page=self._may_be_page()
            )
        except StatusError as error:
            if health.feed_url and error.status in (404, 410):  # The page may say where its feed has moved.
                health.feed_url, self._validators, health.last_success = "", Validators(), None
            raise
        health.feed_url = "" if reading.url == given else reading.url
        if reading.feed is not None or health.failures:
            health.last_error = None
        if reading.feed is not None:
            await self._take(reading.feed)
        self._validators = reading.validators
        return "unchanged" if reading.feed is None else "changed"

    def _may_be_page(self) -> bool:
        """A feed that has worked and now serves a page is down for the moment, and has not become another feed."""
        return not self.health.feed_url and self.health.last_success is None

    async def _take(self, feed: Feed) -> None:
        self.health.title = feed.title[:300]
        source = self.health.title or host_of(self.health.feed_url or self.subscription.url)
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

    def _as_offer(self, entry: Entry, view: str, source: str) -> Offer | None:
        document = None if entry.error else entry_document(entry, source, self._dates)
        if not isinstance(document, Document):
            cause = document.error if document else entry.error
            self.health.last_error = f"the entry {entry.url or entry.title[:100]} was skipped: {cause}"
            _log.warning("an entry was skipped", extra={"feed": self.subscription.id, "error": cause})
            return None
        # Some feeds number their entries from 1 each time, so a guid alone doesn't prove two entries the same.
        has_guid = entry.guid not in ("", entry.url)
        alias = digest(self.subscription.id, entry.guid, entry.published or entry.title) if has_guid else ""
        return Offer(document, view, alias, "teaser" if entry.is_summary else "whole")

    async def _complete(self, offer: Offer) -> None:
        """Fetch a teaser's page beside the polls, so that a slow page holds up no other entry."""
        document = offer.document
        try:
            text = await read_article(self._shared.fetcher, document.url, document.title)
        except Exception:
            _log.exception("a page could not be read", extra={"feed": self.subscription.id})
            text = ""
        is_whole = len(document.text) < len(text) <= MAX_DOCUMENT_CHARACTERS - len(document.title)
        document.text, offer.text = (text, "whole") if is_whole else (document.text, "summary")
        self._shared.tally.pages["fetched" if is_whole else "summary_kept"] += 1
        with suppress(SubscriptionEndedError):
            await self._offer([offer])
        del self._pages[document.id]
        self._report()

    async def _offer(self, offers: list[Offer]) -> list[str]:
        """Keeps trying: by the next poll, the feed may no longer list these entries."""
        shared = self._shared
        while True:
            async with shared.turn:
                try:
                    taken = await shared.statistics.call(OfferEntries(self.subscription, offers))
                    break
                except ProblemError as problem:
                    if problem.status == 404:
                        raise SubscriptionEndedError from None
                    self.health.last_error = f"{_WAITING}: {problem}"
                    shared.tally.refusals += 1
                    shared.report(self.subscription, self.health)
                    await asyncio.sleep(problem.retry_after or 0)
                    concerns_all = problem.retry_after is not None
            if not concerns_all:  # Such as a corpus that needs reindexing, which must not hold up the others.
                await asyncio.sleep(_REFUSED_SECONDS)
        if (self.health.last_error or "").startswith(_WAITING):
            self.health.last_error = None
        self.health.articles += taken.articles
        shared.tally.articles += taken.articles
        return taken.wanted

    def _report(self) -> None:
        if not self._pages:
            self.health.validators = self._validators
        self._shared.report(self.subscription, self.health)


def back_off(interval: float, failures: int) -> float:
    """The first failure costs no more than the interval, and each further one doubles the wait."""
    return min(interval * 2.0 ** min(failures - 1, 20), max(interval, LONGEST_BACK_OFF_SECONDS))


def _outcome(error: Exception) -> str:
    if isinstance(error, OutboundError):
        return error.kind
    return (
        "status" if isinstance(error, StatusError) else "unreadable" if isinstance(error, MustalahError) else "internal"
    )
