"""Small records kept with the corpora, so that one backup holds everything: feeds, settings, stop lists."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from mustalah.store.database import Database, objects
from mustalah.store.times import to_micros

_OF_CORPUS = "kind = $kind AND corpus = $corpus"
_GIVEN = f"{_OF_CORPUS} AND key IN (SELECT key FROM given)"


class Records:
    """Bytes by (kind, corpus, key). They go when their corpus is deleted; those of the corpus "" stay."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, kind: str, corpus: str, key: str) -> bytes | None:
        with self._database.read() as reader:
            sql = f"SELECT value FROM records WHERE {_OF_CORPUS} AND key = $key"
            found = reader.rows(sql, kind=kind, corpus=corpus, key=key)
        return found[0][0] if found else None

    def get_many(self, kind: str, corpus: str, keys: Sequence[str]) -> dict[str, bytes]:
        """The values of those keys that have one."""
        if not keys:
            return {}
        with self._database.read() as reader:
            sql = f"SELECT key, value FROM records WHERE {_GIVEN}"
            return dict(reader.rows(sql, kind=kind, corpus=corpus, given={"key": objects(keys)}))

    def put(self, kind: str, corpus: str, key: str, value: bytes) -> None:
        self.put_many(kind, corpus, {key: value})

    def put_many(self, kind: str, corpus: str, values: Mapping[str, bytes]) -> None:
        if not values:
            return
        given = {"key": objects([*values]), "value": objects([*values.values()])}
        with self._database.write() as writer:
            for sql in (
                f"DELETE FROM records WHERE {_GIVEN}",
                f"INSERT INTO records SELECT $kind, $corpus, key, value, {to_micros(datetime.now(UTC))} FROM given",
            ):
                writer.rows(sql, kind=kind, corpus=corpus, given=given)

    def delete(self, kind: str, corpus: str, key: str | None = None) -> int:
        """Delete one record, or all of a kind. Like the other ways to delete, it returns how many there were."""
        return self._delete(_OF_CORPUS if key is None else f"{_OF_CORPUS} AND key = $key", kind, corpus=corpus, key=key)

    def delete_many(self, kind: str, corpus: str, keys: Sequence[str]) -> int:
        return self._delete(_GIVEN, kind, corpus=corpus, given={"key": objects(keys)}) if keys else 0

    def expire(self, kind: str, before: datetime) -> int:
        """Delete the records of a kind that were last put before that time."""
        return self._delete(f"kind = $kind AND updated < {to_micros(before)}", kind)

    def _delete(self, condition: str, kind: str, **arguments: object) -> int:
        with self._database.write() as writer:
            return int(writer.value(f"DELETE FROM records WHERE {condition}", kind=kind, **arguments))

    def list(self, kind: str, corpus: str | None = None) -> list[tuple[str, str, bytes]]:
        """Each record's corpus, key and value, in that order."""
        with self._database.read() as reader:
            where = "kind = $kind" if corpus is None else _OF_CORPUS
            sql = f"SELECT corpus, key, value FROM records WHERE {where} ORDER BY corpus, key"
            return reader.rows(sql, kind=kind, corpus=corpus)
