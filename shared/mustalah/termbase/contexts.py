"""A sentence that shows each term in use, and where it is from."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.columns import Array
from mustalah.glossary.sheets import with_page
from mustalah.store.quoting import first_places, latest
from mustalah.store.spelling import find_places
from mustalah.store.view import View
from mustalah.text.documents import Document
from mustalah.text.letters import ARABIC
from mustalah.text.markup import blank_tags
from mustalah.text.tokens import SENTENCE_START

_PLACES_COMPARED, _WIDENING = 8, 16
_ROOTED = re.compile(r"/|[A-Za-z]:[\\/]|\\\\")
# The root, a folder such as home or Users, and a user's name.
_PRIVATE_PARTS = 3
# A sentence of so many tokens reads best. A longer one is cut at a comma, or else with an ellipsis.
_SHORTEST, _LONGEST, _CUT = 10, 35, 50
_MAX_CHARACTERS = 1_500


class TermContext(NamedTuple):
    """`match` is the term as the sentence writes it."""

    merit: float = -np.inf
    sentence: str = ""
    match: str = ""
    source: str = ""


def find_contexts(view: View, searched: View, keys: Array, optional: Array) -> dict[int, TermContext]:
    """A sentence for each key from the `searched` documents, or else, unless it is `optional`, from earlier ones."""
    found = _best_contexts(searched, keys)
    while searched.size != view.size and len(
        keys := np.setdiff1d(keys, np.append(optional, np.array([*found], np.int64)))
    ):
        searched = latest(view, _WIDENING * max(1, searched.size[0]))
        found |= _best_contexts(searched, keys)
    return found


def _best_contexts(view: View, keys: Array) -> dict[int, TermContext]:
    """The best of the first few sentences of each key, among those in which it is a whole phrase if there are any."""
    found, best = first_places(view, keys, _PLACES_COMPARED), dict[int, TermContext]()
    for batch, rows, firsts, lasts in find_places(view, found["doc"], found["spot"]):
        contexts = contexts_of(batch, firsts, lasts)
        for key, whole, context in zip(found["key"][rows].tolist(), found["whole"][rows], contexts, strict=True):
            if (merit := context.merit + 2 * bool(whole)) > best.get(key, TermContext()).merit:
                best[key] = context._replace(merit=merit)
    return best


def contexts_of(batch: Candidates, firsts: Array, lasts: Array) -> list[TermContext]:
    """Prose of a moderate length that ends with a full stop is best, and headings, tables and lists are worst."""
    tokens = batch.tagged.tokens
    bounds = np.union1d(np.flatnonzero(tokens.flags & SENTENCE_START), tokens.field_bounds)
    starts, ends = bounds[bounds.searchsorted(firsts, "right") - 1], bounds[bounds.searchsorted(lasts, "right")]
    arabic = np.concatenate(([0], np.cumsum(tokens.kinds == ARABIC)))
    marks = tokens.letters[tokens.letter_bounds[:-1]]
    sizes = ends - starts
    merits = (
        4 * (arabic[ends] - arabic[starts]) / sizes
        + (marks[ends - 1] == ord("."))
        - 4 * np.maximum(0, 1 - (sizes - (lasts - firsts)) / _SHORTEST)
        - np.log2(np.maximum(1, sizes / _LONGEST))
        - np.minimum(firsts - starts, _LONGEST) / (2 * _LONGEST)
    )
    contexts = []
    columns = (merits, firsts, lasts, starts, ends, *batch.locate(firsts, lasts))
    for merit, first, last, start, end, field, begin, finish in zip(*(one.tolist() for one in columns), strict=True):
        low, high = (start, end) if end - start <= _CUT else _clauses(marks, first, last, start, end)
        sentence = "… " * (low > start) + quote(batch, low, high - 1) + " …" * (high < end)
        document = batch.tagged.documents[field // 2]
        match = " ".join((document.text if field % 2 else document.title)[begin:finish].split())
        contexts.append(TermContext(merit, sentence[:_MAX_CHARACTERS], match, cite(document, begin * (field % 2))))
    return contexts


def _clauses(marks: Array, first: int, last: int, start: int, end: int) -> tuple[int, int]:
    """The tokens around a term in a long sentence, from comma to comma where it has them."""
    low, high = max(start, first - _CUT // 2), min(end, last + _CUT // 2)
    commas = (low + np.flatnonzero(np.isin(marks[low:high], (ord("،"), ord("؛"), ord(","))))).tolist()
    if low > start:
        low = next((at + 1 for at in commas if at < first), low)
    if high < end:
        high = next((at for at in reversed(commas) if at > last and at - low >= _SHORTEST), high)
    return low, high


def quote(batch: Candidates, first: int, last: int) -> str:
    """A run of tokens as it is written, on one line and without markup."""
    tokens = batch.tagged.tokens
    field = int(tokens.field_bounds.searchsorted(first, "right")) - 1
    document = batch.tagged.documents[field // 2]
    written = (document.text if field % 2 else document.title)[tokens.starts[first] : tokens.ends[last]]
    return " ".join(blank_tags(written).split())


def without_private_folders(sources: Iterable[str]) -> dict[str, str]:
    """Each source that is an absolute path, from the folder that holds them all: a termbase goes to other people."""
    paths = {source: re.split(r"[\\/]", source) for source in sources if _ROOTED.match(source)}
    levels = zip(*(parts[:-1] for parts in paths.values()), strict=False)
    start = max(len([*takewhile(lambda names: len({*names}) == 1, levels)]) - 1, _PRIVATE_PARTS)
    return {source: "/".join(parts[start:] or parts[-1:]) for source, parts in paths.items()}


def cite(document: Document, offset: int) -> str:
    """A document's link or id, which for a file is its path, with the page of an offset if it has pages."""
    pages = document.metadata.get("pages")
    has_pages = isinstance(pages, list) and all(type(start) is int for start in pages)
    return with_page((document.url or document.id)[:_MAX_CHARACTERS], has_pages and bisect_right(pages or [], offset))
