"""The keyphrase model: one classifier screens the candidates, one scores the shortlist, and one compares rivals."""

from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np

from mustalah.candidates.batch import KEPT, STOPPED, WHOLE_NAME, Candidates
from mustalah.columns import Array, Bools, Floats, Ints
from mustalah.errors import ModelError
from mustalah.key_index import KeyTable
from mustalah.keyphrases.explanation import reasons_for
from mustalah.keyphrases.features.evidence import Evidence, Features
from mustalah.keyphrases.features.rivals import rival_features
from mustalah.keyphrases.features.screening import screening_features
from mustalah.keyphrases.features.shortlist import LEADERS, shortlist_features
from mustalah.keyphrases.frequencies import Frequencies
from mustalah.keyphrases.knowledge import Background, PhraseMemory, no_wording
from mustalah.keyphrases.network import Network, probability
from mustalah.keyphrases.ordering import best_first, ranks_within
from mustalah.keyphrases.presentation import present
from mustalah.keyphrases.selection import distinct, is_leftover, pass_to_wholes
from mustalah.model_files import BUNDLED, find_part, load_part, make_part, save_part
from mustalah.results import Keyphrase

KEYPHRASES, KEYPHRASES_FORMAT = "keyphrases", 1
MAX_WORDS = 5
# Unless the caller gives a least score, a phrase under this one is left out, but for a document's first few.
FILLER_SCORE, FEWEST_PHRASES = 0.02, 3


@dataclass(frozen=True)
class Ranker:
    background: Background
    memory: PhraseMemory
    screen: Network
    reranker: Network
    wording: Floats = field(default_factory=no_wording)
    comparer: Network | None = None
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
        if "wording" not in part.arrays:
            return cls(background, memory, screen, reranker, version=part.version)
        wording = np.ascontiguousarray(part.arrays["wording"], np.float32)
        if wording.shape != no_wording().shape:
            raise ModelError("the model's weights of wording are damaged")
        return cls(
            background, memory, screen, reranker, wording, Network.from_arrays(part.arrays, "comparer"), part.version
        )

    def save(self, folder: Path) -> None:
        arrays = self.memory.phrases.to_arrays("phrases") | self.memory.words.to_arrays("words")
        arrays |= (
            self.screen.to_arrays("screen") | self.reranker.to_arrays("judge") | {"documents": self.memory.documents}
        )
        if self.comparer:
            arrays |= self.comparer.to_arrays("comparer") | {"wording": self.wording.astype(np.float16)}
        self.background.save(folder)
        save_part(folder, KEYPHRASES, make_part(arrays, background=self.background.version), KEYPHRASES_FORMAT)

    def keyphrases(
        self,
        candidates: Candidates,
        top: int = 10,
        min_score: float | None = None,
        frequencies: Frequencies | None = None,
        explain: bool = False,
    ) -> list[list[Keyphrase]]:
        """Each document's keyphrases, best first."""
        evidence = Evidence(candidates, self.background, self.memory, self.wording)
        phrases, features = reranker_inputs(evidence, self.screen, top)
        documents = evidence.documents.take(phrases)
        log_odds = self.reranker.log_odds(features)
        if self.comparer:
            features |= rival_features(evidence, phrases, log_odds)
            log_odds = self.comparer.log_odds(features)
        if frequencies:
            log_odds -= frequencies.penalties(candidates.keys.take(phrases), features, self.background.documents)
        pass_to_wholes(evidence, phrases, features, log_odds)
        # A listed phrase is at least as likely as not: its chance of being passed over is halved.
        kept = _is_kept(candidates, phrases)
        log_odds[kept] = np.logaddexp(0, log_odds[kept] + np.log(2))
        order = best_first(documents, log_odds)
        order = order[(kept | ~is_leftover(features))[order]]
        order = order[distinct(evidence, phrases[order], top)]
        scores = probability(log_odds[order]).astype(np.float64).round(4)
        if min_score is None:
            wanted = (scores >= FILLER_SCORE) | (ranks_within(documents[order]) < FEWEST_PHRASES)
        else:
            wanted = scores >= min_score
        order, scores = order[wanted], scores[wanted]
        found = present(candidates, phrases[order], scores)
        if explain:
            shown = {name: column[order] for name, column in features.items()}
            for keyphrase, reasons in zip(
                found, reasons_for(self.screen, self.reranker, self.comparer, shown), strict=True
            ):
                keyphrase.reasons = reasons
        bounds = documents[order].searchsorted(np.arange(len(candidates.phrase_bounds))).tolist()
        return [found[start:end] for start, end in pairwise(bounds)]


def reranker_inputs(evidence: Evidence, screen: Network, top: int = 10) -> tuple[Ints, Features]:
    """The shortlisted phrases, by document and best first, and all their features."""
    screening = screening_features(evidence)
    scores = screen.log_odds(screening)
    phrases = _shortlist(evidence.candidates, evidence.documents, scores, max(LEADERS, 3 * top))
    return phrases, shortlist_features(evidence, screening, scores, phrases)


def eligible(candidates: Candidates, documents: Ints) -> Bools:
    """The phrases that may be keyphrases. A document with no Arabic has none."""
    flags = candidates.flags.take(candidates.occurrence_bounds[:-1])
    has_arabic = candidates.tagged.tokens.have_arabic()
    plain = (flags & STOPPED == 0) & ((candidates.lengths <= MAX_WORDS) | (flags & WHOLE_NAME > 0))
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
