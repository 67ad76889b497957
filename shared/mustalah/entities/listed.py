"""A user's own list of names, which are always recognised."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct

from mustalah.columns import Hashes, Ints, ranges
from mustalah.entities.keys import Respellings, written_tokens
from mustalah.entities.matching import Runs, match_names
from mustalah.entities.words import Words, WordTable
from mustalah.errors import InputError
from mustalah.key_index import KeyTable
from mustalah.readers import column_key, open_file, read_table
from mustalah.results import ENTITY_TYPES, PERSON, PLACE
from mustalah.tagging.protocol import ADP, Tagged
from mustalah.text.hashing import hash_keys, hash_words

MAX_NAME_CHARACTERS = 200

_TYPE_NAMES = (
    "person people per pers شخص أشخاص شخصية",
    "organisation organization org company منظمة مؤسسة جهة شركة",
    "place location loc gpe fac مكان موقع",
    "event eve حدث فعالية",
    "work product work_of_art عمل منتج",
)
_TYPES = {column_key(name): kind for kind, names in enumerate(_TYPE_NAMES) for name in names.split()}
_NAMES, _KINDS = ("name", "text", "label", "الاسم"), ("type", "kind", "النوع")
_ALIASES = ("aliases", "alias", "forms", "أسماء أخرى", "المرادفات")


class UnusableNameError(InputError): ...


class ListedName(Struct, frozen=True):
    """One thing's type, and the ways of naming it. The first gives its key."""

    type: str
    forms: list[str]


NamesLike = Path | str | Mapping[str, str] | Sequence[ListedName]


def type_number(name: str) -> int | None:
    """The index into ENTITY_TYPES of a type as people write it."""
    return _TYPES.get(column_key(name))


def checked_names(names: NamesLike) -> list[ListedName]:
    """The names of a table with the columns `name`, `type` and `aliases`, or of a mapping from name to type."""
    if isinstance(names, Path | str):
        return list(_read_names(names))
    given = [ListedName(kind, [name]) for name, kind in names.items()] if isinstance(names, Mapping) else names
    return [_checked(name.type, name.forms, "names") for name in given]


def _read_names(path: Path | str) -> Iterable[ListedName]:
    with open_file(path) as file:
        for row in read_table(file, str(path), _NAMES, _KINDS + _ALIASES):
            if row.error:
                raise UnusableNameError(f"{path}: row {row.number} {row.error}")
            cells = {column_key(column): str(cell).strip() for column, cell in row.cells.items()}
            name, kind, aliases = (
                next(filter(None, (cells.get(column_key(column)) for column in columns)), "")
                for columns in (_NAMES, _KINDS, _ALIASES)
            )
            others = filter(None, map(str.strip, re.split("[|;؛\n]", aliases)))
            yield _checked(kind, [name, *others], f"{path}: row {row.number}")


def _checked(kind: str, forms: Sequence[str], place: str) -> ListedName:
    for form in forms or [""]:
        if len(form) > MAX_NAME_CHARACTERS:
            raise UnusableNameError(f"{place}: «{form[:60]}…» is over {MAX_NAME_CHARACTERS} characters")
        if not re.search(r"[^\W_ـ]", form):
            raise UnusableNameError(f"{place}: the name «{form}» has no letter or digit")
    if (number := type_number(kind)) is None:
        fault = f"has the type «{kind}»" if kind else "has no type"
        raise UnusableNameError(f"{place}: «{forms[0]}» {fault}; choose from {', '.join(ENTITY_TYPES)}")
    return ListedName(ENTITY_TYPES[number], list(forms))


class NameList:
    """Checked names, ready to be found. Of two things with one name, the first has it."""

    def __init__(self, names: Sequence[ListedName], respellings: Respellings) -> None:
        forms = [form for name in names for form in name.forms]
        numbers = np.repeat(np.arange(1, len(names) + 1, dtype=np.int32), [len(name.forms) for name in names])
        self.types = np.array([0, *(ENTITY_TYPES.index(name.type) for name in names)], np.int32)
        self.keys = ["", *respellings.key_texts([name.forms[0] for name in names])]
        self._by_key = _first_values(hash_keys(respellings.key_texts(forms)), numbers)
        joined = ["".join(tokens) for tokens in written_tokens(forms)]
        # Every beginning, since a text may put its spaces elsewhere.
        beginnings = list({name[:end] for name in joined for end in range(1, len(name))})
        self._by_letters = _first_values(hash_words(joined + beginnings), np.pad(numbers, (0, len(beginnings))))

    def numbers_of(self, keys: Hashes) -> Ints:
        """For each key, the number of its listed thing from 1, or 0."""
        return self._by_key.look_up(keys)

    def impose(self, tagged: Tagged, words: Words, found: Runs, table: WordTable) -> Runs:
        """The listed names of a batch, and those of `found` that don't overlap them."""
        runs = match_names(
            self._by_letters.index, tagged.tokens, words, np.flatnonzero(words.tokens >= 0).astype(np.int32)
        )
        runs = runs._replace(values=self._by_letters.padded_values[runs.values])
        runs = runs.take(runs.values > 0)
        # A word that exists as it stands isn't cut to make a name of it: كمال has no مال. Nor is على the name علي.
        is_cut_anew = (runs.cuts != 0) & (runs.cuts != words.cuts[runs.firsts])
        is_other_word = is_cut_anew & (table.index.find(words.hashes[runs.firsts]) >= 0)
        is_other_word |= tagged.tags[words.tokens[runs.firsts]] == ADP
        runs = runs.take(~is_other_word | (runs.firsts < runs.lasts)).longest()
        runs = runs._replace(values=self.types[runs.values])
        if len(found.firsts):
            # A person's fuller name stays, and so does a body that is named after a listed place.
            outer = found.take(np.maximum(found.firsts.searchsorted(runs.firsts, "right") - 1, 0))
            is_inside = (outer.firsts <= runs.firsts) & (runs.lasts <= outer.lasts)
            is_inside &= outer.lasts - outer.firsts > runs.lasts - runs.firsts
            yields = np.where(
                runs.values == PLACE, outer.values != PLACE, (runs.values == PERSON) & (outer.values == PERSON)
            )
            runs = runs.take(~(is_inside & yields))
        is_taken = np.zeros(len(words.tokens), np.bool_)
        is_taken[ranges(runs.firsts, runs.lasts + 1)[0]] = True
        taken = is_taken.cumsum()
        both = Runs(*map(np.append, runs, found.take(taken[found.lasts] == taken[found.firsts - 1])))
        return both.take(both.firsts.argsort())


def _first_values(hashes: Hashes, values: Ints) -> KeyTable:
    keys, firsts = np.unique(hashes, return_index=True)
    return KeyTable(keys, values[firsts])
