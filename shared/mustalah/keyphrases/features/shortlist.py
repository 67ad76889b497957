"""All the features of shortlisted phrases, and those that come from a phrase's standing and its occurrences."""

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.columns import Floats, Ints, owners
from mustalah.compiled import strict_kernel
from mustalah.compiled.lanes import add_scaled, load, store, zeros
from mustalah.keyphrases.features import column
from mustalah.keyphrases.features import surroundings as bit
from mustalah.keyphrases.features.evidence import LEADERS, Evidence, Shortlist, log_count
from mustalah.keyphrases.features.names import add_names
from mustalah.keyphrases.features.nesting import add_nesting
from mustalah.keyphrases.features.screening import screening_rows
from mustalah.keyphrases.features.wording import add_wording
from mustalah.keyphrases.features.words import add_words

# A phrase's first occurrences stand for the rest.
_SAMPLED = 8
_RELATIVE, _AVERAGED = (np.array([*map(column.NAMES.index, names)]) for names in (column.RELATIVE, column.AVERAGED))
# An occurrence's surroundings are followed by two bits, for whether it is quoted and whether it is a heading.
_QUOTED_BIT = len(bit.SURROUNDINGS)
_SHARES = _QUOTED_BIT + 2
_BITS_OF_BYTE = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little").astype(np.float32)


def describe_shortlist(evidence: Evidence, phrases: Ints, bounds: Ints, scores: Floats) -> Shortlist:
    """`phrases` are cut into documents at `bounds`, and are best first. The screen's `scores` cover every candidate."""
    candidates, surroundings = evidence.candidates, evidence.surroundings
    leaders, rows = candidates.occurrence_bounds.take(phrases), screening_rows(evidence, phrases, len(column.NAMES))
    shortlist = Shortlist(
        phrases, bounds, owners(bounds), candidates.firsts.take(leaders), candidates.lasts.take(leaders),
        *sampled_occurrences(candidates, phrases), rows,
    )  # fmt: skip
    _add_standing(phrases, bounds, scores, rows)
    _add_occurrences(
        phrases, shortlist.documents, candidates.occurrence_bounds, candidates.firsts, candidates.lasts,
        evidence.token_bounds, surroundings.bits, surroundings.places, surroundings.sentences, evidence.lemma_numbers,
        np.zeros((len(evidence.lemmas) + 1, 2), np.int32), _BITS_OF_BYTE, rows,
    )  # fmt: skip
    add_nesting(evidence, shortlist, scores)
    add_words(evidence, shortlist)
    add_wording(candidates, shortlist, evidence.wording)
    add_names(evidence, shortlist)
    return shortlist


def sampled_occurrences(candidates: Candidates, phrases: Ints) -> tuple[Ints, Ints]:
    """Some occurrences of each phrase, and the bounds of each phrase's among those."""
    sampled, bounds = np.empty(_SAMPLED * len(phrases), np.int32), np.zeros(len(phrases) + 1, np.int32)
    return sampled[: _sample(phrases, candidates.occurrence_bounds, sampled, bounds)], bounds


@strict_kernel
def _sample(phrases: Ints, occurrence_bounds: Ints, sampled: Ints, bounds: Ints) -> int:
    count = 0
    for row, phrase in enumerate(phrases):
        for step in range(_SAMPLED):
            sampled[count + step] = occurrence_bounds[phrase] + step
        count += min(occurrence_bounds[phrase + 1] - occurrence_bounds[phrase], _SAMPLED)
        bounds[row + 1] = count
    return count


@strict_kernel
def _add_standing(phrases: Ints, bounds: Ints, scores: Floats, rows: Floats) -> None:
    """A phrase against the leaders of its shortlist."""
    for document in range(len(bounds) - 1):
        start, end = bounds[document], bounds[document + 1]
        leaders = min(end - start, LEADERS)
        for row in range(start, end):
            rows[row, column.screening_rank] = log_count(min(row - start, LEADERS) + 1)
            rows[row, column.screening_gap] = scores[phrases[row]] - scores[phrases[start]]
            rows[row, column.frequency_is_one] = rows[row, column.term_frequency] == 0
            rows[row, column.two_words] = rows[row, column.length] == 2
            rows[row, column.usual_unknown] = rows[row, column.usual_log_documents] == 0
        for place, own in enumerate(_RELATIVE):
            most = np.float32(-np.inf)
            for row in range(start, start + leaders):
                most = max(most, rows[row, own])
            for row in range(start, end):
                rows[row, column.relative_term_frequency + place] = rows[row, own] - most
        # How familiar the document is says how far to trust what was learnt elsewhere.
        for place, own in enumerate(_AVERAGED):
            total = np.float32(0)
            for row in range(start, start + leaders):
                total += rows[row, own]
            for row in range(start, end):
                rows[row, column.document_seen_before + place] = total / np.float32(leaders)


@strict_kernel
def _add_occurrences(
    phrases: Ints, documents: Ints, bounds: Ints, firsts: Ints, lasts: Ints, token_bounds: Ints, bits: Ints,
    places: Ints, sentences: Ints, lemma_numbers: Ints, met_by: Ints, bits_of_byte: Floats, rows: Floats,
) -> None:  # fmt: skip
    """`met_by` has the last row, from 1, that had each lemma before it and after it. Its last lemma stands for none."""
    none = len(met_by) - 1
    for row, phrase in enumerate(phrases):
        start, end, origin = bounds[phrase], bounds[phrase + 1], token_bounds[documents[row]]
        low = middle = high = zeros(8)
        sentence, sentence_count, lefts, rights = -1, 0, 0, 0
        for at in range(start, end):
            first, last = firsts[at], lasts[at]
            around = bits[first] & bit.OF_FIRST | bits[last] & ~bit.OF_FIRST
            opens, closes = around & bit.OPENS_SENTENCE > 0, around & (bit.ENDS_SENTENCE | bit.BEFORE_COLON) > 0
            around |= ((around & bit.QUOTED == bit.QUOTED) + 2 * (opens & closes)) << _QUOTED_BIT
            low = add_scaled(low, 1, load(bits_of_byte, around & 255, 0, 8))
            middle = add_scaled(middle, 1, load(bits_of_byte, around >> 8 & 255, 0, 8))
            high = add_scaled(high, 1, load(bits_of_byte, around >> 16, 0, 8))
            sentence, sentence_count = sentences[first], sentence_count + (sentences[first] != sentence)
            before = none if opens or first == origin else lemma_numbers[first - 1]
            after = none if around & bit.ENDS_SENTENCE else lemma_numbers[last + 1]
            lefts, rights = lefts + (met_by[before, 0] <= row), rights + (met_by[after, 1] <= row)
            met_by[before, 0] = met_by[after, 1] = row + 1
        # The columns of shares hold counts at first, which run on into the three that follow.
        store(rows, row, column.share_title, low)
        store(rows, row, column.share_title + 8, middle)
        store(rows, row, column.share_title + 16, high)
        frequency, size = np.float32(end - start), np.float32(token_bounds[documents[row] + 1] - origin)
        in_text = min(start + np.int64(rows[row, column.share_title]), end - 1)
        rows[row, column.sentence_count] = log_count(sentence_count)
        rows[row, column.opening_count] = rows[row, column.share_opening]
        rows[row, column.lead_count] = log_count(np.int64(rows[row, column.share_lead]) + 1)
        rows[row, column.early_count] = log_count(np.int64(rows[row, column.share_early]) + 1)
        rows[row, column.heading_count] = log_count(np.int64(rows[row, column.share_heading]) + 1)
        rows[row, column.short_line_count] = log_count(np.int64(rows[row, column.share_short_line]) + 1)
        for share in range(column.share_title, column.share_title + _SHARES):
            rows[row, share] /= frequency
        rows[row, column.first_place_in_text] = log_count(places[firsts[in_text]] + 1)
        rows[row, column.first_in_text_before_pronoun] = bits[lasts[in_text]] & bit.BEFORE_PRONOUN > 0
        rows[row, column.first_in_text_before_gloss] = bits[lasts[in_text]] & bit.BEFORE_GLOSS > 0
        rows[row, column.first_in_text_before_mark] = bits[lasts[in_text]] & bit.BEFORE_MARK > 0
        rows[row, column.last_occurrence] = np.float32(firsts[end - 1] - origin) / size
        rows[row, column.spread] = np.float32(firsts[end - 1] - firsts[start]) / size
        rows[row, column.left_variety] = np.float32(lefts) / frequency
        rows[row, column.right_variety] = np.float32(rights) / frequency
        rows[row, column.has_title] = bits[origin] & bit.TITLE
