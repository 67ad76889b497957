"""A corpus's terms, and its top keyphrases."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from mustalah.answers import Term
from mustalah.columns import Array
from mustalah.store.commits import Kind
from mustalah.store.counts import Tally, most_frequent
from mustalah.store.spelling import name_terms
from mustalah.store.view import View
from mustalah.terminology.glossary_counts import apply_glossary
from mustalah.terminology.measures import MEASURES, keyness
from mustalah.terminology.pool import Pool
from mustalah.terminology.stop_lists import StopRules

POOL_SIZE, _POOL_PER_TERM = 5_000, 5


def find_terms(
    view: View,
    rules: StopRules | None,
    top: int,
    measure: str,
    single_words: bool = False,
    min_frequency: int = 1,
    against: View | None = None,
) -> list[Term]:
    tally = above_threshold(view, "phrases", top)
    if single_words:
        tally += above_threshold(view, "words", top)
    view, tally = apply_glossary(view, tally, single_words)
    against = against and replace(against, renames=view.renames)
    pool = Pool(view, tally.only(tally.total("frequency") >= min_frequency), rules)
    return best_terms(pool, keyness(pool, against) if against else MEASURES[measure](pool), top)


def find_keyphrases(view: View, rules: StopRules | None, top: int) -> list[Term]:
    """The phrases that are key in most documents. Each one's score is its share of the documents."""
    tally = most_frequent(view, "keyphrases", 2 * top + 200 + len(view.glossary.rejected))
    pool = Pool(*apply_glossary(view, tally, single_words=True, keyphrases=True), rules)
    return best_terms(pool, pool.documents / max(view.size[0], 1), top)


def above_threshold(view: View, kind: Kind, top: int) -> Tally:
    """The keys above the lowest frequency threshold that leaves a pool's worth of them."""
    size = max(POOL_SIZE, _POOL_PER_TERM * top)
    tally = most_frequent(view, kind, size)
    if len(tally) < size:
        return tally
    above = tally.total("frequency") > tally.total("frequency").min()
    # In a small corpus nearly every phrase occurs once, and some of those must fill the list.
    return tally.only(above) if above.sum() >= 2 * top else tally


def best_terms(pool: Pool, scores: Array, top: int) -> list[Term]:
    scores = scores.round(6)
    best = rank(pool, scores)[: min(top, np.count_nonzero(~np.isnan(scores)))].tolist()
    families = defaultdict(list)
    for row in np.argsort(-pool.frequency, kind="stable").tolist():
        families[pool.lemmas[row]].append(row)
    relatives = {row: [other for other in families[pool.lemmas[row]] if other != row] for row in best}
    named = sorted({*best, *(other for others in relatives.values() for other in others)})
    names = dict(zip(named, name_terms(pool.view, pool.tally, np.array(named, np.int64)), strict=True))
    return [
        Term(
            text=names[row][0],
            key=pool.spellings[row].key,
            score=float(scores[row]),
            frequency=int(pool.frequency[row]),
            documents=int(pool.documents[row]),
            variants=names[row][1],
            related=[names[other][0] for other in relatives[row]],
        )
        for row in best
    ]


def rank(pool: Pool, scores: Array) -> Array:
    """Best first, and NaN last. Of equal scores, the more frequent, and then the one that more often stands whole."""
    return np.lexsort((pool.tally.keys, -pool.tally.total("wholes"), -pool.frequency, -scores))
