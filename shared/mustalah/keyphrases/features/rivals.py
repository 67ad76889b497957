"""How a phrase stands against the others that could say the same: those that share its place, words or name."""

import numpy as np

from mustalah.columns import Array, Floats, Ints
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.keyphrases.features import column
from mustalah.keyphrases.features.evidence import LEADERS, Evidence, Shortlist, log_count
from mustalah.keyphrases.network import chance
from mustalah.keyphrases.ordering import best_first

# The chances of the phrases that hold each token, lemma and entity are added up.
_TOKEN, _LEMMA, _THING = range(3)


def add_rivals(evidence: Evidence, shortlist: Shortlist, scores: Floats) -> None:
    """`scores` are the reranker's. Only the shortlist's leaders are rivals, so that its length changes no score."""
    candidates = evidence.candidates
    totals = np.zeros((3, max(len(candidates.words), len(evidence.names.types)) + 1))
    _compare(
        shortlist.phrases, shortlist.bounds, shortlist.sampled, shortlist.sampled_bounds, candidates.firsts,
        candidates.lasts, evidence.lemma_numbers, evidence.things, scores, best_first(shortlist.documents, scores),
        np.empty(len(scores)), totals, shortlist.rows,
    )  # fmt: skip


@strict_subroutine
def _others(total: float, own: float) -> np.float32:
    """The chance that another member of a group is chosen. The root spreads out the small ones."""
    return np.float32(np.sqrt(np.float32(abs(total - own))))


@strict_kernel
def _compare(
    phrases: Ints, bounds: Ints, sampled: Ints, sampled_bounds: Ints, firsts: Ints, lasts: Ints, lemma_numbers: Ints,
    things: Ints, scores: Floats, order: Array, chances: Array, totals: Array, rows: Floats,
) -> None:  # fmt: skip
    for document in range(len(bounds) - 1):
        start, end, every, ahead = bounds[document], bounds[document + 1], 0.0, 0
        for row in range(start, end):
            own = chances[row] = np.float64(chance(scores[row])) * (row - start < LEADERS)
            every += own
            totals[_THING, things[phrases[row]] + 1] += own
            for at in range(sampled_bounds[row], sampled_bounds[row + 1]):
                for token in range(firsts[sampled[at]], lasts[sampled[at]] + 1):
                    totals[_TOKEN, token] += own
                    totals[_LEMMA, lemma_numbers[token]] += own * (at == sampled_bounds[row])
            rows[order[row], column.rival_rank] = log_count(ahead + 1)
            ahead += order[row] - start < LEADERS
        log_chances = np.log(every + 0.01)
        for row in range(start, end):
            own, total, least, most = chances[row], np.float32(0), np.float32(np.inf), np.float32(0)
            for at in range(sampled_bounds[row], sampled_bounds[row + 1]):
                here = own
                for token in range(firsts[sampled[at]], lasts[sampled[at]] + 1):
                    here = max(here, totals[_TOKEN, token])
                rival = _others(here, own)
                total, least, most = total + rival, min(least, rival), max(most, rival)
            rows[row, column.reranker_score], rows[row, column.document_chances] = scores[row], log_chances
            rows[row, column.rival_at_mean] = total / np.float32(sampled_bounds[row + 1] - sampled_bounds[row])
            rows[row, column.rival_at_least], rows[row, column.rival_at_most] = least, most
            leader, thing = sampled[sampled_bounds[row]], things[phrases[row]]
            rival, least, most = np.float32(0), np.float32(np.inf), np.float32(0)
            for token in range(firsts[leader], lasts[leader] + 1):
                rival = _others(totals[_LEMMA, lemma_numbers[token]], own)
                least, most = min(least, rival), max(most, rival)
            rows[row, column.rival_of_head] = _others(totals[_LEMMA, lemma_numbers[firsts[leader]]], own)
            rows[row, column.rival_of_tail] = rival
            rows[row, column.rival_of_every_word], rows[row, column.rival_of_any_word] = least, most
            rows[row, column.rival_of_name] = _others(totals[_THING, thing + 1], own) * np.float32(thing >= 0)
