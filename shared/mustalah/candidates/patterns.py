"""Noun phrases: `Noun+ Adj*`, and two or three of those joined by a preposition or by و."""

from functools import cache

import numpy as np

from mustalah.candidates.batch import (
    ACCUSATIVE,
    APPOSITION,
    COMPOUND,
    HYPHEN,
    OPEN_END,
    OPEN_START,
    STOP_WORD,
    STOPPED,
    Candidates,
)
from mustalah.candidates.grouping import group_occurrences
from mustalah.columns import Bytes, Hashes, Ints, Letters
from mustalah.compiled import kernel, subroutine
from mustalah.key_index import KeyTable
from mustalah.lexicon.stop_words import FORMULA_ENDS, FORMULA_STARTS, STOP_WORDS
from mustalah.lexicon.word_classes import NAME_PARTICLES, PREPOSITIONS
from mustalah.tagging.protocol import (
    ADJ,
    ADP,
    ARTICLE,
    CONJUNCTION,
    NOUN,
    NUM,
    PARTICLE,
    PRONOUN,
    PROPN,
    VERB,
    Tagged,
    X,
)
from mustalah.text.hashing import EMPTY, extend, hash_words
from mustalah.text.letters import ARABIC, DIGIT, FOLDED, LATIN
from mustalah.text.tokens import GLUED, SENTENCE_START

# Raise it with any change that finds other candidates or keys: it is part of a corpus's fingerprint.
PATTERNS_VERSION = 1
MAX_WORDS = 6

# A token's role in a phrase. Those up to _NUMBER are its words; the next two only join words.
_NOUN, _NAME, _ADJECTIVE, _NUMBER, _PREPOSITION, _HYPHEN, _OUTSIDE = range(7)
# How a token joins the one before it: not at all; inseparably; as its genitive or adjective; as something that may
# follow; as a name after a complete phrase; through a preposition; through و.
_BREAK, _BOUND, _TIGHT, _LOOSE, _NAMED, _LINK, _AND = range(7)

_LINKING, _NAME_PARTICLE, _FORMULA_START, _FORMULA_END = (STOP_WORD << bit for bit in range(1, 5))
_ALEF, _WAW, _KAF, _DASH = map(ord, "اوك-")


def find_candidates(tagged: Tagged) -> Candidates:
    tokens, size = tagged.tokens, len(tagged.tokens)
    words, traits = tagged.stems.copy(), np.zeros(size, np.uint8)
    _key_words(
        FOLDED, tokens.letters, tokens.letter_bounds, tagged.tags, tagged.clitics, tagged.stem_starts, tagged.lemmas,
        words, traits,
    )  # fmt: skip
    listed = _closed_words().look_up(tagged.stems)
    traits |= (listed & STOP_WORD) * (tagged.tags != PROPN)
    formulas = np.flatnonzero((listed[:-1] & _FORMULA_START > 0) & (listed[1:] & _FORMULA_END > 0))
    traits[np.append(formulas, formulas + 1)] |= STOP_WORD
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


@cache
def _closed_words() -> KeyTable:
    lists = {
        STOP_WORD: sorted(STOP_WORDS),
        _LINKING: sorted(PREPOSITIONS),
        _NAME_PARTICLE: sorted(NAME_PARTICLES),
        _FORMULA_START: FORMULA_STARTS,
        _FORMULA_END: FORMULA_ENDS,
    }
    keys = np.unique(hash_words([word for words in lists.values() for word in words]))
    bits = np.sum([bit * np.isin(keys, hash_words(words)) for bit, words in lists.items()], axis=0)
    return KeyTable(keys, bits.astype(np.uint8))


@kernel
def _key_words(
    folded: Letters,
    letters: Letters,
    bounds: Ints,
    tags: Bytes,
    clitics: Bytes,
    stem_starts: Bytes,
    lemmas: Hashes,
    words: Hashes,
    traits: Bytes,
) -> None:
    """A key's word is the stem, less an accusative alef. A pronoun stays on, for listed phrases like عليه السلام."""
    for token in range(len(words)):
        end = bounds[token + 1]
        has_pronoun = clitics[token] & PRONOUN != 0
        # A noun after a preposition or a bare noun is no object: ريف درعا has no درع.
        before = tags[token - 1] if token and not clitics[token - 1] & (ARTICLE | PRONOUN) else VERB
        is_object = tags[token] == ADJ or (tags[token] == NOUN and before != ADP and before != NOUN)
        long_enough = end - bounds[token] - stem_starts[token] > 3
        if has_pronoun or (
            is_object and long_enough and letters[end - 1] == _ALEF and not clitics[token] & (ARTICLE | PARTICLE)
        ):
            word = EMPTY
            for at in range(bounds[token] + stem_starts[token], end if has_pronoun else end - 1):
                word = extend(word, folded[letters[at]])
            if has_pronoun or word == lemmas[token]:
                words[token] = word
                traits[token] = 0 if has_pronoun else ACCUSATIVE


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
    for token in range(len(kinds)):
        initial, length = letters[bounds[token]], bounds[token + 1] - bounds[token]
        role = _role(kinds[token], tags[token], clitics[token], length, listed[token] & _LINKING != 0)
        before = _OUTSIDE if flags[token] & SENTENCE_START else roles[token - 1]
        if initial == _DASH and before <= _ADJECTIVE and flags[token] & GLUED:
            role = _HYPHEN
        bound = (
            before <= _ADJECTIVE
            and listed[token - 1] & _NAME_PARTICLE != 0
            and not clitics[token - 1] & ARTICLE
            and kinds[token] == ARABIC
            and not clitics[token] & (CONJUNCTION | PARTICLE | PRONOUN)
            and not traits[token] & STOP_WORD
        )
        if bound or (listed[token] & _NAME_PARTICLE and not clitics[token] & (ARTICLE | PRONOUN) and length > 1):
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
            join = _TIGHT if role <= _NUMBER and flags[token] & GLUED and not clitics[token] & ~ARTICLE else _BREAK
            if join == _TIGHT:
                joins[token - 1] = _TIGHT
                traits[token - 1] |= HYPHEN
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
        while words < limit:
            words += roles[last] != _HYPHEN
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
