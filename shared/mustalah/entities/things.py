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


class Thing(Struct, omit_defaults=True, gc=False):
    """`key` is None where its names are one thing only when they meet in a document, as nicknames are."""

    key: str | None
    country: str | None = None
    namesake: "Namesake | None" = None
    kin: int = 0  # For a nickname, the row of the thing that it usually names.

    def meant_in(self, document: Document) -> "Thing":
        if not (other := self.namesake):
            return self
        text = f"{document.title} {document.text}"
        return other.thing if len(re.findall(other.sign, text)) > len(re.findall(other.against, text)) else self


class Namesake(Struct, gc=False):
    """A place in another country. A document means it if it has more matches of `sign` than of `against`."""

    thing: Thing
    sign: str
    against: str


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

    def find(self, keys: Hashes, types: Array) -> Ints:
        return self.table.look_up(_typed(keys, types))


def _typed(keys: Hashes, types: Array) -> Hashes:
    return keys + types.astype(np.uint64)
