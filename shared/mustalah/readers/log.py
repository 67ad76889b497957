"""Where each item of a reading came from, and what was doubtful, for showing an upload row by row."""

from collections import Counter
from collections.abc import Iterable
from typing import cast

from msgspec import Struct

from mustalah.errors import InputError
from mustalah.readers.samples import Column

# Each warning's code, with the words that complete "in all, 12 …".
WARNINGS = {
    "unreadable_date": "dates can't be read",
    "contradicting_date": "dates contradict their column's order of day and month",
    "ambiguous_dates": "files have dates that could have the day or the month first",
    "undated_rows": "files have rows with no date",
    "unread_dates": "files have a column of dates that was not read as the date",
    "metadata_dropped": "documents lost fields of their metadata",
    "field_not_found": "fields were not found",
    "not_stories": "files hold more than stories",
    "no_documents": "files hold no documents",
    "dialect": "files are mostly in a dialect",
    "unreadable_pages": "warnings were about PDFs' unreadable pages",
}


class Origin(Struct, omit_defaults=True, gc=False):
    """An item's place, and the codes of its warnings. One that has no text lists the `columns` that it does have."""

    file: str
    row: str = ""
    warnings: tuple[str, ...] = ()
    columns: tuple[Column, ...] = ()


def origin_of(file: str, row: int | str | None, warnings: Iterable[str], error: InputError | None) -> Origin:
    columns = cast(tuple[Column, ...], error.facts.get("columns", ())) if error else ()
    return Origin(file, "" if row is None else str(row), tuple(warnings), columns)


class ReadingLog:
    """`origins` has one for each item, in order. `warnings` counts those of rows and of whole files, by code."""

    def __init__(self) -> None:
        self.origins: list[Origin] = []
        self.warnings: Counter[str] = Counter()
        self._offered = ""

    def add(self, origin: Origin) -> None:
        """A file's columns are kept once, however many of its rows lack a text."""
        if origin.columns:
            origin.columns, self._offered = () if origin.file == self._offered else origin.columns, origin.file
        self.origins.append(origin)
