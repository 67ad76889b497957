"""What every tagger returns."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from msgspec import Struct

from mustalah.columns import Array, Bools, Bytes, Hashes, Ints, Letters
from mustalah.results import Span
from mustalah.text.documents import Document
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
        rows = slice(None) if kept.all() else kept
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
# How many readings to keep spelled out.
COMMON_READINGS = 2**17


class Tagger(Protocol):
    @property
    def version(self) -> str:
        """Changes whenever the tagger's answers may: it is part of a corpus's fingerprint."""

    def tag(self, documents: Sequence[Document]) -> Tagged:
        """Tag a batch. A document's answer doesn't depend on its neighbours. Safe to call from several threads."""

    def spell_out(self, documents: Sequence[Document]) -> tuple[Tagged, list[WordReading], Array]:
        """The same analysis, with readings as text, and which of them each token has."""
