"""From a tagged batch to its entities."""

from collections.abc import Sequence
from hashlib import blake2b

import msgspec
import numpy as np

from mustalah.candidates.grouping import number_within
from mustalah.candidates.names import Names
from mustalah.columns import Ints, Letters, owners
from mustalah.entities.grouping import Forms, Groups, group_forms, list_forms
from mustalah.entities.listed import ListedName, NameList
from mustalah.entities.logistic import log_odds
from mustalah.entities.mentions import NameMentions, lift_mentions
from mustalah.entities.model import EntityModel
from mustalah.entities.salience import salience_rows
from mustalah.entities.things import Thing
from mustalah.entities.words import read_words
from mustalah.results import ENTITY_TYPES, Entity
from mustalah.tagging.protocol import Tagged
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_keys
from mustalah.text.json_lists import JsonLists, RowSpans
from mustalah.text.texts import Texts, join_texts

_PREFIXES = [f"{kind}:" for kind in ENTITY_TYPES]
_TYPE_TEXTS, _PREFIX_TEXTS = Texts.of(ENTITY_TYPES), Texts.of(_PREFIXES)
_LEAST_SALIENCE, _DECIMALS = 0.001, 3


class NameFinder:
    def __init__(self, model: EntityModel, listed: Sequence[ListedName] = ()) -> None:
        self.model = model
        self._listed = NameList(listed, model.respellings) if listed else None
        self.version = model.version + blake2b(msgspec.json.encode(listed), digest_size=6).hexdigest()

    def find(self, tagged: Tagged) -> Names:
        mentions, letters = self.find_mentions(tagged)
        forms = list_forms(mentions, letters, len(tagged.documents), self.model.respellings, self.model.things)
        listed = self._listed.numbers_of(forms.hashes) if self._listed else np.zeros(len(forms.hashes), np.int32)
        groups = group_forms(mentions, forms, self.model.joining, listed)
        key_texts, countries = self._identify(forms, groups, listed, tagged.documents)
        # Groups with one key are one entity, such as a country's names when no pair joined them.
        keys = hash_keys(key_texts)
        of_groups, bounds, leaders = number_within(keys, groups.bounds)
        entities = of_groups.take(groups.of_forms.take(forms.of_mentions))
        types, keys = groups.types.take(leaders).astype(np.uint8), keys.take(leaders)
        rows, is_in_body = salience_rows(tagged, mentions, entities, bounds, types, keys)
        chances = 0.5 + 0.5 * np.tanh(0.5 * log_odds(self.model.salience, rows).astype(np.float64))
        saliences = np.maximum(chances.round(_DECIMALS), _LEAST_SALIENCE) * is_in_body
        order = (2 * owners(bounds) - saliences).argsort(kind="stable")
        chosen = leaders.take(order)
        shown = forms.leaders.take(groups.heads.take(chosen))
        return Names(
            bounds, types.take(order), keys.take(order), saliences.take(order),
            mentions.texts(letters).take(shown), key_texts.take(chosen), countries.take(chosen),
            order.argsort().astype(np.int32).take(entities),
            mentions.firsts, mentions.lasts, mentions.fields, mentions.starts, mentions.ends,
        )  # fmt: skip

    def find_mentions(self, tagged: Tagged) -> tuple[NameMentions, Letters]:
        """Those of the titles and bodies, and of the boilerplate, in reading order."""
        mentions, letters = self._recognise(tagged)
        if not tagged.body or not tagged.body.left_out:
            return mentions, letters
        more, more_letters = self._recognise(tagged.body.left_out)
        if not len(more_letters):
            return mentions, letters
        more.firsts[:] = more.lasts[:] = -1
        more = more._replace(text_starts=more.text_starts + len(letters), text_ends=more.text_ends + len(letters))
        both = np.concatenate((mentions, more), axis=1)
        order = (both[0].astype(np.int64) << 32 | both[1]).argsort(kind="stable")
        return NameMentions(*both.take(order, axis=1)), np.concatenate((letters, more_letters))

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
        if np.count_nonzero(has_arabic := tagged.tokens.have_arabic()) < len(has_arabic):
            found = found.take(has_arabic[words.document_bounds.searchsorted(found.firsts, "right") - 1])
        return lift_mentions(tagged.tokens, words, found)

    def _identify(
        self, forms: Forms, groups: Groups, listed: Ints, documents: Sequence[Document]
    ) -> tuple[Texts, Texts]:
        """Each group's key and country. A listed name also sets its group's type."""
        things = self.model.things.find(forms.hashes, groups.types.take(groups.of_forms))
        # The fullest of a group's known names is written last, and gives its key.
        (known,) = self.model.things.is_keyed.take(things).nonzero()
        known, rows = known.take(forms.fullness.take(known).argsort(kind="stable")), np.zeros_like(groups.heads)
        rows.put(groups.of_forms.take(known), things.take(known))
        usual, countries = self.model.things.describe(rows, documents, owners(groups.bounds))
        own = forms.keys.texts.take(forms.leaders.take(groups.heads))
        own.ends = np.where(usual.ends > usual.starts, own.starts, own.ends)
        keys = join_texts(_PREFIX_TEXTS.take(groups.types), usual, own)
        if not self._listed:
            return keys, countries
        written, places = keys.strings(), countries.strings()
        for group, number in zip(groups.of_forms[listed > 0], listed[listed > 0], strict=True):
            key, kind = self._listed.keys[number], self._listed.types[number]
            thing = self._thing_of(key, kind)
            groups.types[group], places[group] = kind, thing.country or ""
            written[group] = _PREFIXES[kind] + (thing.key or key)
        return Texts.of(written), Texts.of(places)


def list_entities(names: Names) -> JsonLists[Entity]:
    """Each document's entities, as a result has them."""
    order, bounds = names.entities.argsort(kind="stable"), np.zeros(len(names.types) + 1, np.int32)
    np.bincount(names.entities, minlength=len(names.types)).cumsum(out=bounds[1:])
    spans = RowSpans(bounds, names.fields.take(order), names.starts.take(order), names.ends.take(order))
    texts = names.texts, _TYPE_TEXTS.take(names.types), names.key_texts, names.countries
    return JsonLists(Entity, names.entity_bounds, texts, names.saliences, spans)
