"""What all the features of one batch are computed from."""

import math

import numpy as np

from mustalah.candidates.batch import WHOLE_NAME, Candidates
from mustalah.candidates.grouping import number_within
from mustalah.columns import Array, Floats, Hashes, Ints, ranges
from mustalah.compiled import kernel
from mustalah.key_index import KeyTable
from mustalah.keyphrases.features.surroundings import TokenSurroundings
from mustalah.keyphrases.knowledge import LOG_STEPS, Background, PhraseMemory
from mustalah.tagging.protocol import are_names

Features = dict[str, Array]


class Evidence:
    def __init__(self, candidates: Candidates, background: Background, memory: PhraseMemory, wording: Floats) -> None:
        self.candidates, self.background, self.memory, self.wording = candidates, background, memory, wording
        self.surroundings = TokenSurroundings(candidates)
        self.documents = candidates.phrase_documents()
        tagged = candidates.tagged
        self.token_bounds = tagged.tokens.document_bounds
        self.document_sizes = np.maximum(np.diff(self.token_bounds), 1).astype(np.float32)
        self.is_name = are_names(tagged.tags)
        # Each document's distinct lemmas are numbered, so that a word's forms pool their evidence.
        self.lemma_numbers, self.lemma_bounds, leaders = number_within(tagged.lemmas, self.token_bounds)
        self.lemmas = tagged.lemmas.take(leaders)
        self.log_lemma_counts = np.log(np.bincount(self.lemma_numbers, minlength=len(leaders)), dtype=np.float32)
        assert candidates.names is not None
        self.names = candidates.names
        # The entity that each token is part of a name of, and that each phrase is a whole name of, or -1.
        self.token_things = self.names.token_entities(len(candidates.words))
        self.things = np.full(len(candidates.keys), -1, np.int32)
        whole = np.flatnonzero(candidates.flags & WHOLE_NAME)
        phrases = candidates.occurrence_bounds.searchsorted(whole, "right") - 1
        self.things[phrases] = self.token_things.take(candidates.firsts.take(whole))

    def rarity(self, log_documents: Floats) -> Floats:
        """Inverse document frequency, from the background's first column."""
        return np.asarray(math.log1p(self.background.documents) - log_documents / LOG_STEPS, np.float32)


def columns_of(table: KeyTable, hashes: Hashes) -> Floats:
    """A table's values for some hashes, a row for each of its columns."""
    return table.look_up(hashes).T.astype(np.float32, order="C")


def rows_of(starts: Ints, ends: Ints) -> tuple[Array, Array, Floats]:
    """The rows of some ranges, the bounds of each range among those, and its size."""
    sizes = ends - starts
    return ranges(starts, ends)[0], np.concatenate(([0], sizes.cumsum())), sizes.astype(np.float32)


def log1p(values: Array) -> Floats:
    return np.asarray(np.log1p(values, dtype=np.float32))


def count_bits(bounds: Array, masks: Array, bits: int) -> Floats:
    """For each bit (a row) and each group of masks (a column), how many of the group have it."""
    counts = np.zeros((bits, len(bounds) - 1), np.float32)
    _count_bits(bounds.astype(np.int32, copy=False), masks.astype(np.int32, copy=False), counts)
    return counts


@kernel
def _count_bits(bounds: Ints, masks: Ints, counts: Floats) -> None:
    for group in range(len(bounds) - 1):
        for row in range(bounds[group], bounds[group + 1]):
            for bit in range(len(counts)):
                counts[bit, group] += (masks[row] >> bit) & 1
