"""What questions about a corpus return."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, TypeVar

from msgspec import Struct

from mustalah.results import Result, Span
from mustalah.text.documents import Document

Measure = Literal["termhood", "c-value", "llr", "hybrid", "pmi", "t-score", "dice", "frequency", "keyness"]
TermKind = Literal["term", "name"]
Interval = Literal["hour", "day", "week", "month", "year"]
Order = Literal["time", "before", "after"]

MAX_TOP = 10_000

Item = TypeVar("Item")


class ItemList(list[Item]):
    """Some items of a list that has `total` in all."""

    def __init__(self, items: Iterable[Item] = (), total: int | None = None) -> None:
        super().__init__(items)
        self.total = len(self) if total is None else total


class Term(Struct):
    """`variants` are its commonest written forms, and `related` the terms with the same lemmas: the other number."""

    text: str
    key: str
    score: float
    frequency: int
    documents: int
    variants: list[str]
    related: list[str]
    kind: TermKind = "term"


class CorpusKeyphrase(Term):
    """`key_documents` is how many of its `documents` have it among their keyphrases."""

    key_documents: int = 0


class Point(Struct):
    """A term's counts in the period that starts at `time`, which has `total` documents in all."""

    time: datetime
    frequency: int
    documents: int
    total: int


class Trend(Struct):
    """`originals` is how many of its `documents` are no reprints, and `expected` how many the time before predicts.

    The counts are those of the window from `since` to `until`.
    `story` is the id of the story that it comes from, if one has enough of its documents, and `headline` the title of
    the most typical of those. `related` lists the other rising phrases that it stands for.
    """

    text: str
    key: str
    score: float
    frequency: int
    documents: int
    expected: float
    variants: list[str]
    related: list[str]
    series: list[Point]
    originals: int
    since: datetime
    until: datetime
    story: str | None = None
    headline: str = ""


class Line(Struct):
    """An occurrence in context. `match` stands from `start` to `end` in that field of the document `id`."""

    id: str
    title: str
    source: str
    url: str
    time: datetime
    field: Literal["title", "text"]
    start: int
    end: int
    before: str
    match: str
    after: str


class DocumentWithResult(Struct):
    """`topic` is the one that it is filed under, and `time` is when it was published, or else when it arrived.

    In a list, `matches` and `title_matches` are where the query's words stand in `text` and `title`, and `snippet` is
    the sentence that shows most of them. `score` is its BM25, if the list is by relevance.

    A reprint has the id of its original as `reprint_of`. In a folded list, it stands for `reprints` more documents.
    """

    id: str
    title: str
    text: str
    published: datetime | None
    source: str
    url: str
    topic: str
    time: datetime
    result: Result
    metadata: dict[str, Any] = {}
    snippet: str = ""
    matches: list[Span] = []
    title_matches: list[Span] = []
    score: float | None = None
    story: str | None = None
    reprint_of: str | None = None
    reprints: int = 0

    @property
    def document(self) -> Document:
        """The article alone, to analyse or submit again."""
        return Document(self.text, self.title, self.id, self.published, self.source, self.url, metadata=self.metadata)


class CountedEntity(Struct):
    """A thing that documents name. `aliases` are its other written forms, and `frequency` counts its mentions.

    Where the question has a period, `previous` is its documents in as long a time before, and `change` the difference.
    """

    text: str
    type: str
    key: str
    aliases: list[str]
    frequency: int
    documents: int
    previous: int | None
    change: int | None
    country: str | None


class EntityProfile(CountedEntity):
    """`sources` counts its documents. The things that it `appears_with` are counted in those documents only."""

    sources: dict[str, int]
    timeline: list[Point]
    appears_with: list[CountedEntity]
    partial: bool = False


class StoryEntity(Struct):
    text: str
    type: str
    key: str

    def __str__(self) -> str:
        return self.text


class Story(Struct):
    """An event with its follow-ups. `title` and `url` are those of its most `typical` document.

    `documents` are in order of time, from `first` to `last`, and `reprints` of them copy an earlier one. `sources`
    counts them by outlet, in the order in which the outlets took the story up.
    """

    id: str
    title: str
    typical: str
    url: str
    size: int
    documents: list[str]
    sources: dict[str, int]
    first_source: str
    first: datetime
    last: datetime
    reprints: int
    topic: str
    keyphrases: list[str]
    entities: list[StoryEntity]


class StoryArticle(Struct):
    id: str
    title: str
    source: str
    url: str
    time: datetime
    reprint_of: str | None


class StoryProfile(Story):
    articles: list[StoryArticle]
    timeline: list[Point]
    partial: bool = False


class Facets(Struct, omit_defaults=True):
    """The values that the `topic` and `source` filters can take, each with its number of documents.

    A filter doesn't narrow its own counts. `total` is the number of documents under all the filters.
    `since` and `until` are the ends of the `window`, if one was asked for.
    """

    topics: dict[str, int]
    sources: dict[str, int]
    total: int
    partial: bool = False
    since: datetime | None = None
    until: datetime | None = None


class EncodedAnswer(Struct):
    """An answer as it is cached and sent. `next` is the `start` of the following page, if there is one.

    It is `partial` while some of the corpus's documents wait to be reindexed, and so have no counts.
    """

    content: bytes
    next: int | None = None
    partial: bool = False
    total: int = 0  # Of the items, on all pages.
