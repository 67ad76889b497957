"""The sentences of each body as hashes, by which a corpus finds what a source repeats under unrelated articles."""

from functools import cached_property
from zlib import crc32

import numpy as np
from msgspec import Struct

from mustalah.columns import Bools, Bytes, Hashes, Ints
from mustalah.compiled import kernel
from mustalah.key_index import KeyIndex
from mustalah.tagging.protocol import Segments, Tagged
from mustalah.text.hashing import extend
from mustalah.text.letters import ARABIC, DIGIT
from mustalah.text.tokens import SENTENCE_START

LEAST_WORDS = 3


class RepeatedSegments(Struct, dict=True):
    """The segments that a corpus takes for boilerplate."""

    hashes: Hashes  # Sorted and distinct.

    def has(self, hashes: Hashes) -> Bools:
        return self._index.find(hashes) >= 0

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.hashes)


def find_segments(tagged: Tagged) -> tuple[Segments, Ints, Ints]:
    """Each sentence or line of the texts that has enough words, with its first token and the token after its last."""
    tokens = tagged.tokens
    sources = np.array([crc32(one.source.encode(errors="surrogatepass")) for one in tagged.documents], np.uint64)
    room = len(tokens) // LEAST_WORDS
    rows, hashes = np.empty((3, room), np.int32), np.empty(room, np.uint64)
    count = _hash_sentences(tokens.field_bounds, tokens.kinds, tokens.flags, tokens.forms, sources, rows, hashes)
    documents, firsts, ends = rows[:, :count].copy()
    return Segments(documents, hashes[:count].copy()), firsts, ends


@kernel
def _hash_sentences(
    fields: Ints, kinds: Bytes, flags: Bytes, forms: Hashes, sources: Hashes, rows: Ints, hashes: Hashes
) -> int:
    count = 0
    for document in range(len(sources)):
        first, end = fields[2 * document + 1], fields[2 * document + 2]
        state, words = sources[document], 0
        for token in range(first, end):
            if ARABIC <= kinds[token] <= DIGIT:
                state, words = extend(state, forms[token]), words + 1
            if token + 1 == end or flags[token + 1] & SENTENCE_START:
                if words >= LEAST_WORDS:
                    rows[0, count], rows[1, count], rows[2, count], hashes[count] = document, first, token + 1, state
                    count += 1
                first, state, words = token + 1, sources[document], 0
    return count
