"""From splits to syntactic words, which are spelled as in the Arabic treebank of Universal Dependencies."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mustalah.columns import Array, Bytes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.tagging.affixes import SUFFIXES
from mustalah.tagging.protocol import ADP, ARTICLE, AUX, CCONJ, PRON, PRONOUN, VERB, SpelledWords, WordReading
from mustalah.tagging.readings import RULE_TABLE
from mustalah.tagging.splits import RESTORED, SUFFIX_TABLE
from mustalah.tagging.words import Analysis, words_of
from mustalah.text.letters import to_letters
from mustalah.text.tokens import Tokens

_ALEF, _LAM, _WAW, _FEH, _SEEN, _HEH, _HAMZA, _ON_YEH, _ON_WAW = map(ord, "الوفسهءئؤ")


class LemmaTexts(NamedTuple):
    """Lemma `n` is `letters[edges[n] : edges[n + 1] - 1]`. An empty one stands for the stem."""

    letters: Letters
    edges: Array

    @classmethod
    def of_lines(cls, letters: Letters) -> "LemmaTexts":
        return cls(letters, np.concatenate(([0], np.flatnonzero(letters == ord("\n")) + 1, [len(letters) + 1])))

    @classmethod
    def of(cls, lemmas: Sequence[str]) -> "LemmaTexts":
        return cls(to_letters("\n".join(lemmas)), np.cumsum([0, *(len(lemma) + 1 for lemma in lemmas)]))


def split_columns(analyses: Sequence[Analysis]) -> Bytes:
    """The tags, clitics, word starts, stem starts and suffix lengths, as in `Tagged`."""
    rows = [
        (tag, prefix.clitics | PRONOUN * bool(end.pronoun), prefix.word_start, prefix.stem_start, len(end.pronoun))
        for prefix, end, _, tag, *_ in analyses
    ]
    return np.array(rows, np.uint8).reshape(-1, 5).T.copy()


def spell_analyses(tokens: Tokens, analyses: Sequence[Analysis]) -> list[WordReading]:
    """The words of each token, given an analysis of each."""
    rows = np.arange(len(analyses), dtype=np.int32)
    suffixes = np.array([SUFFIXES.index(found.suffix) for found in analyses], np.uint8)
    lemmas = LemmaTexts.of([found.lemma for found in analyses])
    parts = SpelledWords.of([words_of(found.parts) for found in analyses])
    compounds = np.where(np.diff(parts.bounds), rows, -1)
    return spell_words(tokens, split_columns(analyses), suffixes, rows, lemmas, compounds, parts).readings()


def spell_words(
    tokens: Tokens,
    splits: Bytes,
    suffixes: Bytes,
    lemmas: Ints,
    texts: LemmaTexts,
    compounds: Ints,
    parts: SpelledWords,
) -> SpelledWords:
    """The words of each token, given its column of `split_columns` and its index into SUFFIXES.

    `lemmas` has its row of `texts`, or `~rule` for one of LEMMA_RULES. `compounds` has -1, or its row of `parts`: the
    words of a stem such as مما or لله, which no prefix or suffix explains.
    """
    listed, split = lemmas[lemmas >= 0], compounds[compounds >= 0]
    first_parts, end_parts = parts.bounds[split], parts.bounds[split + 1]
    count = 4 * len(tokens) + (end_parts - first_parts).sum()
    size = 2 * len(tokens.letters) + 8 * len(tokens) + (texts.edges[listed + 1] - texts.edges[listed]).sum()
    size += (parts.edges[2 * end_parts] - parts.edges[2 * first_parts]).sum()
    bounds, edges = np.zeros(len(tokens) + 1, np.int32), np.zeros(2 * count + 1, np.int32)
    tags, letters = np.empty(count, np.uint8), np.empty(size, np.uint16)
    outputs: list[Array] = [bounds, tags, edges, letters]
    given: list[Array] = [tokens.letters, tokens.letter_bounds, *splits, suffixes, lemmas, *texts, compounds, *parts]
    count = _spell(*given, *outputs)
    return SpelledWords(bounds, tags[:count], edges[: 2 * count + 1], letters[: edges[2 * count]])


@strict_subroutine
def _append(source: Letters, start: Any, end: Any, spelled: Letters, size: int) -> int:
    for at in range(start, end):
        spelled[size + at - start] = source[at]
    return int(size + end - start)


@strict_kernel
def _spell(
    letters: Letters, letter_bounds: Ints, tags: Bytes, clitics: Bytes, word_starts: Bytes, stem_starts: Bytes,
    suffix_lengths: Bytes, suffixes: Bytes, lemmas: Ints, lemma_letters: Letters, lemma_edges: Array, compounds: Ints,
    part_bounds: Ints, part_tags: Bytes, part_edges: Ints, part_letters: Letters, bounds: Ints, word_tags: Bytes,
    edges: Ints, spelled: Letters,
) -> int:  # fmt: skip
    count = size = 0
    for token in range(len(tags)):
        first, last, tag = np.int64(letter_bounds[token]), np.int64(letter_bounds[token + 1]), tags[token]
        start, end = first + stem_starts[token], last - suffix_lengths[token]
        for at in range(first, first + word_starts[token]):
            letter = letters[at]
            spelled[size], spelled[size + 1] = letter, letter
            joins = letter == _WAW or letter == _FEH or (letter == _LAM and (tag == VERB or tag == AUX))
            word_tags[count] = CCONJ if joins else AUX if letter == _SEEN else ADP
            edges[2 * count + 1], edges[2 * count + 2] = size + 1, size + 2
            count, size = count + 1, size + 2
        compound = compounds[token]
        if compound >= 0:
            for part in range(2 * part_bounds[compound], 2 * part_bounds[compound + 1]):
                size = _append(part_letters, part_edges[part], part_edges[part + 1], spelled, size)
                word_tags[count], edges[2 * count + 1 + (part & 1)] = part_tags[part >> 1], size
                count += part & 1
        else:
            spelled[size], spelled[size + 1] = _ALEF, _LAM
            stem = size + 2 * (clitics[token] & ARTICLE > 0)
            stem_end = _append(letters, start, end, spelled, stem)
            size = stem_end
            if end < last:
                # As `stem_of` has it: قيمتها has قيمة, and لقائه has لقاء.
                final = SUFFIX_TABLE[suffixes[token], RESTORED] or spelled[size - 1]
                is_seated = end - start > 1 and spelled[size - 2] == _ALEF and (final == _ON_YEH or final == _ON_WAW)
                # A plural verb's silent alef is not written before a pronoun: تركوها is تركوا and ها.
                spelled[size - 1], spelled[size] = _HAMZA if is_seated else final, _ALEF
                size += tag == VERB and final == _WAW and end - start > 4
            word_tags[count], edges[2 * count + 1], lemma = tag, size, lemmas[token]
            if lemma >= 0 and lemma_edges[lemma + 1] - lemma_edges[lemma] > 1:
                size = _append(lemma_letters, lemma_edges[lemma], lemma_edges[lemma + 1] - 1, spelled, size)
            else:
                rule = max(~lemma, 0)
                size = _append(spelled, stem, stem_end - RULE_TABLE[rule, 0], spelled, size)
                spelled[size] = RULE_TABLE[rule, 1]
                size += RULE_TABLE[rule, 1] > 0
            edges[2 * count + 2] = size
            count += 1
        if end < last:
            size = _append(letters, end, last, spelled, size)
            spelled[size], spelled[size + 1], word_tags[count] = _HEH, _WAW, PRON
            edges[2 * count + 1], edges[2 * count + 2] = size, size + 2
            count, size = count + 1, size + 2
        bounds[token + 1] = count
    return count
