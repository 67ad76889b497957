"""Rows under a header, from CSV, TSV or a workbook."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from msgspec import Struct

from mustalah.errors import InputError
from mustalah.readers.fields import FIELD_KEYS, column_key
from mustalah.readers.limits import (
    MAX_COLUMNS,
    MAX_EMPTY_ROWS,
    MAX_RECORD_CHARACTERS,
    MAX_ROWS_ABOVE_HEADER,
    MAX_VALUES,
    MEBIBYTE,
    OverLimitError,
    too_many,
)
from mustalah.readers.records import Item, Records
from mustalah.readers.samples import SAMPLE_ROWS, missing_text
from mustalah.readers.streams import NOT_TEXT, Content, DamagedRowError, WrongEncodingError, has_surrogate

SEPARATORS = ",;\t|؛،"
# Wins where the header has one cell, so that commas in the text stay text.
_ONE_COLUMN = "\x1f"
_FENCE = re.compile(r"\s*(```+|~~~+) ?[A-Za-z]{0,12}\s*")


class Row(Struct, gc=False):
    """A row's cells by `Header.cell_name`, numbered as a spreadsheet shows it. With an `error`, it has no cells."""

    number: int
    cells: dict[str, str]
    error: str = ""
    sheet: str = ""  # Empty for the first sheet that has the table.


class NoHeaderError(InputError):
    """No row names a required column. `names` are those of the row that looks most like a header, over `rows`."""

    def __init__(self, names: list[str], rows: Sequence[Sequence[str]] = ()) -> None:
        super().__init__("no header row was found")
        self.names, self.rows = names, rows


class Header:
    """Finds the header among title rows: it names one of `required`, and as many of `known` as any row does.

    With `every_column`, one that has no name of its own is called by its number, where it would be left out.
    """

    def __init__(
        self,
        required: Collection[str],
        known: Iterable[str] = (),
        cell_name: Callable[[str], str] = column_key,
        every_column: bool = False,
    ) -> None:
        self.cell_name, self.every_column = cell_name, every_column
        self.required = set(map(column_key, required))
        self._known = self.required | set(map(column_key, known))

    def fit(self, cells: Sequence[str]) -> int:
        keys = {column_key(cell) for cell in cells if len(cell) < 100}
        return len(keys & self._known) if keys & self.required else 0

    def find(self, rows: Sequence[Sequence[str]]) -> int:
        fits = [self.fit(cells) for cells in rows]
        for index in range(1, len(rows)):
            # One familiar word under a row that is just as full is data, such as "article" in a column of types.
            if fits[index] == 1 and _filled(rows[index - 1]) >= _filled(rows[index]) > 1:
                fits[index] = 0
        if not any(fits):
            raise _no_header(rows)
        return fits.index(max(fits))


def _no_header(rows: Sequence[Sequence[str]]) -> NoHeaderError:
    if not rows:
        return NoHeaderError([])
    top = max(range(len(rows[:5])), key=lambda index: _filled(rows[index]))
    named = [index for index, cell in enumerate(rows[top]) if cell.strip()]
    below = [[cells[index] for index in named if index < len(cells)] for cells in rows[top + 1 :][:SAMPLE_ROWS]]
    return NoHeaderError([rows[top][index].strip() for index in named], below)


def document_header(records: Records) -> Header:
    return Header(
        records.reader.text_keys, chain(records.reader.fields.values(), *FIELD_KEYS.values()), cell_name=str.strip
    )


def is_table(content: Content, records: Records) -> bool:
    top = "\n".join(line for line in content.opening[:2000].splitlines()[:5] if len(line) < 400)
    header = document_header(records)
    return any(mark in top and separator_fit(top, mark, header)[0] > 1 for mark in SEPARATORS)


def read_rows(content: Content, records: Records) -> Iterator[Item]:
    return row_documents(read_delimited(content, document_header(records)), records)


def row_documents(rows: Iterable[Row], records: Records) -> Iterator[Item]:
    try:
        for row in rows:
            place = f"{row.sheet}!{row.number}" if row.sheet else row.number
            kind = WrongEncodingError if row.error == NOT_TEXT else DamagedRowError
            yield records.failure(kind(row.error), place) if row.error else records.convert(row.cells, place)
    except NoHeaderError as error:
        raise missing_text(error.names, records.reader.fields.get("text"), error.rows) from None


def read_delimited(content: Content, header: Header) -> Iterator[Row]:
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    separator = max(_ONE_COLUMN + SEPARATORS, key=lambda candidate: separator_fit(content.opening, candidate, header))
    return rows_under_header(_split(content.lines(), separator), header, separator=separator)


def separator_fit(opening: str, separator: str, header: Header) -> tuple[int, int]:
    """How well the header fits when split at `separator`; failing that, how many cells the first rows have."""
    rows: list[list[str]] = []
    for line in islice(io.StringIO(opening, newline=""), MAX_ROWS_ABOVE_HEADER + 1):
        with suppress(csv.Error):
            rows += csv.reader([line[:4000]], delimiter=separator, skipinitialspace=True)
    fit = max(map(header.fit, rows), default=0)
    return fit, 0 if fit else _filled(rows[0]) if rows else 0


def rows_under_header(
    rows: Iterable[list[str] | str], header: Header, *, separator: str | None = None, sheet: str = ""
) -> Iterator[Row]:
    """`rows` holds each row's cells, or why it could not be split."""
    rows = iter(rows)
    top = _top_rows(rows)
    position = header.find([[] if isinstance(cells, str) else cells for cells in top])
    if len(top[position]) > MAX_COLUMNS:
        raise OverLimitError(too_many("the header", MAX_COLUMNS, "columns"))
    keys = [column_key(name) for name in top[position]]
    # Of two columns with one name, the first counts.
    columns = {key: index for index, key in reversed(list(enumerate(keys))) if key}
    fewest = 1 + min(index for key, index in columns.items() if key in header.required)
    columns = {header.cell_name(top[position][index]): index for index in sorted(columns.values())}
    if header.every_column:
        named = set(columns.values())
        columns |= {f"{name} (column {n + 1})".strip(): n for n, name in enumerate(top[position]) if n not in named}
    # A table that was copied from a chat or a wiki comes in a Markdown fence.
    last, is_fenced, is_outside = position, any(map(_is_fence, top[:position])), False
    for number, cells in enumerate(chain(top[position + 1 :], rows), position + 2):
        if isinstance(cells, str):
            yield Row(number, {}, cells, sheet)
        elif not any(map(str.strip, cells)):
            if number - last > MAX_EMPTY_ROWS:
                raise OverLimitError(f"more than {MAX_EMPTY_ROWS:,} rows in a row are empty")
            continue
        elif _is_fence(cells):
            is_outside = is_fenced and not is_outside
            continue
        elif is_outside:
            yield Row(number, {}, "comes after the ``` that ends the table: delete it, or move it up", sheet)
        elif cells == top[position]:  # Exports that were joined repeat their header.
            continue
        elif separator and _filled(cells[len(keys) :]):
            cause = f"has {len(cells)} cells under a header of {len(keys)}; put cells that hold {separator!r} in quotes"
            yield Row(number, {}, cause, sheet)
        elif separator and len(cells) < fewest:
            yield Row(number, {}, f"ends after {len(cells)} of the header's {len(keys)} cells", sheet)
        else:
            cells += [""] * (len(keys) - len(cells))
            yield Row(number, {key: cells[index] for key, index in columns.items()}, "", sheet)
        last = number


def _is_fence(cells: list[str] | str) -> bool:
    return not isinstance(cells, str) and bool(cells and _FENCE.fullmatch(cells[0])) and _filled(cells) == 1


def _top_rows(rows: Iterator[list[str] | str]) -> list[list[str] | str]:
    """The rows that may hold the header. Title rows are short, so none follows a mebibyte of text."""
    top, size = [], 0
    for cells in islice(rows, MAX_ROWS_ABOVE_HEADER + 1):
        top.append(cells)
        if (size := size + len(cells) + sum(map(len, cells))) > MEBIBYTE:
            break
    return top


def _split(lines: Iterator[str], separator: str) -> Iterator[list[str] | str]:
    """Split lines into rows. A stray quote spoils its own line at most, not the rows that it would swallow."""
    taken: list[str] = []
    returned: list[str] = []

    def supply() -> Iterator[str]:
        characters = values = 0
        while line := returned.pop() if returned else next(lines, ""):
            if not taken:
                characters = values = 0
            taken.append(line)
            characters, values = characters + len(line), values + 1 + line.count(separator)
            if characters > MAX_RECORD_CHARACTERS or values > MAX_VALUES:
                raise csv.Error
            yield line

    def reader() -> Any:
        return csv.reader(supply(), delimiter=separator, skipinitialspace=True, strict=True)

    rows = reader()
    while True:
        taken.clear()
        try:
            cells = next(rows, None)
        except csv.Error:
            if len(taken) > 1:  # The line where the reader stumbled may well start a sound row.
                returned.append(taken.pop())
            rows = reader()
            yield from (_split_loosely(line, separator) for line in taken)
            continue
        if cells is None:
            return
        yield NOT_TEXT if any(map(has_surrogate, taken)) else cells


def _split_loosely(line: str, separator: str) -> list[str] | str:
    if len(line) > MAX_RECORD_CHARACTERS:
        return too_many("the row", MAX_RECORD_CHARACTERS, "characters")
    if line.count(separator) >= MAX_VALUES:
        return too_many("the row", MAX_VALUES, "separators")
    if has_surrogate(line):
        return NOT_TEXT
    line = line.rstrip("\r\n")
    if separator in ("\t", _ONE_COLUMN):  # Most programs write these with no quoting, so a quote is just a character.
        return line.split(separator)
    if line.count('"') % 2:
        return "has a quote that is never closed"
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))
