"""The joins that two neighbouring words don't decide: fixed constructions, a verb's object, and the ends of names."""

import numpy as np

from mustalah.candidates.batch import HYPHEN, STOP_WORD
from mustalah.candidates.joins import (
    AS_ADJECTIVE,
    AS_NAME,
    AS_NOUN,
    AS_PREPOSITION,
    BOUND,
    BREAK,
    LINK,
    LOOSE,
    NAMED,
    OUTSIDE,
    TIGHT,
)
from mustalah.candidates.key_words import OPENS_PLACING, PLACING, QUALIFIER
from mustalah.candidates.names import Names
from mustalah.columns import Bytes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.results import PERSON, WORK
from mustalah.tagging.protocol import ARTICLE, CONJUNCTION, NOUN, NUM, PART, PARTICLE, PRONOUN, VERB, Tagged
from mustalah.text.letters import ARABIC, DIGIT, LATIN
from mustalah.text.tokens import AFTER_HASHTAG, SENTENCE_START

_LONGEST_NAME = 10
_OPENS = SENTENCE_START | AFTER_HASHTAG


def join_constructions(tagged: Tagged, listed: Letters, traits: Bytes, roles: Bytes, joins: Bytes) -> None:
    _join_constructions(tagged.tokens.flags, tagged.tags, tagged.clitics, listed, traits, roles, joins)


def join_names(tagged: Tagged, names: Names, traits: Bytes, roles: Bytes, joins: Bytes, name_ends: Ints) -> None:
    """Hold each name together and part it from what follows. `name_ends` gets the last token of each token's name."""
    types = names.types.take(names.entities)
    columns = (tagged.tokens.flags, tagged.tokens.kinds, tagged.tags, tagged.clitics, traits, roles, joins)
    _join_names(names.firsts, names.lasts, types, *columns, name_ends)


@strict_kernel
def _join_constructions(
    flags: Bytes, tags: Bytes, clitics: Bytes, listed: Letters, traits: Bytes, roles: Bytes, joins: Bytes
) -> None:
    """Few tokens may begin a construction, and for the others nothing branches."""
    in_subject = False
    for token in range(1, len(tags)):
        is_inside = flags[token] & _OPENS == 0
        is_bare_adjective = (roles[token] == AS_ADJECTIVE) & (clitics[token] == 0) & (clitics[token - 1] & ARTICLE > 0)
        if is_inside & (is_bare_adjective | (listed[token] & (PLACING | QUALIFIER) > 0)):
            _join_construction(token, flags, tags, clitics, listed, traits, roles, joins)
        # The article ends a verb's subject, so a noun after that is its object: افتتح الوزير المدارس.
        role, join = roles[token], joins[token]
        is_noun = (role == AS_NOUN) & (tags[token] != NUM) & ((join == LOOSE) | (join == NAMED))
        is_object = is_inside & in_subject & is_noun & (clitics[token] & clitics[token - 1] & ARTICLE > 0)
        joins[token] = BREAK if is_object else join
        starts = (tags[token - 1] == VERB) & (clitics[token] & (CONJUNCTION | PARTICLE) == 0)
        goes_on = in_subject & (joins[token] != BREAK) & (join != LINK)
        in_subject = is_inside & (role != AS_PREPOSITION) & (starts | goes_on)


@strict_subroutine
def _join_construction(
    token: int, flags: Bytes, tags: Bytes, clitics: Bytes, listed: Letters, traits: Bytes, roles: Bytes, joins: Bytes
) -> None:
    after, before = token + 1, roles[token - 1]
    # Whether a word follows that has no clitic but the article.
    goes_on = after < len(tags) and not flags[after] & _OPENS and not clitics[after] & ~ARTICLE
    complement = roles[after] if goes_on else OUTSIDE
    definite = goes_on and clitics[after] & ARTICLE != 0
    if listed[token] & PLACING and not clitics[token] & (CONJUNCTION | ARTICLE | PRONOUN):
        # لا links only as بلا.
        can_link = traits[token] & STOP_WORD == 0 or tags[token] != PART or clitics[token] != 0
        if complement > AS_ADJECTIVE and before == AS_PREPOSITION and tags[token] == NOUN:
            traits[token] &= ~np.uint8(STOP_WORD)  # التعليم عن بعد
        elif can_link and (complement <= AS_NAME or (complement == AS_ADJECTIVE and definite)):
            # الحقن تحت الجلد, اكتئاب ما بعد الولادة
            opened = listed[token - 1] & OPENS_PLACING and not clitics[token - 1] and token > 1
            link = token - 1 if opened and not flags[token - 1] & SENTENCE_START else token
            if roles[link - 1] <= AS_ADJECTIVE:
                roles[link] = roles[token] = AS_PREPOSITION
                joins[token] = joins[after] = LOOSE
                joins[link] = LINK
    elif before <= AS_ADJECTIVE and not clitics[token] and complement <= AS_ADJECTIVE:
        after_definite = clitics[token - 1] & ARTICLE != 0
        if listed[token] & QUALIFIER:
            # المنظمات غير الحكومية, شركة ذات مسؤولية محدودة
            if definite or not after_definite:
                roles[token], joins[token] = AS_NOUN, LOOSE
                joins[after] = BOUND if complement == AS_ADJECTIVE else TIGHT
        elif roles[token] == AS_ADJECTIVE and after_definite and definite and complement == AS_NOUN:
            joins[token], joins[after] = LOOSE, TIGHT  # الصواريخ بعيدة المدى


@strict_kernel
def _join_names(
    firsts: Ints,
    lasts: Ints,
    types: Bytes,
    flags: Bytes,
    kinds: Bytes,
    tags: Bytes,
    clitics: Bytes,
    traits: Bytes,
    roles: Bytes,
    joins: Bytes,
    name_ends: Ints,
) -> None:
    for mention in range(len(firsts)):
        first, last = firsts[mention], lasts[mention]
        if first < 0:
            continue
        # A name takes in what can't be parted from it: كوفيد-19.
        while joins[first] == BOUND:
            first -= 1
        while joins[last + 1] == BOUND:
            last += 1
        is_phrase = last - first < _LONGEST_NAME and not (traits[first] | traits[last]) & HYPHEN
        for token in range(first, last + 1 if is_phrase else first):
            is_phrase = is_phrase and (kinds[token] in (ARABIC, LATIN, DIGIT) or traits[token] & HYPHEN != 0)
        if not is_phrase:
            continue
        for token in range(first, last + 1):
            name_ends[token] = last
            traits[token] &= ~np.uint8(STOP_WORD)
            if roles[token] == OUTSIDE:
                roles[token] = AS_NAME if token in (first, last) else AS_PREPOSITION
            if token > first and (joins[token] == BREAK or (types[mention] == PERSON and joins[token] != BOUND)):
                joins[token] = TIGHT if types[mention] == PERSON else LOOSE
        # A name that the tagger took for a verb still follows its head: مهرجان كان.
        if joins[first] == BREAK and first and roles[first - 1] == AS_NOUN and tags[first] > NUM and not clitics[first]:
            joins[first] = BREAK if flags[first] & SENTENCE_START else LOOSE
        # A name takes no genitive, so a noun or another name after it begins something else. A product's may follow.
        after = last + 1
        if roles[after] <= AS_NAME and joins[after] in (TIGHT, LOOSE, NAMED):
            is_next = mention + 1 < len(firsts) and firsts[mention + 1] == after
            if not (types[mention] == WORK or (is_next and types[mention + 1] == WORK)):
                joins[after] = BREAK
