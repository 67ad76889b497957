"""The words behind a hash. The store keeps no phrase as text: each is spelled from one place where it stands."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mustalah.candidates.batch import HYPHEN, Candidates
from mustalah.columns import Array, Ints, ranges
from mustalah.store.bodies import restore
from mustalah.store.counts import Tally
from mustalah.store.database import Columns, among
from mustalah.store.rollups import as_totals
from mustalah.store.rows import SPAN_BITS, SPOT_BITS
from mustalah.store.view import View
from mustalah.tagging.protocol import ARTICLE
from mustalah.text.letters import to_text

MAX_VARIANTS = 12

_BATCH_BYTES = 200_000
_MOST_REMEMBERED = 100_000
_remembered: dict[tuple[str, int, int], "Spelling"] = {}


class Spelling(NamedTuple):
    """One written form. `text` is `written` without leading clitics; `lemmas` are those of `token_lemmas`."""

    text: str
    written: str
    key: str
    lemmas: tuple[int, ...]


class Places(NamedTuple):
    """Some occurrences in a batch of restored documents. `rows` says which of those asked for they are."""

    batch: Candidates
    rows: Array
    firsts: Ints
    lasts: Ints


def find_places(view: View, docs: Array, spots: Array) -> Iterator[Places]:
    """Restore the documents that occurrences stand in, a batch at a time. Those that are gone are left out."""
    stored = view.columns(f"SELECT doc, body, analysis FROM bodies WHERE doc IN {among(np.unique(docs))}")
    order = stored["doc"].argsort()
    sizes = np.cumsum([len(body) for body in stored["body"][order]], dtype=np.int64)
    for part in np.split(order, np.flatnonzero(np.diff(sizes // _BATCH_BYTES)) + 1) if len(order) else ():
        batch = restore(stored["body"][part].tolist(), stored["analysis"][part].tolist())
        rows = np.flatnonzero(np.isin(docs, stored["doc"][part]))
        starts = batch.tagged.tokens.document_bounds[stored["doc"][part].searchsorted(docs[rows])]
        firsts = (starts + (spots[rows] >> SPAN_BITS)).astype(np.int32)
        yield Places(batch, rows, firsts, (firsts + (spots[rows] & (1 << SPAN_BITS) - 1)).astype(np.int32))


def spell(view: View, forms: Columns, rows: Array) -> list[Spelling]:
    """The spelling of some rows of a tally's forms."""
    keys, examples = forms["key"][rows], forms["example"][rows]
    names = [(view.fingerprint, *pair) for pair in zip(keys.tolist(), forms["form"][rows].tolist(), strict=True)]
    found = [_remembered.get(name) for name in names]

    def missing() -> Array:
        return np.array([row for row, spelling in enumerate(found) if spelling is None], np.int64)

    def fill(wanted: Array, examples: Array) -> None:
        for places in find_places(view, examples >> SPOT_BITS, examples & (1 << SPOT_BITS) - 1):
            for row, spelling in zip(wanted[places.rows].tolist(), _spellings(places), strict=True):
                found[row] = _remembered[names[row]] = spelling

    if len(_remembered) > _MOST_REMEMBERED:
        _remembered.clear()
    if len(wanted := missing()):
        fill(wanted, examples[wanted])
    if len(wanted := missing()):
        # The rollup's example was in a document that has since gone.
        where = f"corpus = {view.corpus} AND key IN (FROM wanted)"
        totals = " UNION ALL ".join(as_totals(f"{kind} WHERE {where}") for kind in ("phrases", "words"))
        sql = f"SELECT key, form, max(example) FROM ({totals}) GROUP BY ALL"
        living = {(key, form): example for key, form, example in view.rows(sql, wanted={"key": keys[wanted]})}
        fill(wanted, np.array([living[names[row][1:]] for row in wanted]))
    return [spelling for spelling in found if spelling is not None]


def name_terms(view: View, tally: Tally, terms: Array) -> list[tuple[str, list[str]]]:
    """The display form and the written variants of some of a tally's keys.

    The display form is the one that most often stands as a whole phrase, since الدول العربية and دول عربية share a key.
    Of merged spellings, it is the preferred one.
    """
    heads = view.renames.names if view.renames else {}
    own_keys = [heads.get(key) for key in tally.keys[terms].tolist()]
    starts = tally.bounds[terms]
    rows, owners = ranges(starts, np.minimum(tally.bounds[terms + 1], starts + 2 * MAX_VARIANTS))
    texts: list[dict[str, tuple[bool, int, int]]] = [{} for _ in terms]
    variants: list[dict[str, int]] = [{} for _ in terms]
    counts = (tally.forms[name][rows].tolist() for name in ("wholes", "frequency"))
    for term, form, wholes, frequency in zip(owners.tolist(), spell(view, tally.forms, rows), *counts, strict=True):
        earlier = texts[term].get(form.text, (False, 0, 0))
        texts[term][form.text] = (form.key == own_keys[term], earlier[1] + wholes, earlier[2] + frequency)
        variants[term][form.written] = variants[term].get(form.written, 0) + frequency
    return [
        (
            view.glossary.labels.get(key or "")
            or max(counted, key=lambda text: (counted[text], len(text), _care(text), text)),
            sorted(written, key=lambda form: (-written[form], form))[:MAX_VARIANTS],
        )
        for key, counted, written in zip(own_keys, texts, variants, strict=True)
    ]


def _care(text: str) -> int:
    """How many of the letters that hurried writers simplify it has."""
    return sum(map(text.count, "أإآة"))


def _spellings(places: Places) -> Iterator[Spelling]:
    batch, _, firsts, lasts = places
    tagged = batch.tagged
    letters, starts = to_text(tagged.tokens.letters), tagged.tokens.letter_bounds[firsts]
    tokens, _ = ranges(firsts, lasts + 1)
    is_word = batch.traits[tokens] & HYPHEN == 0
    lemmas, ends = tagged.lemmas[tokens[is_word]].tolist(), is_word.cumsum()[(lasts - firsts + 1).cumsum() - 1].tolist()
    for text, key, start, prefix, definite, begin, end in zip(
        batch.spell(firsts, lasts, as_keys=False),
        batch.spell(firsts, lasts, as_keys=True),
        starts.tolist(),
        tagged.stem_starts[firsts].tolist(),
        (tagged.clitics[firsts] & ARTICLE > 0).tolist(),
        [0, *ends[:-1]],
        ends,
        strict=True,
    ):
        yield Spelling(text, letters[start : start + prefix] + text[2 * definite :], key, tuple(lemmas[begin:end]))
