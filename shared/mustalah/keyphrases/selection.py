"""Choosing each document's best phrases, without near-duplicates or fragments."""

from functools import cache

import numpy as np

from mustalah.candidates.batch import APPOSITION, KEPT
from mustalah.columns import Array, Bools, Floats, Hashes, Ints, ranges
from mustalah.compiled import kernel, subroutine
from mustalah.key_index import KeyIndex
from mustalah.keyphrases.features.evidence import Evidence, Features
from mustalah.lexicon.word_classes import DESIGNATORS
from mustalah.text.hashing import hash_words

# A phrase is a fragment of another if more than this share of its occurrences overlap the other's.
_FRAGMENT_SHARE = 0.8
# A phrase that occurs this much more often than a longer one is a subject of its own: القمر, القمر الصناعي.
_OFTEN_ALONE = 8


def is_leftover(features: Features) -> Bools:
    """An ordinary word that is only ever another's adjective, or the tail of one repeated phrase: محطة الحاويات."""
    is_tail = features["single_word"] & ~features["first_is_name"] & (features["starts_phrase"] == 0)
    of_one_phrase = (features["share_in_longer"] == 1) & ~features["frequency_is_one"]
    never_chosen = features["chosen_before"] == 0
    return np.asarray(is_tail & never_chosen & (features["first_is_adjective"] | of_one_phrase))


def pass_to_wholes(evidence: Evidence, phrases: Ints, features: Features, log_odds: Floats) -> None:
    """A word that is repeated only inside one longer phrase passes its score to that: التنقيط, الري بالتنقيط."""
    is_piece = features["single_word"] & ~features["frequency_is_one"] & (features["share_in_longer"] == 1)
    pieces = np.flatnonzero(is_piece & (evidence.things.take(phrases) < 0))
    candidates, documents, frequency = evidence.candidates, evidence.documents.take(phrases), features["term_frequency"]
    leaders = candidates.occurrence_bounds.take(phrases)
    firsts, lasts = candidates.firsts.take(leaders), candidates.lasts.take(leaders)
    others, of = ranges(*(documents.searchsorted(documents[pieces], side) for side in ("left", "right")))
    own = pieces[of]
    holds = (others != own) & (frequency[others] == frequency[own])
    holds &= (firsts[others] <= firsts[own]) & (lasts[others] >= lasts[own])
    order = np.flatnonzero(holds)[np.lexsort((-log_odds[others[holds]], own[holds]))]
    best = order[np.diff(own[order], prepend=-1) > 0]
    np.maximum.at(log_odds, others[best], log_odds[own[best]] + 0.01)


def distinct(evidence: Evidence, ranked: Ints, top: int) -> Array:
    """Which of the ranked phrases are each document's first `top` that don't repeat a better one."""
    candidates, documents = evidence.candidates, evidence.documents.take(ranked)
    tagged, bounds = candidates.tagged, candidates.occurrence_bounds
    leaders = bounds.take(ranked)
    heads, flags = candidates.firsts.take(leaders), candidates.flags.take(leaders)
    designates = _designators().find(tagged.stems.take(heads)) >= 0
    introduces_name = evidence.is_name.take(heads) | (flags & APPOSITION > 0)
    chosen, taken = np.empty(len(ranked), np.int64), np.zeros(len(ranked), np.bool_)
    _take_distinct(
        leaders, bounds.take(ranked + 1), candidates.firsts, candidates.lasts, tagged.lemmas, candidates.words,
        evidence.things.take(ranked), designates, introduces_name, flags & KEPT > 0, documents,
        min(top, len(ranked)), chosen, taken,
    )  # fmt: skip
    return np.flatnonzero(taken)


@cache
def _designators() -> KeyIndex:
    return KeyIndex(np.unique(hash_words(list(DESIGNATORS))))


@kernel
def _take_distinct(
    starts: Ints,
    ends: Ints,
    firsts: Ints,
    lasts: Ints,
    lemmas: Hashes,
    words: Hashes,
    things: Ints,
    designates: Bools,
    introduces_name: Bools,
    is_kept: Bools,
    documents: Ints,
    top: int,
    chosen: Array,
    taken: Bools,
) -> None:
    count = 0
    for phrase in range(len(starts)):
        if phrase and documents[phrase] != documents[phrase - 1]:
            count = 0
        if count == top:
            continue
        repeats = False
        # A phrase that the user listed is never passed over for another.
        for place in range(0 if is_kept[phrase] else count):
            short, long = phrase, chosen[place]
            extra = lasts[starts[long]] - firsts[starts[long]] - lasts[starts[short]] + firsts[starts[short]]
            if extra < 0:
                short, long, extra = long, short, -extra
            inner, outer = firsts[starts[short]], firsts[starts[long]]
            width = lasts[starts[short]] - inner + 1
            place_inside = 0
            while place_inside <= extra and not _alike(lemmas, words, inner, outer + place_inside, width):
                place_inside += 1
            if things[short] >= 0 and things[long] >= 0:
                # غوغل and غوغل بيكسل are two things.
                repeats = things[short] == things[long] or (place_inside == 0 and extra == 0)
            else:
                # The same words but for number, or with more after them; or a name with its kind or title before it.
                stands_alone = ends[short] - starts[short] - ends[long] + starts[long] >= _OFTEN_ALONE
                repeats = (place_inside == 0 and (extra == 0 or not stands_alone)) or (
                    place_inside == extra and (introduces_name[long] or (extra == 1 and designates[long]))
                )
            repeats = repeats or _overlaps(
                firsts, lasts, starts[short], ends[short], starts[long], ends[long]
            ) > _FRAGMENT_SHARE * (ends[short] - starts[short])
            if repeats:
                break
        if not repeats:
            chosen[count], taken[phrase] = phrase, True
            count += 1


@subroutine
def _alike(lemmas: Hashes, words: Hashes, one: int, other: int, width: int) -> bool:
    same = 0
    while same < width and (lemmas[one + same] == lemmas[other + same] or words[one + same] == words[other + same]):
        same += 1
    return same == width


@subroutine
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
