"""Groups a page's lines into blocks, such as a column or a table cell, and puts those in reading order."""

from functools import cached_property

from mustalah.readers.pdf.lines import PrintedLine, PrintedPage, same_size

STOPS = ".!?؟:…"
# In ems. Arabic fonts are tall, so double spacing comes to nearly four.
_WIDEST_LINE_SPACING = 4.5
_NARROWEST_COLUMN, _RAGGED_EDGE = 9.0, 3.0
# Ordering takes time with the square of their number, and so many are a table or a map, drawn in a sensible order.
_MOST_BLOCKS_TO_ORDER = 300


class TextBlock:
    """Lines of one size that were drawn one after another, each under the last."""

    def __init__(self, lines: list[PrintedLine], page: int) -> None:
        self.lines, self.page = lines, page
        self.left, self.right = min(line.left for line in lines), max(line.right for line in lines)
        self.top, self.bottom, self.size = lines[0].y, lines[-1].y, lines[0].size
        self.width = self.right - self.left

    @cached_property
    def is_prose(self) -> bool:
        """Whether it looks like a column of running text, and not like a list or a cell."""
        long_lines = [line for line in self.lines if line.width > self.width - _RAGGED_EDGE * self.size]
        is_wide = self.width > _NARROWEST_COLUMN * self.size and any(line.text.count(" ") > 2 for line in long_lines)
        unstopped = sum(line.text[0] not in STOPS and line.text[-1] not in STOPS for line in self.lines)
        return is_wide and len(long_lines) * 2 >= unstopped

    def is_as_wide_as(self, other: "TextBlock") -> bool:
        return abs(self.width - other.width) < _RAGGED_EDGE * self.size

    def is_beside(self, other: "TextBlock") -> bool:
        return not _overlap(self, other) and self.bottom - self.size < other.top and other.bottom - self.size < self.top


def ordered_blocks(page: PrintedPage, number: int, right_to_left: bool) -> list[TextBlock]:
    """Most programs draw text in reading order, so that order stands unless the blocks' places contradict it."""
    blocks = _blocks(page.lines, number)
    if not 1 < len(blocks) <= _MOST_BLOCKS_TO_ORDER:
        return blocks
    ordered: list[TextBlock] = []
    waiting = dict(enumerate(_predecessors(blocks, right_to_left)))
    while waiting:
        index = min(waiting, key=lambda index: bool(waiting[index]))
        del waiting[index]
        for earlier in waiting.values():
            earlier.discard(index)
        ordered.append(blocks[index])
    # Lines of two columns that were drawn in turns have only now come together.
    return _blocks([line for block in ordered for line in block.lines], number)


def _blocks(lines: list[PrintedLine], page: int) -> list[TextBlock]:
    runs: list[list[PrintedLine]] = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        last = runs[-1][-1] if runs else None
        # Where the line above spans two that are level, a table starts.
        starts_row = last and following and abs(following.y - line.y) < line.size / 2 and _overlap(last, following)
        if not last or starts_row or not _is_next_under(last, line):
            runs.append([])
        runs[-1].append(line)
    return [TextBlock(run, page) for run in runs]


def _predecessors(blocks: list[TextBlock], right_to_left: bool) -> list[set[int]]:
    """For each block: those above it, and those of an earlier column of prose that no heading parts from it."""
    above = [{i for i, one in enumerate(blocks) if one.bottom > block.top and _overlap(one, block)} for block in blocks]
    columns = [(index, block) for index, block in enumerate(blocks) if block.is_prose]
    earlier = [set(indexes) for indexes in above]
    for first, one in columns:
        for second, other in columns:
            is_nearer_the_start = one.left > other.right if right_to_left else one.right < other.left
            if is_nearer_the_start and one.is_as_wide_as(other) and not any(second in above[i] for i in above[first]):
                earlier[second].add(first)
    return earlier


def _is_next_under(last: PrintedLine, line: PrintedLine) -> bool:
    return (
        same_size(last.size, line.size)
        and 0 < last.y - line.y < _WIDEST_LINE_SPACING * line.size
        and _overlap(last, line)
    )


def _overlap(first: PrintedLine | TextBlock, second: PrintedLine | TextBlock) -> bool:
    return first.left < second.right and second.left < first.right
