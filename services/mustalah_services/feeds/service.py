"""The feeds process: a poller for each subscription, all on one event loop."""

import asyncio
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from redis import RedisError

from mustalah_services.feeds.fetcher import Fetcher
from mustalah_services.feeds.monitoring import FeedCounters, PollStateWriter
from mustalah_services.feeds.poller import Poller, PollerContext
from mustalah_services.pipeline.callers import AsyncStatistics
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.pipeline.polls import SUBSCRIPTIONS_CHANNEL, PollState, Validators
from mustalah_services.pipeline.presence import Figure, Presence
from mustalah_services.protocol.calls.feeds import ListSubscriptions, PolledFeed
from mustalah_services.protocol.problems import ProblemError
from mustalah_services.runtime.connections import connect, connect_async
from mustalah_services.runtime.outbound import Outbound
from mustalah_services.runtime.settings import Settings

# Deleting a corpus ends its subscriptions without an announcement.
_REFRESH_SECONDS = 15
_REFRESH_GAP_SECONDS = 0.1
_RETRY_SECONDS = 0.5
_OFFERS_AT_ONCE = 2
_PARSING_THREADS = 4


def main(settings: Settings) -> None:
    # Parsing holds the interpreter, and the event loop should not wait long for it.
    sys.setswitchinterval(0.001)
    asyncio.run(FeedsService(settings).run())


class FeedsService:
    def __init__(self, settings: Settings) -> None:
        self._ledger = Ledger(connect(settings.require_redis()), settings)
        self._redis = connect_async(settings.require_redis())
        self._states = PollStateWriter(self._redis)
        fetcher, slots = Fetcher(Outbound(settings.feed_allow_hosts)), asyncio.Semaphore(_OFFERS_AT_ONCE)
        self._shared = PollerContext(fetcher, AsyncStatistics(self._ledger), FeedCounters(), slots, self._states.report)
        self._running: dict[str, tuple[Poller, asyncio.Task[None]]] = {}

    async def run(self) -> None:
        """Poll until told to stop. Whatever was not accepted by then is not marked seen, and is found again."""
        loop, stopping = asyncio.get_running_loop(), asyncio.Event()
        loop.set_default_executor(ThreadPoolExecutor(_PARSING_THREADS, "parser"))
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, stopping.set)
        Presence(self._ledger, "feeds", figures=self._figures).start()
        async with asyncio.TaskGroup() as group:
            duties = [group.create_task(self._follow_subscriptions()), group.create_task(self._states.keep_writing())]
            await stopping.wait()
            for task in (*duties, *(task for _, task in self._running.values())):
                task.cancel()
        await self._states.flush()

    async def _follow_subscriptions(self) -> None:
        while True:
            with suppress(RedisError, ProblemError):
                async with self._redis.pubsub() as announcements:
                    await announcements.subscribe(SUBSCRIPTIONS_CHANNEL)
                    while True:
                        await announcements.get_message(timeout=_REFRESH_SECONDS)
                        while await announcements.get_message(timeout=0):
                            pass
                        await self._match(*await self._shared.statistics.call(ListSubscriptions()))
                        await asyncio.sleep(_REFRESH_GAP_SECONDS)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _match(self, store: int, subscriptions: list[PolledFeed]) -> None:
        """Start and stop pollers until they match the subscriptions."""
        wanted = {subscription.key: subscription for subscription in subscriptions}
        for key in self._running.keys() - wanted.keys():
            self._running.pop(key)[1].cancel()
        for key, (poller, task) in list(self._running.items()):
            if poller.subscription != wanted[key] or poller.state.store != store or task.done():
                task.cancel()
                poller.state.next_poll = None
                self._start(wanted[key], poller.state, store)
        new = [key for key in wanted if key not in self._running]
        for key, state in zip(new, await self._states.load(new), strict=True):
            self._start(wanted[key], state, store)
        await self._states.keep_only(wanted)

    def _start(self, subscription: PolledFeed, state: PollState, store: int) -> None:
        if state.store != store:
            state.store, state.validators, state.next_poll = store, Validators(), None
        if subscription.poll_asked and state.last_poll and state.last_poll < subscription.poll_asked:
            state.next_poll = None
        poller = Poller(subscription, state, self._shared)
        self._running[subscription.key] = poller, asyncio.create_task(poller.run())

    def _figures(self) -> Iterator[Figure]:
        return self._shared.counters.figures([poller.state for poller, _ in list(self._running.values())])
