"""Finding the phrases that users type, in any of their written forms."""

import re
from collections.abc import Sequence
from itertools import islice, product

import numpy as np

from mustalah.candidates.batch import HYPHEN, JOINED, Candidates
from mustalah.columns import Hashes, Ints, ranges
from mustalah.compiled import strict_kernel
from mustalah.key_index import KeyIndex
from mustalah.lexicon.compound_names import LONGEST_COMPOUND, in_nominative, is_compound
from mustalah.text.hashing import EMPTY, extend, hash_keys
from mustalah.text.letters import fold
from mustalah.text.tokens import SENTENCE_START, clean_words

MAX_KEYS = 256

_WITH_ARTICLE = (
    re.compile("ال(..+)"),
    re.compile("(?:[وف]?[بك]ال|[وف]ال)(...*)"),
    re.compile("[وف]?لل(..+)"),
    # للجنة is لـ and اللجنة, less two letters.
    re.compile("[وف]?ل(ل..+)"),
)
_WITHOUT_ARTICLE = (re.compile("[وفبلك](..+)"), re.compile("[وف][بلك](..+)"))
_ARABIC = re.compile("[\u0621-\u077f]")
_ACCUSATIVE = re.compile("(...+)ا")


def possible_keys(text: str, *, leading_clitics: bool = True) -> list[str]:
    """The keys that a written phrase may have, likeliest first: out of context, its clitics are uncertain.

    Without `leading_clitics` the phrase is taken to be written as in a list, so that كوب is never read as ك and وب.
    """
    words = _join_compounds(clean_words(text))
    choices = [_stems(word, as_written=place == 0 and not leading_clitics) for place, word in enumerate(words)]
    if not choices:
        return []
    ranks = sorted(islice(product(*(range(len(stems)) for stems in choices)), 16 * MAX_KEYS), key=sum)
    return [" ".join(stems[rank] for stems, rank in zip(choices, row, strict=True)) for row in ranks[:MAX_KEYS]]


def _join_compounds(words: list[str]) -> list[str]:
    groups: list[list[str]] = []
    for word in words:
        if groups and len(groups[-1]) < LONGEST_COMPOUND and _ARABIC.match(word):
            last = groups[-1][-1]
            heads = [last, *(found[1] for pattern in _WITHOUT_ARTICLE if (found := pattern.fullmatch(last)))]
            if head := next((head for head in heads if is_compound(fold(head), fold(word))), None):
                groups[-1][-1:] = last.removesuffix(head) + in_nominative(head), word
                continue
        groups.append([word])
    return list(map("".join, groups))


def _stems(word: str, as_written: bool) -> list[str]:
    def strip(patterns: Sequence[re.Pattern[str]]) -> list[str]:
        return [found[1] for pattern in patterns if (found := pattern.fullmatch(word))]

    stems = [*strip(_WITH_ARTICLE), word]
    if len(stems) == 1 and not as_written:
        stems += strip((*_WITHOUT_ARTICLE, _ACCUSATIVE))
    return list(dict.fromkeys(map(fold, stems)))


class PhraseMatcher:
    """Finds any of many phrases in a batch, whatever their parts of speech, in time that the number doesn't change."""

    def __init__(self, phrases: Sequence[str]) -> None:
        keyed = [(key, n) for n, text in enumerate(phrases) for key in possible_keys(text, leading_clitics=False)]
        beginnings = {key[:end] for key, _ in keyed for end, letter in enumerate(f"{key} ") if letter == " "}
        self._index = KeyIndex(np.unique(hash_keys(list(beginnings))))
        rows = self._index.find(hash_keys([key for key, _ in keyed]))
        order = rows.argsort(kind="stable")
        self._phrases = np.array([n for _, n in keyed], np.int32)[order]
        self._phrase_bounds = rows[order].searchsorted(np.arange(len(self._index) + 1))

    def find(self, candidates: Candidates) -> tuple[Ints, Ints, Ints]:
        """Every match, in reading order: its place in `phrases`, its first token and its last."""
        words, flags = candidates.words, candidates.tagged.tokens.flags
        continues = np.append(flags & SENTENCE_START == 0, False)
        is_hyphen = np.append(candidates.traits & HYPHEN > 0, False)
        is_joined = np.append(candidates.traits & JOINED > 0, False)
        firsts = lasts = np.flatnonzero(~is_joined[:-1]).astype(np.int32)
        keys = np.full(len(firsts), EMPTY)
        found = [np.empty((3, 0), np.int32)]
        while len(firsts):
            _extend_all(keys, words[lasts])
            rows = self._index.find(keys)
            alive = np.flatnonzero(rows >= 0)
            rows, keys, firsts, lasts = rows[alive], keys[alive], firsts[alive], lasts[alive]
            for _ in range(LONGEST_COMPOUND - 1):
                lasts = lasts + is_joined[lasts + 1]
            places, matches = ranges(self._phrase_bounds[rows], self._phrase_bounds[rows + 1])
            found.append(np.stack([self._phrases[places], firsts[matches], lasts[matches]]))
            lasts = lasts + 1 + is_hyphen[lasts + 1]
            alive = np.flatnonzero(continues[lasts])
            keys, firsts, lasts = keys[alive], firsts[alive], lasts[alive]
        every = np.hstack(found)
        phrases, firsts, lasts = np.ascontiguousarray(every[:, every[1].argsort(kind="stable")])
        return phrases, firsts, lasts


@strict_kernel
def _extend_all(keys: Hashes, words: Hashes) -> None:
    for row in range(len(keys)):
        keys[row] = extend(keys[row], words[row])
