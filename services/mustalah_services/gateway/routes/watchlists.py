"""Saved queries, with their webhooks and Atom feeds."""

from hashlib import blake2b
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Header, Path, Request, Response

from mustalah.watchlists.shapes import NewWatchlist, Watchlist, WatchlistChange
from mustalah_services.gateway.inputs import CorpusPath, read_json
from mustalah_services.gateway.openapi import answers, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import StackParameter
from mustalah_services.protocol.calls import watchlists as calls
from mustalah_services.protocol.shapes import Page

router = APIRouter(tags=["watchlists"])

WatchlistId = Annotated[str, Path(alias="id")]
_ALL, _ONE = "/v1/corpora/{name}/watchlists", "/v1/corpora/{name}/watchlists/{id}"


class AtomFeed(Response):
    media_type = "application/atom+xml"


@router.post(_ALL, status_code=201, responses=answers(Watchlist, 201), openapi_extra=takes(NewWatchlist))
async def add_watchlist(request: Request, stack: StackParameter, name: CorpusPath) -> Response:
    """Save a query. A webhook's `secret`, if none was given, is in this answer and in no other."""
    added = await stack.statistics.call(calls.AddWatchlist(name, await read_json(request, NewWatchlist)))
    return reply(added, 201, {"Location": _ONE.format(name=quote(name), id=added.id)})


@router.get(_ALL, responses=answers(Page[Watchlist]))
async def list_watchlists(stack: StackParameter, name: CorpusPath) -> Response:
    """Each watchlist, the oldest first, with its webhook's delivery counts."""
    return reply(Page.whole(await stack.statistics.call(calls.ListWatchlists(name))))


@router.get(_ONE, responses=answers(Watchlist))
async def get_watchlist(stack: StackParameter, name: CorpusPath, watchlist: WatchlistId) -> Response:
    return reply(await stack.statistics.call(calls.GetWatchlist(name, watchlist)))


@router.patch(_ONE, responses=answers(Watchlist), openapi_extra=takes(WatchlistChange))
async def change_watchlist(
    request: Request, stack: StackParameter, name: CorpusPath, watchlist: WatchlistId
) -> Response:
    """Change what is given. Giving the webhook also ends its back-off."""
    change = await read_json(request, WatchlistChange)
    return reply(await stack.statistics.call(calls.ChangeWatchlist(name, watchlist, change)))


@router.delete(_ONE, status_code=204)
async def remove_watchlist(stack: StackParameter, name: CorpusPath, watchlist: WatchlistId) -> None:
    """Remove it, with its feed and whatever waits for its webhook."""
    await stack.statistics.call(calls.RemoveWatchlist(name, watchlist))


@router.get("/atom/{token}", response_class=AtomFeed)
async def read_atom(stack: StackParameter, token: str, if_none_match: Annotated[str, Header()] = "") -> Response:
    """A watchlist's latest matches. Feed readers can't send the key, so the address itself is the secret."""
    feed = await stack.statistics.call(calls.ReadAtom(token))
    tag = f'"{blake2b(feed, digest_size=12).hexdigest()}"'
    headers = {"ETag": tag, "Cache-Control": "private, no-cache", "Referrer-Policy": "no-referrer"}
    return Response(None, 304, headers) if tag in if_none_match else AtomFeed(feed, 200, headers)
