"""Which entry a name belongs to, and the rule that it belongs to one."""

import re
from collections.abc import Sequence
from hashlib import blake2b

from mustalah.errors import InputError
from mustalah.text.letters import fold
from mustalah.text.tokens import clean_words
from mustalah.vocabulary.entries import MAX_ENTRIES, MAX_ID_CHARACTERS, MAX_NAME_CHARACTERS, MAX_NAMES, Entry

_QUALIFIER = re.compile(r"(?<=\S)\s+\([^()]*\)\s*$")
# Twice, since folded ألعاب looks as if it had one already.
_ARTICLE = re.compile(r"^(?:ال){1,2}(?=..)")
_LISTED_FAULTS = 10


def name_key(name: str) -> str:
    """A name without what readers don't notice: vowel marks, hamza seats, punctuation and letter case."""
    return fold(" ".join(clean_words(name)))


def bare_words(name: str) -> list[str]:
    """A name's folded words, without their articles."""
    return [_ARTICLE.sub("", word) for word in name_key(name).split()]


def loose_key(name: str) -> str:
    """The same for الجيش and جيش, and for عبد الله and عبدالله."""
    return "".join(bare_words(name)).replace("عبدال", "عبد")


def without_qualifier(name: str) -> str:
    """What stands in a text: the brackets in عمان (الأردن) only tell two entries apart."""
    return _QUALIFIER.sub("", name)


def derived_id(name: str) -> str:
    return "t" + blake2b(name_key(name).encode(), digest_size=6).hexdigest()


class Directory:
    """Finds an entry by any of its names, exactly if it can and loosely otherwise, or by its id."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        numbered = [(name, number) for number, entry in enumerate(entries) for name in entry.names]
        self.entries = entries
        self.ids = {entry.id: number for number, entry in enumerate(entries)}
        self._exact = {name_key(name): number for name, number in reversed(numbered)}
        self._loose = {loose_key(name): number for name, number in reversed(numbered)}

    def named(self, name: str) -> int | None:
        number = self._exact.get(name_key(name))
        return self._loose.get(loose_key(name)) if number is None else number

    def find(self, id_or_name: str) -> int | None:
        return self.ids[id_or_name] if id_or_name in self.ids else self.named(id_or_name)

    def entry(self, id_or_name: str) -> Entry | None:
        number = self.find(id_or_name)
        return None if number is None else self.entries[number]


def checked(entries: Sequence[Entry], places: Sequence[str] | None = None, faults: Sequence[str] = ()) -> list[Entry]:
    """The entries without idle aliases, or an error that names the `places` at fault, after any earlier `faults`."""
    if len(entries) > MAX_ENTRIES or sum(1 + len(entry.aliases) for entry in entries) > MAX_NAMES:
        raise InputError(f"a vocabulary may have {MAX_ENTRIES:,} entries, with {MAX_NAMES:,} labels and aliases")
    places = places or [f"entry {number}" for number in range(1, len(entries) + 1)]
    found, sound = list(faults), []
    id_owners: dict[str, int] = {}
    name_owners: dict[str, int] = {}
    for number, (entry, place) in enumerate(zip(entries, places, strict=True)):
        if fault := _fault_of(entry):
            found.append(f"{place} {fault}")
            continue
        keys = {name: key for name in entry.names if (key := name_key(name))}
        shared = [
            (name, owner) for name, key in keys.items() if (owner := name_owners.setdefault(key, number)) != number
        ]
        # Where ids were made from the labels, the repeated label says it all.
        if (owner := id_owners.setdefault(entry.id, number)) != number and not (shared and _has_derived_id(entry)):
            found.append(f"{places[owner]} and {place} have the same id, {entry.id!r}")
        found += [f"{places[owner]} and {place} have the same label or alias, «{name}»" for name, owner in shared]
        sound.append(Entry(entry.id, entry.label, list(keys)[1:]))
    if found:
        more = [f"and {len(found) - _LISTED_FAULTS:,} more faults"] * (len(found) > _LISTED_FAULTS)
        raise InputError("; ".join(found[:_LISTED_FAULTS] + more))
    if not sound:
        raise InputError("the vocabulary has no entries")
    return sound


def _fault_of(entry: Entry) -> str | None:
    if max(map(len, entry.names)) > MAX_NAME_CHARACTERS:
        return f"has a label or alias of more than {MAX_NAME_CHARACTERS} characters"
    if not name_key(entry.label):
        return "has no label, or one without a letter or digit"
    if not 0 < len(entry.id) <= MAX_ID_CHARACTERS:
        return f"needs an id, of at most {MAX_ID_CHARACTERS} characters"
    return None


def _has_derived_id(entry: Entry) -> bool:
    return entry.id == derived_id(entry.label)
