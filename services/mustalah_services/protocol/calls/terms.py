"""Questions about a corpus's terms."""

from typing import TypedDict

from mustalah.answers import Facets, Interval, Line, Order, Point, Term, Trend
from mustalah.terminology.stop_lists import StopList
from mustalah_services.protocol.calls import Call, ChangeCall, QuickCall
from mustalah_services.protocol.calls.watchlists import Search


class Filters(TypedDict):
    """As the client wrote them."""

    topic: str | None
    source: str | None
    since: str | None
    until: str | None


class FindTerms(Call[list[Term]]):
    corpus: str
    filters: Filters
    top: int
    measure: str
    single_words: bool
    min_frequency: int
    use_stop_list: bool
    against: str | None


class FindKeyphrases(Call[list[Term]]):
    corpus: str
    filters: Filters
    top: int


class FindTrends(Call[list[Trend]]):
    corpus: str
    top: int
    window: str
    until: str | None
    topic: str | None
    source: str | None


class FindLines(Call[list[Line]]):
    corpus: str
    filters: Filters
    term: str
    sort: Order
    start: int
    limit: int


class FindTimeline(Call[list[Point]]):
    corpus: str
    filters: Filters
    term: str
    interval: Interval | None


class FindDocuments(Call[list[bytes]]):
    """Each document with its result, as JSON."""

    corpus: str
    filters: Filters
    term: str | None
    search: Search
    start: int
    limit: int


class GetFacets(Call[Facets]):
    corpus: str
    filters: Filters


class GetStopList(QuickCall[StopList]):
    corpus: str


class SetStopList(ChangeCall[StopList]):
    """Replace the whole list, or, with `topic`, that topic's entries."""

    corpus: str
    stop_list: StopList
    topic: str | None
