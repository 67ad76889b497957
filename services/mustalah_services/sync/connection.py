"""Requests to OpenSearch or Elasticsearch, with its credentials and certificates."""

import logging
import os
import ssl
from pathlib import Path
from typing import Any

import httpx
import msgspec

from mustalah.errors import InputError, MustalahError
from mustalah_services.client.transport import is_local

_USER, _PASSWORD, _API_KEY = (f"MUSTALAH_OPENSEARCH_{name}" for name in ("USER", "PASSWORD", "API_KEY"))
# With 409, a query met a document that was being changed.
PASSING_STATUSES = (408, 409, 429, 500, 502, 503, 504)
_log = logging.getLogger("mustalah.sync")


class IndexRefusedError(MustalahError):
    """The search engine refused a request, and would again."""


class IndexUnavailableError(MustalahError):
    """The search engine is down or busy."""


class EngineConnection:
    """`url` is the engine's address without the credentials, which may also come from the environment."""

    def __init__(self, url: str, ca_certificate: Path | None = None, client_certificate: Path | None = None) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL:
            address = httpx.URL()
        if address.scheme not in ("http", "https") or not address.host or address.query:
            # It is not repeated, as it may hold a password.
            raise InputError("OpenSearch's address must be a URL such as https://localhost:9200")
        user, password = address.username or os.environ.get(_USER), address.password or os.environ.get(_PASSWORD)
        key = os.environ.get(_API_KEY, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{_API_KEY} may hold only ASCII letters, digits and signs")
        if (user or key) and address.scheme == "http" and not is_local(address.host):
            _log.warning("the credentials travel unencrypted: use https")
        self.url = str(address.copy_with(username="", password="", fragment=None)).rstrip("/")
        self.has_answered = False
        self._http = httpx.Client(
            base_url=self.url,
            auth=(user, password or "") if user else None,
            headers={"authorization": f"ApiKey {key}"} if key else None,
            timeout=httpx.Timeout(600, connect=5),
            verify=address.scheme == "https" and _tls_context(ca_certificate, client_certificate),
            trust_env=not is_local(address.host),
        )

    def close(self) -> None:
        self._http.close()

    def request(self, method: str, path: str, *, absent_ok: bool = False, **options: Any) -> Any:
        """The answer's JSON, or None for a 404 that is `absent_ok`."""
        try:
            response = self._http.request(method, path, **options)
        except httpx.TransportError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                advice = "name its authority's certificate with --ca-cert, and use the host name that it has"
                raise IndexRefusedError(f"the certificate of {self.url} is not trusted ({error}): {advice}") from None
            raise IndexUnavailableError(f"{self.url} doesn't answer ({error or type(error).__name__})") from None
        self.has_answered, status = True, response.status_code
        try:
            answer = msgspec.json.decode(response.content)
        except msgspec.DecodeError:
            answer = None
        if status == 404 and absent_ok:
            return None
        if response.is_success and isinstance(answer, dict):
            return answer
        cause = describe(answer.get("error") or answer.get("failures")) if isinstance(answer, dict) else ""
        if status == 401:
            cause = f"set {_USER} and {_PASSWORD}, or {_API_KEY}, to credentials that it accepts"
        cause = cause or "is this the address of OpenSearch itself, with no index or page after it?"
        kind = IndexUnavailableError if status in PASSING_STATUSES else IndexRefusedError
        raise kind(f"{self.url} answered {status} to {method} {path}: {cause}")


def describe(error: object) -> str:
    return (f"{error.get('type')}: {error.get('reason')}" if isinstance(error, dict) else str(error or ""))[:500]


def _tls_context(authority: Path | None, client: Path | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=authority)
        if client:
            context.load_cert_chain(client)
    except OSError as error:
        raise InputError(f"cannot read a certificate: give PEM files, the client's with its key ({error})") from None
    return context
