"""Runs a page's drawing instructions, and notes where each glyph lands.

pdfminer's own interpreter is many times slower, and ignores ActualText, where Chromium and LibreOffice put the
letters of glyphs that a font shares between several.
"""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Any

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, dict_value, list_value, resolve1, stream_value
from pdfminer.psparser import LIT
from pdfminer.utils import MATRIX_IDENTITY, Matrix, apply_matrix_rect, decode_text, mult_matrix

from mustalah.readers.pdf.fonts import Font, glyph_text

# Text, left edge, right edge, baseline and font size, in points from the bottom left of the page.
Glyph = tuple[str, float, float, float, float]

_MAX_FORM_DEPTH = 12
_STRING = rb"\((?:[^()\\]++|\\.|\((?:[^()\\]++|\\.|\((?:[^()\\]|\\.|(?!))*+\)|(?!))*+\)|(?!))*+\)"
_NAME = rb"/[^\s/\[\]()<>%]*+"
_INSTRUCTION = re.compile(
    rb"((?:[-+.\d\s\[\]>]++|<[\da-fA-F\s]*+>|<<|%b|%b|true|false|null|(?!))*+)" % (_NAME, _STRING)
    + rb"(BI\s.*?\sID\s.*?\sEI(?=\s|\Z)|[A-Za-z]++\*?|%[^\r\n]*+|.|\Z)",
    re.DOTALL,
)
_SHOWN = re.compile(rb"<([^>]*)>|(%b)|([-+]?(?:\d+\.?\d*|\.\d+))" % _STRING, re.DOTALL)
_ACTUAL_TEXT = re.compile(rb"/ActualText\s*(?:<([^>]*)>|(%b))" % _STRING, re.DOTALL)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|\r\n|.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", b"\n": b"", b"\r": b"", b"\r\n": b""}
_PATH_STEPS = {b"m", b"l", b"c", b"v", b"y", b"re"}
_PATH_ENDS = {b"n", b"f", b"f*", b"F", b"S", b"s", b"B", b"B*", b"b", b"b*"}
_TEXT_SETTINGS = {b"Tc": "letter_space", b"Tw": "word_space", b"Tz": "stretch", b"TL": "leading", b"Ts": "rise"}


class DrawnPage:
    """A page's glyphs in the order in which they are drawn, by the quarter turns that set them upright."""

    def __init__(self, page: PDFPage, fonts: dict[object, Font]) -> None:
        left, bottom, right, top = page.cropbox
        self.width, self.height = abs(right - left), abs(top - bottom)
        self.glyphs: dict[int, list[Glyph]] = defaultdict(list)
        self.picture_area = 0.0
        self.curves = 0
        self.has_hidden_text = False  # As OCR lays over a scan.
        self._fonts = fonts
        self._state = _GraphicsState((1, 0, 0, 1, -min(left, right), -min(bottom, top)))
        self._line: Matrix = MATRIX_IDENTITY
        self._advance = 0.0
        self._rectangle: bytes | None = None  # The path so far: none, one rectangle, or else empty.
        self._state.top = self.height
        self._run(b"\n".join(stream_value(part).get_data() for part in page.contents), page.resources, 0)

    def _run(self, content: bytes, resources: Any, depth: int) -> None:
        resources = dict_value(resources)
        saved: list[_GraphicsState] = []
        # For each open span of marked content: the text that replaces its glyphs, and how many were drawn before.
        spans: list[tuple[str, dict[int, int]] | None] = []
        for instruction in _INSTRUCTION.finditer(content):
            operands, operator = instruction.groups()
            try:
                if operator == b"Tj" or operator == b"TJ":
                    self._show(operands)
                elif operator == b"Td":
                    x, y = operands.split()
                    self._move(float(x), float(y))
                elif operator == b"BDC" or operator == b"BMC":
                    text = _replacement(operands)
                    spans.append(None if text is None else (text, {k: len(v) for k, v in self.glyphs.items()}))
                elif operator == b"EMC":
                    if span := spans.pop():
                        self._replace(*span)
                elif operator == b"q":
                    saved.append(self._state.copy())
                elif operator == b"Q":
                    self._state = saved.pop()
                elif operator == b"Tf":
                    name, size = operands.split()
                    self._state.font, self._state.size = self._font(_resource(resources, "Font", name)), float(size)
                elif operator == b"Do":
                    self._draw(stream_value(_resource(resources, "XObject", operands)), resources, depth)
                else:
                    self._set(operator, operands)
            except (ValueError, IndexError, KeyError):
                continue  # Viewers skip a malformed instruction too.

    def _set(self, operator: bytes, operands: bytes) -> None:
        state = self._state
        if operator in _PATH_STEPS:
            self.curves += operator == b"c"
            self._rectangle = operands if operator == b"re" and self._rectangle is None else b""
        elif operator in _PATH_ENDS:
            self._rectangle = None
        elif operator in (b"W", b"W*") and self._rectangle:
            x, y, width, height = map(float, self._rectangle.split())
            _, bottom, _, top = apply_matrix_rect(state.matrix, (x, y, x + width, y + height))
            state.bottom, state.top = max(state.bottom, bottom), min(state.top, top)
        elif operator == b"BT" or operator == b"Tm":
            self._line, self._advance = MATRIX_IDENTITY if operator == b"BT" else _matrix(operands.split()), 0.0
        elif operator == b"cm":
            state.matrix = mult_matrix(_matrix(operands.split()), state.matrix)
        elif operator in _TEXT_SETTINGS:
            setattr(state, _TEXT_SETTINGS[operator], float(operands))
        elif operator == b"Tr":
            self.has_hidden_text |= float(operands) == 3
        elif operator == b"TD":
            x, y = map(float, operands.split())
            state.leading = -y
            self._move(x, y)
        elif operator in (b"T*", b"'", b'"'):
            if operator == b'"':
                word, letter, operands = operands.split(None, 2)
                state.word_space, state.letter_space = float(word), float(letter)
            self._move(0, -state.leading)
            self._show(operands)
        elif operator.startswith(b"BI"):
            self._add_picture()

    def _move(self, x: float, y: float) -> None:
        a, b, c, d, e, f = self._line
        self._line, self._advance = (a, b, c, d, e + x * a + y * c, f + x * b + y * d), 0.0

    def _show(self, operands: bytes) -> None:
        state = self._state
        font, size, stretch = state.font, state.size, state.stretch / 100
        if font is None:
            return
        a, b, c, d, x, y = mult_matrix(self._line, state.matrix)
        is_visible = state.bottom - 1 <= y <= state.top + 1
        width, height, turns = self.width, self.height, 0
        # OCR programs mirror their invisible Arabic words, so that the letters advance to the left.
        is_mirrored = a * size < 0 < d * size
        while a * size <= abs(b * size) and turns < 4 and not is_mirrored:
            a, b, c, d, x, y, width, height, turns = b, -a, d, -c, y, width - x, height, width, turns + 1
        y += state.rise * d
        # Slanted text is a watermark or a stamp.
        glyphs = self.glyphs[turns] if abs(b) < abs(a) / 10 and is_visible else []
        em, advance, scale = abs(size * d), self._advance, size * stretch
        for hexadecimal, literal, shift in _SHOWN.findall(operands):
            if shift:
                advance -= float(shift) * scale / 1000
                continue
            for code in font.decode(_bytes(hexadecimal, literal)):
                text, glyph_width = font[code]
                left = x + advance * a
                right = left + glyph_width * scale * a
                glyphs.append((text, right, left, y, em) if is_mirrored else (text, left, right, y, em))
                spacing = state.letter_space + (state.word_space if code == 32 and font.is_simple else 0)
                advance += glyph_width * scale + spacing * stretch
        self._advance = advance

    def _replace(self, text: str, counts: dict[int, int]) -> None:
        """Make one glyph, with `text`, of those drawn since there were `counts`."""
        for turns, glyphs in self.glyphs.items():
            start = counts.get(turns, 0)
            if drawn := glyphs[start:]:
                # Dots and marks lie off the baseline. They have no width, or are drawn before their letter.
                bases = [glyph for glyph in drawn if glyph[2] > glyph[1]] or drawn
                level = [glyph for glyph in bases if start and glyph[3] == glyphs[start - 1][3]]
                _, left, right, y, em = (level or bases)[-1]
                for glyph in bases:
                    if abs(glyph[3] - y) < em / 2:
                        left, right = min(left, glyph[1]), max(right, glyph[2])
                glyphs[start:] = [(text, left, right, y, em)] if text else []

    def _font(self, reference: Any) -> Font:
        key = getattr(reference, "objid", None) or repr(reference)
        if key not in self._fonts:
            self._fonts[key] = Font(dict_value(reference))
        return self._fonts[key]

    def _draw(self, drawing: PDFStream, resources: Any, depth: int) -> None:
        if drawing.get("Subtype") is not LIT("Form"):
            self._add_picture()
        elif depth < _MAX_FORM_DEPTH:
            outer, self._state = self._state, self._state.copy()
            matrix = _matrix([resolve1(value) for value in list_value(drawing.get("Matrix", MATRIX_IDENTITY))])
            self._state.matrix = mult_matrix(matrix, outer.matrix)
            self._run(drawing.get_data(), drawing.get("Resources") or resources, depth + 1)
            self._state = outer

    def _add_picture(self) -> None:
        a, b, c, d, _, _ = self._state.matrix
        self.picture_area += abs(a * d - b * c)


class _GraphicsState:
    font: Font | None = None
    size = letter_space = word_space = leading = rise = 0.0
    bottom = top = 0.0  # What is drawn outside these heights is clipped away.
    stretch = 100.0

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix

    def copy(self) -> "_GraphicsState":
        twin = _GraphicsState(self.matrix)
        vars(twin).update(vars(self))
        return twin


def _matrix(numbers: list[Any]) -> Matrix:
    a, b, c, d, e, f = map(float, numbers)
    return a, b, c, d, e, f


def _resource(resources: dict[str, Any], kind: str, name: bytes) -> Any:
    plain = re.sub(rb"#(\w\w)", lambda code: bytes.fromhex(code[1].decode()), name.strip()[1:])
    return dict_value(resources.get(kind))[plain.decode()]


def _bytes(hexadecimal: bytes, literal: bytes) -> bytes:
    if literal:
        return _ESCAPE.sub(_unescape, literal[1:-1])
    try:
        return bytes.fromhex(hexadecimal.decode())
    except ValueError:
        return bytes.fromhex((digits := b"".join(hexadecimal.split()).decode()) + "0" * (len(digits) % 2))


def _unescape(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    return bytes([int(code, 8) & 255]) if code[0] in b"01234567" else _ESCAPED.get(code, code)


@lru_cache(maxsize=4096)
def _replacement(properties: bytes) -> str | None:
    """The text that stands for a span's glyphs: none at all, if the span is tagged as a header or footer."""
    if b"/Artifact" in properties and b"/Pagination" in properties:
        return ""
    found = _ACTUAL_TEXT.search(properties)
    return glyph_text(decode_text(_bytes(found[1] or b"", found[2]))) if found else None
