"""How much a story's articles have in common besides a name."""

import numpy as np

from mustalah.columns import Array
from mustalah.stories.profiles import FULL_WEIGHT, KEY_SHIFT, WORDS

_NAME_WORDS = 2


def cohesion(profiles: Array) -> float:
    """The mean similarity of the words of two or more articles, less the two words that add most to it.

    A town's news of the day shares the town's name and no more, whereas an event's articles share many words.
    """
    entries = profiles["entries"][:, :WORDS].ravel()
    words, weights = np.unique(entries >> KEY_SHIFT, return_inverse=True)[1], (entries & FULL_WEIGHT) / FULL_WEIGHT
    products = np.sort(np.bincount(words, weights) ** 2 - np.bincount(words, weights**2))
    return float(products[:-_NAME_WORDS].sum()) / (len(profiles) * (len(profiles) - 1))
