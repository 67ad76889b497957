"""The vocabulary that an archive's tags make, with the spellings of one tag merged."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from mustalah.vocabulary.entries import MAX_ENTRIES, MAX_NAME_CHARACTERS, Entry
from mustalah.vocabulary.names import EntryIndex, bare_words, derived_id, loose_key, name_key

_VOWELS = re.compile("(?<=.)[اوي](?=.)")
# Transliterations seldom have these letters, and in Arabic words a vowel matters: محمد, محمود; تجارة, تجارية.
_NATIVE = re.compile("[حعصضطظقذثء]|[^ي]ه$")
_LEAST_CONSONANTS = 4
_CASE_ENDING = re.compile("(?<=...)ين$")
_MOST_RIVALS = 50


def learn_vocabulary(tag_lists: Sequence[Sequence[str]], earlier: Sequence[Entry] = (), least: int = 1) -> list[Entry]:
    """The tags of at least `least` articles, which come oldest first. An entry of `earlier` keeps its id."""
    uses = Counter(name for names in tag_lists for name in names if len(name) <= MAX_NAME_CHARACTERS)
    keys = {name: key for name in uses if (key := loose_key(name))}
    heads = _merge_spellings(keys, tag_lists)
    groups: dict[str, list[str]] = defaultdict(list)
    for name, key in keys.items():
        groups[heads[key]].append(name)
    ranked = sorted(groups.values(), key=lambda names: -sum(uses[name] for name in names))
    directory, taken, entries = EntryIndex(earlier), set(), []
    reserved = {entry.id for entry in earlier}
    for names in ranked[:MAX_ENTRIES]:
        if sum(uses[name] for name in names) < least:
            break
        label, *aliases = by_use = sorted(names, key=lambda name: -uses[name])
        known = [earlier[number].id for number in map(directory.named, by_use) if number is not None]
        # With no earlier model to ask, the first spelling ever used is what a growing archive doesn't change.
        new = derived_id(names[0])
        while new in reserved:
            new = derived_id(new)
        entry_id = next((one for one in known if one not in taken), new)
        taken.add(entry_id)
        distinct = {name_key(alias): alias for alias in reversed(aliases)}
        distinct.pop(name_key(label), None)
        entries.append(Entry(entry_id, " ".join(label.split()), list(distinct.values())[::-1]))
    return entries


def _merge_spellings(keys: dict[str, str], tag_lists: Sequence[Sequence[str]]) -> dict[str, str]:
    """Each key's group. Tags spelled alike must also be used alike: beside one same tag, and never together."""
    words = {key: bare_words(name) for name, key in keys.items()}
    alike: dict[str, list[str]] = defaultdict(list)
    for key, listed in words.items():
        alike[" ".join(_VOWELS.sub("", word) for word in listed)].append(key)
    pairs = [
        (one, other)
        for group in alike.values()
        for one, other in combinations(group[:_MOST_RIVALS], 2)
        if all(map(_is_same_word, words[one], words[other]))
    ]
    company: dict[str, set[str]] = {key: set() for pair in pairs for key in pair}
    for names in tag_lists:
        together = {keys[name] for name in names if name in keys}
        for key in together & company.keys():
            company[key] |= together - {key}
    heads = {key: key for key in words}

    def head(key: str) -> str:
        while heads[key] != key:
            key = heads[key]
        return key

    for one, other in pairs:
        if other not in company[one] and company[one] & company[other]:
            heads[head(other)] = head(one)
    return {key: head(key) for key in words}


def _is_same_word(one: str, other: str) -> bool:
    """Of words with the same consonants: a plural in two cases, or a foreign word with a vowel added or moved."""
    if _CASE_ENDING.sub("ون", one) == _CASE_ENDING.sub("ون", other):
        return True
    short, long = sorted((one, other), key=len)
    if _NATIVE.search(short) or len(_VOWELS.sub("", short)) < _LEAST_CONSONANTS:
        return False
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    swapped = long[:at] + long[at : at + 2][::-1] + long[at + 2 :]
    return short in (long[:at] + long[at + 1 :], swapped)
