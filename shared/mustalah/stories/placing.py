"""The loop that gives each document its story.

A document has a slot. A story goes by one slot, its root, to which its members' `PARENT`s lead. The work for a
document is bounded: a few buckets of a word index give its neighbours, and a story is judged by its latest members.
"""

from typing import Any

import numpy as np

from mustalah.columns import Array, Floats, Ints
from mustalah.compiled import kernel, subroutine
from mustalah.stories.model import STORY_FEATURES
from mustalah.stories.profiles import FULL_WEIGHT, IS_NAME, KEY_SHIFT, OPENING_BINS, TEXT_BINS, WORDS

# A document's neighbours are at most this far away. The word index keeps each period apart.
REACH_HOURS, PERIOD_HOURS = 72, 48
# The columns of a slot. `LENGTH` is -1 once the document is gone. `COPY_OF` is a slot with the same wording.
# Only roots have a `SIZE`, which leaves out reprints, and `MEMBERS`: the latest first, and then -1.
HOUR, LENGTH, PARENT, COPY_OF, SIZE, VOTES, MEMBERS = range(7)
SAMPLE = 16
COLUMNS, UNDECIDED = MEMBERS + SAMPLE, -1

# An entry of the word index is some bits of its word and period, over its slot + 1.
BUCKET, SLOT_BITS, INDEXED_WORDS, _MOST_PER_WORD = 16, 20, 12, 8
_NEIGHBOURS, _RIVALS = 12, 4
# Words are summed in a table of this size, by the top bits of their hashes.
TABLE_BITS = 16
_TABLE_SHIFT, _SLOT_MASK = 32 - TABLE_BITS, (1 << SLOT_BITS) - 1
_LEAST_SIMILARITY = 0.1
_MOST_VOTED = INDEXED_WORDS * BUCKET * (2 * REACH_HOURS // PERIOD_HOURS + 2)
# A row of the log has whether it is about a merge, the features, and the two groups that were compared.
FEATURES = len(STORY_FEATURES)
LOG_COLUMNS = 1 + FEATURES + 2 * (SAMPLE + 1)


def place(words: Array, sketches: Array, slots: Ints, buckets: Array, new: range, weights: Any, log: Floats) -> int:
    """Decide what is `UNDECIDED` in the new slots, in order, and index them. Returns the rows written to `log`."""
    tables, lists = np.zeros((2, 1 << TABLE_BITS), np.float32), np.empty((5, _MOST_VOTED), np.int32)
    cosines, features = np.empty(_NEIGHBOURS, np.float32), np.empty(FEATURES, np.float32)
    return _place(
        words, sketches, slots, buckets, new.start, new.stop, np.stack([weights.join, weights.merge]),
        weights.reprint, tables, lists, cosines, features, log,
    )  # fmt: skip


@kernel
def _place(
    words: Array, sketches: Array, slots: Ints, buckets: Array, start: int, stop: int, weights: Floats,
    reprint: Floats, tables: Floats, lists: Ints, cosines: Floats, features: Floats, log: Floats,
) -> int:  # fmt: skip
    logged = 0
    near, rivals, own, other = lists[1], lists[2], lists[3], lists[4]
    for slot in range(start, stop):
        is_free, count = slots[slot, PARENT] == UNDECIDED, 0
        if slots[slot, COPY_OF] == UNDECIDED:
            count = _neighbours(words, slots, buckets, slot, tables[0], lists[0], near, cosines)
            slots[slot, COPY_OF], best = slot, 0.0
            for at in range(count):
                odds = _reprint_odds(sketches, slots, slot, near[at], cosines[at], reprint)
                if odds > best and (is_free or _root(slots, near[at]) == _root(slots, slot)):
                    slots[slot, COPY_OF], best = slots[near[at], COPY_OF], odds
        is_copy = slots[slot, COPY_OF] != slot
        if is_free:
            slots[slot, PARENT] = slots[slot, COPY_OF]
        if not is_copy:
            slots[slot, SIZE], slots[slot, MEMBERS] = 1, slot
            if slots[slot, PARENT] != slot:
                _absorb(slots, _root(slots, slot), slot, own)
        # The first round finds the document a story. Each further one finds that story another to merge with.
        for round in range(_RIVALS if is_free and not is_copy else 0):
            root, size = _root(slots, slot), _sample(slots, slot, slot, own)
            best, chosen, seen = 0.0, -1, 0
            for at in range(count):
                rival = _root(slots, near[at])
                is_new = rival != root and seen < _RIVALS
                for earlier in range(seen):
                    is_new = is_new and rivals[earlier] != rival
                if not is_new:
                    continue
                rivals[seen], seen = rival, seen + 1
                other_size = _sample(slots, near[at], slot, other)
                _compare(words, slots, own, size, other, other_size, tables, features)
                features[3] = cosines[at]
                features[5], features[6] = np.log(slots[root, SIZE] + 0.0), np.log(max(slots[rival, SIZE], 1.0))
                features[8] = np.log1p(abs(slots[slot, HOUR] - slots[near[at], HOUR]) / 24)
                odds = 0.0
                for feature in range(FEATURES):
                    odds += weights[min(round, 1), feature] * features[feature]
                if odds > best:
                    best, chosen = odds, rival
                if logged < len(log):
                    _write_log(log[logged], round, features, own, size, other, other_size)
                    logged += 1
            if chosen < 0:
                break
            # The larger story keeps its id.
            if slots[root, SIZE] > slots[chosen, SIZE] and round:
                root, chosen = chosen, root
            _absorb(slots, chosen, root, own)
        _index(words, slots, buckets, slot)
    return logged


@subroutine
def _root(slots: Ints, slot: int) -> int:
    while slots[slot, PARENT] != slot:
        slot = slots[slot, PARENT]
    return slot


@subroutine
def _address(word: Any, period: int, buckets: int) -> tuple[int, int]:
    """A word's bucket in a period, and the bits that tell its entries from others'."""
    mixed = ((int(word) >> KEY_SHIFT) + period * 0x2545F491) * 0x5851F42D4C957F2D
    return mixed >> 28 & buckets - 1, mixed >> 52 & 0xFFF


@subroutine
def _index(words: Array, slots: Ints, buckets: Array, slot: int) -> None:
    """Put a slot first in its words' buckets. The oldest entry goes: of a word that has its share, else of any."""
    for rank in range(INDEXED_WORDS):
        if words[slot, rank]:
            bucket, tag = _address(words[slot, rank], slots[slot, HOUR] // PERIOD_HOURS, len(buckets))
            entry, alike = tag << SLOT_BITS | slot + 1, 0
            for at in range(BUCKET):
                entry, buckets[bucket, at] = int(buckets[bucket, at]), entry
                alike += entry >> SLOT_BITS == tag
                if not entry or alike == _MOST_PER_WORD:
                    break


@subroutine
def _neighbours(
    words: Array, slots: Ints, buckets: Array, slot: int, table: Floats, voted: Ints, near: Ints, cosines: Floats
) -> int:
    """Find the most similar slots, the nearest first. Returns how many."""
    hour, size = slots[slot, HOUR], 0
    for period in range((hour - REACH_HOURS) // PERIOD_HOURS, (hour + REACH_HOURS) // PERIOD_HOURS + 1):
        for rank in range(INDEXED_WORDS):
            weight = int(words[slot, rank]) & FULL_WEIGHT
            bucket, tag = _address(words[slot, rank], period, len(buckets))
            for at in range(BUCKET if weight else 0):
                entry = int(buckets[bucket, at])
                if entry and entry >> SLOT_BITS == tag:
                    voted[size] = other = (entry & _SLOT_MASK) - 1
                    size += slots[other, VOTES] == 0
                    slots[other, VOTES] += weight
    for at in range(size):
        other = voted[at]
        is_usable = slots[other, LENGTH] >= 0 and abs(slots[other, HOUR] - hour) <= REACH_HOURS
        voted[at], slots[other, VOTES] = (min(slots[other, VOTES], 2047) << SLOT_BITS | other) * is_usable, 0
    for rank in range(WORDS):
        table[words[slot, rank] >> _TABLE_SHIFT] += words[slot, rank] & FULL_WEIGHT
    count = 0
    for _ in range(min(size, _NEIGHBOURS)):
        most = 0
        for at in range(size):
            most = at if voted[at] > voted[most] else most
        if not voted[most]:
            break
        other, voted[most], cosine = voted[most] & _SLOT_MASK, 0, 0.0
        for rank in range(WORDS):
            cosine += table[words[other, rank] >> _TABLE_SHIFT] * np.float32(words[other, rank] & FULL_WEIGHT)
        cosine /= FULL_WEIGHT**2
        if cosine >= _LEAST_SIMILARITY:
            at, count = count, count + 1
            while at and cosines[at - 1] < cosine:
                near[at], cosines[at], at = near[at - 1], cosines[at - 1], at - 1
            near[at], cosines[at] = other, cosine
    for rank in range(WORDS):
        table[words[slot, rank] >> _TABLE_SHIFT] = 0
    return count


@subroutine
def _reprint_odds(sketches: Array, slots: Ints, slot: int, other: int, cosine: float, weights: Floats) -> float:
    same = filled = 0
    resemblance = 0.0
    for at in range(TEXT_BINS + OPENING_BINS):
        if at == TEXT_BINS:
            resemblance, same, filled = same / max(filled, 1), 0, 0
        one, two = sketches[slot, at], sketches[other, at]
        same += one == two and one != 0
        filled += one != 0 or two != 0
    length, other_length = slots[slot, LENGTH], slots[other, LENGTH]
    shared = resemblance * (length + other_length) / (1 + resemblance)
    containment, opening = min(shared / max(min(length, other_length), 1), 1.0), same / max(filled, 1)
    odds: float = weights[0] + weights[1] * resemblance + weights[2] * containment + weights[3] * opening
    return odds + weights[4] * cosine  # type: ignore[no-any-return]


@subroutine
def _sample(slots: Ints, member: int, slot: int, sample: Ints) -> int:
    """List a member and the latest others of its story, if they are near `slot` in time. Returns how many."""
    root, sample[0], size = _root(slots, member), member, 1
    for at in range(SAMPLE):
        other = slots[root, MEMBERS + at]
        if other >= 0 and other != member and slots[other, LENGTH] >= 0:
            sample[size] = other
            size += abs(slots[other, HOUR] - slots[slot, HOUR]) <= 2 * REACH_HOURS
    return size


@subroutine
def _compare(
    words: Array, slots: Ints, own: Ints, size: int, other: Ints, other_size: int, tables: Floats, features: Floats
) -> None:
    """Fill in the features that depend on all the members of two samples."""
    square = other_square = product = names = gap = np.float32(0)
    for at in range(size + other_size):
        side = int(at >= size)
        member = other[at - size] if side else own[at]
        grown = shared = named = np.float32(0)
        for rank in range(WORDS):
            word = words[member, rank]
            place, weight = word >> _TABLE_SHIFT, np.float32(word & FULL_WEIGHT)
            grown += (np.float32(2) * tables[side, place] + weight) * weight
            tables[side, place] += weight
            shared += tables[0, place] * weight
            named += tables[0, place] * weight * np.float32(word & IS_NAME != 0)
        if side:
            other_square, product, names = other_square + grown, product + shared, names + named
            for one in range(size):
                gap += np.float32(abs(slots[member, HOUR] - slots[own[one], HOUR]))
        else:
            square += grown
    for at in range(size + other_size):
        side = int(at >= size)
        member = other[at - size] if side else own[at]
        for rank in range(WORDS):
            tables[side, words[member, rank] >> _TABLE_SHIFT] = 0
    lengths, pairs = np.sqrt(square * other_square), size * other_size
    features[0], features[1], features[2] = 1, product / lengths, product / (pairs * FULL_WEIGHT**2)
    features[4], features[7] = names / lengths, np.log1p(gap / (24 * pairs))


@subroutine
def _absorb(slots: Ints, root: int, absorbed: int, latest: Ints) -> None:
    slots[absorbed, PARENT] = root
    slots[root, SIZE] += slots[absorbed, SIZE]
    one = two = MEMBERS
    for at in range(SAMPLE):
        latest[at] = max(slots[root, one], slots[absorbed, two])
        if slots[root, one] >= slots[absorbed, two]:
            one += 1
        else:
            two += 1
    for at in range(SAMPLE):
        slots[root, MEMBERS + at] = latest[at]


@subroutine
def _write_log(row: Floats, round: int, features: Floats, own: Ints, size: int, other: Ints, other_size: int) -> None:
    row[0] = round > 0
    for at in range(FEATURES):
        row[1 + at] = features[at]
    for at in range(SAMPLE + 1):
        row[1 + FEATURES + at] = own[at] if at < size else -1
        row[2 + FEATURES + SAMPLE + at] = other[at] if at < other_size else -1
