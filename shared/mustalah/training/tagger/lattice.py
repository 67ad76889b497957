"""A treebank as the tagger sees it: every split of every token, with the tags that count as right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, Bytes, Ints, Letters, owners
from mustalah.compiled import kernel
from mustalah.tagging.affixes import OPEN_TAGS, PREFIXES, SUFFIXES, stem_of
from mustalah.tagging.context import traits_of
from mustalah.tagging.readings import may_be_unknown, other_traits
from mustalah.tagging.splits import FEATURES, MOST_SPLITS, SPLIT, list_features, list_splits
from mustalah.tagging.words import parts_of
from mustalah.text.documents import Document
from mustalah.text.letters import ARABIC, FOLDED
from mustalah.text.tokens import Tokens, tokenize
from mustalah.training.tagger.evidence import TAGS
from mustalah.training.tagger.labels import Example
from mustalah.training.tagger.treebank import Sentence


class SplitOptions(NamedTuple):
    """A row for each split of each token. A token that is no Arabic word has one row, with one tag."""

    bounds: Ints
    features: Ints
    traits: Array  # For each tag.
    possible: Ints  # Sets of tags.
    right: Ints


def align(sentences: Sequence[Sentence]) -> tuple[Tokens, list[Example | None]]:
    """Tokenise the treebank's text, and find the words of each Arabic token that it delimits in the same way."""
    tokens = tokenize([Document(" ".join(token.text for token in sentence)) for sentence in sentences])
    spans = {}
    for number, sentence in enumerate(sentences):
        start = 0
        for at, token in enumerate(sentence):
            end = start + len(token.text)
            spans[number, start, end] = parts_of(token.words)
            if at and sentence[at - 1].text == "و" and token.words[0].upos != "X":
                spans[number, start - 2, end] = parts_of(sentence[at - 1].words) + parts_of(token.words)
            start = end + 1
    places = zip(owners(tokens.document_bounds).tolist(), tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
    return tokens, [
        (form, spans[place]) if kind == ARABIC and place in spans else None
        for form, kind, place in zip(tokens.spellings(), tokens.kinds.tolist(), places, strict=True)
    ]


def split_words(words: Sequence[str], whole: bool = False) -> tuple[Array, Ints, list[str]]:
    """The splits of clean Arabic words, where each word's start, and their stems. `whole` keeps only the uncut one."""
    letters = np.frombuffer(bytearray("".join(words).encode("utf-16-le")), np.uint16)
    letter_bounds = np.cumsum([0, *map(len, words)], dtype=np.int32)
    bounds = np.zeros(len(words) + 1, np.int32)
    splits = np.zeros(len(words) * (1 if whole else MOST_SPLITS) + MOST_SPLITS, SPLIT)
    _split_all(letters, letter_bounds, whole, FOLDED, splits, bounds)
    splits = splits[: bounds[-1]].copy()
    cuts = zip(owners(bounds).tolist(), splits["prefix"].tolist(), splits["suffix"].tolist(), strict=True)
    return splits, bounds, [stem_of(words[word], PREFIXES[prefix], SUFFIXES[suffix]) for word, prefix, suffix in cuts]


def describe_options(
    kinds: Bytes, firsts: Letters, bounds: Ints, splits: Array, known: Array, words: Ints, clusters: Ints, right: Ints
) -> SplitOptions:
    """Given each token's kind and first letter. `splits` and the arrays after it have a row for each option."""
    size = len(splits)
    features, traits = np.zeros((size, FEATURES), np.int32), np.zeros((size, TAGS), np.uint32)
    options = SplitOptions(bounds, features, traits, np.zeros(size, np.int32), right.copy())
    _describe(kinds, firsts, splits, known, words, clusters, np.zeros(FEATURES, np.int64), options)
    options.right[:] &= options.possible
    return options


@kernel
def _split_all(
    letters: Letters, letter_bounds: Ints, whole: bool, folded: Letters, splits: Array, bounds: Ints
) -> None:
    for word in range(len(bounds) - 1):
        count = list_splits(
            letters, letter_bounds[word], letter_bounds[word + 1], False, folded, splits[bounds[word] :]
        )
        bounds[word + 1] = bounds[word] + (1 if whole else count)


@kernel
def _describe(
    kinds: Bytes,
    firsts: Letters,
    splits: Array,
    known: Array,
    words: Ints,
    clusters: Ints,
    scratch: Array,
    out: SplitOptions,
) -> None:
    for token in range(len(kinds)):
        first = out.bounds[token]
        if kinds[token] != ARABIC:
            out.traits[first, 0], out.possible[first] = other_traits(kinds[token], firsts[token]), 1
            continue
        for row in range(first, out.bounds[token + 1]):
            split = splits[row]
            word, cluster = words[row] * known[row], clusters[row] * known[row]
            list_features(split, known[row], word, scratch)
            for feature in range(FEATURES):
                out.features[row, feature] = scratch[feature]
            for tag in range(TAGS):
                out.traits[row, tag] = traits_of(split, tag, cluster, word)
            if known[row] or may_be_unknown(split, row - first):
                out.possible[row] = split.tags if known[row] else split.tags & OPEN_TAGS
