"""CSV and xlsx that Excel opens correctly: Arabic intact, and no cell read as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import IO

# Without it Excel reads UTF-8 as a Windows code page.
BYTE_ORDER_MARK = "\ufeff"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """A whole file, a line at a time. Write it as UTF-8, without translating line ends."""
    yield BYTE_ORDER_MARK + csv_text([header])
    for row in rows:
        yield csv_text([row])


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    buffer = io.StringIO()
    # Where Excel's separator is the semicolon, an unquoted one would start a new cell.
    csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_as_text, row) for row in rows)
    return buffer.getvalue()


def write_xlsx(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A time is written as its own zone's clocks show it. A text is cut at Excel's limit of 32,767 characters."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value.replace(tzinfo=None) if isinstance(value, datetime) else value
        text = WriteOnlyCell(sheet, _NOT_XML.sub(" ", value))
        text.data_type = "s"
        return text

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for row in chain([header], rows):
        sheet.append([cell(value) for value in row])
    book.save(file)


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r")))
    return f"'{cell}" if is_formula else cell
