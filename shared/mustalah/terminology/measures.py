"""The measures that rank term candidates."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mustalah.columns import Array
from mustalah.errors import InputError
from mustalah.keyphrases.knowledge import background_documents
from mustalah.store.counts import count_keys
from mustalah.store.selection import Selection
from mustalah.store.view import View
from mustalah.terminology import association
from mustalah.terminology.candidates import TermCandidates
from mustalah.terminology.termhood import RatedCandidates, termhood


def c_value(terms: TermCandidates) -> Array:
    """Frantzi and Ananiadou's. Where single words are ranked too, lengths count one more, or those would score 0."""
    inner, outer = terms.nestings
    containers = np.bincount(inner, minlength=len(terms))
    nested = np.bincount(inner, terms.frequency[outer], len(terms)) / np.maximum(containers, 1)
    scores: Array = np.log2(terms.lengths + (terms.lengths == 1).any()) * (terms.frequency - nested)
    return scores


def hybrid(terms: TermCandidates) -> Array:
    """Koulali and Meziane's: LLR for the bigrams that nothing contains and C-value for the rest, merged by rank."""
    free = terms.lengths == 2
    free[terms.nestings[0]] = False
    scores = np.empty(len(terms))
    for members, values in ((free, _associate(association.log_likelihood, terms)), (~free, c_value(terms))):
        scores[members] = np.sort(values[members]).searchsorted(values[members], "right") / max(members.sum(), 1)
    return scores


def keyness(terms: TermCandidates, against: View | None = None) -> Array:
    """G² of the documents that have a term, here and in a reference.

    That is `against`; or the rest of the corpus, if only a part is selected; or else the bundled background.
    """
    here, whole = terms.view.size[0], terms.view.of(Selection())
    keys = [form.key for form in terms.spellings]
    if against is not None:
        there, total = count_keys(against, keys, "documents"), against.size[0]
    elif whole.size[0] > here:
        there, total = count_keys(whole, keys, "documents") - terms.documents, whole.size[0] - here
    else:
        there, total = background_documents(terms.counts.keys)
    return association.log_likelihood(terms.documents, terms.documents + there, here, here + total)


def _associate(formula: Callable[[Array, Array, Array, float], Array], terms: TermCandidates) -> Array:
    return formula(terms.frequency, *terms.halves, terms.view.size[1])


ASSOCIATIONS = {
    "llr": association.log_likelihood,
    "pmi": association.pmi,
    "t-score": association.t_score,
    "dice": association.dice,
}
MEASURES: dict[str, Callable[[RatedCandidates], Array]] = {
    "termhood": termhood,
    "c-value": c_value,
    "hybrid": hybrid,
    **{name: partial(_associate, formula) for name, formula in ASSOCIATIONS.items()},
    "frequency": lambda terms: terms.frequency.astype(np.float64),
    "keyness": keyness,
}


def check_measure(name: str, single_words: bool) -> None:
    if single_words and name in ASSOCIATIONS:
        others = ", ".join(other for other in MEASURES if other not in ASSOCIATIONS)
        raise InputError(f"{name} compares the words of a phrase, so it can't rank single words; these can: {others}")
