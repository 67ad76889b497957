"""Each corpus's state that analysis needs, which statistics publishes through Redis in named parts.

A part's revision is a hash of its content, so readers decode it again only when it changes.
"""

import threading
from collections.abc import Callable
from hashlib import blake2b
from typing import Any, Generic, NamedTuple, TypeVar

from cachetools import LRUCache
from redis import RedisError

from mustalah_services.runtime.connections import PREFIX, Redis

Value = TypeVar("Value")

# Set once everything is published: without it, a missing part says nothing.
COMPLETE = PREFIX + "published"
_CACHED_PARTS = 64


class Part(NamedTuple, Generic[Value]):
    name: str
    decode: Callable[[bytes], Value]


class UnpublishedError(RedisError):
    """Statistics has not published to this Redis yet. Readers wait, as they would for Redis itself."""


def write_part(redis: Redis, corpus: str, name: str, data: bytes | None) -> None:
    with redis.pipeline() as transaction:
        if data is None:
            transaction.hdel(_revisions_key(corpus), name).hdel(_parts_key(corpus), name)
        else:
            transaction.hset(_revisions_key(corpus), name, blake2b(data, digest_size=8).digest())
            transaction.hset(_parts_key(corpus), name, data)
        transaction.execute()


def published_corpora(redis: Redis) -> set[str]:
    return {key.decode().removeprefix(_revisions_key("")) for key in redis.scan_iter(_revisions_key("*"), 1000)}


class Published:
    """Reads parts, and keeps the most recently used ones decoded. Threads may share it."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._decoded: LRUCache[tuple[str, str], tuple[bytes, Any]] = LRUCache(_CACHED_PARTS)
        self._lock = threading.Lock()

    def of(self, corpus: str) -> "PublishedCorpus":
        complete, revisions = self._redis.pipeline(False).exists(COMPLETE).hgetall(_revisions_key(corpus)).execute()
        if not complete:
            raise UnpublishedError("statistics has not published the corpora yet")
        return PublishedCorpus(self, corpus, {name.decode(): revision for name, revision in revisions.items()})

    def load(self, corpus: str, part: Part[Value], revision: bytes) -> Value | None:
        key = corpus, part.name
        with self._lock:
            known, value = self._decoded.get(key, (None, None))
            if known != revision:
                read = (
                    self._redis.pipeline().hget(_revisions_key(corpus), part.name).hget(_parts_key(corpus), part.name)
                )
                known, data = read.execute()
                value = None if data is None else part.decode(data)
                self._decoded[key] = known, value
        return value


class PublishedCorpus(NamedTuple):
    published: Published
    corpus: str
    revisions: dict[str, bytes]

    @property
    def exists(self) -> bool:
        return bool(self.revisions)

    def get(self, part: Part[Value]) -> Value | None:
        revision = self.revisions.get(part.name)
        return None if revision is None else self.published.load(self.corpus, part, revision)


def _revisions_key(corpus: str) -> str:
    return f"{PREFIX}revisions:{corpus}"


def _parts_key(corpus: str) -> str:
    return f"{PREFIX}parts:{corpus}"
