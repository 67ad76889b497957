"""Which of a document's names are one thing. Each joins at most one fuller name, so two full names never meet."""

from typing import NamedTuple

import numpy as np

from mustalah.candidates.grouping import number_within
from mustalah.columns import Array, Floats, Hashes, Ints, Letters
from mustalah.compiled import kernel
from mustalah.entities.keys import NameKeys, Respellings
from mustalah.entities.logistic import Columns, combine, log_odds, steps
from mustalah.entities.mentions import NameMentions
from mustalah.entities.network import TYPES
from mustalah.entities.things import Things

# A name is compared with this many on each side of it, so that a book takes no longer a word than an article.
_REACH = 200
_BRACKET, _QUOTE, _GUILLEMET = map(ord, '("«')
_LONGEST_GLOSS_GAP = 12  # Characters, enough for a nationality before the bracket.


class Forms(NamedTuple):
    """The distinct names of each document, in order of appearance."""

    bounds: Ints  # By document.
    of_mentions: Ints
    leaders: Ints  # Each one's first mention, which is also its row in `keys`.
    votes: Array  # Its mentions of each type.
    types: Array
    things: Ints
    fullness: Array
    keys: NameKeys  # Of every mention.


def list_forms(
    mentions: NameMentions, letters: Letters, documents: int, respellings: Respellings, things: Things
) -> Forms:
    keys = respellings.keys(letters, mentions.text_starts, mentions.text_ends)
    numbers, bounds, leaders = number_within(keys.hashes, mentions.fields.searchsorted(2 * np.arange(documents + 1)))
    # A title is terse, so the text says more about a name's type.
    weights = 1 + 0.1 * (mentions.fields & 1)
    votes = np.bincount(numbers * TYPES + mentions.types, weights, len(leaders) * TYPES).reshape(-1, TYPES)
    types = votes.argmax(axis=1)
    fullness = (np.diff(keys.word_bounds).astype(np.int64) << 16 | np.diff(keys.edges))[leaders]
    kin = things.kin[things.find(keys.hashes[leaders], types)]
    return Forms(bounds, numbers, leaders, votes, types, kin, fullness, keys)


def list_pairs(mentions: NameMentions, forms: Forms) -> tuple[Ints, Ints, Columns]:
    """Each name and fuller name that have something in common, and the signs that they are one thing."""
    keys, count = forms.keys, len(forms.leaders)
    starts, ends = keys.word_bounds[forms.leaders], keys.word_bounds[forms.leaders + 1]
    gaps = mentions.starts[1:] - mentions.ends[:-1]
    is_next = (mentions.fields[1:] == mentions.fields[:-1]) & (gaps <= _LONGEST_GLOSS_GAP)
    is_quoted = (mentions.openers[1:] == _QUOTE) | (mentions.openers[1:] == _GUILLEMET)
    glosses = np.flatnonzero(is_next & ((mentions.openers[1:] == _BRACKET) | is_quoted & (gaps == 2)))
    glossed, gloss_kinds = np.full(count, -1, np.int32), np.zeros(count, np.int32)
    glossed[forms.of_mentions[glosses + 1]] = forms.of_mentions[glosses]
    gloss_kinds[forms.of_mentions[glosses + 1]] = (
        1 + (gaps[glosses] > 3) + 2 * (mentions.openers[glosses + 1] != _BRACKET)
    )
    given = forms.bounds, forms.fullness, forms.things, glossed, starts, ends, keys.words, keys.sounds
    masks, room = np.zeros(count, np.uint64), count
    while (size := _list_pairs(*given, masks, found := np.empty((6, room), np.int32))) > room:
        room = size
    short, full, shared, exact, first_at, last_at = found[:, :size]

    sizes = ends - starts
    short_size, full_size = sizes[short], sizes[full]
    is_within = shared == short_size
    relation = combine(is_within, shared > 0, first_at == 0, last_at == full_size - 1, exact == shared)
    types = combine(forms.types[short], forms.types[full])
    typed = combine(relation, forms.types[full], forms.types[short] == forms.types[full])
    gloss = gloss_kinds[short] * (glossed[short] == full) + gloss_kinds[full] * (glossed[full] == short)
    rivals = np.bincount(short, is_within, count)[short].astype(np.int32)
    head, tail = keys.words[starts[full]], keys.words[ends[full] - 1]
    after = keys.words[starts[full] + np.minimum(last_at + 1, full_size - 1)]
    before = keys.words[starts[full] + np.maximum(first_at - 1, 0)]
    short_key, full_key = keys.hashes[forms.leaders[short]], keys.hashes[forms.leaders[full]]
    mentioned = steps(forms.votes.sum(axis=1))
    things = combine(forms.things[short] > 0, forms.things[full] > 0, forms.things[short] == forms.things[full])
    columns = [
        relation,
        typed,
        combine(relation, types),
        combine(typed, np.minimum(short_size, 4), np.minimum(full_size - short_size, 4)),
        combine(typed, np.minimum(short_size - shared, 3), np.minimum(shared, 3), short_size == 1),
        combine(typed, np.minimum(rivals, 3)),
        combine(typed, np.sign(full - short) + 1, mentions.fields[forms.leaders[short]] & 1),
        combine(typed, steps(abs(full - short))),
        combine(typed, mentioned[full] - mentioned[short] + np.uint8(8)),
        combine(gloss, types, shared > 0),
        combine(gloss, forms.types[short] == forms.types[full], short_size == 1, full_size == 1),
        combine(things, forms.types[short] == forms.types[full]),
        combine(things, typed),
        combine(head, is_within, first_at == 0),
        combine(tail, is_within, last_at == full_size - 1),
        combine(after, is_within, last_at == full_size - 1),
        combine(before, is_within, first_at == 0),
        combine(short_key, is_within),
        combine(short_key, full_key),
    ]
    return short, full, columns


def find_heads(mentions: NameMentions, forms: Forms, weights: Floats, listed: Ints) -> Ints:
    """For each name, the fullest name of its thing. `listed` numbers the names of the user's list from 1."""
    short, full, columns = list_pairs(mentions, forms)
    odds = log_odds(weights, columns)
    is_other = np.where(listed[full] > 0, listed[short] != listed[full], forms.types[short] != forms.types[full])
    odds[(listed[short] > 0) & is_other] = -1
    order = odds.argsort(kind="stable")[(odds <= 0).sum() :]
    heads = np.arange(len(forms.leaders), dtype=np.int32)
    # The last of a name's pairs to be written is its best.
    heads[short[order]] = full[order]
    while (heads != (further := heads[heads])).any():
        heads = further
    return heads


@kernel
def _list_pairs(
    bounds: Ints,
    fullness: Array,
    things: Ints,
    glossed: Ints,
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
                is_tied = (things[short] > 0 and things[short] == things[full]) or glossed[short] == full
                is_tied = is_tied or glossed[full] == short
                if not (is_tied or masks[short] & masks[full]) or (fullness[full], short) <= (fullness[short], full):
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
