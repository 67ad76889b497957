"""Parquet files, with a document in each row."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import IO, Any

from mustalah.readers.fields import MissingFieldError
from mustalah.readers.limits import MAX_LINE_BYTES, FileTooLargeError, too_large
from mustalah.readers.newsroom.exported import COLUMNS
from mustalah.readers.records import Item, Records
from mustalah.readers.samples import missing_text
from mustalah.readers.shapes import is_exported
from mustalah.readers.streams import Content, DamagedFileError, UnsupportedFormatError

_BATCH_ROWS = 256


def require_arrow() -> None:
    if not find_spec("pyarrow"):
        raise UnsupportedFormatError("Parquet needs pyarrow: install Mustalah with its `arrow` extra")


def read_parquet(content: Content, records: Records) -> Iterator[Item]:
    require_arrow()
    import pyarrow as pa

    with content.seekable() as file:  # Its index is at its end.
        try:
            for number, row in enumerate(_rows(file, records, content.stated_limit), 1):
                yield records.convert(row, number)
        except (pa.ArrowException, OSError, OverflowError, UnicodeDecodeError) as error:
            raise DamagedFileError(f"the Parquet file is damaged or cut short ({error!s:.200})") from None


def _rows(file: IO[bytes], records: Records, limit: int | None) -> Iterator[dict[str, Any]]:
    from pyarrow.parquet import ParquetFile

    parquet = ParquetFile(file, buffer_size=2**20, pre_buffer=False)
    names = [name for name in parquet.schema_arrow.names if not name.startswith("__index_level_")]
    if not records.reader.fields:
        if not records.has_text(dict.fromkeys(names, "")):
            raise MissingFieldError(missing_text(names, None))
        names = [name for name in names if name in COLUMNS] if is_exported(names) else names
    unpacked = 0
    for number in range(parquet.num_row_groups):
        group, rows = parquet.metadata.row_group(number), _BATCH_ROWS
        if limit:
            values = sum(group.column(column).num_values for column in range(group.num_columns))
            if unpacked + group.total_byte_size + values > limit:
                raise FileTooLargeError(too_large("the file", limit))
            # A value that every row repeats is stored once, so each row may unpack to its whole group's size.
            rows = max(1, min(rows, MAX_LINE_BYTES // max(1, group.total_byte_size)))
        for batch in parquet.iter_batches(rows, [number], names, use_threads=False):
            if limit and (unpacked := unpacked + batch.nbytes) > limit:
                raise FileTooLargeError(too_large("the file", limit))
            yield from python_rows(batch)


def python_rows(batch: Any) -> list[dict[str, Any]]:
    """The rows of an Arrow batch. Python has no nanoseconds, and Hive writes text as bytes."""
    import pyarrow as pa

    def values(column: Any) -> Any:
        if pa.types.is_timestamp(column.type):
            return column.cast(pa.timestamp("us", column.type.tz and "UTC"), safe=False).to_pylist()
        if pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type):
            return [None if value is None else value.decode(errors="replace") for value in column.to_pylist()]
        return column.to_pylist()

    names = batch.schema.names
    return [dict(zip(names, row, strict=True)) for row in zip(*map(values, batch.columns), strict=True)]
