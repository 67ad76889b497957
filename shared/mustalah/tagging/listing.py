"""Tokens and their words as plain records, with offsets into the text as given."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from msgspec import Struct

from mustalah.tagging.protocol import Tagger, Word
from mustalah.text.documents import Document
from mustalah.text.letters import ARABIC, CLASSES, SPELLINGS
from mustalah.text.tokens import DETACHED_WAW, GLUED, SENTENCE_START

_LETTER_COUNTS = bytes((np.count_nonzero(SPELLINGS, axis=1) * (CLASSES == ARABIC)).astype(np.uint8))


class TaggedWord(Struct, gc=False):
    """Its span is the letters that stand for it, which may not spell it: للبيت has البيت at لبيت."""

    form: str
    lemma: str
    upos: str
    start: int
    end: int


class TaggedToken(Struct, gc=False):
    """`text` is exactly `start` to `end` of the document's `field`. Sentences count from 0, the title's first."""

    text: str
    field: Literal["title", "text"]
    start: int
    end: int
    sentence: int
    space_before: bool
    words: list[TaggedWord]


def list_tokens(tagger: Tagger, documents: Sequence[Document]) -> list[list[TaggedToken]]:
    """Each document's tokens. A و that is written apart from its word is a token of its own."""
    tagged, words = tagger.spell_out(documents)
    tokens = tagged.tokens
    columns = tokens.starts, tokens.ends, tokens.flags, tagged.word_starts, tagged.suffix_lengths
    rows = list(zip(words, *(column.tolist() for column in columns), strict=True))
    listed: list[list[TaggedToken]] = [[] for _ in documents]
    sentence = -1
    for number, (first, last) in enumerate(pairwise(tokens.field_bounds.tolist())):
        field: Literal["title", "text"] = "text" if number % 2 else "title"
        text, found = getattr(documents[number // 2], field), listed[number // 2]
        sentence = sentence if found else -1
        for own, start, end, flags, proclitics, suffix in rows[first:last]:
            sentence += bool(flags & SENTENCE_START)
            placed = list(_place_words(own, text, start, end, proclitics, suffix))
            groups = (placed[:1], placed[1:]) if flags & DETACHED_WAW and proclitics else (placed,)
            for group in groups:
                begin, stop = group[0].start, group[-1].end
                spaced = begin > start or not flags & GLUED
                found.append(TaggedToken(text[begin:stop], field, begin, stop, sentence, spaced, group))
    return listed


def _place_words(
    words: list[Word], text: str, start: int, end: int, proclitics: int, suffix: int
) -> Iterator[TaggedWord]:
    """A proclitic is one letter. The words of a contraction such as مما all get its span."""
    spans = [(start, end)] * len(words)
    if proclitics or suffix:
        # Where each clean letter is: marks have none, and a ligature has several.
        letters = [at for at in range(start, end) for _ in range(_LETTER_COUNTS[ord(text[at])])]
        letters.append(end)
        cuts = [(at, at + 1) for at in range(proclitics)]
        cuts += [(proclitics, -1 - suffix)] * (len(words) - proclitics - bool(suffix))
        cuts += [(-1 - suffix, -1)] * bool(suffix)
        spans = [(letters[first], max(letters[last], letters[first] + 1)) for first, last in cuts]
        # A detached و doesn't own the space after it.
        first, last = spans[0]
        spans[0] = first, first + len(text[first:last].split()[0])
    for word, (first, last) in zip(words, spans, strict=True):
        yield TaggedWord(word.form, word.lemma, word.upos, first, last)
