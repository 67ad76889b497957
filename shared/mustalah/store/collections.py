"""Typed values kept with a corpus, so that one backup holds everything: settings, feeds, glossaries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Generic, TypeVar

from mustalah.columns import pack, unpack
from mustalah.store.database import Transaction, objects
from mustalah.store.times import to_micros

Value = TypeVar("Value")

_GIVEN = "kind = $kind AND corpus = $corpus AND key IN (SELECT key FROM given)"


@dataclass(frozen=True)
class Collection(Generic[Value]):
    """Values of one type, by corpus and key. The type is a disk format: only a field with a default may be added."""

    kind: str
    type: type[Value]

    def read(self, sql: Transaction, corpus: str, keys: Sequence[str]) -> dict[str, Value]:
        """The values of those keys that have one."""
        names = {"kind": self.kind, "corpus": corpus, "given": {"key": objects(keys)}}
        found = sql.rows(f"SELECT key, value FROM records WHERE {_GIVEN}", **names) if keys else []
        return {key: unpack(value, self.type) for key, value in found}

    def read_all(self, sql: Transaction, corpus: str | None) -> list[Value]:
        """The values of one corpus or of all, in order of corpus and key."""
        where = "kind = $kind AND corpus = coalesce($corpus, corpus)"
        found = sql.rows(f"SELECT value FROM records WHERE {where} ORDER BY corpus, key", kind=self.kind, corpus=corpus)
        return [unpack(value, self.type) for (value,) in found]

    def write(self, sql: Transaction, corpus: str, values: Mapping[str, Value | None]) -> int:
        """Set each key, or delete it if its value is None. Returns how many had a value before."""
        names = {"kind": self.kind, "corpus": corpus, "now": to_micros(datetime.now(UTC))}
        existed: int = sql.value(f"DELETE FROM records WHERE {_GIVEN}", **names, given={"key": objects([*values])})
        if packed := {key: pack(value) for key, value in values.items() if value is not None}:
            given = {"key": objects([*packed]), "value": objects([*packed.values()])}
            sql.rows("INSERT INTO records SELECT $kind, $corpus, key, value, $now FROM given", **names, given=given)
        return existed

    def expire(self, sql: Transaction, corpus: str, before: datetime) -> None:
        where = f"kind = $kind AND corpus = $corpus AND updated < {to_micros(before)}"
        sql.rows(f"DELETE FROM records WHERE {where}", kind=self.kind, corpus=corpus)
