"""CSV that Excel opens correctly: Arabic intact, and no cell read as a formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

# Without it Excel reads UTF-8 as a Windows code page.
BYTE_ORDER_MARK = "\ufeff"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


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


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r")))
    return f"'{cell}" if is_formula else cell
