"""Telling the line breaks of wrapped text, as when it is pasted from a PDF, from those after headings and items."""

import numpy as np

from mustalah.columns import Array, Bools, Bytes, Ints, Letters
from mustalah.compiled import strict_kernel
from mustalah.text.letters import PLANE_SIZE, to_letters

# Text is wrapped at between so many characters. Longer lines are paragraphs, and shorter ones a list.
_NARROWEST, _WIDEST = 24, 200
# A line is full if the next word would take it to this share of the usual width, since letters' widths vary.
_FULL = 0.8
# One full line alone shows wrapping only if it is this long, and the next word would make it the longest.
_SURE_WIDTH = 45

_BULLET, _ENDS_LABEL, _PAUSE = 1, 2, 4
_MARKS = np.zeros(PLANE_SIZE, np.uint8)
for _mark, _characters in ((_BULLET, "-–—*•·●○◦▪■□►◄✓>|+"), (_ENDS_LABEL, "-–.)/"), (_PAUSE, ".،,؛")):
    _MARKS[to_letters(_characters)] |= _mark
_ZERO, _NINE, _DAL, _OPEN, _CLOSE, _HASH = map(ord, "09د()#")


def wrapped_lines(lines: Array, is_open: Bools, fields: Ints, starts: Ints, ends: Ints, initials: Letters) -> Array:
    """Of the tokens that start `lines`, those that only continue the line before.

    `is_open` says if a single break, and no full stop, comes before each. `fields` are the tokens' bounds.
    """
    is_wrapped, lengths = np.zeros(len(lines), np.bool_), np.empty(len(lines), np.int32)
    _find_wrapped(_MARKS, lines, is_open, fields, starts, ends, initials, lengths, is_wrapped)
    return np.asarray(lines[is_wrapped])


@strict_kernel
def _find_wrapped(
    marks: Bytes, lines: Array, is_open: Bools, fields: Ints, starts: Ints, ends: Ints, initials: Letters,
    lengths: Ints, is_wrapped: Bools,
) -> None:  # fmt: skip
    end, final = 0, len(starts) - 1
    for field in range(len(fields) - 1):
        start, total, longest = end, 0, 0
        while end < len(lines) and lines[end] < fields[field + 1]:
            lengths[end] = ends[lines[end + 1] - 1 if end + 1 < len(lines) else final] - starts[lines[end]]
            total, longest, end = total + lengths[end], max(longest, lengths[end]), end + 1
        # The usual width is that of the line with the median character, so that headings and last lines don't count.
        width, most = 0, longest
        while width < most:
            middle, within = width + most >> 1, 0
            for line in range(start, end):
                within += lengths[line] * (lengths[line] <= middle)
            width, most = (width, middle) if 2 * within >= total else (middle + 1, most)
        signs, is_heading = 0, False
        for line in range(start, end):
            at, next_at, last_at = lines[line], min(lines[line] + 1, final), min(lines[line] + 2, final)
            first, second, size = initials[at], initials[next_at], ends[at] - starts[at]
            is_number = (first >= _ZERO) & (first <= _NINE)
            is_label = (size <= 1 + is_number) & (marks[second] & _ENDS_LABEL > 0) & (first != _DAL)
            is_bracketed = (first == _OPEN) & (initials[last_at] == _CLOSE) & (ends[last_at] - starts[at] <= 4)
            is_apart = is_heading | is_label | is_bracketed | (marks[first] & _BULLET > 0)
            # With no space after it, # starts a hashtag.
            is_heading = (first == _HASH) & ((second == first) | (starts[next_at] > ends[at]))
            if is_open[line] and line > start and not is_apart | is_heading:
                before, reach = lengths[line - 1], lengths[line - 1] + 1 + size
                is_wrapped[line] = (reach >= _FULL * width) & (width >= _NARROWEST) & (before <= _WIDEST)
                signs += is_wrapped[line] * (1 + ((before >= _SURE_WIDTH) & (reach > longest)))
        # Headlines or verses in a list are as even as wrapped lines, but have no full stops or commas.
        is_prose = False
        for token in range(fields[field], fields[field + 1] if signs >= 2 else 0):
            is_prose |= marks[initials[token]] & _PAUSE > 0
        for line in range(start, end):
            is_wrapped[line] &= is_prose
