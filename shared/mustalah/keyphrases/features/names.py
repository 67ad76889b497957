"""How a phrase lies among the document's names, and how much the thing that it names matters there."""

import numpy as np

from mustalah.candidates.batch import IN_NAME, WHOLE_NAME
from mustalah.columns import Array, Ints
from mustalah.keyphrases.features.evidence import Evidence, Features, log1p
from mustalah.keyphrases.features.wording import sampled_occurrences
from mustalah.results import ENTITY_TYPES


def name_features(evidence: Evidence, phrases: Ints) -> Features:
    candidates, names = evidence.candidates, evidence.names
    rows, bounds, sizes = sampled_occurrences(candidates, phrases)
    flags, leaders = candidates.flags.take(rows), rows.take(bounds[:-1])
    first, last = candidates.firsts.take(leaders), candidates.lasts.take(leaders)
    things, at_head, at_tail = evidence.things.take(phrases), *map(evidence.token_things.take, (first, last))

    # Each of these has a row for each thing, and a last one for none.
    in_body = np.flatnonzero(names.firsts >= 0)
    mentioned, count = names.entities.take(in_body), len(names.types) + 1
    types, saliences = np.append(names.types, len(ENTITY_TYPES)), np.append(names.saliences, 0)
    mentions = log1p(np.bincount(mentioned, minlength=count))
    in_title = np.bincount(mentioned, names.fields.take(in_body) & 1 == 0, count) > 0
    widest = np.zeros(count, np.int32)
    np.maximum.at(widest, mentioned, (names.lasts - names.firsts).take(in_body))

    def share(flag: int) -> Array:
        return np.asarray(np.add.reduceat(flags & flag > 0, bounds[:-1], dtype=np.float32) / sizes)

    own_type, tail_type, is_plain = types.take(things), types.take(at_tail), things < 0
    return {
        **{f"named_{name}": own_type == number for number, name in enumerate(ENTITY_TYPES)},
        **{f"named_tail_{name}": is_plain & (tail_type == number) for number, name in enumerate(ENTITY_TYPES[:3])},
        "named_head": is_plain & (at_head >= 0),
        "named_whole": share(WHOLE_NAME),
        "named_piece": share(IN_NAME),
        "named_in_full": ~is_plain & (last - first >= widest.take(things)),
        "named_salience": saliences.take(things),
        "named_mentions": mentions.take(things),
        "named_in_headline": in_title.take(things),
        "named_inner_mentions": np.maximum(mentions.take(at_head), mentions.take(at_tail)) * is_plain,
    }
