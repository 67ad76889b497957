"""Reading stories and reprints. Documents with one `wording` are copies, and the earliest is their original."""

import re
from collections.abc import Collection, Iterable
from textwrap import shorten
from typing import Literal

import numpy as np
from msgspec import Struct, json

from mustalah.columns import Array
from mustalah.store.bodies import unpack_json
from mustalah.store.database import Columns, Transaction, among
from mustalah.store.jobs import read_bodies, read_results
from mustalah.store.view import View
from mustalah.stories.headlines import is_teaser, rank_titles
from mustalah.stories.profiles import read_profiles, similarities

StoryOrder = Literal["size", "latest"]

_ID = re.compile("[0-7][0-9a-f]{15}")
_ROWS_AT_ONCE, _OPENING_LETTERS = 2_000, 100
_SAMPLE, _LEAST_TITLES, _MOST_TITLES = 100, 8, 20
_SUBJECT_TABLES = "keyphrases", "entities"


class Heading(Struct, gc=False):
    """`text` is only the first words, and only where there is no title."""

    id: str
    title: str = ""
    url: str = ""
    text: str = ""


def story_id(number: int) -> str | None:
    return f"{number:016x}" if number else None


def find_story(view: View, id: str) -> int | None:
    """The number of the story that has an id, or that the story with that id merged into."""
    if not _ID.fullmatch(id) or not (number := int(id, 16)):
        return None
    numbers = [number, *merged_into(view.transaction, view.corpus, [number]).values()]
    sql = f"SELECT DISTINCT story FROM documents WHERE corpus = {view.corpus} AND story IN {among(numbers)}"
    living = [story for (story,) in view.rows(sql)]
    return next((one for one in numbers if one in living), None)


def merged_into(transaction: Transaction, corpus: int, stories: Iterable[int]) -> dict[int, int]:
    """The story that each of those that were merged now belongs to."""
    where = f"corpus = {corpus} AND story IN {among(stories)}"
    return dict(transaction.rows(f"SELECT story, arg_max(target, doc) FROM merges WHERE {where} GROUP BY story"))


def stories_of(view: View, stories: Array | None = None) -> Columns:
    """The documents that have a story, or one of some, in order of time.

    The columns are `doc`, `id`, `story`, `wording`, `time`, `source`, `topic` and `is_reprint`, which says whether an
    earlier one of its story has the same wording.
    """
    wanted = "story != 0" if stories is None else f"story IN {among(stories)}"
    found = view.columns(f"""SELECT doc, id, story, wording, time, source, topic FROM {view.documents}
        WHERE {wanted} ORDER BY time, version""")
    return found | {"is_reprint": ~are_first(found["wording"] + 2 * found["story"])}


def are_first(wordings: Array) -> Array:
    is_first: Array = wordings == 0
    is_first[np.unique(wordings, return_index=True)[1]] = True
    return is_first


def rank_stories(view: View, limit: int, order: StoryOrder, least: int) -> tuple[Array, int]:
    """The first stories with at least so many documents, and how many such there are."""
    # Mere copies come last among their size. Counting the wordings would take longer than all the rest.
    sizes = "count(*) DESC, min(wording) = max(wording)"
    first = f"{sizes}, max(time) DESC" if order == "size" else f"max(time) DESC, {sizes}"
    found = view.columns(f"""SELECT story, count(*) OVER () AS total FROM {view.documents} WHERE story != 0
        GROUP BY story HAVING count(*) >= {least:d} ORDER BY {first}, story LIMIT {limit:d}""")
    return found["story"], int(found["total"].max(initial=0))


def typical_documents(view: View, found: Columns) -> dict[int, list[int]]:
    """For each story among the columns of `stories_of`, its original documents, the most typical first.

    Those are the ones most similar to the others, and in a large story those whose titles agree most.
    Teasers come later. Of a very large story, only an even sample is ranked.
    """
    originals = np.flatnonzero(~found["is_reprint"])
    members = rows_by_story(found["story"][originals])
    samples = [own[:: -(-len(own) // _SAMPLE)] for own in members.values()]
    rows = originals[[row for sample in samples for row in sample]]
    groups = np.arange(len(samples)).repeat([len(sample) for sample in samples])
    words = profiles_of(view, found["doc"][rows])
    alone = np.arange(len(rows))
    # Of two articles, both are as typical, so the first stands.
    scores = (similarities(words, groups, words, groups) - similarities(words, alone, words, alone)).round(6)
    ranked = rows[np.lexsort((-scores, groups))]
    typical = {
        story: found["doc"][ranked[own]].tolist() for story, own in rows_by_story(found["story"][ranked]).items()
    }
    several = [docs for docs in typical.values() if len(docs) > 1]
    headings = headings_of(view, [doc for docs in several for doc in docs[:_MOST_TITLES]])
    for docs in several:
        if len(docs) < _LEAST_TITLES:
            docs.sort(key=lambda doc: is_teaser(headings[doc].title))
        else:
            places = rank_titles([headings[doc].title for doc in docs[:_MOST_TITLES]])
            docs[:_MOST_TITLES] = [docs[place] for place in places]
    return typical


def rows_by_story(stories: Array) -> dict[int, list[int]]:
    rows: dict[int, list[int]] = {}
    for row, story in enumerate(stories.tolist()):
        rows.setdefault(story, []).append(row)
    return rows


def profiles_of(view: View, docs: Array) -> Array:
    """The profiles of some documents that have stories, in the order given."""
    where = f"doc BETWEEN {docs.min(initial=2**62)} AND {docs.max(initial=0)}"
    sql = f"SELECT profile FROM (FROM documents WHERE {where}) JOIN places USING (doc) ORDER BY place"
    return read_profiles(view.columns(sql, places={"doc": docs, "place": np.arange(len(docs))})["profile"])


def headings_of(view: View, docs: Collection[int]) -> dict[int, Heading]:
    ordered = sorted(docs)
    return {
        doc: _heading(body)
        for start in range(0, len(ordered), _ROWS_AT_ONCE)
        for doc, body in read_bodies(view.transaction, ordered[start : start + _ROWS_AT_ONCE]).items()
    }


def results_of(view: View, docs: Iterable[int]) -> dict[int, bytes]:
    return read_results(view.transaction, docs)


def originals_of(view: View, docs: Array) -> dict[int, str]:
    """The id of the original of each of some documents that is a reprint, whatever the view selects."""
    if not len(docs):
        return {}
    rows = f"documents WHERE corpus = {view.corpus} AND wording != 0"
    sql = f"""WITH own AS MATERIALIZED (
            SELECT doc, wording FROM {rows} AND doc BETWEEN {docs.min()} AND {docs.max()} AND doc IN {among(docs)})
        SELECT doc, id FROM own JOIN (
            SELECT wording, arg_min(doc, (time, version)) AS original, arg_min(id, (time, version)) AS id
            FROM {rows} AND wording IN (SELECT wording FROM own) GROUP BY wording
        ) USING (wording) WHERE doc != original"""
    return dict(view.rows(sql))


def without_reprints(view: View) -> View:
    """Of each wording, only the earliest of the view's documents."""
    shared = f"SELECT wording FROM {view.documents} WHERE wording != 0 GROUP BY wording HAVING count(*) > 1"
    later = f"""SELECT doc FROM {view.documents} WHERE wording IN ({shared})
        QUALIFY row_number() OVER (PARTITION BY wording ORDER BY time, version) > 1"""
    return view.of(
        view.selection, view.columns(f"SELECT doc FROM {view.documents} ANTI JOIN ({later}) USING (doc)")["doc"]
    )


def count_reprints(view: View, docs: Array) -> dict[int, int]:
    """How many other documents of the view have the wording of each of some of them."""
    own = f"SELECT doc, wording FROM {view.documents} WHERE doc IN {among(docs)} AND wording != 0"
    sql = f"SELECT own.doc, count(*) - 1 FROM ({own}) AS own JOIN {view.documents} USING (wording) GROUP BY own.doc"
    return dict(view.rows(sql))


def story_columns(view: View, identity: int) -> tuple[int, int, int, int] | None:
    """The `doc`, `story`, `wording` and `time` of the corpus's document with an id."""
    sql = f"""SELECT doc, story, wording, time FROM documents WHERE corpus = {view.corpus}
        AND {identity} IN (identity, alias) ORDER BY identity != {identity}, version LIMIT 1"""
    return next(iter(view.rows(sql)), None)


def sharing_subjects(view: View, doc: int, story: int, wording: int, time: int, limit: int) -> Columns:
    """The `doc` and `time` of the documents that share most of one's keyphrases, names and story, but for its copies.

    A keyphrase or a name counts for more the rarer it is.
    """
    keys = {table: view.columns(f"SELECT key FROM {table} WHERE doc = {doc}")["key"] for table in _SUBJECT_TABLES}
    rows = " UNION ALL ".join(
        f"SELECT doc, key FROM {table} WHERE corpus = {view.corpus} AND key IN {among(own)}"
        for table, own in keys.items()
    )
    return view.columns(f"""
        WITH shared AS MATERIALIZED ({rows} UNION ALL
            SELECT doc, story FROM documents WHERE corpus = {view.corpus} AND story = {story})
        SELECT doc, time FROM {view.documents} JOIN (
            SELECT doc, sum(1 / ln(2 + uses)) AS weight
            FROM shared JOIN (SELECT key, count(*) AS uses FROM shared GROUP BY key) USING (key) GROUP BY doc
        ) USING (doc) WHERE wording NOT IN (0, {wording})
        ORDER BY round(weight, 6) DESC, abs(time - {time}), version LIMIT {limit:d}""")


def _heading(body: bytes) -> Heading:
    one = _decode_heading(unpack_json(body))
    one.text = "" if one.title else shorten(one.text[: 2 * _OPENING_LETTERS], _OPENING_LETTERS, placeholder="…")
    return one


_decode_heading = json.Decoder(Heading).decode
