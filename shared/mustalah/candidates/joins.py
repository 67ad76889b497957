"""Each token's role in a noun phrase, and how it joins the token before it."""

from collections.abc import Callable
from itertools import product, starmap

import numpy as np

from mustalah.candidates.batch import (
    ACCUSATIVE,
    HYPHEN,
    JOINED,
    SPACED,
    STOP_WORD,
)
from mustalah.candidates.key_words import LETTERED, LINKING, NAME_PARTICLE
from mustalah.columns import Bytes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.tagging.protocol import (
    ADJ,
    ADP,
    ARTICLE,
    CONJUNCTION,
    DET,
    NOUN,
    NUM,
    PARTICLE,
    PRONOUN,
    PROPN,
    SYM,
    UPOS,
    Tagged,
    X,
)
from mustalah.text.letters import ARABIC, DIGIT, LATIN, PUNCTUATION
from mustalah.text.tokens import AFTER_HASHTAG, GLUED, SENTENCE_START

# A token's role in a phrase. Those up to AS_NUMBER are its words; the next two only join words.
AS_NOUN, AS_NAME, AS_ADJECTIVE, AS_NUMBER, AS_PREPOSITION, AS_HYPHEN, OUTSIDE = range(7)
# How a token joins the one before it: not at all; inseparably; as its genitive or adjective; as something that may
# follow; as a name after a complete phrase; through a preposition; through و.
BREAK, BOUND, TIGHT, LOOSE, NAMED, LINK, AND = range(7)

_WAW, _KAF, _BEH, _LAM, _FEH, _DOT, _AMPERSAND = map(ord, "وكبلف.&")
_DASHES, _APOSTROPHES, _OPENERS = (tuple(map(ord, marks)) for marks in ("-\u2010\u2011–", "'’", '"«“('))


def find_joins(tagged: Tagged, listed: Letters, traits: Bytes) -> tuple[Bytes, Bytes]:
    """The roles and the joins. There is one more than the tokens, so that the last of those has something after it."""
    tokens, size = tagged.tokens, len(tagged.tokens)
    roles, joins = np.full(size + 1, OUTSIDE, np.uint8), np.zeros(size + 1, np.uint8)
    _find_joins(
        tokens.letters, tokens.letter_bounds, tokens.kinds, tokens.flags, tagged.tags, tagged.clitics,
        listed, traits, roles, joins,
    )  # fmt: skip
    return roles, joins


@strict_kernel
def _find_joins(
    letters: Letters,
    bounds: Ints,
    kinds: Bytes,
    flags: Bytes,
    tags: Bytes,
    clitics: Bytes,
    listed: Letters,
    traits: Bytes,
    roles: Bytes,
    joins: Bytes,
) -> None:
    size = len(kinds)
    for token in range(size):
        initial, length = letters[bounds[token]], bounds[token + 1] - bounds[token]
        role = _ROLES[kinds[token], tags[token], clitics[token] & 15, int(length > 1), listed[token] & LINKING]
        before = OUTSIDE if flags[token] & (SENTENCE_START | AFTER_HASHTAG) else roles[token - 1]
        after = token + 1 if token + 1 < size and not flags[token + 1] & SENTENCE_START else -1
        # Tests that are seldom true come first, or are joined by `&`, so that few branches are mispredicted.
        if (kinds[token] == PUNCTUATION) & (before <= AS_ADJECTIVE) & (after >= 0):
            glued, in_latin = flags[token] & GLUED, kinds[token - 1] == LATIN and kinds[after] == LATIN
            joiner = (glued and initial in _DASHES) or (in_latin and glued and initial in _APOSTROPHES)
            if (joiner or (in_latin and initial == _AMPERSAND)) and flags[after] & GLUED == glued:
                role = AS_HYPHEN
        bound = traits[token] & JOINED != 0 or (
            listed[max(token - 1, 0)] & NAME_PARTICLE != 0
            and before <= AS_ADJECTIVE
            and not clitics[token - 1] & ARTICLE
            and kinds[token] == ARABIC
            and not clitics[token] & (CONJUNCTION | PARTICLE | PRONOUN)
            and not traits[token] & STOP_WORD
        )
        if (length == 1) & (before <= AS_ADJECTIVE) & ((kinds[token] == ARABIC) | (kinds[token] == LATIN)):
            bound = _is_label(letters, bounds, kinds, flags, tags, clitics, token, after, listed[token - 1] & LETTERED)
        # A word before -35 is a model's name, whatever it looks like: إف-35.
        is_model = (
            0 < after < size - 1
            and kinds[after + 1] == DIGIT
            and role == OUTSIDE
            and kinds[token] == ARABIC
            and length > 1
            and not (clitics[token] & PRONOUN or traits[token] & STOP_WORD or listed[token] & LINKING)
            and letters[bounds[after]] in _DASHES
            and flags[after] & flags[after + 1] & GLUED != 0
        )
        if is_model or (after >= 0 and traits[after] & JOINED):
            role = AS_NAME
        if bound or (listed[token] & NAME_PARTICLE and not clitics[token] & (ARTICLE | PRONOUN) and length > 1):
            role = AS_NAME
        roles[token] = role
        if (role == OUTSIDE) | (before == OUTSIDE):
            continue
        definite, after_definite = clitics[token] & ARTICLE != 0, clitics[token - 1] & ARTICLE != 0
        if bound:
            join = BOUND
        elif role == AS_HYPHEN:
            join = LOOSE
        elif before == AS_HYPHEN:
            join = TIGHT if role <= AS_NUMBER and not clitics[token] & ~ARTICLE else BREAK
            if join == TIGHT:
                # Half of COVID-19 or AT&T is nothing, but الأهلي-الزمالك has two names.
                is_code = role == AS_NUMBER and not clitics[token - 2] & ARTICLE
                if is_code or kinds[token] == kinds[token - 2] == LATIN:
                    join = BOUND
                joins[token - 1] = join
                traits[token - 1] |= HYPHEN if flags[token] & GLUED else HYPHEN | SPACED
        elif role == AS_NUMBER and before == AS_NAME and (kinds[token - 1] == LATIN or _length(bounds, token - 1) == 1):
            # A number ends a name, as in S&P 500, unless it counts what follows. Only 11 to 99 count an accusative.
            counts = after >= 0 and (tags[after] in (NOUN, NUM, SYM) and not clitics[after])
            join = LOOSE if counts and not (traits[after] & ACCUSATIVE and length != 2) else BOUND
        elif before == AS_PREPOSITION:
            # With the article, an adjective stands for a noun: جرائم ضد الإنسانية.
            is_noun = role <= AS_NAME or (role == AS_ADJECTIVE and definite)
            join = LOOSE if is_noun and not clitics[token] & ~ARTICLE else BREAK
        elif clitics[token] & CONJUNCTION:
            alike = definite and after_definite and not clitics[token] & PARTICLE
            join = AND if alike and initial == _WAW else BREAK
        elif role == AS_PREPOSITION or clitics[token] & PARTICLE:
            join = LINK if initial != _KAF and role != AS_NUMBER and before != AS_NUMBER else BREAK
        else:
            join = _DIRECT_JOINS[before, int(after_definite), role, int(definite)]
            # An accusative adjective after a word that isn't one describes the action: يزور موسكو مجدداً.
            if (role == AS_ADJECTIVE) & (traits[token] & ~traits[token - 1] & ACCUSATIVE > 0):
                join = BREAK
        joins[token] = join


@strict_subroutine
def _length(bounds: Ints, token: int) -> int:
    return int(bounds[token + 1] - bounds[token])


@strict_subroutine
def _is_label(
    letters: Letters,
    bounds: Ints,
    kinds: Bytes,
    flags: Bytes,
    tags: Bytes,
    clitics: Bytes,
    token: int,
    after: int,
    expected: int,
) -> bool:
    """Whether a lone letter says which kind, as in التهاب الكبد ب, and is no clitic, initial or start of F-35."""
    letter = letters[bounds[token]]
    if letter == _WAW or after < 0 or expected:
        return bool(letter != _WAW)
    mark = letters[bounds[after]]
    if mark == _DOT and after + 1 < len(kinds):
        is_initial = tags[after + 1] == PROPN or kinds[after + 1] == LATIN or _length(bounds, after + 1) == 1
        return not is_initial or clitics[after + 1] & CONJUNCTION != 0
    if kinds[token] == LATIN:
        return not (flags[after] & GLUED and (mark in _DASHES or mark in _APOSTROPHES or mark == _AMPERSAND))
    if letter in (_BEH, _LAM, _KAF, _FEH):
        is_object = tags[after] <= NUM and not clitics[after] & (CONJUNCTION | PARTICLE)
        return not (
            is_object or mark in _OPENERS or tags[after] in (DET, SYM) or (flags[after] & GLUED and mark in _DASHES)
        )
    return True


def _role(kind: int, tag: int, clitics: int, is_long: int, is_linking: int) -> int:
    if kind == DIGIT:
        return AS_NUMBER
    if kind == LATIN:
        return AS_NAME
    if kind != ARABIC or clitics & PRONOUN or not is_long:
        return OUTSIDE
    if tag == NOUN or tag == NUM:
        return AS_NOUN
    if tag == PROPN or tag == X:
        return AS_NAME
    if tag == ADJ:
        return AS_ADJECTIVE
    return AS_PREPOSITION if tag == ADP and is_linking and clitics == 0 else OUTSIDE


def _direct_join(before: int, after_definite: int, role: int, definite: int) -> int:
    """How two words join when nothing stands between them."""
    if role == AS_NUMBER:
        return BREAK if before == AS_NUMBER else LOOSE
    if before == AS_NUMBER:
        return LOOSE
    if before == AS_NAME and role == AS_NAME:
        return TIGHT
    if not after_definite:
        if before == AS_NOUN or role == AS_ADJECTIVE:
            return LOOSE if before == AS_NAME else TIGHT
        return LOOSE
    if role == AS_NAME:
        return NAMED
    # The article closes a genitive chain: only what agrees with it can follow.
    if not definite:
        return BREAK
    if role == AS_ADJECTIVE:
        return TIGHT
    return NAMED if before == AS_ADJECTIVE else LOOSE


def _tabulate(function: Callable[..., int], *shape: int) -> Bytes:
    """A kernel reads a table faster than it takes a function's branches."""
    return np.fromiter(starmap(function, product(*map(range, shape))), np.uint8).reshape(shape)


_ROLES = _tabulate(_role, PUNCTUATION + 1, len(UPOS), 16, 2, 2)
_DIRECT_JOINS = _tabulate(_direct_join, OUTSIDE, 2, OUTSIDE, 2)
