"""The stories that a watchlist has announced, for those that announce each once.

A row covers its story, and any that it has merged into.
"""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from mustalah.columns import Array
from mustalah.store.database import Columns, Transaction, among
from mustalah.store.times import to_micros


def note_announced(writer: Transaction, sent: Sequence[tuple[int, str]]) -> None:
    """`sent` has the number of a watchlist and the id of a story."""
    rows = np.array([(watchlist, int(story, 16)) for watchlist, story in sent], np.int64).reshape(-1, 2).T.copy()
    created = np.full(len(sent), to_micros(datetime.now(UTC)))
    writer.append("announced", {"watchlist": rows[0], "story": rows[1], "created": created})


def drop_announced(writer: Transaction, watchlists: Array, limit: int) -> Columns | None:
    """Take out of the outbox the matches whose stories are announced, and those whose documents are gone.

    Returns the `watchlist` and `event` of the first match of each other story, up to `limit` for a watchlist.
    """
    own = f"watchlist IN {among(watchlists)}"
    first, last = writer.rows(f"SELECT min(event), max(event) FROM outbox WHERE {own}")[0]
    if first is None:
        return None
    news = writer.columns(f"""
        WITH waiting AS MATERIALIZED (
            SELECT watchlist, event, corpus, if(story = 0, -doc, story) AS story
            FROM (FROM outbox WHERE {own}) JOIN (FROM documents WHERE event BETWEEN {first} AND {last}) USING (event)
        ), sent AS MATERIALIZED (
            SELECT watchlist, corpus, story
            FROM announced JOIN (SELECT DISTINCT watchlist, corpus FROM waiting) USING (watchlist)
        )
        SELECT watchlist, event, event = min(event) OVER (PARTITION BY watchlist, story) AS is_first
        FROM waiting ANTI JOIN (
            SELECT watchlist, story FROM sent
            UNION ALL SELECT watchlist, target FROM sent JOIN merges USING (corpus, story)
        ) USING (watchlist, story)""")
    is_old = "(watchlist, event) NOT IN (SELECT (watchlist, event) FROM news)"
    writer.rows(f"DELETE FROM outbox WHERE {own} AND {is_old}", news=news)
    sql = f"""SELECT watchlist, event FROM news WHERE is_first
        QUALIFY row_number() OVER (PARTITION BY watchlist ORDER BY event) <= {limit:d}"""
    return writer.columns(sql, news=news)


def forget_ended_stories(writer: Transaction, before: datetime) -> None:
    """Forget what was announced before a time, where no document of the story is left."""
    writer.rows(f"""DELETE FROM announced WHERE created < {to_micros(before)}
        AND story NOT IN (SELECT story FROM documents)
        AND story NOT IN (SELECT story FROM merges WHERE target IN (SELECT story FROM documents))""")
