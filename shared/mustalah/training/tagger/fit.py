"""Fitting the network and the linear weights to a treebank."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from sklearn.cluster import MiniBatchKMeans

from mustalah.columns import Array, Bools, Floats, Ints, owners
from mustalah.tagging.affixes import FRAMES, OPEN_TAGS, PREFIXES, SUFFIXES
from mustalah.tagging.context import CLUSTERS, PAIR_BITS, WORDS
from mustalah.tagging.splits import FEATURE_BITS
from mustalah.tagging.words import Analysis
from mustalah.text.letters import ARABIC
from mustalah.text.tokens import SENTENCE_START, Tokens
from mustalah.training.tagger.crf import CrfWeights, learn_sentence
from mustalah.training.tagger.evidence import TAGS, StemEvidence, TreebankCounts, usual_spelling
from mustalah.training.tagger.lattice import SplitOptions, describe_options, split_words
from mustalah.training.tagger.network import StemNetwork
from mustalah.training.tagger.signs import is_run_together
from mustalah.training.tagger.stem_lexicon import StemLexicon, loosen
from mustalah.training.tagger.usage import Usage

_FOLDS = 10
_EPOCHS = 12
_HIDDEN_SHARE = 0.3
_RARE, _FORGOTTEN_SHARE = 40, 0.4
_BATCH_SENTENCES = 24
_RATE = 0.003
_FREQUENT = 6
LEAST_USES = 2


@dataclass
class FittedTagger:
    network: StemNetwork
    weights: CrfWeights
    word_numbers: Mapping[str, int]  # For the stems that have weights of their own, loosely spelled.
    clusterer: MiniBatchKMeans


def count_tags(labels: Sequence[list[Analysis]]) -> TreebankCounts:
    return TreebankCounts(Counter(options[0] for options in labels if len(options) == 1).items())


def is_listed(stem: str, usage: Usage, lexicon: StemLexicon) -> bool:
    """Whether anything besides the treebank knows the stem."""
    stem = usual_spelling(stem, usage)
    is_used = usage.count(stem) + usage.count("ال" + stem) >= LEAST_USES
    return (is_used or loosen(stem) in lexicon) and not is_run_together(stem, usage, lexicon)


def fit(tokens: Tokens, labels: Sequence[list[Analysis]], usage: Usage, lexicon: StemLexicon) -> FittedTagger:
    splits, bounds, stem_rows, stems = _split_tokens(tokens)
    evidence = StemEvidence(stems, usage, lexicon)
    tag_counts = count_tags(labels)
    totals = Counter({stem: int(counts.sum()) for stem, counts in tag_counts.stems.items()})
    word_numbers = {stem: at for at, (stem, n) in enumerate(totals.most_common(WORDS - 1), 1) if n >= _FREQUENT}
    words = np.array([word_numbers.get(loosen(stem), 0) for stem in stems], np.int32)[stem_rows]
    real = evidence.contexts[[stem in tag_counts.spellings for stem in stems]]
    clusterer = MiniBatchKMeans(min(CLUSTERS - 1, len(np.unique(real, axis=0))), n_init=3, random_state=0).fit(real)
    clusters = (clusterer.predict(evidence.contexts) + 1)[stem_rows]

    listed = np.array([is_listed(stem, usage, lexicon) for stem in stems])
    input_rows, inputs, first_scores = _describe_stems(evidence, listed, labels, bounds, stem_rows)
    closed = [tag for tag in range(TAGS) if not OPEN_TAGS >> tag & 1]
    functional = {stem for stem, counts in tag_counts.stems.items() if counts[:, closed].sum() > 0.1 * counts.sum()}
    hideable = (listed & [loosen(stem) not in functional for stem in stems])[stem_rows]
    uses = np.array([usage.count(stem) + usage.count("ال" + stem) for stem in stems])
    rare = (listed & (uses < _RARE) & [len(stem) > 3 for stem in stems])[stem_rows] & hideable
    right = _right_tags(splits, bounds, labels)
    firsts = tokens.letters[tokens.letter_bounds[:-1]]
    sentences = list(pairwise([*np.flatnonzero(tokens.flags & SENTENCE_START).tolist(), len(tokens)]))

    learner = _Learner(inputs, first_scores, splits["frame"])
    for epoch in range(_EPOCHS):
        # Today's common names aren't in the treebank. Hiding its counts of some common words teaches how to read them.
        hidden = hideable & (learner.random.random(len(inputs)) < _HIDDEN_SHARE)[input_rows]
        # New text has more unknown words than the untagged text has, so some rare ones are read as unknown.
        known = (input_rows >= 0) & ~(rare & (learner.random.random(len(tokens)) < _FORGOTTEN_SHARE)[owners(bounds)])
        options = describe_options(tokens.kinds, firsts, bounds, splits, known, words * ~hidden, clusters, right)
        learner.run_epoch(epoch, options, sentences, np.where(known, np.where(hidden, stem_rows, input_rows), -1))
    return FittedTagger(learner.network, learner.weights, word_numbers, clusterer)


def _describe_stems(
    evidence: StemEvidence, listed: Bools, labels: Sequence[list[Analysis]], bounds: Ints, stem_rows: Array
) -> tuple[Array, Floats, Floats]:
    """The network's inputs and first scores, after each split's row in them, which is -1 for an unknown stem.

    They start with every stem as if the treebank lacked it. Then each tenth of the treebank has its stems with counts
    from the other nine, so that it has unseen words as new text does.
    """
    input_rows = np.full(len(stem_rows), -1)
    described = [evidence.features(np.arange(len(listed)), TreebankCounts([]))]
    for start, stop in pairwise(np.linspace(0, len(labels), _FOLDS + 1, dtype=int)):
        others = count_tags([*labels[:start], *labels[stop:]])
        fold = slice(bounds[start], bounds[stop])
        rows, local = np.unique(stem_rows[fold], return_inverse=True)
        known = listed[rows] | [loosen(evidence.stems[row]) in others.stems for row in rows]
        if known.any():
            input_rows[fold] = np.where(known, sum(len(first) for _, first in described) + known.cumsum() - 1, -1)[
                local
            ]
            described.append(evidence.features(rows[known], others))
    inputs, first_scores = map(np.concatenate, zip(*described, strict=True))
    return input_rows, inputs, first_scores


def _split_tokens(tokens: Tokens) -> tuple[Array, Ints, Array, list[str]]:
    """Every token's splits, where each token's start, the number of each split's stem, and the distinct stems."""
    forms = np.where(tokens.kinds == ARABIC, np.array(tokens.spellings(), object), "ء")
    numbers: dict[str, int] = {}
    form_rows = np.array([numbers.setdefault(form, len(numbers)) for form in forms])
    splits, form_bounds, stems = split_words(list(numbers))
    numbers = {}
    stem_rows = np.array([numbers.setdefault(stem, len(numbers)) for stem in stems])
    bounds = np.cumsum([0, *np.diff(form_bounds)[form_rows]], dtype=np.int32)
    rows = np.arange(bounds[-1]) + (form_bounds[form_rows] - bounds[:-1])[owners(bounds)]
    return splits[rows], bounds, stem_rows[rows], list(numbers)


def _right_tags(splits: Array, bounds: Ints, labels: Sequence[list[Analysis]]) -> Ints:
    right = np.zeros(len(splits), np.int32)
    cuts = [
        (PREFIXES[p], SUFFIXES[s]) for p, s in zip(splits["prefix"].tolist(), splits["suffix"].tolist(), strict=True)
    ]
    for row, (token, cut) in enumerate(zip(owners(bounds).tolist(), cuts, strict=True)):
        right[row] = sum(1 << label.tag for label in labels[token] if label[:2] == cut)
    return right


class _Learner:
    def __init__(self, inputs: Floats, first_scores: Floats, frames: Array) -> None:
        self._inputs, self._first_scores, self._frames = inputs, first_scores, frames
        self.random = np.random.default_rng(0)
        self.network = StemNetwork(inputs.shape[1], len(FRAMES) * TAGS, self.random)
        words, pairs = np.zeros((1 << FEATURE_BITS, TAGS), np.float32), np.zeros(1 << PAIR_BITS, np.float32)
        self.weights = CrfWeights(words, words + 2, pairs, pairs + 1)

    def run_epoch(self, epoch: int, options: SplitOptions, sentences: list[tuple[int, int]], input_rows: Array) -> None:
        order = self.random.permutation(len(sentences))
        for done in range(0, len(order), _BATCH_SENTENCES):
            batch = [sentences[at] for at in order[done : done + _BATCH_SENTENCES]]
            self._step(options, batch, input_rows, _RATE * (1 - (epoch + done / len(order)) / _EPOCHS))

    def _step(self, options: SplitOptions, batch: list[tuple[int, int]], input_rows: Array, rate: float) -> None:
        pieces = [np.arange(options.bounds[start], options.bounds[stop]) for start, stop in batch]
        rows = np.concatenate(pieces)
        (known,) = np.nonzero(input_rows[rows] >= 0)
        stems, local = np.unique(input_rows[rows[known]], return_inverse=True)
        inputs, frames = self._inputs[stems], self._frames[rows[known]]
        corrections, hidden = self.network.predict(inputs, training=True)
        stem_scores = self._first_scores[stems] + corrections.reshape(len(stems), len(FRAMES), TAGS)
        scores, errors = np.zeros((2, len(rows), TAGS), np.float32)
        scores[known] = stem_scores[local, frames]
        for (start, stop), (first, last) in zip(batch, pairwise(np.cumsum([0, *map(len, pieces)])), strict=True):
            learn_sentence(options, start, stop, self.weights, scores[first:last], errors[first:last])
        stem_errors = np.zeros_like(stem_scores)
        np.add.at(stem_errors, (local, frames), errors[known])
        self.network.learn(inputs, hidden, stem_errors.reshape(corrections.shape), rate)
