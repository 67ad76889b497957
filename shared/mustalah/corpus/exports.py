"""A list that answers a question, as a file."""

from collections.abc import Iterable
from datetime import datetime, tzinfo
from typing import IO, Any

import msgspec

from mustalah.answers import DocumentWithResult, Trend
from mustalah.spreadsheet import csv_lines, write_xlsx
from mustalah.terminology.exports import to_tbx

MEDIA_TYPES = {
    "jsonl": "application/x-ndjson",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "tbx": "application/x-tbx+xml",
}

# Any other item has a column for each field.
_COLUMNS = {
    Trend: ("text", "key", "score", "frequency", "documents", "originals", "expected", "related"),
    DocumentWithResult: ("id", "time", "topic", "source", "url", "title", "snippet", "text"),
}


def write_export(file: IO[bytes], kind: Any, items: Iterable[Any], output_format: str, zone: tzinfo) -> None:
    """Write items of one kind in a format of `MEDIA_TYPES`. A table gives its times in `zone`. TBX is for terms."""

    def cell(value: object) -> object:
        if isinstance(value, list):
            return "؛ ".join(map(str, value))
        return value.astimezone(zone) if isinstance(value, datetime) else value

    header = _COLUMNS.get(kind, kind.__struct_fields__)
    rows = ([cell(getattr(item, name)) for name in header] for item in items)
    if output_format == "xlsx":
        write_xlsx(file, header, rows)
    elif output_format == "csv":
        file.writelines(line.encode() for line in csv_lines(header, rows))
    elif output_format == "tbx":
        file.write(to_tbx(list(items)))
    else:
        file.writelines(msgspec.json.encode(item) + b"\n" for item in items)
