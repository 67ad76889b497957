"""The words behind a hash. The store keeps no phrase as text: each is spelled from one place where it stands."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from mustalah.candidates.batch import ACCUSATIVE, NO_KEY_WORD, Candidates
from mustalah.columns import Array, Ints, ranges
from mustalah.store.bodies import restore
from mustalah.store.counts import KeyCounts
from mustalah.store.database import Columns, among
from mustalah.store.forms import WrittenForm
from mustalah.store.rollups import as_totals
from mustalah.store.rows import SPAN_BITS, SPOT_BITS
from mustalah.store.view import View
from mustalah.tagging.protocol import ARTICLE
from mustalah.text.letters import to_text

# A term lists its commonest forms: so many, and more until they make up this share of its occurrences.
_FIRST_FORMS, _LISTED_SHARE = 12, 0.99
_BATCH_BYTES = 200_000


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


def spell(view: View, forms: Columns, rows: Array) -> list[WrittenForm]:
    """The written forms in some rows of `KeyCounts.forms`."""
    keys, examples = forms["key"][rows], forms["example"][rows]
    ids = [(view.fingerprint, *pair) for pair in zip(keys.tolist(), forms["form"][rows].tolist(), strict=True)]
    found = view.forms.get(ids)

    def missing() -> Array:
        return np.array([row for row, spelling in enumerate(found) if spelling is None], np.int64)

    def fill(wanted: Array, examples: Array) -> None:
        for places in find_places(view, examples >> SPOT_BITS, examples & (1 << SPOT_BITS) - 1):
            spelled = dict(zip(wanted[places.rows].tolist(), _written_forms(places), strict=True))
            view.forms.add({ids[row]: form for row, form in spelled.items()})
            for row, form in spelled.items():
                found[row] = form

    if len(wanted := missing()):
        fill(wanted, examples[wanted])
    if len(wanted := missing()):
        # The rollup's example was in a document that has since gone.
        where = f"{view.counted} AND key IN (FROM wanted)"
        totals = " UNION ALL ".join(as_totals(f"{kind} WHERE {where}") for kind in ("phrases", "words"))
        sql = f"SELECT key, form, max(example) FROM ({totals}) GROUP BY ALL"
        living = {(key, form): example for key, form, example in view.rows(sql, wanted={"key": keys[wanted]})}
        fill(wanted, np.array([living[ids[row][1:]] for row in wanted]))
    return [spelling for spelling in found if spelling is not None]


def name_terms(view: View, counts: KeyCounts, wanted: Iterable[int]) -> dict[int, tuple[str, list[str]]]:
    """The display form and the written variants of some of the counted keys, by their rows.

    The display form is the one that most often stands as a whole phrase, since الدول العربية and دول عربية share a key.
    Of merged spellings, it is the preferred one.
    """
    terms = np.array(sorted(set(wanted)), np.int64)
    heads, labels = (view.renames.names, view.renames.labels) if view.renames else ({}, {})
    own_keys = [heads.get(key) for key in counts.keys[terms].tolist()]
    starts, running = counts.bounds[terms], np.concatenate(([0], counts.forms["frequency"].cumsum()))
    covering = running.searchsorted(running[starts] + _LISTED_SHARE * counts.total("frequency")[terms])
    rows, owners = ranges(starts, np.minimum(counts.bounds[terms + 1], np.maximum(starts + _FIRST_FORMS, covering)))
    texts: list[dict[str, tuple[bool, int, int]]] = [{} for _ in terms]
    variants: list[dict[str, int]] = [{} for _ in terms]
    totals = (counts.forms[name][rows].tolist() for name in ("wholes", "frequency"))
    for term, form, wholes, frequency in zip(owners.tolist(), spell(view, counts.forms, rows), *totals, strict=True):
        earlier = texts[term].get(form.text, (False, 0, 0))
        texts[term][form.text] = (form.key == own_keys[term], earlier[1] + wholes, earlier[2] + frequency)
        variants[term][form.verbatim] = variants[term].get(form.verbatim, 0) + frequency
    return {
        term: (
            labels.get(key or "")
            or max(counted, key=lambda text: (counted[text], len(text), _careful_letters(text), text)),
            sorted(written, key=lambda form: (-written[form], form)),
        )
        for term, key, counted, written in zip(terms.tolist(), own_keys, texts, variants, strict=True)
    }


def _careful_letters(text: str) -> int:
    """How many hamza seats, maddas and ta marbutas it has, which writers often simplify."""
    return sum(map(text.count, "أإآة"))


def _written_forms(places: Places) -> Iterator[WrittenForm]:
    batch, _, firsts, lasts = places
    tagged = batch.tagged
    letters, starts = to_text(tagged.tokens.letters), tagged.tokens.letter_bounds[firsts]
    tokens, _ = ranges(firsts, lasts + 1)
    is_word = batch.traits[tokens] & NO_KEY_WORD == 0
    lemmas, ends = tagged.lemmas[tokens[is_word]].tolist(), is_word.cumsum()[(lasts - firsts + 1).cumsum() - 1].tolist()
    inflected = replace(batch, traits=batch.traits & ~np.uint8(ACCUSATIVE))
    for text, verbatim, key, start, prefix, definite, begin, end in zip(
        batch.spell(firsts, lasts, as_keys=False),
        inflected.spell(firsts, lasts, as_keys=False),
        batch.spell(firsts, lasts, as_keys=True),
        starts.tolist(),
        tagged.stem_starts[firsts].tolist(),
        (tagged.clitics[firsts] & ARTICLE > 0).tolist(),
        [0, *ends[:-1]],
        ends,
        strict=True,
    ):
        written, verbatim = (letters[start : start + prefix] + form[2 * definite :] for form in (text, verbatim))
        yield WrittenForm(text, written, key, tuple(lemmas[begin:end]), verbatim)
