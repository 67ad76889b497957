"""Chooses between entries that have a name in common."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mustalah.columns import Floats, Ints
from mustalah.tagging.protocol import Tagged
from mustalah.text.letters import fold
from mustalah.vocabulary.names import spelling

_MARKED_LETTER = re.compile("(.)([\u064b-\u0652]+)")


class Homonyms:
    def __init__(self, names: Sequence[str], entries: list[int], parents: Sequence[Sequence[int]]) -> None:
        """`entries` has the entry of each name."""
        self._names, self._entries = names, entries
        self._keys = [fold(_MARKED_LETTER.sub(r"\1", spelling(name))) for name in names]
        owners: dict[str, set[int]] = defaultdict(set)
        for key, entry in zip(self._keys, entries, strict=True):
            owners[key].add(entry)
        self._is_shared = np.array([len(owners[key]) > 1 for key in self._keys], np.bool_)
        self._relatives: dict[int, set[int]] = defaultdict(set)
        for entry, broader in enumerate(parents):
            for parent in broader:
                self._relatives[entry].add(parent)
                self._relatives[parent].add(entry)

    def shares(self, tagged: Tagged, names: Ints, firsts: Ints, lasts: Ints) -> Floats:
        """For each match, the chance that it means its name's entry, and not another's."""
        shares, is_shared = np.ones(len(names), np.float32), self._is_shared.take(names)
        if not is_shared.any():
            return shares
        tokens, listed = tagged.tokens, names.tolist()
        fields = (tokens.field_bounds.searchsorted(firsts, "right") - 1).tolist()
        certain: dict[int, set[int]] = defaultdict(set)
        rivals: dict[tuple[int, int, str], list[int]] = defaultdict(list)
        for match, (name, first, last) in enumerate(zip(listed, firsts.tolist(), lasts.tolist(), strict=True)):
            if is_shared[match]:
                rivals[first, last, self._keys[name]].append(match)
            else:
                certain[fields[match] >> 1].add(self._entries[name])
        for (first, last, _), matches in rivals.items():
            number, is_text = divmod(fields[matches[0]], 2)
            document = tagged.documents[number]
            written = (document.text if is_text else document.title)[tokens.starts[first] : tokens.ends[last]]
            fits = [self._fit(_marks(written), certain[number], listed[match]) for match in matches]
            best = max(fits)
            chosen = [match for match, fit in zip(matches, fits, strict=True) if fit == best]
            shares[matches] = 0
            shares[chosen] = 1 / len({self._entries[listed[match]] for match in chosen})
        return shares

    def _fit(self, marks: set[str], named: set[int], name: int) -> tuple[int, bool, bool]:
        """In order of weight: the text's marks, another name of the entry, and a relative's name."""
        entry = self._entries[name]
        has_relative = not named.isdisjoint(self._relatives.get(entry, ()))
        return len(marks & _marks(self._names[name])), entry in named, has_relative


def _marks(text: str) -> set[str]:
    """Each vowel mark with its letter, and the letters that matching doesn't tell from others."""
    written = spelling(text)
    marked = {letter + mark for letter, marks in _MARKED_LETTER.findall(written) for mark in marks}
    return marked | set(written).intersection("أإآؤئةى")
