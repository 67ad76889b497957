"""All the features of shortlisted phrases, and those that come from a phrase's occurrences and rivals."""

import numpy as np

from mustalah.candidates.grouping import number_within
from mustalah.columns import Floats, Ints
from mustalah.keyphrases.features.evidence import Evidence, Features, count_bits, log1p, rows_of
from mustalah.keyphrases.features.names import name_features
from mustalah.keyphrases.features.nesting import nesting_features
from mustalah.keyphrases.features.surroundings import SURROUNDINGS, has_all, is_quoted
from mustalah.keyphrases.features.wording import wording_features
from mustalah.keyphrases.features.words import word_features
from mustalah.keyphrases.ordering import ranks_within

LEADERS = 32


def shortlist_features(evidence: Evidence, screening: Features, scores: Floats, phrases: Ints) -> Features:
    """`phrases` are ordered by document, then best first. `screening` and its `scores` cover every candidate."""
    features = {name: column.take(phrases) for name, column in screening.items()}
    documents = evidence.documents.take(phrases)
    return (
        features
        | _standing(features, scores.take(phrases), documents)
        | _occurrence_features(evidence, phrases, documents)
        | nesting_features(evidence.candidates, phrases, screening, scores)
        | word_features(evidence, phrases, documents)
        | wording_features(evidence.candidates, phrases, evidence.wording)
        | name_features(evidence, phrases)
    )


def _standing(features: Features, scores: Floats, documents: Ints) -> Features:
    """A phrase against the leaders of its shortlist, who are the same however long that is."""
    ranks = ranks_within(documents)
    starts = np.flatnonzero(ranks == 0)
    sizes = np.diff(starts, append=len(documents))
    leads = ranks < LEADERS
    standing = {
        "screening_rank": log1p(np.minimum(ranks, LEADERS)),
        "screening_gap": scores - scores.take(starts).repeat(sizes),
        "frequency_is_one": features["term_frequency"] == 0,
        "two_words": features["length"] == 2,
        "usual_unknown": features["usual_log_documents"] == 0,
    }
    for name in ("term_frequency", "tf_idf", "whole_count"):
        standing[f"relative_{name}"] = features[name] - np.maximum.reduceat(features[name] * leads, starts).repeat(
            sizes
        )
    # How familiar the document is says how far to trust what was learnt elsewhere.
    for name in ("seen_before", "chosen_before", "usual_log_documents", "first_is_name"):
        total = np.add.reduceat(features[name] * leads, starts, dtype=np.float32)
        standing[f"document_{name}"] = (total / np.minimum(sizes, LEADERS)).repeat(sizes)
    return standing


def _occurrence_features(evidence: Evidence, phrases: Ints, documents: Ints) -> Features:
    candidates, surroundings = evidence.candidates, evidence.surroundings
    starts, ends = candidates.occurrence_bounds.take(phrases), candidates.occurrence_bounds.take(phrases + 1)
    rows, bounds, frequency = rows_of(starts, ends)
    firsts, lasts = candidates.firsts.take(rows), candidates.lasts.take(rows)
    new_sentence = np.diff(surroundings.sentences.take(firsts), prepend=0) != 0
    new_sentence[bounds[:-1]] = True
    around = surroundings.of(firsts, lasts)
    whole_line = has_all(around, "sentence_start", "sentence_end") | has_all(around, "sentence_start", "before_colon")
    names = (*SURROUNDINGS, "quoted", "heading")
    around |= (is_quoted(around) + 2 * whole_line + 4 * new_sentence) << len(SURROUNDINGS)
    counted = count_bits(bounds, around, len(names) + 1)
    counts = dict(zip(names, counted[:-1], strict=True))
    sizes, origins = evidence.document_sizes.take(documents), evidence.token_bounds.take(documents)
    first, final = firsts.take(bounds[:-1]), firsts.take(bounds[1:] - 1)
    in_text = np.minimum(bounds[:-1] + counts["title"].astype(np.int32), bounds[1:] - 1)
    first_in_text, first_bits = firsts.take(in_text), around.take(in_text)
    lemmas = candidates.tagged.lemmas
    before = np.where(has_all(around, "sentence_start"), 0, lemmas.take(firsts - 1))
    after = np.where(has_all(around, "sentence_end"), 0, lemmas.take(lasts + 1, mode="clip"))
    return {
        **{f"share_{name}": row for name, row in zip(names, counted[:-1] / frequency, strict=True)},
        "sentence_count": np.log(counted[-1]),
        "opening_count": counts["opening"],
        "lead_count": np.log1p(counts["lead"]),
        "early_count": np.log1p(counts["early"]),
        "heading_count": np.log1p(counts["heading"]),
        "short_line_count": np.log1p(counts["short_line"]),
        "first_place_in_text": log1p(surroundings.places.take(first_in_text)),
        "first_in_text_before_pronoun": has_all(first_bits, "before_pronoun"),
        "first_in_text_before_gloss": has_all(first_bits, "before_gloss"),
        "first_in_text_before_mark": has_all(first_bits, "before_mark"),
        "last_occurrence": (final - origins) / sizes,
        "spread": (final - first) / sizes,
        "left_variety": np.diff(number_within(before, bounds)[1]) / frequency,
        "right_variety": np.diff(number_within(after, bounds)[1]) / frequency,
        "has_title": surroundings.in_title.take(origins),
    }
