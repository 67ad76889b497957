"""Puts a page's glyphs together into lines, still in their order on the page. Distances are in ems."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter

from mustalah.readers.pdf.direction import MARKS
from mustalah.readers.pdf.fonts import UNMAPPED
from mustalah.readers.pdf.glyphs import Glyph

_ONLY_MARKS = re.compile(f"[{MARKS}\u0300-\u036f]+")
# The least gap that parts two words. Where a page draws spaces, its Arabic words may have wider gaps inside.
_WORD_GAP, _WORD_GAP_BESIDE_SPACES = 0.15, 0.22
# A gap this wide parts two cells or columns, unless it is a space of a justified line.
_CELL_GAP, _WIDEST_SPACE = 0.9, 4.0
# How far kerning may pull a glyph back past the start of its neighbour.
_KERNING = 0.15
# An unmapped glyph narrower than this is a dot or a stroke that stretches a word, and no letter.
_NARROWEST_LETTER = 0.3


@dataclass(slots=True)
class PrintedLine:
    """A line of one column or table cell. Its `text` runs from left to right."""

    text: str
    left: float
    right: float
    y: float
    size: float
    # The widths of its leftmost and rightmost words.
    end_words: tuple[float, float] = (0.0, 0.0)
    is_after_bare_gap: bool = False  # Of a word: no space is drawn before it, on a page that draws spaces.

    @property
    def width(self) -> float:
        return self.right - self.left


@dataclass(slots=True)
class PrintedPage:
    lines: list[PrintedLine]
    width: float
    height: float


def same_size(first: float, second: float) -> bool:
    return abs(first - second) <= 0.08 * first


def page_lines(glyphs: list[Glyph]) -> list[PrintedLine]:
    """The lines in the order in which they were drawn."""
    spaces = sum(glyph[0] == " " for glyph in glyphs)
    word_gap = _WORD_GAP_BESIDE_SPACES if spaces * 15 > len(glyphs) else _WORD_GAP
    lines: list[PrintedLine] = []
    is_under_whole_row = False
    for row in _rows(_with_marks(glyphs)):
        if words := _words(sorted(row, key=itemgetter(1)), word_gap):
            cells = _cells(words)
            if len(cells) > 1 and is_under_whole_row and _is_justified_like(words, lines[-1]):
                cells = [_joined(words)]
            lines += reversed(cells) if row[0][1] > row[-1][1] else cells
            is_under_whole_row = len(cells) == 1
    return lines


def _is_justified_like(words: list[PrintedLine], above: PrintedLine) -> bool:
    """Whether a few words are spread evenly over exactly the width of the line above."""
    gaps = [second.left - first.right for first, second in pairwise(words)]
    strays = (max(gaps) - min(gaps), words[0].left - above.left, words[-1].right - above.right)
    return max(map(abs, strays)) < above.size / 3


def _with_marks(glyphs: list[Glyph]) -> list[Glyph]:
    """Join each vowel mark to its letter: the next one drawn, where Arabic is drawn from left to right."""
    mark_texts = {text for text in {glyph[0] for glyph in glyphs} if _ONLY_MARKS.fullmatch(text)}
    if not mark_texts:
        return glyphs
    letters: list[Glyph] = []
    marks: list[Glyph] = []
    for glyph in [*glyphs, (" ", -1e9, -1e9, -1e9, 0.0)]:
        if glyph[0] in mark_texts:
            marks.append(glyph)
            continue
        for text, x, _, y, em in marks:
            on_last = bool(letters) and _carries(letters[-1], x, y, em)
            if text < "\u0370" and on_last:
                letters[-1] = (letters[-1][0] + text, *letters[-1][1:])
            elif _carries(glyph, x, y, em) and not (on_last and glyph[1] < letters[-1][1] - _KERNING * em):
                glyph = (glyph[0][: (at := _marks_end(glyph[0]))] + text + glyph[0][at:], *glyph[1:])
            elif on_last:
                letters[-1] = (text + letters[-1][0], *letters[-1][1:])
            else:
                # Drawn apart from its letter, perhaps after the whole word or line.
                recent = range(max(0, len(letters) - 120), len(letters))
                if near := [index for index in recent if _carries(letters[index], x, y, em)]:
                    index = min(near, key=lambda index: abs(letters[index][1] - x))
                    letters[index] = (text + letters[index][0], *letters[index][1:])
        marks.clear()
        letters.append(glyph)
    return letters[:-1]


def _marks_end(text: str) -> int:
    found = _ONLY_MARKS.match(text)
    return found.end() if found else 0


def _carries(letter: Glyph, x: float, y: float, em: float) -> bool:
    return letter[0] != " " and letter[1] - 0.5 * em < x < letter[2] + 0.2 * em and abs(letter[3] - y) < 0.9 * em


def _rows(glyphs: list[Glyph]) -> list[list[Glyph]]:
    """Runs of glyphs that were drawn on one baseline."""
    rows: list[list[Glyph]] = []
    baseline = size = last_left = 0.0
    for glyph in glyphs:
        text, left, right, y, em = glyph
        if not rows or abs(y - baseline) > 0.65 * (em if em > size else size):
            rows.append([])
            baseline, size = y, em
        elif left < last_left and rows[-1][-1][0] == " " and abs(right - rows[-1][-1][2]) < 0.02 * em:
            rows[-1].pop()  # Word ends a run with a space that lies under the next letter.
        elif left < last_left < left + _KERNING * em and (right == left or abs(right - last_left) > 0.005 * em):
            glyph, left = (text, last_left, right, y, em), last_left
        elif em > size:
            baseline, size = y, em
        rows[-1].append(glyph)
        last_left = left
    return rows


def _cells(words: list[PrintedLine]) -> list[PrintedLine]:
    """Cut a row's words into lines, at gaps much wider than its others."""
    if not words:
        return []
    gaps = [(second.left - first.right) / max(first.size, second.size) for first, second in pairwise(words)]
    widest = min(_WIDEST_SPACE, max(_CELL_GAP, 2.2 * min((gap for gap in gaps if gap > _WORD_GAP), default=0)))
    starts = (at for at, gap in enumerate(gaps, 1) if gap > widest or _are_tight_cells(words[at - 1], words[at]))
    cuts = [0, *starts, len(words)]
    return [_joined(words[start:end]) for start, end in pairwise(cuts)]


def _are_tight_cells(first: PrintedLine, second: PrintedLine) -> bool:
    """Whether two words, one of them Arabic, stand apart with no space, as in a table without padding."""
    if not second.is_after_bare_gap:
        return False
    letters = first.text[-2:] + second.text[:2]
    return len(letters) == 4 and letters.isalpha() and not letters.isascii()


def _words(row: list[Glyph], word_gap: float) -> list[PrintedLine]:
    words: list[PrintedLine] = []
    word, last = None, ("", 0.0, 0.0, 0.0, 0.0)
    for glyph in row:
        text, left, right, y, em = glyph
        if text == " " or not em:
            word = None
            continue
        if text == UNMAPPED and right - left < _NARROWEST_LETTER * em:
            text = ""
        elif word and text == last[0] == UNMAPPED and left < last[2] - 0.02 * em:
            word.text, text = word.text.rstrip(UNMAPPED), ""  # Strokes that stretch a word overlap.
        elif text == last[0] and left - last[1] < 0.3 * (right - left):
            continue  # Drawn twice, to look bold.
        is_raised_number = em != last[4] and abs(y - last[3]) > 0.2 * em and (text.isdigit() or last[0].isdigit())
        least_gap = _WORD_GAP if "A" <= text <= "z" and last[0] <= "z" else word_gap
        if word is None or left - word.right > least_gap * em or is_raised_number:
            is_bare = word is not None and word_gap == _WORD_GAP_BESIDE_SPACES and not is_raised_number
            words.append(word := PrintedLine(text, left, right, y, em, is_after_bare_gap=is_bare))
        else:
            word.text += text
            if right > word.right:
                word.right = right
        last = glyph
    return [word for word in words if word.text]


def _joined(words: list[PrintedLine]) -> PrintedLine:
    sizes: Counter[float] = Counter()
    for word in words:
        sizes[word.size] += len(word.text)
    size = max(sizes, key=sizes.__getitem__)
    baselines = sorted(word.y for word in words if word.size == size)
    text = " ".join(word.text for word in words)
    end_words = words[0].width, words[-1].width
    return PrintedLine(text, words[0].left, words[-1].right, baselines[len(baselines) // 2], size, end_words)
