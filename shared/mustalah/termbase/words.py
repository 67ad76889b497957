"""A tagged batch, to be read a token at a time around the places that may explain a term."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.columns import Array, Bools, owners, ranges
from mustalah.key_index import KeyIndex
from mustalah.keyphrases.knowledge import background_documents
from mustalah.text.documents import Document
from mustalah.text.letters import FOLDED, to_text
from mustalah.text.tokens import SENTENCE_START, Tokens, tokenize


class Phrase(NamedTuple):
    """A candidate phrase at one place. `mentions` are in its document, and `documents` in news at large."""

    flags: int
    mentions: int
    documents: float


class BatchWords:
    """`words` are folded."""

    def __init__(self, batch: Candidates) -> None:
        tagged, tokens = batch.tagged, batch.tagged.tokens
        self.batch = batch
        # A memory view gives plain numbers, as a list would, and costs nothing to make.
        self.kinds, self.flags, self.tags = tokens.kinds.data, tokens.flags.data, tagged.tags.data
        self.clitics, self.stem_starts, self.lemmas = tagged.clitics.data, tagged.stem_starts.data, tagged.lemmas.data
        self.phrases: dict[tuple[int, int], Phrase] = {}

    @cached_property
    def words(self) -> list[str]:
        tokens = self.batch.tagged.tokens
        return to_text(np.insert(FOLDED.take(tokens.letters), tokens.letter_bounds[1:], ord("\n"))).split("\n")[:-1]

    def spelling(self, token: int) -> str:
        tokens = self.batch.tagged.tokens
        return to_text(tokens.letters[tokens.letter_bounds[token] : tokens.letter_bounds[token + 1]])

    def stem(self, token: int) -> str:
        return self.words[token][self.stem_starts[token] :]

    def list_phrases(self, starts: Array, ends: Array) -> None:
        """Add to `phrases`, by first and last token, those that start in some ranges."""
        batch, is_near = self.batch, np.zeros(len(self.kinds), np.bool_)
        is_near[ranges(starts.clip(0), ends.clip(0, len(is_near)))[0]] = True
        near = np.flatnonzero(is_near[batch.firsts])
        own = owners(batch.occurrence_bounds)[near]
        columns = batch.flags[near], np.diff(batch.occurrence_bounds)[own], background_documents(batch.keys[own])[0]
        runs = zip(batch.firsts[near].tolist(), batch.lasts[near].tolist(), strict=True)
        self.phrases.update(zip(runs, map(Phrase, *(column.tolist() for column in columns)), strict=True))

    def phrase_flags(self, first: int, last: int) -> int | None:
        """The flags of the listed phrase that a run of tokens is, if it is one."""
        return phrase.flags if (phrase := self.phrases.get((first, last))) else None

    def sentence_end(self, token: int, high: int) -> int:
        """The last token of a token's sentence."""
        while token + 1 < high and not self.flags[token + 1] & SENTENCE_START:
            token += 1
        return token


def are_among(tokens: Tokens, words: frozenset[str]) -> Bools:
    """Which tokens are one of some folded words, however their last letter is written."""
    return np.asarray(_forms(words).find(tokens.forms) >= 0)


@cache
def _forms(words: frozenset[str]) -> KeyIndex:
    unfolded = [word[:-1] + {"ي": "ى", "ه": "ة"}.get(word[-1], word[-1]) for word in words]
    return KeyIndex(np.unique(tokenize([Document(" ".join([*words, *unfolded]))]).forms))
