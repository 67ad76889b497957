"""What a brief is laid out in. The HTML and Word writers each draw these, so both show the same."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

INK, MUTED, ACCENT, PALE, RULE, PANEL, MARK = "1B2421", "5B6762", "0B6B5D", "9CC7BF", "D9DEDB", "F1F6F4", "FDEFC0"

ParagraphStyle = Literal[
    "title",
    "subtitle",
    "section",
    "headline",
    "subhead",
    "text",
    "extract",
    "note",
    "item",
    "cell",
    "label",
    "figure",
    "notice",
]
RunStyle = Literal["plain", "strong", "muted", "accent", "mark"]
# `columns` puts lists side by side, and a `list` has a heading row.
TableStyle = Literal["figures", "axis", "columns", "list"]

# Controls can't stand in XML, and an article's direction overrides would reverse the words after it.
_UNSAFE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_SPACES = re.compile(r"[^\S\u00a0]+")
_ARABIC_LETTER, _LETTER = re.compile("[\u0620-\u064a\ufb50-\ufefc]"), re.compile(r"[^\W\d_]")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]", re.IGNORECASE)


class Run(Struct):
    """A stretch of plain text. A `link` that is no web address is dropped, as a reader would follow `javascript:`."""

    text: str
    style: RunStyle = "plain"
    link: str = ""

    def __post_init__(self) -> None:
        self.text = _SPACES.sub(" ", _UNSAFE.sub("", self.text))
        self.link = _SPACES.sub("%20", _UNSAFE.sub("", self.link).strip()) if _WEB_ADDRESS.match(self.link) else ""

    @property
    def direction(self) -> Literal["rtl", "ltr"] | None:
        """None if it has no letter."""
        return "rtl" if _ARABIC_LETTER.search(self.text) else "ltr" if _LETTER.search(self.text) else None


class ColumnChart(Struct):
    """Counts over time, drawn from the right. Sizes are in points, and no `width` means that of the page."""

    values: Sequence[int]
    description: str
    height: int
    width: int | None = None
    stressed: int | None = None  # The place of the one that stands out.

    def columns(self) -> list[tuple[float, str]]:
        """Each one's height and colour. A count of 0 shows as the baseline."""
        highest = max(self.values) or 1
        return [
            (max(self.height * value / highest, 1.5), ACCENT if self.stressed in (None, place) else PALE)
            if value
            else (0.75, RULE)
            for place, value in enumerate(self.values)
        ]


class Bar(Struct):
    """A share of its cell's width."""

    share: float


Inline = Run | ColumnChart | Bar


class Paragraph(Struct):
    """It starts at the right, whatever its direction. With `keep`, no page ends after it."""

    style: ParagraphStyle
    parts: Sequence[Inline]
    direction: Literal["rtl", "ltr"] = "rtl"
    keep: bool = False


class Table(Struct):
    """`widths` are percentages. A cell is a list of blocks."""

    style: TableStyle
    widths: Sequence[float]
    rows: Sequence[Sequence[Sequence["Block"]]]


Block = Paragraph | Table
