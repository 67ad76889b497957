"""Leaving markup and boilerplate out of a tagged batch, so that no later stage sees them."""

from collections.abc import Sequence

import numpy as np

from mustalah.body.model import BodyModel
from mustalah.body.segments import NO_SEGMENTS, RepeatedSegments, find_segments
from mustalah.columns import Array, Bools, Bytes, Ints, ranges
from mustalah.compiled import strict_kernel
from mustalah.results import Span
from mustalah.tagging.protocol import Body, Tagged
from mustalah.text.documents import Document
from mustalah.text.letters import ARABIC, DIGIT
from mustalah.text.markup import markup_spans
from mustalah.text.tokens import Tokens


def keep_body(whole: Tagged, model: BodyModel, repeated: RepeatedSegments | None, *, with_segments: bool) -> Tagged:
    """The batch with only its titles' and bodies' tokens, and with `body` saying what was left out.

    Only a corpus needs the segments, and has `repeated` ones.
    """
    kept = ~find_markup(whole.documents, whole.tokens)
    text = whole.take(kept)
    is_boilerplate = _sparing_whole_texts(text.tokens, model.find_boilerplate(text))
    tagged, segments = text.take(~is_boilerplate), NO_SEGMENTS
    if with_segments:
        segments, firsts, ends = find_segments(tagged, repeated)
        if (found := segments.repeated).any():
            is_repeated = np.zeros(len(tagged.tokens), np.bool_)
            is_repeated[ranges(firsts[found], ends[found])[0]] = True
            is_repeated = _sparing_whole_texts(tagged.tokens, is_repeated)
            tagged, is_boilerplate[~is_boilerplate] = tagged.take(~is_repeated), is_repeated
    kept[kept.copy()] = ~is_boilerplate
    left_out = text.take(is_boilerplate) if len(tagged.tokens) < len(text.tokens) else None
    spans = _spans(text.tokens, is_boilerplate)
    tagged.body = Body(kept, whole.tokens.document_bounds, spans, segments, left_out)
    return tagged


def find_markup(documents: Sequence[Document], tokens: Tokens) -> Bools:
    """Which tokens are markup."""
    is_markup = np.zeros(len(tokens), np.bool_)
    fields = (field for document in documents for field in (document.title, document.text))
    for number, field in enumerate(fields):
        if spans := markup_spans(field):
            first, end = tokens.field_bounds[number : number + 2]
            is_markup[first + ranges(*tokens.starts[first:end].searchsorted(spans).T)[0]] = True
    return is_markup


def _sparing_whole_texts(tokens: Tokens, is_boilerplate: Bools) -> Bools:
    """The same marks, less those of each text that would have no word left."""
    _spare(tokens.field_bounds, tokens.kinds, is_boilerplate)
    return is_boilerplate


def _spans(tokens: Tokens, is_boilerplate: Bools) -> list[list[Span]]:
    """For each document, the span of each run of marked tokens."""
    spans: list[list[Span]] = [[] for _ in range(len(tokens.field_bounds) // 2)]
    (marked,) = is_boilerplate.nonzero()
    found = np.empty((len(marked), 3), np.int32)
    count = _list_spans(marked, tokens.field_bounds, tokens.starts, tokens.ends, found)
    for document, start, end in found[:count].tolist():
        spans[document].append((start, end))
    return spans


@strict_kernel
def _spare(bounds: Ints, kinds: Bytes, is_boilerplate: Bools) -> None:
    for field in range(len(bounds) - 1):
        token = bounds[field]
        while token < bounds[field + 1] and (is_boilerplate[token] or not ARABIC <= kinds[token] <= DIGIT):
            token += 1
        for spared in range(bounds[field], token if token == bounds[field + 1] else 0):
            is_boilerplate[spared] = False


@strict_kernel
def _list_spans(marked: Array, field_bounds: Ints, starts: Ints, ends: Ints, found: Ints) -> int:
    count, document, previous = 0, 0, -2
    for token in marked:
        while token >= field_bounds[2 * document + 2]:
            document, previous = document + 1, -2
        if token > previous + 1:
            found[count, 0], found[count, 1] = document, starts[token]
            count += 1
        found[count - 1, 2], previous = ends[token], token
    return count
