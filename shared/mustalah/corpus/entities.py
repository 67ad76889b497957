"""A corpus's people, organisations, places, events and works, counted across its documents."""

import msgspec
import numpy as np
from msgspec.structs import replace

from mustalah.answers import CountedEntity
from mustalah.columns import Array
from mustalah.corpus.fuller_names import is_called, without_titles
from mustalah.errors import NotFoundError
from mustalah.glossary.decisions import Glossary
from mustalah.glossary.readings import MAX_TERM_CHARACTERS
from mustalah.results import ENTITY_TYPES, Entity, Result
from mustalah.search.matcher import compile_term
from mustalah.search.matches import StoredMatches
from mustalah.store import entity_counts
from mustalah.store.entities import NameGroups, name_forms
from mustalah.store.listing import document_results
from mustalah.store.selection import Matching, Selection
from mustalah.store.times import from_micros, to_micros
from mustalah.store.view import View
from mustalah.text.hashing import hash_keys
from mustalah.text.tokens import clean_words

# A lone surname counts as a full name if that has this share of the documents whose full names end in it.
_SURNAME_SHARE = 0.8
_MOST_FORMS, _LIKELY_BEARERS = 8, 20
# In the key of a spelling that the glossary keeps apart from its likes.
_APART = "="


class EntityNotFoundError(NotFoundError): ...


class CorpusEntities:
    """Which names are one thing in a corpus: by their keys, by a surname's bearer, and by the glossary."""

    def __init__(self, view: View, glossary: Glossary) -> None:
        self._view, self._aliases = view, glossary.aliases
        self._labels: dict[int, str] = {}
        bearers = entity_counts.surname_bearers(view, _SURNAME_SHARE)
        self._by_key: dict[int, int] = dict(zip(bearers["key"].tolist(), bearers["thing"].tolist(), strict=True))
        self._by_form: dict[int, int] = {}
        merged = glossary.groups()
        rejected = [one.text for one in glossary.spellings.values() if one.status == "rejected" and not one.into]
        apart = [text for pair in sorted(glossary.apart) for text in pair]
        texts = [*glossary.alone, *apart, *rejected, *(text for group in merged for text in group)]
        self._forms = dict(zip(texts, _typed_forms(texts).tolist(), strict=True))
        self._keys = entity_counts.keys_of_forms(view, np.array([*self._forms.values()], np.int64)) if texts else {}
        for text in glossary.alone:
            self._by_form[self._forms[text]] = self._forms[text]
        for pair in zip(apart[::2], apart[1::2], strict=True):
            if self._thing(pair[0]) == self._thing(pair[1]) is not None and len({*map(self._forms.get, pair)}) == 2:
                rarer = min((self._forms[text] for text in pair), key=lambda form: self._keys[form][1])
                self._by_form[rarer] = rarer
        for group in merged:
            self._merge(group)
        self._rejected = np.array([thing for text in rejected if (thing := self._thing(text)) is not None], np.int64)
        self._groups = NameGroups(_columns("key", self._by_key), _columns("form", self._by_form))

    def rank(self, view: View, top: int, type: str | None = None, *, compare: bool = True) -> list[CountedEntity]:
        """The things in most of a view's documents, but for those that the glossary rejects."""
        kind = None if type is None else ENTITY_TYPES.index(type)
        found = entity_counts.count_things(view, self._groups, top, but=self._rejected, type=kind)
        return self._counted(view, found, self._count_before(view, found["thing"]) if compare else None)

    def describe(self, view: View, thing: int | None) -> CountedEntity | None:
        """One thing, with no documents if only others of the corpus name it; or None if none does."""
        only, whole = np.array([] if thing is None else [thing], np.int64), view.of(Selection())
        found = entity_counts.count_things(view, self._groups, 1, only=only)
        if not len(found["thing"]):
            found = entity_counts.count_things(whole, self._groups, 1, only=only)
            found["documents"][:] = found["frequency"][:] = 0
        return next(iter(self._counted(whole, found, self._count_before(view, only))), None)

    def _counted(self, view: View, found: dict[str, Array], earlier: dict[int, int] | None) -> list[CountedEntity]:
        things, counts = found["thing"], zip(found["documents"].tolist(), found["frequency"].tolist(), strict=True)
        names = self._names(view, things)
        counted = []
        for thing, (documents, frequency) in zip(things.tolist(), counts, strict=True):
            first, texts = names[thing][0], [one.text for one in names[thing]]
            text, before = self._labels.get(thing, first.text), None if earlier is None else earlier.get(thing, 0)
            key = f"{first.type}:{_APART}{first.text}" if thing in self._by_form else first.key
            aliases = [other for other in dict.fromkeys(texts) if other != text]
            change = None if before is None else documents - before
            counted.append(
                CountedEntity(text, first.type, key, aliases, frequency, documents, before, change, first.country)
            )
        return counted

    def find(self, name: str) -> int | None:
        """The thing that a key or a name stands for, with or without a title. A key is taken at its word."""
        kind, _, text = name.partition(":")
        if kind in ENTITY_TYPES and text.strip() and not text.startswith(_APART):
            key = int(hash_keys([name]).view(np.int64)[0])
            return self._by_key.get(key, key)
        text = text if kind in ENTITY_TYPES else name
        if (thing := self.find_written(text)) is not None or not (short := without_titles(text)):
            return thing
        # الملك سلمان is whichever سلمان the documents that say so name.
        whole = self._view.of(Selection())
        found = StoredMatches(whole, [compile_term(text[:MAX_TERM_CHARACTERS], self._aliases)])
        docs = found.docs[found.rows()]
        for other in self.rank(naming(whole, docs), _LIKELY_BEARERS, compare=False):
            if 2 * other.documents > len(docs) and is_called(other, text):
                return self.find(other.key)
        return self.find_written(short)

    def find_written(self, text: str) -> int | None:
        """The thing that documents write in just this way."""
        self._forms[text] = int(_typed_forms([text])[0])
        self._keys |= entity_counts.keys_of_forms(self._view, np.array([self._forms[text]]))
        return self._thing(text)

    def mentions(self, view: View, thing: int | None) -> dict[str, Array]:
        return entity_counts.mentions_of(view, self._groups, [] if thing is None else [thing])

    def _thing(self, text: str) -> int | None:
        if (form := self._forms[text]) not in self._keys:
            return None
        return self._by_form.get(form) or self._by_key.get(self._keys[form][0], self._keys[form][0])

    def _merge(self, texts: list[str]) -> None:
        things = [thing for text in texts if (thing := self._thing(text)) is not None]
        if things:
            self._by_key |= dict.fromkeys(things, things[0])
            for table in (self._by_key, self._by_form):
                table.update({member: things[0] for member, thing in table.items() if thing in things})
            self._labels[things[0]] = texts[0]

    def _count_before(self, view: View, things: Array) -> dict[int, int] | None:
        since, until = view.selection.since, view.selection.until
        if since is None or until is None:
            return None
        start, end = to_micros(since), to_micros(until)
        before = view.of(replace(view.selection, since=from_micros(2 * start - end - 1), until=from_micros(start - 1)))
        found = entity_counts.count_things(before, self._groups, len(things), only=things)
        return dict(zip(found["thing"].tolist(), found["documents"].tolist(), strict=True))

    def _names(self, view: View, things: Array) -> dict[int, list[Entity]]:
        """Each thing as its documents' results write it, the commonest form of its own key first."""
        forms = entity_counts.thing_forms(view, self._groups, things, _MOST_FORMS)
        written: dict[int, dict[tuple[int, int], Entity]] = {}
        for doc, result in document_results(view, {doc for *_, doc in forms}).items():
            entities = msgspec.json.decode(result, type=Result).entities or []
            keys = hash_keys([one.key for one in entities]).view(np.int64).tolist()
            pairs = zip(keys, name_forms([one.text for one in entities]).tolist(), strict=True)
            written[doc] = dict(zip(pairs, entities, strict=True))
        names: dict[int, list[Entity]] = {}
        for thing, key, form, doc in forms:
            names.setdefault(thing, []).append(written[doc][key, form])
        return names


def naming(view: View, docs: Array) -> View:
    """A view narrowed to some documents, in a way that lasts when its other filters change."""
    if matching := view.selection.matching:
        docs = np.intersect1d(docs, matching.docs)
    return view.of(replace(view.selection, matching=Matching(docs)))


def _typed_forms(texts: list[str]) -> Array:
    return name_forms([" ".join(clean_words(text)) for text in texts])


def _columns(name: str, things: dict[int, int]) -> dict[str, Array]:
    return {name: np.array([*things], np.int64), "thing": np.array([*things.values()], np.int64)}
