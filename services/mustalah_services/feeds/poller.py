"""Polling one feed on schedule, and offering its entries until they are accepted."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TypeVar, cast

from msgspec.structs import replace

from mustalah.corpus.feed_offers import EntryOffer
from mustalah.errors import InputError, MustalahError
from mustalah.readers.feeds import FeedEntry, NotAFeedError, ParsedFeed
from mustalah.readers.links import host_of
from mustalah.readers.records import Records
from mustalah_services.feeds.articles import complete_offer
from mustalah_services.feeds.fetcher import Fetcher
from mustalah_services.feeds.monitoring import FeedCounters
from mustalah_services.feeds.offers import entry_offer, entry_view
from mustalah_services.feeds.source import MAX_ENTRIES, FeedStatusError, read_feed, read_older_page
from mustalah_services.pipeline.callers import AsyncStatistics
from mustalah_services.pipeline.polls import PollState, Validators
from mustalah_services.protocol.calls import Call
from mustalah_services.protocol.calls.feeds import (
    FeedErrorCode,
    FindSeenEntries,
    NoteFeedAddress,
    OfferEntries,
    PolledFeed,
)
from mustalah_services.protocol.problems import ProblemError
from mustalah_services.runtime.outbound import OutboundError

LONGEST_BACK_OFF_SECONDS = 3600
# Polling waits while this many of a feed's articles are still to be fetched.
MOST_PENDING_PAGES = 500

LONGEST_TTL_SECONDS = 86_400
MOST_OLDER_PAGES = 50
# After this many polls that failed at an older page, the newer entries are taken without it.
OLDER_PAGE_TRIES = 3

_STATUS_CODES: dict[int, FeedErrorCode] = {
    401: "forbidden", 403: "forbidden", 404: "not_found", 410: "not_found", 429: "throttled",
}  # fmt: skip
_REFUSED_SECONDS = 10
Reply = TypeVar("Reply")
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
        self._older_page_failures = 0
        self._dates = Records(f"feed {subscription.id}")

    async def run(self) -> None:
        try:
            while not self.subscription.is_gone:
                due = self.state.next_poll
                await asyncio.sleep(due.timestamp() - time.time() if due else 0)
                while len(self._pages) >= MOST_PENDING_PAGES:
                    await asyncio.wait(self._pages.values(), return_when=asyncio.FIRST_COMPLETED)
                await self._poll_and_schedule()
            self.state.next_poll = None
            self._report()
            await asyncio.Event().wait()  # Its last pages are still to come, and an ended task would be started again.
        except SubscriptionEndedError:
            return
        finally:
            for task in self._pages.values():
                task.cancel()

    async def _poll_and_schedule(self) -> None:
        state, started = self.state, datetime.now(UTC)
        try:
            outcome = await self._poll()
            state.failures, state.last_success = 0, started
            state.next_poll = started + timedelta(seconds=self._interval())
        except SubscriptionEndedError:
            raise
        except Exception as error:
            outcome = _outcome(error)
            state.failures += 1
            message = str(error) if outcome != "internal" else "the feeds service failed: see its log"
            state.set_error(_error_code(error), message)
            asked = error.retry_after if isinstance(error, FeedStatusError) else 0
            wait = max(back_off(self._interval(), state.failures), asked)
            state.next_poll = datetime.now(UTC) + timedelta(seconds=wait)
            fields = {"feed": self.subscription.id, "error": str(error), "failures": state.failures}
            _log.warning("a poll failed", extra=fields, exc_info=outcome == "internal")
        state.last_poll = started
        self._shared.counters.polls[outcome] += 1
        self._report()

    def _interval(self) -> float:
        return max(self.subscription.interval, self.state.ttl or 0)

    async def _poll(self) -> str:
        given, state = self.subscription.url, self.state
        try:
            fetched = await read_feed(
                self._shared.fetcher, state.feed_url or given, self._validators, may_be_page=self._may_be_page()
            )
        except FeedStatusError as error:
            if state.feed_url and error.status in (404, 410):  # The page may say where its feed has moved.
                state.feed_url, self._validators, state.last_success = "", Validators(), None
            elif error.is_gone:
                await self._note_address(given, is_gone=True)
            raise
        if fetched.is_discovered or state.feed_url:
            state.feed_url = fetched.url
        elif fetched.url != given:
            await self._note_address(fetched.url, is_gone=False)
        if fetched.feed is not None or state.failures:
            state.set_error(None)
        if fetched.feed is not None:
            state.title = fetched.feed.title[:300] or state.title
            state.ttl = min(fetched.feed.ttl, LONGEST_TTL_SECONDS) or None
            await self._take(await self._with_missed_entries(fetched.feed, fetched.base))
        self._validators = fetched.validators
        return "unchanged" if fetched.feed is None else "changed"

    def _may_be_page(self) -> bool:
        """Whether to look for a feed in a page. One that has worked and now serves a page is only down."""
        return not self.state.feed_url and self.state.last_success is None

    async def _note_address(self, url: str, *, is_gone: bool) -> None:
        await self._call(NoteFeedAddress(self.subscription.corpus, self.subscription.key, url, is_gone))
        self.subscription = replace(self.subscription, url=url, is_gone=is_gone)

    async def _with_missed_entries(self, feed: ParsedFeed, url: str) -> list[FeedEntry]:
        """A feed's entries, and its older pages' back to one seen before. A new feed's archive is left alone."""
        entries, visited = {entry.id: entry for entry in feed.entries}, {"", url}
        if not (feed.next_url and feed.entries and (self.state.validators.body or self.state.articles)):
            return feed.entries
        seen = await self._seen(feed.entries)
        has_gap = not seen[-1] and 2 * sum(seen) <= len(seen)  # An old entry may be pinned above the new ones.
        try:
            while has_gap and feed.next_url not in visited:
                if len(visited) > MOST_OLDER_PAGES + 1 or len(entries) >= MAX_ENTRIES:
                    self.state.set_error(
                        "entries_missed", f"after an outage, only the newest {len(entries):,} entries were taken"
                    )
                    break
                visited.add(feed.next_url)
                feed = await read_older_page(self._shared.fetcher, feed.next_url, url)
                older = [entry for entry in feed.entries[:MAX_ENTRIES] if entry.id not in entries]
                seen = await self._seen(older)
                has_gap = bool(older) and not any(seen)
                end = max((number + 1 for number, is_seen in enumerate(seen) if is_seen), default=len(older))
                entries |= {entry.id: entry for entry in older[:end]}
        except MustalahError as error:
            self._older_page_failures += 1
            if self._older_page_failures < OLDER_PAGE_TRIES:
                raise
            self.state.set_error("entries_missed", f"entries may be missing, as {feed.next_url} can't be read: {error}")
        self._older_page_failures = 0
        return list(entries.values())

    async def _seen(self, entries: list[FeedEntry]) -> list[bool]:
        offers = self._offers([entry for entry in entries if entry.id not in self._views])
        answers = await self._call(FindSeenEntries(self.subscription.corpus, self.subscription.key, [*offers.values()]))
        seen = dict(zip(offers, answers, strict=True))
        return [seen.get(entry.id, entry.id in self._views) for entry in entries]

    async def _take(self, entries: list[FeedEntry]) -> None:
        views = {entry.id: entry_view(entry, entry.text) for entry in entries}
        # Feeds list the newest first, and events should come in the order of publication.
        offers = self._offers([e for e in entries[::-1] if self._views.get(e.id) != views[e.id] or not e.has_own_link])
        for entry_id in offers.keys() & self._pages.keys():
            self._pages.pop(entry_id).cancel()
        wanted = await self._offer(list(offers.values())) if offers else {}
        self._views = views
        for entry_id, is_stored in wanted.items():
            self._pages[entry_id] = asyncio.create_task(self._complete(offers[entry_id], is_stored))

    def _offers(self, entries: list[FeedEntry]) -> dict[str, EntryOffer]:
        source = self.state.title or host_of(self.state.feed_url or self.subscription.url)
        offers = {}
        for entry in entries:
            try:
                offers[entry.id] = entry_offer(entry, self.subscription.id, source, self._dates)
            except InputError as error:
                self.state.set_error(
                    "entry_skipped", f"the entry {entry.url or entry.title[:100]} was skipped: {error}"
                )
                _log.warning("an entry was skipped", extra={"feed": self.subscription.id, "error": str(error)})
        return offers

    async def _complete(self, offer: EntryOffer, is_stored: bool) -> None:
        """Fetch a teaser's page beside the polls, so that a slow page holds up no other entry."""
        outcome = await complete_offer(self._shared.fetcher, offer, is_stored)
        with suppress(SubscriptionEndedError):
            await self._offer([offer])
        self._shared.counters.pages["fetched" if outcome == "fetched" else "summary_kept"] += 1
        self.state.pages_rejected += outcome == "rejected"
        self.state.pages_disallowed += outcome == "disallowed"
        self.state.pages_failed += outcome == "failed"
        del self._pages[offer.document.id]
        self._report()

    async def _offer(self, offers: list[EntryOffer]) -> dict[str, bool]:
        outcome = await self._call(OfferEntries(self.subscription.corpus, self.subscription.key, offers))
        self.state.articles += outcome.articles
        self._shared.counters.articles += outcome.articles
        return outcome.wanted

    async def _call(self, call: Call[Reply]) -> Reply:
        """Call statistics until it answers, since by the next poll the feed may no longer list these entries."""
        shared = self._shared
        while True:
            async with shared.offer_slots:
                try:
                    reply = await shared.statistics.call(call)
                    break
                except ProblemError as problem:
                    if problem.status == 404:
                        raise SubscriptionEndedError from None
                    self.state.set_error("waiting", f"entries are waiting to be accepted: {problem}")
                    shared.counters.refusals += 1
                    shared.report(self.subscription, self.state)
                    await asyncio.sleep(problem.retry_after or 0)
                    concerns_all = problem.retry_after is not None
            if not concerns_all:  # A refusal that concerns one corpus must not hold up the others.
                await asyncio.sleep(_REFUSED_SECONDS)
        if self.state.error_code == "waiting":
            self.state.set_error(None)
        return reply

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


def _error_code(error: Exception) -> FeedErrorCode:
    if isinstance(error, FeedStatusError):
        return _STATUS_CODES.get(error.status, "site_down" if error.status >= 500 else "bad_status")
    return "not_a_feed" if isinstance(error, NotAFeedError) else cast(FeedErrorCode, _outcome(error))
