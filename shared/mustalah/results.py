"""What the analysis of a document returns."""

from msgspec import Struct

Span = tuple[int, int]

ENTITY_TYPES = ("person", "organisation", "place", "event", "work")
PERSON, ORGANISATION, PLACE, EVENT, WORK = range(len(ENTITY_TYPES))


class Reason(Struct, gc=False):
    """One kind of evidence about a keyphrase, and how far it moved the phrase's log-odds."""

    evidence: str
    effect: float


class Keyphrase(Struct, omit_defaults=True, gc=False):
    """A phrase in its display form. Spans are code-point offsets into the text or title as given."""

    text: str
    key: str
    score: float
    spans: list[Span]
    title_spans: list[Span]
    reasons: list[Reason] | None = None


class Topic(Struct, gc=False):
    label: str
    score: float


class Tag(Struct, gc=False):
    """An entry of a house vocabulary."""

    id: str
    label: str
    score: float


class Entity(Struct, omit_defaults=True, gc=False):
    """A named thing, with all its mentions. `key` is the same in every document, and `country` is ISO 3166-1."""

    text: str
    type: str
    key: str
    salience: float
    spans: list[Span]
    title_spans: list[Span]
    country: str | None = None


class Result(Struct, omit_defaults=True, gc=False):
    """A document's keyphrases and topics, best first. `snapshot` numbers the corpus frequencies used, if any."""

    id: str
    keyphrases: list[Keyphrase]
    topics: list[Topic]
    model: str
    snapshot: int | None = None
    tags: list[Tag] | None = None
    boilerplate: list[Span] | None = None  # None only in results that were stored before it was looked for.
    entities: list[Entity] | None = None  # Likewise.


class Failure(Struct, gc=False):
    """A document that could not be read or analysed."""

    id: str
    error: str


Outcome = Result | Failure
