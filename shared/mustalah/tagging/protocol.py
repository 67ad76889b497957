"""What every tagger returns."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
from msgspec import Struct

from mustalah.columns import Bools, Bytes, Hashes, Ints, Letters
from mustalah.results import Span
from mustalah.text.documents import Document
from mustalah.text.letters import to_letters, to_text
from mustalah.text.tokens import Tokens

UPOS = (
    "NOUN", "PROPN", "X", "ADJ", "NUM", "ADP", "VERB", "AUX", "ADV",
    "PRON", "DET", "CCONJ", "SCONJ", "PART", "INTJ", "PUNCT", "SYM",
)  # fmt: skip
NOUN, PROPN, X, ADJ, NUM, ADP, VERB, AUX, ADV, PRON, DET, CCONJ, SCONJ, PART, INTJ, PUNCT, SYM = range(len(UPOS))

# What is attached to a token's stem.
CONJUNCTION = 1  # و or ف
PARTICLE = 2  # ب, ل, ك or the future's س
ARTICLE = 4  # ال, or what is left of it in لل
PRONOUN = 8


class Segments(Struct):
    """Sentences and lines: the document of each, and a hash of its words and of that document's source."""

    documents: Ints
    hashes: Hashes
    words: Ints
    repeated: Bools  # Whether the corpus had it as repeated.
    subjects: Letters  # 16 bits of each of the document's commonest nouns, or 0 for one that only this segment has.
    on_subject: Ints  # How many of those the segment has too.


class Body(Struct):
    """What was left out of a batch as markup or boilerplate."""

    kept: Bools  # For each token that `tokenize` gives, whether the batch still has it.
    document_bounds: Ints  # Among those tokens.
    boilerplate: list[list[Span]]  # For each document.
    segments: Segments  # Of the bodies, with those that were left out only because a corpus repeats them.
    left_out: "Tagged | None" = None  # The boilerplate's tokens, if there are any.


class Tagged(Struct):
    """A batch after tagging, with a row for each token.

    A token's clean letters are its proclitics, then the article, then the stem, then any pronoun. The stem keeps its
    number and gender endings: that of وبالشركات is شركات. Tokens that aren't Arabic words are all stem.
    """

    documents: list[Document]
    tokens: Tokens
    tags: Bytes  # The stem's part of speech, an index into UPOS.
    clitics: Bytes  # CONJUNCTION | PARTICLE | ARTICLE | PRONOUN
    word_starts: Bytes  # Letters taken by the conjunction and the particle: 2 in وبالشركات, 1 in للشركات.
    stem_starts: Bytes  # Those and the article: 4 in وبالشركات, 2 in للشركات.
    suffix_lengths: Bytes  # Letters taken by the pronoun.
    stems: Hashes  # `hash_words` of the stem.
    lemmas: Hashes  # `hash_words` of the stem's lemma.
    body: Body | None = None  # None as it comes from a tagger, with every token.

    def take(self, kept: Bools) -> "Tagged":
        """Only some tokens."""
        rows = slice(None) if np.count_nonzero(kept) == len(kept) else kept
        columns = self.tags, self.clitics, self.word_starts, self.stem_starts, self.suffix_lengths
        tags, clitics, word_starts, stem_starts, suffix_lengths = (column[rows] for column in columns)
        return Tagged(
            self.documents, self.tokens.take(kept), tags, clitics, word_starts, stem_starts, suffix_lengths,
            self.stems[rows], self.lemmas[rows],
        )  # fmt: skip


def are_names(tags: Bytes) -> Bools:
    """Words in other scripts are tagged X, and count as names."""
    return np.asarray((tags == PROPN) | (tags == X))


class Word(Struct, frozen=True, gc=False):
    """A syntactic word, as in CoNLL-U: the article stays on it."""

    form: str
    lemma: str
    upos: str


WordReading = tuple[Word, ...]


class SpelledWords(NamedTuple):
    """The words of tokens. Word `w` has the form `letters[edges[2 * w] : edges[2 * w + 1]]`, and then its lemma."""

    bounds: Ints  # Token `t` has the words from `bounds[t]` to `bounds[t + 1]`.
    tags: Bytes
    edges: Ints
    letters: Letters

    @classmethod
    def of(cls, readings: Sequence[WordReading]) -> "SpelledWords":
        words = [word for reading in readings for word in reading]
        texts = [text for word in words for text in (word.form, word.lemma)]
        bounds, edges = (np.cumsum([0, *map(len, items)], dtype=np.int32) for items in (readings, texts))
        return cls(
            bounds, np.array([UPOS.index(word.upos) for word in words], np.uint8), edges, to_letters("".join(texts))
        )

    def readings(self) -> list[WordReading]:
        text = to_text(self.letters)
        texts = [text[start:end] for start, end in pairwise(self.edges.tolist())]
        words = tuple(map(Word, texts[::2], texts[1::2], map(UPOS.__getitem__, self.tags.tolist())))
        return [words[start:end] for start, end in pairwise(self.bounds.tolist())]


class Tagger(Protocol):
    @property
    def version(self) -> str:
        """Changes whenever the tagger's answers may: it is part of a corpus's fingerprint."""

    def tag(self, documents: Sequence[Document]) -> Tagged:
        """Tag a batch. A document's answer doesn't depend on its neighbours. Safe to call from several threads."""

    def spell_out(self, documents: Sequence[Document]) -> tuple[Tagged, SpelledWords]:
        """The same analysis, with each token's words as text."""
