"""Who may call the gateway, and how much they may send."""

import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mustalah_services.gateway.replies import problem
from mustalah_services.protocol.problems import ProblemError, UnauthorizedError
from mustalah_services.runtime.settings import Settings, is_loopback

# The rest is health checks and the web page, which holds no data and asks for the key itself.
_PRIVATE_PATHS = ("/v1", "/metrics")


class KeyRequiredError(ProblemError):
    status = 403


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._max_body = app, settings.max_body
        self._key = settings.key.encode() if settings.key else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, received = Headers(scope=scope), 0
        refusal = self._refuse_without_key(scope["path"], headers) if self._key else _refuse_strangers(headers)
        if refusal:
            return await refusal(scope, receive, send)

        async def receive_limited() -> Message:
            nonlocal received
            if max(received, int(headers.get("content-length", 0))) <= self._max_body:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= self._max_body:
                    return message
            raise HTTPException(413, f"the body is larger than the limit of {self._max_body:,} bytes")

        return await self._app(scope, receive_limited, send)

    def _refuse_without_key(self, path: str, headers: Headers) -> Response | None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if not path.startswith(_PRIVATE_PATHS):
            return None
        if scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode(), self._key or b""):
            return None
        detail = "the key is wrong" if given else "this stack needs its key: send `Authorization: Bearer KEY`"
        return problem(UnauthorizedError(detail), {"WWW-Authenticate": "Bearer"})


def _refuse_strangers(headers: Headers) -> Response | None:
    """Without a key, only a browser's own checks keep a page elsewhere from driving the gateway."""
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        local = is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        local = False
    if not local:
        return problem(
            KeyRequiredError("Host: without MUSTALAH_API_KEY, only localhost and loopback addresses are served")
        )
    if origin is not None and origin.lower() != f"http://{host}".lower():
        return problem(
            KeyRequiredError("Origin: without MUSTALAH_API_KEY, pages from elsewhere may not call this stack")
        )
    return None
