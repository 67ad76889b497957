"""A corpus's terms, and its top keyphrases."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain

import numpy as np

from mustalah.answers import Term
from mustalah.columns import Array
from mustalah.glossary.decisions import Glossary
from mustalah.store.commits import Kind
from mustalah.store.counts import KeyCounts, most_frequent
from mustalah.store.spelling import name_terms
from mustalah.store.view import View
from mustalah.terminology.candidates import TermCandidates, apply_glossary
from mustalah.terminology.measures import MEASURES, keyness
from mustalah.terminology.stop_lists import StopRules

MAX_CANDIDATES, _CANDIDATES_PER_TERM = 5_000, 5


def find_terms(
    view: View,
    glossary: Glossary,
    rules: StopRules | None,
    top: int,
    measure: str,
    single_words: bool = False,
    min_frequency: int = 1,
    against: View | None = None,
) -> list[Term]:
    counts = above_threshold(view, "phrases", top)
    if single_words:
        counts += above_threshold(view, "words", top)
    view, counts = apply_glossary(view, glossary, counts, single_words)
    against = against and replace(against, renames=view.renames)
    terms = TermCandidates(view, counts.only(counts.total("frequency") >= min_frequency), rules)
    return best_terms(terms, keyness(terms, against) if against else MEASURES[measure](terms), top)


def find_keyphrases(view: View, glossary: Glossary, rules: StopRules | None, top: int) -> list[Term]:
    """The phrases that are key in most documents. Each one's score is its share of the documents."""
    counts = most_frequent(view, "keyphrases", 2 * top + 200 + len(glossary.rejected))
    terms = TermCandidates(*apply_glossary(view, glossary, counts, single_words=True, keyphrases=True), rules)
    return best_terms(terms, terms.documents / max(view.size[0], 1), top)


def above_threshold(view: View, kind: Kind, top: int) -> KeyCounts:
    """The keys above the lowest frequency threshold that leaves no more than there may be candidates."""
    size = max(MAX_CANDIDATES, _CANDIDATES_PER_TERM * top)
    counts = most_frequent(view, kind, size)
    if len(counts) < size:
        return counts
    above = counts.total("frequency") > counts.total("frequency").min()
    # In a small corpus nearly every phrase occurs once, and some of those must fill the list.
    return counts.only(above) if above.sum() >= 2 * top else counts


def best_terms(terms: TermCandidates, scores: Array, top: int) -> list[Term]:
    scores = scores.round(6)
    best = rank(terms, scores)[: min(top, np.count_nonzero(~np.isnan(scores)))].tolist()
    same_lemmas = defaultdict(list)
    for row in np.argsort(-terms.frequency, kind="stable").tolist():
        same_lemmas[terms.lemmas[row]].append(row)
    related = {row: [other for other in same_lemmas[terms.lemmas[row]] if other != row] for row in best}
    names = name_terms(terms.view, terms.counts, chain(best, *related.values()))
    return [
        Term(
            text=names[row][0],
            key=terms.spellings[row].key,
            score=float(scores[row]),
            frequency=int(terms.frequency[row]),
            documents=int(terms.documents[row]),
            variants=names[row][1],
            related=[names[other][0] for other in related[row]],
        )
        for row in best
    ]


def rank(terms: TermCandidates, scores: Array) -> Array:
    """Best first, and NaN last. Of equal scores, the more frequent, and then the one that more often stands whole."""
    return np.lexsort((terms.counts.keys, -terms.counts.total("wholes"), -terms.frequency, -scores))
