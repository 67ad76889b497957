"""How a phrase lies among the document's names, and how much the thing that it names matters there."""

import numpy as np

from mustalah.candidates.batch import IN_NAME, WHOLE_NAME
from mustalah.columns import Array, Bytes, Floats, Ints
from mustalah.compiled import strict_kernel
from mustalah.keyphrases.features import column
from mustalah.keyphrases.features.evidence import Evidence, Shortlist, log_count
from mustalah.results import ENTITY_TYPES, PLACE

_TYPES = len(ENTITY_TYPES)
# What is gathered of each entity. The type is counted from 1.
_MENTIONS, _IN_TITLE, _WIDEST, _TYPE = range(4)


def add_names(evidence: Evidence, shortlist: Shortlist) -> None:
    names = evidence.names
    _describe(
        names.entities, names.firsts, names.lasts, names.fields, names.types, names.saliences, evidence.things,
        evidence.token_things, evidence.candidates.flags, shortlist.phrases, shortlist.firsts, shortlist.lasts,
        shortlist.sampled, shortlist.sampled_bounds, np.zeros((len(names.types) + 1, 4), np.int32), shortlist.rows,
    )  # fmt: skip


@strict_kernel
def _describe(
    entities: Ints, name_firsts: Ints, name_lasts: Ints, fields: Ints, types: Bytes, saliences: Array, things: Ints,
    token_things: Ints, flags: Bytes, phrases: Ints, firsts: Ints, lasts: Ints, sampled: Ints, bounds: Ints,
    facts: Ints, rows: Floats,
) -> None:  # fmt: skip
    """The first row of `facts` stands for no entity."""
    for mention, entity in enumerate(entities):
        facts[entity + 1, _TYPE] = types[entity] + 1
        if name_firsts[mention] >= 0:
            facts[entity + 1, _MENTIONS] += 1
            facts[entity + 1, _IN_TITLE] |= ~fields[mention] & 1
            facts[entity + 1, _WIDEST] = max(facts[entity + 1, _WIDEST], name_lasts[mention] - name_firsts[mention])
    for row, phrase in enumerate(phrases):
        own, head, tail = things[phrase] + 1, token_things[firsts[row]] + 1, token_things[lasts[row]] + 1
        whole = pieces = 0
        for at in range(bounds[row], bounds[row + 1]):
            whole, pieces = whole + (flags[sampled[at]] & WHOLE_NAME > 0), pieces + (flags[sampled[at]] & IN_NAME > 0)
        for kind in range(_TYPES):
            rows[row, column.named_person + kind] = facts[own, _TYPE] == kind + 1
        for kind in range(PLACE + 1):
            rows[row, column.named_tail_person + kind] = (own == 0) & (facts[tail, _TYPE] == kind + 1)
        size, inner = np.float32(bounds[row + 1] - bounds[row]), max(facts[head, _MENTIONS], facts[tail, _MENTIONS])
        rows[row, column.named_head] = (own == 0) & (head > 0)
        rows[row, column.named_whole] = np.float32(whole) / size
        rows[row, column.named_piece] = np.float32(pieces) / size
        rows[row, column.named_in_full] = (own > 0) & (lasts[row] - firsts[row] >= facts[own, _WIDEST])
        rows[row, column.named_salience] = saliences[own - 1] if own else 0.0
        rows[row, column.named_mentions] = log_count(facts[own, _MENTIONS] + 1)
        rows[row, column.named_in_headline] = facts[own, _IN_TITLE]
        rows[row, column.named_inner_mentions] = log_count(inner * (own == 0) + 1)
