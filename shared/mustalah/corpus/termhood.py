"""The default measure: how widely a phrase is used, times how much it looks like a complete term or name.

Each kind of evidence is a factor from 0 to 1, so a doubtful phrase sinks and a very common one can outweigh a doubt.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from mustalah.columns import Array
from mustalah.corpus import word_classes as classes
from mustalah.corpus.edges import NEXT_WORD
from mustalah.corpus.pool import Pool
from mustalah.corpus.rows import APPOSITION, COMPOUND, DEFINITE, ENDS_IN_ADJECTIVE, KEPT, NAME, STARTS_WITH_NAME
from mustalah.text.letters import fold

_NEVER, _SELDOM, _DOUBTFUL = 0.02, 0.1, 0.3
_DATE_WORDS = classes.TIME_UNITS | classes.CALENDAR | classes.NUMERALS
_NISBA_ENDINGS = ("ي", "يه", "يين", "يون", "يات")


class _Kinds(NamedTuple):
    """What the tagger made of most of each candidate's occurrences."""

    has_name: Array
    starts_with_name: Array
    ends_in_adjective: Array


def termhood(pool: Pool) -> Array:
    scores: Array = np.sqrt(pool.frequency * pool.documents) * quality(pool)
    return scores


def quality(pool: Pool) -> Array:
    """From 0 to 1. A phrase that the user listed to keep, or exempted whole, has 1."""
    listed = (pool.share(KEPT) > 0) | ((pool.lengths > 1) & (pool.lengths == [len(places) for places in pool.exempt]))
    return np.where(listed, 1, np.prod(list(factors(pool).values()), axis=0))


def factors(pool: Pool) -> dict[str, Array]:
    """Each kind of evidence, by name."""

    def share(total: str) -> Array:
        # Half an occurrence is added on each side, as a few say little.
        shares: Array = (pool.tally.total(total) + 0.5) / (pool.frequency + 1)
        return shares

    is_phrase = pool.lengths > 1
    kinds = _Kinds(*((pool.share(flag) > 0.5) for flag in (NAME, STARTS_WITH_NAME, ENDS_IN_ADJECTIVE)))
    is_personal = kinds.starts_with_name & ~kinds.ends_in_adjective
    starts = np.where(is_personal, _ramp(share("free_starts"), 0.3, 0.7), _ramp(share("free_starts"), 0.03, 0.15))
    return {
        "closed": _ramp(1 - share("open_ends"), 0.15, 0.6),
        "ends": np.where(is_phrase, _ramp(share("free_ends"), 0.1, 0.4), 1),
        "starts": np.where(is_phrase, starts, 1),
        "variety": _ramp(1 - _predictability(pool), 0.35, 0.7),
        "independence": _independence(pool),
        "shape": (1 - (1 - _NEVER) * pool.share(APPOSITION)) * (1 - (1 - _SELDOM) * pool.share(COMPOUND)),
        "naming": np.where(kinds.has_name, 1, _naming(pool, kinds.ends_in_adjective)),
        "wording": np.array([_wording(pool, row, *kind) for row, kind in enumerate(zip(*kinds, strict=True))]),
    }


def _ramp(values: Array, low: float, high: float) -> Array:
    return np.interp(values, (0, low, high), (0.1 * _NEVER, _NEVER, 1))


def _predictability(pool: Pool) -> Array:
    """The chance that two occurrences are followed by the same word, as رضي الله is by عنه."""
    followed = pool.tally.total("followed").astype(np.float64)
    agreement = np.mean([(2 * pool.tally.total(bit) - followed) ** 2 for bit in NEXT_WORD], axis=0)
    chances: Array = (agreement - followed) / (pool.frequency * (pool.frequency - 1.0) + 10)
    return chances


def _independence(pool: Pool) -> Array:
    """Low for a piece of one longer phrase, and lower than 1 for a commoner term with a noun put before it."""
    inner, outer = pool.nestings
    absorbed = np.zeros(len(pool))
    np.maximum.at(absorbed, inner, pool.frequency[outer] / (pool.frequency[inner] + 1))
    tails = np.array([pool.rows.get(key[1:], row) if len(key) > 2 else row for row, key in enumerate(pool.words)], int)
    scores: Array = _ramp(1 - absorbed, 0.1, 0.5) * np.interp(pool.frequency[tails] / pool.frequency, (2, 5), (1, 0.4))
    return scores


def _naming(pool: Pool, ends_in_adjective: Array) -> Array:
    """Whether a phrase of common words names a kind of thing, or only describes one.

    A term takes the article, and a text that uses it tends to use it again. Its adjective is a relational one
    (الأسواق المالية), or else one that goes with few other nouns (الأمم المتحدة).
    """
    uses: Counter[str] = Counter()
    for key, frequency in zip(pool.words, pool.frequency.tolist(), strict=True):
        uses[key[-1]] += frequency * (len(key) == 2)
    loyalty = pool.frequency / np.maximum([uses[key[-1]] for key in pool.words], pool.frequency)
    descriptive = ends_in_adjective & np.array([not key[-1].endswith(_NISBA_ENDINGS) for key in pool.words], np.bool_)
    scores: Array = (
        np.interp(pool.share(DEFINITE), (0, 0.3), (_DOUBTFUL, 1))
        * np.interp((pool.frequency + 3) / (pool.documents + 2), (1.03, 1.25), (_DOUBTFUL, 1))
        * np.where(descriptive, np.interp(loyalty, (0.1, 0.35), (_DOUBTFUL, 1)), 1)
    )
    return scores


def _wording(pool: Pool, row: int, has_name: bool, starts_with_name: bool, ends_in_adjective: bool) -> float:
    """What the classes of a phrase's words say. An exempt word is of no class."""
    exempt, text = pool.exempt[row], pool.spellings[row].text
    words = ["" if place in exempt else word for place, word in enumerate(pool.words[row])]
    head, last = words[0], words[-1]
    written_head, written_last = head and text.partition(" ")[0], last and text.rpartition(" ")[2]
    numbers = [word[:1].isdigit() for word in words]
    if (
        all(number or word in _DATE_WORDS for word, number in zip(words, numbers, strict=True))
        or not classes.DEICTICS.isdisjoint(words[1:])
        or (head in classes.LIGHT_HEADS and not (has_name and ends_in_adjective))
        or (ends_in_adjective and last in classes.EVALUATIVES)
        or (last in classes.NUMERALS and len(words) <= 2)
        # A definite noun and an indefinite adjective are a clause: الله غفور.
        or (
            ends_in_adjective
            and text.startswith("ال")
            and last
            and not written_last.startswith("ال")
            and "-" not in text
        )
        or last in classes.NAME_LINKS
        or (head in classes.NEVER_HEADS and len(words) > 1)
        or head in classes.HONORIFICS
        or (has_name and fold(written_head) in classes.TITLES)
    ):
        return _NEVER
    if (
        (any(numbers[:-1]) and last not in classes.CALENDAR and "-" not in text)
        or (last in classes.TIME_UNITS and not ends_in_adjective)
        or ((starts_with_name or (has_name and len(words) > 2)) and last in classes.NATIONALITIES)
        or (head in classes.NAME_PARTS and len(words) == 2)
        or any(
            word in classes.UNITS and fold(form) == word for word, form in ((head, written_head), (last, written_last))
        )
    ):
        return _SELDOM
    takes_anything = head in classes.CONTAINERS or head in classes.SUPPORT_NOUNS
    if (
        (numbers[-1] and "-" not in text)
        or (takes_anything and not text.startswith("ال") and len(words) > 1)
        or (fold(written_last) in classes.ANAPHORS and len(words) > 1)
    ):
        return _DOUBTFUL
    return 1
