"""A store as a file: creating, checking, migrating and copying it."""

import logging
import os
import shutil
from contextlib import closing
from pathlib import Path

import duckdb

from mustalah.store.commits import DamagedStoreError, StoreError
from mustalah.store.database import Database, Transaction, log_of
from mustalah.store.migrations import MIGRATIONS
from mustalah.store.purging import ROWS_THAT_COUNT
from mustalah.store.schema import TABLES
from mustalah.text.letters import NORMALISER_VERSION

FORMAT_VERSION = max(MIGRATIONS)

_log = logging.getLogger("mustalah.store")


def open_database(path: Path, memory: str) -> Database:
    """Open a store in the current format: create it if it is new, and migrate it if it is older."""
    migrated = path.with_name(f"{path.name}.migrated")
    if migrated.exists() and not path.exists():  # A kill came between the last two steps of a migration.
        migrated.replace(path)
    database = Database(path, memory)
    try:
        with database.write() as sql:
            if not sql.rows("SHOW TABLES"):
                for table, columns in TABLES.items():
                    sql.rows(f"CREATE TABLE {table} ({columns})")
                sql.rows(f"INSERT INTO meta VALUES ({FORMAT_VERSION}, 0, 0, 0, {NORMALISER_VERSION})")
            found = _format(sql, path)
    except StoreError:
        database.close()
        raise
    if found == FORMAT_VERSION:
        return database
    database.close()
    kept = path.with_name(f"{path.stem}.format-{found}{path.suffix}")
    _log.warning("migrating the store from format %d to %d; the old one is kept as %s", found, FORMAT_VERSION, kept)
    _migrate(path, migrated, found, memory)
    if log_of(path).exists():
        log_of(path).replace(log_of(kept))
    path.replace(kept)
    migrated.replace(path)
    return Database(path, memory)


def check_store(path: Path) -> None:
    """Read every row of every table, and raise `StoreError` unless all is whole and of a format that we know."""
    try:
        with closing(Database(path, read_only=True)) as database, database.read() as sql:
            _format(sql, path)
            for (table,) in sql.rows("SHOW TABLES"):
                sql.rows(f'SELECT max(hash(t)) FROM "{table}" t')
    except duckdb.Error as error:
        raise DamagedStoreError(f"{path} is damaged or cut short: {error}") from error


def back_up(database: Database, path: Path) -> None:
    """Copy one moment of a store to a file, which appears only once it has been read back. Commits go on meanwhile."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        _remove(partial)
        database.copy_to(partial, ROWS_THAT_COUNT)
        check_store(partial)
        partial.replace(path)
    finally:
        _remove(partial)


def back_up_closed(store: Path, path: Path) -> None:
    """Back up a store that no process has open, in the format that it has."""
    with closing(Database(store, "1200MB")) as database:
        back_up(database, path)


def copy_store(path: Path, copy: Path) -> None:
    """Copy a closed store, with the commits that are still only in its log, and sync it."""
    _remove(copy)
    for source, target in ((path, copy), (log_of(path), log_of(copy))):
        if source.exists():
            target.touch(0o600)
            shutil.copyfile(source, target)
            with target.open("rb+") as file:
                os.fsync(file.fileno())


def _migrate(path: Path, migrated: Path, found: int, memory: str) -> None:
    """Migrate a copy, so that a kill or a failure at any point leaves the original as it was."""
    draft = path.with_name(f"{path.name}.migrating")
    try:
        copy_store(path, draft)
        with closing(Database(draft, memory)) as database:
            for number in range(found + 1, FORMAT_VERSION + 1):
                with database.write() as sql:
                    documents = sql.value("SELECT count(*) FROM documents")
                    MIGRATIONS[number](sql)
                    if sql.value("SELECT count(*) FROM documents") != documents:
                        raise DamagedStoreError(f"{path} has documents without their text, and is left as it was")
                    sql.rows(f"UPDATE meta SET format = {number}")
            database.checkpoint()
        check_store(draft)
        draft.replace(migrated)
    except (OSError, duckdb.Error) as error:
        advice = "It is left as it was. Migrating takes as much free disk as the store has"
        raise StoreError(f"cannot migrate the store {path}: {error}. {advice}") from error
    finally:
        _remove(draft)


def _format(sql: Transaction, path: Path) -> int:
    try:
        found: int = sql.value("SELECT format FROM meta")
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        raise StoreError(f"{path} is not a Mustalah store") from error
    if found > FORMAT_VERSION:
        raise StoreError(f"{path} has format {found}, and this version reads up to {FORMAT_VERSION}: upgrade Mustalah")
    return found


def _remove(store: Path) -> None:
    for path in (store, log_of(store)):
        path.unlink(missing_ok=True)
