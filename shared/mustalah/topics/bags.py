"""Documents as bags of hashed features."""

from dataclasses import dataclass

import numpy as np

from mustalah.candidates.batch import STOPPED, Candidates
from mustalah.candidates.grouping import table_mask
from mustalah.columns import Array, Hashes, Ints
from mustalah.compiled import strict_kernel
from mustalah.tagging.protocol import Tagged
from mustalah.text.hashing import extend

# A word counts once, once more in the lead, and once more again in the title.
LEAD_TOKENS = 50
# The first words name the subject, the place or the desk, so they are also features of their own.
OPENING_TOKENS = 12
WORD, PAIR, OPENING = range(3)

# A feature's kind is the last two bits of its hash.
_KIND_BITS = np.uint64(3)
_HASH_BITS = ~_KIND_BITS


@dataclass(frozen=True)
class Bags:
    """Document `d` has the distinct features from `bounds[d]` to `bounds[d + 1]`, each with a count."""

    bounds: Ints
    keys: Hashes
    counts: Ints


def kinds(keys: Hashes) -> Array:
    """WORD, PAIR or OPENING, for the keys of `word_bags`."""
    return keys & _KIND_BITS


def word_bags(tagged: Tagged, lengths: Array | None = None) -> Bags:
    """Stems, pairs of neighbouring stems and opening stems, in each document's first `lengths` tokens or in all."""
    fields = tagged.tokens.field_bounds
    sizes = fields[2::2] - fields[:-2:2]
    if lengths is not None:
        sizes = np.minimum(sizes, lengths).astype(np.int32)
    room = 2 * len(tagged.stems) + OPENING_TOKENS * len(sizes)
    bounds, keys, counts = (
        np.zeros(len(sizes) + 1, np.int32),
        np.empty(room + 1, np.uint64),
        np.zeros(room + 1, np.int32),
    )
    slots = np.empty(4 * room + 1, np.int32)
    _count(tagged.stems, fields, sizes, slots, bounds, keys, counts)
    return Bags(bounds, keys[: bounds[-1]], counts[: bounds[-1]])


def term_bags(candidates: Candidates, lengths: Array | None = None) -> Bags:
    """Multi-word terms without stop words, among those that begin in the first `lengths` tokens or anywhere."""
    leaders = candidates.occurrence_bounds[:-1]
    wanted = (candidates.lengths > 1) & (candidates.flags[leaders] & STOPPED == 0)
    if lengths is not None:
        ends = candidates.tagged.tokens.document_bounds[:-1] + lengths
        wanted &= candidates.firsts[leaders] < ends[candidates.phrase_documents()]
    phrases = np.flatnonzero(wanted)
    bounds = phrases.searchsorted(candidates.phrase_bounds).astype(np.int32)
    return Bags(bounds, candidates.keys[phrases], np.diff(candidates.occurrence_bounds)[phrases])


@strict_kernel
def _count(stems: Hashes, fields: Ints, sizes: Ints, slots: Ints, bounds: Ints, keys: Hashes, counts: Ints) -> None:
    size = 0
    for document in range(len(sizes)):
        start, mask = fields[2 * document], table_mask(sizes[document] + OPENING_TOKENS // 2)
        for slot in range(mask + 1):
            slots[slot] = -1
        title = fields[2 * document + 1] - start
        for kind in range(OPENING + 1):
            end = min(sizes[document], OPENING_TOKENS) if kind == OPENING else sizes[document]
            for at in range(kind == PAIR, end):
                key = extend(stems[start + at - 1], stems[start + at]) if kind == PAIR else stems[start + at]
                key = key & _HASH_BITS | np.uint64(kind)
                slot, keys[size] = int(np.int64(key)) & mask, key
                # As in `number_within`, an empty slot leads to the new key itself.
                row = slots[slot] + (slots[slot] >> 31 & size + 1)
                while keys[row] != key:
                    slot = slot + 1 & mask
                    row = slots[slot] + (slots[slot] >> 31 & size + 1)
                slots[slot], size = row, size + (row == size)
                counts[row] += 1 + (kind == WORD) * ((at < LEAD_TOKENS) + (at < title))
        bounds[document + 1] = size
