"""Each token's word in a key, and the closed classes that it belongs to."""

from functools import cache

import numpy as np
from msgspec.structs import replace

from mustalah.candidates.batch import ACCUSATIVE, JOINED, NUMBER, STOP_WORD
from mustalah.columns import Bytes, Hashes, Ints, Letters
from mustalah.compiled import strict_kernel
from mustalah.key_index import KeyTable
from mustalah.lexicon import word_classes
from mustalah.lexicon.compound_names import COMPOUND_HEADS, LONGEST_COMPOUND, in_nominative, is_compound
from mustalah.lexicon.stop_words import FORMULA_ENDS, FORMULA_STARTS, STOP_WORDS
from mustalah.tagging.protocol import ADJ, ADP, ARTICLE, NOUN, NUM, PARTICLE, PRONOUN, PROPN, VERB, Tagged
from mustalah.text.hashing import EMPTY, extend, hash_words
from mustalah.text.letters import ARABIC, FOLDED, to_text
from mustalah.text.tokens import AFTER_HASHTAG, DETACHED_WAW, SENTENCE_START

# The classes, besides STOP_WORD.
LINKING, NAME_PARTICLE, LETTERED, _FORMULA_START, _FORMULA_END, _COMPOUND_HEAD = 1, 2, 8, 16, 32, 64
PLACING, OPENS_PLACING, QUALIFIER = 128, 256, 512

_ALEF = ord("ا")


def find_key_words(tagged: Tagged) -> tuple[Tagged, Hashes, Bytes, Letters]:
    """The batch with one lemma for each compound name, then each token's word, traits and classes."""
    tokens = tagged.tokens
    words, traits, listed = tagged.stems.copy(), np.zeros(len(tokens), np.uint8), _closed_words().look_up(tagged.stems)
    heads = np.empty(len(tokens), np.int32)
    count = _key_words(
        FOLDED, tokens.letters, tokens.letter_bounds, tokens.kinds, tokens.flags, tagged.tags, tagged.clitics,
        tagged.stem_starts, tagged.lemmas, listed, words, traits, heads,
    )  # fmt: skip
    if count and (names := _find_compounds(tagged, heads[:count])):
        firsts = [first for first, _ in names]
        tagged = replace(tagged, lemmas=tagged.lemmas.copy())
        words[firsts] = tagged.lemmas[firsts] = hash_words(
            ["".join([*map(in_nominative, parts[:-1]), parts[-1]]) for _, parts in names]
        )
        traits[firsts] = 0
        traits[[first + place for first, parts in names for place in range(1, len(parts))]] = JOINED
    return tagged, words, traits, listed


def _find_compounds(tagged: Tagged, heads: Ints) -> list[tuple[int, list[str]]]:
    """The first token and the words of each name that is written apart, as عبد الفتاح is, and starts at a head."""
    tokens = tagged.tokens
    bounds = tokens.letter_bounds
    cuts = heads, bounds.take(heads) + tagged.stem_starts.take(heads), bounds[1:].take(heads), bounds[2:].take(heads)
    names: list[tuple[int, list[str]]] = []
    for token, start, middle, end in zip(*(column.tolist() for column in cuts), strict=True):
        text = to_text(FOLDED.take(tokens.letters[start:end]))
        head, word = text[: middle - start], text[middle - start :]
        if is_compound(head, word):
            if not names or names[-1][0] + len(names[-1][1]) <= token:
                names.append((token, [head, word]))
            elif len(names[-1][1]) < LONGEST_COMPOUND:
                names[-1][1].append(word)
    return names


@cache
def _closed_words() -> KeyTable:
    lists = {
        STOP_WORD: sorted(STOP_WORDS),
        LINKING: sorted(word_classes.PREPOSITIONS),
        PLACING: sorted(word_classes.PLACING_WORDS),
        OPENS_PLACING: ["ما"],
        QUALIFIER: sorted(word_classes.QUALIFIERS),
        NAME_PARTICLE: sorted(word_classes.NAME_PARTICLES),
        LETTERED: sorted(word_classes.LETTERED),
        _COMPOUND_HEAD: sorted(COMPOUND_HEADS),
        _FORMULA_START: FORMULA_STARTS,
        _FORMULA_END: FORMULA_ENDS,
    }
    keys, rows = np.unique(hash_words([word for words in lists.values() for word in words]), return_inverse=True)
    bits = np.zeros(len(keys), np.uint16)
    np.bitwise_or.at(bits, rows, np.array([bit for bit, words in lists.items() for _ in words], np.uint16))
    return KeyTable(keys, bits)


@strict_kernel
def _key_words(
    folded: Letters, letters: Letters, bounds: Ints, kinds: Bytes, flags: Bytes, tags: Bytes, clitics: Bytes,
    stem_starts: Bytes, lemmas: Hashes, listed: Letters, words: Hashes, traits: Bytes, heads: Ints,
) -> int:  # fmt: skip
    """A key's word is the stem, less an accusative alef. A pronoun stays on, for listed phrases like عليه السلام.

    `heads` gets the tokens that may begin a compound name, whose number is returned.
    """
    count, before = 0, VERB
    for token in range(len(words)):
        end, tag, has_pronoun = bounds[token + 1], tags[token], clitics[token] & PRONOUN != 0
        # A noun after a preposition or a bare noun is no object: ريف درعا has no درع.
        is_object = (tag == ADJ) | ((tag == NOUN) & (before != ADP) & (before != NOUN))
        has_alef = (end - bounds[token] - stem_starts[token] > 3) & (letters[end - 1] == _ALEF)
        if has_pronoun | (is_object & has_alef & (clitics[token] & (ARTICLE | PARTICLE) == 0)):
            word = EMPTY
            for at in range(bounds[token] + stem_starts[token], end if has_pronoun else end - 1):
                word = extend(word, folded[letters[at]])
            if has_pronoun or word == lemmas[token]:
                words[token] = word
                traits[token] |= 0 if has_pronoun else ACCUSATIVE
        traits[token] |= NUMBER * (tag == NUM) | (listed[token] & STOP_WORD) * (tag != PROPN)
        is_bare = clitics[token] & (ARTICLE | PRONOUN) == 0
        before = tag if is_bare else VERB
        if listed[token] & (_FORMULA_START | _COMPOUND_HEAD) and token + 1 < len(words):
            if listed[token] & _FORMULA_START and listed[token + 1] & _FORMULA_END:
                traits[token] |= STOP_WORD
                traits[token + 1] |= STOP_WORD
            is_open = flags[token + 1] & (SENTENCE_START | DETACHED_WAW | AFTER_HASHTAG) == 0
            heads[count] = token
            count += (
                (listed[token] & _COMPOUND_HEAD > 0) & (tag != VERB) & is_bare & is_open & (kinds[token + 1] == ARABIC)
            )
    return count
