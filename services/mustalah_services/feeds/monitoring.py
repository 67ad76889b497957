"""How the feeds are doing: each one's state in Redis, and figures over them all for `/metrics`."""

import asyncio
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from redis import RedisError

from mustalah.columns import pack, unpack
from mustalah_services.pipeline.polls import POLL_STATES_KEY, PollState
from mustalah_services.pipeline.presence import Figure
from mustalah_services.protocol.calls.feeds import PolledFeed
from mustalah_services.runtime.connections import AsyncRedis

POLL_OUTCOMES = "changed", "unchanged", "status", "timeout", "network", "refused", "too_large", "unreadable", "internal"
PAGE_OUTCOMES = "fetched", "summary_kept"

_WRITE_GAP_SECONDS = 0.1


@dataclass
class FeedCounters:
    """Counts since the service started. No label names a feed, so there are as few series for any number of them."""

    polls: dict[str, int] = field(default_factory=lambda: dict.fromkeys(POLL_OUTCOMES, 0))
    pages: dict[str, int] = field(default_factory=lambda: dict.fromkeys(PAGE_OUTCOMES, 0))
    articles: int = 0
    refusals: int = 0

    def figures(self, feeds: Collection[PollState]) -> Iterator[Figure]:
        states = ["failing" if feed.failures else "ok" if feed.last_poll else "new" for feed in feeds]
        for state in ("ok", "failing", "new"):
            yield Figure("mustalah_feeds", "Feeds, by how their last poll went.", states.count(state), {"state": state})
        for outcome, count in self.polls.items():
            yield Figure("mustalah_feed_polls_total", "Polls of feeds.", count, {"outcome": outcome})
        for outcome, count in self.pages.items():
            yield Figure("mustalah_feed_pages_total", "Pages wanted for summaries.", count, {"outcome": outcome})
        yield Figure("mustalah_feed_articles_total", "New or edited articles queued from feeds.", self.articles)
        yield Figure("mustalah_feed_refusals_total", "Times that entries had to wait to be accepted.", self.refusals)
        lags = (time.time() - feed.next_poll.timestamp() for feed in feeds if feed.next_poll)
        yield Figure("mustalah_feed_lag_seconds", "How late the most overdue poll is.", max([0, *lags]))


class PollStateWriter:
    """Writes changes in batches, since Redis syncs each write to disk."""

    def __init__(self, redis: AsyncRedis) -> None:
        self._redis = redis
        self._unwritten: dict[str, PollState] = {}
        self._changed = asyncio.Event()

    def report(self, subscription: PolledFeed, state: PollState) -> None:
        self._unwritten[subscription.key] = state
        self._changed.set()

    async def load(self, keys: list[str]) -> list[PollState]:
        stored = await self._redis.hmget(POLL_STATES_KEY, keys) if keys else []
        return [unpack(packed, PollState) if packed else PollState() for packed in stored]

    async def keep_only(self, keys: Collection[str]) -> None:
        if ended := [key for key in await self._redis.hkeys(POLL_STATES_KEY) if key.decode() not in keys]:
            await self._redis.hdel(POLL_STATES_KEY, *ended)

    async def keep_writing(self) -> None:
        while await self._changed.wait():
            await self.flush()
            await asyncio.sleep(_WRITE_GAP_SECONDS)

    async def flush(self) -> None:
        self._changed.clear()
        batch, self._unwritten = self._unwritten, {}
        try:
            if batch:
                await self._redis.hset(POLL_STATES_KEY, mapping={key: pack(state) for key, state in batch.items()})
        except RedisError:
            self._unwritten = batch | self._unwritten
            self._changed.set()
