"""The annotators, each of which fills one field of a result. A new field is a class here and a line in `Result`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, Self

from mustalah.candidates.batch import Candidates
from mustalah.entities.finder import list_entities
from mustalah.keyphrases.frequencies import Frequencies
from mustalah.keyphrases.ranker import Ranker
from mustalah.model_files import find_part
from mustalah.text.json_lists import JsonLists
from mustalah.topics.model import TopicModel
from mustalah.vocabulary.entries import TAGS, Entry, Spellings

if TYPE_CHECKING:
    from mustalah.tags.assigner import TagAssigner
    from mustalah.tags.model import TagModel


Values = Sequence[object] | JsonLists[Any]


class AnnotatorInput(NamedTuple):
    """A batch and the caller's options. `listed` is `candidates` as the phrase lists leave them."""

    candidates: Candidates
    listed: Candidates
    top: int
    min_score: float | None
    frequencies: Frequencies | None
    explain: bool


class Annotator(Protocol):
    name: ClassVar[str]  # Its field of `Result`.
    parts: ClassVar[tuple[str, ...]]  # The model files that it reads, which a corpus may replace.

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        """Read its parts from a model folder, or else from the bundled model."""

    @property
    def version(self) -> str | None:
        """Changes whenever its answers may."""

    def annotate(self, batch: AnnotatorInput) -> Values:
        """The field's value for each document."""

    def with_vocabulary(self, vocabulary: list[Entry] | None, spellings: Spellings) -> Self:
        return self


@dataclass(frozen=True)
class KeyphraseAnnotator(Annotator):
    name, parts = "keyphrases", ("background", "keyphrases")
    ranker: Ranker

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        return cls(Ranker.load(folder))

    @property
    def version(self) -> str:
        return self.ranker.version

    def annotate(self, batch: AnnotatorInput) -> Values:
        given = batch.listed, batch.top, batch.min_score, batch.frequencies
        return self.ranker.keyphrases(*given, explain=True) if batch.explain else self.ranker.rank(*given)[0]


@dataclass(frozen=True)
class TopicAnnotator(Annotator):
    name, parts = "topics", ("topics",)
    model: TopicModel

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        return cls(TopicModel.load(folder))

    @property
    def version(self) -> str:
        return self.model.version

    def annotate(self, batch: AnnotatorInput) -> Values:
        return self.model.classify(batch.candidates)


@dataclass(frozen=True)
class TagAnnotator(Annotator):
    """No tag model is bundled, so most runs never import what assigns tags."""

    name, parts = TAGS, (TAGS,)
    model: "TagModel | None" = None
    vocabulary: list[Entry] | None = None
    spellings: Spellings = ()

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        if not find_part(folder, TAGS):
            return cls()
        from mustalah.tags.model import TagModel

        return cls(TagModel.load(folder))

    def with_vocabulary(self, vocabulary: list[Entry] | None, spellings: Spellings) -> Self:
        return replace(self, vocabulary=vocabulary, spellings=spellings) if vocabulary or spellings else self

    @cached_property
    def assigner(self) -> "TagAssigner | None":
        if not self.model and not self.vocabulary:
            return None
        from mustalah.tags.assigner import TagAssigner

        return TagAssigner(self.model, self.vocabulary, self.spellings)

    @property
    def version(self) -> str | None:
        return self.assigner.version if self.assigner else None

    def annotate(self, batch: AnnotatorInput) -> Values:
        if not self.assigner:
            return [None] * len(batch.candidates.tagged.documents)
        return self.assigner.tags(batch.candidates, batch.top, batch.min_score or 0)


class BoilerplateAnnotator(Annotator):
    """Reports what the tagging stage left out."""

    name, parts, version = "boilerplate", (), None

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        return cls()

    def annotate(self, batch: AnnotatorInput) -> Values:
        tagged = batch.candidates.tagged
        return tagged.body.boilerplate if tagged.body else [None] * len(tagged.documents)


class EntityAnnotator(Annotator):
    """Reports the names that the candidates stage found."""

    name, parts, version = "entities", (), None

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        return cls()

    def annotate(self, batch: AnnotatorInput) -> Values:
        names = batch.candidates.names
        return list_entities(names) if names else [None] * len(batch.candidates.tagged.documents)


ANNOTATORS: tuple[type[Annotator], ...] = (
    KeyphraseAnnotator,
    TopicAnnotator,
    TagAnnotator,
    BoilerplateAnnotator,
    EntityAnnotator,
)
# The tagger, body and names are not among them: they decide what a corpus counts, so they belong to the whole stack.
# The terms part serves questions, and no annotator.
OWN_PARTS = (*(part for kind in ANNOTATORS for part in kind.parts), "terms")
OwnModel = dict[type[Annotator], Annotator]
