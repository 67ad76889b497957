"""Ranking by BM25, and plain words as a query."""

import numpy as np
from msgspec.structs import replace

from mustalah.columns import Array
from mustalah.glossary.aliases import Aliases
from mustalah.search.matcher import CompiledQuery
from mustalah.search.matches import StoredMatches
from mustalah.search.patterns import find_pattern, query_tagger
from mustalah.search.queries import LABEL_FIELDS, MAX_CHARACTERS, MAX_CONDITIONS, Condition, Or, QueryError, conditions
from mustalah.store.postings import are_words
from mustalah.tagging.protocol import ADV, NUM, VERB
from mustalah.text.documents import Document

_K1, _B = 1.2, 0.75


def compile_words(text: str, aliases: Aliases, boilerplate: bool) -> CompiledQuery:
    """A query that any of a text's words meets. Function words count only if it has no others."""
    if len(text) > MAX_CHARACTERS:
        raise QueryError(f"a query has at most {MAX_CHARACTERS:,} characters")
    tagged = query_tagger().tag([Document(text)])
    is_word = are_words(tagged.tokens)
    is_content = is_word & ((tagged.tags <= NUM) | (tagged.tags == VERB) | (tagged.tags == ADV))
    words = tagged.tokens.spellings(np.flatnonzero(is_content if is_content.any() else is_word))
    found = tuple(Condition("term", word) for word in dict.fromkeys(words))
    if not 0 < len(found) <= MAX_CONDITIONS:
        raise QueryError(f"with match=any, a query has from 1 to {MAX_CONDITIONS} words")
    return CompiledQuery(Or(found), {one: find_pattern(one, aliases, boilerplate) for one in found})


def score_documents(found: StoredMatches, aliases: Aliases, boilerplate: bool) -> Array:
    """The BM25 of each row: every term that counts for the query adds once by its stems, and once by its lemmas."""
    wanted = (
        one for one, negated in conditions(found.queries[0].query) if not negated and one.field not in LABEL_FIELDS
    )
    terms = dict.fromkeys(form for one in wanted for form in (one, replace(one, is_inflected=True)))
    patterns = {one: find_pattern(one, aliases, boilerplate) for one in terms}
    matches = StoredMatches(found.view, [CompiledQuery(one, patterns) for one in terms])
    size, scores = len(matches.docs), np.zeros(len(matches.docs))
    damping = _K1 * (1 - _B + _B * matches.words / max(matches.words.sum() / max(size, 1), 1))
    for group in matches.matcher.roots:
        (rows,) = np.nonzero(counts := matches.count([group]))
        rarity = np.log1p((size - len(rows) + 0.5) / (len(rows) + 0.5))
        scores[rows] += rarity * counts[rows] * (_K1 + 1) / (counts[rows] + damping[rows])
    return scores
