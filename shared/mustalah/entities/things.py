"""Things that are known by several names, or that lie in a known country."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct

from mustalah.columns import Array, Bools, Hashes, Ints
from mustalah.key_index import KeyTable
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_keys
from mustalah.text.texts import Texts


class Thing(Struct, omit_defaults=True, gc=False):
    """`key` is None where its names are one thing only when they meet in a document, as nicknames are."""

    key: str | None
    country: str | None = None
    namesake: "Namesake | None" = None
    kin: int = 0  # For a nickname, the row of the thing that it usually names.


class Namesake(Struct, gc=False):
    """A place in another country. A document means it if it has more matches of `sign` than of `against`."""

    thing: Thing
    sign: str
    against: str

    def is_meant_in(self, document: Document) -> bool:
        text = f"{document.title} {document.text}"
        return len(re.findall(self.sign, text)) > len(re.findall(self.against, text))


@dataclass(frozen=True)
class Things:
    table: KeyTable  # From a name's key and type to an index into `things`.
    things: list[Thing]  # The first stands for any unknown name.

    @classmethod
    def of(cls, named: Sequence[tuple[Thing, int, Sequence[str]]]) -> "Things":
        """Each thing comes with its type and the keys of its names. A name belongs to the first thing that has it."""
        rows = [(key, kind, row) for row, (_, kind, keys) in enumerate(named, 1) for key in keys]
        kinds, numbers = np.array([row[1:] for row in rows], np.int32).reshape(-1, 2).T
        keys, order = np.unique(_typed(hash_keys([key for key, *_ in rows]), kinds), return_index=True)
        return cls(KeyTable(keys, numbers[order]), [Thing(None), *(thing for thing, *_ in named)])

    @cached_property
    def kin(self) -> Ints:
        """For each row, one that it shares with every row that may name the same thing."""
        first: dict[str | None, int] = {}
        rows = np.array(
            [first.setdefault(one.key, row) if one.key else row for row, one in enumerate(self.things)], np.int32
        )
        return rows[[thing.kin or row for row, thing in enumerate(self.things)]]

    @cached_property
    def is_keyed(self) -> Bools:
        return np.array([thing.key is not None for thing in self.things])

    def describe(self, rows: Ints, documents: Sequence[Document], owners: Ints) -> tuple[Texts, Texts]:
        """The key and the country, or nothing, of the thing that each row means in the document that owns it."""
        namesakes, keys, countries = self._descriptions
        meant = rows.copy()
        for at in namesakes.take(rows).nonzero()[0].tolist():
            if (other := self.things[rows[at]].namesake) and other.is_meant_in(documents[owners[at]]):
                meant[at] = namesakes[rows[at]]
        return keys.take(meant), countries.take(meant)

    @cached_property
    def _descriptions(self) -> tuple[Ints, Texts, Texts]:
        """The row of each thing's namesake, or 0. Then the keys and countries of the things and of those namesakes."""
        others = {row: thing.namesake.thing for row, thing in enumerate(self.things) if thing.namesake}
        every, namesakes = [*self.things, *others.values()], np.zeros(len(self.things), np.int32)
        namesakes[list(others)] = range(len(self.things), len(every))
        # Each country is spelled once, since a batch takes the letters along.
        numbers: dict[str, int] = {}
        countries = np.array([numbers.setdefault(one.country or "", len(numbers)) for one in every])
        return namesakes, Texts.of([one.key or "" for one in every]), Texts.of(list(numbers)).take(countries)

    def find(self, keys: Hashes, types: Array) -> Ints:
        return self.table.look_up(_typed(keys, types))


def _typed(keys: Hashes, types: Array) -> Hashes:
    return keys + types.astype(np.uint64)
