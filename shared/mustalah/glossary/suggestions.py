"""Likely merges: names that sound alike, occur among the same words, and seldom share a document."""

from collections import defaultdict
from collections.abc import Iterator
from math import sqrt

import numpy as np

from mustalah.columns import Array
from mustalah.glossary.decisions import Glossary
from mustalah.glossary.shapes import Suggestion
from mustalah.glossary.transliterations import find_alike
from mustalah.store.counts import KeyCounts, most_frequent
from mustalah.store.forms import WrittenForm
from mustalah.store.occurrences import sample_contexts
from mustalah.store.rows import NAME
from mustalah.store.spelling import name_terms, spell
from mustalah.store.view import View
from mustalah.text.letters import fold

# Of a larger corpus only the latest documents are searched, which bounds the time.
SEARCHED_WORDS = 10_000_000

_WORDS, _PHRASES = 40_000, 20_000
_LEAST_LIKENESS, _LEAST_SCORE = 0.3, 0.12
# A name's context is the words within so many tokens of its first mention, in a sample of so many documents.
_REACH, _SAMPLE = 3, 100


def suggest_merges(view: View, glossary: Glossary, top: int) -> list[Suggestion]:
    """Suggest merges, the best first. Each name comes once, with the commoner spelling that suits it best."""
    counts = _only_names(most_frequent(view, "words", _WORDS)) + _only_names(
        most_frequent(view, "phrases", _PHRASES).without_fragments()
    )
    documents, forms = counts.total("documents"), spell(view, counts.forms, counts.bounds[:-1])
    pairs = list(_pairs(glossary, forms, np.argsort(-documents, kind="stable").tolist()))
    contexts, docs = _contexts(view, counts.keys[list({row for pair in pairs for row in pair[:2]})])
    best: dict[int, tuple[float, int]] = {}
    for into, row, sound in pairs:
        first, second = int(counts.keys[into]), int(counts.keys[row])
        shared = sum(weight * contexts[first].get(word, 0) for word, weight in contexts[second].items())
        together = len(docs[first] & docs[second]) / min(len(docs[first]), len(docs[second]))
        score = sound * np.interp(shared, (0, 0.4), (0.15, 1)) * (1 - together / 2)
        if score >= _LEAST_SCORE:
            # Of two likely merges, the one that joins more documents is worth more.
            reach = np.log1p(documents[[into, row]]).sum() / (2 * np.log1p(documents.max()))
            best[row] = max(best.get(row, (0, 0)), (round(float(score * reach), 3), into))
    chosen = sorted(best, key=lambda row: (-best[row][0], forms[row].key))[:top]
    names = name_terms(view, counts, [*chosen, *(best[row][1] for row in chosen)])
    return [
        Suggestion(names[row][0], names[into][0], score, int(documents[row]), int(documents[into]))
        for row, (score, into) in ((row, best[row]) for row in chosen)
    ]


def _pairs(glossary: Glossary, forms: list[WrittenForm], order: list[int]) -> Iterator[tuple[int, int, float]]:
    """The undecided pairs that sound alike, the commoner first, and how little of that can be chance."""
    canonical, apart = glossary.aliases.canonical, glossary.apart
    texts = [fold(forms[row].text).removeprefix("ال") if " " in forms[row].key else forms[row].key for row in order]
    for first, second, likeness in find_alike(texts, _LEAST_LIKENESS):
        one, other = forms[order[first]], forms[order[second]]
        phrases = (" " in one.key) + (" " in other.key)
        # A phrase takes part only as a word written in two: عبد الله.
        if phrases == 2 or (phrases and likeness < 1) or canonical(one.key) == canonical(other.key):
            continue
        if (min(one.key, other.key), max(one.key, other.key)) not in apart:
            length = np.interp(min(len(one.key), len(other.key)), (2, 3, 4, 6), (0.05, 0.3, 0.8, 1))
            agreement = 1 if one.text.startswith("ال") == other.text.startswith("ال") else 0.4
            yield order[first], order[second], likeness * float(length) * agreement


def _only_names(counts: KeyCounts) -> KeyCounts:
    return counts.only(4 * counts.total("frequency", NAME) > counts.total("frequency"))


def _contexts(view: View, keys: Array) -> tuple[dict[int, dict[int, float]], dict[int, set[int]]]:
    """For each key: the words around it, as a unit vector in which the rare weigh most, and some of its documents."""
    docs, found = sample_contexts(view, keys, _SAMPLE, _REACH)
    _, words, spread = np.unique(found["word"], return_inverse=True, return_counts=True)
    weights = found["times"] ** 0.75 * np.log((len(keys) + 10) / spread[words])
    contexts: dict[int, dict[int, float]] = defaultdict(dict)
    for key, word, weight in zip(found["key"].tolist(), words.tolist(), weights.tolist(), strict=True):
        contexts[key][word] = weight
    for key, own in contexts.items():
        length = sqrt(sum(weight**2 for weight in own.values()))
        contexts[key] = {word: weight / length for word, weight in own.items()}
    return contexts, docs
