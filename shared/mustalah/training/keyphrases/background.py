"""Learning how phrases and words usually behave, from text that needs no keyphrase labels."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.utils.extmath import randomized_svd

from mustalah.candidates.batch import OPEN_END, OPEN_START, Candidates
from mustalah.candidates.grouping import number_within
from mustalah.columns import Array, Floats, Hashes, owners
from mustalah.errors import InputError
from mustalah.key_index import KeyIndex, KeyTable
from mustalah.keyphrases.features.surroundings import TokenSurroundings, has_all, is_quoted
from mustalah.keyphrases.knowledge import LOG_STEPS, Background
from mustalah.keyphrases.ranker import eligible
from mustalah.tagging.protocol import ADJ, ARTICLE, are_names
from mustalah.training.hash_sums import HashSums
from mustalah.vectors import unit_rows

LEAST_DOCUMENTS = 200
PHRASE_DOCUMENTS, WORD_DOCUMENTS = 4, 3
VECTOR_WORDS, VECTOR_SIZE = 30_000, 48
# Topics beyond this many share columns, which only blurs how topical a phrase is.
_TOPIC_COLUMNS = 12


def learn_background(batches: Iterable[Candidates]) -> Background:
    phrases, words = HashSums(7 + _TOPIC_COLUMNS), HashSums(7 + _TOPIC_COLUMNS)
    topics: dict[str, int] = {}
    document_words: list[tuple[Array, Hashes, Array]] = []
    for candidates in batches:
        labels = [topics.setdefault(document.topic, len(topics)) for document in candidates.tagged.documents]
        topic_columns = np.eye(_TOPIC_COLUMNS, dtype=np.float32)[np.array(labels) % _TOPIC_COLUMNS]
        around = TokenSurroundings(candidates)
        phrases.add(*_phrase_counts(candidates, around, topic_columns))
        lemmas, counts, sizes = _word_counts(candidates, around, topic_columns)
        words.add(lemmas, counts)
        document_words.append((sizes, lemmas, counts[:, 1].copy()))
    if sum(len(sizes) for sizes, _, _ in document_words) < LEAST_DOCUMENTS:
        raise InputError(f"background statistics need at least {LEAST_DOCUMENTS} documents")
    sizes, lemmas, frequencies = map(np.concatenate, zip(*document_words, strict=True))
    word_keys, word_counts = words.totals()
    return Background(
        len(sizes),
        _statistics(*phrases.totals(), PHRASE_DOCUMENTS),
        _statistics(word_keys, word_counts, WORD_DOCUMENTS),
        _vectors(word_keys, word_counts[:, 0], sizes, lemmas, frequencies),
    )


def _phrase_counts(candidates: Candidates, around: TokenSurroundings, topics: Floats) -> tuple[Hashes, Floats]:
    bits = around.of(candidates.firsts, candidates.lasts)
    kinds = (
        _is_prominent(bits),
        is_quoted(bits),
        candidates.flags & OPEN_END == 0,
        candidates.flags & OPEN_START == 0,
        candidates.tagged.clitics[candidates.firsts] & ARTICLE > 0,
    )
    counts = np.add.reduceat(kinds, candidates.occurrence_bounds[:-1], axis=1, dtype=np.float32)
    documents = candidates.phrase_documents()
    rows = _per_document(np.diff(candidates.occurrence_bounds), counts, topics[documents])
    wanted = eligible(candidates)
    return candidates.keys[wanted], rows[wanted]


def _word_counts(candidates: Candidates, around: TokenSurroundings, topics: Floats) -> tuple[Hashes, Floats, Array]:
    tagged = candidates.tagged
    heads_genitive = np.zeros(len(tagged.tags), np.bool_)
    heads_genitive[candidates.lasts[candidates.flags & OPEN_END > 0]] = True
    every = np.arange(len(tagged.tags))
    bits = around.of(every, every)
    nominal = np.flatnonzero(tagged.tags <= ADJ)
    numbers, bounds, leaders = number_within(
        tagged.lemmas[nominal], nominal.searchsorted(tagged.tokens.document_bounds)
    )
    kinds = (
        _is_prominent(bits),
        is_quoted(bits),
        are_names(tagged.tags),
        tagged.clitics & ARTICLE > 0,
        heads_genitive,
    )
    counts = np.array([np.bincount(numbers, kind[nominal], len(leaders)) for kind in kinds])
    rows = _per_document(np.bincount(numbers, minlength=len(leaders)), counts, topics[owners(bounds)])
    return tagged.lemmas[nominal[leaders]], rows, np.diff(bounds)


def _is_prominent(bits: Array) -> Array:
    return has_all(bits, "title") | has_all(bits, "lead")


def _per_document(frequency: Array, counts: Array, topics: Floats) -> Floats:
    """Average each document's occurrences, so that it counts once however often it repeats a phrase."""
    return np.column_stack([np.ones(len(frequency)), np.log(frequency), counts[0] > 0, *counts[1:] / frequency, topics])


def _statistics(keys: Hashes, totals: Floats, least: int) -> KeyTable:
    topic_sizes = np.maximum(totals[:, -_TOPIC_COLUMNS:].sum(axis=0), 1)
    common = totals[:, 0] >= least
    totals = totals[common]
    documents = totals[:, :1]
    by_topic = (totals[:, -_TOPIC_COLUMNS:] + 2 * topic_sizes / topic_sizes.sum()) / topic_sizes
    topical = by_topic.max(axis=1) / by_topic.sum(axis=1)
    means = totals[:, 1:-_TOPIC_COLUMNS] / documents
    columns = [np.log1p(documents) * LOG_STEPS, 160 * means[:, 0], 255 * means[:, 1], 255 * topical, 255 * means[:, 2:]]
    statistics = np.column_stack(columns).clip(0, 255).round().astype(np.uint8)
    # Sixteen levels say as much about a share, and compress to half the size.
    statistics[:, 1:] &= 0xF0
    return KeyTable(keys[common], statistics)


def _vectors(keys: Hashes, documents: Floats, sizes: Array, lemmas: Hashes, log_frequencies: Floats) -> KeyTable:
    """Latent semantic analysis of the commonest lemmas. A vector's length is its word's inverse document frequency."""
    common = np.sort(
        np.argsort(-documents, kind="stable")[: min(VECTOR_WORDS, int((documents >= WORD_DOCUMENTS).sum()))]
    )
    rarity = np.log(len(sizes) / documents[common])
    columns = KeyIndex(keys[common]).find(lemmas)
    known = columns >= 0
    rows = np.arange(len(sizes)).repeat(sizes)[known]
    weights = (1 + log_frequencies[known]) * rarity[columns[known]]
    weights /= np.sqrt(np.bincount(rows, weights**2) + 1e-9)[rows]
    matrix = csr_matrix((weights.astype(np.float32), (rows, columns[known])), shape=(len(sizes), len(common)))
    _, strengths, components = randomized_svd(matrix, VECTOR_SIZE, n_iter=4, random_state=0)
    vectors = unit_rows(components.T * np.sqrt(strengths)) * rarity[:, None]
    return KeyTable(keys[common], (vectors * 127 / np.abs(vectors).max()).round().astype(np.int8))
