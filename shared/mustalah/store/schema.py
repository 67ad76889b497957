"""The store's tables.

Rows are appended in the order of `doc`, which numbers each stored version of a document, so DuckDB's own zone maps do
the work of indexes. Names and ids are hashed or bound as parameters; only numbers are ever written into SQL.
A change here needs a step in `migrations.py`.
"""

from mustalah.store.commits import KINDS
from mustalah.store.edges import EDGES
from mustalah.store.rows import FIRST, OPEN_END, OPEN_START

# What one occurrence adds to each total.
TOTALS = {
    "frequency": "1",
    "documents": f"marks & {FIRST}",
    "open_ends": f"(marks & {OPEN_END} > 0)::INTEGER",
    "wholes": f"(marks & {OPEN_START | OPEN_END} = 0)::INTEGER",
    **{total: f"(edges & {1 << bit} > 0)::INTEGER" for bit, total in enumerate(EDGES)},
}

_OCCURRENCE = "corpus INTEGER, doc BIGINT, key BIGINT, spot INTEGER, marks INTEGER, edges UTINYINT"

TABLES: dict[str, str] = {
    # The counters are written when rows go, as they can then no longer be read off the rows.
    "meta": "format INTEGER, last_number BIGINT, last_version BIGINT, event_offset BIGINT, normaliser INTEGER",
    # A deleted corpus keeps its row, as the tombstone of every version up to `deleted`.
    "corpora": """corpus INTEGER, name VARCHAR, present BOOLEAN, fingerprint VARCHAR, deleted BIGINT,
        watermark BIGINT, ceiling BIGINT""",
    # `alias` is the identity of the content id, where the id was made in another way. A `stale` document has no
    # counts, and an `outdated` one waits to be analysed again. `story` and `wording` are 0 until it has a `profile`.
    "documents": """corpus INTEGER, doc BIGINT, identity BIGINT, version BIGINT, event BIGINT, arrived BIGINT,
        time BIGINT, topic VARCHAR, labelled BOOLEAN, source VARCHAR, words INTEGER, stale BOOLEAN,
        dated BOOLEAN, alias BIGINT, outdated BOOLEAN, story BIGINT, wording BIGINT, profile BLOB, id VARCHAR""",
    # The story that each merged one now belongs to, and the last `doc` of the commit that merged it.
    "merges": "corpus INTEGER, story BIGINT, target BIGINT, doc BIGINT",
    "bodies": "corpus INTEGER, doc BIGINT, body BLOB, analysis BLOB",
    # A result stays while its document or its job does.
    "results": "corpus INTEGER, doc BIGINT, result BLOB",
    # `depth` counts the segments between this one and the nearer end of the text.
    "segments": """corpus INTEGER, doc BIGINT, key BIGINT, words INTEGER, depth INTEGER, repeated BOOLEAN,
        subject0 BIGINT, subject1 BIGINT, subject2 BIGINT, on_subject INTEGER""",
    # The word index: see `postings.py` and `hits.py`.
    **dict.fromkeys(("postings", "new_postings"), "corpus INTEGER, key BIGINT, doc BIGINT, spot INTEGER"),
    "runs": "first BIGINT, last BIGINT, documents BIGINT",
    "entities": "corpus INTEGER, doc BIGINT, key BIGINT, form BIGINT, surname BIGINT, type UTINYINT, mentions INTEGER",
    "tombstones": "corpus INTEGER, identity BIGINT, version BIGINT",
    # For syncs: see `syncs.py`. `doc` is a number of the documents' series that no document has.
    "deletions": "corpus INTEGER, doc BIGINT, identity BIGINT, version BIGINT",
    "syncs": """corpus INTEGER, name VARCHAR, target VARCHAR, event_offset BIGINT, round BIGINT, run BIGINT,
        position BIGINT, seen BIGINT, missed BIGINT, reported BIGINT""",
    "failures": """corpus INTEGER, number BIGINT, identity BIGINT, version BIGINT, arrived BIGINT, error VARCHAR,
        body BLOB""",
    # An outcome is the result of `doc`, or, where no document was stored, is held here.
    "outcomes": """job BIGINT, position INTEGER, committed BIGINT, corpus VARCHAR, total INTEGER, digest VARCHAR,
        doc BIGINT, outcome BLOB, effect VARCHAR, warnings VARCHAR, identity BIGINT, version BIGINT""",
    "records": "kind VARCHAR, corpus VARCHAR, key VARCHAR, value BLOB, updated BIGINT",
    # What webhooks have yet to announce: a match's `event`, or a `rise`. `delivery` is 0 until it is first attempted.
    "outbox": "watchlist BIGINT, event BIGINT, created BIGINT, delivery BIGINT, rise BLOB",
    # The stories that a watchlist's webhook has announced.
    "announced": "watchlist BIGINT, story BIGINT, created BIGINT",
    "receivers": "watchlist BIGINT, state BLOB",
    **{str(kind): _OCCURRENCE for kind in KINDS},
    # The occurrences of removed documents, until they have been taken out of the rollup.
    "retracted": f"kind VARCHAR, topic VARCHAR, {_OCCURRENCE}",
    # The documents whose counts are void, until those have been deleted: see `purging.py`.
    "unpurged": "corpus INTEGER, doc BIGINT",
    "tracked": "corpus INTEGER, kind VARCHAR, key BIGINT",
    "rollup": f"""corpus INTEGER, kind VARCHAR, topic VARCHAR, key BIGINT, form INTEGER, example BIGINT,
        {", ".join(f"{total} BIGINT" for total in TOTALS)}""",
}
