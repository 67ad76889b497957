"""Scoring a tagger against a treebank, from the raw text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mustalah.errors import InputError
from mustalah.tagging.listing import TaggedWord, list_tokens
from mustalah.tagging.protocol import Tagger, Word
from mustalah.tagging.words import strip_marks
from mustalah.text.documents import Document, batches
from mustalah.text.letters import fold
from mustalah.training.tagger.treebank import Sentence


class Accuracy(NamedTuple):
    name: str
    right: int
    total: int


def evaluate_tagger(tagger: Tagger, sentences: Sequence[Sentence]) -> list[Accuracy]:
    """Splits and UPOS of the written tokens that aren't punctuation, and the lemmas of nouns and adjectives.

    Spelling is folded. NOUN, PROPN and X count as one tag, since PADT uses all three for names.
    """
    splits, tags, lemmas = [], [], []
    for wanted, found in _pair_tokens(tagger, sentences):
        if wanted[0].upos == "PUNCT":
            continue
        splits.append([_plain(word.form) for word in wanted] == [_plain(word.form) for word in found])
        tags.append([_merged(word.upos) for word in wanted] == [_merged(word.upos) for word in found])
        lemma = _plain(max(found, key=lambda word: len(word.form)).lemma) if found else None
        lemmas += [_plain(word.lemma) == lemma for word in wanted if word.upos in ("NOUN", "ADJ") and word.lemma != "_"]
    if not splits:
        raise InputError("the treebank has nothing but punctuation")
    outcomes = {"split": splits, "UPOS": tags, "lemma": lemmas}
    return [Accuracy(name, sum(right), len(right)) for name, right in outcomes.items() if right]


def _pair_tokens(tagger: Tagger, sentences: Sequence[Sentence]) -> Iterator[tuple[list[Word], list[TaggedWord]]]:
    """Each token's words, with those that the tagger gives for exactly its span."""
    texts = ("".join(token.text + " " * token.space_after for token in sentence) for sentence in sentences)
    tagged = (tokens for batch in batches(map(Document, texts)) for tokens in list_tokens(tagger, batch))
    for sentence, tokens in zip(sentences, tagged, strict=True):
        found = {(token.start, token.end): token.words for token in tokens}
        start = 0
        for token in sentence:
            yield token.words, found.get((start, start + len(token.text)), [])
            start += len(token.text) + token.space_after


def _plain(text: str) -> str:
    return fold(strip_marks(text))


def _merged(upos: str) -> str:
    return "NOUN" if upos in ("PROPN", "X") else upos
