"""The features that come from a phrase's words, each pooled over its lemma's forms."""

import numpy as np

from mustalah.columns import Array, Bools, Bytes, Floats, Hashes, Ints
from mustalah.compiled import strict_kernel
from mustalah.compiled.lanes import add_product, add_scaled, load, prefetch, store, sum_parts, zeros
from mustalah.key_index import AHEAD
from mustalah.keyphrases.features import column
from mustalah.keyphrases.features.evidence import Evidence, Shortlist, rarity
from mustalah.keyphrases.knowledge import VECTOR_STEP, WORD_STATISTICS
from mustalah.tagging.protocol import ADJ, NUM, PROPN, X
from mustalah.text.letters import LATIN

_PER_WORD, _USUAL, _COMPONENTS = len(column.PER_WORD), len(WORD_STATISTICS), column.MEANING_COMPONENTS
_BURSTINESS, _TOPICAL = map(WORD_STATISTICS.index, ("burstiness", "topical"))
_SEEN, _CHOSEN, _CHOSEN_FIRST, _CHOSEN_LAST = range(4)
_ONE, _TINY = np.float32(1), np.float32(1e-9)


def add_words(evidence: Evidence, shortlist: Shortlist) -> None:
    tagged, background, memory = evidence.candidates.tagged, evidence.background, evidence.memory
    # Most phrases have three words or fewer, and these three places cover them.
    tokens = np.concatenate((shortlist.firsts, shortlist.firsts + shortlist.lasts >> 1, shortlist.lasts))
    lemmas = tagged.lemmas.take(tokens)
    _pool_words(
        tokens, background.words.rows_of(lemmas), background.words.padded_values, memory.words.rows_of(lemmas),
        memory.word_features, evidence.greatest_rarity, evidence.lemma_numbers, evidence.log_lemma_counts,
        evidence.lemma_in_title, tagged.tags, tagged.tokens.kinds, tagged.stems, lemmas,
        np.empty((3, _PER_WORD), np.float32), shortlist.rows,
    )  # fmt: skip
    vectors = background.padded_vectors
    _add_meanings(
        shortlist.bounds, shortlist.firsts, shortlist.lasts, evidence.lemma_numbers, evidence.lemma_bounds,
        evidence.log_lemma_counts, background.vectors.rows_of(evidence.lemmas), vectors,
        np.zeros((2, max(vectors.shape[1], VECTOR_STEP)), np.float32), shortlist.rows,
    )  # fmt: skip


@strict_kernel
def _pool_words(
    tokens: Ints, usual_rows: Ints, usual: Bytes, remembered_rows: Ints, remembered: Floats,
    greatest_rarity: np.float32, lemma_numbers: Ints, log_counts: Floats, in_title: Bools, tags: Bytes, kinds: Bytes,
    stems: Hashes, lemmas: Hashes, values: Floats, rows: Floats,
) -> None:  # fmt: skip
    """`tokens` has every phrase's head, then every middle, then every tail. `values` has `PER_WORD` of those three."""
    for row in range(len(rows)):
        for place in range(3):
            at = row + place * len(rows)
            token, known = tokens[at], usual_rows[at]
            count, rare = log_counts[lemma_numbers[token]], rarity(greatest_rarity, usual[known, 0])
            values[place, 0], values[place, 1] = count, (_ONE + count) * rare
            values[place, 2] = in_title[lemma_numbers[token]]
            values[place, 3] = (tags[token] == PROPN) | (tags[token] == X)
            values[place, 4], values[place, 5] = remembered[remembered_rows[at], _CHOSEN], rare
            values[place, 6], values[place, 7] = usual[known, _BURSTINESS], usual[known, _TOPICAL]
        tail = row + 2 * len(rows)
        first, last = tokens[row], tokens[tail]
        has_middle = np.float32(last - first > 1)
        for kind in range(_PER_WORD):
            one, middle, other = values[0, kind], values[1, kind], values[2, kind]
            rows[row, column.mean_word_frequency + kind] = (one + other + middle * has_middle) / (
                _ONE + _ONE + has_middle
            )
            rows[row, column.least_word_frequency + kind] = min(min(one, middle), other)
            rows[row, column.most_word_frequency + kind] = max(max(one, middle), other)
        store(rows, row, column.first_word_usual_log_documents, load(usual, usual_rows[row], 0, _USUAL))
        store(rows, row, column.last_word_usual_log_documents, load(usual, usual_rows[tail], 0, _USUAL))
        rows[row, column.first_word_chosen_rate] = remembered[remembered_rows[row], _CHOSEN_FIRST]
        rows[row, column.last_word_chosen_rate] = remembered[remembered_rows[tail], _CHOSEN_LAST]
        rows[row, column.first_word_seen] = remembered[remembered_rows[row], _SEEN]
        rows[row, column.first_is_inflected] = stems[first] != lemmas[row]
        rows[row, column.last_is_adjective] = tags[last] == ADJ
        rows[row, column.last_is_number] = tags[last] == NUM
        rows[row, column.latin] = kinds[first] == LATIN


@strict_kernel
def _add_meanings(
    bounds: Ints, firsts: Ints, lasts: Ints, lemma_numbers: Ints, lemma_bounds: Ints, log_counts: Floats,
    vector_rows: Ints, vectors: Array, sums: Floats, rows: Floats,
) -> None:  # fmt: skip
    """The rows of `sums` are the document's vector and the phrase's."""
    for document in range(len(bounds) - 1):
        squares = zeros(VECTOR_STEP)
        for start in range(0, vectors.shape[1], VECTOR_STEP):
            total = zeros(VECTOR_STEP)
            for lemma in range(lemma_bounds[document], lemma_bounds[document + 1]):
                prefetch(vectors, vector_rows[min(lemma + AHEAD, len(vector_rows) - 1)])
                total = add_scaled(
                    total, _ONE + log_counts[lemma], load(vectors, vector_rows[lemma], start, VECTOR_STEP)
                )
            store(sums, 0, start, total)
            squares = add_product(squares, total, total)
        subject_length = max(np.sqrt(sum_parts(squares, 1)[0]), _TINY)
        for row in range(bounds[document], bounds[document + 1]):
            squares = fits = zeros(VECTOR_STEP)
            for start in range(0, vectors.shape[1], VECTOR_STEP):
                total = zeros(VECTOR_STEP)
                for token in range(firsts[row], lasts[row] + 1):
                    total = add_scaled(total, 1, load(vectors, vector_rows[lemma_numbers[token]], start, VECTOR_STEP))
                store(sums, 1, start, total)
                squares = add_product(squares, total, total)
                fits = add_product(fits, total, load(sums, 0, start, VECTOR_STEP))
            scale = _ONE / max(np.sqrt(sum_parts(squares, 1)[0]), _TINY)
            rows[row, column.topic_fit] = sum_parts(fits, 1)[0] * scale / subject_length
            meaning = load(sums, 1, 0, _COMPONENTS)
            store(rows, row, column.meaning_0, add_scaled(zeros(_COMPONENTS), scale, meaning))
