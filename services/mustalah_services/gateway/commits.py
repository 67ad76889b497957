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

_SILENCE_SECONDS = 15


class Commits:
    """A wake-up is only a hint to look again, so one too many does no harm, and waits are kept short of a lost one."""

    def __init__(self, redis: AsyncRedis) -> None:
        self.closing = False
        self._redis = redis
        self._watchers: defaultdict[Subject, set[asyncio.Event]] = defaultdict(set)

    @contextmanager
    def watch(self, subject: Subject) -> Iterator[asyncio.Event]:
        """Start watching before looking, or a commit in between goes unnoticed."""
        event = asyncio.Event()
        self._watchers[subject].add(event)
        try:
            yield event
        finally:
            self._watchers[subject].remove(event)
            if not self._watchers[subject]:
                del self._watchers[subject]

    async def wait(self, event: asyncio.Event, seconds: float = _SILENCE_SECONDS) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(min(seconds, _SILENCE_SECONDS)):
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
                        message = await subscription.get_message(timeout=_SILENCE_SECONDS)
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
