"""The keyphrase model: one classifier screens the candidates, one scores the shortlist, and one compares rivals."""

from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np

from mustalah.candidates.batch import KEPT, STOPPED, WHOLE_NAME, Candidates
from mustalah.columns import Bools, Bytes, Floats, Ints, lookup_table
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.errors import ModelError
from mustalah.key_index import KeyTable
from mustalah.keyphrases.explanation import reasons_for
from mustalah.keyphrases.features.column import NAMES, SCREENING
from mustalah.keyphrases.features.evidence import LEADERS, Evidence, Shortlist, by_name
from mustalah.keyphrases.features.rivals import add_rivals
from mustalah.keyphrases.features.screening import screening_rows
from mustalah.keyphrases.features.shortlist import describe_shortlist
from mustalah.keyphrases.frequencies import Frequencies
from mustalah.keyphrases.knowledge import Background, PhraseMemory, no_wording
from mustalah.keyphrases.network import Network
from mustalah.keyphrases.ordering import STEP_BITS, best_first, score_steps
from mustalah.keyphrases.presentation import present
from mustalah.keyphrases.selection import select
from mustalah.model_files import BUNDLED, find_part, load_part, make_part, save_part
from mustalah.results import Keyphrase
from mustalah.text.json_lists import JsonLists

KEYPHRASES, KEYPHRASES_FORMAT = "keyphrases", 1
MAX_WORDS = 5
# Log-odds that put a listed phrase on the shortlist.
_KEPT_LEAD = np.float32(30)
# So many phrases' features stay in the processor's cache until they are scored.
_SCREENED_TOGETHER = 2048
_BANDS = 256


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
        wording = lookup_table(part.arrays["wording"].astype(np.float32))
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
        found, rows, chosen = self.rank(candidates, top, min_score, frequencies)
        lists = found.decode()
        if explain:
            reasons = reasons_for(self.screen, self.reranker, self.comparer, by_name(rows[chosen]))
            for keyphrase, own in zip(chain.from_iterable(lists), reasons, strict=True):
                keyphrase.reasons = own
        return lists

    def rank(
        self, candidates: Candidates, top: int, min_score: float | None, frequencies: Frequencies | None
    ) -> tuple[JsonLists[Keyphrase], Floats, Ints]:
        """The keyphrases, the features of the shortlisted phrases, and each keyphrase's row among those."""
        evidence = Evidence(candidates, self.background, self.memory, self.wording)
        shortlist = reranker_inputs(evidence, self.screen, top)
        log_odds = self.reranker.score(NAMES, shortlist.rows)
        if self.comparer:
            add_rivals(evidence, shortlist, log_odds)
            log_odds = self.comparer.score(NAMES, shortlist.rows)
        if frequencies:
            keys = candidates.keys.take(shortlist.phrases)
            log_odds -= frequencies.penalties(keys, by_name(shortlist.rows), self.background.documents)
        chosen, scores, bounds = select(evidence, shortlist, log_odds, top, min_score)
        return present(candidates, shortlist.phrases.take(chosen), scores, bounds), shortlist.rows, chosen


def reranker_inputs(evidence: Evidence, screen: Network, top: int = 10) -> Shortlist:
    """The shortlisted phrases, with all their features but their rivals'."""
    candidates, documents = evidence.candidates, evidence.documents
    every, scores = np.arange(len(documents), dtype=np.int32), np.empty(len(documents), np.float32)
    for start in range(0, len(every), _SCREENED_TOGETHER):
        part = slice(start, start + _SCREENED_TOGETHER)
        screen.score(SCREENING, screening_rows(evidence, every[part]), scores[part])
    is_kept = candidates.flags.take(candidates.occurrence_bounds[:-1]) & KEPT > 0
    ranks = np.where(is_kept, scores + _KEPT_LEAD, scores) if np.count_nonzero(is_kept) else scores
    bounds, size = np.zeros(len(candidates.phrase_bounds), np.int32), min(max(LEADERS, 3 * top), len(every))
    counts = np.empty(_BANDS, np.int32)
    likely = every[: _list_likely(ranks, candidates.phrase_bounds, eligible(candidates), size, counts, every)]
    owned = documents.take(likely)
    _take_first(likely.take(best_first(owned, ranks.take(likely))), owned, size, every, bounds)
    return describe_shortlist(evidence, every[: bounds[-1]], bounds, scores)


def eligible(candidates: Candidates) -> Bools:
    """The phrases that may be keyphrases. A document with no Arabic has none."""
    allowed, has_arabic = np.empty(len(candidates.keys), np.bool_), candidates.tagged.tokens.have_arabic()
    phrases = candidates.phrase_bounds, candidates.occurrence_bounds, candidates.flags, candidates.lengths
    _allow(*phrases, has_arabic, allowed)
    return allowed


@strict_kernel
def _allow(bounds: Ints, leaders: Ints, flags: Bytes, lengths: Bytes, has_arabic: Bools, allowed: Bools) -> None:
    for document in range(len(has_arabic)):
        for phrase in range(bounds[document], bounds[document + 1]):
            flag = flags[leaders[phrase]]
            is_plain = (flag & STOPPED == 0) & ((lengths[phrase] <= MAX_WORDS) | (flag & WHOLE_NAME > 0))
            allowed[phrase] = (is_plain | (flag & KEPT > 0)) & has_arabic[document]


@strict_subroutine
def _band(score: np.float32) -> int:
    return score_steps(score) * _BANDS >> STEP_BITS


@strict_kernel
def _list_likely(scores: Floats, bounds: Ints, allowed: Bools, size: int, counts: Ints, likely: Ints) -> int:
    """The allowed phrases in as few of the best bands of scores as have `size`, so that the rest need no sorting."""
    count = 0
    for document in range(len(bounds) - 1):
        for band in range(_BANDS):
            counts[band] = 0
        for phrase in range(bounds[document], bounds[document + 1]):
            counts[_band(scores[phrase])] += allowed[phrase]
        last, total = -1, 0
        while last < _BANDS - 1 and total < size:
            last, total = last + 1, total + counts[last + 1]
        for phrase in range(bounds[document], bounds[document + 1]):
            likely[count] = phrase
            count += allowed[phrase] & (_band(scores[phrase]) <= last)
    return count


@strict_kernel
def _take_first(phrases: Ints, documents: Ints, size: int, taken: Ints, bounds: Ints) -> None:
    count = at = 0
    for document in range(len(bounds) - 1):
        while at < len(phrases) and documents[at] == document:
            taken[count] = phrases[at]
            at, count = at + 1, count + (count - bounds[document] < size)
        bounds[document + 1] = count
