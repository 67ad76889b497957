"""CSV and xlsx that Excel opens correctly: Arabic intact, and no cell read as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain, count, repeat
from typing import IO, Any, Literal, NamedTuple

# Without it Excel reads UTF-8 as a Windows code page.
BYTE_ORDER_MARK = "\ufeff"
XLSX_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_FONT, _FONT_SIZE, _LINE_POINTS = "Arial", 12, 17
_MOST_LINES, _LAST_ROW = 20, 2**20


class SheetColumn(NamedTuple):
    """`choices` are the values to pick from, each with its colour."""

    width: int
    style: Literal["arabic", "foreign", "count"] = "arabic"
    choices: Mapping[str, str] = {}


class Highlighted(NamedTuple):
    """A text with a part to show in bold."""

    text: str
    part: str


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


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that keeps a CSV's text from being a formula."""
    return cell[1:] if cell.startswith("'") and _as_text(cell[1:]) == cell else cell


def write_xlsx(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A time is written as its own zone's clocks show it. A text is cut at Excel's limit of 32,767 characters."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for row in chain([header], rows):
        sheet.append([_cell(sheet, value) if isinstance(value, str | datetime) else value for value in row])
    book.save(file)


def write_sheet(
    file: IO[bytes], title: str, columns: Mapping[str, SheetColumn], rows: Iterable[Sequence[object]]
) -> None:
    """A right-to-left sheet to fill in, with wrapped text, filters, and its header and first column always in view."""
    from openpyxl import Workbook
    from openpyxl.formatting.rule import CellIsRule
    from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book, font = Workbook(write_only=True), Font(_FONT, _FONT_SIZE)
    line = Border(bottom=Side("thin", "D0D0D0"))
    grey, bold = PatternFill("solid", "E7E6E6"), Font(_FONT, _FONT_SIZE, bold=True)
    book.add_named_style(NamedStyle("heading", bold, grey, alignment=Alignment("center", "center")))
    # In a cell formatted as text, a typed =, 1-2 or 007 stays as it is.
    for name, side, order in (("arabic", "right", 2), ("foreign", "left", 1)):
        wrapped = Alignment(side, "top", wrap_text=True, indent=1, readingOrder=order)
        book.add_named_style(NamedStyle(name, font, None, line, wrapped, "@"))
    book.add_named_style(NamedStyle("count", font, None, line, Alignment("center", "top")))
    sheet = book.create_sheet(title)
    sheet.sheet_view.rightToLeft, sheet.freeze_panes = True, "B2"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    for letter, column in zip(map(get_column_letter, count(1)), columns.values(), strict=False):
        sheet.column_dimensions[letter].width = column.width
        if column.choices:
            cells, choices = f"{letter}2:{letter}{_LAST_ROW}", f'"{",".join(column.choices)}"'
            sheet.data_validations.append(DataValidation("list", choices, allow_blank=True, sqref=cells))
            for choice, colour in column.choices.items():
                rule = CellIsRule("equal", [f'"{choice}"'], fill=PatternFill("solid", bgColor=colour))
                sheet.conditional_formatting.add(cells, rule)
    styles, size = [column.style for column in columns.values()], 1
    sheet.append([_cell(sheet, name, "heading") for name in columns])
    for row in rows:
        size += 1
        # LibreOffice doesn't fit the rows to their wrapped text by itself.
        sheet.row_dimensions[size].height = _LINE_POINTS * min(max(map(_lines, row, columns.values())), _MOST_LINES) + 4
        sheet.append(list(map(_cell, repeat(sheet), row, styles)))
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{size}"
    book.save(file)


def _lines(value: object, column: SheetColumn) -> int:
    text = value.text if isinstance(value, Highlighted) else str(value)
    return sum(len(line) // (column.width - 3) + 1 for line in text.split("\n"))


def _cell(sheet: Any, value: object, style: str = "") -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, Highlighted):
        value = _rich_text(value)
    elif isinstance(value, datetime):
        value = value.replace(tzinfo=None)
    cell = WriteOnlyCell(sheet, (_escaped(value) or None) if isinstance(value, str) else value)
    if isinstance(cell.value, str):
        cell.data_type = "s"
    if style:
        cell.style = style
    return cell


def _rich_text(value: Highlighted) -> object:
    from openpyxl.cell.rich_text import CellRichText, TextBlock
    from openpyxl.cell.text import InlineFont

    if not value.part or value.part not in value.text:
        return value.text
    before, part, after = map(_escaped, value.text.partition(value.part))
    # A clitic goes with its word, or the letters would be drawn apart.
    start = len(before) - len(re.split(r"\W", before)[-1])
    runs = ((before[:start], False), (before[start:] + part, True), (after, False))
    return CellRichText([TextBlock(InlineFont(_FONT, sz=_FONT_SIZE, b=bold), text) for text, bold in runs if text])


def _escaped(text: str) -> str:
    """Excel reads _x0041_ as A."""
    return _NOT_XML.sub(" ", _ESCAPE.sub("_x005F_", text))


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r")))
    return f"'{cell}" if is_formula else cell
