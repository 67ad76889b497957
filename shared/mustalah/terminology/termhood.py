"""The default measure: how widely a phrase is used, times how much it looks like a complete term or name.

Each kind of evidence is a factor from 0 to 1, so a doubtful phrase sinks and a very common one can outweigh a doubt.
"""

from collections import Counter
from functools import lru_cache

import numpy as np

from mustalah.columns import Array
from mustalah.lexicon.word_classes import NAME_HEADS
from mustalah.store.edges import NEXT_WORD
from mustalah.store.rows import APPOSITION, COMPOUND, DEFINITE, ENDS_IN_ADJECTIVE, KEPT, NAME, STARTS_WITH_NAME
from mustalah.terminology.candidates import TermCandidates
from mustalah.terminology.wording import DOUBTFUL, SELDOM, Wording

_LEAST = 0.02
_NISBA_ENDINGS = ("ي", "يه", "يين", "يون", "يات")
_weigh = lru_cache(maxsize=50_000)(Wording.weight)


def termhood(terms: TermCandidates) -> Array:
    """The score of each candidate. What can never be a term gets NaN, and is not listed."""
    weights = quality(terms)
    return np.where(weights > 0, np.sqrt(terms.frequency * terms.documents) * weights, np.nan)


def quality(terms: TermCandidates) -> Array:
    """How like a term each is, from 0 to 1. A phrase that the user kept, exempted whole or merged has 1."""
    listed = (terms.share(KEPT) > 0) | (
        (terms.lengths > 1) & (terms.lengths == [len(places) for places in terms.exempt])
    )
    return np.where(listed | terms.is_merged, 1, np.prod(list(_factors(terms).values()), axis=0))


def _factors(terms: TermCandidates) -> dict[str, Array]:
    """Each kind of evidence, by name."""

    def share(total: str) -> Array:
        # Half an occurrence is added on each side, as a few say little.
        shares: Array = (terms.counts.total(total) + 0.5) / (terms.frequency + 1)
        return shares

    is_phrase = terms.lengths > 1
    has_name, starts_with_name, ends_in_adjective = (
        terms.share(flag) > 0.5 for flag in (NAME, STARTS_WITH_NAME, ENDS_IN_ADJECTIVE)
    )
    is_personal = starts_with_name & ~ends_in_adjective
    starts = np.where(is_personal, _ramp(share("free_starts"), 0.3, 0.7), _ramp(share("free_starts"), 0.03, 0.15))
    return {
        "closed": _ramp(1 - share("open_ends"), 0.15, 0.6),
        "ends": np.where(is_phrase, _ramp(share("free_ends"), 0.1, 0.4), 1),
        "starts": np.where(is_phrase, starts, 1),
        "variety": _ramp(1 - _predictability(terms), 0.35, 0.7),
        "independence": _independence(terms),
        "head": _headedness(terms, starts_with_name & ends_in_adjective),
        "freedom": _idiom_penalty(terms),
        "shape": (1 - (1 - _LEAST) * terms.share(APPOSITION)) * (1 - (1 - SELDOM) * terms.share(COMPOUND)),
        "naming": np.where(has_name, 1, _naming(terms, ends_in_adjective)),
        "wording": _wordings(terms, has_name, starts_with_name, ends_in_adjective),
    }


def _ramp(values: Array, low: float, high: float) -> Array:
    return np.interp(values, (0, low, high), (0.1 * _LEAST, _LEAST, 1))


def _predictability(terms: TermCandidates) -> Array:
    """The chance that two occurrences are followed by the same word, as رضي الله is by عنه."""
    followed = terms.counts.total("followed").astype(np.float64)
    agreement = np.mean([(2 * terms.counts.total(bit) - followed) ** 2 for bit in NEXT_WORD], axis=0)
    chances: Array = (agreement - followed) / (terms.frequency * (terms.frequency - 1.0) + 10)
    return chances


def _independence(terms: TermCandidates) -> Array:
    """Low for a piece of one longer phrase, and lower than 1 for a commoner term with a noun put before it."""
    inner, outer = terms.nestings
    absorbed = np.zeros(len(terms))
    np.maximum.at(absorbed, inner, terms.frequency[outer] / (terms.frequency[inner] + 1))
    tails = [
        terms.rows.get(key[1:], row) if len(key) > 2 and key[0] not in NAME_HEADS else row
        for row, key in enumerate(terms.words)
    ]
    # A tail of three words or more is surely the term itself.
    excess = (terms.frequency[tails] / terms.frequency) ** np.where(terms.lengths > 3, 2.5, 1)
    scores: Array = _ramp(1 - absorbed, 0.1, 0.5) * np.interp(excess, (2, 5), (1, DOUBTFUL))
    return scores


def _headedness(terms: TermCandidates, may_be_headless: Array) -> Array:
    """Low for a name and an adjective that are often the rest of a body's name, as دبي الإسلامي is of a bank's."""
    headed = np.zeros(len(terms))
    for key, frequency in zip(terms.words, terms.frequency.tolist(), strict=True):
        if key[0] in NAME_HEADS and len(key) > 2 and (tail := terms.rows.get(key[1:])) is not None:
            headed[tail] += frequency
    scores: Array = np.interp(may_be_headless * headed / terms.frequency, (0.1, 0.25), (1, 0.5 * SELDOM))
    return scores


def _idiom_penalty(terms: TermCandidates) -> Array:
    """Low for an idiom that nearly always has the preposition ب on it, as in بإذن الله."""
    commonest = terms.counts.forms["frequency"][terms.counts.bounds[:-1]] / (terms.frequency + 1)
    bound = [
        form.written != form.text and form.written[0] == "ب" and key[0] not in NAME_HEADS
        for form, key in zip(terms.spellings, terms.words, strict=True)
    ]
    scores: Array = np.interp(commonest * bound, (0.55, 0.75), (1, SELDOM))
    return scores


def _naming(terms: TermCandidates, ends_in_adjective: Array) -> Array:
    """Whether a phrase of common words names a kind of thing, or only describes one.

    A term takes the article, and a text that uses it tends to use it again. Its adjective is a relational one
    (الأسواق المالية), or else one that goes with few other nouns (الأمم المتحدة).
    """
    uses: Counter[str] = Counter()
    for key, frequency in zip(terms.words, terms.frequency.tolist(), strict=True):
        uses[key[-1]] += frequency * (len(key) == 2)
    adjective_share = terms.frequency / np.maximum([uses[key[-1]] for key in terms.words], terms.frequency)
    descriptive = ends_in_adjective & np.array([not key[-1].endswith(_NISBA_ENDINGS) for key in terms.words], np.bool_)
    scores: Array = (
        np.interp(terms.share(DEFINITE), (0, 0.3), (DOUBTFUL, 1))
        * np.interp((terms.frequency + 3) / (terms.documents + 2), (1.03, 1.25), (DOUBTFUL, 1))
        * np.where(descriptive, np.interp(adjective_share, (0.1, 0.35), (DOUBTFUL, 1)), 1)
    )
    return scores


def _wordings(terms: TermCandidates, *tagged: Array) -> Array:
    keys = [
        tuple("" if place in exempt else word for place, word in enumerate(key)) if exempt else key
        for key, exempt in zip(terms.words, terms.exempt, strict=True)
    ]
    texts = [spelling.text for spelling in terms.spellings]
    return np.array([*map(_weigh, map(Wording, keys, texts, *(flags.tolist() for flags in tagged)))])
