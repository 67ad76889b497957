"""The names in each document, counted as things.

A row is one entity of one document: its `key`, the `form` that it is written in, its `type` and its `mentions`. A
person's full name also has the key that the `surname` would have alone. Which rows are one thing is decided when a
question is asked, by a `NameGroups`.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mustalah.candidates.names import Names
from mustalah.columns import Array, owners
from mustalah.lexicon.word_classes import NAME_LINKS
from mustalah.store.database import Columns
from mustalah.text.hashing import hash_keys, hash_words
from mustalah.text.letters import fold

_PERSON = "person:"
_ARTICLES_AND_GAPS = re.compile(r"[^\w\n]|ا(?<!\wا)ل(?=\w\w)")


class NameGroups(NamedTuple):
    """The `thing` of each `key` that isn't its own, and of each `form` that stands apart from its key."""

    keys: Columns
    forms: Columns


def name_forms(texts: Sequence[str]) -> Array:
    """A hash of each clean name as it is written, less its articles, hamzas, spaces and letter case."""
    lines = _ARTICLES_AND_GAPS.sub("", fold("\n".join(text.replace("\n", " ") for text in texts)))
    return hash_words(lines.split("\n")[: len(texts)]).view(np.int64)


def entity_rows(names: Names) -> Columns:
    """The rows of a batch, each with its `document`. Mentions in boilerplate aren't counted."""
    mentions = np.bincount(names.entities[names.firsts >= 0], minlength=len(names.keys)).astype(np.int32)
    surnames = [_surname(key) for key in names.key_texts.strings()]
    columns: Columns = {
        "document": owners(names.entity_bounds),
        "key": names.keys.view(np.int64),
        "form": name_forms(names.texts.strings()),
        "surname": hash_keys(surnames).view(np.int64) * np.array([*map(bool, surnames)], np.bool_),
        "type": names.types,
        "mentions": mentions,
    }
    return {name: column[mentions > 0] for name, column in columns.items()}


def _surname(key: str) -> str:
    """The key of a person's last name, unless that is a father's, as in محمد بن سلمان."""
    if not key.startswith(_PERSON):
        return ""
    *others, last = key.split()
    is_full = others and others[-1].removeprefix(_PERSON) not in NAME_LINKS
    return _PERSON + last if is_full else ""
