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
    wanted = "thing NOT IN (FROM unwanted)" + ("" if only is None else f" AND thing IN {among(only)}")
    typed = "true" if type is None else f"2 * count_if(type = {type:d}) > count(*)"
    # Counting distinct documents is slow, and only a thing of several keys can have two rows in one.
    joined = "SELECT thing FROM by_key UNION SELECT thing FROM by_form"
    sql = f"""SELECT thing, named - coalesce(repeats, 0) AS documents, frequency FROM (
            SELECT thing, count(*) AS named, sum(mentions)::BIGINT AS frequency FROM {_things(view)}
            WHERE {wanted} GROUP BY thing HAVING {typed}
        ) LEFT JOIN (
            SELECT thing, count(*) - count(DISTINCT doc) AS repeats FROM {_things(view)}
            WHERE {wanted} AND thing IN ({joined}) GROUP BY thing
        ) USING (thing) ORDER BY documents DESC, frequency DESC, thing LIMIT {limit:d}"""
    return view.columns(sql, **_tables(groups), unwanted={"thing": np.empty(0, np.int64) if but is None else but})


def thing_forms(view: View, groups: NameGroups, things: Array, limit: int) -> list[tuple[int, int, int, int]]:
    """The commonest forms of some things: the thing, the key, the form, and the latest document that has it."""
    sql = f"""SELECT thing, key, form, arg_max(doc, (time, identity))
        FROM {_things(view)} JOIN {view.documents} USING (doc)
        WHERE thing IN {among(things)} GROUP BY thing, key, form
        QUALIFY row_number() OVER (PARTITION BY thing ORDER BY key != thing, count(*) DESC, form) <= {limit:d}
        ORDER BY key != thing, count(*) DESC, form"""
    return view.rows(sql, **_tables(groups))


def mentions_of(view: View, groups: NameGroups, things: list[int]) -> Columns:
    """Each `doc` that names any of some things, with its `frequency` there."""
    sql = f"SELECT doc, sum(mentions)::BIGINT AS frequency FROM {_things(view)} WHERE thing IN {among(things)}"
    return view.columns(f"{sql} GROUP BY doc ORDER BY doc", **_tables(groups))


def _things(view: View) -> str:
    return f"""(SELECT doc, key, form, type, mentions, coalesce(by_form.thing, by_key.thing, key) AS thing
        FROM {view.occurrences("entities")} LEFT JOIN by_form USING (form) LEFT JOIN by_key USING (key))"""


def _tables(groups: NameGroups) -> dict[str, Columns]:
    return {"by_key": groups.keys, "by_form": groups.forms}
