"""Joins lines into paragraphs, across columns and pages."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low

from mustalah.readers.pdf.blocks import STOPS, TextBlock, ordered_blocks
from mustalah.readers.pdf.direction import is_right_to_left
from mustalah.readers.pdf.lines import PrintedLine, PrintedPage, same_size

# Lines, each with the index of its page.
PrintedParagraph = list[tuple[int, PrintedLine]]

# These two are matched from the side of the line where it starts, or ends.
_LIST_MARKER = re.compile(r"[•●▪■◦○*✓➢]|\W?\d{1,2} ?[-.)(] ?(?!\d)|[-–] ")
_SENTENCE_END = re.compile(rf"""[()"'«»”“\[\]]*[{STOPS}](?!\d)""")
_MOST_LINES_OF_A_CELL = 8


def paragraphs(pages: list[PrintedPage], body_size: float, among_arabic: bool) -> Iterator[PrintedParagraph]:
    """Footnotes and captions that interrupt a paragraph come after it."""
    current: PrintedParagraph = []
    unfinished: TextBlock | None = None
    asides: list[PrintedParagraph] = []
    for number, page in enumerate(pages):
        right_to_left = is_right_to_left("\n".join(line.text for line in page.lines), among_arabic)
        blocks = ordered_blocks(page, number, right_to_left)
        for index, block in enumerate(blocks):
            neighbours = blocks[max(0, index - 1) : index + 2]
            is_cell = len(block.lines) <= _MOST_LINES_OF_A_CELL and any(map(block.is_beside, neighbours))
            is_wrapped = block.is_prose or is_cell or block.width > page.width / 2 or block.size > 1.1 * body_size
            parts = [[(number, line) for line in part] for part in _split(block, is_wrapped, right_to_left)]
            is_small = unfinished and block.size < 0.92 * min(body_size, unfinished.size)
            if unfinished and is_small and number <= unfinished.page + 1:
                asides += parts
                continue
            if unfinished and _flows_into(unfinished, block, right_to_left):
                current += parts.pop(0)
            for part in parts:
                yield from filter(None, [current, *asides])
                current, asides = part, []
            may_flow = block.width > page.width / 2 or (block.is_prose and len(block.lines) > 1)
            unfinished = block if may_flow and not _ends_sentence(block.lines[-1], right_to_left) else None
    yield from filter(None, [current, *asides])


def _split(block: TextBlock, is_wrapped: bool, among_arabic: bool) -> list[list[PrintedLine]]:
    """A paragraph ends at a line that had room for the next word, or at a full stop before a gap or an indent."""
    spacings = [line.y - following.y for line, following in pairwise(block.lines)]
    usual = median_low(sorted(spacings)[: len(spacings) * 2 // 3 + 1] or [0])
    items = {id(line) for line in block.lines if _LIST_MARKER.match(line.text[::-1] if among_arabic else line.text)}
    parts = [[block.lines[0]]]
    for (line, following), spacing in zip(pairwise(block.lines), spacings, strict=True):
        right_to_left = is_right_to_left(f"{line.text}\n{following.text}", among_arabic)
        indent = line.right - following.right if right_to_left else following.left - line.left
        ends_sentence = _ends_sentence(line, right_to_left)
        is_apart = (spacing > 1.12 * usual or indent > 0.7 * line.size) if ends_sentence else spacing > 1.7 * usual
        # A lone dash or number at the start of a line is part of its sentence.
        is_item = id(following) in items and (len(items) > 1 or ends_sentence)
        if is_apart or is_item or not is_wrapped or not _wraps(line, block, following, right_to_left):
            parts.append([])
        parts[-1].append(following)
    return parts


def _flows_into(block: TextBlock, following: TextBlock, among_arabic: bool) -> bool:
    """Whether a paragraph goes on in the next column, or on the next page."""
    line, first = block.lines[-1], following.lines[0]
    right_to_left = is_right_to_left(f"{line.text}\n{first.text}", among_arabic)
    is_column = block.is_as_wide_as(following) or (len(block.lines) > 2 and following.width < block.width)
    return (
        (following.page == block.page + 1 or (following.page == block.page and first.y > line.y and is_column))
        and same_size(line.size, first.size)
        and _wraps(line, block, first, right_to_left)
    )


def _wraps(line: PrintedLine, block: TextBlock, following: PrintedLine, right_to_left: bool) -> bool:
    """Whether `following` starts with a word that would not have fitted on `line`."""
    room = line.left - block.left if right_to_left else block.right - line.right
    # Where a line starts with words of the other direction, the first of them is not at its end.
    word = max(
        following.end_words[right_to_left],
        5 * line.size * (following.text[-1 if right_to_left else 0].isascii() == right_to_left),
    )
    # Words that a no-break space binds move down together.
    slack = line.size if _ends_sentence(line, right_to_left) or not block.is_prose else 3.5 * line.size
    return room < word + slack


def _ends_sentence(line: PrintedLine, right_to_left: bool) -> bool:
    return bool(_SENTENCE_END.match(line.text if right_to_left else line.text[::-1]))
