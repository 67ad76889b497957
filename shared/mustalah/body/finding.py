"""Leaving markup and boilerplate out of a tagged batch, so that no later stage sees them."""

from collections.abc import Sequence

import numpy as np

from mustalah.body.model import BodyModel
from mustalah.body.segments import RepeatedSegments, find_segments
from mustalah.columns import Bools, ranges
from mustalah.results import Span
from mustalah.tagging.protocol import Body, Tagged
from mustalah.text.documents import Document
from mustalah.text.letters import ARABIC, DIGIT
from mustalah.text.markup import markup_spans
from mustalah.text.tokens import Tokens


def keep_body(whole: Tagged, model: BodyModel, repeated: RepeatedSegments | None = None) -> Tagged:
    """The batch with only its titles' and bodies' tokens, and with `body` saying what was left out."""
    is_text = ~find_markup(whole.documents, whole.tokens)
    text = whole.take(is_text)
    is_body = ~_sparing_whole_texts(text.tokens, model.find_boilerplate(text))
    tagged = text.take(is_body)
    segments, firsts, ends = find_segments(tagged, repeated)
    if (found := segments.repeated).any():
        is_repeated = np.zeros(len(tagged.tokens), np.bool_)
        is_repeated[ranges(firsts[found], ends[found])[0]] = True
        is_new = ~_sparing_whole_texts(tagged.tokens, is_repeated)
        tagged, is_body[is_body.copy()] = tagged.take(is_new), is_new
    kept = is_text.copy()
    kept[is_text] = is_body
    left_out = None if is_body.all() else text.take(~is_body)
    tagged.body = Body(kept, whole.tokens.document_bounds, _spans(text.tokens, ~is_body), segments, left_out)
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
    if not is_boilerplate.any():
        return is_boilerplate
    bounds = tokens.field_bounds
    is_left = np.append(~is_boilerplate & (tokens.kinds >= ARABIC) & (tokens.kinds <= DIGIT), False)
    return np.asarray(is_boilerplate & np.logical_or.reduceat(is_left, bounds[:-1]).repeat(np.diff(bounds)))


def _spans(tokens: Tokens, is_boilerplate: Bools) -> list[list[Span]]:
    """For each document, the span of each run of marked tokens."""
    marked = np.flatnonzero(is_boilerplate)
    documents = tokens.document_bounds.searchsorted(marked, "right") - 1
    opens = np.diff(marked + documents, prepend=-2) > 1
    starts, ends = tokens.starts[marked[opens]].tolist(), tokens.ends[marked[np.roll(opens, -1)]].tolist()
    spans: list[list[Span]] = [[] for _ in range(len(tokens.field_bounds) // 2)]
    for document, start, end in zip(documents[opens].tolist(), starts, ends, strict=True):
        spans[document].append((start, end))
    return spans
