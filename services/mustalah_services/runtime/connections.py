"""Connections to Redis, which fail quickly and never hang."""

import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

import redis
import redis.asyncio
from redis.backoff import NoBackoff

Value = TypeVar("Value")

PREFIX = "mustalah:"
TIMEOUT = 4.0
_OPTIONS: dict[str, Any] = {"socket_connect_timeout": 2, "protocol": 2}
_log = logging.getLogger(__name__)

# redis-py types every reply as a union of the awaited and the plain form, which no caller can use.
Redis = Any
AsyncRedis = Any


def connect(url: str, timeout: float = TIMEOUT) -> Redis:
    # One retry replaces a pooled connection that Redis closed when it restarted.
    retry = redis.retry.Retry(NoBackoff(), 1, (redis.ConnectionError,))
    return redis.Redis.from_url(url, retry=retry, socket_timeout=timeout, socket_read_size=2**18, **_OPTIONS)


def connect_async(url: str) -> AsyncRedis:
    retry = redis.asyncio.retry.Retry(NoBackoff(), 1, (redis.ConnectionError,))
    return redis.asyncio.Redis.from_url(url, retry=retry, socket_timeout=TIMEOUT, max_connections=2**16, **_OPTIONS)


def persist(step: Callable[[], Value]) -> Value:
    """Repeat an idempotent step until Redis answers it."""
    complained = False
    while True:
        try:
            return step()
        except redis.RedisError as error:
            if not complained:
                _log.warning("waiting for Redis", extra={"error": str(error)})
            complained = True
            time.sleep(0.25)


def is_durable(client: Redis) -> bool | None:
    """Whether Redis syncs each write before answering and never evicts, or None if it won't say."""
    wanted = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
    try:
        return all(client.config_get(name).get(name) == value for name, value in wanted.items())
    except redis.ResponseError:
        return None
