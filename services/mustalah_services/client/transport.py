"""Requests to the gateway, repeated while that is safe and may help."""

import os
import random
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from ssl import SSLContext
from time import monotonic, sleep
from typing import Any

import httpx
import msgspec

from mustalah.errors import InputError, MustalahError

DEFAULT_URL = "http://127.0.0.1:8000"
# A stack that has never answered is more likely not there than restarting.
_FIRST_CONTACT_SECONDS = 2.0
_LONGEST_PAUSE_SECONDS = 60.0
_PASSING_STATUSES = (408, 429, 502, 503, 504)


class ApiError(MustalahError):
    """The stack refused a request, or couldn't be reached: then `status` is None."""

    def __init__(
        self, detail: str, status: int | None = None, retry_after: float | None = None, code: str = "unavailable"
    ) -> None:
        super().__init__(detail)
        self.status, self.retry_after, self.code = status, retry_after, code


class Transport:
    def __init__(self, url: str | None, key: str | None, patience: float, busy_patience: float | None) -> None:
        url = url or os.environ.get("MUSTALAH_URL") or DEFAULT_URL
        key = key or os.environ.get("MUSTALAH_API_KEY")
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        self.patience, self._busy_patience, self._contacted = patience, busy_patience, False
        try:
            address = httpx.URL(self.url)
        except httpx.InvalidURL as error:
            raise InputError(f"{url!r} is not a URL: {error}") from None
        if address.scheme not in ("http", "https") or not address.host:
            raise InputError(f"the stack's URL must be http or https, such as {DEFAULT_URL}")
        if key and not (key.isascii() and key.isprintable()):
            raise InputError("the key may hold only ASCII letters, digits and signs")
        self._http = httpx.Client(
            base_url=address,
            headers={"authorization": f"Bearer {key.strip()}"} if key else None,
            timeout=httpx.Timeout(120, connect=5),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=64, keepalive_expiry=30),
            # Loading certificates is slow, and plain HTTP has no use for them.
            verify=address.scheme == "https" and _trusted_authorities(),
            trust_env=not is_local(address.host),  # A proxy can't reach this machine's loopback.
        )

    def close(self) -> None:
        self._http.close()

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """A successful response. The request must be one that is safe to repeat."""
        return self._send(method, path, False, options)

    @contextmanager
    def stream(self, path: str, **options: Any) -> Iterator[httpx.Response]:
        response = self._send("GET", path, True, options)
        try:
            yield response
        finally:
            response.close()

    def _send(self, method: str, path: str, stream: bool, options: dict[str, Any]) -> httpx.Response:
        params = {name: value for name, value in options.pop("params", {}).items() if value is not None}
        request = self._http.build_request(method, path, params=params, **options)
        started = healthy = monotonic()
        pause = 0.05
        while True:
            try:
                return self._try(request, stream)
            except ApiError as error:
                now = monotonic()
                if error.status == 429:
                    healthy, spent, patience = now, now - started, self._busy_patience
                elif error.status is None or error.status in _PASSING_STATUSES:
                    spent = now - healthy
                    patience = self.patience if self._contacted else min(self.patience, _FIRST_CONTACT_SECONDS)
                else:
                    raise
                if patience is not None and spent >= patience:
                    raise
                pause = min(2 * pause, 2)
                # The spread keeps many waiting clients from coming back at once.
                sleep((error.retry_after or pause) * random.uniform(1, 1.2))

    def _try(self, request: httpx.Request, stream: bool) -> httpx.Response:
        try:
            response = self._http.send(request, stream=stream)
            self._contacted = True
            if response.is_success:
                return response
            response.read()
        except httpx.TransportError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                advice = "name its authority's certificate in SSL_CERT_FILE, and use the host name that it has"
                raise ApiError(f"the certificate of {self.url} is not trusted ({error}): {advice}") from None
            advice = "" if self._contacted else ": start one with `mustalah up`, or give its URL"
            raise ApiError(f"no stack answers at {self.url} ({error or type(error).__name__}){advice}") from None
        raise _refusal(response)


def _trusted_authorities() -> SSLContext:
    """Those of SSL_CERT_FILE, if it is set, even where the environment's proxies are ignored."""
    try:
        return httpx.create_ssl_context()
    except OSError as error:
        raise InputError(f"the certificates in SSL_CERT_FILE can't be read ({error})") from None


def _refusal(response: httpx.Response) -> ApiError:
    try:
        problem = msgspec.json.decode(response.content)
        detail, code = str(problem["detail"]), str(problem.get("code", "error"))
    except (msgspec.DecodeError, ValueError, LookupError, TypeError):
        detail = f"{response.url.copy_with(query=None)} answered {response.status_code} {response.reason_phrase}"
        code = "error"
    if response.status_code == 401:
        detail += " (the client reads it from MUSTALAH_API_KEY)"
    seconds = response.headers.get("retry-after", "")
    return ApiError(
        detail, response.status_code, min(int(seconds), _LONGEST_PAUSE_SECONDS) if seconds.isdecimal() else None, code
    )


def is_local(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
