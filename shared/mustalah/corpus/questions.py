"""The questions that a corpus answers, each with its parameters, their defaults and their limits.

A question's struct is the call to statistics and the key of the cache. Its HTTP parameters, its command's options and
its method on `Explorer` and `Client` are made from it. To add one, declare it here, list it in `QuestionMethods`, and
answer it in `answering.py`. The client and `--help` load this module, so it imports nothing heavy.
"""

from collections.abc import Callable
from datetime import date
from functools import cache, partial
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    Literal,
    NamedTuple,
    ParamSpec,
    Protocol,
    TypeVar,
    get_args,
    get_origin,
    overload,
)  # fmt: skip

from msgspec import Meta, Struct, field, structs

from mustalah.answers import (
    MAX_TOP,
    CorpusKeyphrase,
    CountedEntity,
    DocumentWithResult,
    EntityProfile,
    Facets,
    Interval,
    Line,
    Measure,
    Order,
    Point,
    Story,
    StoryProfile,
    Term,
    TermKind,
    Trend,
)
from mustalah.brief.shapes import Brief, Language
from mustalah.errors import InputError
from mustalah.glossary.shapes import Suggestion, SuggestionKind, TermProfile
from mustalah.termbase.shapes import DescribedTerm

Answer = TypeVar("Answer")
Returned = TypeVar("Returned", covariant=True)
Arguments = ParamSpec("Arguments")
# How much of each document's result to work out. Counts need none, nor the word index. Filters need only topics.
# A question that uses stories needs keyphrases, or its stories would differ from the other questions'.
Detail = Literal["counts", "stories", "topics", "entities", "brief", "results"]

MAX_COUNT = 2**31 - 1

if TYPE_CHECKING:
    Time = date | str | None
else:
    Time = str | None  # A date becomes text when the question is made.
Top = Annotated[int, Meta(ge=1, le=MAX_TOP, description="How many to list.")]
Window = Annotated[str | None, Meta(description="Only the last 24h, 7d or the like, up to `until` if given.")]
EntityType = Literal["person", "organisation", "place", "event", "work"]
TermText = Annotated[str, Meta(description="Any written form of a term.", examples=["القطاع الخاص"])]
TermSearch = Annotated[str | None, Meta(description="Only the terms that hold this text.")]


class Question(Struct, Generic[Answer], frozen=True, kw_only=True, tag_field="question"):
    """The filters that every question takes."""

    needs: ClassVar[Detail] = "results"
    is_cached: ClassVar[bool] = True

    topic: Annotated[str | None, Meta(description="Only the documents of this topic: given, or else predicted.")] = None
    source: Annotated[str | None, Meta(description="Only the documents from this source.")] = None
    entity: Annotated[str | None, Meta(description="Only the documents that name this: a key or a name.")] = None
    story: Annotated[str | None, Meta(description="Only the documents of the story with this id.")] = None
    since: Annotated[Time, Meta(description="Only the documents from this date or time on.")] = None
    until: Annotated[Time, Meta(description="Only the documents up to this time, or this whole day.")] = None
    tz: Annotated[str | None, Meta(description="Where days begin, such as Asia/Riyadh or +03:00. Default: UTC.")] = None
    query: Annotated[
        str | None,
        Meta(description="Only the documents that match this query.", examples=['"القطاع الخاص" NOT topic:sport']),
    ] = field(default=None, name="q")
    watchlist: Annotated[str | None, Meta(description="Only the documents that match this watchlist.")] = None
    match: Annotated[
        Literal["query", "any"], Meta(description="`any` takes q as plain words, of which any may match.")
    ] = "query"
    boilerplate: Annotated[bool, Meta(description="Let q match datelines, bylines and footers too.")] = False

    def __post_init__(self) -> None:
        for parameter in parameters_of(type(self)):
            if isinstance(value := getattr(self, parameter.name), date):
                structs.force_setattr(self, parameter.name, value.isoformat())
            parameter.check(value)

    @classmethod
    def name(cls) -> str:
        return cls.__name__.removesuffix("Question").lower()

    @classmethod
    def answer_type(cls) -> Any:
        return get_args(cls.__orig_bases__[0])[0]  # type: ignore[attr-defined]

    @classmethod
    def item_type(cls) -> Any:
        """The type of the answer's items, or None if it is a struct, which then needs a `partial` field."""
        return next(iter(get_args(cls.answer_type())), None)

    @classmethod
    def path(cls) -> str:
        """Its HTTP path under that of a corpus."""
        return cls.name()

    def for_format(self, output_format: str) -> "Question[Answer]":
        """The question whose answer has all that a file of that format holds."""
        return self


class PagedQuestion(Question[Answer], frozen=True, kw_only=True):
    """A question whose answer may be too long for one response."""

    start: Annotated[int, Meta(ge=0, le=MAX_COUNT, description="Items to skip: the `next` of the page before.")] = (
        field(default=0, name="cursor")
    )
    limit: Annotated[int, Meta(ge=1, le=MAX_COUNT, description="How many to list.")] = 50


class TermsQuestion(Question[list[Term]], frozen=True):
    """The terms of all the documents together, best first."""

    needs = "counts"

    top: Top = 100
    measure: Annotated[Measure, Meta(description="What to rank by.")] = "termhood"
    single_words: Annotated[bool, Meta(description="Rank single words too.")] = False
    min_frequency: Annotated[int, Meta(ge=1, le=MAX_COUNT, description="Leave out rarer terms.")] = 1
    use_stop_list: Annotated[bool, Meta(description="Apply the stop lists.")] = field(default=True, name="stop_list")
    against: Annotated[str | None, Meta(description="Another corpus for `keyness` to compare with.")] = None
    kind: Annotated[TermKind | None, Meta(description="Only terms, or only names.")] = None
    search: TermSearch = None
    undecided: Annotated[bool, Meta(description="Leave out the approved terms, as well as the rejected.")] = False

    def for_format(self, output_format: str) -> "TermsQuestion":
        if type(self) is TermsQuestion and output_format in ("xlsx", "tbx"):
            return TermbaseQuestion(**structs.asdict(self), glossed=output_format == "xlsx")
        return self


class TermbaseQuestion(TermsQuestion, frozen=True):
    """The terms, each with a context and its source, and with the equivalents and definition that the text gives."""

    glossed: Annotated[bool, Meta(description="Add the rarer terms that the text glosses or defines.")] = True

    @classmethod
    def answer_type(cls) -> Any:
        return list[DescribedTerm]


class KeyphrasesQuestion(Question[list[CorpusKeyphrase]], frozen=True):
    """The phrases that are key in most documents. The score is the share of the documents in which they are."""

    top: Top = 100
    search: TermSearch = None


class _WindowQuestion(Question[Answer], frozen=True, kw_only=True):
    since: Annotated[Time, Meta(description="Where the window starts, in place of its length.")] = None
    until: Annotated[Time, Meta(description="Where the window ends. Default: the latest document.")] = None


class TrendsQuestion(_WindowQuestion[list[Trend]], frozen=True):
    """The terms and names that rise in a window, against the time before it."""

    needs = "stories"

    top: Top = 20
    window: Annotated[str, Meta(description="Such as 30m, 24h, 7d or 2w.")] = "24h"


class BriefQuestion(_WindowQuestion[Brief], frozen=True):
    """What happened in a window: its top stories, names, trends, outlets and topics, and its watchlists' hits."""

    needs = "brief"

    window: Annotated[str, Meta(description="Such as 12h, 24h or 7d.")] = "24h"
    top: Annotated[int, Meta(ge=1, le=100, description="How many stories.")] = 10
    hits: Annotated[int, Meta(ge=1, le=50, description="How many hits of each watchlist, each of another story.")] = 5
    lang: Annotated[Language, Meta(description="The language of the headings.")] = "ar"
    title: Annotated[str | None, Meta(description="A title in place of the usual one.")] = None


class ConcordanceQuestion(PagedQuestion[list[Line]], frozen=True):
    """A term's occurrences in context."""

    needs = "counts"

    term: TermText
    sort: Annotated[Order, Meta(description="The latest first, or by the words before or after.")] = "time"


class TimelineQuestion(Question[list[Point]], frozen=True):
    """The counts over time of a term, of a query's matches, or else of all documents."""

    needs = "counts"

    term: Annotated[str | None, Meta(description="Any written form of a term.", examples=["القطاع الخاص"])] = None
    interval: Annotated[Interval | None, Meta(description="Default: one that suits the span of the documents.")] = None


class DocumentsQuestion(PagedQuestion[list[DocumentWithResult]], frozen=True):
    """Documents with their results, and where a query matches them."""

    is_cached = False  # The latest arrivals must show at once.

    term: Annotated[str | None, Meta(description="Only the documents with this term, in any written form.")] = None
    sort: Annotated[
        Literal["latest", "arrival", "relevance"],
        Meta(description="`arrival` lists the last to be added first, and `relevance` ranks by BM25."),
    ] = "latest"
    fold: Annotated[bool, Meta(description="List an article and its reprints as one item.")] = False


class RelatedQuestion(Question[list[DocumentWithResult]], frozen=True):
    """The articles that are most similar to one, without its own reprints."""

    id: Annotated[str, Meta(description="The document's id.", examples=["economy-1"])]
    top: Annotated[int, Meta(ge=1, le=100, description="How many to list.")] = 10

    @classmethod
    def path(cls) -> str:
        return "documents/{id}/related"


class StoriesQuestion(Question[list[Story]], frozen=True):
    """The events that the documents report, each with its follow-ups, the largest first."""

    top: Annotated[int, Meta(ge=0, le=MAX_TOP, description="How many to list, or 0 for all.")] = 20
    window: Window = None
    sort: Annotated[Literal["size", "latest"], Meta(description="`latest` goes by the last article.")] = "size"
    min_size: Annotated[int, Meta(ge=1, le=MAX_COUNT, description="Leave out stories of fewer documents.")] = 1


class StoryQuestion(Question[StoryProfile], frozen=True):
    """One story, with its articles in order and its size over time."""

    id: Annotated[str, Meta(description="Its id, or one that it had before a merge.", examples=["3f2a9c0d51b7e461"])]
    interval: Annotated[Interval | None, Meta(description="Default: one that suits the span of the story.")] = None

    @classmethod
    def path(cls) -> str:
        return "stories/{id}"


class EntitiesQuestion(Question[list[CountedEntity]], frozen=True):
    """The people, organisations, places, events and works that most documents name."""

    needs = "entities"

    top: Top = 100
    type: Annotated[EntityType | None, Meta(description="Only the things of this type.")] = None
    window: Window = None


class EntityQuestion(Question[EntityProfile], frozen=True):
    """One named thing, with its sources, its timeline and the things that it appears with."""

    needs = "entities"

    key: Annotated[str, Meta(description="Its key, or a name that it is written with.", examples=["وزارة الطاقة"])]
    top: Annotated[int, Meta(ge=1, le=MAX_TOP, description="How many of those that it appears with.")] = 20
    window: Window = None
    interval: Annotated[Interval | None, Meta(description="Default: one that suits the span of the documents.")] = None

    @classmethod
    def path(cls) -> str:
        return "entities/{key}"


class FacetsQuestion(Question[Facets], frozen=True):
    """The topics and sources to filter by, each with its number of documents under the other filters."""

    needs = "topics"

    window: Window = None


class SuggestionsQuestion(Question[list[Suggestion]], frozen=True):
    """Likely names of one thing that the glossary has not decided about, the likeliest first."""

    needs = "entities"

    top: Top = 50
    kind: Annotated[SuggestionKind | None, Meta(description="Only spellings, or only shorter and fuller names.")] = None

    @classmethod
    def path(cls) -> str:
        return "glossary/suggestions"


class TermQuestion(Question[TermProfile], frozen=True):
    """One term, from any written form: its entry in the glossary, its counts, its forms and its related terms."""

    needs = "entities"

    term: TermText

    @classmethod
    def path(cls) -> str:
        return "glossary/term"


class ExportQuestion(Question[None], frozen=True):
    """Which documents to export. They come as a file, so it is not among the `QUESTIONS`."""


class QuestionParameter(NamedTuple):
    """A field of a question. `default` is `msgspec.NODEFAULT` if it is required, and `choices` those of a `Literal`."""

    name: str
    http_name: str
    type: Any
    default: Any
    meta: Meta
    choices: tuple[str, ...]

    def check(self, value: Any) -> None:
        low, high = self.meta.ge, self.meta.le
        if low is not None and high is not None and not low <= value <= high:
            raise InputError(f"{self.name} must lie between {low:,} and {high:,}, not {value}")
        if self.choices and value != self.default and value not in self.choices:
            raise InputError(f"{self.name} must be one of {', '.join(self.choices)}, not {value!r}")


@cache
def parameters_of(kind: type[Question[Any]]) -> list[QuestionParameter]:
    parameters = []
    for one in structs.fields(kind):
        plain, meta = get_args(one.type)
        choices = next((get_args(part) for part in (plain, *get_args(plain)) if get_origin(part) is Literal), ())
        parameters.append(QuestionParameter(one.name, one.encode_name, plain, one.default, meta, choices))
    return parameters


class _OneCorpus(Protocol):
    def ask(self, question: Question[Answer]) -> Answer: ...


class _CorpusFirst(Protocol[Arguments, Returned]):
    def __call__(self, corpus: str = ..., *args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned: ...


class _Method(Generic[Arguments, Answer]):
    """A method that takes a question's parameters. That of a client takes the corpus's name before them."""

    def __init__(self, kind: Callable[Arguments, Question[Answer]]) -> None:
        self.kind: Any = kind
        self.__doc__ = kind.__doc__

    @overload
    def __get__(self, owner: _OneCorpus, _: type) -> Callable[Arguments, Answer]: ...
    @overload
    def __get__(self, owner: "QuestionMethods", _: type) -> _CorpusFirst[Arguments, Answer]: ...
    def __get__(self, owner: Any, _: type) -> Any:
        return self if owner is None else partial(owner._ask_with, self.kind)


class QuestionMethods:
    """A method for each question. A subclass gives `_ask_with`, which makes a question of a kind and asks it."""

    terms = _Method(TermsQuestion)
    termbase = _Method(TermbaseQuestion)
    keyphrases = _Method(KeyphrasesQuestion)
    trends = _Method(TrendsQuestion)
    brief = _Method(BriefQuestion)
    concordance = _Method(ConcordanceQuestion)
    timeline = _Method(TimelineQuestion)
    documents = _Method(DocumentsQuestion)
    related = _Method(RelatedQuestion)
    stories = _Method(StoriesQuestion)
    story = _Method(StoryQuestion)
    entities = _Method(EntitiesQuestion)
    entity = _Method(EntityQuestion)
    facets = _Method(FacetsQuestion)
    term = _Method(TermQuestion)
    suggestions = _Method(SuggestionsQuestion)


QUESTIONS: list[type[Question[Any]]] = [one.kind for one in vars(QuestionMethods).values() if isinstance(one, _Method)]
