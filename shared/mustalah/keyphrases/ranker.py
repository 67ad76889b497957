"""The keyphrase model. One classifier screens every candidate, and a second ranks each document's shortlist."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from mustalah.candidates.batch import KEPT, STOPPED, Candidates
from mustalah.columns import Array, Bools, Floats, Ints
from mustalah.errors import ModelError
from mustalah.key_index import KeyTable
from mustalah.keyphrases.explanation import reasons_for
from mustalah.keyphrases.features.evidence import Evidence, Features
from mustalah.keyphrases.features.screening import screening_features
from mustalah.keyphrases.features.shortlist import shortlist_features
from mustalah.keyphrases.frequencies import Frequencies
from mustalah.keyphrases.knowledge import Background, PhraseMemory
from mustalah.keyphrases.network import Network, probability
from mustalah.keyphrases.presentation import present
from mustalah.keyphrases.selection import best_first, distinct, is_leftover
from mustalah.model_files import BUNDLED, find_part, load_part, make_part, save_part
from mustalah.results import Keyphrase

KEYPHRASES, KEYPHRASES_FORMAT = "keyphrases", 1
MAX_WORDS = 5
SHORTLIST = 48


@dataclass(frozen=True)
class Ranker:
    background: Background
    memory: PhraseMemory
    screen: Network
    reranker: Network
    version: str = ""

    @classmethod
    def load(cls, folder: Path | None) -> "Ranker":
        """A ranker only works with the background that it was trained on, so both come from one folder."""
        home = folder if find_part(folder, KEYPHRASES) != BUNDLED / f"{KEYPHRASES}.npz" else None
        part, background = load_part(home, KEYPHRASES, KEYPHRASES_FORMAT), Background.load(home)
        if part.settings["background"] != background.version:
            raise ModelError(f"{home}: background.npz is missing or has changed: run `mustalah train keyphrases` again")
        phrases, words = (KeyTable.from_arrays(part.arrays, name) for name in ("phrases", "words"))
        memory = PhraseMemory(phrases, words, part.arrays["documents"])
        screen, reranker = (Network.from_arrays(part.arrays, name) for name in ("screen", "judge"))
        return cls(background, memory, screen, reranker, part.version)

    def save(self, folder: Path) -> None:
        arrays = self.memory.phrases.to_arrays("phrases") | self.memory.words.to_arrays("words")
        arrays |= (
            self.screen.to_arrays("screen") | self.reranker.to_arrays("judge") | {"documents": self.memory.documents}
        )
        self.background.save(folder)
        save_part(folder, KEYPHRASES, make_part(arrays, background=self.background.version), KEYPHRASES_FORMAT)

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
        phrases, features = reranker_inputs(evidence, self.screen, top)
        documents = evidence.documents.take(phrases)
        log_odds = self.reranker.log_odds(features)
        if frequencies:
            log_odds -= frequencies.penalties(candidates.keys.take(phrases), features, self.background.documents)
        # A listed phrase is at least as likely as not: its chance of being passed over is halved.
        kept = _is_kept(candidates, phrases)
        log_odds[kept] = np.logaddexp(0, log_odds[kept] + np.log(2))
        order = best_first(documents, log_odds)
        order = order[(kept | ~is_leftover(features))[order]]
        order = order[distinct(candidates, phrases[order], documents[order], top)]
        scores = probability(log_odds[order]).astype(np.float64).round(4)
        order, scores = order[scores >= min_score], scores[scores >= min_score]
        found = present(candidates, phrases[order], scores)
        if explain:
            shown = {name: column[order] for name, column in features.items()}
            for keyphrase, reasons in zip(found, reasons_for(self.screen, self.reranker, shown), strict=True):
                keyphrase.reasons = reasons
        bounds = documents[order].searchsorted(np.arange(len(candidates.phrase_bounds))).tolist()
        return [found[start:end] for start, end in pairwise(bounds)]


def reranker_inputs(evidence: Evidence, screen: Network, top: int = 10) -> tuple[Ints, Features]:
    """The shortlisted phrases, by document and best first, and all their features."""
    screening = screening_features(evidence)
    scores = screen.log_odds(screening)
    phrases = _shortlist(evidence.candidates, evidence.documents, scores, max(SHORTLIST, 4 * top))
    return phrases, shortlist_features(evidence, screening, scores, phrases)


def eligible(candidates: Candidates, documents: Ints) -> Bools:
    """The phrases that may be keyphrases. A document with no Arabic has none."""
    flags = candidates.flags.take(candidates.occurrence_bounds[:-1])
    has_arabic = candidates.tagged.tokens.have_arabic()
    plain = (flags & STOPPED == 0) & (candidates.lengths <= MAX_WORDS)
    return np.asarray((plain | (flags & KEPT > 0)) & has_arabic.take(documents))


def _shortlist(candidates: Candidates, documents: Ints, scores: Floats, size: int) -> Ints:
    allowed = np.flatnonzero(eligible(candidates, documents))
    documents = documents.take(allowed)
    ranked = allowed.take(best_first(documents, scores.take(allowed) + 30 * _is_kept(candidates, allowed)))
    # The documents were in order already, so a phrase is among the first `size` if another document's is that far back.
    near_top = np.ones(len(ranked), np.bool_)
    near_top[size:] = documents[size:] != documents[:-size]
    return ranked[near_top].astype(np.int32)


def _is_kept(candidates: Candidates, phrases: Array) -> Bools:
    return np.asarray(candidates.flags.take(candidates.occurrence_bounds.take(phrases)) & KEPT > 0)
