"""Running totals for the keys that are frequent enough to be terms.

Most phrases occur once, so totals for every key would be as large as the occurrences themselves. The rollup holds
exact totals, by topic and form, for each key that occurs more than `ceiling` times up to its watermark. Any other key
is provably rarer than that, so a query knows when the rollup is enough and when it must count occurrences.
"""

import time

from mustalah.store.commits import Kind
from mustalah.store.database import Columns, Transaction
from mustalah.store.rows import FORM_SHIFT, SPOT_BITS
from mustalah.store.schema import TOTALS
from mustalah.store.view import View

ROLLED_KINDS: tuple[Kind, ...] = ("phrases", "words")

# A merge reads every occurrence once, so it waits until the corpus has grown by a share: the cost per word stays flat.
LEAST_WORDS, _BUSY_SHARE = 2_000_000, 0.15
# While it grows by fewer words than this in so many seconds, there is time to merge sooner, which speeds up questions.
_QUIET_WORDS, _QUIET_SECONDS, _QUIET_SHARE = 100_000, 5, 0.01
# A key that is rarer than this between two merges is not followed up: twice, or once in so many words.
_RARE, _RARE_IN_WORDS = 2, 1_500_000

# The latest example is the likeliest to outlive the retention period.
SUMMED = ", ".join([*(f"sum({total})::BIGINT AS {total}" for total in TOTALS), "max(example) AS example"])


def as_totals(rows: str, columns: str = "", retracted: bool = False) -> str:
    """SQL for occurrences in the shape of the rollup's rows. An example packs a document's number and a spot."""
    sign, example = ("-", "NULL") if retracted else ("", f"doc << {SPOT_BITS} | spot")
    totals = ", ".join(f"{sign}({added}) AS {total}" for total, added in TOTALS.items())
    return f"SELECT {columns} key, marks >> {FORM_SHIFT} AS form, {totals}, {example} AS example FROM {rows}"


def counted_totals(rows: str, retracted: bool = False) -> str:
    """As `as_totals`, for many occurrences of few keys: counting like rows first spares summing each total over all."""
    totals = ", ".join(f"({added}) * times AS {total}" for total, added in TOTALS.items())
    times, example = ("-count(*)", "NULL") if retracted else ("count(*)", f"max(doc << {SPOT_BITS} | spot)")
    alike = f"SELECT key, marks, edges, {times} AS times, {example} AS example FROM {rows}"
    return f"SELECT key, marks >> {FORM_SHIFT} AS form, {totals}, example FROM ({alike} GROUP BY ALL)"


def tracked(view: View, kind: Kind) -> str:
    """SQL for the keys that the rollup holds."""
    return f"(SELECT key FROM tracked WHERE corpus = {view.corpus} AND kind = '{kind}')"


def rolled(view: View, kind: Kind, condition: str, columns: str = "") -> str:
    """SQL for the rollup's rows, less what has been removed since it was made."""
    where = f"corpus = {view.corpus} AND kind = '{kind}' AND {condition}"
    removed = f"retracted WHERE {where} AND doc <= {view.watermark} AND key IN {tracked(view, kind)}"
    retracted = as_totals(removed, columns, retracted=True)
    return f"SELECT {columns} key, form, {', '.join(TOTALS)}, example FROM rollup WHERE {where} UNION ALL {retracted}"


class MergeTiming:
    """Says when a corpus's rollup is due, if it is asked every few seconds."""

    def __init__(self) -> None:
        self._since, self._unrolled = time.monotonic(), 0

    def is_due(self, unrolled: int, words: int) -> bool:
        if abs(unrolled - self._unrolled) > _QUIET_WORDS:
            self._since, self._unrolled = time.monotonic(), unrolled
        is_quiet = time.monotonic() - self._since >= _QUIET_SECONDS
        return unrolled >= max(LEAST_WORDS, (_QUIET_SHARE if is_quiet else _BUSY_SHARE) * words)


class RollupUpdate:
    """A new rollup. It is worked out from a view, while commits go on, and then written quickly."""

    def __init__(self, view: View) -> None:
        words = view.rows(f"SELECT coalesce(sum(words), 0) FROM {view.documents} WHERE doc > {view.watermark}")[0][0]
        self._rare = max(_RARE, words // _RARE_IN_WORDS)
        self._corpus, self._ceiling = view.corpus, view.ceiling + self._rare
        self._watermark = view.rows(f"SELECT coalesce(max(doc), 0) FROM {view.documents}")[0][0]
        self._settled = view.columns(f"SELECT DISTINCT doc FROM retracted WHERE corpus = {view.corpus}")
        self._topics = view.columns(f"SELECT DISTINCT topic, hash(topic) AS label FROM {view.documents}")
        self._rows = {kind: self._merge(view, kind) for kind in ROLLED_KINDS}

    def write(self, writer: Transaction) -> None:
        corpus = f"corpus = {self._corpus}"
        writer.rows(f"DELETE FROM rollup WHERE {corpus}; DELETE FROM tracked WHERE {corpus}")
        writer.rows(f"DELETE FROM retracted WHERE {corpus} AND doc IN (FROM settled)", settled=self._settled)
        writer.rows(f"UPDATE corpora SET watermark = {self._watermark}, ceiling = {self._ceiling} WHERE {corpus}")
        for kind, rows in self._rows.items():
            if len(rows["key"]):
                sql = f"""INSERT INTO rollup BY NAME SELECT {self._corpus} AS corpus, '{kind}' AS kind,
                    * EXCLUDE (label) FROM merged JOIN topics USING (label)"""
                writer.rows(sql, merged=rows, topics=self._topics)
                writer.rows(
                    f"INSERT INTO tracked SELECT DISTINCT {self._corpus}, '{kind}', key FROM merged", merged=rows
                )

    def _merge(self, view: View, kind: Kind) -> Columns:
        recent = f"doc > {view.watermark}"
        newly_frequent = view.columns(f"""SELECT key FROM {view.occurrences(kind, recent)}
            WHERE key NOT IN {tracked(view, kind)} GROUP BY key HAVING count(*) > {self._rare}""")

        def counted(condition: str) -> str:
            labels = f"(SELECT doc, hash(topic) AS label FROM {view.documents})"
            return as_totals(f"{view.occurrences(kind, condition)} JOIN {labels} USING (doc)", "label,")

        return view.columns(
            f"""WITH merged AS MATERIALIZED (
                SELECT label, key, form, {SUMMED} FROM (
                    {rolled(view, kind, "true", "hash(topic) AS label,")}
                    UNION ALL {counted(f"{recent} AND key IN {tracked(view, kind)}")}
                    UNION ALL {counted("key IN (FROM newly_frequent)")}
                ) GROUP BY ALL HAVING sum(frequency) > 0
            ) FROM merged WHERE key IN (SELECT key FROM merged GROUP BY key HAVING sum(frequency) > {self._ceiling})""",
            newly_frequent=newly_frequent,
        )
