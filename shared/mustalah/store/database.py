"""The DuckDB file: one writer at a time, and readers that each see one moment of it."""

import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from mustalah.columns import Array
from mustalah.store.commits import StoreError
from mustalah.store.schema import FORMAT_VERSION, TABLES

Columns = dict[str, Array]

# A checkpoint rewrites each table's last row group. At DuckDB's usual size that is hundreds of megabytes of text.
_ROW_GROUP = 61_440
_PARAMETER = re.compile(r"\$(\w+)")


class Transaction:
    """Runs SQL. A keyword argument is bound to `$name`, or, if it is a dict of arrays, is the table `name`."""

    def __init__(self, cursor: duckdb.DuckDBPyConnection) -> None:
        self._cursor = cursor

    def rows(self, sql: str, /, **arguments: Any) -> list[tuple[Any, ...]]:
        return self._execute(sql, arguments).fetchall()

    def value(self, sql: str, /, **arguments: Any) -> Any:
        return self.rows(sql, **arguments)[0][0]

    def columns(self, sql: str, /, **arguments: Any) -> Columns:
        return {name: np.asarray(column) for name, column in self._execute(sql, arguments).fetchnumpy().items()}

    def append(self, table: str, columns: Mapping[str, Array]) -> None:
        if len(next(iter(columns.values()))):
            self.rows(f"INSERT INTO {table} BY NAME FROM appended", appended=dict(columns))

    def _execute(self, sql: str, arguments: dict[str, Any]) -> duckdb.DuckDBPyConnection:
        for name, argument in arguments.items():
            if isinstance(argument, dict):
                self._cursor.register(name, argument)
        return self._cursor.execute(sql, {name: arguments[name] for name in _PARAMETER.findall(sql)})


class Database:
    def __init__(self, path: Path, memory: str) -> None:
        self.lock = threading.RLock()
        settings: dict[str, Any] = {
            "memory_limit": memory,
            "checkpoint_threshold": "64MB",
            "storage_compatibility_version": "v1.4.0",
            "temp_directory": f"{path.absolute()}.tmp",
            "python_enable_replacements": False,
        }
        self._connection = _connect(path, f"ROW_GROUP_SIZE {_ROW_GROUP}", settings)
        try:
            with self.write() as transaction:
                if not transaction.rows("SHOW TABLES"):
                    for table, columns in TABLES.items():
                        transaction.rows(f"CREATE TABLE {table} ({columns})")
                    transaction.rows(f"INSERT INTO meta VALUES ({FORMAT_VERSION}, 0, 0)")
                _check_format(transaction, path)
        except StoreError:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        with self._connection.cursor() as cursor:
            cursor.execute("USE store; BEGIN")
            yield Transaction(cursor)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """All of it is on disk when the block ends, or none of it: closing a cursor rolls it back."""
        with self.lock, self._connection.cursor() as cursor:
            cursor.execute("USE store; BEGIN")
            yield Transaction(cursor)
            cursor.commit()

    def backup(self, path: Path) -> None:
        """Copy one moment of the store to a file, which appears only once it is whole. Commits go on meanwhile."""
        partial = path.with_name(f"{path.name}.partial")
        partial.unlink(missing_ok=True)
        alias = f"backup_{threading.get_ident()}"
        with self._connection.cursor() as cursor:
            try:
                cursor.execute(_attach(partial, alias, f"ROW_GROUP_SIZE {_ROW_GROUP}"))
                partial.chmod(0o600)
                cursor.execute(f"COPY FROM DATABASE store TO {alias}")
                cursor.execute(f"DETACH {alias}")
                partial.replace(path)
            except duckdb.IOException as error:
                raise StoreError(f"cannot write the backup {path}: {error}") from error
            finally:
                with suppress(duckdb.Error):
                    cursor.execute(f"DETACH DATABASE IF EXISTS {alias}")
                partial.unlink(missing_ok=True)

    def close(self) -> None:
        with self.lock:
            self._connection.close()


def check_store(path: Path) -> None:
    """Raise `StoreError` unless the file is a store that this version can open."""
    with _connect(path, "READ_ONLY", {}) as connection:
        _check_format(Transaction(connection), path)


def among(numbers: Iterable[int] | Array) -> str:
    """Numbers as the right side of SQL's `IN`."""
    listed = ",".join(str(int(number)) for number in numbers)
    # DuckDB skips row groups by a short list, and parses a long one quickest as a string.
    return f"({listed or 'NULL'})" if listed.count(",") < 32 else f"(SELECT unnest('[{listed}]'::BIGINT[]))"


def objects(values: Sequence[str] | Sequence[bytes]) -> Array:
    """Strings or bytes as a column."""
    return np.array(values, dtype=object)


def _attach(path: Path, name: str, option: str) -> str:
    """ATTACH takes no parameters."""
    quoted = str(path.absolute()).replace("'", "''")
    return f"ATTACH '{quoted}' AS {name} (TYPE duckdb, {option})"


def _connect(path: Path, option: str, settings: dict[str, Any]) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, **settings})
    try:
        connection.execute(f"{_attach(path, 'store', option)}; USE store")
    except duckdb.Error as error:
        connection.close()
        reason = "another process is using it" if "set lock" in str(error) else str(error)
        raise StoreError(f"cannot open the store {path}: {reason}") from error
    return connection


def _check_format(transaction: Transaction, path: Path) -> None:
    try:
        found = transaction.value("SELECT format FROM meta")
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        raise StoreError(f"{path} is not a Mustalah store") from error
    if found > FORMAT_VERSION:
        raise StoreError(f"{path} has format {found}, and this version reads up to {FORMAT_VERSION}: upgrade Mustalah")
