"""Where a query's words stand in a document, and the sentence that shows them best."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mustalah.body.finding import find_markup
from mustalah.results import Span
from mustalah.store.postings import are_words, word_positions
from mustalah.text.documents import Document
from mustalah.text.tokens import SENTENCE_START, Tokens, tokenize

SNIPPET_CHARACTERS = 240


class Passage(NamedTuple):
    """`snippet` is a stretch of the text, or of the title if only that matches. With no match, it is the opening."""

    snippet: str
    matches: list[Span]
    title_matches: list[Span]


class PassageFinder:
    """A document's words by position."""

    def __init__(self, document: Document) -> None:
        tokens = tokenize([document])
        tokens = tokens.take(~find_markup([document], tokens))
        self._fields, self._tokens, self._text_start = (
            (document.title, document.text),
            tokens,
            int(tokens.field_bounds[1]),
        )
        self._words = np.flatnonzero(are_words(tokens))
        self._positions = word_positions((self._words >= self._text_start).astype(np.int64))

    def find(self, spans: Sequence[tuple[int, int, int]]) -> Passage:
        """`spans` are in order, and each has a position, a length and a group."""
        tokens, runs = self._tokens, []
        for position, length, group in spans:
            if (word := int(self._positions.searchsorted(position))) + length <= len(self._words):
                runs.append((int(self._words[word]), int(self._words[word + length - 1]), group))
        in_text = [run for run in runs if run[0] >= self._text_start]
        matches, title_matches = _offsets(tokens, in_text), _offsets(tokens, runs[: len(runs) - len(in_text)])
        if runs:
            return Passage(self._best_sentence(in_text or runs), matches, title_matches)
        if not len(tokens):
            return Passage("", [], [])
        first = self._text_start if self._text_start < len(tokens) else 0
        return Passage(self._stretch(first, first, first, len(tokens) - 1), [], [])

    def _best_sentence(self, runs: Sequence[tuple[int, int, int]]) -> str:
        """The first of those with most of the query's terms."""
        starts = np.append(np.flatnonzero(self._tokens.flags & SENTENCE_START), len(self._tokens))
        sentences: dict[int, list[tuple[int, int, int]]] = {}
        for run in runs:
            sentences.setdefault(int(starts.searchsorted(run[0], "right")) - 1, []).append(run)
        number, own = max(sentences.items(), key=lambda pair: len({group for _, _, group in pair[1]}))
        first, ends = own[0][0], self._tokens.ends
        fitting = (last for _, last, _ in own if ends[last] - self._tokens.starts[first] <= SNIPPET_CHARACTERS)
        last = max([own[0][1], *fitting])
        return self._stretch(first, last, int(starts[number]), int(starts[starts.searchsorted(last, "right")]) - 1)

    def _stretch(self, first: int, last: int, lowest: int, highest: int) -> str:
        """The tokens from `first` to `last`, with as many as fit of those around them, from `lowest` to `highest`."""
        starts, ends = self._tokens.starts, self._tokens.ends
        spare = max(SNIPPET_CHARACTERS - int(ends[last] - starts[first]), 0)
        before = max(spare // 2, spare - int(ends[highest] - ends[last]))
        start = starts[lowest + starts[lowest : first + 1].searchsorted(starts[first] - before)]
        end = ends[last + max(ends[last : highest + 1].searchsorted(start + SNIPPET_CHARACTERS, "right") - 1, 0)]
        return self._fields[first >= self._text_start][start:end]


def _offsets(tokens: Tokens, runs: Sequence[tuple[int, int, int]]) -> list[Span]:
    """Those that overlap become one."""
    spans: list[Span] = []
    for first, last, _ in runs:
        start, end = int(tokens.starts[first]), int(tokens.ends[last])
        if spans and start < spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return spans
