"""Fetching feeds and articles, a few at a time from each host."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

from mustalah_services.feeds.robots import Robots
from mustalah_services.runtime.outbound import Outbound, OutboundResponse

# Each host has three lanes of this width: polls, polls of feeds that were slow last time, and articles.
LANE_WIDTH = 4
# A poll that takes longer than this lets the next one start, up to `MOST_POLLS` at once.
SLOW_SECONDS = 0.5
MOST_POLLS = 12
MOST_CONNECTIONS = 200
MAX_ARTICLE_BYTES = 4 * 2**20
# An article waits this long for a host that asked for a pause. Beyond it, its summary is kept.
LONGEST_PAUSE_SECONDS = 600

_FEED_TYPES = "application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
_PAGE_TYPES = {"accept": "text/html, application/xhtml+xml"}


class _HostLimits:
    def __init__(self) -> None:
        self.prompt_polls = asyncio.Semaphore(LANE_WIDTH)
        self.polls = asyncio.Semaphore(MOST_POLLS)
        self.slow_polls = asyncio.Semaphore(LANE_WIDTH)
        self.articles = asyncio.Semaphore(LANE_WIDTH)


class Fetcher:
    def __init__(self, outbound: Outbound) -> None:
        self._outbound = outbound
        self._robots = Robots(outbound)
        self._hosts: WeakValueDictionary[str, _HostLimits] = WeakValueDictionary()
        self._paused_until: dict[str, float] = {}
        self._slow_feeds: set[str] = set()
        self._prompt_connections = asyncio.Semaphore(MOST_CONNECTIONS)
        self._other_connections = asyncio.Semaphore(MOST_CONNECTIONS)

    async def feed(self, url: str, conditions: Mapping[str, str]) -> OutboundResponse:
        host = self._host(url)
        async with self._slow_lane(host) if url in self._slow_feeds else self._prompt_lane(host):
            start = time.monotonic()
            try:
                return await self._outbound.request("GET", url, headers={"accept": _FEED_TYPES, **conditions})
            finally:
                is_slow = time.monotonic() - start > 4 * SLOW_SECONDS
                (self._slow_feeds.add if is_slow else self._slow_feeds.discard)(url)

    async def article(self, url: str) -> OutboundResponse | None:
        """None if the host asks for too long a pause, or asks twice. Raises if `robots.txt` forbids the page."""
        name, host = urlsplit(url).netloc, self._host(url)
        async with host.articles:
            crawl_delay = await self._robots.check(url)
            for _ in range(2):
                turn = max(self._paused_until.get(name, 0), time.monotonic())
                if turn - time.monotonic() > LONGEST_PAUSE_SECONDS:
                    break
                if crawl_delay:
                    self._paused_until[name] = turn + crawl_delay
                await asyncio.sleep(turn - time.monotonic())
                async with self._other_connections:
                    answer = await self._outbound.request(
                        "GET", url, headers=_PAGE_TYPES, max_bytes=MAX_ARTICLE_BYTES, before_redirect=self._robots.check
                    )
                if answer.status not in (429, 503) or not answer.retry_after:
                    return answer
                self._paused_until[name] = time.monotonic() + answer.retry_after
        return None

    def _host(self, url: str) -> _HostLimits:
        return self._hosts.setdefault(urlsplit(url).netloc, _HostLimits())

    @asynccontextmanager
    async def _slow_lane(self, host: _HostLimits) -> AsyncIterator[None]:
        async with host.slow_polls, self._other_connections:
            yield

    @asynccontextmanager
    async def _prompt_lane(self, host: _HostLimits) -> AsyncIterator[None]:
        async with host.polls:
            await host.prompt_polls.acquire()
            release = asyncio.create_task(asyncio.sleep(SLOW_SECONDS))
            release.add_done_callback(lambda _: host.prompt_polls.release())
            try:
                async with self._prompt_connections:
                    yield
            finally:
                release.cancel()
