"""Adds a corpus's merged spellings to a vocabulary's names."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from mustalah.text.tokens import clean_words
from mustalah.vocabulary.entries import Entry, Spellings
from mustalah.vocabulary.names import bare_words, without_qualifier

_MOST_RESPELLINGS = 64


def with_spellings(entries: Sequence[Entry], groups: Spellings) -> tuple[list[Entry], list[int]]:
    """The entries with a name for every spelling, and which of those each given entry became.

    Merging ترمب into ترامب lets دونالد ترمب name the entry دونالد ترامب. If both are entries, the preferred one stays.
    """
    members = [[(form, tuple(bare_words(form))) for form in group] for group in groups]
    by_words = {words: (rank, group) for group in members for rank, (_, words) in enumerate(group) if words}
    longest = max(map(len, by_words), default=0)

    def pieces(words: tuple[str, ...]) -> Iterator[tuple[int, int]]:
        spans = ((start, start + size) for start in range(len(words)) for size in range(longest, 0, -1))
        return ((start, end) for start, end in spans if end <= len(words) and words[start:end] in by_words)

    def respelled(name: str) -> dict[tuple[str, ...], str]:
        """Other spellings by their words."""
        words, written = tuple(bare_words(name)), clean_words(name)
        return {
            words[:start] + other + words[end:]: " ".join([*written[:start], form, *written[end:]])
            for start, end in pieces(words)
            for form, other in by_words[words[start:end]][1]
            if other and other != words[start:end]
        }

    def spelling_rank(number: int) -> int:
        words = tuple(bare_words(entries[number].label))
        return sum(by_words[words[start:end]][0] for start, end in pieces(words))

    owners = {tuple(bare_words(name)): number for number, entry in enumerate(entries) for name in entry.names}
    heads = list(range(len(entries)))

    def head(number: int) -> int:
        while heads[number] != number:
            number = heads[number]
        return number

    added: list[list[str]] = []
    for number, entry in enumerate(entries):
        others = {words: name for own in entry.names for words, name in respelled(without_qualifier(own)).items()}
        added.append(list(others.values())[:_MOST_RESPELLINGS])
        for rival in (owners[words] for words in others if words in owners):
            kept, dropped = sorted((head(number), head(rival)), key=lambda one: (spelling_rank(one), one))
            heads[dropped] = kept

    places = {number: place for place, number in enumerate(n for n in range(len(entries)) if heads[n] == n)}
    aliases: dict[int, list[str]] = {number: [] for number in places}
    for number, entry in enumerate(entries):
        aliases[head(number)] += entry.names + added[number]
    merged = [replace(entries[number], aliases=list(dict.fromkeys(names))) for number, names in aliases.items()]
    return merged, [places[head(number)] for number in range(len(entries))]
