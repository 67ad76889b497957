"""Which of a document's names are one thing. Each joins at most one fuller name, so two full names never meet."""

from typing import NamedTuple

import numpy as np

from mustalah.candidates.grouping import number_within
from mustalah.columns import Array, Floats, Hashes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.entities.keys import NameKeys, Respellings
from mustalah.entities.logistic import combine, log_odds, log_step
from mustalah.entities.mentions import NameMentions
from mustalah.entities.network import TYPES
from mustalah.entities.things import Things

# A name is compared with this many on each side of it, so that a book takes no longer a word than an article.
_REACH = 200
_PAIR_FEATURES = 19
_BRACKET, _QUOTE, _GUILLEMET = map(ord, '("«')
_LONGEST_GLOSS_GAP = 12  # Characters, enough for a nationality before the bracket.


class Forms(NamedTuple):
    """The distinct names of each document, in order of appearance."""

    bounds: Ints  # By document.
    of_mentions: Ints
    leaders: Ints  # Each one's first mention, which is also its row in `keys`.
    hashes: Hashes  # Of their keys.
    votes: Array  # Its mentions of each type.
    types: Array
    things: Ints
    fullness: Array
    keys: NameKeys  # Of every mention.


class Groups(NamedTuple):
    """Names that were judged to be one thing, in order of their fullest names."""

    bounds: Ints  # By document.
    of_forms: Ints
    heads: Ints
    types: Ints


def list_forms(
    mentions: NameMentions, letters: Letters, documents: int, respellings: Respellings, things: Things
) -> Forms:
    keys = respellings.keys(letters, mentions.text_starts, mentions.text_ends)
    numbers, bounds, leaders = number_within(
        keys.hashes, mentions.fields.searchsorted(np.arange(0, 2 * documents + 1, 2))
    )
    votes, types, fullness = np.zeros((len(leaders), TYPES)), *np.empty((2, len(leaders)), np.int64)
    _count_votes(
        numbers, mentions.types, mentions.fields, leaders, keys.word_bounds, keys.edges, votes, types, fullness
    )
    hashes = keys.hashes.take(leaders)
    return Forms(
        bounds, numbers, leaders, hashes, votes, types, things.kin.take(things.find(hashes, types)), fullness, keys
    )


def list_pairs(mentions: NameMentions, forms: Forms) -> tuple[Ints, Ints, Hashes]:
    """Each name and fuller name that have something in common, and the signs that they are one thing."""
    keys, count = forms.keys, len(forms.leaders)
    starts, ends = keys.word_bounds.take(forms.leaders), keys.word_bounds[1:].take(forms.leaders)
    glosses = np.zeros((2, count), np.int32)
    _find_glosses(mentions.fields, mentions.starts, mentions.ends, mentions.openers, forms.of_mentions, glosses)
    given = forms.bounds, forms.fullness, forms.things, glosses, starts, ends, keys.words, keys.sounds
    masks, room = np.zeros(count, np.uint64), count
    while (size := _list_pairs(*given, masks, found := np.empty((6, room), np.int32))) > room:
        room = size
    rows = np.empty((size, _PAIR_FEATURES), np.uint64)
    _describe_pairs(
        found, starts, ends, keys.words, forms.hashes, forms.types, forms.votes, forms.things, glosses,
        mentions.fields.take(forms.leaders), np.zeros(count, np.int32), rows,
    )  # fmt: skip
    return found[0, :size], found[1, :size], rows


def group_forms(mentions: NameMentions, forms: Forms, weights: Floats, listed: Ints) -> Groups:
    """`listed` numbers the names of the user's list from 1."""
    short, full, rows = list_pairs(mentions, forms)
    size, bounds = len(listed), np.zeros(len(forms.bounds), np.int32)
    found = np.empty((4, size), np.int32)
    count = _group(
        short, full, log_odds(weights, rows), listed, forms.bounds, forms.types, forms.votes, forms.fullness,
        np.zeros(size, np.float32), np.zeros((size, TYPES)), found, bounds,
    )  # fmt: skip
    return Groups(bounds, found[1], found[2, :count], found[3, :count])


@strict_subroutine
def _most_voted(votes: Array, row: int) -> int:
    best = 0
    for kind in range(1, TYPES):
        best = kind if votes[row, kind] > votes[row, best] else best
    return best


@strict_kernel
def _count_votes(
    numbers: Ints, given: Ints, fields: Ints, leaders: Ints, word_bounds: Ints, edges: Ints, votes: Array, types: Array,
    fullness: Array,
) -> None:  # fmt: skip
    for mention, form in enumerate(numbers):
        # A title is terse, so the text says more about a name's type.
        votes[form, given[mention]] += 1 + 0.1 * (fields[mention] & 1)
    for form, at in enumerate(leaders):
        types[form] = _most_voted(votes, form)
        fullness[form] = (word_bounds[at + 1] - word_bounds[at]) << 16 | edges[at + 1] - edges[at]


@strict_kernel
def _find_glosses(fields: Ints, starts: Ints, ends: Ints, openers: Ints, forms: Ints, glosses: Ints) -> None:
    """For a name in brackets or quotes: the name just before it, from 1, and how it is set apart."""
    for at in range(1, len(fields)):
        gap, opener = starts[at] - ends[at - 1], openers[at]
        is_gloss = (opener == _BRACKET) | (((opener == _QUOTE) | (opener == _GUILLEMET)) & (gap == 2))
        if is_gloss & (fields[at] == fields[at - 1]) & (gap <= _LONGEST_GLOSS_GAP):
            glosses[0, forms[at]], glosses[1, forms[at]] = forms[at - 1] + 1, 1 + (gap > 3) + 2 * (opener != _BRACKET)


@strict_kernel
def _describe_pairs(
    found: Ints, starts: Ints, ends: Ints, words: Hashes, keys: Hashes, types: Array, votes: Array, things: Ints,
    glosses: Ints, fields: Ints, rivals: Ints, rows: Hashes,
) -> None:  # fmt: skip
    for pair in range(len(rows)):
        rivals[found[0, pair]] += found[2, pair] == ends[found[0, pair]] - starts[found[0, pair]]
    for pair in range(len(rows)):
        short, full, shared = found[0, pair], found[1, pair], found[2, pair]
        exact, first_at, last_at = found[3, pair], found[4, pair], found[5, pair]
        short_size, full_size, start = ends[short] - starts[short], ends[full] - starts[full], starts[full]
        is_within, opens, closes = shared == short_size, first_at == 0, last_at == full_size - 1
        relation, alike = combine(is_within, shared > 0, opens, closes, exact == shared), types[short] == types[full]
        both, typed = combine(types[short], types[full]), combine(relation, types[full], alike)
        gloss = glosses[1, short] * (glosses[0, short] == full + 1) + glosses[1, full] * (glosses[0, full] == short + 1)
        known = combine(things[short] > 0, things[full] > 0, things[short] == things[full])
        short_votes = full_votes = 0.0
        for kind in range(TYPES):
            short_votes, full_votes = short_votes + votes[short, kind], full_votes + votes[full, kind]
        values = (
            relation,
            typed,
            combine(relation, both),
            combine(typed, min(short_size, 4), min(full_size - short_size, 4)),
            combine(typed, min(short_size - shared, 3), min(shared, 3), short_size == 1),
            combine(typed, min(rivals[short], 3)),
            combine(typed, 2 * (full > short), fields[short] & 1),
            combine(typed, log_step(np.float64(abs(full - short)), 1)),
            combine(typed, log_step(full_votes, 1) - log_step(short_votes, 1) + 8 & 255),
            combine(gloss, both, shared > 0),
            combine(gloss, alike, short_size == 1, full_size == 1),
            combine(known, alike),
            combine(known, typed),
            combine(words[start], is_within, opens),
            combine(words[max(start + full_size - 1, 0)], is_within, closes),
            combine(words[max(start + min(last_at + 1, full_size - 1), 0)], is_within, closes),
            combine(words[start + max(first_at - 1, 0)], is_within, opens),
            combine(keys[short], is_within),
            combine(keys[short], keys[full]),
        )
        for column in range(_PAIR_FEATURES):
            rows[pair, column] = values[column]


@strict_kernel
def _group(
    shorts: Ints, fulls: Ints, odds: Floats, listed: Ints, form_bounds: Ints, types: Array, votes: Array,
    fullness: Array, best: Floats, totals: Array, found: Ints, bounds: Ints,
) -> int:  # fmt: skip
    """The rows of `found` are each name's fuller name and its group, and each group's fullest name and its type."""
    for form in range(len(listed)):
        found[0, form] = form
    for pair, short in enumerate(shorts):
        full = fulls[pair]
        is_other = listed[short] != listed[full] if listed[full] else types[short] != types[full]
        if odds[pair] > 0 and odds[pair] >= best[short] and not (listed[short] and is_other):
            found[0, short], best[short] = full, odds[pair]
    count = 0
    for document in range(len(bounds) - 1):
        for form in range(form_bounds[document], form_bounds[document + 1]):
            found[1, form], found[2, count] = count, form
            count += found[0, form] == form
        bounds[document + 1] = count
    for form in range(len(listed)):
        head = form
        while found[0, head] != head:
            head = found[0, head]
        group = found[1, form] = found[1, head]
        for kind in range(TYPES):
            # A fuller name says more about the type.
            totals[group, kind] += votes[form, kind] * (fullness[form] >> 16)
    for group in range(count):
        found[3, group] = _most_voted(totals, group)
    return count


@strict_kernel
def _list_pairs(
    bounds: Ints,
    fullness: Array,
    things: Ints,
    glosses: Ints,
    starts: Ints,
    ends: Ints,
    words: Hashes,
    sounds: Hashes,
    masks: Hashes,
    found: Ints,
) -> int:
    for form in range(len(masks)):
        for at in range(starts[form], ends[form]):
            masks[form] |= np.uint64(1) << (sounds[at] >> np.uint64(58))
    count = 0
    for document in range(len(bounds) - 1):
        for short in range(bounds[document], bounds[document + 1]):
            for full in range(max(short - _REACH, bounds[document]), min(short + _REACH, bounds[document + 1])):
                is_tied = (things[short] > 0) & (things[short] == things[full])
                is_tied |= (glosses[0, short] == full + 1) | (glosses[0, full] == short + 1)
                is_fuller = fullness[full] + (full < short) > fullness[short]
                if not ((is_tied | (masks[short] & masks[full] > 0)) & is_fuller):
                    continue
                shared, exact, first_at, last_at = 0, 0, -1, -1
                for at in range(starts[short], ends[short]):
                    for other in range(starts[full] + last_at + 1, ends[full]):
                        if sounds[at] == sounds[other]:
                            shared, exact, last_at = (
                                shared + 1,
                                exact + (words[at] == words[other]),
                                other - starts[full],
                            )
                            first_at = last_at if at == starts[short] else first_at
                            break
                if is_tied or 2 * shared >= max(ends[short] - starts[short], 1):
                    if count < found.shape[1]:
                        found[0, count], found[1, count], found[2, count] = short, full, shared
                        found[3, count], found[4, count], found[5, count] = exact, first_at, last_at
                    count += 1
    return count
