"""Calls about watchlists."""

from msgspec import Struct

from mustalah.watchlists.shapes import NewWatchlist, Watchlist, WatchlistChange
from mustalah_services.protocol.calls import Call


class Search(Struct):
    """A query, the id of a watchlist whose query it is, or neither."""

    query: str | None = None
    watchlist: str | None = None


class AddWatchlist(Call[Watchlist]):
    corpus: str
    new: NewWatchlist


class ListWatchlists(Call[list[Watchlist]]):
    corpus: str


class GetWatchlist(Call[Watchlist]):
    corpus: str
    id: str


class ChangeWatchlist(Call[Watchlist]):
    corpus: str
    id: str
    change: WatchlistChange


class RemoveWatchlist(Call[None]):
    corpus: str
    id: str


class ReadAtom(Call[bytes]):
    token: str
