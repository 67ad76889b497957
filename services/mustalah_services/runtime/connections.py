"""Connections to Redis, which fail quickly and never hang."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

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


def verifying(url: str) -> str:
    """A `rediss://` URL that has the certificate and the host name checked, which Kombu and older redis-py skip."""
    if not url.startswith("rediss://"):
        return url
    parts = urlsplit(url)
    options = dict(parse_qsl(parts.query)) | {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    return parts._replace(query=urlencode(options)).geturl()


def connect(url: str, timeout: float = TIMEOUT) -> Redis:
    # One retry replaces a pooled connection that Redis closed when it restarted.
    retry = redis.retry.Retry(NoBackoff(), 1, (redis.ConnectionError,))
    return redis.Redis.from_url(verifying(url), retry=retry, socket_timeout=timeout, socket_read_size=2**18, **_OPTIONS)


def connect_async(url: str) -> AsyncRedis:
    retry = redis.asyncio.retry.Retry(NoBackoff(), 1, (redis.ConnectionError,))
    return redis.asyncio.Redis.from_url(
        verifying(url), retry=retry, socket_timeout=TIMEOUT, max_connections=2**16, **_OPTIONS
    )


def retry_redis(step: Callable[[], Value]) -> Value:
    """Repeat an idempotent step until Redis answers it."""
    warned = False
    while True:
        try:
            return step()
        except redis.RedisError as error:
            if not warned:
                _log.warning("waiting for Redis", extra={"error": str(error)})
            warned = True
            time.sleep(0.25)


def is_durable(client: Redis) -> bool | None:
    """Whether Redis syncs each write before answering and never evicts, or None if it won't say."""
    with suppress(redis.ResponseError):
        wanted = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
        return all(client.config_get(name).get(name) == value for name, value in wanted.items())
    # A managed Redis refuses CONFIG. INFO has all but how often the log is synced.
    with suppress(redis.ResponseError):
        policy = client.info("memory").get("maxmemory_policy", "noeviction")
        if client.info("persistence").get("aof_enabled") == 0 or policy != "noeviction":
            return False
    return None


def warn_unless_durable(client: Redis) -> None:
    if not (durable := retry_redis(lambda: is_durable(client))):
        risk = "won't say how often it syncs, so it may" if durable is None else "can"
        _log.warning(f"this Redis {risk} lose accepted jobs: configure it as in deploy/redis.conf")
