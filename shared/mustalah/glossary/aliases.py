"""Keys that count as one, alone and inside longer phrases: with ترمب as ترامب, إدارة ترمب is إدارة ترامب."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

MAX_VARIANTS = 2_048


class Aliases:
    """Each group lists keys, and the first stands for them all."""

    def __init__(self, groups: Sequence[Sequence[str]] = ()) -> None:
        self.groups = groups
        self.heads = [group[0] for group in groups]
        self._groups: dict[str, list[str]] = {}
        self._longest = max((key.count(" ") + 1 for group in groups for key in group), default=0)
        for group in groups:
            self._join(group[0], group)
        # A merged phrase may hold a merged word.
        inner = [[variant for key in group for variant in _combine(self._cut(key, whole=False))] for group in groups]
        for head, variants in zip(self.heads, inner, strict=True):
            self._join(head, variants)
        self._longest = max((key.count(" ") + 1 for key in self._groups), default=0)
        self._starts = {key.partition(" ")[0] for key in self._groups}

    def __bool__(self) -> bool:
        return bool(self.heads)

    def touches(self, key: str) -> bool:
        """Whether a key is merged, or holds one that is."""
        return not self._starts.isdisjoint(key.split()) and any(len(choices) > 1 for choices in self._cut(key))

    def canonical(self, key: str) -> str:
        return " ".join(choices[0] for choices in self._cut(key))

    def variants(self, key: str) -> list[str]:
        """All the keys that count as this one, the canonical one first."""
        if not self.touches(key):
            return [key]
        canonical = self.canonical(key)
        others = (variant for variant in _combine(self._cut(key)) if self.canonical(variant) == canonical)
        return list(dict.fromkeys([canonical, key, *others]))

    def _join(self, head: str, keys: Sequence[str]) -> None:
        group = self._groups.setdefault(head, [head])
        for key in keys:
            if key not in self._groups:
                self._groups[key] = group
                group.append(key)

    def _cut(self, key: str, whole: bool = True) -> list[list[str]]:
        """What may stand for each stretch of a key. The longest merged run is taken first."""
        words, stretches, start = key.split(), [], 0
        longest = min(self._longest, len(words) - (not whole))
        while start < len(words):
            ends = range(min(start + longest, len(words)), start, -1)
            end = next((end for end in ends if " ".join(words[start:end]) in self._groups), None)
            stretches.append([words[start]] if end is None else self._groups[" ".join(words[start:end])])
            start = end or start + 1
        return stretches


def _combine(stretches: list[list[str]]) -> Iterator[str]:
    return map(" ".join, islice(product(*stretches), MAX_VARIANTS))
