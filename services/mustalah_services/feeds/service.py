"""The feeds process: a poller for each subscription, all on one event loop."""

import asyncio
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from redis import RedisError

from mustalah_services.feeds.fetcher import Fetcher
from mustalah_services.feeds.health import HealthBook, Tally
from mustalah_services.feeds.poller import Poller, Surroundings
from mustalah_services.pipeline.callers import AsyncStatistics
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.pipeline.presence import Figure, Presence
from mustalah_services.protocol.calls.feeds import (
    SUBSCRIPTIONS_CHANNEL,
    Health,
    ListSubscriptions,
    Subscription,
    Validators,
)
from mustalah_services.protocol.problems import (
    ProblemError,
)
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
        self._book = HealthBook(self._redis)
        fetcher, turn = Fetcher(Outbound(settings.feed_allow_hosts)), asyncio.Semaphore(_OFFERS_AT_ONCE)
        self._shared = Surroundings(fetcher, AsyncStatistics(self._ledger), Tally(), turn, self._book.report)
        self._running: dict[str, tuple[Poller, asyncio.Task[None]]] = {}

    async def run(self) -> None:
        """Stopping loses nothing: whatever was not accepted is not marked seen, and is found again."""
        loop, stopping = asyncio.get_running_loop(), asyncio.Event()
        loop.set_default_executor(ThreadPoolExecutor(_PARSING_THREADS, "parser"))
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, stopping.set)
        Presence(self._ledger, "feeds", figures=self._figures).start()
        async with asyncio.TaskGroup() as group:
            duties = [group.create_task(self._follow_subscriptions()), group.create_task(self._book.keep_writing())]
            await stopping.wait()
            for task in (*duties, *(task for _, task in self._running.values())):
                task.cancel()
        await self._book.flush()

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

    async def _match(self, store: int, subscriptions: list[Subscription]) -> None:
        """Start and stop pollers until they match the subscriptions."""
        wanted = {subscription.key: subscription for subscription in subscriptions}
        for key in self._running.keys() - wanted.keys():
            self._running.pop(key)[1].cancel()
        for key, (poller, task) in list(self._running.items()):
            if poller.subscription != wanted[key] or poller.health.store != store or task.done():
                task.cancel()
                poller.health.next_poll = None
                self._start(wanted[key], poller.health, store)
        new = [key for key in wanted if key not in self._running]
        for key, health in zip(new, await self._book.load(new), strict=True):
            self._start(wanted[key], health, store)
        await self._book.keep_only(wanted)

    def _start(self, subscription: Subscription, health: Health, store: int) -> None:
        if health.store != store:
            health.store, health.validators, health.next_poll = store, Validators(), None
        poller = Poller(subscription, health, self._shared)
        self._running[subscription.key] = poller, asyncio.create_task(poller.run())

    def _figures(self) -> Iterator[Figure]:
        return self._shared.tally.figures([poller.health for poller, _ in list(self._running.values())])
