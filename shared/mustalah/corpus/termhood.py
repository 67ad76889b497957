"""The default measure: how widely a phrase is used, times how likely it is to be a complete term or name."""

import numpy as np

from mustalah.columns import Array
from mustalah.corpus import word_classes as classes
from mustalah.corpus.pool import Pool
from mustalah.corpus.rows import APPOSITION, COMPOUND, KEPT


def termhood(pool: Pool) -> Array:
    scores: Array = np.sqrt(pool.frequency * pool.documents) * quality(pool)
    return scores


def quality(pool: Pool) -> Array:
    """From 0 to 1. A phrase that the user listed to keep has 1."""
    wording = np.array([_wording(key, exempt) for key, exempt in zip(pool.words, pool.exempt, strict=True)])
    shape = (1 - 0.95 * pool.share(APPOSITION)) * (1 - 0.8 * pool.share(COMPOUND))
    return np.where(pool.share(KEPT) > 0, 1, _completeness(pool) * shape * wording)


def _completeness(pool: Pool) -> Array:
    closed_end = 1 - pool.tally.total("open_ends") / (pool.frequency + 0.5)
    closed_start = 1 - pool.tally.total("open_starts") / (pool.frequency + 0.5)
    inner, outer = pool.nestings
    absorbed = np.zeros(len(pool))
    np.maximum.at(absorbed, inner, pool.frequency[outer] / (pool.frequency[inner] + 1))
    product: Array = _ramp(closed_end, 0.15, 0.7) * _ramp(closed_start, 0.02, 0.3) * _ramp(1 - absorbed, 0.1, 0.5)
    return product


def _ramp(values: Array, low: float, high: float) -> Array:
    return np.interp(values, (0, low, high), (0.001, 0.02, 1))


def _wording(key: tuple[str, ...], exempt: frozenset[int]) -> float:
    words = ["" if place in exempt else word for place, word in enumerate(key)]
    head, last = words[0], words[-1]
    ordinary = (
        any(word in classes.DEICTICS or word in classes.CALENDAR for word in words)
        or head in classes.LIGHT_HEADS
        or last in classes.EVALUATIVES
        or last in classes.NAME_LINKS
        or last in classes.TITLES
        or (last in classes.TIME_UNITS and last != "عام")
        or head in classes.PATRONYMICS
        or head in classes.TITLES
        or (last in classes.ORDINALS and len(words) <= 2)
        or last[:1].isdigit()
    )
    return 0.02 if ordinary else 0.2 if head in classes.CONTAINERS or head in classes.TIME_UNITS else 1
