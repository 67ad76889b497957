"""Requests to addresses that users name, such as feeds and webhooks, which must not reach into our own network.

A name is resolved once, and the connection goes to the very address that was checked, so neither a redirect nor a
second DNS answer gets round the check. Proxies, cookies and credentials from the environment are never used.
"""

import asyncio
import ipaddress
import re
import socket
import ssl
import time
import zlib
from collections.abc import Awaitable, Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple

import httpcore
import httpx

from mustalah.errors import InputError, MustalahError
from mustalah.readers.dates import parse_date
from mustalah.readers.limits import MAX_MARKUP_BYTES, too_large
from mustalah.readers.links import MAX_LINK_CHARACTERS

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

REQUEST_SECONDS = 20.0
MAX_REDIRECTS = 5
MAX_RETRY_AFTER_SECONDS = 86_400.0

_CONNECT_SECONDS = 5.0
_PERMANENT_REDIRECTS = (301, 308)
_REDIRECTS = (*_PERMANENT_REDIRECTS, 302, 303, 307)
_HOST = re.compile(rb"[\w.-]+|[\da-fA-F:.]+(%[\w.-]+)?")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
# Older Pythons take parts of these for public.
_RESERVED = (ipaddress.ip_network("192.0.0.0/24"), ipaddress.ip_network("2001::/23"))
_HEADERS = {"user-agent": f"Mustalah/{version('mustalah')}", "accept-encoding": "gzip", "connection": "close"}
_NETWORK_ERRORS = (httpcore.NetworkError, httpcore.ProtocolError, OSError)


class InvalidUrlError(InputError): ...


class PrivateAddressError(InputError): ...


class OutboundError(MustalahError):
    """A request that got no usable answer. `kind` is one of: refused, timeout, network, too_large."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind


class OutboundResponse(NamedTuple):
    """A response of any status. `url` is where it came from, after redirects.

    `moved_to` is where permanent redirects led before any temporary one, and is empty if there were none.
    """

    url: str
    status: int
    headers: httpx.Headers
    body: bytes
    moved_to: str = ""

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def retry_after(self) -> float:
        """The seconds that the server asks us to stay away, or 0."""
        value = self.headers.get("retry-after", "").strip()
        if value.isascii() and value.isdigit():
            return min(float(value), MAX_RETRY_AFTER_SECONDS)
        moment = parse_date(value)
        return min(max(0, moment.timestamp() - time.time()), MAX_RETRY_AFTER_SECONDS) if moment else 0


class Outbound:
    """`allowed_hosts` are names or addresses, with or without a port, that may be private."""

    def __init__(self, allowed_hosts: Iterable[str] = ()) -> None:
        self._network = _GuardedNetwork(allowed_hosts)

    def check(self, url: str) -> None:
        """Raise `InputError` for a URL that is sure to be refused. Names are only judged when we connect."""
        target = parse_url(url)
        with suppress(OSError):
            host, port = target.raw_host.decode(), _port(target)
            literal = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)
            if not self._network.permitted(host, port, literal):
                raise PrivateAddressError(_refusal(host))

    async def request(
        self,
        method: str,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        content: bytes | None = None,
        max_bytes: int = MAX_MARKUP_BYTES,
        seconds: float = REQUEST_SECONDS,
        before_redirect: Callable[[str], Awaitable[object]] | None = None,
    ) -> OutboundResponse:
        """`seconds` and `max_bytes` bound the whole exchange, decompressed. Only a GET follows redirects.

        `before_redirect` is given each address that a redirect leads to, and may raise to stop there.
        """
        try:
            async with asyncio.timeout(seconds):
                target, moved_to, is_permanent = parse_url(url), "", True
                for _ in range(MAX_REDIRECTS + 1):
                    answer = await self._exchange(method, target, headers or {}, content, max_bytes)
                    if method != "GET" or answer.status not in _REDIRECTS or "location" not in answer.headers:
                        return answer._replace(moved_to=moved_to)
                    target = parse_url(answer.headers["location"], base=target)
                    is_permanent &= answer.status in _PERMANENT_REDIRECTS
                    moved_to = str(target) if is_permanent else moved_to
                    if before_redirect:
                        await before_redirect(str(target))
        except InputError as error:
            raise OutboundError("refused", str(error)) from None
        except (TimeoutError, httpcore.TimeoutException):
            raise OutboundError("timeout", f"timed out (the limit is {seconds:g} s)") from None
        except (*_NETWORK_ERRORS, zlib.error) as error:
            raise OutboundError("network", f"the connection failed: {error!s:.200}".removesuffix(": ")) from None
        raise OutboundError("network", f"more than {MAX_REDIRECTS} redirects")

    async def _exchange(
        self, method: str, url: httpx.URL, headers: Mapping[str, str], content: bytes | None, max_bytes: int
    ) -> OutboundResponse:
        target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        fields = [(b"host", url.netloc), *((k.encode(), v.encode()) for k, v in {**_HEADERS, **headers}.items())]
        tls = _tls() if url.scheme == "https" else None
        # A pool for each request: visits to one host are minutes apart, and a shared pool slows as it grows.
        async with (
            httpcore.AsyncConnectionPool(ssl_context=tls, network_backend=self._network) as pool,
            pool.stream(method, target, headers=fields, content=content) as response,
        ):
            received = httpx.Headers(response.headers)
            body = await _read(response, received, max_bytes) if 200 <= response.status < 300 else b""
        return OutboundResponse(str(url), response.status, received, body)


def parse_url(url: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        parsed = base.join(url) if base else httpx.URL(url.strip())
        is_web = parsed.scheme in ("http", "https") and parsed.host and 0 < _port(parsed) < 65536
        is_web = is_web and bool(_HOST.fullmatch(parsed.raw_host))
        parsed.raw_host.decode().encode("idna")  # As the resolver will, which refuses empty and overlong labels.
    except (httpx.InvalidURL, ValueError):
        is_web = False
    if not is_web or len(url) > MAX_LINK_CHARACTERS:
        raise InvalidUrlError(f"{url[:100]!r} is not an http or https URL")
    if parsed.userinfo:
        raise InvalidUrlError("a URL with a user name or password is not supported")
    return parsed.copy_with(fragment=None)


def is_public(address: Address) -> bool:
    """IPv6 addresses that stand for an IPv4 address are judged as that address."""
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in network for network in _RESERVED)


class _GuardedNetwork(httpcore.AsyncNetworkBackend):
    def __init__(self, allowed_hosts: Iterable[str]) -> None:
        self._allowed = {host.lower() for host in allowed_hosts}
        self._backend = httpcore.AnyIOBackend()
        # A look-up can't be cancelled, so dead names would soon fill the event loop's few threads.
        self._resolvers = ThreadPoolExecutor(64, "resolver")

    def permitted(self, host: str, port: int, resolved: Iterable[tuple[Any, ...]]) -> list[str]:
        addresses = dict.fromkeys(info[4][0] for info in resolved)
        return [
            address
            for address in addresses
            if self._lists(host, port) or self._lists(address, port) or is_public(ipaddress.ip_address(address))
        ]

    def _lists(self, host: str, port: int) -> bool:
        return not self._allowed.isdisjoint((host, f"{host}:{port}", f"[{host}]", f"[{host}]:{port}"))

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        try:
            resolved = await asyncio.get_running_loop().run_in_executor(
                self._resolvers, socket.getaddrinfo, host, port, 0, socket.SOCK_STREAM
            )
        except socket.gaierror:
            raise OutboundError("network", f"the host {host} was not found") from None
        addresses = self.permitted(host, port, resolved)
        if not addresses:
            raise OutboundError("refused", _refusal(host))
        for address in addresses[:-1]:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await self._backend.connect_tcp(address, port, _CONNECT_SECONDS)
        return await self._backend.connect_tcp(addresses[-1], port)


async def _read(response: httpcore.Response, headers: httpx.Headers, max_bytes: int) -> bytes:
    compressed = headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32) if compressed else None
    body, received = bytearray(), 0
    async for chunk in response.aiter_stream():
        received += len(chunk)
        body += inflater.decompress(chunk, max_bytes + 1 - len(body)) if inflater else chunk
        if max(received, len(body)) > max_bytes:
            raise OutboundError("too_large", too_large("the response", max_bytes))
    if inflater and received and not inflater.eof:
        raise OutboundError("network", "the response was cut short")
    return bytes(body)


def _port(url: httpx.URL) -> int:
    return url.port if url.port is not None else 443 if url.scheme == "https" else 80


def _refusal(host: str) -> str:
    return f"{host} is private, loopback or link-local, and is refused unless MUSTALAH_FEED_ALLOW_HOSTS lists it"


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
