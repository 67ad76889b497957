"""Learning from an archive as well as from labelled documents.

A first model learns the labels with evidence that only the archive has: each document's section, and its place among
the archive's latent subjects. The saved model learns that model's chances for the whole archive, from words alone.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

import msgspec
import numpy as np
from scipy.sparse import csr_matrix, hstack, vstack
from scipy.special import softmax
from sklearn.utils.extmath import randomized_svd

from mustalah.columns import Array
from mustalah.text.documents import Document
from mustalah.topics.bags import WORD, kinds
from mustalah.topics.model import LINEAR
from mustalah.topics.weights import rounded
from mustalah.training.topics.examples import Finder, TopicExamples, gather, presence, to_matrix
from mustalah.training.topics.linear import FittedTopics, most_telling, unit_vectors
from mustalah.training.topics.softmax import fit_softmax

# Of a word, a pair and an opening word.
IMPORTANCE = np.array([1, 0.5, 0.7])
SUBJECTS, LEAST_SUBJECT_DOCUMENTS = 300, 8
# What the first model's further evidence counts for, beside the words.
SUBJECT_SCALE, SECTION_SCALE = 1.5, 0.2
FIRST_PASSES, FIRST_RATE, PASSES, RATE = 8, 0.8, 3, 1.0
# A labelled document is shown several times to the saved model. A document's opening counts for less than the whole.
REPEATS, OPENING_SHARE = 3, 0.7
TOPIC_BALANCE = 0.3


@dataclass(frozen=True)
class SelfTraining:
    """Of the `examples`, those that are only in the archive have the topic -1. Their `sources` number the sections."""

    examples: TopicExamples
    importance: Array
    subjects: Array

    @classmethod
    def gather(cls, labelled: Iterable[Document], archive: Iterable[Document], find: Finder) -> "SelfTraining":
        labelled = list(labelled)
        given = {document.text_id(): document.topic for document in reversed(labelled) if document.topic}
        # The archive comes first, so that a document that is in both keeps its section.
        documents = chain(
            (
                msgspec.structs.replace(one, topic=given.get(one.text_id(), ""), source=f"{one.source}/{one.topic}")
                for one in archive
            ),
            (msgspec.structs.replace(one, source="") for one in labelled),
        )
        examples = gather(documents, find, LINEAR, np.empty(0, np.uint64), keep_unlabelled=True)
        examples = replace(examples, passed_over=len(labelled) - int((examples.topics >= 0).sum()))
        holding = np.bincount(examples.counts.indices, minlength=len(examples.keys))
        rarity = np.log((len(examples.topics) + 1) / (holding + 1)) + 1
        importance = rounded(rarity * IMPORTANCE[kinds(examples.keys)])
        words = np.flatnonzero((kinds(examples.keys) == WORD) & (holding >= LEAST_SUBJECT_DOCUMENTS))
        return cls(examples, importance, _subjects(examples.counts[:, words], importance[words]))

    def fit(self, rows: Array) -> FittedTopics:
        """Learn from some rows of the examples."""
        examples, topics = self.examples, self.examples.topics[rows]
        labelled, counts = np.flatnonzero(topics >= 0), examples.counts[rows]
        known = np.eye(len(examples.labels), dtype=np.float32)[topics[labelled]]
        chances = self._first_chances(rows, unit_vectors(counts, self.importance), labelled, known)
        chances[labelled] = known

        holding = presence(counts).T @ chances
        columns = np.sort(most_telling(holding))
        importance = self.importance[columns]
        shown = np.concatenate([np.flatnonzero(topics < 0), labelled.repeat(REPEATS)])
        openings = to_matrix(examples.openings, examples.keys[columns])[rows[shown]]
        vectors = unit_vectors(vstack([counts[:, columns][shown], openings], format="csr"), importance)
        targets = np.tile(chances[shown], (2, 1))
        shares = _balance(targets) * np.repeat([1, OPENING_SHARE], len(shown))
        weights = fit_softmax(vectors, targets, shares, RATE * _lopsidedness(holding[columns]), PASSES)
        return FittedTopics(columns, importance, weights)

    def _first_chances(self, rows: Array, vectors: csr_matrix, labelled: Array, known: Array) -> Array:
        sections = self.examples.sources[rows]
        in_section = csr_matrix((np.full(len(rows), SECTION_SCALE, np.float32), sections, np.arange(len(rows) + 1)))
        evidence = hstack([vectors, csr_matrix(SUBJECT_SCALE * self.subjects[rows]), in_section], format="csr")
        rates = np.ones((evidence.shape[1], known.shape[1]), np.float32)
        rates[: vectors.shape[1]] = _lopsidedness(presence(vectors[labelled]).T @ known)
        weights = fit_softmax(evidence[labelled], known, _balance(known), FIRST_RATE * rates, FIRST_PASSES)
        return np.asarray(softmax(evidence @ weights, axis=1))


def _subjects(counts: csr_matrix, importance: Array) -> Array:
    """Each document's place in a latent semantic analysis of the words."""
    if not counts.shape[1]:
        return np.zeros((counts.shape[0], 0), np.float32)
    vectors = unit_vectors(counts, importance).astype(np.float32)
    directions = randomized_svd(vectors, min(SUBJECTS, *vectors.shape), n_iter=2, random_state=0)[2]
    return np.asarray(vectors @ directions.T)


def _balance(targets: Array) -> Array:
    """What each row counts for, so that rare topics aren't drowned."""
    return np.asarray(targets @ np.maximum(targets.sum(axis=0), 1) ** -TOPIC_BALANCE)


def _lopsidedness(holding: Array) -> Array:
    """How unevenly each feature falls inside and outside each topic, where the mean over all occurrences is 1."""
    totals = holding.sum(axis=1, keepdims=True)
    within, without = holding + 1, totals - holding + 1
    ratios = np.abs(np.log(within / within.sum(axis=0) * without.sum(axis=0) / without)) + 1e-3
    return np.asarray(ratios / np.average(ratios.mean(axis=1), weights=totals[:, 0]))
