"""Finding entries by their names, and checking a vocabulary."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from hashlib import blake2b

from mustalah.errors import InputError
from mustalah.readers.limits import OverLimitError
from mustalah.text.letters import fold
from mustalah.text.tokens import clean_words
from mustalah.vocabulary.entries import MAX_ENTRIES, MAX_ID_CHARACTERS, MAX_NAME_CHARACTERS, MAX_NAMES, Entry

_QUALIFIER = re.compile(r"(?<=\S)\s+\([^()]*\)\s*$")
# Twice, since folded ألعاب looks as if it had one already.
_ARTICLE = re.compile(r"^(?:ال){1,2}(?=..)")
_LISTED_FAULTS = 10
_MOST_PARENTS = 100


def name_key(name: str) -> str:
    """A name without vowel marks, hamza seats, punctuation and letter case."""
    return fold(" ".join(clean_words(name))) or "".join(one for one in name if unicodedata.category(one) == "Lo")


def spelling(name: str) -> str:
    """A name with the marks and hamza seats that tell عُمان from عمّان."""
    return unicodedata.normalize("NFC", " ".join(name.casefold().replace("ـ", "").split()))


def bare_words(name: str) -> list[str]:
    """A name's folded words, without their articles."""
    return [_ARTICLE.sub("", word) for word in name_key(name).split()]


def loose_key(name: str) -> str:
    """The same for الجيش and جيش, and for عبد الله and عبدالله."""
    return "".join(bare_words(name)).replace("عبدال", "عبد")


def without_qualifier(name: str) -> str:
    """The name without its final brackets, which in عمان (الأردن) only tell two entries apart."""
    return _QUALIFIER.sub("", name)


def derived_id(name: str, key: Callable[[str], str] = name_key) -> str:
    return "t" + blake2b(key(name).encode(), digest_size=6).hexdigest()


class AmbiguousTagError(InputError): ...


class EntryIndex:
    """Finds an entry by its id or any of its names: as spelled if it can, and ever more loosely otherwise."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.ids = {entry.id: number for number, entry in enumerate(entries)}
        self._indexes = [(key, _owners(entries, key)) for key in (spelling, name_key, loose_key)]

    def meanings(self, name: str) -> list[int]:
        """The entries that a name may stand for. Where it is a label, it doesn't stand for those that alias it."""
        return next((found for key, index in self._indexes if (found := index.get(key(name)))), [])

    def named(self, name: str) -> int | None:
        """The entry of a name that only one has."""
        meanings = self.meanings(name)
        return meanings[0] if len(meanings) == 1 else None

    def find(self, id_or_name: str) -> int | None:
        return self.ids[id_or_name] if id_or_name in self.ids else self.named(id_or_name)

    def entry(self, id_or_name: str) -> Entry | None:
        """Like `find`, but a name that several entries have is an error."""
        if (number := self.find(id_or_name)) is not None:
            return self.entries[number]
        if meanings := [self.entries[number] for number in self.meanings(id_or_name)[:_LISTED_FAULTS]]:
            choices = ", ".join(f"{entry.id} («{entry.label}»)" for entry in meanings)
            raise AmbiguousTagError(f"«{id_or_name}» names more than one tag, so give the id: {choices}")
        return None

    def unique_name(self, entry: Entry) -> str:
        """The label, or the id where the label would not find this entry again."""
        return entry.label if self.find(entry.label) == self.ids[entry.id] else entry.id


def _owners(entries: Sequence[Entry], key: Callable[[str], str]) -> dict[str, list[int]]:
    by_label: dict[str, list[int]] = defaultdict(list)
    by_alias: dict[str, list[int]] = defaultdict(list)
    for number, entry in enumerate(entries):
        by_label[key(entry.label)].append(number)
        for alias in set(map(key, entry.aliases)):
            by_alias[alias].append(number)
    return {**by_alias, **by_label}


def checked(entries: Sequence[Entry], places: Sequence[str] | None = None, faults: Sequence[str] = ()) -> list[Entry]:
    """The entries without repeated aliases, or an error that names the `places` at fault, after earlier `faults`."""
    if len(entries) > MAX_ENTRIES or sum(1 + len(entry.aliases) for entry in entries) > MAX_NAMES:
        raise OverLimitError(f"a vocabulary may have {MAX_ENTRIES:,} entries, with {MAX_NAMES:,} labels and aliases")
    places = places or [f"entry {number}" for number in range(1, len(entries) + 1)]
    found, sound = list(faults), []
    id_owners: dict[str, int] = {}
    for number, (entry, place) in enumerate(zip(entries, places, strict=True)):
        if fault := _fault_of(entry):
            found.append(f"{place} {fault}")
        elif (owner := id_owners.setdefault(entry.id, number)) != number:
            found.append(f"{places[owner]} and {place} have the same id, {entry.id!r}")
        else:
            aliases = [alias for alias in dict.fromkeys(entry.aliases) if alias != entry.label and name_key(alias)]
            broader = [parent for parent in dict.fromkeys(entry.broader) if parent != entry.id]
            sound.append(Entry(entry.id, entry.label, aliases, broader))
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
    if len(entry.broader) > _MOST_PARENTS or any(len(parent) > MAX_ID_CHARACTERS for parent in entry.broader):
        return f"may have {_MOST_PARENTS} broader entries, with ids of at most {MAX_ID_CHARACTERS} characters"
    return None
