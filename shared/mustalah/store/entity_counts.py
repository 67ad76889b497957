"""Counting the things that a view's documents name."""

from datetime import timedelta

import numpy as np

from mustalah.columns import Array
from mustalah.results import ENTITY_TYPES
from mustalah.store.database import Columns, among
from mustalah.store.entities import NameGroups
from mustalah.store.selection import Selection
from mustalah.store.times import MICROSECOND, from_micros, to_micros
from mustalah.store.view import View

LARGE_CORPUS = 200_000
_SPARE_THINGS = 50
_WEEK = timedelta(weeks=1) // MICROSECOND


def surname_bearers(view: View, share: float) -> Columns:
    """Each surname that stands alone somewhere (`key`), with the full name that has a share of its uses (`thing`).

    The whole corpus decides. In a large one, a view's own time and the week before it do, so that less is read.
    """
    since, until, read = view.selection.since, view.selection.until, view.of(Selection())
    if since is not None and read.size[0] > LARGE_CORPUS:
        read = view.of(Selection(since=from_micros(to_micros(since) - _WEEK), until=until))
    people = read.occurrences("entities", f"type = {ENTITY_TYPES.index('person')}")
    return read.columns(f"""
        WITH counted AS MATERIALIZED (SELECT surname, key, count(*) AS uses FROM {people} GROUP BY ALL)
        SELECT surname AS key, arg_max(key, uses) AS thing FROM counted
        WHERE surname IN (SELECT key FROM counted WHERE surname = 0)
        GROUP BY surname HAVING max(uses) >= {share:f} * sum(uses)""")


def keys_of_forms(view: View, forms: Array) -> dict[int, tuple[int, int]]:
    """The commonest key of each form in the whole corpus, and the form's documents."""
    found = view.rows(f"""SELECT form, arg_max(key, (uses, key)), sum(uses) FROM (
        SELECT form, key, count(*) AS uses FROM entities WHERE {view.counted} AND form IN {among(forms)}
        GROUP BY ALL) GROUP BY form""")
    return {form: (key, documents) for form, key, documents in found}


def count_things(
    view: View,
    groups: NameGroups,
    limit: int,
    *,
    only: Array | None = None,
    but: Array | None = None,
    type: int | None = None,
) -> Columns:
    """The things in most documents, with their `documents` and `frequency`."""
    unwanted = {"thing": np.empty(0, np.int64) if but is None else but}
    typed = "true" if type is None else f"2 * count_if(type = {type:d}) > count(*)"
    sql = f"""SELECT thing, count(*) AS documents, sum(mentions)::BIGINT AS frequency FROM {_things(view, groups, only)}
        WHERE thing NOT IN (FROM unwanted) GROUP BY thing HAVING {typed}
        ORDER BY documents DESC, frequency DESC, thing"""
    # Counting distinct documents is slow, so rows are counted first, and the things with most are then corrected.
    size = limit + _SPARE_THINGS
    while True:
        found = view.columns(f"{sql} LIMIT {size:d}", **_tables(groups), unwanted=unwanted)
        documents = found["documents"] - _count_repeats(view, groups, found["thing"])
        best = np.lexsort((found["thing"], -found["frequency"], -documents))[:limit]
        # Nothing further down can pass the best, if they still stand before the last that was read.
        if len(documents) < size or (documents[best] > found["documents"][-1]).all():
            return {"thing": found["thing"][best], "documents": documents[best], "frequency": found["frequency"][best]}
        size *= 16


def _count_repeats(view: View, groups: NameGroups, things: Array) -> Array:
    """How many of each thing's rows are not its first in a document. Only a thing of several keys has any."""
    joined = things[np.isin(things, groups.keys["thing"]) | np.isin(things, groups.forms["thing"])]
    sql = f"SELECT thing, count(*) - count(DISTINCT doc) FROM {_things(view, groups, joined)} GROUP BY thing"
    repeats = dict(view.rows(sql, **_tables(groups))) if len(joined) else {}
    return np.array([repeats.get(thing, 0) for thing in things.tolist()], np.int64)


def thing_forms(view: View, groups: NameGroups, things: Array, limit: int) -> list[tuple[int, int, int, int]]:
    """The commonest forms of some things: the thing, the key, the form, and the latest document that has it."""
    sql = f"""SELECT thing, key, form, arg_max(doc, (time, identity))
        FROM {_things(view, groups, things)} JOIN {view.documents} USING (doc) GROUP BY thing, key, form
        QUALIFY row_number() OVER (PARTITION BY thing ORDER BY key != thing, count(*) DESC, form) <= {limit:d}
        ORDER BY key != thing, count(*) DESC, form"""
    return view.rows(sql, **_tables(groups))


def mentions_of(view: View, groups: NameGroups, things: list[int]) -> Columns:
    """Each `doc` that names any of some things, with its `frequency` there."""
    sql = f"SELECT doc, sum(mentions)::BIGINT AS frequency FROM {_things(view, groups, np.array(things, np.int64))}"
    return view.columns(f"{sql} GROUP BY doc ORDER BY doc", **_tables(groups))


def _things(view: View, groups: NameGroups, only: Array | None = None) -> str:
    """SQL for the rows of all things, or of some. Those are first picked by key and form, which spares the joins."""
    thing, picked, wanted = "coalesce(by_form.thing, by_key.thing, key)", "true", "true"
    if only is not None:
        keys = np.union1d(only, groups.keys["key"][np.isin(groups.keys["thing"], only)])
        forms = groups.forms["form"][np.isin(groups.forms["thing"], only)]
        picked = f"(key IN {among(keys)} OR form IN {among(forms)})" if len(forms) else f"key IN {among(keys)}"
        wanted = f"{thing} IN {among(only)}"
    return f"""(SELECT doc, key, form, type, mentions, {thing} AS thing
        FROM {view.occurrences("entities", picked)} LEFT JOIN by_form USING (form) LEFT JOIN by_key USING (key)
        WHERE {wanted})"""


def _tables(groups: NameGroups) -> dict[str, Columns]:
    return {"by_key": groups.keys, "by_form": groups.forms}
