"""Where a term occurs: its concordance."""

from mustalah.answers import ItemList, Line, Order
from mustalah.glossary.decisions import Glossary
from mustalah.glossary.readings import corpus_keys
from mustalah.store.occurrences import latest_places
from mustalah.store.spelling import find_places
from mustalah.store.times import from_micros
from mustalah.store.view import View
from mustalah.text.letters import fold
from mustalah.text.tokens import clean_words

# Sorting by a neighbour reads each line's document, so it sorts this many of the latest lines.
MAX_SORTED_LINES = 2_000

_CONTEXT_CHARACTERS = 60


def find_lines(view: View, glossary: Glossary, term: str, order: Order, start: int, limit: int) -> ItemList[Line]:
    """A page of a term's occurrences: the latest first, or in the order of the words before or after it."""
    page = (start, limit) if order == "time" else (0, MAX_SORTED_LINES)
    keys = corpus_keys(view, glossary.aliases, term)
    found, total = latest_places(view, keys, *page)
    lines = {}
    for batch, rows, firsts, lasts in find_places(view, found["doc"], found["spot"]):
        for row, field, begin, end in zip(rows, *(part.tolist() for part in batch.locate(firsts, lasts)), strict=True):
            document = batch.tagged.documents[field // 2]
            text = document.text if field % 2 else document.title
            lines[row] = Line(
                document.id, document.title, document.source, document.url, from_micros(found["time"][row]),
                "text" if field % 2 else "title", begin, end, *_in_context(text, begin, end),
            )  # fmt: skip
    ordered = [lines[row] for row in sorted(lines)]
    if order != "time":
        ordered = sorted(ordered, key=lambda line: _neighbours(line, order))[start : start + limit]
    return ItemList(ordered, total)


def _in_context(text: str, start: int, end: int) -> tuple[str, str, str]:
    """What stands before, at and after a span, cut between words."""
    before, after = text[max(0, start - _CONTEXT_CHARACTERS) : start], text[end : end + _CONTEXT_CHARACTERS]
    if start > _CONTEXT_CHARACTERS:
        before = before.partition(" ")[2] or before
    if end + _CONTEXT_CHARACTERS < len(text):
        after = after.rpartition(" ")[0] or after
    return before, text[start:end], after


def _neighbours(line: Line, order: Order) -> list[str]:
    """The words on one side, nearest first. A clitic on the term itself is not one."""
    if order == "after":
        return [fold(word) for word in clean_words(line.after)]
    words = clean_words(line.before)
    return [fold(word) for word in reversed(words[:-1] if line.before[-1:].isalpha() else words)]
