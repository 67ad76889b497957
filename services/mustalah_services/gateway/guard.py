"""Who may call the gateway."""

import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from mustalah_services.gateway.replies import problem
from mustalah_services.protocol.problems import ProblemError, UnauthorizedError
from mustalah_services.runtime.settings import Settings, is_loopback

# The rest is health checks and the web page, which holds no data and asks for the key itself.
_PRIVATE_PATHS = ("/v1", "/metrics")
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")


class KeyRequiredError(ProblemError):
    status = 403


class Guard:
    """Checks the key or, where there is none, that a request comes straight from this machine."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._key = app, (settings.key or "").encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        if not self._key:
            reason = _why_not_local(headers, scope["http_version"])
            return problem(KeyRequiredError(reason)) if reason else None
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if not scope["path"].startswith(_PRIVATE_PATHS):
            return None
        if scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode(), self._key):
            return None
        detail = "the key is wrong" if given else "this stack needs its key: send `Authorization: Bearer KEY`"
        return problem(UnauthorizedError(detail), {"WWW-Authenticate": "Bearer"})


def _why_not_local(headers: Headers, http_version: str) -> str | None:
    """The sign that a request came through a proxy, or from a page elsewhere."""
    host, origin = headers.get("host", ""), headers.get("origin")
    # nginx's plain `proxy_pass` adds no header and sends a loopback Host, but it speaks HTTP/1.0.
    signs = ["HTTP/1.0"] if http_version == "1.0" else [name for name in headers if name.startswith(_PROXY_HEADERS)]
    if signs:
        return f"{signs[0]}: this request seems to come through a proxy, and a stack behind one needs MUSTALAH_API_KEY"
    try:
        local = is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        local = False
    if not local:
        return "Host: without MUSTALAH_API_KEY, only localhost and loopback addresses are served"
    if origin is not None and origin.lower() != f"http://{host}".lower():
        return "Origin: without MUSTALAH_API_KEY, pages from elsewhere may not call this stack"
    return None
