"""What a first recogniser finds in untagged text, for a second to use."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, Floats, ranges
from mustalah.entities.mentions import lift_mentions
from mustalah.entities.network import TYPES
from mustalah.entities.recogniser import Recogniser
from mustalah.entities.words import Words
from mustalah.tagging.protocol import Tagged

# A word of a name is all of it, its first, an inner one or its last.
PARTS = 4 * TYPES
_BRACKET = ord("(")


class Harvest(NamedTuple):
    mentions: Counter[tuple[str, int]]  # By text and type.
    glosses: Counter[tuple[str, str, int]]  # A name, the one in brackets after it, and their type.
    parts: Array  # For each row of the word table, its uses as each part of a name.

    def shares(self, counts: Array) -> Floats:
        """The root of each word's share of uses as each part."""
        return np.asarray(np.sqrt(self.parts / (counts[:, None] + 1)) * (counts[:, None] > 0), np.float32)


def harvest_names(batches: Iterable[tuple[Tagged, Words]], recogniser: Recogniser) -> Harvest:
    harvest = Harvest(Counter(), Counter(), np.zeros((len(recogniser.words.facts), PARTS), np.int32))
    for tagged, words in batches:
        names = recogniser.find(tagged, words)
        places, owners = ranges(names.firsts, names.lasts + 1)
        parts = 4 * names.values[owners] + (places == names.firsts[owners]) + 2 * (places == names.lasts[owners])
        np.add.at(harvest.parts, (recogniser.words.index.find(words.hashes[places]), parts), 1)
        found, letters = lift_mentions(tagged.tokens, words, names)
        texts, types = found.texts(letters).strings(), found.types.tolist()
        harvest.mentions.update(zip(texts, types, strict=True))
        is_gloss = (names.firsts[1:] == names.lasts[:-1] + 2) & (found.openers[1:] == _BRACKET)
        glosses = np.flatnonzero(is_gloss & (found.types[1:] == found.types[:-1]))
        harvest.glosses.update((texts[at], texts[at + 1], types[at]) for at in glosses)
    return harvest
