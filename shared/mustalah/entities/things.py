"""Things that are known by several names, or that lie in a known country."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct

from mustalah.columns import Array, Hashes, Ints
from mustalah.key_index import KeyTable
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_keys


class Thing(Struct, omit_defaults=True, gc=False):
    """`key` is None where its names are one thing only when they meet in a document, as nicknames are."""

    key: str | None
    country: str | None = None
    # A place in another country may have the same name. A document that has more of `sign` means the namesake.
    sign: str = ""
    namesake: "Thing | None" = None
    kin: int = 0  # For a nickname, the row of the thing that it usually names.

    def meant_in(self, document: Document) -> "Thing":
        def count(sign: str) -> int:
            return document.text.count(sign) + document.title.count(sign) if sign else 0

        return self.namesake if self.namesake and count(self.namesake.sign) > count(self.sign) else self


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
        return np.array([thing.kin or row for row, thing in enumerate(self.things)], np.int32)

    def find(self, keys: Hashes, types: Array) -> Ints:
        return self.table.look_up(_typed(keys, types))


def _typed(keys: Hashes, types: Array) -> Hashes:
    return keys + types.astype(np.uint64)
