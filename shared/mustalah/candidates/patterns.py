"""Noun phrases: `Noun+ Adj*`, two or three of those joined by a preposition or by و, and whole names."""

import numpy as np
from msgspec.structs import replace

from mustalah.candidates.batch import (
    APPOSITION,
    COMPOUND,
    IN_NAME,
    JOINED,
    OPEN_END,
    OPEN_START,
    STOP_WORD,
    STOPPED,
    WHOLE_NAME,
    Candidates,
)
from mustalah.candidates.constructions import join_constructions, join_names
from mustalah.candidates.grouping import group_occurrences
from mustalah.candidates.joins import (
    AND,
    AS_ADJECTIVE,
    AS_HYPHEN,
    AS_NUMBER,
    BOUND,
    BREAK,
    LINK,
    NAMED,
    TIGHT,
    find_joins,
)
from mustalah.candidates.key_words import find_key_words
from mustalah.candidates.names import Names
from mustalah.columns import Bytes, Ints
from mustalah.compiled import strict_kernel
from mustalah.tagging.protocol import Tagged

# Raise it with any change that finds other candidates or keys: it is part of a corpus's fingerprint.
PATTERNS_VERSION = 3
MAX_WORDS = 6


def find_candidates(tagged: Tagged, names: Names | None = None) -> Candidates:
    tagged, words, traits, listed = find_key_words(tagged)
    roles, joins = find_joins(tagged, listed, traits)
    join_constructions(tagged, listed, traits, roles, joins)
    name_ends = np.full(len(words), -1, np.int32)
    if names is not None:
        join_names(tagged, names, traits, roles, joins, name_ends)
    firsts, lasts = np.empty((2, (MAX_WORDS + 1) * len(words)), np.int32)
    flags = np.empty(len(firsts), np.uint8)
    count = _find_spans(roles, joins, traits, name_ends, firsts, lasts, flags)
    return replace(group_occurrences(tagged, words, traits, firsts[:count], lasts[:count], flags[:count]), names=names)


@strict_kernel
def _find_spans(
    roles: Bytes, joins: Bytes, traits: Bytes, name_ends: Ints, firsts: Ints, lasts: Ints, flags: Bytes
) -> int:
    count = 0
    for first in range(len(traits)):
        name_end = name_ends[first]
        in_name = first > 0 and name_end >= 0 and name_ends[first - 1] == name_end
        whole = -1 if in_name else name_end
        flag = (OPEN_START if joins[first] == TIGHT else 0) | (IN_NAME if in_name else 0)
        # An adjective that belongs to the word before it heads no phrase, though it may name a country: السعودية.
        limit = 1 if roles[first] == AS_ADJECTIVE and joins[first] == TIGHT else MAX_WORDS
        if roles[first] > AS_ADJECTIVE or joins[first] == BOUND:
            limit = 0
        last, words, links, coordinated = first, 0, 0, False
        while words < limit or (limit and traits[last] & JOINED):
            words += roles[last] != AS_HYPHEN and not traits[last] & JOINED
            flag |= STOPPED if roles[last] <= AS_NUMBER and traits[last] & STOP_WORD else 0
            if roles[last] <= AS_NUMBER and joins[last + 1] != BOUND:
                firsts[count], lasts[count] = first, last
                flags[count] = flag | (OPEN_END if joins[last + 1] == TIGHT else 0)
                flags[count] |= WHOLE_NAME if last == whole else IN_NAME if name_ends[last] > last else 0
                count += 1
                whole = -1 if last == whole else whole
            last += 1
            join = joins[last]
            # Nothing runs from the middle of a name to beyond it.
            if join == BREAK or (join == LINK and (links or coordinated)) or (in_name and last > name_end):
                break
            if join == NAMED:
                flag |= APPOSITION
            elif join >= LINK:
                flag |= COMPOUND
                links += join == LINK
                coordinated = join == AND
        # A name that fits no pattern.
        if whole >= 0:
            firsts[count], lasts[count], flags[count] = first, whole, WHOLE_NAME | flag & (OPEN_START | COMPOUND)
            count += 1
    return count
