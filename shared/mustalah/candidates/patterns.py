"""Noun phrases: `Noun+ Adj*`, and two or three of those joined by a preposition or by و."""

import numpy as np

from mustalah.candidates.batch import (
    ACCUSATIVE,
    APPOSITION,
    COMPOUND,
    HYPHEN,
    JOINED,
    OPEN_END,
    OPEN_START,
    SPACED,
    STOP_WORD,
    STOPPED,
    Candidates,
)
from mustalah.candidates.grouping import group_occurrences
from mustalah.candidates.key_words import LETTERED, LINKING, NAME_PARTICLE, find_key_words
from mustalah.columns import Bytes, Ints, Letters
from mustalah.compiled import kernel, subroutine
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
    Tagged,
    X,
)
from mustalah.text.letters import ARABIC, DIGIT, LATIN, PUNCTUATION
from mustalah.text.tokens import AFTER_HASHTAG, GLUED, SENTENCE_START

# Raise it with any change that finds other candidates or keys: it is part of a corpus's fingerprint.
PATTERNS_VERSION = 2
MAX_WORDS = 6

# A token's role in a phrase. Those up to _NUMBER are its words; the next two only join words.
_NOUN, _NAME, _ADJECTIVE, _NUMBER, _PREPOSITION, _HYPHEN, _OUTSIDE = range(7)
# How a token joins the one before it: not at all; inseparably; as its genitive or adjective; as something that may
# follow; as a name after a complete phrase; through a preposition; through و.
_BREAK, _BOUND, _TIGHT, _LOOSE, _NAMED, _LINK, _AND = range(7)

_WAW, _KAF, _BEH, _LAM, _FEH, _DOT, _AMPERSAND = map(ord, "وكبلف.&")
_DASHES, _APOSTROPHES, _OPENERS = (tuple(map(ord, marks)) for marks in ("-\u2010\u2011–", "'’", '"«“('))


def find_candidates(tagged: Tagged) -> Candidates:
    tagged, words, traits, listed = find_key_words(tagged)
    tokens, size = tagged.tokens, len(tagged.tokens)
    # One more than the tokens, so that the last of them has something after it.
    roles, joins = np.full(size + 1, _OUTSIDE, np.uint8), np.zeros(size + 1, np.uint8)
    _find_joins(
        tokens.letters, tokens.letter_bounds, tokens.kinds, tokens.flags, tagged.tags, tagged.clitics,
        listed, traits, roles, joins,
    )  # fmt: skip
    firsts, lasts = np.empty((2, MAX_WORDS * size), np.int32)
    flags = np.empty(MAX_WORDS * size, np.uint8)
    count = _find_spans(roles, joins, traits, firsts, lasts, flags)
    return group_occurrences(tagged, words, traits, firsts[:count], lasts[:count], flags[:count])


@kernel
def _find_joins(
    letters: Letters,
    bounds: Ints,
    kinds: Bytes,
    flags: Bytes,
    tags: Bytes,
    clitics: Bytes,
    listed: Bytes,
    traits: Bytes,
    roles: Bytes,
    joins: Bytes,
) -> None:
    size = len(kinds)
    for token in range(size):
        initial, length = letters[bounds[token]], bounds[token + 1] - bounds[token]
        role = _role(kinds[token], tags[token], clitics[token], length, listed[token] & LINKING != 0)
        before = _OUTSIDE if flags[token] & (SENTENCE_START | AFTER_HASHTAG) else roles[token - 1]
        after = token + 1 if token + 1 < size and not flags[token + 1] & SENTENCE_START else -1
        if kinds[token] == PUNCTUATION and before <= _ADJECTIVE and after >= 0:
            glued, in_latin = flags[token] & GLUED, kinds[token - 1] == LATIN and kinds[after] == LATIN
            joiner = (glued and initial in _DASHES) or (in_latin and glued and initial in _APOSTROPHES)
            if (joiner or (in_latin and initial == _AMPERSAND)) and flags[after] & GLUED == glued:
                role = _HYPHEN
        bound = traits[token] & JOINED != 0 or (
            before <= _ADJECTIVE
            and listed[token - 1] & NAME_PARTICLE != 0
            and not clitics[token - 1] & ARTICLE
            and kinds[token] == ARABIC
            and not clitics[token] & (CONJUNCTION | PARTICLE | PRONOUN)
            and not traits[token] & STOP_WORD
        )
        if length == 1 and before <= _ADJECTIVE and (kinds[token] == ARABIC or kinds[token] == LATIN):
            bound = _is_label(letters, bounds, kinds, flags, tags, clitics, token, after, listed[token - 1] & LETTERED)
        # A word before -35 is a model's name, whatever it looks like: إف-35.
        is_model = (
            role == _OUTSIDE
            and kinds[token] == ARABIC
            and length > 1
            and not (clitics[token] & PRONOUN or traits[token] & STOP_WORD or listed[token] & LINKING)
            and 0 < after < size - 1
            and letters[bounds[after]] in _DASHES
            and kinds[after + 1] == DIGIT
            and flags[after] & flags[after + 1] & GLUED != 0
        )
        if is_model or (after >= 0 and traits[after] & JOINED):
            role = _NAME
        if bound or (listed[token] & NAME_PARTICLE and not clitics[token] & (ARTICLE | PRONOUN) and length > 1):
            role = _NAME
        roles[token] = role
        if role == _OUTSIDE or before == _OUTSIDE:
            continue
        definite, after_definite = clitics[token] & ARTICLE != 0, clitics[token - 1] & ARTICLE != 0
        if bound:
            join = _BOUND
        elif role == _HYPHEN:
            join = _LOOSE
        elif before == _HYPHEN:
            join = _TIGHT if role <= _NUMBER and not clitics[token] & ~ARTICLE else _BREAK
            if join == _TIGHT:
                # Half of COVID-19 or AT&T is nothing, but الأهلي-الزمالك has two names.
                if kinds[token] == kinds[token - 2] == LATIN or (role == _NUMBER and not clitics[token - 2] & ARTICLE):
                    join = _BOUND
                joins[token - 1] = join
                traits[token - 1] |= HYPHEN if flags[token] & GLUED else HYPHEN | SPACED
        elif role == _NUMBER and before == _NAME and (kinds[token - 1] == LATIN or _length(bounds, token - 1) == 1):
            # A number ends a name, as in S&P 500, unless it counts what follows. Only 11 to 99 count an accusative.
            counts = after >= 0 and (tags[after] in (NOUN, NUM, SYM) and not clitics[after])
            join = _LOOSE if counts and not (traits[after] & ACCUSATIVE and length != 2) else _BOUND
        elif before == _PREPOSITION:
            join = _LOOSE if role <= _NAME and not clitics[token] & ~ARTICLE else _BREAK
        elif clitics[token] & CONJUNCTION:
            alike = definite and after_definite and not clitics[token] & PARTICLE
            join = _AND if alike and initial == _WAW else _BREAK
        elif role == _PREPOSITION or clitics[token] & PARTICLE:
            join = _LINK if initial != _KAF and role != _NUMBER and before != _NUMBER else _BREAK
        else:
            join = _direct_join(before, after_definite, role, definite)
            # An accusative adjective after a word that isn't one describes the action: يزور موسكو مجدداً.
            if role == _ADJECTIVE and traits[token] & ~traits[token - 1] & ACCUSATIVE:
                join = _BREAK
        joins[token] = join


@subroutine
def _length(bounds: Ints, token: int) -> int:
    return int(bounds[token + 1] - bounds[token])


@subroutine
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


@subroutine
def _role(kind: int, tag: int, clitics: int, length: int, is_linking: bool) -> int:
    if kind == DIGIT:
        return _NUMBER
    if kind == LATIN:
        return _NAME
    if kind != ARABIC or clitics & PRONOUN or length < 2:
        return _OUTSIDE
    if tag == NOUN or tag == NUM:
        return _NOUN
    if tag == PROPN or tag == X:
        return _NAME
    if tag == ADJ:
        return _ADJECTIVE
    return _PREPOSITION if tag == ADP and is_linking and clitics == 0 else _OUTSIDE


@subroutine
def _direct_join(before: int, after_definite: bool, role: int, definite: bool) -> int:
    """How two words join when nothing stands between them."""
    if role == _NUMBER:
        return _BREAK if before == _NUMBER else _LOOSE
    if before == _NUMBER:
        return _LOOSE
    if before == _NAME and role == _NAME:
        return _TIGHT
    if not after_definite:
        if before == _NOUN or role == _ADJECTIVE:
            return _LOOSE if before == _NAME else _TIGHT
        return _LOOSE
    if role == _NAME:
        return _NAMED
    # The article closes a genitive chain: only what agrees with it can follow.
    if not definite:
        return _BREAK
    if role == _ADJECTIVE:
        return _TIGHT
    return _NAMED if before == _ADJECTIVE else _LOOSE


@kernel
def _find_spans(roles: Bytes, joins: Bytes, traits: Bytes, firsts: Ints, lasts: Ints, flags: Bytes) -> int:
    count = 0
    for first in range(len(traits)):
        if roles[first] > _ADJECTIVE or joins[first] == _BOUND:
            continue
        flag = OPEN_START if joins[first] == _TIGHT else 0
        # An adjective that belongs to the word before it heads no phrase, though it may name a country: السعودية.
        limit = 1 if roles[first] == _ADJECTIVE and flag else MAX_WORDS
        last, words, links, coordinated = first, 0, 0, False
        while words < limit or traits[last] & JOINED:
            words += roles[last] != _HYPHEN and not traits[last] & JOINED
            flag |= STOPPED if roles[last] <= _NUMBER and traits[last] & STOP_WORD else 0
            if roles[last] <= _NUMBER and joins[last + 1] != _BOUND:
                firsts[count], lasts[count] = first, last
                flags[count] = flag | (OPEN_END if joins[last + 1] == _TIGHT else 0)
                count += 1
            last += 1
            join = joins[last]
            if join == _BREAK or (join == _LINK and (links or coordinated)):
                break
            if join == _NAMED:
                flag |= APPOSITION
            elif join >= _LINK:
                flag |= COMPOUND
                links += join == _LINK
                coordinated = join == _AND
    return count
