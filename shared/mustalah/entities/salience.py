"""The signs that an entity is central to its document."""

import numpy as np

from mustalah.columns import Array, Bools, Hashes, Ints
from mustalah.compiled import strict_kernel
from mustalah.entities.logistic import combine, log_step
from mustalah.entities.mentions import NameMentions
from mustalah.tagging.protocol import Tagged

_FEATURES = 15
# What is gathered of each entity: its mentions outside boilerplate, and its first in the text, from 1.
_COUNT, _IN_TITLE, _FIRST = range(3)


def salience_rows(
    tagged: Tagged, mentions: NameMentions, entities: Ints, bounds: Ints, types: Array, keys: Hashes
) -> tuple[Hashes, Bools]:
    """Each entity's features, and whether it is mentioned outside boilerplate."""
    facts, rows = np.zeros((len(keys), 3), np.int32), np.empty((len(keys), _FEATURES), np.uint64)
    _describe(
        tagged.tokens.field_bounds, tagged.stems, mentions.fields, mentions.firsts, mentions.lasts, mentions.openers,
        entities, bounds, types, keys, facts, rows,
    )  # fmt: skip
    return rows, facts[:, _COUNT] > 0


@strict_kernel
def _describe(
    field_bounds: Ints, stems: Hashes, fields: Ints, firsts: Ints, lasts: Ints, openers: Ints, entities: Ints,
    bounds: Ints, types: Array, keys: Hashes, facts: Ints, rows: Hashes,
) -> None:  # fmt: skip
    for mention, entity in enumerate(entities):
        facts[entity, _COUNT] += firsts[mention] >= 0
        facts[entity, _IN_TITLE] |= ~fields[mention] & 1
        if firsts[mention] >= 0 and fields[mention] & 1 and not facts[entity, _FIRST]:
            facts[entity, _FIRST] = mention + 1
    for document in range(len(bounds) - 1):
        origin, text, end = field_bounds[2 * document], field_bounds[2 * document + 1], field_bounds[2 * document + 2]
        # Names that only boilerplate has must not change the others' salience.
        named = total = rank = 0
        for entity in range(bounds[document], bounds[document + 1]):
            named, total = named + (facts[entity, _COUNT] > 0), total + facts[entity, _COUNT]
        words, names = log_step(np.float64(end - origin), 1), log_step(np.float64(named), 2)
        for entity in range(bounds[document], bounds[document + 1]):
            mentions, in_title, first = facts[entity, _COUNT], facts[entity, _IN_TITLE], facts[entity, _FIRST] - 1
            place, length, opener, lead = 0, 0, 0, np.uint64(0)
            if first >= 0:
                place, length, opener = firsts[first] - text + 1, lasts[first] - firsts[first] + 1, openers[first]
                lead = stems[firsts[first] - 1] if place > 1 else lead
            count, position = log_step(np.float64(mentions), 2), log_step(np.float64(place), 1)
            kind, title = types[entity], combine(in_title, text > origin)
            values = (
                combine(kind, title),
                combine(kind, count),
                combine(count, title),
                combine(position, title),
                combine(position, kind),
                combine(count, words),
                combine(log_step(np.float64(rank), 1), title),
                combine(names, mentions > 1),
                combine(log_step(total / max(mentions, 1), 2), text > origin),
                combine(kind, min(length, 5)),
                combine(kind, opener),
                lead,
                combine(lead, mentions > 1),
                keys[entity],
                combine(keys[entity], mentions > 1, in_title),
            )
            for column in range(_FEATURES):
                rows[entity, column] = values[column]
            rank += mentions > 0
