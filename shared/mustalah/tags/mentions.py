"""Finds where documents name a vocabulary's entries, and scores those mentions without a model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.candidates.matching import PhraseMatcher
from mustalah.columns import Array, Floats, owners
from mustalah.results import PERSON, PLACE
from mustalah.tagging.protocol import ARTICLE, NUM, are_names
from mustalah.tags.homonyms import Homonyms
from mustalah.tags.sparse import Sparse
from mustalah.vocabulary.names import without_qualifier

# A mention this many tokens into a document is half as prominent as its first word.
HALF_PLACE = 30

# Log-odds that editors choose an entry that they have no history with: a logistic regression on the
# labelled articles, rounded.
_UNTRAINED = {"prominence": 3.6, "earliness": -0.3, "is_name": 0.6, "is_phrase": 2.0, "as_written": 2.8}
_UNTRAINED_BIAS = -7.1
# These letters aren't cut into words, and the rest of such a name, perhaps a digit, would match alone.
_EAST_ASIAN = re.compile("[\u2e80-\ud7a3]")


@dataclass(frozen=True)
class Mentions:
    """A cell for each document and each entry that it names. `features` has a value for each cell."""

    prominence: Sparse
    features: dict[str, Array]
    shares: Array  # Below 1 where every mention is of a name that could as well mean another entry.

    def within(self, width: int) -> "Mentions":
        """Those of the first `width` entries."""
        every = self.prominence
        if width == every.width:
            return self
        kept = every.columns < width
        cells = Sparse.of_cells(every.rows[kept], every.columns[kept], every.values[kept], every.height, width)
        return Mentions(cells, {name: values[kept] for name, values in self.features.items()}, self.shares[kept])

    def untrained_log_odds(self) -> Floats:
        weighted = np.sum([weight * self.features[name] for name, weight in _UNTRAINED.items()], axis=0)
        return np.asarray(weighted + _UNTRAINED_BIAS, np.float32)


class MentionFinder:
    def __init__(self, names: Sequence[Sequence[str]], parents: Sequence[Sequence[int]] = ()) -> None:
        """`names` has the names of each entry, and `parents` the numbers of its broader entries."""
        written = ["" if _EAST_ASIAN.search(name) else without_qualifier(name) for listed in names for name in listed]
        self._matcher, self._width = PhraseMatcher(written), len(names)
        self._entries = owners(np.cumsum([0, *map(len, names)]))
        self._homonyms = Homonyms(written, self._entries.tolist(), parents)
        self._is_definite = np.array([name.startswith("ال") for name in written], np.bool_)

    def find(self, candidates: Candidates) -> Mentions:
        tagged, tokens = candidates.tagged, candidates.tagged.tokens
        names, firsts, lasts = self._matcher.find(candidates)
        # Folded, the name علي is the preposition على, and gold is "he went".
        nominal = (lasts > firsts) | (tagged.tags.take(firsts) <= NUM)
        names, firsts, lasts = names[nominal], firsts[nominal], lasts[nominal]
        shares = self._homonyms.shares(tagged, names, firsts, lasts)
        meant = shares > 0
        names, firsts, lasts, shares = names[meant], firsts[meant], lasts[meant], shares[meant]
        fields = tokens.field_bounds.searchsorted(firsts, "right") - 1
        cells = (fields >> 1) * self._width + self._entries.take(names)
        as_written = (tagged.clitics.take(firsts) & ARTICLE > 0) == self._is_definite.take(names)
        is_free = ~_is_nested(firsts, lasts)

        # Two names of one entry may match at one place, as ترامب and ترامب الابن do: the longer counts.
        order = np.lexsort((~as_written, ~is_free, cells * len(tokens) + firsts))
        order = order[np.diff(cells.take(order) * len(tokens) + firsts.take(order), prepend=-1) > 0]
        cells, fields, firsts, lasts = cells[order], fields[order], firsts[order], lasts[order]
        is_free, as_written, shares = is_free[order], as_written[order], shares[order]
        is_leader = np.diff(cells, prepend=-1) > 0
        leaders, groups = np.flatnonzero(is_leader), is_leader.cumsum() - 1
        places = firsts - tokens.field_bounds.take(fields & ~1)

        def total(values: Array | None) -> Array:
            return np.bincount(groups, values, len(leaders))

        count, prominence = total(None), total(is_free * HALF_PLACE / (HALF_PLACE + places))
        last_tags = tagged.tags.take(lasts.take(leaders))
        features = {
            "mentions": np.log1p(count),
            "free_mentions": np.log1p(total(is_free)),
            "prominence": np.sqrt(prominence),
            "earliness": 1 - np.log1p(places.take(leaders)).clip(max=8) / 8,
            "in_title": fields.take(leaders) & 1 == 0,
            "is_name": are_names(last_tags),
            "is_phrase": total(lasts > firsts) > 0,
            "as_written": total(as_written) / count,
            **_name_features(candidates, firsts, lasts, leaders),
        }
        rows, columns = np.divmod(cells.take(leaders), self._width)
        named = Sparse.of_cells(rows, columns, prominence.clip(max=1), len(tagged.documents), self._width)
        return Mentions(named, features, np.maximum.reduceat(shares, leaders))


def _name_features(candidates: Candidates, firsts: Array, lasts: Array, leaders: Array) -> dict[str, Array]:
    """What the document's own names say of each entry, whose matches start at `leaders`."""
    names = candidates.names
    assert names is not None
    # Before the first token and after the last, as in the last row of each column here, there is no entity.
    owner = np.append(names.token_entities(len(candidates.words)), -1)
    entities = owner.take(lasts)
    is_piece = (entities >= 0) & ((owner.take(firsts - 1) == entities) | (owner.take(lasts + 1) == entities))
    is_whole = (entities >= 0) & (owner.take(firsts) == entities) & ~is_piece
    size = len(names.types) + 1
    saliences, types = np.append(names.saliences, 0).take(entities), np.append(names.types, 255).take(entities)
    per_match = {
        "whole_name": is_whole,
        "name_salience": saliences * is_whole,
        "outer_name_salience": saliences * ~is_whole,
        "name_mentions": np.log1p(np.bincount(names.entities, minlength=size)).take(entities) * is_whole,
        "name_in_title": (np.bincount(names.entities, names.fields & 1 == 0, size) > 0).take(entities) & is_whole,
        "name_of_person": types == PERSON,
        "name_of_place": types == PLACE,
    }
    return {name: np.maximum.reduceat(values, leaders) for name, values in per_match.items()}


def _is_nested(firsts: Array, lasts: Array) -> Array:
    """Whether each match, of those in reading order, lies inside a longer one, as غزة does in قطاع غزة."""
    reach = np.maximum.accumulate(lasts)
    same_start, next_start = firsts.searchsorted(firsts), firsts.searchsorted(firsts, "right")
    earlier = np.append(-1, reach).take(same_start)
    return np.asarray((earlier >= lasts) | (reach.take(next_start - 1) > lasts))
