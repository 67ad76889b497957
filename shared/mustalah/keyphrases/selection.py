"""Choosing each document's best phrases, without near-duplicates or fragments."""

from functools import cache

import numpy as np

from mustalah.candidates.batch import KEPT
from mustalah.columns import Array, Bools, Bytes, Floats, Hashes, Ints
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.key_index import KeyIndex
from mustalah.keyphrases.features import column
from mustalah.keyphrases.features.evidence import Evidence, Shortlist
from mustalah.keyphrases.network import chance
from mustalah.keyphrases.ordering import best_first
from mustalah.lexicon.word_classes import DESIGNATORS
from mustalah.text.hashing import hash_words

# Unless the caller gives a least score, a phrase under this one is left out, but for a document's first few.
FILLER_SCORE, FEWEST_PHRASES = 0.02, 3
# A phrase is a fragment of another if more than this share of its occurrences overlap the other's.
_FRAGMENT_SHARE = 0.8
# A phrase that occurs this much more often than a longer one is a subject of its own: القمر, القمر الصناعي.
_OFTEN_ALONE = 8


def select(
    evidence: Evidence, shortlist: Shortlist, log_odds: Floats, top: int, min_score: float | None
) -> tuple[Ints, Array, Ints]:
    """The rows of the shortlist that are returned, best first, their scores, and each document's bounds among them."""
    candidates, size, tagged = evidence.candidates, len(log_odds), evidence.candidates.tagged
    occurrences = candidates.occurrence_bounds, candidates.firsts, candidates.lasts, candidates.flags
    given, adjusted = (shortlist.phrases, shortlist.bounds, shortlist.rows, evidence.things), log_odds.copy()
    _adjust(*given, *occurrences, log_odds, adjusted)
    chosen, scores, bounds = np.empty(size, np.int32), np.empty(size), np.zeros(len(shortlist.bounds), np.int32)
    limits = (
        min(top, size),
        float(FILLER_SCORE if min_score is None else min_score),
        FEWEST_PHRASES * (min_score is None),
    )
    designates = _designators().find(tagged.stems.take(shortlist.firsts)) >= 0
    _take_distinct(
        *given, *occurrences, tagged.lemmas, candidates.words, designates, adjusted,
        best_first(shortlist.documents, adjusted), *limits, chosen, scores, bounds,
    )  # fmt: skip
    return chosen[: bounds[-1]], scores[: bounds[-1]], bounds


@cache
def _designators() -> KeyIndex:
    return KeyIndex(np.sort(hash_words(list(DESIGNATORS))))


@strict_kernel
def _adjust(
    phrases: Ints, bounds: Ints, rows: Floats, things: Ints, leaders: Ints, firsts: Ints, lasts: Ints, flags: Bytes,
    log_odds: Floats, adjusted: Floats,
) -> None:  # fmt: skip
    # A word that is repeated only inside one longer phrase passes its score to that: التنقيط, الري بالتنقيط.
    for document in range(len(bounds) - 1):
        for piece in range(bounds[document], bounds[document + 1]):
            if rows[piece, column.single_word] and _is_of_one_phrase(rows, piece) and things[phrases[piece]] < 0:
                own, best = leaders[phrases[piece]], -1
                for row in range(bounds[document], bounds[document + 1]):
                    other = leaders[phrases[row]]
                    holds = (row != piece) & (firsts[other] <= firsts[own]) & (lasts[other] >= lasts[own])
                    holds &= rows[row, column.term_frequency] == rows[piece, column.term_frequency]
                    best = row if holds and (best < 0 or log_odds[row] > log_odds[best]) else best
                if best >= 0:
                    adjusted[best] = max(adjusted[best], log_odds[piece] + np.float32(0.01))
    # A listed phrase is at least as likely as not: its chance of being passed over is halved.
    for row in range(len(phrases)):
        if flags[leaders[phrases[row]]] & KEPT:
            adjusted[row] = np.log1p(2 * np.exp(min(np.float64(adjusted[row]), 700.0)))


@strict_kernel
def _take_distinct(
    phrases: Ints, bounds: Ints, rows: Floats, things: Ints, leaders: Ints, firsts: Ints, lasts: Ints, flags: Bytes,
    lemmas: Hashes, words: Hashes, designates: Bools, log_odds: Floats, order: Array, top: int, least_score: float,
    fewest: int, chosen: Ints, scores: Array, chosen_bounds: Ints,
) -> None:  # fmt: skip
    """Each document's first `top` that don't repeat a better one. Those after the `fewest` need the least score."""
    count = 0
    for document in range(len(bounds) - 1):
        origin = count
        for at in range(bounds[document], bounds[document + 1]):
            row = order[at]
            score = np.rint(np.float64(chance(log_odds[row])) * 10_000) / 10_000
            # A phrase that the user listed is never passed over for another.
            is_kept = flags[leaders[phrases[row]]] & KEPT
            if count - origin == top or (score < least_score and count - origin >= fewest):
                break
            repeats = not is_kept and _is_leftover(rows, row)
            for place in range(origin, origin if is_kept or repeats else count):
                short, long = row, np.int64(chosen[place])
                inner, outer = leaders[phrases[short]], leaders[phrases[long]]
                extra = lasts[outer] - firsts[outer] - lasts[inner] + firsts[inner]
                if extra < 0:
                    short, long, inner, outer, extra = long, short, outer, inner, -extra
                inner_end, outer_end = leaders[phrases[short] + 1], leaders[phrases[long] + 1]
                width, inside = lasts[inner] - firsts[inner] + 1, 0
                while inside <= extra and not _alike(lemmas, words, firsts[inner], firsts[outer] + inside, width):
                    inside += 1
                if things[phrases[short]] >= 0 and things[phrases[long]] >= 0:
                    # غوغل and غوغل بيكسل are two things.
                    repeats = things[phrases[short]] == things[phrases[long]] or (inside == 0 and extra == 0)
                else:
                    # The same words but for number, or with more after them; or a name after its kind or title.
                    stands_alone = inner_end - inner - outer_end + outer >= _OFTEN_ALONE
                    introduces_name = rows[long, column.first_is_name] + rows[long, column.apposition] > 0
                    repeats = (inside == 0 and (extra == 0 or not stands_alone)) or (
                        inside == extra and (introduces_name or (extra == 1 and designates[long]))
                    )
                shared = _overlaps(firsts, lasts, inner, inner_end, outer, outer_end)
                if repeats or shared > _FRAGMENT_SHARE * (inner_end - inner):
                    repeats = True
                    break
            if not repeats:
                chosen[count], scores[count] = row, score
                count += 1
        chosen_bounds[document + 1] = count


@strict_subroutine
def _is_of_one_phrase(rows: Floats, row: int) -> bool:
    return bool((rows[row, column.share_in_longer] == 1) & (rows[row, column.frequency_is_one] == 0))


@strict_subroutine
def _is_leftover(rows: Floats, row: int) -> bool:
    """An ordinary word that is only ever another's adjective, or the tail of one repeated phrase: محطة الحاويات."""
    others = rows[row, column.first_is_name] + rows[row, column.starts_phrase] + rows[row, column.chosen_before]
    is_tail = (rows[row, column.single_word] > 0) & (others == 0)
    return bool(is_tail & ((rows[row, column.first_is_adjective] > 0) | _is_of_one_phrase(rows, row)))


@strict_subroutine
def _alike(lemmas: Hashes, words: Hashes, one: int, other: int, width: int) -> bool:
    same = 0
    while same < width and (lemmas[one + same] == lemmas[other + same] or words[one + same] == words[other + same]):
        same += 1
    return same == width


@strict_subroutine
def _overlaps(firsts: Ints, lasts: Ints, one: int, one_end: int, other: int, other_end: int) -> int:
    """How many occurrences of one phrase share a word with an occurrence of the other."""
    shared = 0
    while one < one_end and other < other_end:
        if lasts[other] < firsts[one]:
            other += 1
        else:
            shared += lasts[one] >= firsts[other]
            one += 1
    return shared
