"""From a tagged batch to its entities."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

import msgspec
import numpy as np

from mustalah.candidates.grouping import number_within
from mustalah.candidates.names import Names
from mustalah.columns import Array, Ints, Letters, owners
from mustalah.entities.grouping import Forms, find_heads, list_forms
from mustalah.entities.listed import ListedName, NameList
from mustalah.entities.logistic import log_odds
from mustalah.entities.mentions import NameMentions, lift_mentions, texts_of
from mustalah.entities.model import EntityModel
from mustalah.entities.network import TYPES
from mustalah.entities.salience import salience_columns
from mustalah.entities.things import Thing
from mustalah.entities.words import read_words
from mustalah.results import ENTITY_TYPES, Entity
from mustalah.tagging.protocol import Tagged
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_keys

_PREFIXES = [f"{kind}:" for kind in ENTITY_TYPES]
_LEAST_SALIENCE, _DECIMALS = 0.001, 3


class _Groups(NamedTuple):
    """Names that were judged to be one thing, in order of their fullest names."""

    of_forms: Ints
    heads: Array
    types: Array
    keys: list[str]
    countries: list[str | None]


class NameFinder:
    def __init__(self, model: EntityModel, listed: Sequence[ListedName] = ()) -> None:
        self.model = model
        self._listed = NameList(listed, model.respellings) if listed else None
        self.version = model.version + blake2b(msgspec.json.encode(listed), digest_size=6).hexdigest()
        self._is_keyed = np.array([thing.key is not None for thing in model.things.things])

    def find(self, tagged: Tagged) -> Names:
        mentions, letters = self.find_mentions(tagged)
        forms = list_forms(mentions, letters, len(tagged.documents), self.model.respellings, self.model.things)
        groups = self._group(mentions, forms, tagged.documents)
        # Groups with one key are one entity, such as a country's names when no pair joined them.
        keys = hash_keys(groups.keys)
        of_groups, bounds, leaders = number_within(keys, groups.heads.searchsorted(forms.bounds))
        entities, types = of_groups[groups.of_forms[forms.of_mentions]], groups.types[leaders]
        columns, is_in_body = salience_columns(tagged, mentions, entities, bounds, types, keys[leaders])
        chances = 0.5 + 0.5 * np.tanh(0.5 * log_odds(self.model.salience, columns).astype(np.float64))
        saliences = np.maximum(chances.round(_DECIMALS), _LEAST_SALIENCE) * is_in_body
        order = (2 * owners(bounds) - saliences).argsort(kind="stable")
        rows = np.empty(len(order), np.int32)
        rows[order] = np.arange(len(order))
        chosen = leaders[order]
        shown, listed = forms.leaders[groups.heads[chosen]], chosen.tolist()
        return Names(
            bounds, types[order].astype(np.uint8), keys[chosen], saliences[order],
            texts_of(letters, mentions.text_starts[shown], mentions.text_ends[shown]),
            [groups.keys[group] for group in listed], [groups.countries[group] for group in listed],
            rows[entities], mentions.firsts, mentions.lasts, mentions.fields, mentions.starts, mentions.ends,
        )  # fmt: skip

    def find_mentions(self, tagged: Tagged) -> tuple[NameMentions, Letters]:
        """Those of the titles and bodies, and of the boilerplate, in reading order."""
        mentions, letters = self._recognise(tagged)
        if not tagged.body or not tagged.body.left_out:
            return mentions, letters
        more, more_letters = self._recognise(tagged.body.left_out)
        more.firsts[:] = more.lasts[:] = -1
        more = more._replace(text_starts=more.text_starts + len(letters), text_ends=more.text_ends + len(letters))
        both = np.hstack([mentions, more])
        order = (both[0].astype(np.int64) << 32 | both[1]).argsort(kind="stable")
        return NameMentions(*both.take(order, axis=1)), np.append(letters, more_letters)

    def key_of(self, name: str, kind: int) -> str:
        """The key that a name has when it stands alone."""
        (key,) = self.model.respellings.key_texts([name])
        if self._listed and (number := self._listed.numbers_of(hash_keys([key]))[0]):
            key, kind = self._listed.keys[number], self._listed.types[number]
        return _PREFIXES[kind] + (self._thing_of(key, kind).key or key)

    def _thing_of(self, key: str, kind: int) -> Thing:
        return self.model.things.things[self.model.things.find(hash_keys([key]), np.array([kind])).item()]

    def _recognise(self, tagged: Tagged) -> tuple[NameMentions, Letters]:
        words = read_words(tagged)
        found = self.model.recogniser.find(tagged, words)
        if self._listed:
            found = self._listed.impose(tagged, words, found, self.model.recogniser.words)
        # A text with no Arabic word is in a language that the model doesn't know.
        documents = words.document_bounds.searchsorted(found.firsts, "right") - 1
        return lift_mentions(tagged.tokens, words, found.take(tagged.tokens.have_arabic()[documents]))

    def _group(self, mentions: NameMentions, forms: Forms, documents: Sequence[Document]) -> _Groups:
        hashes, size = forms.keys.hashes[forms.leaders], len(forms.leaders)
        listed = self._listed.numbers_of(hashes) if self._listed else np.zeros(size, np.int32)
        joined = find_heads(mentions, forms, self.model.joining, listed)
        is_head = joined == np.arange(size)
        heads, of_forms = np.flatnonzero(is_head), (is_head.cumsum(dtype=np.int32) - 1)[joined]
        # A fuller name says more about the type.
        votes = (forms.votes * (forms.fullness[:, None] >> 16)).ravel()
        cells = (of_forms[:, None] * TYPES + np.arange(TYPES)).ravel()
        types = np.bincount(cells, votes, len(heads) * TYPES).reshape(-1, TYPES).argmax(axis=1)
        keys = forms.keys.texts(forms.leaders[heads])
        countries: list[str | None] = [None] * len(heads)

        # The fullest of a group's known names gives its key.
        things = self.model.things.find(hashes, types[of_forms])
        known = np.flatnonzero(self._is_keyed[things])
        known = known[forms.fullness[known].argsort(kind="stable")]
        places, every = mentions.fields[forms.leaders[known]] >> 1, self.model.things.things
        for group, row, place in zip(of_forms[known].tolist(), things[known].tolist(), places.tolist(), strict=True):
            thing = every[row].meant_in(documents[place]) if every[row].namesake else every[row]
            keys[group], countries[group] = thing.key or keys[group], thing.country
        if self._listed:
            for group, number in zip(of_forms[listed > 0], listed[listed > 0], strict=True):
                key, kind = self._listed.keys[number], self._listed.types[number]
                thing = self._thing_of(key, kind)
                types[group], keys[group], countries[group] = kind, thing.key or key, thing.country
        typed = [_PREFIXES[kind] + key for kind, key in zip(types.tolist(), keys, strict=True)]
        return _Groups(of_forms, heads, types, typed, countries)


def list_entities(names: Names) -> list[list[Entity]]:
    """Each document's entities, as a result has them."""
    parts = 2 * names.entities + (~names.fields & 1)
    order = parts.argsort(kind="stable")
    spans = list(zip(names.starts[order].tolist(), names.ends[order].tolist(), strict=True))
    edges = [0, *np.bincount(parts, minlength=2 * len(names.texts)).cumsum().tolist()]
    lists = [spans[start:end] for start, end in pairwise(edges)]
    types = [ENTITY_TYPES[kind] for kind in names.types.tolist()]
    columns = names.texts, types, names.key_texts, names.saliences.tolist(), lists[::2], lists[1::2], names.countries
    entities = list(map(Entity, *columns))
    return [entities[start:end] for start, end in pairwise(names.entity_bounds.tolist())]
