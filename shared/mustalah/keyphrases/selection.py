"""Choosing each document's best phrases, without near-duplicates or fragments, and presenting them."""

from itertools import pairwise

import numpy as np

from mustalah.candidates.batch import OPEN_END, Candidates
from mustalah.columns import Array, Bools, Floats, Hashes, Ints, ranges
from mustalah.compiled import kernel, subroutine
from mustalah.results import Keyphrase
from mustalah.tagging.protocol import PROPN, X


def best_first(documents: Ints, scores: Floats) -> Array:
    """The order of phrases by document, then by falling score, then as given."""
    # One sort of packed integers is several times faster than a stable sort on two keys.
    steps = ((32 - scores.clip(-31, 31)) * np.float32(2**14)).astype(np.uint64)
    row_bits = np.uint64(len(scores).bit_length())
    packed = (documents.astype(np.uint64) << np.uint64(20) | steps) << row_bits | np.arange(
        len(scores), dtype=np.uint64
    )
    packed.sort()
    return (packed & (np.uint64(1) << row_bits) - np.uint64(1)).view(np.int64)


def distinct(candidates: Candidates, ranked: Ints, documents: Ints, top: int) -> Array:
    """Which of the ranked phrases are each document's first `top` that don't repeat a better one."""
    tagged = candidates.tagged
    taken = np.zeros(len(ranked), np.bool_)
    _take_distinct(
        candidates.occurrence_bounds, candidates.firsts, candidates.lasts, tagged.lemmas, candidates.words,
        (tagged.tags == PROPN) | (tagged.tags == X), ranked, documents, top, np.empty(len(ranked), np.int32), taken,
    )  # fmt: skip
    return np.flatnonzero(taken)


def present(candidates: Candidates, phrases: Ints, scores: Floats) -> list[Keyphrase]:
    """Each phrase in its commonest form, with its spans."""
    starts, ends = candidates.occurrence_bounds[phrases], candidates.occurrence_bounds[phrases + 1]
    shown = np.empty(len(phrases), np.int32)
    _choose_forms(starts, ends, candidates.forms, candidates.flags, shown)
    rows, sources = ranges(starts, ends)
    fields, span_starts, span_ends = candidates.spans(rows)
    spans = list(zip(span_starts.tolist(), span_ends.tolist(), strict=True))
    # A phrase's occurrences in the title come before those in the text.
    cuts = (2 * sources + (fields & 1)).searchsorted(np.arange(2 * len(phrases) + 1)).tolist()
    groups = [spans[start:end] for start, end in pairwise(cuts)]
    rounded = scores.astype(np.float64).round(4).tolist()
    return list(
        map(Keyphrase, candidates.display_forms(shown), candidates.key_texts(shown), rounded, groups[1::2], groups[::2])
    )


@kernel
def _take_distinct(
    bounds: Ints,
    firsts: Ints,
    lasts: Ints,
    lemmas: Hashes,
    words: Hashes,
    is_name: Bools,
    ranked: Ints,
    documents: Ints,
    top: int,
    chosen: Ints,
    taken: Bools,
) -> None:
    count = 0
    for place in range(len(ranked)):
        if place and documents[place] != documents[place - 1]:
            count = 0
        if count < top:
            other = 0
            while other < count and not _repeats(
                bounds, firsts, lasts, lemmas, words, is_name, ranked[place], chosen[other]
            ):
                other += 1
            if other == count:
                chosen[count], taken[place] = ranked[place], True
                count += 1


@subroutine
def _repeats(
    bounds: Ints, firsts: Ints, lasts: Ints, lemmas: Hashes, words: Hashes, is_name: Bools, one: int, other: int
) -> bool:
    short, long = bounds[one], bounds[other]
    if lasts[short] - firsts[short] > lasts[long] - firsts[long]:
        one, other, short, long = other, one, long, short
    width, long_width = lasts[short] - firsts[short] + 1, lasts[long] - firsts[long] + 1
    if width == long_width:
        same = 0
        while same < width and (
            lemmas[firsts[short] + same] == lemmas[firsts[long] + same]
            or words[firsts[short] + same] == words[firsts[long] + same]
        ):
            same += 1
        if same == width:
            return True
    shared = 0
    while short < bounds[one + 1] and long < bounds[other + 1]:
        if lasts[short] < firsts[long]:
            short += 1
        elif lasts[long] < firsts[short]:
            long += 1
        else:
            shared, short = shared + 1, short + 1
    if shared == 0:
        return False
    names = 0
    for token in range(firsts[bounds[other]], lasts[bounds[other]] + 1):
        names += is_name[token]
    # Either the shorter phrase has little life of its own, or the longer is one name: جو بايدن and بايدن.
    return 2 * shared > bounds[one + 1] - bounds[one] or names == long_width


@kernel
def _choose_forms(starts: Ints, ends: Ints, forms: Hashes, flags: np.ndarray, shown: Ints) -> None:
    """A form counts most where it stands complete: القطاع, not the قطاع of قطاع غزة."""
    for phrase in range(len(starts)):
        start, end, best = starts[phrase], min(ends[phrase], starts[phrase] + 32), 0
        for row in range(start, end):
            votes = 0
            for other in range(row, end):
                if forms[other] == forms[row]:
                    votes += 1 if flags[other] & OPEN_END else 4
            if votes > best:
                best, shown[phrase] = votes, row
