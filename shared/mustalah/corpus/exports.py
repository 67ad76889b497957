"""A list that answers a question, as a file."""

from collections.abc import Iterable
from datetime import datetime, tzinfo
from typing import IO, Any

import msgspec

from mustalah.answers import DocumentWithResult, Trend
from mustalah.spreadsheet import XLSX_MEDIA_TYPE, csv_lines, write_xlsx
from mustalah.termbase.exports import terms_tbx, write_terms_sheet
from mustalah.termbase.shapes import DescribedTerm

MEDIA_TYPES = {
    "jsonl": "application/x-ndjson",
    "csv": "text/csv; charset=utf-8",
    "xlsx": XLSX_MEDIA_TYPE,
    "tbx": "application/x-tbx+xml",
}

# Any other item has a column for each field.
_COLUMNS = {
    Trend: ("text", "key", "score", "frequency", "documents", "originals", "expected", "related"),
    DescribedTerm: ("text", "status", "equivalents", "definition", "context", "source", "frequency", "documents"),
    DocumentWithResult: ("id", "time", "topic", "source", "url", "title", "snippet", "text"),
}


def write_export(file: IO[bytes], kind: Any, items: Iterable[Any], output_format: str, zone: tzinfo) -> None:
    """Write items of one kind in a format of `MEDIA_TYPES`. A table gives its times in `zone`. TBX is for terms."""

    def cell(value: object) -> object:
        if isinstance(value, dict):
            value = [f"{name}: {cell(own)}" for name, own in value.items()]
        if isinstance(value, list):
            return "؛ ".join(map(str, value))
        return value.astimezone(zone) if isinstance(value, datetime) else value

    header = _COLUMNS.get(kind, kind.__struct_fields__)
    rows = ([cell(getattr(item, name)) for name in header] for item in items)
    if output_format == "xlsx" and kind is DescribedTerm:
        write_terms_sheet(file, list(items))
    elif output_format == "xlsx":
        write_xlsx(file, header, rows)
    elif output_format == "csv":
        file.writelines(line.encode() for line in csv_lines(header, rows))
    elif output_format == "tbx":
        file.write(terms_tbx(list(items)))
    else:
        file.writelines(msgspec.json.encode(item) + b"\n" for item in items)
