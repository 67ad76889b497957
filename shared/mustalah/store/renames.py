"""Groups of keys that count as one, at the time of a question."""

from collections.abc import Mapping, Sequence

import numpy as np

from mustalah.columns import Array
from mustalah.store.commits import Kind
from mustalah.text.hashing import hash_keys


class Renames:
    """Groups of keys, each under the key that stands for it, its head. A group may have both words and phrases.

    `labels` gives the text to show for a head, where the user has chosen one.
    """

    def __init__(self, groups: Mapping[str, Sequence[str]], labels: Mapping[str, str] | None = None) -> None:
        members = [key for keys in groups.values() for key in keys]
        self.heads, self.keys, self.labels = signed_keys(list(groups)), signed_keys(members), labels or {}
        self.names: dict[int, str] = dict(zip(self.heads.tolist(), groups, strict=True))
        self.head_of = self.heads.repeat([len(keys) for keys in groups.values()])
        self.is_phrase = np.array([" " in key for key in members], np.bool_)


def signed_keys(keys: Sequence[str]) -> Array:
    """Keys as the store holds them."""
    return hash_keys(keys).view(np.int64)


def keys_by_kind(keys: Sequence[str]) -> dict[Kind, Array]:
    """The hashes of the phrases and of the words among some keys, each under its table if there are any."""
    hashes, is_phrase = signed_keys(keys), np.array([" " in key for key in keys], np.bool_)
    tables: dict[Kind, Array] = {"phrases": hashes[is_phrase], "words": hashes[~is_phrase]}
    return {kind: own for kind, own in tables.items() if len(own)}
