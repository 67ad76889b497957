"""Exact counts of keys in a view: from the rollup where it can answer, and from the occurrences otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mustalah.columns import Array
from mustalah.store.commits import Kind
from mustalah.store.database import Columns
from mustalah.store.renames import keys_by_kind, signed_keys
from mustalah.store.rollups import ROLLED_KINDS, SUMMED, as_totals, counted_totals, rolled, tracked
from mustalah.store.rows import EMBEDDED
from mustalah.store.view import View

# A filtered view's counts are guessed from its share of the words, less this margin. A wrong guess only costs time.
_GUESS_MARGIN = 0.7
# With a smaller share of its topic's words, a view's own occurrences are less to read than the rollup.
_LEAST_GUESSED_SHARE = 0.08


@dataclass
class KeyCounts:
    """Totals by key and written form. Keys are in order, and each one's forms run from the commonest."""

    forms: Columns

    def __post_init__(self) -> None:
        order = np.lexsort((self.forms["form"], -self.forms["frequency"], self.forms["key"]))
        self.forms = {name: column[order] for name, column in self.forms.items()}
        self.keys, starts = np.unique(self.forms["key"], return_index=True)
        self.bounds = np.append(starts, len(order))

    def __len__(self) -> int:
        return len(self.keys)

    def total(self, name: str, flag: int = 0) -> Array:
        """A total for each key: over all its forms, or over those with a flag."""
        values = self.forms[name] * (self.forms["form"] & flag > 0) if flag else self.forms[name]
        totals: Array = np.add.reduceat(values, self.bounds[:-1], dtype=np.int64)
        return totals

    def look_up(self, name: str, keys: Array) -> Array:
        """The total of any keys, with 0 for those that don't occur."""
        places = self.keys.searchsorted(keys)
        return np.where(np.append(self.keys, 0)[places] == keys, np.append(self.total(name), 0)[places], 0)

    def only(self, wanted: Array) -> "KeyCounts":
        """The keys that a mask picks."""
        if wanted.all():
            return self
        rows = np.repeat(wanted, np.diff(self.bounds))
        return KeyCounts({name: column[rows] for name, column in self.forms.items()})

    def without_fragments(self) -> "KeyCounts":
        """The keys that are candidates in most of the places where they occur."""
        return self.only(2 * self.total("frequency", EMBEDDED) <= self.total("frequency"))

    def __add__(self, other: "KeyCounts") -> "KeyCounts":
        return KeyCounts({name: np.concatenate([column, other.forms[name]]) for name, column in self.forms.items()})


def count_keys(view: View, keys: Sequence[str], total: str = "frequency") -> Array:
    """A total for each of some words and phrases, with 0 for those that don't occur."""
    hashes = signed_keys(keys)
    parts = (count(view, kind, own).look_up(total, hashes) for kind, own in keys_by_kind(keys).items())
    return sum(parts, np.zeros(len(keys), np.int64))


def count(view: View, kind: Kind, keys: Array) -> KeyCounts:
    if view.renames and (merged := np.isin(keys, view.renames.heads)).any():
        return count(view, kind, keys[~merged]) + count_renamed(view, keys[merged], kind == "keyphrases")
    known = untracked = np.unique(keys)
    parts = []
    if _is_rolled_up(view, kind):
        sql = f"FROM wanted WHERE key NOT IN {tracked(view, kind)}"
        untracked = view.columns(sql, wanted={"key": known})["key"]
        known = np.setdiff1d(known, untracked, assume_unique=True)
        parts.append(_tracked_totals(view, kind, "(FROM known)"))
    if len(untracked) or not parts:
        parts.append(counted_totals(view.occurrences(kind, "key IN (FROM untracked)")))
    sql = f"SELECT key, form, {SUMMED} FROM ({' UNION ALL '.join(parts)}) GROUP BY ALL HAVING sum(frequency) > 0"
    return KeyCounts(view.columns(sql, known={"key": known}, untracked={"key": untracked}))


def count_renamed(view: View, heads: Array, keyphrases: bool = False) -> KeyCounts:
    """Count groups of keys from their occurrences: the rollup can't tell how many documents mix two spellings."""
    assert view.renames is not None
    totals = as_totals(view.renamed_occurrences(view.renames, heads, keyphrases))
    return KeyCounts(view.columns(f"SELECT key, form, {SUMMED} FROM ({totals}) GROUP BY ALL"))


def most_frequent(view: View, kind: Kind, size: int) -> KeyCounts:
    """The `size` most frequent keys. Ties go to the lower hash, so the answer doesn't depend on how it was found."""
    counts = _top_by_rollup(view, kind, size) if view.watermark and kind in ROLLED_KINDS else None
    if counts is None:
        counts = count(view, kind, _top_keys(view, as_totals(view.occurrences(kind)), size)["key"])
    wanted = np.zeros(len(counts), np.bool_)
    wanted[np.argsort(-counts.total("frequency"), kind="stable")[:size]] = True
    return counts.only(wanted)


def frequent_with_flag(view: View, kind: Kind, flag: int, least: int) -> KeyCounts:
    """The keys that occur at least so often in forms that have a flag."""
    counts = count(view, kind, _possibly_frequent(view, kind, least, f"form & {flag} > 0"))
    return counts.only(counts.total("frequency", flag) >= least)


def document_frequencies(view: View, min_count: int, limit: int) -> Columns:
    """The commonest words and phrases, with the number of documents that have each."""
    parts = [
        _tracked_totals(view, kind) if _is_rolled_up(view, kind) else as_totals(view.occurrences(kind))
        for kind in ROLLED_KINDS
    ]
    return view.columns(f"""SELECT key, sum(documents)::INTEGER AS documents FROM ({" UNION ALL ".join(parts)})
        GROUP BY key HAVING sum(documents) >= {min_count:d} ORDER BY 2 DESC, key LIMIT {limit:d}""")


def _top_by_rollup(view: View, kind: Kind, size: int) -> KeyCounts | None:
    """Counts that include the `size` most frequent keys, if the rollup can prove that."""
    wider = view.whole_topic
    if (share := view.size[1] / max(wider.size[1], 1)) < _LEAST_GUESSED_SHARE:
        return None
    known = _top_keys(wider, _tracked_totals(wider, kind), size)
    least = int(known["frequency"][-1]) if len(known["key"]) == size else 0
    if not view.is_whole_topic:
        least = int(least * _GUESS_MARGIN * share)
    if least <= view.ceiling:
        return None
    counts = count(view, kind, _possibly_frequent(view, kind, least))
    return counts if np.count_nonzero(counts.total("frequency") >= least) >= size else None


def _top_keys(view: View, totals: str, size: int) -> Columns:
    return view.columns(f"""SELECT key, sum(frequency)::BIGINT AS frequency FROM ({totals})
        GROUP BY key ORDER BY 2 DESC, key LIMIT {size:d}""")


def _possibly_frequent(view: View, kind: Kind, least: int, forms: str = "true") -> Array:
    """Keys that include all those that occur at least so often in some forms."""

    def keys_of(totals: str, times: int) -> str:
        return f"SELECT key FROM ({totals}) WHERE {forms} GROUP BY key HAVING sum(frequency) >= {times:d}"

    if not _is_rolled_up(wider := view.whole_topic, kind) or least <= view.ceiling:
        return view.columns(keys_of(as_totals(view.occurrences(kind)), least))["key"]
    # A key that the rollup lacks can only have got there in the latest documents.
    recent = as_totals(wider.occurrences(kind, f"doc > {view.watermark} AND key NOT IN {tracked(view, kind)}"))
    sql = f"{keys_of(_tracked_totals(wider, kind), least)} UNION {keys_of(recent, least - view.ceiling)}"
    return wider.columns(sql)["key"]


def _is_rolled_up(view: View, kind: Kind) -> bool:
    """Whether to count from the rollup: of a view that is most of its topic, what it leaves out is less to read."""
    if not view.watermark or kind not in ROLLED_KINDS:
        return False
    return view.is_whole_topic or 2 * view.size[1] > view.whole_topic.size[1]


def _tracked_totals(view: View, kind: Kind, keys: str | None = None) -> str:
    """SQL for rows that add up to the totals of the rollup's keys, or of some of them."""
    wanted = f"key IN {keys or tracked(view, kind)}"
    topic = "" if view.selection.topic is None else " AND topic = $topic"
    earlier = rolled(view, kind, (wanted if keys else "true") + topic)
    parts = [earlier, counted_totals(view.occurrences(kind, f"{wanted} AND doc > {view.watermark}"))]
    if not view.is_whole_topic:
        parts.append(counted_totals(view.left_out(kind, f"{wanted} AND doc <= {view.watermark}"), retracted=True))
    return " UNION ALL ".join(parts)
