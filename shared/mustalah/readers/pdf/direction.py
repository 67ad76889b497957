"""Turns a line's characters from their order on the page, left to right, into the order in which they are read."""

import re
from collections.abc import Iterable

_RIGHT_TO_LEFT = "\u05d0-\u05ea\u0620-\u064a\u066e-\u06d3\u0750-\u077f"
MARKS = "\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed"
_LEFT_TO_RIGHT = "A-Za-zÀ-ÖØ-öø-\u052f\u1e00-\u1fff\u3040-\ud7a3"
_DIGITS = "0-9٠-٩۰-۹"

_ARABIC_LETTER = re.compile(f"[{_RIGHT_TO_LEFT}]")
_ARABIC_WORD = re.compile(f"[{_RIGHT_TO_LEFT}][{_RIGHT_TO_LEFT}{MARKS}]*")
_LATIN_WORD = re.compile(f"[{_LEFT_TO_RIGHT}]+")
# After an Arabic letter, a hyphen parts two numbers, while these signs stand inside one.
_NUMBER = f"[{_DIGITS}]+(?:[.,:/،٫٬][{_DIGITS}]+)*"
_LATIN_RUN = re.compile(
    f"(?:[0-9][0-9.,-]*)?[{_LEFT_TO_RIGHT}](?:[^{_RIGHT_TO_LEFT}٠-٩]*[{_LEFT_TO_RIGHT}0-9])?(?:(?<=[0-9])%)?"
    f"|{_NUMBER}[%٪]?"
)
_ARABIC_RUN = re.compile(f"[{MARKS}]*[{_RIGHT_TO_LEFT}](?:[^{_LEFT_TO_RIGHT}]*[{_RIGHT_TO_LEFT}])?")
_STOP_ON_THE_LEFT = re.compile(f"^[.:!؟][{_LEFT_TO_RIGHT}]", re.MULTILINE)
_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"), ("«", "»"))

# For `str.translate`: the brackets that stand for their mirror images in Arabic text.
Mirrored = dict[int, int]


def is_right_to_left(text: str, among_arabic: bool = False) -> bool:
    """Whether lines are of an Arabic paragraph. Among such paragraphs, a few Arabic words are enough."""
    arabic, latin = len(_ARABIC_WORD.findall(text)), len(_LATIN_WORD.findall(text))
    return (arabic * 4 >= latin or bool(_STOP_ON_THE_LEFT.search(text))) if among_arabic else arabic > latin


def mirrored_brackets(lines: Iterable[str]) -> Mirrored:
    """Some programs name a bracket in Arabic text by its meaning, and others by its shape, which is the opposite."""
    text = "\n".join(lines)

    def enclosing(left: str, right: str) -> int:
        return len(re.findall(rf"\{left}[{_RIGHT_TO_LEFT}]|\{right}(?<=[{_RIGHT_TO_LEFT}].)", text))

    votes = {pair: enclosing(*pair) - enclosing(*pair[::-1]) for pair in _BRACKETS}
    pairs = [pair for pair, vote in votes.items() if (vote or sum(votes.values())) > 0]
    return {ord(one): ord(other) for pair in pairs for one, other in (pair, pair[::-1])}


def to_logical(line: str, right_to_left: bool, mirrored: Mirrored) -> str:
    """Undo the bidirectional algorithm, for a line of a paragraph that runs in the given direction."""
    if not right_to_left:
        return _ARABIC_RUN.sub(lambda run: to_logical(run[0], True, mirrored), line)
    parts, done = [], 0
    for run in _LATIN_RUN.finditer(line):
        start, end = run.span()
        for opening, closing in _BRACKETS:
            unclosed = run[0].count(opening) - run[0].count(closing)
            end += unclosed > 0 and line[end : end + 1] == closing
            start -= unclosed < 0 and start > done and line[start - 1] == opening
        parts += [line[done:start][::-1].translate(mirrored), line[start:end]]
        done = end
    parts.append(line[done:][::-1].translate(mirrored))
    return "".join(reversed(parts))


def to_visual(text: str) -> str:
    """The order on the page of a glyph's, or a few glyphs', text."""
    if len(text) < 2 or not (_ARABIC_LETTER.search(text) or re.search(f"[{MARKS}]", text)):
        return text
    return _LATIN_RUN.sub(lambda run: run[0][::-1], text)[::-1]
