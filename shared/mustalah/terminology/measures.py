"""The measures that rank a pool of candidates."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from mustalah.columns import Array
from mustalah.errors import InputError
from mustalah.keyphrases.knowledge import LOG_STEPS, PHRASE_STATISTICS, Background
from mustalah.store.counts import count
from mustalah.store.selection import Selection
from mustalah.store.view import View
from mustalah.terminology import association
from mustalah.terminology.pool import Pool
from mustalah.terminology.termhood import termhood


def c_value(pool: Pool) -> Array:
    """Frantzi and Ananiadou's. Where single words are ranked too, lengths count one more, or those would score 0."""
    inner, outer = pool.nestings
    containers = np.bincount(inner, minlength=len(pool))
    nested = np.bincount(inner, pool.frequency[outer], len(pool)) / np.maximum(containers, 1)
    scores: Array = np.log2(pool.lengths + (pool.lengths == 1).any()) * (pool.frequency - nested)
    return scores


def hybrid(pool: Pool) -> Array:
    """Koulali and Meziane's: LLR for the bigrams that nothing contains and C-value for the rest, merged by rank."""
    free = pool.lengths == 2
    free[pool.nestings[0]] = False
    scores = np.empty(len(pool))
    for members, values in ((free, _associate(association.log_likelihood, pool)), (~free, c_value(pool))):
        scores[members] = np.sort(values[members]).searchsorted(values[members], "right") / max(members.sum(), 1)
    return scores


def keyness(pool: Pool, against: View | None = None) -> Array:
    """G² of the documents that have a term, here and in a reference.

    That is `against`; or the rest of the corpus, if only a part is selected; or else the bundled background.
    """
    here, whole = pool.view.size[0], pool.view.of(Selection())
    if against is not None:
        there, total = _documents_with(pool, against), against.size[0]
    elif whole.size[0] > here:
        there, total = _documents_with(pool, whole) - pool.documents, whole.size[0] - here
    else:
        there, total = background_documents(pool.tally.keys)
    return association.log_likelihood(pool.documents, pool.documents + there, here, here + total)


def background_documents(keys: Array) -> tuple[Array, int]:
    """In how many of the bundled background's documents each key occurs, and how many it has."""
    background = _background()
    logs = background.phrases.look_up(keys.view(np.uint64))[:, PHRASE_STATISTICS.index("log_documents")]
    return np.minimum(np.expm1(logs / LOG_STEPS), background.documents), background.documents


@cache
def _background() -> Background:
    return Background.load(None)


def _documents_with(pool: Pool, view: View) -> Array:
    keys, single = pool.tally.keys, pool.lengths == 1
    tally = count(view, "phrases", keys[~single])
    return (tally + count(view, "words", keys[single]) if single.any() else tally).look_up("documents", keys)


def _associate(formula: Callable[[Array, Array, Array, float], Array], pool: Pool) -> Array:
    return formula(pool.frequency, *pool.halves, pool.view.size[1])


ASSOCIATIONS = {
    "llr": association.log_likelihood,
    "pmi": association.pmi,
    "t-score": association.t_score,
    "dice": association.dice,
}
MEASURES: dict[str, Callable[[Pool], Array]] = {
    "termhood": termhood,
    "c-value": c_value,
    "hybrid": hybrid,
    **{name: partial(_associate, formula) for name, formula in ASSOCIATIONS.items()},
    "frequency": lambda pool: pool.frequency.astype(np.float64),
    "keyness": keyness,
}


def check_measure(name: str, single_words: bool) -> None:
    if name not in MEASURES:
        raise InputError(f"no measure is named {name!r}; there are: {', '.join(MEASURES)}")
    if single_words and name in ASSOCIATIONS:
        others = ", ".join(other for other in MEASURES if other not in ASSOCIATIONS)
        raise InputError(f"{name} compares the words of a phrase, so it can't rank single words; these can: {others}")
