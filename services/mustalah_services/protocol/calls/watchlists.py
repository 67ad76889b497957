"""Calls about watchlists."""

from msgspec import Struct

from mustalah.watchlists.shapes import NewWatchlist, Watchlist, WatchlistChange
from mustalah_services.protocol.calls import Call, ChangeCall, QuickCall


class Search(Struct):
    """A query, the id of a watchlist whose query it is, or neither."""

    query: str | None = None
    watchlist: str | None = None
    boilerplate: bool = False


class AddWatchlist(ChangeCall[Watchlist]):
    corpus: str
    new: NewWatchlist


class ListWatchlists(QuickCall[list[Watchlist]]):
    corpus: str


class GetWatchlist(QuickCall[Watchlist]):
    corpus: str
    id: str


class ChangeWatchlist(ChangeCall[Watchlist]):
    corpus: str
    id: str
    change: WatchlistChange


class RemoveWatchlist(ChangeCall[None]):
    corpus: str
    id: str


class ReadAtom(Call[bytes]):
    token: str
