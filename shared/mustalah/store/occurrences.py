"""Where keys occur in a view: in which documents, at which places, and beside which words."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mustalah.columns import Array
from mustalah.store.database import Columns, among
from mustalah.store.renames import Renames, keys_by_kind
from mustalah.store.rollups import ROLLED_KINDS
from mustalah.store.rows import FIRST, SPAN_BITS, SPOT_BITS
from mustalah.store.view import View

IS_FIRST = f"marks & {FIRST} > 0"


def latest_places(view: View, spellings: Sequence[str], start: int, limit: int) -> tuple[Columns, int]:
    """The `doc`, `spot` and `time` of a page of a term's occurrences, the latest first; and how many there are."""
    places = view.columns(f"SELECT doc, spot FROM {term_occurrences(view, spellings)}")
    sql = f"""SELECT doc, spot, time FROM places JOIN {view.documents} USING (doc)
        ORDER BY time DESC, version DESC, spot LIMIT {limit:d} OFFSET {start:d}"""
    return view.columns(sql, places=places), len(places["doc"])


def first_mentions(view: View, keys: Array) -> Columns:
    """For each `key`, in order, and each `doc` that has it: the `token` where it first stands, and its `mentions`."""
    sql = f"""SELECT key, doc, min(spot) >> {SPAN_BITS} AS token, count(*) AS mentions FROM {wanted_occurrences(view)}
        GROUP BY key, doc ORDER BY key, doc"""
    return view.columns(sql, wanted={"key": keys})


def count_documents_with(view: View, keys: Array) -> Array:
    """How many documents have each key. The keys must be in order."""
    sql = f"SELECT key, count(*) AS documents FROM {wanted_occurrences(view, IS_FIRST)} GROUP BY key"
    found, counts = view.columns(sql, wanted={"key": keys}), np.zeros(len(keys))
    counts[keys.searchsorted(found["key"])] = found["documents"]
    return counts


def sample_contexts(view: View, keys: Array, size: int, reach: int) -> tuple[dict[int, set[int]], Columns]:
    """Up to `size` documents of each key, and the words within `reach` tokens of its first mention in them.

    The columns say how many `times` each `word` is near each `key`.
    """
    places = view.columns(
        f"""SELECT key, unnest(arg_max(doc << {SPOT_BITS} | spot, hash(doc), {size:d})) AS place
        FROM {wanted_occurrences(view, IS_FIRST)} GROUP BY key""",
        wanted={"key": keys},
    )
    docs = defaultdict(set)
    for key, doc in zip(places["key"].tolist(), (places["place"] >> SPOT_BITS).tolist(), strict=True):
        docs[key].add(doc)
    return docs, view.columns(
        f"""SELECT near.key, word.key AS word, count(*) AS times
        FROM (SELECT key, (place >> {SPAN_BITS}) + step AS token FROM places, range(-{reach}, {reach + 1}) steps(step)
            WHERE step != 0) AS near
        JOIN {view.occurrences("words")} AS word ON token = (doc << {SPOT_BITS} | spot) >> {SPAN_BITS} GROUP BY ALL""",
        places=places,
    )


def term_occurrences(view: View, spellings: Sequence[str]) -> str:
    """SQL for the occurrences of one term, given the keys of its spellings, which may be none."""
    if len(spellings) > 1:
        renames = Renames({spellings[0]: spellings})
        return view.renamed_occurrences(renames, renames.heads)
    for kind, keys in keys_by_kind(spellings).items():
        return view.occurrences(kind, f"key IN {among(keys)}")
    return view.occurrences("words", "false")


def wanted_occurrences(view: View, condition: str = "true") -> str:
    """SQL for the occurrences of the keys in the table `wanted`, be they phrases, words or heads of groups."""
    wanted, renames = f"key IN (FROM wanted) AND {condition}", view.renames
    plain = f"{wanted} AND key NOT IN {among(renames.heads)}" if renames else wanted
    parts = [view.occurrences(kind, plain) for kind in ROLLED_KINDS]
    if renames:
        parts.append(f"(FROM {view.renamed_occurrences(renames, renames.heads)} WHERE {wanted})")
    return f"({' UNION ALL '.join(parts)})"
