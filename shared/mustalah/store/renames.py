"""Counting several keys as one, at the time of a question."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mustalah.columns import Array
from mustalah.store.commits import Kind
from mustalah.store.database import among
from mustalah.store.rows import FIRST, SPAN_BITS
from mustalah.text.hashing import hash_keys

if TYPE_CHECKING:
    from mustalah.store.view import View

_START = f"(spot >> {SPAN_BITS})"
_END = f"({_START} + (spot & {(1 << SPAN_BITS) - 1}))"


class Renames:
    """Groups of keys, each under the key that stands for it, its head. A group may have both words and phrases."""

    def __init__(self, groups: Mapping[str, Sequence[str]]) -> None:
        members = [key for keys in groups.values() for key in keys]
        self.heads, self.keys = signed_keys(list(groups)), signed_keys(members)
        self.names: dict[int, str] = dict(zip(self.heads.tolist(), groups, strict=True))
        self._head_of = self.heads.repeat([len(keys) for keys in groups.values()])
        self._is_phrase = np.array([" " in key for key in members], np.bool_)

    def occurrences(self, view: "View", heads: Array, keyphrases: bool = False) -> str:
        """SQL for the occurrences of some groups, under their heads.

        A document counts once, whichever spellings it mixes. One spelling inside another is one occurrence.
        """
        wanted = np.isin(self._head_of, heads)
        keys, is_phrase = self.keys[wanted], self._is_phrase[wanted]
        tables: dict[Kind, Array] = {"phrases": keys[is_phrase], "words": keys[~is_phrase]}
        rows = " UNION ALL ".join(
            view.occurrences(kind, f"key IN {among(np.unique(own))}" if len(own) else "false")
            for kind, own in ({"keyphrases": keys} if keyphrases else tables).items()
        )
        pairs = f"SELECT {_unnested(keys)} AS key, {_unnested(self._head_of[wanted])} AS head"
        return f"""(
            SELECT corpus, doc, head AS key, spot, (marks & ~{FIRST}) | (reached IS NULL)::INTEGER AS marks, edges
            FROM (
                SELECT *, max({_END}) OVER (
                    PARTITION BY doc, head ORDER BY {_START}, spot DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
                ) AS reached FROM ({rows}) JOIN ({pairs}) USING (key)
            ) WHERE {_END} > coalesce(reached, -1))"""


def signed_keys(keys: Sequence[str]) -> Array:
    """Keys as the store holds them."""
    return hash_keys(keys).view(np.int64)


def _unnested(numbers: Array) -> str:
    return f"unnest('{numbers.tolist()}'::BIGINT[])"
