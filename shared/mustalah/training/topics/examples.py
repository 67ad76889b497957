"""Labelled documents as a sparse matrix of feature counts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.sparse import csr_matrix, vstack

from mustalah.candidates.batch import Candidates
from mustalah.columns import Array, Hashes
from mustalah.errors import InputError
from mustalah.key_index import KeyIndex
from mustalah.text.documents import Document, batches
from mustalah.topics.bags import Bags
from mustalah.topics.model import bags_for
from mustalah.topics.weights import DAMPED

MOST_TOPICS = 200
HOW_TO_LABEL = "give each a `topic` field or column, or name a folder that has a subfolder for each topic"
# Features are drawn from the commonest, so that their table of counts by topic has at most this many cells.
_MOST_CELLS = 8_000_000
_SHORTEST_OPENING, _LONGEST_OPENING = 3, 80

Finder = Callable[[list[Document]], Candidates]


@dataclass(frozen=True)
class TopicExamples:
    """A row for each document and a column for each key. `openings` has the first few words of the same documents."""

    labels: list[str]
    keys: Hashes
    counts: csr_matrix
    topics: Array
    sources: Array
    bags: list[Bags]
    openings: list[Bags]
    passed_over: int


def gather(
    documents: Iterable[Document], find: Finder, classifier: str, also: Hashes, *, keep_unlabelled: bool = False
) -> TopicExamples:
    """Passes over repeats and documents with no Arabic, and those with no topic unless they are kept, as topic -1.

    The keys in `also` always get a column.
    """
    random = np.random.default_rng(0)
    bags, openings = [], []
    topics: list[str] = []
    sources: list[str] = []
    seen: set[str] = set()
    total = labelled = 0

    def usable() -> Iterator[Document]:
        nonlocal total, labelled
        for document in documents:
            total += 1
            if (document.topic or keep_unlabelled) and (content := document.text_id()) not in seen:
                seen.add(content)
                labelled += bool(document.topic)
                yield document

    for batch in batches(usable()):
        candidates = find(batch)
        if not (arabic := candidates.tagged.tokens.have_arabic()).all():
            candidates = find(list(compress(batch, arabic)))
        kept = candidates.tagged.documents
        lengths = np.exp(random.uniform(np.log(_SHORTEST_OPENING), np.log(_LONGEST_OPENING), len(kept)))
        bags.append(_compact(bags_for(classifier, candidates)))
        openings.append(_compact(bags_for(classifier, candidates, lengths.astype(np.int32))))
        topics += [document.topic for document in kept]
        sources += [document.source for document in kept]
    labels = sorted(set(topics) - {""})
    numbers = np.unique(np.array(topics, object), return_inverse=True)[1] - ("" in topics)
    _check_labels(labels, numbers[numbers >= 0], total, labelled)
    keys = np.union1d(_commonest(bags, _MOST_CELLS // max(len(labels), 8)), also)
    outlets = np.unique(np.array(sources, object), return_inverse=True)[1]
    return TopicExamples(labels, keys, to_matrix(bags, keys), numbers, outlets, bags, openings, total - len(topics))


def to_matrix(bags: Sequence[Bags], keys: Hashes) -> csr_matrix:
    """Damped counts, with a column for each of the sorted `keys`."""
    index = KeyIndex(keys)
    blocks = []
    for batch in bags:
        columns = index.find(batch.keys)
        known = np.flatnonzero(columns >= 0)
        entries = (DAMPED.take(batch.counts[known], mode="clip"), columns[known], known.searchsorted(batch.bounds))
        blocks.append(csr_matrix(entries, shape=(len(batch.bounds) - 1, len(keys))))
    return vstack(blocks, format="csr")


def sums_by_topic(matrix: csr_matrix, topics: Array, weights: Array, count: int) -> Array:
    """The weighted sum of each column over each topic's rows: a row for each feature."""
    membership = csr_matrix((weights.astype(np.float32), (topics, np.arange(len(topics)))), (count, len(topics)))
    return np.asarray((membership @ matrix).T.toarray())


def presence(matrix: csr_matrix) -> csr_matrix:
    return csr_matrix((np.ones_like(matrix.data), matrix.indices, matrix.indptr), matrix.shape)


def _compact(bags: Bags) -> Bags:
    """Without the spare room of the arrays that they were counted in."""
    return Bags(bags.bounds, bags.keys.copy(), bags.counts.copy())


def _commonest(bags: Sequence[Bags], most: int) -> Hashes:
    keys, documents = np.unique(np.concatenate([batch.keys for batch in bags]), return_counts=True)
    if not len(keys):
        raise InputError("the documents have no multi-word terms to build topic vocabularies from")
    return keys if len(keys) <= most else keys[documents > np.partition(documents, -most)[-most]]


def _check_labels(labels: list[str], topics: Array, total: int, labelled: int) -> None:
    if not total:
        raise InputError("there are no documents to train on")
    if not labelled:
        raise InputError(f"none of the {total:,} documents has a topic: {HOW_TO_LABEL}")
    if not labels:
        raise InputError(f"none of the {labelled:,} documents with a topic has any Arabic text")
    if len(labels) == 1:
        raise InputError(f"every document has the topic {labels[0]!r}: training needs at least two topics")
    if len(labels) > MOST_TOPICS:
        raise InputError(
            f"the documents have {len(labels):,} different topics, and the limit is {MOST_TOPICS}: "
            "for many labels, use `mustalah train tags`"
        )
    if (np.bincount(topics) > 1).sum() < 2:
        raise InputError("too few documents: training needs two topics with at least two different documents each")
