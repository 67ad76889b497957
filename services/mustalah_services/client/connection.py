"""Requests to a stack, with typed answers."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self, TypeVar
from urllib.parse import quote
from warnings import warn

import httpx
import msgspec

from mustalah_services.client.payloads import encode_json
from mustalah_services.client.transport import ApiError, Transport
from mustalah_services.protocol.shapes import PARTIAL_HEADER, Page

Value = TypeVar("Value")

JSON_HEADERS = {"content-type": "application/json"}


class PartialAnswerWarning(UserWarning):
    """The corpus is being reindexed, and the answer covers only the documents that are ready."""


class Connection:
    """What the client's methods are built on, and the way to any route that has none."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        patience: float = 120,
        busy_patience: float | None = None,
    ) -> None:
        self._transport = Transport(url, key, patience, busy_patience)
        self.url = self._transport.url

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._transport.close()

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Any request that is safe to repeat, with httpx's options. Parameters that are None are left out."""
        response = self._transport.request(method, path, **options)
        if PARTIAL_HEADER in response.headers:
            message = "the answer is partial: it leaves out documents that are waiting to be reindexed"
            warn(PartialAnswerWarning(message), stacklevel=1)
        return response

    def call(self, method: str, path: str, kind: type[Value], **options: Any) -> Value:
        try:
            return msgspec.json.decode(self.request(method, path, **options).content, type=kind)
        except msgspec.DecodeError as error:
            raise ApiError(f"{self.url} doesn't answer as a Mustalah stack does ({error})") from None

    def pages(self, path: str, kind: type[Value], /, *, method: str = "GET", **params: Any) -> Iterator[Value]:
        """Every item of a list, lazily."""
        for page in self.whole_pages(path, kind, method=method, **params):
            yield from page.items

    def whole_pages(
        self, path: str, kind: type[Value], /, *, method: str = "GET", **params: Any
    ) -> Iterator[Page[Value]]:
        while True:
            page = self.call(method, path, Page[kind], params=params)  # type: ignore[valid-type]
            yield page
            if page.next is None:
                return
            params["cursor"] = page.next

    @contextmanager
    def _download(self, path: str, what: str, /, **params: Any) -> Iterator[Iterator[bytes]]:
        try:
            with self._transport.stream(path, timeout=None, params=params) as response:
                yield response.iter_bytes()
        except httpx.TransportError as error:
            raise ApiError(f"the {what} was cut short ({error})") from None

    def _send(self, method: str, path: str, kind: type[Value], body: object, **params: Any) -> Value:
        return self.call(method, path, kind, content=encode_json(body), headers=JSON_HEADERS, params=params)


def corpus_path(name: str, rest: str = "") -> str:
    return f"/v1/corpora/{segment(name)}" + (rest and f"/{rest}")


def segment(text: str) -> str:
    # Dots too, or an id such as `..` would be read as a step up the path.
    return quote(text, safe="", errors="replace").replace(".", "%2E")
