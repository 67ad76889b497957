"""Telling the line breaks of wrapped text, as when it is pasted from a PDF, from those after headings and items."""

import numpy as np

from mustalah.columns import Array, Bools, Ints
from mustalah.text.letters import PLANE_SIZE, to_letters

# Text is wrapped at between so many characters. Longer lines are paragraphs, and shorter ones a list.
_NARROWEST, _WIDEST = 24, 200
# A line is full if the next word would take it to this share of the usual width, since letters' widths vary.
_FULL = 0.8
# One full line alone shows wrapping only if it is this long, and the next word would make it the longest.
_SURE_WIDTH = 45

_IS_BULLET = np.zeros(PLANE_SIZE, np.bool_)
_IS_BULLET[to_letters("-–—*•·●○◦▪■□►◄✓>|+")] = True
_ENDS_LABEL = np.zeros(PLANE_SIZE, np.bool_)
_ENDS_LABEL[to_letters("-–.)/")] = True
_IS_PAUSE = np.zeros(PLANE_SIZE, np.bool_)
_IS_PAUSE[to_letters(".،,؛")] = True


def wrapped_lines(lines: Array, fields: Array, is_open: Bools, starts: Ints, ends: Ints, initials: Array) -> Array:
    """Of the tokens that start `lines`, those that only continue the line before.

    `fields` has each line's field, and `is_open` says if a single break, and no full stop, comes before it.
    """
    lengths = ends[np.append(lines[1:], len(ends)) - 1] - starts[lines]
    firsts = np.flatnonzero(np.diff(fields, prepend=-1))
    counts = np.diff(firsts, append=len(lines))
    # The usual width is that of the line with the median character, so that headings and last lines don't count.
    ordered = lengths[np.lexsort((lengths, fields))]
    totals = np.add.reduceat(lengths, firsts, dtype=np.int64)
    width = ordered[ordered.cumsum().searchsorted(totals.cumsum() - totals // 2)].repeat(counts)

    before = np.roll(lengths, 1)
    reach = before + 1 + ends[lines] - starts[lines]
    first, second, third = (initials.take(lines + step, mode="clip") for step in range(3))
    sizes = ends[lines] - starts[lines]
    is_number = (first >= ord("0")) & (first <= ord("9"))
    is_label = (sizes <= 1 + is_number) & _ENDS_LABEL[second] & (first != ord("د"))
    is_bracketed = (first == ord("(")) & (third == ord(")")) & (ends.take(lines + 2, mode="clip") - starts[lines] <= 4)
    # With no space after it, # starts a hashtag.
    is_heading = (first == ord("#")) & ((second == first) | (starts.take(lines + 1, mode="clip") > ends[lines]))
    is_apart = _IS_BULLET[first] | is_label | is_bracketed | is_heading | np.roll(is_heading, 1)
    full = is_open & ~is_apart & (reach >= _FULL * width) & (width >= _NARROWEST) & (before <= _WIDEST)

    is_sure = full & (before >= _SURE_WIDTH) & (reach > np.maximum.reduceat(lengths, firsts).repeat(counts))
    # Headlines or verses in a list are as even as wrapped lines, but have no full stops or commas.
    is_prose = np.logical_or.reduceat(_IS_PAUSE[initials], lines[firsts])
    is_wrapped = is_prose & (np.add.reduceat(full.astype(np.int32) + is_sure, firsts) >= 2)
    return np.asarray(lines[full & is_wrapped.repeat(counts)])
