"""A corpus's terms, and its top keyphrases."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from msgspec.structs import asdict

from mustalah.answers import MAX_TOP, CorpusKeyphrase, Term, TermKind
from mustalah.candidates.matching import possible_keys
from mustalah.columns import Array
from mustalah.glossary.decisions import Glossary
from mustalah.glossary.readings import listed_keys
from mustalah.glossary.shapes import GlossaryEntry
from mustalah.store.commits import Kind
from mustalah.store.counts import KeyCounts, count, frequent_with_flag, most_frequent
from mustalah.store.forms import WrittenForm
from mustalah.store.renames import keys_by_kind, signed_keys
from mustalah.store.rows import WRITTEN_APART
from mustalah.store.spelling import name_terms
from mustalah.store.view import View
from mustalah.terminology.candidates import TermCandidates, apply_glossary
from mustalah.terminology.measures import MEASURES, keyness
from mustalah.terminology.model import TermModel
from mustalah.terminology.stop_lists import StopRules
from mustalah.terminology.termhood import RatedCandidates
from mustalah.text.letters import fold, has_arabic
from mustalah.text.tokens import clean_words

MAX_CANDIDATES, _CANDIDATES_PER_TERM = 5_000, 5
# These don't take a key apart, so they can rank a compound name, which is one word in its key.
_OF_WHOLE_KEYS = ("termhood", "frequency", "keyness")


def find_terms(
    view: View,
    glossary: Glossary,
    rules: StopRules | None,
    model: TermModel,
    top: int,
    measure: str,
    single_words: bool = False,
    min_frequency: int = 1,
    against: View | None = None,
    kind: TermKind | None = None,
    search: str | None = None,
    undecided: bool = False,
    only_arabic: bool = False,
) -> list[Term]:
    decided = _decided_keys(glossary) if undecided else set()
    counts = count_candidates(view, min((2 if kind else 1) * top + len(decided), MAX_TOP), single_words, measure)
    view, counts = apply_glossary(view, glossary, counts, single_words)
    against = against and replace(against, renames=view.renames)
    terms = RatedCandidates(view, counts.only(counts.total("frequency") >= min_frequency), rules, model)
    scores = keyness(terms, against) if against else MEASURES[measure](terms)
    scores = np.where(np.isin(terms.counts.keys, signed_keys([*decided])), np.nan, scores)
    scores = _searched(terms, scores, glossary, search)
    if only_arabic:
        scores = np.where([has_arabic(form.text) for form in terms.spellings], scores, np.nan)
    return best_terms(terms, np.where(terms.is_name == (kind == "name"), scores, np.nan) if kind else scores, top)


def recount_terms(
    view: View,
    glossary: Glossary,
    rules: StopRules | None,
    model: TermModel,
    given: Sequence[Term],
    min_frequency: int,
    kind: TermKind | None,
    search: str | None,
    undecided: bool,
) -> list[Term]:
    """Those of some terms that pass the filters, with the store's counts if it has any. Names come last."""
    decided = _decided_keys(glossary) if undecided else set(glossary.rejected)
    kept = {one.key: one for one in given if one.key not in decided and not (rules and rules.apply(one.key.split())[0])}
    if not kept:
        return []
    parts = [count(view, table, keys) for table, keys in keys_by_kind([*kept]).items()]
    view, counts = apply_glossary(view, glossary, sum(parts[1:], parts[0]), single_words=True, also=[*kept])
    terms = RatedCandidates(view, counts.only(np.isin(counts.keys, signed_keys([*kept]))), None, model)
    kept |= {one.key: one for one in best_terms(terms, np.zeros(len(terms)), len(terms))}
    holds = _holding(glossary, search)
    found = [one for one in kept.values() if one.frequency >= min_frequency and kind in (None, one.kind)]
    return sorted((one for one in found if holds(one)), key=lambda one: (one.kind == "name", -one.frequency))


def glossary_by_key(glossary: Glossary) -> dict[str, GlossaryEntry]:
    """Each entry under every key that its term may have in a list."""
    entries = glossary.entries()
    likely = {glossary.aliases.canonical(key): entry for entry in entries for key in glossary.readings(entry.key)}
    return likely | {entry.key: entry for entry in entries}


def _decided_keys(glossary: Glossary) -> set[str]:
    return {key for key, entry in glossary_by_key(glossary).items() if entry.status != "undecided"}


def find_keyphrases(
    view: View, glossary: Glossary, rules: StopRules | None, model: TermModel, top: int, search: str | None = None
) -> list[CorpusKeyphrase]:
    """The phrases that are key in most documents. Each one's score is the share of the documents in which it is."""
    keyed = most_frequent(view, "keyphrases", 2 * top + 200 + len(glossary.rejected))
    view, keyed = apply_glossary(view, glossary, keyed, single_words=True, keyphrases=True)
    allowed = TermCandidates(view, keyed, rules)
    keys, is_word = allowed.counts.keys, allowed.lengths == 1
    terms = RatedCandidates(
        view, count(view, "phrases", keys[~is_word]) + count(view, "words", keys[is_word]), None, model
    )
    shares = keyed.look_up("documents", terms.counts.keys) / max(view.size[0], 1)
    best = best_terms(terms, _searched(terms, shares, glossary, search), top)
    documents = keyed.look_up("documents", signed_keys([term.key for term in best])).tolist()
    return [CorpusKeyphrase(**asdict(term), key_documents=own) for term, own in zip(best, documents, strict=True)]


def _searched(terms: TermCandidates, scores: Array, glossary: Glossary, search: str | None) -> Array:
    """The scores, with NaN for each term that doesn't hold the text."""
    return np.where([*map(_holding(glossary, search), terms.spellings)], scores, np.nan) if search else scores


def _holding(glossary: Glossary, search: str | None) -> Callable[[WrittenForm | Term], bool]:
    """Whether a term holds a text, in any written form or merged spelling."""
    search = (search or "").strip()
    if not (sought := fold(" ".join(clean_words(search)))):
        return lambda _: not search
    parts = {f" {glossary.aliases.canonical(key)}" for key in listed_keys(search)}
    whole = set(map(glossary.aliases.canonical, possible_keys(search)))
    return lambda form: sought in fold(form.text) or form.key in whole or any(part in f" {form.key}" for part in parts)


def count_candidates(view: View, top: int, single_words: bool, measure: str = "termhood") -> KeyCounts:
    counts = _above_threshold(view, "phrases", top).without_fragments()
    if single_words:
        return counts + _above_threshold(view, "words", top)
    if measure in _OF_WHOLE_KEYS:
        least = int(counts.total("frequency").min()) if len(counts) >= 2 * top else 1
        return counts + frequent_with_flag(view, "words", WRITTEN_APART, least)
    return counts


def _above_threshold(view: View, kind: Kind, top: int) -> KeyCounts:
    """The keys above the lowest frequency threshold that leaves no more than there may be candidates."""
    size = max(MAX_CANDIDATES, _CANDIDATES_PER_TERM * top)
    counts = most_frequent(view, kind, size)
    if len(counts) < size:
        return counts
    above = counts.total("frequency") > counts.total("frequency").min()
    # In a small corpus nearly every phrase occurs once, and some of those must fill the list.
    return counts.only(above) if above.sum() >= 2 * top else counts


def best_terms(terms: RatedCandidates, scores: Array, top: int) -> list[Term]:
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
            kind="name" if terms.is_name[row] else "term",
        )
        for row in best
    ]


def rank(terms: TermCandidates, scores: Array) -> Array:
    """Best first, and NaN last. Of equal scores, the more frequent, and then the one that more often stands whole."""
    return np.lexsort((terms.counts.keys, -terms.counts.total("wholes"), -terms.frequency, -scores))
