"""Putting together what several rows say of a term, without losing what a person decided."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from mustalah.glossary.shapes import DETAILS, GlossaryEntry
from mustalah.text.letters import fold
from mustalah.text.tokens import clean_words

TEXTS = [name for name in DETAILS if name != "equivalents"]

_VOWELS = frozenset("\u064e\u064f\u0650\u0652")
_OTHER_MARKS = frozenset("\u0640\u064b\u064c\u064d\u0651\u0670")


def may_be_guessed(row: GlossaryEntry) -> bool:
    """Whether an undecided row came from extraction, so that nobody may have read its equivalents and definition."""
    return row.status == "undecided" and bool(row.key or row.context or row.source)


def is_untouched(row: GlossaryEntry) -> bool:
    return may_be_guessed(row) and not (row.aliases or row.subject or row.note)


def addition(row: GlossaryEntry, decided: GlossaryEntry) -> GlossaryEntry:
    """What an undecided row may add to a decided entry. A guess fills no gap, since the reviewer may have made it."""
    own = GlossaryEntry(row.text, row.key, aliases=row.aliases)
    for name in ("subject", "note") if may_be_guessed(row) else TEXTS:
        setattr(own, name, "" if getattr(decided, name) else getattr(row, name))
    if not may_be_guessed(row):
        known = set(map(_tag, decided.equivalents))
        own.equivalents = {tag: terms for tag, terms in row.equivalents.items() if _tag(tag) not in known}
    return own


def combined(earlier: GlossaryEntry, later: GlossaryEntry) -> GlossaryEntry:
    """One term of two files. A decided row counts before an undecided one, and otherwise the later."""
    if earlier.status != "undecided" and later.status == "undecided":
        earlier, later = later, earlier
    if earlier.status == "undecided" and later.status != "undecided":
        earlier = addition(earlier, later)
    return replace(
        later,
        aliases=list(dict.fromkeys(earlier.aliases + later.aliases)),
        equivalents=earlier.equivalents | later.equivalents,
        **{name: getattr(later, name) or getattr(earlier, name) for name in TEXTS},
    )


def contradict(one: GlossaryEntry, other: GlossaryEntry) -> bool:
    """Whether one would replace the decision, definition or equivalents of the other."""
    theirs = {_tag(tag): terms for tag, terms in other.equivalents.items()}
    return (
        {one.status, other.status} == {"approved", "rejected"}
        or len({one.definition, other.definition} - {""}) > 1
        or any(theirs.get(_tag(tag), terms) != terms for tag, terms in one.equivalents.items())
    )


def may_be_one_term(one: str, other: str) -> bool:
    """Whether two texts differ only as one term's spellings do: in hamzas, marks, or by being indefinite."""
    (words, articles, vowels), (other_words, other_articles, other_vowels) = _shape(one), _shape(other)
    return (
        words == other_words
        and (articles == other_articles or not any(articles) or not any(other_articles))
        and all(other_vowels.get(place, vowel) == vowel for place, vowel in vowels.items())
    )


def unapplied(rows: Sequence[GlossaryEntry], entries: Sequence[GlossaryEntry]) -> Iterator[str]:
    """The terms of the rows that say something which the entries that were made from them don't."""
    by_text = {_plain(text): entry for entry in entries for text in (entry.text, *entry.aliases)}
    for row in rows:
        entry = by_text.get(_plain(row.text))
        if entry is None or row.status not in ("undecided", entry.status) or not _says(entry) >= _says(row):
            yield row.text


def with_leftovers(rows: Sequence[GlossaryEntry], entries: Sequence[GlossaryEntry]) -> Iterator[str]:
    """The approved terms of a review sheet whose entries have a language or a definition where their rows have none."""
    by_text = {entry.text: entry for entry in entries}
    for row in rows:
        entry = by_text.get(row.text, row)
        has_more = len(entry.equivalents) > len(row.equivalents) or (entry.definition and not row.definition)
        if has_more and row.status == "approved" and row.key:
            yield row.text


def _says(entry: GlossaryEntry) -> set[tuple[str, str]]:
    texts = [(name, getattr(entry, name)) for name in ("definition", "subject", "note")]
    texts += [(_tag(tag), term) for tag, terms in entry.equivalents.items() for term in terms]
    texts += [("spelling", text) for text in (entry.text, *entry.aliases)]
    return {(name, _plain(line)) for name, text in texts for line in text.splitlines() if line.strip()}


def _plain(text: str) -> str:
    return " ".join(text.split())


def _tag(tag: str) -> str:
    return tag.strip().lower().replace("_", "-")


@lru_cache(maxsize=1024)
def _shape(text: str) -> tuple[list[str], list[bool], dict[tuple[int, int], str]]:
    """The folded words without their articles, which had one, and the vowels by word and distance from its end."""
    words = [fold(word) for word in clean_words(text)]
    vowels = {}
    for number, word in enumerate(text.split()):
        after = 0
        for letter in reversed(word):
            if letter not in _VOWELS:
                after += letter not in _OTHER_MARKS
            elif after:  # The last vowel is only the word's case.
                vowels[number, after] = letter
    return [word.removeprefix("ال") for word in words], [word.startswith("ال") for word in words], vowels
