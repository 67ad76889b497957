"""Some documents of one corpus, at one moment: what every query reads."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mustalah.columns import Array
from mustalah.store.bodies import storable
from mustalah.store.database import Columns, Transaction, among
from mustalah.store.forms import FormCache
from mustalah.store.renames import Renames
from mustalah.store.rows import FIRST, SPAN_BITS
from mustalah.store.selection import Selection
from mustalah.store.times import to_micros

_START = f"(spot >> {SPAN_BITS})"
_END = f"({_START} + (spot & {(1 << SPAN_BITS) - 1}))"


@dataclass
class View:
    """The rollup counts the documents up to `watermark`. A key that it lacks occurs at most `ceiling` times in them.

    The members that take or return SQL are for the store's own modules.
    """

    transaction: Transaction
    corpus: int
    fingerprint: str
    watermark: int
    ceiling: int
    selection: Selection
    forms: FormCache
    chosen: Array | None = None  # The numbers of the only documents to read, if not all that are selected.
    renames: Renames | None = None  # The groups of keys to count as one.

    def of(self, selection: Selection, chosen: Array | None = None) -> "View":
        """Other documents of the same corpus, at the same moment."""
        return replace(self, selection=selection, chosen=chosen)

    @property
    def is_whole_topic(self) -> bool:
        """Whether it is all of one topic, or all of the corpus."""
        return self.chosen is None and self.selection == Selection(self.selection.topic)

    @cached_property
    def whole_topic(self) -> "View":
        """All of its topic, or all of the corpus: the narrowest view around this one that the rollup counts."""
        return self.of(Selection(self.selection.topic))

    @property
    def is_whole(self) -> bool:
        return self.is_whole_topic and self.selection.topic is None

    @property
    def documents(self) -> str:
        """The selected rows of the documents table, as SQL."""
        conditions = [f"corpus = {self.corpus}"]
        if self.selection.topic is not None:
            conditions.append("topic = $topic")
        if self.selection.source is not None:
            conditions.append("source = $source")
        if self.selection.since is not None:
            conditions.append(f"time >= {to_micros(self.selection.since)}")
        if self.selection.until is not None:
            conditions.append(f"time <= {to_micros(self.selection.until)}")
        if self.selection.story is not None:
            conditions.append(f"story = {self.selection.story:d}")
        if self.selection.matching is not None:
            conditions.append("doc IN (FROM matching)")
        if self.chosen is not None:
            conditions.append("doc IN (FROM chosen)")
        return f"(FROM documents WHERE {' AND '.join(conditions)})"

    @cached_property
    def counted(self) -> str:
        """The condition on the corpus's rows in a table of counts."""
        own = f"corpus = {self.corpus}"
        void = f"(SELECT doc FROM unpurged WHERE {own})"
        if not self.rows(f"{void} LIMIT 1"):
            return own
        # Zone maps then skip what has expired, or was dropped all at once.
        [(first,)] = self.rows(f"SELECT min(doc) FROM documents WHERE {own} AND NOT stale")
        return "false" if first is None else f"{own} AND doc >= {first} AND doc NOT IN {void}"

    def occurrences(self, kind: str, condition: str = "true") -> str:
        """The rows of a table of occurrences that are in the selected documents, as SQL."""
        if not self.is_whole:
            condition += f" AND {self._is_selected}"
        return f"(FROM {kind} WHERE {self.counted} AND {condition})"

    def left_out(self, kind: str, condition: str) -> str:
        """As `occurrences`, in the other documents of `whole_topic`."""
        others = f"(FROM {self.whole_topic.documents} ANTI JOIN {self.documents} USING (doc))"
        return f"(FROM {kind} WHERE {self.counted} AND {condition} AND {self._is_among(others)})"

    def renamed_occurrences(self, renames: Renames, heads: Array, keyphrases: bool = False) -> str:
        """The occurrences of some groups of keys, under their heads, as SQL.

        A document counts once, whichever spellings it mixes. One spelling inside another is one occurrence.
        """
        wanted = np.isin(renames.head_of, heads)
        keys, is_phrase = renames.keys[wanted], renames.is_phrase[wanted]
        tables = {"keyphrases": keys} if keyphrases else {"phrases": keys[is_phrase], "words": keys[~is_phrase]}
        rows = " UNION ALL ".join(
            self.occurrences(kind, f"key IN {among(np.unique(own))}" if len(own) else "false")
            for kind, own in tables.items()
        )
        pairs = f"""SELECT unnest('{keys.tolist()}'::BIGINT[]) AS key,
            unnest('{renames.head_of[wanted].tolist()}'::BIGINT[]) AS head"""
        return f"""(
            SELECT corpus, doc, head AS key, spot, (marks & ~{FIRST}) | (reached IS NULL)::INTEGER AS marks, edges
            FROM (
                SELECT *, max({_END}) OVER (
                    PARTITION BY doc, head ORDER BY {_START}, spot DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
                ) AS reached FROM ({rows}) JOIN ({pairs}) USING (key)
            ) WHERE {_END} > coalesce(reached, -1))"""

    @cached_property
    def size(self) -> tuple[int, int]:
        """How many documents and words are selected."""
        documents, words = self.rows(f"SELECT count(*), sum(words) FROM {self.documents} WHERE NOT stale")[0]
        return documents, words or 0

    @cached_property
    def _is_selected(self) -> str:
        return self._is_among(self.documents)

    def _is_among(self, documents: str) -> str:
        """A condition on `doc`, with a range by which zone maps skip rows. One unbroken range needs no join."""
        first, last, size = self.rows(f"SELECT min(doc), max(doc), count(*) FROM {documents}")[0]
        if not size:
            return "false"
        span = f"doc BETWEEN {first} AND {last}"
        [(within,)] = self.rows(f"SELECT count(*) FROM documents WHERE corpus = {self.corpus} AND {span}")
        return span if size == within else f"{span} AND doc IN (SELECT doc FROM {documents})"

    def rows(self, sql: str, /, **arguments: Any) -> list[tuple[Any, ...]]:
        return self.transaction.rows(sql, **self._arguments(), **arguments)

    def columns(self, sql: str, /, **arguments: Any) -> Columns:
        return self.transaction.columns(sql, **self._arguments(), **arguments)

    def _arguments(self) -> dict[str, Any]:
        names = {"topic": storable(self.selection.topic or ""), "source": storable(self.selection.source or "")}
        lists = {"chosen": self.chosen, "matching": self.selection.matching and self.selection.matching.docs}
        return {**names, **{name: {"doc": docs} for name, docs in lists.items() if docs is not None}}
