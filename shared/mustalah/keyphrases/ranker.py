"""The keyphrase model. One classifier screens every candidate, and a second ranks each document's shortlist."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from mustalah.candidates.batch import KEPT, STOPPED, Candidates
from mustalah.columns import Bools, Floats, Ints
from mustalah.key_index import KeyTable
from mustalah.keyphrases.features import Evidence
from mustalah.keyphrases.frequencies import Frequencies
from mustalah.keyphrases.knowledge import BACKGROUND, BACKGROUND_FORMAT, Background, Memory
from mustalah.keyphrases.network import Network, probability
from mustalah.keyphrases.selection import best_first, distinct, present
from mustalah.model_files import Part, load_part, make_part
from mustalah.results import Keyphrase
from mustalah.text.letters import ARABIC

KEYPHRASES, KEYPHRASES_FORMAT = "keyphrases", 1
MAX_WORDS = 5
SHORTLIST = 40


@dataclass(frozen=True)
class Ranker:
    background: Background
    memory: Memory
    screen: Network
    judge: Network
    version: str = ""

    @classmethod
    def load(cls, folder: Path | None) -> "Ranker":
        background = load_part(folder, BACKGROUND, BACKGROUND_FORMAT)
        part = load_part(folder, KEYPHRASES, KEYPHRASES_FORMAT)
        memory = Memory(*(KeyTable.from_arrays(part.arrays, name) for name in ("phrases", "words")))
        screen, judge = (Network.from_arrays(part.arrays, name) for name in ("screen", "judge"))
        return cls(Background.from_part(background), memory, screen, judge, background.version + part.version)

    def to_part(self) -> Part:
        memory = self.memory.phrases.to_arrays("phrases") | self.memory.words.to_arrays("words")
        return make_part(memory | self.screen.to_arrays("screen") | self.judge.to_arrays("judge"))

    def keyphrases(
        self,
        candidates: Candidates,
        top: int = 10,
        min_score: float = 0.0,
        frequencies: Frequencies | None = None,
        explain: bool = False,
    ) -> list[list[Keyphrase]]:
        """Each document's keyphrases, best first."""
        evidence = Evidence(candidates, self.background, self.memory)
        screening = evidence.screening()
        screened = self.screen.log_odds(self.screen.matrix(screening))
        phrases = shortlist(candidates, evidence.documents, screened, max(SHORTLIST, 3 * top))
        matrix = self.judge.matrix(evidence.detailed(screening, screened, phrases, frequencies))
        log_odds = self.judge.log_odds(matrix)
        documents = evidence.documents[phrases]
        order = best_first(documents, log_odds)
        order = order[distinct(candidates, phrases[order], documents[order], top)]
        scores = probability(log_odds[order])
        found = present(candidates, phrases[order], scores)
        bounds = documents[order].searchsorted(np.arange(len(candidates.phrase_bounds))).tolist()
        return [found[start:end] for start, end in pairwise(bounds)]


def eligible(candidates: Candidates, documents: Ints) -> Bools:
    """The phrases that may be keyphrases. A document with no Arabic has none."""
    flags = candidates.flags.take(candidates.occurrence_bounds[:-1])
    has_arabic = candidates.tagged.tokens.count_per_document(ARABIC) > 0
    return ((flags & STOPPED == 0) & (candidates.lengths <= MAX_WORDS) | (flags & KEPT > 0)) & has_arabic.take(
        documents
    )


def shortlist(candidates: Candidates, documents: Ints, scores: Floats, size: int) -> Ints:
    """Each document's best eligible phrases, best first."""
    allowed = np.flatnonzero(eligible(candidates, documents))
    documents = documents.take(allowed)
    ranked = allowed.take(best_first(documents, scores.take(allowed)))
    # The documents were in order already, so a phrase is among the first `size` if another document's is that far back.
    near_top = np.ones(len(ranked), np.bool_)
    near_top[size:] = documents[size:] != documents[:-size]
    return ranked[near_top].astype(np.int32)
