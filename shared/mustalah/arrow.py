"""Documents and results as Arrow tables, for pandas, Polars, Spark and Parquet. It needs the `arrow` extra."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import IO, Any, Unpack

import msgspec
import pyarrow as pa
from msgspec import inspect

from mustalah.analysis.analyzer import AnalysisOptions, Analyzer, default_analyzer
from mustalah.errors import InputError
from mustalah.readers.fields import MissingFieldError, checked_fields, column_roles, quoted_names
from mustalah.readers.parquet import python_rows
from mustalah.readers.reader import Fields
from mustalah.results import Outcome, Result

# The fields that a result depends on. The last two are part of an id that is made from the content.
_ANALYSED = ("text", "title", "id", "source", "url")
_BATCH_ROWS = 256
_BATCH_BYTES, _ROW_GROUP_BYTES = 4 * 2**20, 64 * 2**20
_TIME = pa.timestamp("us", "UTC")
_PLAIN_TYPES = {inspect.StrType: pa.string(), inspect.FloatType: pa.float64(), inspect.IntType: pa.int64()}


def _arrow_type(kind: inspect.Type) -> Any:
    match kind:
        case inspect.StructType():
            return pa.struct([(field.name, _arrow_type(field.type)) for field in kind.fields])
        case inspect.ListType():
            return pa.list_(_arrow_type(kind.item_type))
        case inspect.TupleType():
            return pa.list_(_arrow_type(kind.item_types[0]))
        case inspect.UnionType():  # With None, which any column may hold.
            return _arrow_type(kind.types[0])
    return _PLAIN_TYPES[type(kind)]


_RESULT_COLUMNS = [*_arrow_type(inspect.type_info(Result)), ("topic", pa.string())]
RESULT_SCHEMA = pa.schema([*_RESULT_COLUMNS, ("error", pa.string())])
EXPORT_SCHEMA = pa.schema(
    [
        *_RESULT_COLUMNS,
        *((name, pa.string()) for name in ("story", "title", "text", "source", "url", "metadata", "given_topic")),
        ("given_keyphrases", pa.list_(pa.string())),
        ("published", _TIME),
        ("time", _TIME),
    ]
)


def analyze_table(
    table: Any,
    analyzer: Analyzer | None = None,
    *,
    fields: Fields | None = None,
    jobs: int | None = 1,
    **options: Unpack[AnalysisOptions],
) -> Any:
    """A `pyarrow.Table` with the result, or the `error`, of each row of a table of documents, in order.

    `table` is a data frame of pandas or Polars, or any Arrow table, batch or stream. `fields` names columns whose
    names are unusual, as in `{"text": "body_ar"}`. The other options are those of `Analyzer.analyze`.
    """
    batches = (analyzer or default_analyzer()).analyze_in_batches(_documents(table, fields), jobs=jobs, **options)
    rows = ([_result_row(outcome) for outcome in outcomes] for outcomes in batches)
    return pa.Table.from_batches([pa.RecordBatch.from_pylist(one, RESULT_SCHEMA) for one in rows], RESULT_SCHEMA)


def write_parquet(lines: Iterable[bytes], file: IO[bytes]) -> None:
    """Write the JSON Lines of an export as Parquet, holding one row group at a time."""
    from pyarrow.parquet import ParquetWriter

    with ParquetWriter(file, EXPORT_SCHEMA, compression="zstd") as writer:
        batches = (
            pa.RecordBatch.from_pylist([*map(_export_row, some)], EXPORT_SCHEMA)
            for some in _grouped(lines, len, _BATCH_BYTES)
        )
        for group in _grouped(batches, lambda batch: batch.nbytes, _ROW_GROUP_BYTES):
            writer.write_table(pa.Table.from_batches(group))


def _documents(table: Any, fields: Fields | None) -> Iterator[dict[str, Any]]:
    if not hasattr(table, "__arrow_c_stream__"):
        raise InputError(f"expected a data frame or an Arrow table, not {type(table).__name__}")
    if is_pandas := hasattr(table, "iloc"):
        table = table.reset_index([name for name in table.index.names if name is not None and name not in table])
    stream = None if is_pandas else pa.RecordBatchReader.from_stream(table)
    names = list(table.columns if stream is None else stream.schema.names)
    chosen = checked_fields(fields or {})
    columns = column_roles(tuple(names), tuple(chosen.items())).fields | chosen
    if absent := [name for name in (columns.get("text", "text"), *chosen.values()) if name not in names]:
        advice = 'name the columns with fields={"text": ...}'
        raise MissingFieldError(f"the table has no column {absent[0]!r} (found: {quoted_names(names)}); {advice}")
    columns = {field: columns[field] for field in _ANALYSED if field in columns}
    if repeated := [name for name in columns.values() if names.count(name) > 1]:
        raise InputError(f"the table has more than one column {repeated[0]!r}: drop or rename all but one")
    if stream is None:
        # A column of pandas may mix types, which Arrow refuses. Then only the odd rows should fail.
        values = (table[name].astype(object).where(table[name].notna(), None) for name in columns.values())
        yield from (dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True))
        return
    for batch in stream:
        own = batch.select(list(columns.values())).rename_columns(list(columns))
        for start in range(0, len(own), _BATCH_ROWS):
            yield from python_rows(own.slice(start, _BATCH_ROWS))


def _result_row(outcome: Outcome) -> Any:
    topic = outcome.topic if isinstance(outcome, Result) else None
    return msgspec.to_builtins(outcome) | {"topic": topic and topic.label}


def _export_row(line: bytes) -> Any:
    row = msgspec.json.decode(line)
    times = {name: row[name] and datetime.fromisoformat(row[name]) for name in ("published", "time")}
    return row | times | {"metadata": msgspec.json.encode(row["metadata"]).decode()}


def _grouped(items: Iterable[Any], size_of: Any, limit: int) -> Iterator[list[Any]]:
    group, size = [], 0
    for item in items:
        group.append(item)
        if (size := size + size_of(item)) >= limit:
            yield group
            group, size = [], 0
    if group:
        yield group
