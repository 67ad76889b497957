"""The client of the statistics service, which announces its address and a token through Redis.

Whatever goes wrong arrives as a `ProblemError`: the operation's own refusal, or 503 if statistics can't be reached.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import httpx
from redis import RedisError

from mustalah.columns import pack, unpack
from mustalah_services.pipeline.batches import STATISTICS
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.pipeline.outages import redis_problem
from mustalah_services.pipeline.presence import alive
from mustalah_services.protocol.calls import Call, Reply
from mustalah_services.protocol.problems import (
    Refusal,
    RelayedError,
    UnavailableError,
)

QUERY_SECONDS = 60.0
# Connections are dropped sooner than the server would, so none is closed under a request.
KEEP_ALIVE_SECONDS = 60
_OPTIONS: dict[str, Any] = {
    "trust_env": False,
    "verify": False,  # The link is plain HTTP, and loading certificates takes time and memory.
    "limits": httpx.Limits(max_connections=None, max_keepalive_connections=8, keepalive_expiry=KEEP_ALIVE_SECONDS / 2),
}
_DOWN = "the statistics service is not running"


class _Address(NamedTuple):
    url: str
    token: str


class AsyncStatistics:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._address: _Address | None = None
        self._http = httpx.AsyncHTTPTransport(**_OPTIONS)

    def _locate(self) -> _Address:
        try:
            reports = alive(self._ledger)
        except RedisError as error:
            raise redis_problem(error) from error
        for report in reports:
            if report.service == STATISTICS:
                self._address = _Address(report.details["url"], report.details["token"])
                return self._address
        raise UnavailableError(_DOWN)

    def _request(self, address: _Address, call: Call[Any], timeout: float | None) -> httpx.Request:
        return httpx.Request(
            "POST",
            f"{address.url}/{type(call).__name__}",
            content=pack(call),
            headers={"authorization": f"Bearer {address.token}"},
            extensions={"timeout": httpx.Timeout(timeout, connect=2).as_dict()},
        )

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        """Forget an address that fails: statistics comes back on another port, with another token."""
        try:
            yield
        except httpx.TransportError as error:
            self._address = None
            slow = isinstance(error, httpx.TimeoutException)
            raise UnavailableError("the statistics service is not answering" if slow else _DOWN) from error

    def _check(self, response: httpx.Response) -> None:
        if response.status_code == 401 or response.headers.get("content-type") != "application/msgpack":
            raise httpx.ConnectError("another server has this address")
        if response.is_error:
            raise RelayedError(unpack(response.content, Refusal))

    async def call(self, call: Call[Reply], timeout: float | None = QUERY_SECONDS) -> Reply:
        response = await self.open(call, timeout)
        with self._reaching():
            reply: Reply = unpack(await response.aread(), call.reply_type())
        return reply

    async def open(self, call: Call[Any], timeout: float | None) -> httpx.Response:
        """The answer with its body unread, for a call that is answered with a file."""
        with self._reaching():
            try:
                return await self._send(self._address or await asyncio.to_thread(self._locate), call, timeout)
            except httpx.ConnectError:
                return await self._send(await asyncio.to_thread(self._locate), call, timeout)

    async def _send(self, address: _Address, call: Call[Any], timeout: float | None) -> httpx.Response:
        response = await self._http.handle_async_request(self._request(address, call, timeout))
        if response.is_error:
            await response.aread()
        self._check(response)
        return response
