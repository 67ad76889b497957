"""The steps from each format of the store to the next. A released step is never edited."""

from collections.abc import Callable

import msgspec
import numpy as np

from mustalah.store.bodies import identity, unpack_document, unpack_json
from mustalah.store.conflicts import other_id
from mustalah.store.database import Transaction, among, objects
from mustalah.store.topic_migration import widen_topics

_ROWS_AT_ONCE = 2_000


def _to_format_2(sql: Transaction) -> None:
    _rebuild(sql, "meta", "*, 0::BIGINT AS event_offset, 1 AS normaliser")
    _add_document_columns(sql)
    _add_outcome_columns(sql)
    _split_records(sql)
    widen_topics(sql)
    sql.rows("""CREATE TABLE entities (corpus INTEGER, doc BIGINT, key BIGINT, form BIGINT, surname BIGINT,
        type UTINYINT, mentions INTEGER)""")
    sql.rows("""CREATE TABLE segments (corpus INTEGER, doc BIGINT, key BIGINT, words INTEGER, depth INTEGER,
        repeated BOOLEAN, subject0 BIGINT, subject1 BIGINT, subject2 BIGINT, on_subject INTEGER)""")
    sql.rows("CREATE TABLE merges (corpus INTEGER, story BIGINT, target BIGINT, doc BIGINT)")
    sql.rows("CREATE TABLE announced (watchlist BIGINT, story BIGINT, created BIGINT)")
    sql.rows("CREATE TABLE deletions (corpus INTEGER, doc BIGINT, identity BIGINT, version BIGINT)")
    sql.rows("""CREATE TABLE syncs (corpus INTEGER, name VARCHAR, target VARCHAR, event_offset BIGINT, round BIGINT,
        run BIGINT, position BIGINT, seen BIGINT, missed BIGINT, reported BIGINT)""")
    sql.rows("CREATE TABLE unpurged (corpus INTEGER, doc BIGINT)")
    sql.rows("CREATE TABLE runs (first BIGINT, last BIGINT, documents BIGINT)")
    for table in ("postings", "new_postings"):
        sql.rows(f"CREATE TABLE {table} (corpus INTEGER, key BIGINT, doc BIGINT, spot INTEGER)")


def _add_document_columns(sql: Transaction) -> None:
    """Each document's id, whether it has a date, and its content id if its id was made for it. Stories come later."""
    docs = sql.columns("SELECT doc FROM bodies ORDER BY doc")["doc"]
    dated, aliases = np.zeros(len(docs), np.bool_), np.zeros(len(docs), np.int64)
    ids = np.empty(len(docs), object)
    for start in range(0, len(docs), _ROWS_AT_ONCE):
        part = docs[start : start + _ROWS_AT_ONCE]
        bodies = sql.rows(f"SELECT body FROM bodies WHERE doc BETWEEN {part[0]} AND {part[-1]} ORDER BY doc")
        for row, (body,) in enumerate(bodies, start):
            document = unpack_document(body)
            ids[row] = document.id
            dated[row], aliases[row] = bool(document.published), identity(name) if (name := other_id(document)) else 0
    columns = """documents.* EXCLUDE (band0, band1, band2, band3, band4, band5), dated, alias, stale AS outdated,
        0::BIGINT AS story, 0::BIGINT AS wording, ''::BLOB AS profile, id::VARCHAR AS id"""
    found = {"doc": docs, "dated": dated, "alias": aliases, "id": ids}
    _rebuild(sql, "documents", columns, "JOIN found USING (doc) ORDER BY doc", found=found)


def _add_outcome_columns(sql: Transaction) -> None:
    """Each outcome's effect, and the id that it is for. The results of documents that were deleted go."""
    places = sql.columns("SELECT rowid FROM outcomes ORDER BY 1")["rowid"]
    identities: dict[int, int] = {}
    for start in range(0, len(places), _ROWS_AT_ONCE):
        for place, packed in sql.rows(f"""SELECT outcomes.rowid, coalesce(result, outcome)
            FROM outcomes LEFT JOIN results USING (doc)
            WHERE outcomes.rowid IN {among(places[start : start + _ROWS_AT_ONCE])}
            AND doc NOT IN (SELECT doc FROM documents)"""):
            identities[place] = identity(msgspec.json.decode(unpack_json(packed))["id"])
    found = {"place": np.array([*identities], np.int64), "named": np.array([*identities.values()], np.int64)}
    columns = """outcomes.* EXCLUDE (failed), if(failed, 'failed', 'added') AS effect, '' AS warnings,
        coalesce(identity, named) AS identity, coalesce(version, 0) AS version"""
    joins = "LEFT JOIN documents USING (doc) LEFT JOIN found ON place = outcomes.rowid ORDER BY outcomes.rowid"
    _rebuild(sql, "outcomes", columns, joins, found=found)
    living = "SELECT (name, identity) FROM documents JOIN corpora USING (corpus)"
    gone = f"effect != 'failed' AND (corpus, identity) NOT IN ({living})"
    sql.rows(f"DELETE FROM results WHERE doc IN (SELECT doc FROM outcomes WHERE {gone})")
    sql.rows(f"UPDATE outcomes SET outcome = '' WHERE {gone}")


def _split_records(sql: Transaction) -> None:
    """Give each kind of record one type, and all of them MessagePack."""
    sql.rows("DELETE FROM records WHERE kind = 'reindex' OR value = ''")
    sql.rows("UPDATE records SET kind = kind || ' ' || key, key = '' WHERE kind IN ('settings', 'model')")
    aliases = "kind = 'feed-entries-1' AND key LIKE 'alias:%'"
    sql.rows(f"UPDATE records SET kind = 'feed-aliases', key = key[7:] WHERE {aliases}")
    for kind in ("feed-aliases", "glossary", "stop-list", "watchlist"):
        if old := sql.rows("SELECT rowid, value FROM records WHERE kind = $kind", kind=kind):
            values = (value.decode() if kind == "feed-aliases" else msgspec.json.decode(value) for _, value in old)
            packed = objects([msgspec.msgpack.encode(value) for value in values])
            new = {"place": np.array([place for place, _ in old]), "packed": packed}
            sql.rows("UPDATE records SET value = packed FROM new WHERE place = records.rowid", new=new)


def _rebuild(sql: Transaction, table: str, columns: str, rest: str = "", **tables: object) -> None:
    sql.rows(f"CREATE TABLE rebuilt AS SELECT {columns} FROM {table} {rest}", **tables)
    sql.rows(f"DROP TABLE {table}; ALTER TABLE rebuilt RENAME TO {table}")


# By the format that each leads to.
MIGRATIONS: dict[int, Callable[[Transaction], None]] = {2: _to_format_2}
