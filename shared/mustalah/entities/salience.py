"""The signs that an entity is central to its document."""

import numpy as np

from mustalah.columns import Array, Bools, Hashes, Ints, owners
from mustalah.entities.logistic import Columns, combine, steps
from mustalah.entities.mentions import NameMentions
from mustalah.tagging.protocol import Tagged


def salience_columns(
    tagged: Tagged, mentions: NameMentions, entities: Ints, bounds: Ints, types: Array, keys: Hashes
) -> tuple[Columns, Bools]:
    """Each entity's features, and whether it is mentioned outside boilerplate."""
    size, documents, fields = len(types), owners(bounds), tagged.tokens.field_bounds
    is_body, is_title = mentions.firsts >= 0, mentions.fields & 1 == 0
    counts, in_title = np.bincount(entities[is_body], minlength=size), np.zeros(size, np.bool_)
    in_title[entities[is_title]] = True
    # Backwards, so that an entity's first mention is the last to be written.
    text = np.flatnonzero(is_body & ~is_title)[::-1]
    positions, ranks, lengths, before = np.zeros((4, size), np.int32)
    positions[entities[text]] = mentions.firsts[text] - fields[mentions.fields[text]] + 1
    lengths[entities[text]] = mentions.lasts[text] - mentions.firsts[text] + 1
    before[entities[text]] = mentions.openers[text]
    leads = np.zeros(size, np.uint64)
    leads[entities[text]] = np.where(positions[entities[text]] > 1, tagged.stems[mentions.firsts[text] - 1], 0)
    # Names that only boilerplate has must not change the others' salience.
    named = np.append(0, np.cumsum(counts > 0))
    ranks[:] = named[:-1] - named[bounds[documents]]
    totals = np.bincount(documents, counts, len(bounds))[documents]
    has_title = (fields[1::2] > fields[:-1:2])[documents]
    words = np.diff(fields[::2])[documents]
    count, position, title = steps(counts, 2), steps(positions), combine(in_title, has_title)
    columns = [
        combine(types, title),
        combine(types, count),
        combine(count, title),
        combine(position, title),
        combine(position, types),
        combine(count, steps(words)),
        combine(steps(ranks), title),
        combine(steps(np.diff(named[bounds]), 2)[documents], counts > 1),
        combine(steps(totals / np.maximum(counts, 1), 2), has_title),
        combine(types, np.minimum(lengths, 5)),
        combine(types, before),
        leads,
        combine(leads, counts > 1),
        keys,
        combine(keys, counts > 1, in_title),
    ]
    return columns, counts > 0
