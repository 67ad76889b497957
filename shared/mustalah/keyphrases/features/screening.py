"""The cheap features that every candidate gets."""

import numpy as np

from mustalah.candidates.batch import APPOSITION, COMPOUND, OPEN_END, OPEN_START
from mustalah.columns import Bytes, Floats, Ints
from mustalah.compiled import strict_kernel
from mustalah.compiled.lanes import load, prefetch, store
from mustalah.key_index import AHEAD
from mustalah.keyphrases.features import column
from mustalah.keyphrases.features.evidence import Evidence, log_count, rarity
from mustalah.keyphrases.features.surroundings import ENDS_SENTENCE, OF_FIRST, OPENING, OPENS_SENTENCE, QUOTED, TITLE
from mustalah.keyphrases.knowledge import PHRASE_COUNTS, PHRASE_STATISTICS
from mustalah.tagging.protocol import ADJ, PROPN, X

# Logarithms of two lengths in tokens, a frequency and a place.
_SHORT_TEXT, _LONGEST_TEXT, _SELDOM, _EARLY = np.log([400, 3000, 3, 50], dtype=np.float32)
_WHOLE_LINE, _OPEN = OPENS_SENTENCE | ENDS_SENTENCE, OPEN_START | OPEN_END
_USUAL, _REMEMBERED = len(PHRASE_STATISTICS), len(PHRASE_COUNTS)
_ZERO, _ONE = np.float32(0), np.float32(1)


def screening_rows(evidence: Evidence, phrases: Ints, width: int = len(column.SCREENING)) -> Floats:
    """A row for each phrase, of which the screening features are filled in."""
    candidates, surroundings, rows = evidence.candidates, evidence.surroundings, np.empty((len(phrases), width), "f4")
    _describe(
        phrases, evidence.documents, candidates.lengths, candidates.occurrence_bounds, candidates.firsts,
        candidates.lasts, candidates.flags, evidence.token_bounds, candidates.tagged.tags, surroundings.bits,
        surroundings.places, evidence.lemma_numbers, evidence.log_lemma_counts, evidence.greatest_rarity,
        evidence.usual_rows, evidence.background.phrases.padded_values, evidence.remembered_rows,
        evidence.memory.phrase_features, rows,
    )  # fmt: skip
    return rows


@strict_kernel
def _describe(
    phrases: Ints, documents: Ints, lengths: Bytes, bounds: Ints, firsts: Ints, lasts: Ints, flags: Bytes,
    token_bounds: Ints, tags: Bytes, bits: Ints, places: Ints, lemma_numbers: Ints, log_lemma_counts: Floats,
    greatest_rarity: np.float32, usual_rows: Ints, usual: Bytes, remembered_rows: Ints, remembered: Floats,
    rows: Floats,
) -> None:  # fmt: skip
    document, origin, size, log_size, longness = -1, 0, _ONE, _ZERO, _ZERO
    for row, phrase in enumerate(phrases):
        coming = phrases[min(row + AHEAD, len(phrases) - 1)]
        prefetch(usual, usual_rows[coming])
        prefetch(remembered, remembered_rows[coming])
        if documents[phrase] != document:
            document = documents[phrase]
            origin = token_bounds[document]
            size = np.float32(token_bounds[document + 1] - origin)
            log_size = np.log(size)
            longness = min(max(log_size - _SHORT_TEXT, _ZERO), _LONGEST_TEXT - _SHORT_TEXT)
        starts = ends = whole = headings = opening = 0
        for at in range(bounds[phrase], bounds[phrase + 1]):
            around, is_whole = bits[firsts[at]] & OF_FIRST | bits[lasts[at]] & ~OF_FIRST, flags[at] & _OPEN == 0
            starts, ends = starts + (flags[at] & OPEN_START == 0), ends + (flags[at] & OPEN_END == 0)
            whole, opening = whole + is_whole, opening + (is_whole & (around & OPENING > 0))
            headings |= around & _WHOLE_LINE == _WHOLE_LINE
        leader, frequency = bounds[phrase], bounds[phrase + 1] - bounds[phrase]
        first, last, log_frequency = firsts[leader], lasts[leader], log_count(frequency)
        around, first_place = bits[first] & OF_FIRST | bits[last] & ~OF_FIRST, log_count(places[first] + 1)
        rows[row, column.long_text_frequency] = longness * max(log_frequency - _SELDOM, _ZERO)
        rows[row, column.long_text_first_place] = longness * (first_place - _EARLY)
        rows[row, column.long_text_heading] = longness * np.float32(headings)
        rows[row, column.term_frequency] = log_frequency
        rows[row, column.first_occurrence] = np.float32(first - origin) / size
        rows[row, column.tf_idf] = (_ONE + log_frequency) * rarity(greatest_rarity, usual[usual_rows[phrase], 0])
        rows[row, column.first_place] = first_place
        rows[row, column.in_title] = around & TITLE
        rows[row, column.opening_phrase] = opening
        rows[row, column.is_heading] = headings
        rows[row, column.first_quoted] = around & QUOTED == QUOTED
        rows[row, column.document_length] = log_size
        rows[row, column.length] = lengths[phrase]
        rows[row, column.single_word] = lengths[phrase] == 1
        rows[row, column.whole_count] = log_count(whole + 1)
        rows[row, column.starts_phrase] = np.float32(starts) / np.float32(frequency)
        rows[row, column.ends_phrase] = np.float32(ends) / np.float32(frequency)
        rows[row, column.compound] = flags[leader] & COMPOUND > 0
        rows[row, column.apposition] = flags[leader] & APPOSITION > 0
        rows[row, column.first_is_name] = (tags[first] == PROPN) | (tags[first] == X)
        rows[row, column.last_is_name] = (tags[last] == PROPN) | (tags[last] == X)
        rows[row, column.first_is_adjective] = tags[first] == ADJ
        rows[row, column.first_word_frequency] = log_lemma_counts[lemma_numbers[first]]
        rows[row, column.last_word_frequency] = log_lemma_counts[lemma_numbers[last]]
        store(rows, row, column.usual_log_documents, load(usual, usual_rows[phrase], 0, _USUAL))
        store(rows, row, column.seen_before, load(remembered, remembered_rows[phrase], 0, _REMEMBERED))
