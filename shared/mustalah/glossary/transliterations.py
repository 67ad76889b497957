"""How alike two words sound, by the ways in which Arabic writers differ over foreign names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from operator import mul

# Letters that stand for one foreign sound, and how likely a difference of one for the other is to mean nothing.
_SWAPS = {
    "غج": 0.95, "غق": 0.7, "جق": 0.7, "غك": 0.7, "جك": 0.6, "قك": 0.6, "غگ": 1, "جگ": 1, "كگ": 1, "فڤ": 1, "بپ": 1,
    "تط": 0.7, "تث": 0.7, "سص": 0.6, "سز": 0.7, "دذ": 0.6, "شچ": 1, "جچ": 1, "اه": 0.6, "اي": 0.4, "او": 0.4, "وي": 0.4,
}  # fmt: skip
# Letters that one writer has and another leaves out.
_OPTIONAL = {"ا": 0.8, "و": 0.7, "ي": 0.7, "ء": 0.5, "ت": 0.6, " ": 1}
_SOUNDS = str.maketrans("جقكگڤپطثصزذچ", "غغغغفبتتسسدش", "اويء ")
_ENDING = re.compile("ه$")
_LIKENESS = {pair: likeness for letters, likeness in _SWAPS.items() for pair in (letters, letters[::-1])}
_MOST_PER_SOUND = 30
# Only Arabic names have these, and in those every letter counts: حسن is not حسين.
_NATIVE, _NATIVE_DOUBT = frozenset("حعضظ"), 0.3


def find_alike(words: Sequence[str], least: float) -> Iterator[tuple[int, int, float]]:
    """The places of each two folded words that are at least that alike. List the commonest first."""
    sounds = defaultdict(list)
    for place, word in enumerate(words):
        sounds[_ENDING.sub("", word).replace("تش", "ش").translate(_SOUNDS)].append(place)
    for places in sounds.values():
        for first, second in combinations(places[:_MOST_PER_SOUND], 2):
            if (alike := likeness(words[first], words[second])) >= least:
                yield first, second, alike


def likeness(first: str, second: str) -> float:
    """From 0 to 1: the product over the differences of the cheapest way to turn one into the other."""
    omissions = [_omission(second, place) for place in range(len(second))]
    above = list(accumulate(omissions, mul, initial=1.0))
    for row, letter in enumerate(first):
        omitted = _omission(first, row)
        current = [above[0] * omitted]
        for column, other in enumerate(second):
            swapped = 1 if letter == other else _LIKENESS.get(letter + other, 0)
            kept = above[column] * swapped
            current.append(max(kept, above[column + 1] * omitted, current[column] * omissions[column]))
        if not any(current):
            return 0
        above = current
    is_respelled = first.replace(" ", "") != second.replace(" ", "")
    return above[-1] * (_NATIVE_DOUBT if is_respelled and not _NATIVE.isdisjoint(first) else 1)


def _omission(word: str, place: int) -> float:
    """The likeness that is left if a letter is omitted: none at either end, where it is a clitic or an ending."""
    if place in (0, len(word) - 1) or (word[place] == "ت" and word[place + 1] != "ش"):
        return 0
    return _OPTIONAL.get(word[place], 0)
