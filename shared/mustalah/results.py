"""What the analysis of a document returns."""

from msgspec import Struct

Span = tuple[int, int]
# A document whose best topic scores less is filed and shown under none. The page has the same number.
LEAST_TOPIC_SCORE = 0.4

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


class Topic(Struct, omit_defaults=True, gc=False):
    """`id` is the IPTC code, if the model's topics are IPTC's."""

    label: str
    score: float
    id: str | None = None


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

    @property
    def topic(self) -> Topic | None:
        """The best topic, unless it is too unlikely."""
        return self.topics[0] if self.topics and self.topics[0].score >= LEAST_TOPIC_SCORE else None


class Failure(Struct, omit_defaults=True, gc=False):
    """A document that could not be read or analysed. `code` is that of the error, if its cause is known."""

    id: str
    error: str
    code: str = ""


Outcome = Result | Failure
