"""The stages of the analysis, which the command line, the Python API and the workers all call."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, TypeVar, Unpack, cast

from msgspec.json import Encoder
from msgspec.structs import replace

from mustalah.analysis.annotators import (
    ANNOTATORS,
    Annotator,
    AnnotatorInput,
    KeyphraseAnnotator,
    OwnModel,
    TagAnnotator,
    TopicAnnotator,
)
from mustalah.body.finding import keep_body
from mustalah.body.model import BodyModel
from mustalah.body.segments import RepeatedSegments
from mustalah.candidates.batch import Candidates
from mustalah.candidates.names import Names
from mustalah.candidates.patterns import PATTERNS_VERSION, find_candidates
from mustalah.entities.finder import NameFinder
from mustalah.entities.listed import NamesLike, checked_names
from mustalah.entities.model import EntityModel, load_names
from mustalah.errors import InputError
from mustalah.keyphrases.frequencies import Frequencies
from mustalah.keyphrases.phrase_lists import StoredPhraseLists
from mustalah.keyphrases.ranker import Ranker
from mustalah.parallel import long_batches, map_batches
from mustalah.readers import document_from_record
from mustalah.results import ENTITY_TYPES, Failure, Outcome, Result
from mustalah.tagging import load_tagger
from mustalah.tagging.protocol import Tagged, Tagger
from mustalah.text.documents import Document
from mustalah.text.json_lists import JsonLists
from mustalah.text.letters import NORMALISER_VERSION
from mustalah.vocabulary.entries import Entry, Spellings

if TYPE_CHECKING:
    from mustalah.tags.assigner import TagAssigner

# Raise it with any change to what the store keeps of a document's words, such as its postings.
_INDEX_VERSION = 1

Kind = TypeVar("Kind", bound=Annotator)
DocumentLike = Document | Failure | Mapping[str, Any] | str


class AnalysisOptions(TypedDict, total=False):
    """The options of `Analyzer.classify`."""

    top: int
    min_score: float | None
    frequencies: Frequencies | None
    phrases: StoredPhraseLists | None
    explain: bool


class Classified(NamedTuple):
    """A batch's results, and its candidates as the phrase lists leave them, which are what a corpus counts."""

    candidates: Candidates
    results: list[Result]


class Analyzer:
    """Keyphrases, names, topics and tags from one model. Parts load on first use, and threads may share them.

    Results carry tags if the model has them, or with a `vocabulary`: a CSV or SKOS file, or its entries. Each list of
    `spellings` counts as one name in tags, the preferred first. `names` are always recognised: a table of them, or a
    mapping from name to type.
    """

    def __init__(
        self,
        model: Path | str | None = None,
        tagger: str = "fast",
        *,
        vocabulary: Path | str | Sequence[Entry] | None = None,
        spellings: Spellings = (),
        names: NamesLike | None = None,
    ) -> None:
        self.model = None if model is None else Path(model)
        self._tagger_name, self._spellings = tagger, spellings
        self._vocabulary = None if vocabulary is None else _as_entries(vocabulary)
        self._names = checked_names(names or ())
        self._base: Analyzer | None = None
        self._loaded: OwnModel = {}
        self._annotators: OwnModel = {}

    def adapted(self, own: OwnModel | None, vocabulary: list[Entry] | None, spellings: Spellings) -> "Analyzer":
        """An analyzer with a corpus's own model and checked vocabulary, which shares all else with this one."""
        other = Analyzer(self.model, spellings=spellings)
        other._base, other._loaded, other._vocabulary = self, dict(own or {}), vocabulary or self._vocabulary
        return other

    def annotator(self, kind: type[Kind]) -> Kind:
        if kind not in self._annotators:
            self._annotators[kind] = self._load(kind).with_vocabulary(self._vocabulary, self._spellings)
        return cast(Kind, self._annotators[kind])

    def _load(self, kind: type[Annotator]) -> Annotator:
        if kind not in self._loaded:
            self._loaded[kind] = self._base._load(kind) if self._base else kind.load(self.model)
        return self._loaded[kind]

    @cached_property
    def tagger(self) -> Tagger:
        return self._base.tagger if self._base else load_tagger(self._tagger_name, self.model)

    @cached_property
    def body_model(self) -> BodyModel:
        return self._base.body_model if self._base else BodyModel.load(self.model)

    @cached_property
    def name_finder(self) -> NameFinder:
        if self._base:
            return self._base.name_finder
        return NameFinder(EntityModel.load(self.model), [*self._names, *load_names(self.model)])

    @property
    def ranker(self) -> Ranker:
        return self.annotator(KeyphraseAnnotator).ranker

    @property
    def assigner(self) -> "TagAssigner | None":
        return self.annotator(TagAnnotator).assigner

    @property
    def topic_labels(self) -> list[str]:
        """The topics that the model can give."""
        return self.annotator(TopicAnnotator).model.labels

    @cached_property
    def fingerprint(self) -> str:
        """A digest of everything that decides keys and counts. Those of two fingerprints don't mix."""
        models = self.tagger.version, self.body_model.version, self.name_finder.version
        return _digest(NORMALISER_VERSION, *models, PATTERNS_VERSION, _INDEX_VERSION)

    @cached_property
    def version(self) -> str:
        """A digest of the annotators' versions. Asking for it loads them all."""
        return _digest(*(self.annotator(kind).version for kind in ANNOTATORS))

    def analyze(
        self, documents: Iterable[DocumentLike], *, jobs: int | None = 1, **options: Unpack[AnalysisOptions]
    ) -> Iterator[Outcome]:
        """A result, or a failure, for each document in order: lazily, in batches, on `jobs` cores (None for all)."""
        for outcomes in self.analyze_in_batches(documents, jobs=jobs, **options):
            yield from outcomes

    def analyze_in_batches(
        self, documents: Iterable[DocumentLike], *, jobs: int | None = 1, **options: Unpack[AnalysisOptions]
    ) -> Iterator[list[Outcome]]:
        stream = long_batches(as_documents(documents))
        return map_batches(lambda batch: self.analyze_batch(batch, **options), stream, jobs)

    def analyze_to_json(
        self, documents: Iterable[DocumentLike], *, jobs: int | None = 1, **options: Unpack[AnalysisOptions]
    ) -> Iterator[bytes]:
        """The same, as each batch's JSON Lines. That is quicker than encoding the results."""
        stream, encode = long_batches(as_documents(documents)), Encoder().encode_lines
        return map_batches(lambda batch: encode(self._analyze_batch(batch, options, encoded=True)), stream, jobs)

    def analyze_batch(self, batch: Sequence[Document | Failure], **options: Unpack[AnalysisOptions]) -> list[Outcome]:
        return self._analyze_batch(batch, options, encoded=False)

    def _analyze_batch(
        self, batch: Sequence[Document | Failure], options: AnalysisOptions, encoded: bool
    ) -> list[Outcome]:
        documents = [item for item in batch if isinstance(item, Document)]
        tagged = keep_body(self.tagger.tag(documents), self.body_model, None, with_segments=False)
        results = iter(self.classify(self.find_candidates(tagged), encoded=encoded, **options).results)
        return [item if isinstance(item, Failure) else next(results) for item in batch]

    def tag(self, documents: Sequence[Document], repeated: RepeatedSegments | None = None) -> Tagged:
        """The tagged tokens of each title and body: without markup, boilerplate, or a corpus's `repeated` segments."""
        return keep_body(self.tagger.tag(documents), self.body_model, repeated, with_segments=True)

    def name_key(self, name: str, type: str) -> str:
        """The key that a name of that type has when it stands alone."""
        return self.name_finder.key_of(name, ENTITY_TYPES.index(type))

    def find_names(self, tagged: Tagged) -> Names:
        return self.name_finder.find(tagged)

    def find_candidates(self, tagged: Tagged) -> Candidates:
        return find_candidates(tagged, self.find_names(tagged))

    def candidates(self, documents: Sequence[Document], repeated: RepeatedSegments | None = None) -> Candidates:
        """The first two stages together."""
        return self.find_candidates(self.tag(documents, repeated))

    def classify(
        self,
        candidates: Candidates,
        *,
        fields: Collection[str] | None = None,
        top: int = 10,
        min_score: float | None = None,
        frequencies: Frequencies | None = None,
        phrases: StoredPhraseLists | None = None,
        explain: bool = False,
        encoded: bool = False,
    ) -> Classified:
        """Fill every field of each result, or only `fields`. Phrase lists affect only keyphrases and counts.

        With `encoded`, a field may hold its JSON, and the results are good only for encoding as JSON.
        """
        if top < 1:
            raise InputError(f"top must be at least 1, not {top}")
        if min_score is not None and not 0 <= min_score <= 1:
            raise InputError(f"min_score must lie between 0 and 1, not {min_score}")
        listed = phrases.apply(candidates) if phrases else candidates
        batch = AnnotatorInput(candidates, listed, top, min_score, frequencies, explain)
        version, snapshot = self.version if fields is None else "", frequencies.snapshot if frequencies else None
        results = [Result(document.id, [], [], version, snapshot) for document in candidates.tagged.documents]
        for kind in ANNOTATORS:
            if fields is None or kind.name in fields:
                if isinstance(values := self.annotator(kind).annotate(batch), JsonLists):
                    values = values.encoded() if encoded else values.decode()
                for result, value in zip(results, values, strict=True):
                    setattr(result, kind.name, value)
        return Classified(listed, results)

    def warm_up(self) -> None:
        """Load every part and compile every kernel now, so that the first real document doesn't wait."""
        self.classify(self.candidates([Document("الرياض (واس) ارتفعت أسعار النفط\nفي الأسواق العالمية.")]))


def extract(text: str, title: str = "", top: int = 10, *, min_score: float | None = None) -> Result:
    """The keyphrases and topics of one text, by the bundled model."""
    document = _as_document({"text": text, "title": title})
    return cast(Result, default_analyzer().analyze_batch([document], top=top, min_score=min_score)[0])


@lru_cache(maxsize=1)
def default_analyzer() -> Analyzer:
    return Analyzer()


def as_documents(items: Iterable[DocumentLike]) -> Iterator[Document | Failure]:
    """Documents, dicts and plain texts as documents with ids. One that can't be used becomes a failure."""
    if isinstance(items, str | bytes | Mapping | Document):
        raise InputError("documents must be a list or other iterable: put a single document in a list")
    for position, item in enumerate(items, 1):
        try:
            yield item if isinstance(item, Failure) else _as_document(item)
        except InputError as error:
            given_id = item.get("id") if isinstance(item, Mapping) else None
            yield Failure(str(given_id or position), f"document {position}: {error}", error.code)


def _as_document(item: Document | Mapping[str, Any] | str) -> Document:
    if not isinstance(item, Document | Mapping | str):
        raise InputError(f"expected a text, a dict or a Document, not {type(item).__name__}")
    document = (
        item if isinstance(item, Document) else document_from_record({"text": item} if isinstance(item, str) else item)
    )
    return document if document.id else replace(document, id=document.content_id())


def _as_entries(vocabulary: Path | str | Sequence[Entry]) -> list[Entry]:
    from mustalah.vocabulary.importing import read_vocabulary
    from mustalah.vocabulary.names import checked

    return read_vocabulary(vocabulary) if isinstance(vocabulary, Path | str) else checked(vocabulary)


def _digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=6).hexdigest()
