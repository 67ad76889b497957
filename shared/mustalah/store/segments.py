"""The sentences of each document as hashes, to find those that a source repeats."""

import numpy as np

from mustalah.body.segments import SUBJECT_WORDS
from mustalah.columns import Array
from mustalah.store.database import Columns
from mustalah.store.view import View
from mustalah.tagging.protocol import Segments

# A document's subject words, four to a column.
SUBJECTS = [f"subject{part}" for part in range(SUBJECT_WORDS // 4)]


def segment_rows(segments: Segments, numbers: Array) -> Columns:
    """The table's rows for those documents of a batch that have a number."""
    kept = np.flatnonzero(numbers[segments.documents])
    owners = segments.documents[kept]
    last_to_first = segments.documents.searchsorted(owners, "right") - 1 - kept
    return {
        "doc": numbers[owners],
        "key": segments.hashes[kept].view(np.int64),
        "words": segments.words[kept],
        "depth": np.minimum(kept - segments.documents.searchsorted(owners), last_to_first).astype(np.int32),
        "on_subject": segments.on_subject[kept],
        "repeated": segments.repeated[kept],
        **dict(zip(SUBJECTS, segments.subjects.view(np.int64)[kept].T.copy(), strict=True)),
    }


def shared_segments(view: View, least: int, own_share: float, on_subject: int, sample: int) -> Columns:
    """The segments that at least `least` different articles have.

    An article counts if `own_share` of its words are in no other, and the segment has at most `on_subject` of its
    subject words.
    A row is one of up to `sample` such articles: the `key`, the article's `subjects`, how many there are (`articles`),
    and the median of the segments that stand between it and the nearer end of its text (`depth`).
    """
    rows, subjects = f"(FROM segments WHERE {view.counted})", ", ".join(SUBJECTS)
    found = view.columns(f"""
        WITH twice AS MATERIALIZED (SELECT key FROM {rows} GROUP BY key HAVING count(*) > 1),
        shared AS MATERIALIZED (
            SELECT key, count(DISTINCT hash({subjects})) AS copies FROM {rows} WHERE key IN (FROM twice)
            GROUP BY key HAVING copies > 1
        ),
        often AS MATERIALIZED (FROM {rows} WHERE key IN (SELECT key FROM shared WHERE copies >= {least:d})),
        own AS (
            SELECT doc FROM {rows} LEFT JOIN shared USING (key) WHERE doc IN (SELECT doc FROM often)
            GROUP BY doc HAVING sum(words) FILTER (copies IS NULL) >= {own_share:f} * sum(words)
        )
        SELECT key, {subjects}, count(*) OVER alike AS articles, median(min(depth)) OVER alike AS depth
        FROM often WHERE doc IN (FROM own) AND on_subject <= {on_subject:d}
        GROUP BY key, {subjects} WINDOW alike AS (PARTITION BY key)
        QUALIFY articles >= {least:d} AND row_number() OVER (alike ORDER BY hash({subjects})) <= {sample:d}
        ORDER BY key, hash({subjects})""")
    return found | {"subjects": np.stack([found.pop(name) for name in SUBJECTS], axis=1).view(np.uint16)}


def misjudged_documents(view: View, repeated: Array) -> Array:
    """The documents that were analysed with other segments taken for repeated than these."""
    sql = f"""SELECT doc FROM {view.documents} WHERE NOT outdated AND doc IN (
        SELECT doc FROM segments WHERE {view.counted} AND repeated != (key IN (FROM wanted))
    ) AND identity NOT IN (SELECT identity FROM failures WHERE corpus = {view.corpus})"""
    return view.columns(sql, wanted={"key": repeated.view(np.int64)})["doc"]
