"""The names of a batch."""

import numpy as np
from msgspec import Struct

from mustalah.columns import Array, Bytes, Hashes, Ints
from mustalah.compiled import strict_kernel
from mustalah.text.texts import Texts


class Names(Struct):
    """An entity is one named thing in one document; a mention is one place where the document names it."""

    entity_bounds: Ints  # Document `d` has the entities from `entity_bounds[d]` on, most salient first.
    types: Bytes  # Per entity: an index into ENTITY_TYPES.
    keys: Hashes  # Per entity: `hash_keys` of its key.
    saliences: Array  # Per entity. 0 for one that only boilerplate mentions.
    texts: Texts  # Per entity: its fullest form.
    key_texts: Texts
    countries: Texts  # Empty where there is none.
    entities: Ints  # Per mention, in reading order: its entity's row.
    firsts: Ints  # Per mention: its first token, or -1 in boilerplate.
    lasts: Ints
    fields: Ints  # Per mention: its field (see `Tokens`), and its start and end there.
    starts: Ints
    ends: Ints

    def token_entities(self, tokens: int) -> Ints:
        """For each token, the entity that it is part of a mention of, or -1."""
        found = np.full(tokens, -1, np.int32)
        _mark_tokens(self.entities, self.firsts, self.lasts, found)
        return found


@strict_kernel
def _mark_tokens(entities: Ints, firsts: Ints, lasts: Ints, found: Ints) -> None:
    for mention in range(len(entities)):
        for token in range(max(firsts[mention], 0), lasts[mention] + 1):
            found[token] = entities[mention]
