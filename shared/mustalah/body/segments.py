"""The sentences of each body as hashes, by which a corpus finds what a source repeats under unrelated articles."""

from functools import cached_property
from zlib import crc32

import numpy as np
from msgspec import Struct, field

from mustalah.columns import Bools, Bytes, Hashes, Ints, Letters
from mustalah.compiled import strict_kernel
from mustalah.key_index import KeyIndex
from mustalah.tagging.protocol import NOUN, PROPN, Segments, Tagged, X
from mustalah.text.hashing import extend
from mustalah.text.letters import ARABIC, DIGIT
from mustalah.text.tokens import SENTENCE_START

LEAST_WORDS = 3
SUBJECT_WORDS = 12

NO_SEGMENTS = Segments(
    np.empty(0, np.int32), np.empty(0, np.uint64), np.empty(0, np.int32), np.empty(0, np.bool_),
    np.empty((0, SUBJECT_WORDS), np.uint16), np.empty(0, np.int32),
)  # fmt: skip


class RepeatedSegments(Struct, dict=True):
    """The segments that a corpus takes for boilerplate."""

    hashes: Hashes = field(default_factory=lambda: np.empty(0, np.uint64))  # Sorted and distinct.

    def has(self, hashes: Hashes) -> Bools:
        return self._index.find(hashes) >= 0

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.hashes)


def find_segments(tagged: Tagged, repeated: RepeatedSegments | None) -> tuple[Segments, Ints, Ints]:
    """Each sentence or line of the texts that has enough words, with its first token and the token after its last."""
    tokens = tagged.tokens
    sources = np.array([crc32(one.source.encode(errors="surrogatepass")) for one in tagged.documents], np.uint64)
    room = len(tokens) // LEAST_WORDS
    rows, hashes = np.empty((4, room), np.int32), np.empty(room, np.uint64)
    count = _hash_sentences(tokens.field_bounds, tokens.kinds, tokens.flags, tokens.forms, sources, rows, hashes)
    (documents, firsts, ends, words), hashes = rows[:, :count].copy(), hashes[:count].copy()
    is_noun = (tagged.tags == NOUN) | (tagged.tags == PROPN) | (tagged.tags == X)
    nouns = tagged.lemmas.astype(np.uint16) * is_noun
    commonest, counts = (np.zeros((len(sources), SUBJECT_WORDS), kind) for kind in (np.uint16, np.int32))
    _find_commonest(tokens.document_bounds, nouns, np.zeros(2**16, np.int32), commonest, counts)
    subjects, elsewhere = commonest[documents], counts[documents]
    _subtract_own(firsts, ends, nouns, subjects, elsewhere)
    on_subject = ((elsewhere > 0) & (elsewhere < counts[documents])).sum(axis=1, dtype=np.int32)
    is_repeated = repeated.has(hashes) if repeated else np.zeros(count, np.bool_)
    return Segments(documents, hashes, words, is_repeated, subjects * (elsewhere > 0), on_subject), firsts, ends


@strict_kernel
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
                    rows[3, count] = words
                    count += 1
                first, state, words = token + 1, sources[document], 0
    return count


@strict_kernel
def _find_commonest(bounds: Ints, nouns: Letters, totals: Ints, commonest: Letters, counts: Ints) -> None:
    """Fill each document's rows with its commonest nouns and their counts. Of equally common ones, the earlier win."""
    for row in range(len(commonest)):
        for token in range(bounds[row], bounds[row + 1]):
            totals[nouns[token]] += nouns[token] > 0
        for token in range(bounds[row], bounds[row + 1]):
            total, place = totals[nouns[token]], SUBJECT_WORDS - 1
            totals[nouns[token]] = 0
            if total > counts[row, place]:
                while place and total > counts[row, place - 1]:
                    commonest[row, place], counts[row, place] = commonest[row, place - 1], counts[row, place - 1]
                    place -= 1
                commonest[row, place], counts[row, place] = nouns[token], total


@strict_kernel
def _subtract_own(firsts: Ints, ends: Ints, nouns: Letters, subjects: Letters, counts: Ints) -> None:
    """Take each segment's own nouns off its row of counts."""
    for row in range(len(firsts)):
        for token in range(firsts[row], ends[row]):
            if nouns[token]:
                for place in range(SUBJECT_WORDS):
                    counts[row, place] -= subjects[row, place] == nouns[token]
