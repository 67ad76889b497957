"""The names of a batch."""

import numpy as np
from msgspec import Struct

from mustalah.columns import Array, Bytes, Hashes, Ints, ranges


class Names(Struct):
    """An entity is one named thing in one document; a mention is one place where the document names it."""

    entity_bounds: Ints  # Document `d` has the entities from `entity_bounds[d]` on, most salient first.
    types: Bytes  # Per entity: an index into ENTITY_TYPES.
    keys: Hashes  # Per entity: `hash_keys` of its key.
    saliences: Array  # Per entity. 0 for one that only boilerplate mentions.
    texts: list[str]  # Per entity: its fullest form.
    key_texts: list[str]
    countries: list[str | None]
    entities: Ints  # Per mention, in reading order: its entity's row.
    firsts: Ints  # Per mention: its first token, or -1 in boilerplate.
    lasts: Ints
    fields: Ints  # Per mention: its field (see `Tokens`), and its start and end there.
    starts: Ints
    ends: Ints

    def token_entities(self, tokens: int) -> Ints:
        """For each token, the entity that it is part of a mention of, or -1."""
        found, in_body = np.full(tokens, -1, np.int32), np.flatnonzero(self.firsts >= 0)
        places, mentions = ranges(self.firsts.take(in_body), self.lasts.take(in_body) + 1)
        found[places] = self.entities.take(in_body).take(mentions)
        return found
