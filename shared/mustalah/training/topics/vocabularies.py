"""Topic vocabularies (Koulali and Meziane): each topic's top multi-word terms by TF-IDF."""

import numpy as np
from scipy.sparse import csr_matrix

from mustalah.columns import Array
from mustalah.topics.weights import rounded
from mustalah.training.topics.examples import sums_by_topic
from mustalah.training.topics.linear import FittedTopics

VOCABULARY_SIZE = 20_000


def fit_vocabularies(counts: csr_matrix, topics: Array) -> FittedTopics:
    """A topic is one long document. Its weights have unit length, so a margin is a cosine."""
    count = topics.max() + 1
    frequencies = sums_by_topic(counts, topics, np.ones(len(topics)), count)
    rarity = rounded(np.log((count + 0.5) / np.maximum((frequencies > 0).sum(axis=1), 1)))
    weights = np.log1p(frequencies) * rarity[:, None]
    np.put_along_axis(weights, np.argsort(-weights, axis=0, kind="stable")[VOCABULARY_SIZE:], 0, axis=0)
    columns = np.flatnonzero(weights.any(axis=1))
    return FittedTopics(columns, rarity[columns], weights[columns] / np.maximum(np.linalg.norm(weights, axis=0), 1e-9))
