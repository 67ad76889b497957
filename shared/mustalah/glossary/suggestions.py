"""Likely merges: names that sound alike, keep the same company, and seldom share a document."""

from collections import defaultdict
from collections.abc import Iterator
from math import sqrt

import numpy as np

from mustalah.columns import Array
from mustalah.glossary.shapes import Suggestion
from mustalah.glossary.transliterations import find_alike
from mustalah.store.counts import Tally, most_frequent
from mustalah.store.rows import FIRST, NAME, SPAN_BITS, SPOT_BITS
from mustalah.store.spelling import Spelling, name_terms, spell
from mustalah.store.view import View
from mustalah.text.letters import fold

_WORDS, _PHRASES = 40_000, 20_000
_LEAST_LIKENESS, _LEAST_SCORE = 0.3, 0.12
# A name's company is the words within so many tokens of its first mention, in a sample of so many documents.
_REACH, _SAMPLE = 3, 100


def suggest_merges(view: View, top: int) -> list[Suggestion]:
    """The best first. Each name is suggested once, with the commoner spelling that suits it best."""
    tally = _names(most_frequent(view, "words", _WORDS)) + _names(most_frequent(view, "phrases", _PHRASES))
    documents, forms = tally.total("documents"), spell(view, tally.forms, tally.bounds[:-1])
    pairs = list(_pairs(view, forms, np.argsort(-documents, kind="stable").tolist()))
    company, docs = _company(view, tally.keys[list({row for pair in pairs for row in pair[:2]})])
    best: dict[int, tuple[float, int]] = {}
    for into, row, sound in pairs:
        first, second = int(tally.keys[into]), int(tally.keys[row])
        shared = sum(weight * company[first].get(word, 0) for word, weight in company[second].items())
        together = len(docs[first] & docs[second]) / min(len(docs[first]), len(docs[second]))
        score = sound * np.interp(shared, (0, 0.4), (0.15, 1)) * (1 - together / 2)
        if score >= _LEAST_SCORE:
            # Of two likely merges, the one that mends more documents is worth more.
            reach = np.log1p(documents[[into, row]]).sum() / (2 * np.log1p(documents.max()))
            best[row] = max(best.get(row, (0, 0)), (round(float(score * reach), 3), into))
    chosen = sorted(best, key=lambda row: (-best[row][0], forms[row].key))[:top]
    named = sorted({*chosen, *(best[row][1] for row in chosen)})
    texts = {row: text for row, (text, _) in zip(named, name_terms(view, tally, np.array(named, int)), strict=True)}
    return [
        Suggestion(texts[row], texts[into], score, int(documents[row]), int(documents[into]))
        for row, (score, into) in ((row, best[row]) for row in chosen)
    ]


def _pairs(view: View, forms: list[Spelling], order: list[int]) -> Iterator[tuple[int, int, float]]:
    """The undecided pairs that sound alike, the commoner first, and how little of that can be chance."""
    canonical, apart = view.glossary.aliases.canonical, view.glossary.apart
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


def _names(tally: Tally) -> Tally:
    return tally.only(4 * tally.total("frequency", NAME) > tally.total("frequency"))


def _company(view: View, keys: Array) -> tuple[dict[int, dict[int, float]], dict[int, set[int]]]:
    """For each key: the words around it, as a unit vector in which the rare weigh most, and some of its documents."""
    rows = " UNION ALL ".join(view.occurrences(kind, "key IN (FROM wanted)") for kind in ("phrases", "words"))
    places = view.columns(
        f"""SELECT key, unnest(arg_max(doc << {SPOT_BITS} | spot, hash(doc), {_SAMPLE})) AS place FROM ({rows})
        WHERE marks & {FIRST} > 0 GROUP BY key""",
        wanted={"key": keys},
    )
    docs = defaultdict(set)
    for key, doc in zip(places["key"].tolist(), (places["place"] >> SPOT_BITS).tolist(), strict=True):
        docs[key].add(doc)
    found = view.columns(
        f"""SELECT near.key, word.key AS word, count(*) AS times
        FROM (SELECT key, (place >> {SPAN_BITS}) + step AS token FROM places, range(-{_REACH}, {_REACH + 1}) steps(step)
            WHERE step != 0) AS near
        JOIN {view.occurrences("words")} AS word ON token = (doc << {SPOT_BITS} | spot) >> {SPAN_BITS} GROUP BY ALL""",
        places=places,
    )
    _, words, spread = np.unique(found["word"], return_inverse=True, return_counts=True)
    weights = found["times"] ** 0.75 * np.log((len(keys) + 10) / spread[words])
    company: dict[int, dict[int, float]] = defaultdict(dict)
    for key, word, weight in zip(found["key"].tolist(), words.tolist(), weights.tolist(), strict=True):
        company[key][word] = weight
    for key, own in company.items():
        length = sqrt(sum(weight**2 for weight in own.values()))
        company[key] = {word: weight / length for word, weight in own.items()}
    return company, docs
