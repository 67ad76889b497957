"""The evidence about each candidate: a little for all of them, then much more for each document's shortlist."""

import numpy as np

from mustalah.candidates.batch import APPOSITION, COMPOUND, OPEN_END, OPEN_START, Candidates
from mustalah.candidates.grouping import number_within
from mustalah.columns import Array, Floats, Ints, ranges
from mustalah.keyphrases.frequencies import Frequencies
from mustalah.keyphrases.knowledge import LOG_STEPS, PHRASE_STATISTICS, WORD_STATISTICS, Background, Memory
from mustalah.keyphrases.occurrences import count_bits, nesting
from mustalah.keyphrases.surroundings import AFTER, BEFORE, Surroundings
from mustalah.tagging.protocol import ADJ, NUM, PROPN, X
from mustalah.text.letters import LATIN
from mustalah.vectors import sum_rows, unit_rows

Features = dict[str, Array]

# How many of a word's vector components are features in their own right.
MEANING_COMPONENTS = 12


class Evidence:
    """Computes the features of one batch."""

    def __init__(self, candidates: Candidates, background: Background, memory: Memory) -> None:
        self._candidates, self._background, self._memory = candidates, background, memory
        self._surroundings = Surroundings(candidates)
        self.documents = candidates.phrase_documents()
        tagged = candidates.tagged
        self._token_bounds = tagged.tokens.document_bounds
        self._sizes = np.maximum(np.diff(self._token_bounds), 1).astype(np.float32)
        self._lemma_numbers, self._lemma_bounds, leaders = number_within(tagged.lemmas, self._token_bounds)
        self._lemmas = tagged.lemmas.take(leaders)
        self._log_lemma_counts = _log(np.bincount(self._lemma_numbers, minlength=len(leaders)))
        self._is_name = (tagged.tags == PROPN) | (tagged.tags == X)

    def screening(self) -> Features:
        """Cheap features of every phrase."""
        candidates, around = self._candidates, self._surroundings
        leaders = candidates.occurrence_bounds[:-1]
        first, last, flags = (
            column.take(leaders) for column in (candidates.firsts, candidates.lasts, candidates.flags)
        )
        frequency = np.diff(candidates.occurrence_bounds).astype(np.float32)
        closed = ~candidates.flags & (OPEN_START | OPEN_END)
        starts, ends, whole = count_bits(candidates.occurrence_bounds, closed | (closed == 3) * np.uint8(4), 3)
        statistics = self._background.phrases.look_up(candidates.keys).T.astype(np.float32, order="C")
        seen, chosen, prominent, chosen_prominent, assigned = self._memory.phrases.look_up(candidates.keys).T.astype(
            np.float32, order="C"
        )
        sizes, place, before = self._sizes.take(self.documents), around.places.take(first), around.before.take(first)
        in_title = before & 1
        log_frequency = np.log(frequency)
        rarity = np.float32(np.log1p(self._background.documents)) - statistics[0] / LOG_STEPS
        lemma_counts = self._log_lemma_counts.take(self._lemma_numbers)
        return {
            "term_frequency": log_frequency,
            "first_occurrence": (first - self._token_bounds.take(self.documents)).astype(np.float32) / sizes,
            "tf_idf": (1 + log_frequency) * rarity,
            "first_place": _log1p(place),
            "in_title": in_title,
            "document_length": np.log(sizes),
            "length": candidates.lengths,
            "single_word": candidates.lengths == 1,
            "whole_count": np.log1p(whole),
            "starts_phrase": starts / frequency,
            "ends_phrase": ends / frequency,
            "compound": flags & COMPOUND > 0,
            "apposition": flags & APPOSITION > 0,
            "first_is_name": self._is_name.take(first),
            "last_is_name": self._is_name.take(last),
            "first_is_adjective": candidates.tagged.tags.take(first) == ADJ,
            "first_word_frequency": lemma_counts.take(first),
            "last_word_frequency": lemma_counts.take(last),
            "first_quoted": (before >> len(BEFORE) - 1) & (around.after.take(last) >> len(AFTER) - 1),
            **{f"usual_{name}": row for name, row in zip(PHRASE_STATISTICS, statistics, strict=True)},
            "seen_before": np.log1p(seen),
            "chosen_before": np.log1p(chosen),
            "assigned_before": np.log1p(assigned),
            "chosen_rate": np.log((chosen + 0.03) / (seen + 1)),
            "chosen_rate_prominent": np.log((chosen_prominent + 0.1) / (prominent + 1)),
        }

    def detailed(
        self, screening: Features, scores: Floats, shortlist: Ints, frequencies: Frequencies | None
    ) -> Features:
        """Every feature of the shortlisted phrases, which are ordered by document and then by screening score."""
        features = {name: column.take(shortlist) for name, column in screening.items()}
        documents = self.documents.take(shortlist)
        bounds = documents.searchsorted(np.arange(len(self._sizes) + 1))
        own_scores = scores.take(shortlist)
        features |= {
            "screening_score": own_scores,
            "screening_rank": _log1p(np.arange(len(shortlist)) - bounds.take(documents)),
            "screening_gap": own_scores - own_scores.take(bounds.take(documents)),
        }
        features |= self._of_occurrences(shortlist, documents)
        features |= self._of_nesting(shortlist, scores)
        features |= self._of_words(shortlist, documents, bounds, own_scores)
        return features | self._of_corpus(shortlist, features, frequencies)

    def _of_occurrences(self, shortlist: Ints, documents: Ints) -> Features:
        candidates, around = self._candidates, self._surroundings
        rows, bounds, frequency = _rows_of(
            candidates.occurrence_bounds.take(shortlist), candidates.occurrence_bounds.take(shortlist + 1)
        )
        firsts, lasts = candidates.firsts.take(rows), candidates.lasts.take(rows)
        sentences = around.sentences.take(firsts)
        new_sentence = np.ones(len(rows), np.int32)
        new_sentence[1:] = sentences[1:] != sentences[:-1]
        new_sentence[bounds[:-1]] = 1
        before, after = around.before.take(firsts).astype(np.int32), around.after.take(lasts).astype(np.int32)
        quoted = (before >> len(BEFORE) - 1) & (after >> len(AFTER) - 1)
        heading = (before >> BEFORE.index("sentence_start")) & (after | after >> 1) & 1
        names = (*BEFORE, *AFTER, "quoted", "heading", "sentence_count")
        extra = quoted | heading << 1 | new_sentence << 2
        counts = count_bits(bounds, before | (after | extra << len(AFTER)) << len(BEFORE), len(names))
        features: Features = {
            f"share_{name}": row for name, row in zip(names[:-1], counts[:-1] / frequency, strict=True)
        }
        sizes, origins = self._sizes.take(documents), self._token_bounds.take(documents)
        first, final = firsts.take(bounds[:-1]), firsts.take(bounds[1:] - 1)
        in_title = counts[0].astype(np.int32)
        first_in_text = firsts.take(np.minimum(bounds[:-1] + in_title, bounds[1:] - 1))
        lemmas = candidates.tagged.lemmas
        left = np.diff(number_within(lemmas.take(np.maximum(firsts - 1, origins.repeat(np.diff(bounds)))), bounds)[1])
        right = np.diff(
            number_within(
                lemmas.take(np.minimum(lasts + 1, (origins + sizes.astype(np.int32) - 1).repeat(np.diff(bounds)))),
                bounds,
            )[1]
        )
        return features | {
            "sentence_count": np.log(counts[-1]),
            "lead_count": np.log1p(counts[1]),
            "early_count": np.log1p(counts[2]),
            "first_place_in_text": _log1p(around.places.take(first_in_text)),
            "last_occurrence": (final - origins) / sizes,
            "spread": (final - first) / sizes,
            "left_variety": left / frequency,
            "right_variety": right / frequency,
            "has_title": np.diff(candidates.tagged.tokens.field_bounds)[::2].take(documents) > 0,
        }

    def _of_nesting(self, shortlist: Ints, scores: Floats) -> Features:
        candidates = self._candidates
        frequency = (
            candidates.occurrence_bounds.take(shortlist + 1) - candidates.occurrence_bounds.take(shortlist)
        ).astype(np.float32)
        longer, total, commonest, best_longer, commonest_shorter, best_shorter = nesting(candidates, shortlist, scores)
        own = scores.take(shortlist)
        c_value = np.log2(candidates.lengths.take(shortlist) + np.float32(1)) * (
            frequency - total / np.maximum(longer, 1)
        )
        return {
            "c_value": np.log1p(np.maximum(c_value, 0)),
            "longer_phrases": np.log1p(longer),
            "share_in_longer": commonest / frequency,
            "share_of_shorter": frequency / np.maximum(commonest_shorter, frequency),
            "longer_score": np.where(longer > 0, best_longer - own, -6).clip(-6, 6),
            "shorter_score": np.where(commonest_shorter > 0, best_shorter - own, -6).clip(-6, 6),
        }

    def _of_words(self, shortlist: Ints, documents: Ints, document_bounds: Array, scores: Floats) -> Features:
        candidates, tagged = self._candidates, self._candidates.tagged
        leaders = candidates.occurrence_bounds.take(shortlist)
        tokens, bounds, sizes = _rows_of(candidates.firsts.take(leaders), candidates.lasts.take(leaders) + 1)
        heads, tails = bounds[:-1], bounds[1:] - 1
        numbers, lemmas = self._lemma_numbers.take(tokens), tagged.lemmas.take(tokens)
        seen, *chosen = self._memory.words.look_up(lemmas).T.astype(np.float32, order="C")
        rates = np.log((np.array(chosen) + 0.05) / (seen + 1))
        statistics = self._background.words.look_up(lemmas).T.astype(np.float32, order="C")
        in_title = np.zeros(len(self._lemmas), np.bool_)
        in_title[self._lemma_numbers[self._surroundings.before & 1 > 0]] = True
        counts, tags = self._log_lemma_counts.take(numbers), tagged.tags.take(tokens)
        rarity = np.float32(np.log1p(self._background.documents)) - statistics[0] / LOG_STEPS
        per_word = {
            "word_frequency": counts,
            "word_tf_idf": (1 + counts) * rarity,
            "word_in_title": in_title.take(numbers),
            "word_is_name": self._is_name.take(tokens),
            "word_chosen_rate": rates[0],
            "word_rarity": rarity,
            "word_burstiness": statistics[1],
            "word_topical": statistics[3],
        }
        table = np.array(list(per_word.values()), np.float32)
        features: Features = {}
        for how, rows in (
            ("mean", np.add.reduceat(table, heads, axis=1) / sizes),
            ("least", np.minimum.reduceat(table, heads, axis=1)),
            ("most", np.maximum.reduceat(table, heads, axis=1)),
        ):
            features |= {f"{how}_{name}": row for name, row in zip(per_word, rows, strict=True)}
        for edge, rows in (("first", heads), ("last", tails)):
            features |= {
                f"{edge}_word_usual_{name}": row
                for name, row in zip(WORD_STATISTICS, statistics.take(rows, axis=1), strict=True)
            }
        features |= {
            "first_word_chosen_rate": rates[1].take(heads),
            "last_word_chosen_rate": rates[2].take(tails),
            "first_word_seen": np.log1p(seen.take(heads)),
            "last_is_adjective": tags.take(tails) == ADJ,
            "last_is_number": tags.take(tails) == NUM,
            "latin": tagged.tokens.kinds.take(tokens.take(heads)) == LATIN,
        }
        vectors = self._background.vectors
        vector_rows = vectors.index.find(self._lemmas)
        topic = unit_rows(sum_rows(vectors.values, vector_rows, 1 + self._log_lemma_counts, self._lemma_bounds))
        meaning = unit_rows(
            sum_rows(vectors.values, vector_rows.take(numbers), np.ones(len(numbers), np.float32), bounds)
        )
        own_topic = topic.take(documents, axis=0)
        features["topic_fit"] = np.einsum("ij,ij->i", meaning, own_topic)
        features |= {f"meaning_{n}": row for n, row in enumerate(meaning[:, :MEANING_COMPONENTS].T)}
        features |= {f"subject_{n}": row for n, row in enumerate(own_topic[:, :MEANING_COMPONENTS].T)}
        return features

    def _of_corpus(self, shortlist: Ints, features: Features, frequencies: Frequencies | None) -> Features:
        share = lift = np.zeros(len(shortlist), np.float32)
        if frequencies:
            counts = frequencies.table.look_up(self._candidates.keys.take(shortlist))
            # Per thousand documents, so that corpora of every size look alike.
            share = _log1p(np.maximum(counts * np.float32(1000 / frequencies.documents) - 3, 0))
            usual = np.expm1(features["usual_log_documents"] / LOG_STEPS) * np.float32(
                1000 / self._background.documents
            )
            lift = share - _log1p(np.maximum(usual - 3, 0))
        return {
            "has_corpus": np.full(len(shortlist), frequencies is not None),
            "corpus_share": share,
            "corpus_lift": lift,
        }


def _rows_of(starts: Ints, ends: Ints) -> tuple[Array, Array, Floats]:
    """The rows of some ranges, the bounds of each range among those, and its size."""
    sizes = ends - starts
    return ranges(starts, ends)[0], np.concatenate(([0], sizes.cumsum())), sizes.astype(np.float32)


def _log(values: Array) -> Floats:
    return np.log(values, dtype=np.float32)


def _log1p(values: Array) -> Floats:
    return np.log1p(values, dtype=np.float32)
