"""What all the features of one batch are computed from."""

import math
from typing import NamedTuple

import numpy as np

from mustalah.candidates.batch import WHOLE_NAME, Candidates
from mustalah.candidates.grouping import number_within
from mustalah.columns import Array, Bools, Bytes, Floats, Ints
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.keyphrases.features.column import NAMES
from mustalah.keyphrases.features.surroundings import TITLE, TokenSurroundings
from mustalah.keyphrases.knowledge import LOG_STEPS, Background, PhraseMemory

Features = dict[str, Array]

# The first phrases of a shortlist, who are the same however long that is.
LEADERS = 32
_LOGS = np.log(np.arange(2048, dtype=np.float32).clip(1))
_STEP = np.float32(1 / LOG_STEPS)


class Evidence:
    def __init__(self, candidates: Candidates, background: Background, memory: PhraseMemory, wording: Floats) -> None:
        self.candidates, self.background, self.memory, self.wording = candidates, background, memory, wording
        self.surroundings = TokenSurroundings(candidates)
        self.documents = candidates.phrase_documents()
        tagged = candidates.tagged
        self.token_bounds = tagged.tokens.document_bounds
        # Each phrase's rows in the background and in the memory.
        self.usual_rows = background.phrases.rows_of(candidates.keys)
        self.remembered_rows = memory.phrases.rows_of(candidates.keys)
        self.greatest_rarity = np.float32(math.log1p(background.documents))
        # Each document's distinct lemmas are numbered, so that a word's forms pool their evidence.
        self.lemma_numbers, self.lemma_bounds, leaders = number_within(tagged.lemmas, self.token_bounds)
        self.lemmas = tagged.lemmas.take(leaders)
        self.log_lemma_counts, self.lemma_in_title = (
            np.zeros(len(leaders), np.float32),
            np.zeros(len(leaders), np.bool_),
        )
        assert candidates.names is not None
        self.names = candidates.names
        # The entity that each token is part of a name of, and that each phrase is a whole name of, or -1.
        self.token_things = self.names.token_entities(len(candidates.words))
        self.things = np.empty(len(candidates.keys), np.int32)
        _pool_tokens(self.lemma_numbers, self.surroundings.bits, self.log_lemma_counts, self.lemma_in_title)
        _name_phrases(candidates.occurrence_bounds, candidates.firsts, candidates.flags, self.token_things, self.things)


class Shortlist(NamedTuple):
    """The phrases that pass the screen, by document and best first."""

    phrases: Ints
    bounds: Ints  # Of each document's.
    documents: Ints
    firsts: Ints  # The tokens of each one's first occurrence.
    lasts: Ints
    sampled: Ints  # The occurrences that stand for the rest,
    sampled_bounds: Ints  # and the bounds of each phrase's.
    rows: Floats  # Each one's features, in the order of `column.NAMES`.


def by_name(rows: Floats) -> Features:
    return dict(zip(NAMES, rows.T, strict=True))


@strict_subroutine
def log_count(count: int | np.int64) -> np.float32:
    """The logarithm of a whole number, or 0."""
    return np.float32(_LOGS[count] if count < len(_LOGS) else np.log(np.float32(count)))


@strict_subroutine
def rarity(greatest: np.float32, log_documents: np.uint8) -> np.float32:
    """Inverse document frequency, from the background's first column."""
    return np.float32(greatest - np.float32(log_documents) * _STEP)


@strict_kernel
def _pool_tokens(numbers: Ints, bits: Ints, log_counts: Floats, in_title: Bools) -> None:
    for token in range(len(numbers)):
        log_counts[numbers[token]] += 1
        in_title[numbers[token]] |= bits[token] & TITLE > 0
    for number in range(len(log_counts)):
        log_counts[number] = log_count(np.int64(log_counts[number]))


@strict_kernel
def _name_phrases(bounds: Ints, firsts: Ints, flags: Bytes, token_things: Ints, things: Ints) -> None:
    phrase, thing = 0, -1
    # One loop over all the occurrences has no ends of inner loops to mispredict.
    for row in range(len(flags)):
        named = token_things[firsts[row]]
        things[phrase] = thing = named if flags[row] & WHOLE_NAME else thing
        is_last = row + 1 == bounds[phrase + 1]
        phrase, thing = phrase + is_last, thing | -int(is_last)
