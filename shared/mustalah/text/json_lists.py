"""From columns to each document's list of results, by way of JSON.

Output that is JSON anyway then needs no Python objects, which would be a tenth of the analysis.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
import numpy as np

from mustalah.columns import Array, Bytes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.text.texts import Texts, side_by_side
from mustalah.text.writing import put_character, put_number

Row = TypeVar("Row", bound=msgspec.Struct)

_TEXT, _OPTIONAL_TEXT, _SCORE, _SPANS, _TITLE_SPANS = range(5)
_KINDS = {str: _TEXT, str | None: _OPTIONAL_TEXT, float: _SCORE}
_SPAN_KINDS = {"spans": _SPANS, "title_spans": _TITLE_SPANS}
# A field's row in the layout is its name as JSON, then the size of that, then its kind.
_NAME_WIDTH = 16
# Bytes that are enough for a letter, for a span, and for a field without those.
_LETTER_ROOM, _SPAN_ROOM, _FIELD_ROOM = 6, 24, 32
_SCORE_STEPS = 10_000
_HEXADECIMAL = np.array([*b"0123456789abcdef"], np.uint8)
_OPEN_LIST, _CLOSE_LIST, _OPEN, _CLOSE, _COMMA, _QUOTE, _BACKSLASH, _U, _POINT, _ZERO = b'[]{},"\\u.0'


class RowSpans(NamedTuple):
    """Row `n` has the spans from `bounds[n]` on. Each lies in a title or a text, as its field says (see `Tokens`)."""

    bounds: Ints
    fields: Ints
    starts: Ints
    ends: Ints


_NO_SPANS = RowSpans(*np.empty((4, 0), np.int32))


class JsonLists(Generic[Row]):
    """Document `d` has the rows from `bounds[d]` on.

    `texts` are the columns of the text fields of `kind`, in order. An optional one is None where it is empty. `scores`
    lie between 0 and 1, and keep four decimals.
    """

    def __init__(
        self, kind: type[Row], bounds: Ints, texts: Sequence[Texts], scores: Array, spans: RowSpans = _NO_SPANS
    ) -> None:
        (layout, self._decoder), (letters, origins, runs, size) = _lay_out(kind), side_by_side(texts)
        room = _LETTER_ROOM * size + _SPAN_ROOM * len(spans.starts)
        written = np.empty(room + _FIELD_ROOM * (len(layout) * len(scores) + len(bounds)), np.uint8)
        self._edges = np.empty(len(bounds), np.int64)
        size = _write(layout, bounds, letters, origins, runs, scores, *spans, written, self._edges)
        self._json = written.data[:size]

    def decode(self) -> list[list[Row]]:
        lists: list[list[Row]] = self._decoder.decode(self._json)
        return lists

    def encoded(self) -> list[msgspec.Raw]:
        return [msgspec.Raw(self._json[start : end - 1]) for start, end in pairwise(self._edges.tolist())]


@cache
def _lay_out(kind: Any) -> tuple[Bytes, msgspec.json.Decoder[Any]]:
    """Fields of any other type keep their defaults."""
    fields = [(one.name, _SPAN_KINDS.get(one.name, _KINDS.get(one.type))) for one in msgspec.structs.fields(kind)]
    names = [(f'"{name}":'.encode(), code) for name, code in fields if code is not None]
    layout = np.array([[*name.ljust(_NAME_WIDTH), len(name), code] for name, code in names], np.uint8)
    return layout, msgspec.json.Decoder(list[list[kind]])


@strict_kernel
def _write(
    layout: Bytes, bounds: Ints, letters: Letters, origins: Array, runs: Ints, scores: Array, span_bounds: Ints,
    fields: Ints, starts: Ints, ends: Ints, written: Bytes, edges: Array,
) -> int:  # fmt: skip
    """Every value is followed by a comma. `edges` gets the start of each document's list, and then the size."""
    written[0] = _OPEN_LIST
    size = edges[0] = 1
    for document in range(len(bounds) - 1):
        written[size], size = _OPEN_LIST, size + 1
        for row in range(bounds[document], bounds[document + 1]):
            written[size], size, column = _OPEN, size + 1, 0
            for field in range(len(layout)):
                for at in range(_NAME_WIDTH):
                    written[size + at] = layout[field, at]
                value, kind = size + layout[field, _NAME_WIDTH], layout[field, _NAME_WIDTH + 1]
                if kind <= _OPTIONAL_TEXT:
                    start, end = origins[column] + runs[column, 0, row], origins[column] + runs[column, 1, row]
                    column += 1
                    if end > start or kind == _TEXT:
                        size = _put_text(letters, start, end, written, value)
                elif kind == _SCORE:
                    size = _put_score(scores[row], written, value)
                else:
                    written[value], size = _OPEN_LIST, value + 1
                    for span in range(span_bounds[row], span_bounds[row + 1]):
                        if fields[span] & 1 == (kind == _SPANS):
                            written[size], size = _OPEN_LIST, put_number(starts[span], _COMMA, written, size + 1)
                            size = put_number(ends[span], _CLOSE_LIST, written, size)
                            written[size], size = _COMMA, size + 1
                    size = _close(_CLOSE_LIST, written, size)
            size = _close(_CLOSE, written, size)
        size = edges[document + 1] = _close(_CLOSE_LIST, written, size)
    return _close(_CLOSE_LIST, written, size) - 1


@strict_subroutine
def _close(bracket: int, written: Bytes, size: int) -> int:
    size -= int(written[size - 1] == _COMMA)
    written[size], written[size + 1] = bracket, _COMMA
    return size + 2


@strict_subroutine
def _put_text(letters: Letters, start: int, end: int, written: Bytes, size: int) -> int:
    written[size], size = _QUOTE, size + 1
    for at in range(start, end):
        code = np.int64(letters[at])
        if code < 0x20 or code >> 11 == 0x1B:  # A control character, or half of an astral one.
            written[size], written[size + 1] = _BACKSLASH, _U
            for place in range(4):
                written[size + 2 + place] = _HEXADECIMAL[code >> 12 - 4 * place & 15]
            size += 6
        else:
            written[size] = _BACKSLASH
            size = put_character(code, written, size + int((code == _QUOTE) | (code == _BACKSLASH)))
    written[size], written[size + 1] = _QUOTE, _COMMA
    return size + 2


@strict_subroutine
def _put_score(score: float, written: Bytes, size: int) -> int:
    steps = np.int64(min(score, 1.0) * _SCORE_STEPS + 0.5) if score > 0 else 0
    # The number has five digits, of which the first gives way to the point.
    end: int = put_number(_SCORE_STEPS + steps % _SCORE_STEPS, _COMMA, written, size + 1) - 1
    written[size], written[size + 1] = _ZERO + steps // _SCORE_STEPS, _POINT
    while end > size + 3 and written[end - 1] == _ZERO:
        end -= 1
    written[end] = _COMMA
    return end + 1
