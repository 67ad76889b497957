"""The web page and the API reference: static files, which call the public API as any client does."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from starlette.staticfiles import StaticFiles

router = APIRouter(include_in_schema=False)

_FILES = StaticFiles(directory=Path(__file__).parent.parent / "page")
_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With these two the browser refuses to parse any string as markup, even for our own scripts.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # Checked on every load, so that modules of two versions never meet after an upgrade.
    "Cache-Control": "no-cache",
}


@router.api_route("/", methods=["GET", "HEAD"])
async def web_page(request: Request) -> Response:
    return await page_file(request, "index.html")


@router.api_route("/docs", methods=["GET", "HEAD"])
async def api_reference(request: Request) -> Response:
    return await page_file(request, "docs.html")


@router.get("/page/{path:path}")
async def page_file(request: Request, path: str) -> Response:
    response = await _FILES.get_response(path, request.scope)
    response.headers.update(_HEADERS)
    return response
