"""The matcher's compiled loops."""

import numpy as np

from mustalah.columns import Array, Hashes, Ints
from mustalah.compiled import kernel, subroutine
from mustalah.search.queries import MAX_DEPTH
from mustalah.store.postings import POSITION_SHIFT

# A place is a document's row times this, and a position.
ROW = 1 << 32
# The steps of a program, besides the numbers of groups.
AND, OR, NOT, END = -1, -2, -3, -4
# Inside each bracket, an OR and an AND may be waiting for their next part.
DEPTH = 2 * (MAX_DEPTH + 3)


@kernel
def place_words(
    rows: Ints,
    keys: Array,
    spots: Ints,
    edges: Array,
    bounds: Array,
    wanted: Array,
    stretches: Ints,
    latest: Array,
    cursors: Array,
    places: Array,
    is_filling: bool,
) -> None:
    """Count each word's places in `cursors`, or, the second time, write them there. `wanted` has mask, value, word."""
    for posting in range(len(keys)):
        if not is_filling:
            stretches[posting] = _first_above(edges, 0, len(edges), keys[posting])
        spot, stretch = spots[posting], stretches[posting]
        place = rows[posting] * ROW + (spot >> POSITION_SHIFT)
        for row in range(bounds[stretch], bounds[stretch + 1]):
            word = wanted[row, 2]
            if spot & wanted[row, 0] == wanted[row, 1] and latest[word] != place:
                if is_filling:
                    places[cursors[word]] = place
                latest[word], cursors[word] = place, cursors[word] + 1


@kernel
def find_runs(
    bounds: Array,
    places: Array,
    run_bounds: Array,
    words: Array,
    cursors: Array,
    ends: Array,
    starts: Array,
    lengths: Array,
) -> None:
    """Go through the places of each run's rarest word, and look for the others beside it."""
    count = 0
    for run in range(len(run_bounds) - 1):
        first, length = run_bounds[run], run_bounds[run + 1] - run_bounds[run]
        rarest, fewest = 0, len(places) + 1
        for step in range(length):
            word = words[first + step]
            cursors[step] = bounds[word]
            if bounds[word + 1] - bounds[word] < fewest:
                rarest, fewest = step, bounds[word + 1] - bounds[word]
        for at in range(cursors[rarest], cursors[rarest] + fewest):
            start, step = places[at] - rarest, 0
            while step < length:
                if step != rarest:
                    cursor, end, stride = cursors[step], bounds[words[first + step] + 1], 1
                    while cursor + stride < end and places[cursor + stride] < start + step:
                        cursor, stride = cursor + stride, 2 * stride
                    cursor = cursors[step] = _first_above(places, cursor, min(cursor + stride, end), start + step - 1)
                    if cursor == end or places[cursor] != start + step:
                        break
                step += 1
            if step == length:
                starts[count], lengths[count] = start, length
                count += 1
        ends[run + 1] = count


@kernel
def add_nears(
    bounds: Array,
    starts: Array,
    lengths: Array,
    longest: int,
    nears: Array,
    new_bounds: Array,
    new_starts: Array,
    new_lengths: Array,
) -> None:
    """Copy sorted spans, giving the group of each NEAR the spans of both its sides that have the other close by."""
    count = 0
    for group in range(len(nears)):
        for at in range(bounds[group], bounds[group + 1]):
            new_starts[count], new_lengths[count] = starts[at], lengths[at]
            count += 1
        for side in range(2 if nears[group, 0] >= 0 else 0):
            own, other, distance = nears[group, side], nears[group, 1 - side], nears[group, 2]
            cursor, last = bounds[other], bounds[other + 1]
            for at in range(bounds[own], bounds[own + 1]):
                start, end = starts[at], starts[at] + lengths[at]
                while cursor < last and starts[cursor] + longest + distance < start:
                    cursor += 1
                near = cursor
                while near < last and starts[near] <= end + distance:
                    if starts[near] >= end or 0 <= start - starts[near] - lengths[near] <= distance:
                        new_starts[count], new_lengths[count] = start, lengths[at]
                        count += 1
                        break
                    near += 1
        new_bounds[group + 1] = count


@kernel
def evaluate(bounds: Array, starts: Array, steps: Array, bits: Hashes, stack: Hashes, answers: Hashes) -> None:
    """Run every query's program over sets of documents, which are rows of bits."""
    for group in range(len(bits)):
        for at in range(bounds[group], bounds[group + 1]):
            row = starts[at] // ROW
            bits[group, row >> 6] |= np.uint64(1) << np.uint64(row & 63)
    top, query = -1, 0
    for step in steps:
        top += 1 if step >= 0 else 0 if step == NOT else -1
        for at in range(bits.shape[1]):
            if step >= 0:
                stack[top, at] = bits[step, at]
            elif step == AND:
                stack[top, at] &= stack[top + 1, at]
            elif step == OR:
                stack[top, at] |= stack[top + 1, at]
            elif step == NOT:
                stack[top, at] = ~stack[top, at]
            else:
                answers[query, at] = stack[0, at]
        query += step == END


@subroutine
def _first_above(values: Array, low: int, high: int, value: int) -> int:
    size = high - low
    while size > 1:
        half = size >> 1
        low += half * (values[low + half - 1] <= value)
        size -= half
    return low + (size > 0 and values[low] <= value)
