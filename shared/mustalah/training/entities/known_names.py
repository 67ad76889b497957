"""The table of known names: how often each was a name where it stood, and of what type."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, Bytes, Hashes
from mustalah.entities.features import SOURCES
from mustalah.entities.keys import written_tokens
from mustalah.entities.matching import match_names
from mustalah.entities.network import TYPES
from mustalah.entities.words import Words
from mustalah.key_index import KeyIndex, KeyTable
from mustalah.tagging.protocol import Tagged
from mustalah.text.hashing import hash_words
from mustalah.training.entities.labels import name_index

_SHARES = (0.15, 0.5, 0.8)


class Codes(NamedTuple):
    """One source's code for each name, and 0 for each beginning of one."""

    keys: Hashes
    codes: Bytes


@dataclass(frozen=True)
class NameIndex:
    """Some names, by the rows of an index that also has their beginnings."""

    index: KeyIndex
    rows: dict[str, int]

    @classmethod
    def of(cls, names: Iterable[str]) -> "NameIndex":
        texts = sorted(set(names))
        written = written_tokens(texts)
        index = name_index(written)
        rows = index.find(hash_words(["".join(tokens) for tokens in written]))
        return cls(index, {text: row for text, row in zip(texts, rows.tolist(), strict=True) if row >= 0})

    def count_types(self, mentions: Mapping[tuple[str, int], int]) -> Array:
        counts = np.zeros((len(self.index), TYPES), np.int32)
        for (text, kind), count in mentions.items():
            if text in self.rows:
                counts[self.rows[text], kind] += count
        return counts

    def count_uses(self, batches: Iterable[tuple[Tagged, Words]]) -> Array:
        """How often each name is written, as a name or not, outside a longer one."""
        is_name, counts = np.zeros(len(self.index), np.bool_), np.zeros(len(self.index), np.int32)
        is_name[list(self.rows.values())] = True
        for tagged, words in batches:
            runs = match_names(self.index, tagged.tokens, words, np.flatnonzero(words.tokens >= 0).astype(np.int32))
            np.add.at(counts, runs.take(is_name[runs.values]).longest().values, 1)
        return counts

    def codes(self, types: Array, uses: Array, counts: Sequence[int]) -> Codes:
        """A code says the usual type, how surely the words are a name of it, and which of `counts` it reached."""
        named = types.max(axis=1)
        share = np.digitize(named / np.maximum(np.maximum(uses, types.sum(axis=1)), 1), _SHARES)
        codes = 1 + types.argmax(axis=1) + TYPES * (share - 1 + len(_SHARES) * np.digitize(named, counts))
        return Codes(self.index.keys, np.where(share > 0, codes, 0).astype(np.uint8))


def with_codes(known: KeyTable | None, source: int, given: Codes) -> KeyTable:
    """The table with more codes of one source. A name that has none among them keeps what it had."""
    keys = given.keys if known is None else np.union1d(known.keys, given.keys)
    values = np.zeros((len(keys), SOURCES), np.uint8)
    if known is not None:
        values[keys.searchsorted(known.keys)] = known.values
    values[keys.searchsorted(given.keys[given.codes > 0]), source] = given.codes[given.codes > 0]
    return KeyTable(keys, values)
