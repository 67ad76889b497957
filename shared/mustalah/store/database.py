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
from mustalah.store.commits import DamagedStoreError, StoreError

Columns = dict[str, Array]

# A checkpoint rewrites each table's last row group. At DuckDB's usual size that is hundreds of megabytes of text.
_LAYOUT = "ROW_GROUP_SIZE 61440"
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
    def __init__(self, path: Path, memory: str = "500MB", *, read_only: bool = False) -> None:
        self.lock = threading.RLock()
        settings: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "memory_limit": memory,
            "checkpoint_threshold": "64MB",
            "storage_compatibility_version": "v1.4.0",
            "temp_directory": f"{path.absolute()}.tmp",
            "python_enable_replacements": False,
        }
        self._connection = duckdb.connect(config=settings)
        try:
            self._connection.execute(_attach(path, "store", "READ_ONLY" if read_only else _LAYOUT))
        except duckdb.Error as error:
            self._connection.close()
            if "set lock" in str(error):
                raise StoreError(f"cannot open the store {path}: another process is using it") from error
            raise DamagedStoreError(f"cannot open the store {path}: {error}") from error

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

    def copy_to(self, path: Path, conditions: Mapping[str, str]) -> None:
        """Write the rows of one moment to a new file: of some tables, only those that meet a condition."""
        alias = f"backup_{threading.get_ident()}"
        with self._connection.cursor() as cursor:
            try:
                cursor.execute(_attach(path, alias, _LAYOUT))
                path.chmod(0o600)
                cursor.execute(f"USE store; COPY FROM DATABASE store TO {alias} (SCHEMA); BEGIN")
                for (table,) in cursor.execute("SHOW TABLES").fetchall():
                    cursor.execute(
                        f'INSERT INTO {alias}."{table}" FROM "{table}" WHERE {conditions.get(table, "true")}'
                    )
                cursor.execute(f"COMMIT; CHECKPOINT {alias}")
            except (duckdb.IOException, duckdb.TransactionException) as error:
                raise StoreError(f"cannot write the backup {path}: {error}") from error
            finally:
                with suppress(duckdb.Error):
                    cursor.rollback()
                with suppress(duckdb.Error):
                    cursor.execute(f"DETACH DATABASE IF EXISTS {alias}")

    def checkpoint(self) -> None:
        """Move the log into the file. Closing does that too, but says nothing if it fails."""
        with self.lock:
            self._connection.execute("CHECKPOINT store")

    def try_checkpoint(self) -> bool:
        """A reader that began before the last update makes DuckDB refuse."""
        with suppress(duckdb.TransactionException):
            self.checkpoint()
            return True
        return False

    def close(self) -> None:
        with self.lock:
            self._connection.close()


def log_of(store: Path) -> Path:
    """Where DuckDB keeps the commits that are not yet in the file."""
    return store.with_name(f"{store.name}.wal")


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
