"""Tokens and their words as plain records, with offsets into the text as given."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from msgspec import Struct

from mustalah.tagging.protocol import Tagger, WordReading
from mustalah.text.documents import Document
from mustalah.text.letters import ARABIC, CLASSES, SPELLINGS
from mustalah.text.tokens import DETACHED_WAW, GLUED, SENTENCE_START

Field = Literal["title", "text"]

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
    field: Field
    start: int
    end: int
    sentence: int
    space_before: bool
    words: list[TaggedWord]


class Listing:
    """A batch's tokens as columns. A و that is written apart from its word is a token of its own."""

    def __init__(self, tagger: Tagger, documents: Sequence[Document]) -> None:
        tagged, words = tagger.spell_out(documents)
        tokens = tagged.tokens
        self.documents, self.fields = documents, [field for one in documents for field in (one.title, one.text)]
        joined = np.flatnonzero((tokens.flags & DETACHED_WAW > 0) & (tagged.word_starts > 0))
        rows = np.insert(np.arange(len(tokens)), joined, joined)
        self.field_bounds = rows.searchsorted(tokens.field_bounds)
        self.words = words._replace(bounds=np.insert(words.bounds, joined + 1, words.bounds[joined] + 1))
        self.flags = tokens.flags[rows]
        self.starts, self.ends = tokens.starts[rows], tokens.ends[rows]
        self.proclitics, self.suffixes = tagged.word_starts[rows], tagged.suffix_lengths[rows]
        for token, waw in zip(joined.tolist(), rows.searchsorted(joined).tolist(), strict=True):
            text = self.fields[self.field_bounds.searchsorted(waw, "right") - 1]
            written, rest = text[self.starts[waw] : self.ends[waw]], waw + 1
            offset = int(tokens.letter_offsets[tokens.letter_bounds[token] + 1])
            self.ends[waw] = self.starts[waw] + len(written[:offset].split()[0])
            self.starts[rest] += offset
            self.proclitics[waw], self.suffixes[waw], self.flags[rest] = 0, 0, 0
            self.proclitics[rest] -= 1
        self.sentence_bounds = np.append(np.flatnonzero(self.flags & SENTENCE_START), len(rows))

    def sentences(self) -> Iterator[list[tuple[Field, int, int]]]:
        """For each document, its sentences: the field of each, and its first token and the one after its last."""
        bounds = list(pairwise(self.sentence_bounds.tolist()))
        cuts = self.sentence_bounds.searchsorted(self.field_bounds).tolist()
        for title, text, end in zip(cuts[::2], cuts[1::2], cuts[2::2], strict=False):
            yield [("title" if at < text else "text", *bounds[at]) for at in range(title, end)]


def list_tokens(tagger: Tagger, documents: Sequence[Document]) -> list[list[TaggedToken]]:
    """Each document's tokens."""
    listing = Listing(tagger, documents)
    columns = listing.starts, listing.ends, listing.flags, listing.proclitics, listing.suffixes
    rows = list(zip(listing.words.readings(), *(column.tolist() for column in columns), strict=True))
    listed: list[list[TaggedToken]] = [[] for _ in documents]
    for document, found, sentences in zip(documents, listed, listing.sentences(), strict=True):
        for sentence, (field, first, last) in enumerate(sentences):
            text = getattr(document, field)
            for reading, start, end, flags, proclitics, suffix in rows[first:last]:
                words = list(_place_words(reading, text, start, end, proclitics, suffix))
                found.append(TaggedToken(text[start:end], field, start, end, sentence, not flags & GLUED, words))
    return listed


def _place_words(
    words: WordReading, text: str, start: int, end: int, proclitics: int, suffix: int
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
    for word, (first, last) in zip(words, spans, strict=True):
        yield TaggedWord(word.form, word.lemma, word.upos, first, last)
