"""The features that come from a phrase's words, each pooled over its lemma's forms."""

import numpy as np

from mustalah.columns import Array, Ints
from mustalah.keyphrases.features.evidence import Evidence, Features, columns_of, rows_of
from mustalah.keyphrases.knowledge import WORD_STATISTICS
from mustalah.tagging.protocol import ADJ, NUM
from mustalah.text.letters import LATIN
from mustalah.vectors import sum_rows, unit_rows

# How many components of a phrase's vector are features in their own right.
_MEANING_COMPONENTS = 12


def word_features(evidence: Evidence, phrases: Ints, documents: Ints) -> Features:
    candidates, tagged = evidence.candidates, evidence.candidates.tagged
    leaders = candidates.occurrence_bounds.take(phrases)
    firsts, lasts = candidates.firsts.take(leaders), candidates.lasts.take(leaders)
    tokens, bounds, sizes = rows_of(firsts, lasts + 1)
    heads, tails = bounds[:-1], bounds[1:] - 1
    numbers, lemmas = evidence.lemma_numbers.take(tokens), tagged.lemmas.take(tokens)
    remembered = columns_of(evidence.memory.words, lemmas)
    chosen, chosen_first, chosen_last = np.log((remembered[1:] + 0.05) / (remembered[0] + 1))
    statistics = columns_of(evidence.background.words, lemmas)
    usual = dict(zip(WORD_STATISTICS, statistics, strict=True))
    in_title = np.zeros(len(evidence.lemmas), np.bool_)
    in_title[evidence.lemma_numbers[evidence.surroundings.in_title]] = True
    counts, rarity = evidence.log_lemma_counts.take(numbers), evidence.rarity(usual["log_documents"])
    per_word = {
        "word_frequency": counts,
        "word_tf_idf": (1 + counts) * rarity,
        "word_in_title": in_title.take(numbers),
        "word_is_name": evidence.is_name.take(tokens),
        "word_chosen_rate": chosen,
        "word_rarity": rarity,
        "word_burstiness": usual["burstiness"],
        "word_topical": usual["topical"],
    }
    table = np.array(list(per_word.values()), np.float32)
    # Most phrases have three words or fewer, and these three places cover them.
    head, middle, tail = (table.take(places, axis=1) for places in (heads, (heads + tails) // 2, tails))
    least, most = np.minimum(np.minimum(head, middle), tail), np.maximum(np.maximum(head, middle), tail)
    mean = (head + tail + middle * (sizes > 2)) / np.where(sizes > 2, np.float32(3), np.float32(2))
    features: Features = {}
    for how, rows in (("mean", mean), ("least", least), ("most", most)):
        features |= {f"{how}_{name}": row for name, row in zip(per_word, rows, strict=True)}
    for edge, places in (("first", heads), ("last", tails)):
        rows = statistics.take(places, axis=1)
        features |= {f"{edge}_word_usual_{name}": row for name, row in zip(usual, rows, strict=True)}
    last_tags = tagged.tags.take(lasts)
    return features | {
        "first_word_chosen_rate": chosen_first.take(heads),
        "last_word_chosen_rate": chosen_last.take(tails),
        "first_word_seen": np.log1p(remembered[0].take(heads)),
        "first_is_inflected": tagged.stems.take(firsts) != lemmas.take(heads),
        "last_is_adjective": last_tags == ADJ,
        "last_is_number": last_tags == NUM,
        "latin": tagged.tokens.kinds.take(firsts) == LATIN,
        **_meaning(evidence, numbers, bounds, documents),
    }


def _meaning(evidence: Evidence, lemma_numbers: Ints, bounds: Array, documents: Ints) -> Features:
    vectors = evidence.background.vectors
    rows = vectors.index.find(evidence.lemmas)
    subjects = unit_rows(sum_rows(vectors.values, rows, 1 + evidence.log_lemma_counts, evidence.lemma_bounds))
    meanings = unit_rows(sum_rows(vectors.values, rows.take(lemma_numbers), np.ones(bounds[-1], np.float32), bounds))
    return {
        "topic_fit": np.einsum("ij,ij->i", meanings, subjects.take(documents, axis=0)),
        **{f"meaning_{n}": row for n, row in enumerate(meanings[:, :_MEANING_COMPONENTS].T)},
    }
