"""How common keys are in the bundled news background."""

from functools import cache

import numpy as np

from mustalah.columns import Array
from mustalah.keyphrases.knowledge import LOG_STEPS, PHRASE_STATISTICS, Background


def background_documents(keys: Array) -> tuple[Array, int]:
    """In how many of the bundled background's documents each key occurs, and how many it has."""
    background = _background()
    logs = background.phrases.look_up(keys.view(np.uint64))[:, PHRASE_STATISTICS.index("log_documents")]
    return np.minimum(np.expm1(logs / LOG_STEPS), background.documents), background.documents


@cache
def _background() -> Background:
    return Background.load(None)
