"""Waking requests that wait for a job or a corpus when statistics announces a commit."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from redis import RedisError

from mustalah_services.pipeline.ledger import COMMITS_CHANNEL
from mustalah_services.runtime.connections import AsyncRedis

Subject = tuple[Literal["job", "corpus"], str]

_LONGEST_WAIT_SECONDS = 15


class CommitListener:
    """Wakes watchers at each commit. An announcement can be lost, so every wait also ends after a short time."""

    def __init__(self, redis: AsyncRedis) -> None:
        self.closing = False
        self._redis = redis
        self._watchers: defaultdict[Subject, set[asyncio.Event]] = defaultdict(set)

    @contextmanager
    def watch(self, subject: Subject) -> Iterator[asyncio.Event]:
        """An event that is set at each commit to the subject. Enter this before reading, or a commit can be missed."""
        event = asyncio.Event()
        self._watchers[subject].add(event)
        try:
            yield event
        finally:
            self._watchers[subject].remove(event)
            if not self._watchers[subject]:
                del self._watchers[subject]

    async def wait(self, event: asyncio.Event, seconds: float = _LONGEST_WAIT_SECONDS) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(min(seconds, _LONGEST_WAIT_SECONDS)):
                await event.wait()
        event.clear()

    def close(self) -> None:
        """End every wait, so that the gateway can stop."""
        self.closing = True
        self._wake(list(self._watchers))

    async def listen(self) -> None:
        while True:
            with suppress(RedisError, OSError):
                async with self._redis.pubsub() as subscription:
                    await subscription.subscribe(COMMITS_CHANNEL)
                    while True:
                        message = await subscription.get_message(timeout=_LONGEST_WAIT_SECONDS)
                        if message is None:
                            await subscription.ping()
                        elif message["type"] == "message":
                            corpora, _, jobs = message["data"].decode().partition("\n")
                            self._wake(("corpus", name) for name in corpora.split())
                            self._wake(("job", job) for job in jobs.split())
                        elif message["type"] == "subscribe":
                            self._wake(list(self._watchers))
            await asyncio.sleep(0.25)

    def _wake(self, subjects: Iterable[Subject]) -> None:
        for subject in subjects:
            for event in self._watchers.get(subject, ()):
                event.set()
