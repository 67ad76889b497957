"""The cheap features that every candidate gets."""

import numpy as np

from mustalah.candidates.batch import APPOSITION, COMPOUND, OPEN_END, OPEN_START
from mustalah.keyphrases.features.evidence import Evidence, Features, columns_of, count_bits, log1p
from mustalah.keyphrases.features.surroundings import has_all, is_quoted
from mustalah.keyphrases.knowledge import PHRASE_STATISTICS
from mustalah.tagging.protocol import ADJ

# Logarithms of two lengths in tokens, a frequency and a place.
_SHORT_TEXT, _LONGEST_TEXT, _SELDOM, _EARLY = np.log([400, 3000, 3, 50], dtype=np.float32)


def screening_features(evidence: Evidence) -> Features:
    candidates = evidence.candidates
    leaders = candidates.occurrence_bounds[:-1]
    first, last, flags = (column.take(leaders) for column in (candidates.firsts, candidates.lasts, candidates.flags))
    frequency = np.diff(candidates.occurrence_bounds).astype(np.float32)
    log_frequency = np.log(frequency)
    everywhere = evidence.surroundings.of(candidates.firsts, candidates.lasts)
    closed = ~candidates.flags & (OPEN_START | OPEN_END)
    is_whole = closed == OPEN_START | OPEN_END
    is_heading = has_all(everywhere, "sentence_start", "sentence_end")
    opens = has_all(everywhere, "opening") & is_whole
    kinds = closed | is_whole * np.uint8(4) | is_heading * np.uint8(8) | opens * np.uint8(16)
    starts, ends, whole, headings, opening = count_bits(candidates.occurrence_bounds, kinds, 5)
    usual = columns_of(evidence.background.phrases, candidates.keys)
    seen, chosen, prominent, chosen_prominent, assigned = columns_of(evidence.memory.phrases, candidates.keys)
    sizes = evidence.document_sizes.take(evidence.documents)
    around = everywhere.take(leaders)
    lemma_counts = evidence.log_lemma_counts.take(evidence.lemma_numbers)
    log_sizes, first_place = np.log(sizes), log1p(evidence.surroundings.places.take(first))
    longness = (log_sizes - _SHORT_TEXT).clip(0, _LONGEST_TEXT - _SHORT_TEXT)
    return {
        "long_text_frequency": longness * np.maximum(log_frequency - _SELDOM, 0),
        "long_text_first_place": longness * (first_place - _EARLY),
        "long_text_heading": longness * (headings > 0),
        "term_frequency": log_frequency,
        "first_occurrence": (first - evidence.token_bounds.take(evidence.documents)).astype(np.float32) / sizes,
        "tf_idf": (1 + log_frequency) * evidence.rarity(usual[0]),
        "first_place": first_place,
        "in_title": has_all(around, "title"),
        "opening_phrase": opening,
        "is_heading": headings > 0,
        "first_quoted": is_quoted(around),
        "document_length": log_sizes,
        "length": candidates.lengths,
        "single_word": candidates.lengths == 1,
        "whole_count": np.log1p(whole),
        "starts_phrase": starts / frequency,
        "ends_phrase": ends / frequency,
        "compound": flags & COMPOUND > 0,
        "apposition": flags & APPOSITION > 0,
        "first_is_name": evidence.is_name.take(first),
        "last_is_name": evidence.is_name.take(last),
        "first_is_adjective": candidates.tagged.tags.take(first) == ADJ,
        "first_word_frequency": lemma_counts.take(first),
        "last_word_frequency": lemma_counts.take(last),
        **{f"usual_{name}": row for name, row in zip(PHRASE_STATISTICS, usual, strict=True)},
        "seen_before": np.log1p(seen),
        "chosen_before": np.log1p(chosen),
        "assigned_before": np.log1p(assigned),
        "chosen_rate": np.log((chosen + 0.03) / (seen + 1)),
        "chosen_rate_prominent": np.log((chosen_prominent + 0.1) / (prominent + 1)),
    }
