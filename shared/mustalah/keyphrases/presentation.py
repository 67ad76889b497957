"""Chosen phrases as results: each in its commonest form, with its spans."""

import numpy as np

from mustalah.candidates.batch import OPEN_END, Candidates
from mustalah.columns import Array, Bytes, Hashes, Ints
from mustalah.compiled import strict_kernel
from mustalah.results import Keyphrase
from mustalah.text.json_lists import JsonLists, RowSpans

# A phrase's first occurrences are enough to tell its usual form.
_VOTERS = 32


def present(candidates: Candidates, phrases: Ints, scores: Array, bounds: Ints) -> JsonLists[Keyphrase]:
    """`phrases` are cut into documents at `bounds`."""
    cuts, occurrences = np.zeros(len(phrases) + 1, np.int32), np.empty(len(candidates.firsts), np.int32)
    occurrences = occurrences[: _list_occurrences(phrases, candidates.occurrence_bounds, cuts, occurrences)]
    firsts, lasts = candidates.firsts.take(occurrences), candidates.lasts.take(occurrences)
    shown = np.empty((2, len(phrases)), np.int32)
    _vote(cuts, firsts, lasts, candidates.hash_forms(firsts, lasts), candidates.flags.take(occurrences), shown)
    texts = [candidates.texts(shown[0], shown[1], as_keys) for as_keys in (False, True)]
    return JsonLists(Keyphrase, bounds, texts, scores, RowSpans(cuts, *candidates.locate(firsts, lasts)))


@strict_kernel
def _list_occurrences(phrases: Ints, bounds: Ints, cuts: Ints, occurrences: Ints) -> int:
    count = 0
    for place, phrase in enumerate(phrases):
        for row in range(bounds[phrase], bounds[phrase + 1]):
            occurrences[count], count = row, count + 1
        cuts[place + 1] = count
    return count


@strict_kernel
def _vote(cuts: Ints, firsts: Ints, lasts: Ints, forms: Hashes, flags: Bytes, shown: Ints) -> None:
    """The tokens of each phrase's occurrence to show."""
    for place in range(len(cuts) - 1):
        start, end, best = cuts[place], min(cuts[place + 1], cuts[place] + _VOTERS), 0
        # A form counts most where it stands complete: القطاع, not the قطاع of قطاع غزة.
        for row in range(start, end):
            votes = 0
            for other in range(row, end):
                votes += (forms[other] == forms[row]) * (1 if flags[other] & OPEN_END else 4)
            if votes > best:
                best, shown[0, place], shown[1, place] = votes, firsts[row], lasts[row]
