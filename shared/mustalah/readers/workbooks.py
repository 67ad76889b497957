"""The rows of an Excel workbook. openpyxl's reader has no limits and doesn't know the strict form."""

from array import array
from collections.abc import Iterator
from datetime import date, time
from itertools import repeat
from sys import maxsize
from tempfile import SpooledTemporaryFile
from typing import Any

from mustalah.readers.limits import (
    MAX_FILE_BYTES,
    MAX_RECORD_CHARACTERS,
    MAX_VALUES,
    MEBIBYTE,
    OverLimitError,
    too_many,
)
from mustalah.readers.package import Package
from mustalah.readers.streams import DamagedFileError, repaired
from mustalah.readers.tables import Header, NoHeaderError, Row, rows_under_header
from mustalah.readers.xml_stream import attribute, local_name

_MAX_SHARED_STRINGS = 8 * MAX_VALUES
# Cells may share one long string any number of times.
_MAX_CHARACTERS = 4 * MAX_FILE_BYTES


class Workbook:
    def __init__(self, package: Package) -> None:
        from openpyxl.utils import datetime as epochs

        self._package = package
        self._epoch = epochs.WINDOWS_EPOCH
        self._sheets: dict[str, str] = {}
        parts = package.relations(package.main, "worksheet")
        for node in package.elements(package.main, "workbookPr", "sheet"):
            if node.get("date1904") in ("1", "true"):
                self._epoch = epochs.MAC_EPOCH
            elif node.get("state", "visible") == "visible" and (part := parts.get(attribute(node, "id"))):
                self._sheets[part] = node.get("name", "")[:100]
        self._date_styles = _date_styles(package)
        self._strings = SpooledTemporaryFile(16 * MEBIBYTE)  # noqa: SIM115 - closed by `rows`.
        self._string_starts = array("q", [0])
        self._characters = 0

    def rows(self, header: Header) -> Iterator[Row]:
        """The rows of every visible sheet that has the header."""
        missing: list[NoHeaderError] = []
        with self._strings:
            self._read_strings()
            for index, (part, name) in enumerate(self._sheets.items()):
                try:
                    yield from rows_under_header(self._cells(part), header, sheet=name if index > len(missing) else "")
                except NoHeaderError as error:
                    samples = [[cell[:1000] for cell in cells[:100]] for cells in error.rows]
                    missing.append(NoHeaderError([name[:100] for name in error.names[:100]], samples))
        if len(missing) == len(self._sheets):
            raise max(missing, key=lambda error: len(error.names), default=NoHeaderError([]))

    def _read_strings(self) -> None:
        package, starts = self._package, self._string_starts
        for node in package.elements(package.related(package.main, "sharedStrings"), "si", most=maxsize):
            starts.append(starts[-1] + self._strings.write(_string(node).encode()))
            if len(starts) > _MAX_SHARED_STRINGS:
                raise OverLimitError(too_many("the workbook", _MAX_SHARED_STRINGS, "different texts"))

    def _cells(self, part: str) -> Iterator[list[str] | str]:
        number = 0
        for row in self._package.elements(part, "row", most=maxsize):
            try:
                given = int(float(row.get("r", 0)))
                cells = self._row(row)
            except (ValueError, IndexError, OverflowError) as error:
                raise DamagedFileError(f"the workbook is damaged after row {number:,} ({error!s:.100})") from None
            yield from repeat([], min(given - number - 1, maxsize))
            number = max(given, number + 1)
            yield cells
            if self._characters > _MAX_CHARACTERS:
                raise OverLimitError(too_many("the workbook", _MAX_CHARACTERS, "characters"))

    def _row(self, row: Any) -> list[str] | str:
        from openpyxl.utils import column_index_from_string

        cells: list[str] = []
        column, limit = 0, self._characters + MAX_RECORD_CHARACTERS
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            if len(cell) and (text := self._text(cell)):
                cells += [""] * (column - len(cells))
                cells[column - 1] = text
                self._characters += len(text)
                if self._characters > limit:
                    return too_many("the row", MAX_RECORD_CHARACTERS, "characters")
        return cells

    def _text(self, cell: Any) -> str:
        kind, namespace = cell.get("t", "n"), cell.tag[:-1]
        node = next(cell.iterchildren(namespace + ("is" if kind == "inlineStr" else "v")), None)
        if node is not None and kind == "inlineStr":
            return _string(node)
        value: str = "" if node is None else node.text or ""
        if value and kind == "s":
            start, end = self._string_starts[abs(int(value))], self._string_starts[abs(int(value)) + 1]
            self._strings.seek(start)
            return self._strings.read(end - start).decode()
        if value and kind == "n":
            return self._number(value, cell.get("s", "0") in self._date_styles)
        return str(value == "1") if value and kind == "b" else _unescaped(value)

    def _number(self, value: str, is_date: bool) -> str:
        from openpyxl.utils.datetime import from_excel

        if not is_date and value.isdigit():
            return value  # An id may have more digits than a float.
        number = float(value)
        if is_date and 0 <= number < 2_958_465:  # The last day of 9999.
            moment: date | time = from_excel(number, self._epoch)
            return moment.isoformat()
        return str(int(number) if number.is_integer() else number)


def _date_styles(package: Package) -> set[str]:
    """The numbers of the cell styles that show a number as a date."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format

    codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
    formats: list[str] = []
    for node in package.elements(
        package.related(package.main, "styles"), "numFmt", "xf", "dxf", "font", most=8 * MAX_VALUES
    ):
        if local_name(node) == "numFmt":
            codes[node.get("numFmtId")] = node.get("formatCode", "")[:300]
        elif local_name(node.getparent()) == "cellXfs":
            formats.append(node.get("numFmtId", "0"))
    dates = {number for number in set(formats) if is_date_format(codes.get(number))}
    return {str(index) for index, number in enumerate(formats) if number in dates}


def _string(node: Any) -> str:
    """The text of a string and its formatted runs, without the pronunciations that it may hold."""
    texts = node.iter(f"{node.tag[:-2]}t") if len(node) else ()
    return _unescaped("".join(text.text or "" for text in texts if not text.getparent().tag.endswith("rPh")))


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    from openpyxl.utils.escape import unescape

    return str(repaired(unescape(text)))
