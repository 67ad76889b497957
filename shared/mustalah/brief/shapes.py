"""What a brief holds. Its times are in the zone that was asked for, but for those of the trends."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from mustalah.answers import CountedEntity, Interval, Trend
from mustalah.results import Span

Language = Literal["ar", "en"]


class BriefArticle(Struct):
    id: str
    title: str
    source: str
    url: str
    time: datetime


class BriefStory(Struct):
    """A story's articles in the window. `earlier` counts those before it.

    `sources` are in the order in which they took it up. The first of `articles` gives `title` and `lead`, and `series`
    counts the story in each of the brief's `periods`.
    """

    id: str
    title: str
    lead: str
    topic: str
    documents: int
    reprints: int
    earlier: int
    sources: list[str]
    first: datetime
    articles: list[BriefArticle]
    series: list[int]


class BriefHit(BriefArticle):
    """`matches` are offsets into `snippet`. It stands for `others` more matches of the same story."""

    snippet: str
    matches: list[Span]
    others: int


class BriefWatchlist(Struct):
    """`id` and `name` are empty for the brief's own query."""

    id: str
    name: str
    query: str
    documents: int
    hits: list[BriefHit]


class Brief(Struct, kw_only=True):
    """The news from `since` to `until`. Those are null only if the corpus is empty and no end was given.

    `previous` counts the documents of as long a time before, unless the corpus doesn't reach back so far. `latest` is
    the time of the last document before an empty window. `series` counts the documents in each of `periods`.
    """

    title: str
    lang: Language
    filters: dict[str, str]
    since: datetime | None = None
    until: datetime | None = None
    documents: int = 0
    previous: int | None = None
    latest: datetime | None = None
    reprints: int = 0
    total_stories: int = 0
    total_sources: int = 0
    total_watchlists: int = 0
    interval: Interval = "hour"
    periods: list[datetime] = []
    series: list[int] = []
    stories: list[BriefStory] = []
    people: list[CountedEntity] = []
    organisations: list[CountedEntity] = []
    places: list[CountedEntity] = []
    trends: list[Trend] = []
    sources: dict[str, int] = {}
    topics: dict[str, int] = {}
    watchlists: list[BriefWatchlist] = []
    partial: bool = False
