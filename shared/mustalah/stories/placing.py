"""The loop that gives each document its story.

A document has a slot. A story goes by one slot, its root, to which its members' `PARENT`s lead. The work for a
document is bounded: a few buckets of a word index give its neighbours, and a story is judged by its latest members.
"""

from itertools import pairwise

import numpy as np

from mustalah.columns import Array, Floats, Ints
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.stories.model import ASPECTS, COMPARED, STORY_FEATURES, StoryDecisions
from mustalah.stories.profiles import (
    ASPECT_BOUNDS,
    ENTRIES,
    FULL_WEIGHT,
    IN_NAME,
    KEY_SHIFT,
    MEANING_LENGTH,
    MEANING_SIZE,
    OPENING_BINS,
    TEXT_BINS,
    WORDS,
)

# A document's neighbours are at most this far away. The word index keeps each period apart.
REACH_HOURS, PERIOD_HOURS = 96, 48
# The columns of a slot. `LENGTH` is -1 once the document is gone. `COPY_OF` is a slot with the same wording.
# Only roots have a `SIZE`, which leaves out reprints, and `MEMBERS`: the latest first, and then -1.
HOUR, LENGTH, SOURCE, PARENT, COPY_OF, SIZE, VOTES, MEMBERS = range(8)
SAMPLE = 16
COLUMNS, UNDECIDED = MEMBERS + SAMPLE, -1

# An entry of the word index is some bits of its word and period, over its slot + 1.
BUCKET, SLOT_BITS, INDEXED_WORDS, _MOST_PER_WORD = 16, 20, 12, 8
_KEYS, _NEIGHBOURS, _RIVALS = INDEXED_WORDS + 6, 12, 4
MOST_COMPARISONS = _RIVALS * _RIVALS
# Words are summed in a table of this size, by the top bits of their hashes.
TABLE_BITS = 16
_TABLE_SHIFT, _SLOT_MASK = 32 - TABLE_BITS, (1 << SLOT_BITS) - 1
_LEAST_SIMILARITY = 0.1
# All of a town's news shares its name. One story's articles are this similar even without their two weightiest words.
_LEAST_BREADTH = 0.08
# Added to the similarity of names and to that of other words, as some stories name nobody.
_UNSAID = 0.02
_LEAST_TEXT_BINS, _LEAST_OPENING_BINS = 24, 14
# Two texts that each have this much in names of their own fill in one formula, as two greetings do, and are no copies.
_LEADING_WORDS, _OWN_NAMES_SHARE = 8, 0.06
_MOST_VOTED = _KEYS * BUCKET * (2 * REACH_HOURS // PERIOD_HOURS + 2)
_SKETCH, _MEANING = 4 * ENTRIES + MEANING_SIZE, 4 * ENTRIES
_ENTRIES_OF = dict(zip(ASPECTS, pairwise(ASPECT_BOUNDS), strict=True), meaning=(0, MEANING_SIZE))
_RANGES, FEATURES = np.array([_ENTRIES_OF[aspect] for aspect in COMPARED]), len(STORY_FEATURES)
_CENTROID_WORDS, _CENTROID_MEANING, _WHO_AND_WHAT, _GAP, _CROWD, _SMALLER, _LARGER, _MERGE, _BIAS = range(
    len(COMPARED), FEATURES
)
# A row of the log has the features, and the two groups that were compared.
LOG_COLUMNS = FEATURES + 2 * (SAMPLE + 1)


def place(profiles: Array, slots: Ints, buckets: Array, new: range, decisions: StoryDecisions, log: Floats) -> int:
    """Decide what is `UNDECIDED` in the new slots, in order, and index them. Returns the rows written to `log`."""
    words, letters = (profiles.view(kind).reshape(len(profiles), -1) for kind in (np.uint32, np.int8))
    tables, lists = np.zeros((2, 1 << TABLE_BITS), np.float32), np.empty((5, _MOST_VOTED), np.int32)
    cosines, features = np.empty(_NEIGHBOURS, np.float32), np.ones(FEATURES, np.float32)
    return _place(
        words, letters, slots, buckets, new.start, new.stop, decisions.story,
        decisions.reprint, tables, lists, cosines, features, log,
    )  # fmt: skip


@strict_kernel
def _place(
    words: Array, letters: Array, slots: Ints, buckets: Array, start: int, stop: int, story: Floats,
    reprint: Floats, tables: Floats, lists: Ints, cosines: Floats, features: Floats, log: Floats,
) -> int:  # fmt: skip
    """`words` and `letters` are the profiles, in fours of bytes and byte by byte."""
    logged = 0
    near, rivals, own, other = lists[1], lists[2], lists[3], lists[4]
    for slot in range(start, stop):
        is_free, count = slots[slot, PARENT] == UNDECIDED, 0
        if slots[slot, COPY_OF] == UNDECIDED:
            count, crowd = _neighbours(words, slots, buckets, slot, tables[0], lists[0], near, cosines)
            # The busier the stream, the more events look alike.
            features[_CROWD] = np.log(crowd + 1.0)
            slots[slot, COPY_OF], best = slot, 0.0
            for at in range(count):
                odds = reprint_odds(letters, slots, slot, near[at], cosines[at], reprint)
                is_allowed = odds > best and (is_free or _root(slots, near[at]) == _root(slots, slot))
                if is_allowed and not (_has_own_names(words, slot, near[at]) and _has_own_names(words, near[at], slot)):
                    # Or a daily forecast would be a copy of a copy, for weeks.
                    first = slots[near[at], COPY_OF]
                    if slots[first, LENGTH] < 0 or reprint_odds(letters, slots, slot, first, cosines[at], reprint) > -1:
                        slots[slot, COPY_OF], best = first, odds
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
                breadth = _compare(words, letters, slots, own, size, other, other_size, tables, features)
                sizes = np.log(slots[root, SIZE] + 0.0), np.log(max(slots[rival, SIZE], 1.0))
                features[_SMALLER], features[_LARGER] = min(sizes[0], sizes[1]), max(sizes[0], sizes[1])
                features[_MERGE], odds = round > 0, 0.0
                for feature in range(FEATURES):
                    odds += story[feature] * features[feature]
                if odds > best and breadth >= _LEAST_BREADTH:
                    best, chosen = odds, rival
                if logged < len(log):
                    _write_log(log[logged], features, own, size, other, other_size)
                    logged += 1
            if chosen < 0:
                break
            # The larger story keeps its id.
            if slots[root, SIZE] > slots[chosen, SIZE] and round:
                root, chosen = chosen, root
            _absorb(slots, chosen, root, own)
        _index(words, slots, buckets, slot)
    return logged


@strict_subroutine
def _root(slots: Ints, slot: int) -> int:
    while slots[slot, PARENT] != slot:
        slot = slots[slot, PARENT]
    return slot


@strict_subroutine
def _indexed(words: Array, slot: int, rank: int) -> int:
    """One of a slot's keys in the index, over its weight: a word, or three filled bins of its sketch. Else 0.

    In a large story many articles have the same words, and the bins still lead a reprint to its original.
    """
    if rank < INDEXED_WORDS:
        return np.int64(words[slot, rank])  # type: ignore[return-value]
    bins = np.int64(words[slot, _SKETCH // 4 + rank - INDEXED_WORDS])
    is_filled = bins >> 24 != 0 and bins >> 16 & 0xFF != 0 and bins >> 8 & 0xFF != 0
    return bins | FULL_WEIGHT if is_filled else 0  # type: ignore[return-value]


@strict_subroutine
def _address(word: int, period: int, buckets: int) -> tuple[int, int]:
    """A word's bucket in a period, and the bits that tell its entries from others'."""
    mixed = ((word >> KEY_SHIFT) + period * 0x2545F491) * 0x5851F42D4C957F2D
    return mixed >> 28 & buckets - 1, mixed >> 52 & 0xFFF


@strict_subroutine
def _index(words: Array, slots: Ints, buckets: Array, slot: int) -> None:
    """Put a slot first in its words' buckets. The oldest entry goes: of a word that has its share, else of any."""
    for rank in range(_KEYS):
        key = _indexed(words, slot, rank)
        if key:
            bucket, tag = _address(key, slots[slot, HOUR] // PERIOD_HOURS, len(buckets))
            entry, alike = tag << SLOT_BITS | slot + 1, 0
            for at in range(BUCKET):
                entry, buckets[bucket, at] = int(buckets[bucket, at]), entry
                alike += entry >> SLOT_BITS == tag
                if not entry or alike == _MOST_PER_WORD:
                    break


@strict_subroutine
def _neighbours(
    words: Array, slots: Ints, buckets: Array, slot: int, table: Floats, voted: Ints, near: Ints, cosines: Floats
) -> tuple[int, int]:
    """Find the most similar slots, the nearest first. Returns how many, and how many had a key in common."""
    hour, size = slots[slot, HOUR], 0
    for period in range((hour - REACH_HOURS) // PERIOD_HOURS, (hour + REACH_HOURS) // PERIOD_HOURS + 1):
        for rank in range(_KEYS):
            key = _indexed(words, slot, rank)
            weight = key & FULL_WEIGHT
            bucket, tag = _address(key, period, len(buckets))
            for at in range(BUCKET if weight else 0):
                entry = int(buckets[bucket, at])
                if entry and entry >> SLOT_BITS == tag:
                    voted[size] = other = (entry & _SLOT_MASK) - 1
                    size += slots[other, VOTES] == 0
                    slots[other, VOTES] += weight
    crowd = 0
    for at in range(size):
        other = voted[at]
        is_usable = slots[other, LENGTH] >= 0 and abs(slots[other, HOUR] - hour) <= REACH_HOURS
        crowd += is_usable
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
    return count, crowd


@strict_subroutine
def _share(same: int, filled: int, least: int) -> float:
    """Texts of a few words are alike by chance, so unless they are equal they count as having `least` bins."""
    return same / max(filled, 1 if same == filled else least)


@strict_subroutine
def reprint_odds(letters: Array, slots: Ints, slot: int, other: int, cosine: float, weights: Floats) -> float:
    same = filled = 0
    resemblance = 0.0
    for at in range(TEXT_BINS + OPENING_BINS):
        if at == TEXT_BINS:
            resemblance, same, filled = _share(same, filled, _LEAST_TEXT_BINS), 0, 0
        one, two = letters[slot, _SKETCH + at], letters[other, _SKETCH + at]
        same += one == two and one != 0
        filled += one != 0 or two != 0
    length, other_length = slots[slot, LENGTH], slots[other, LENGTH]
    shared = resemblance * (length + other_length) / (1 + resemblance)
    containment, opening = (
        min(shared / max(min(length, other_length), 1), 1.0),
        _share(same, filled, _LEAST_OPENING_BINS),
    )
    # An outlet's updates repeat its own background paragraphs, and its daily items their template.
    is_own = slots[slot, SOURCE] == slots[other, SOURCE] and slots[slot, SOURCE] != 0
    gap = np.log1p(abs(slots[slot, HOUR] - slots[other, HOUR]) / 6)
    wording = weights[1] * resemblance + weights[2] * containment + weights[3] * opening + weights[4] * cosine
    odds: float = weights[0] + wording + (weights[5] * is_own + weights[6] * gap) / 2
    return odds


@strict_subroutine
def _has_own_names(words: Array, slot: int, other: int) -> bool:
    """Whether much of a slot's weight lies in leading names that the other lacks."""
    lacking = 0
    for rank in range(_LEADING_WORDS):
        word = np.int64(words[slot, rank])
        is_own = word & IN_NAME != 0
        for other_rank in range(WORDS):
            is_own &= words[other, other_rank] >> KEY_SHIFT != word >> KEY_SHIFT
        lacking += is_own * (word & FULL_WEIGHT) ** 2
    return lacking >= _OWN_NAMES_SHARE * FULL_WEIGHT**2


@strict_subroutine
def _sample(slots: Ints, member: int, slot: int, sample: Ints) -> int:
    """List a member and the latest others of its story, if they are near `slot` in time. Returns how many."""
    root, sample[0], size = _root(slots, member), member, 1
    for at in range(SAMPLE):
        other = slots[root, MEMBERS + at]
        if other >= 0 and other != member and slots[other, LENGTH] >= 0:
            sample[size] = other
            size += abs(slots[other, HOUR] - slots[slot, HOUR]) <= 2 * REACH_HOURS
    return size


@strict_subroutine
def _compare(
    words: Array, letters: Array, slots: Ints, own: Ints, size: int, other: Ints, other_size: int, tables: Floats,
    features: Floats,
) -> float:  # fmt: skip
    """Fill in the features that depend on all the members of two samples, which are summed in a table each.

    Returns the mean cosine of their words, without the two that add most to it.
    """
    breadth = 0.0
    for aspect in range(len(_RANGES)):
        is_meaning = aspect == len(_RANGES) - 1
        square = other_square = product = in_names = largest = second = 0.0
        # The second pass reads each sum once, and clears it.
        for turn in range(2 * (size + other_size)):
            at = turn % (size + other_size)
            side = int(at >= size)
            member = other[at - size] if side else own[at]
            for rank in range(_RANGES[aspect, 0], _RANGES[aspect, 1]):
                word = np.int64(words[member, rank])
                place = rank if is_meaning else word >> _TABLE_SHIFT
                if turn == at:
                    tables[side, place] += letters[member, _MEANING + rank] if is_meaning else word & FULL_WEIGHT
                else:
                    one, two = tables[0, place], tables[1, place]
                    square, other_square, product = square + one * one, other_square + two * two, product + one * two
                    largest, second = max(largest, one * two), max(second, min(largest, one * two))
                    tables[0, place] = tables[1, place] = 0
                    in_names += one * two * (word & IN_NAME != 0)
        length = MEANING_LENGTH if is_meaning else FULL_WEIGHT
        pairs, norm = size * other_size * length * length, np.sqrt(square * other_square + 1)
        features[aspect] = product / pairs
        if is_meaning:
            features[_CENTROID_MEANING] = product / norm
        elif aspect == 0:
            # The same people and places are not enough, nor is the same kind of event.
            who, what = in_names / norm + _UNSAID, (product - in_names) / norm + _UNSAID
            features[_CENTROID_WORDS], features[_WHO_AND_WHAT] = product / norm, np.sqrt(who * what)
            breadth = (product - largest - second) / pairs
    gap = 0
    for at in range(size * other_size):
        gap += abs(slots[own[at % size], HOUR] - slots[other[at // size], HOUR])
    features[_GAP] = np.log1p(gap / (24 * size * other_size))
    return breadth


@strict_subroutine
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


@strict_subroutine
def _write_log(row: Floats, features: Floats, own: Ints, size: int, other: Ints, other_size: int) -> None:
    for at in range(FEATURES):
        row[at] = features[at]
    for at in range(SAMPLE + 1):
        row[FEATURES + at] = own[at] if at < size else -1
        row[1 + FEATURES + SAMPLE + at] = other[at] if at < other_size else -1
