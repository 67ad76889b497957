"""A terminologist's decisions. They change how a corpus is counted, never what is stored, so each can be undone."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from msgspec import Struct

from mustalah.glossary.aliases import Aliases
from mustalah.glossary.readings import listed_keys
from mustalah.glossary.shapes import DETAILS, GlossaryEntry, Status


class Spelling(Struct, omit_defaults=True):
    """One spelling of a term, with what was decided about it alone. It keeps that while merged `into` another key."""

    text: str
    status: Status = "undecided"
    definition: str = ""
    into: str = ""
    equivalents: dict[str, list[str]] = {}
    context: str = ""
    source: str = ""
    subject: str = ""
    note: str = ""
    was_approved: bool = False  # Before it was rejected.
    overruled: frozenset[str] = frozenset()  # The fields that were set for the merged term since this joined it.


class Glossary(Struct, dict=True):
    """Spellings by key, and the pairs of keys that the user has said are different terms."""

    spellings: dict[str, Spelling] = {}
    apart: set[tuple[str, str]] = set()
    alone: set[str] = set()  # Names that were split without having been merged, to be counted apart from their likes.
    fingerprint: str = ""  # The corpus's, when the keys were chosen.

    def entries(self, heads: Iterable[str] | None = None) -> list[GlossaryEntry]:
        """Every entry, or those with these preferred spellings."""
        entries, members = [], self.members()
        for head in sorted(members if heads is None else heads):
            aliases = [self.spellings[key].text for key in members[head][1:]]
            entries.append(GlossaryEntry(self.spellings[head].text, head, aliases=aliases, **self.combined(head)))
        return entries

    def combined(self, key: str) -> dict[str, Any]:
        """A spelling's status and details, with the gaps filled from those merged into it. Equivalents add up."""
        own = self.spellings[key]
        values = {name: getattr(own, name) for name in ("status", *DETAILS)}
        for alias in sorted(self.children.get(key, ())):
            given = {
                name: one for name, one in self.combined(alias).items() if name not in self.spellings[alias].overruled
            }
            if given.pop("status", None) == "approved" and own.status == "undecided":
                values["status"] = "approved"
            for tag, texts in given.pop("equivalents", {}).items():
                joined = [*dict.fromkeys([*values["equivalents"].get(tag, ()), *texts])]
                values["equivalents"] = values["equivalents"] | {tag: joined}
            if values["context"]:
                given.pop("source", None)  # It is the source of another context.
            values |= {name: value for name, value in given.items() if not values[name]}
        return values

    def groups(self) -> list[list[str]]:
        """The written forms of each merged term, the preferred first."""
        return [[self.spellings[key].text for key in keys] for _, keys in sorted(self.members().items()) if keys[1:]]

    @cached_property
    def aliases(self) -> Aliases:
        merged = (keys for keys in self.members().values() if len(keys) > 1)
        return Aliases([[reading for key in keys for reading in self.readings(key)] for keys in merged])

    @cached_property
    def labels(self) -> dict[str, str]:
        """The preferred spelling of each merged term, by key."""
        return {head: self.spellings[head].text for head in self.aliases.heads}

    @cached_property
    def rejected(self) -> list[str]:
        """The canonical keys to leave out of a corpus's lists."""
        heads = (key for key, spelling in self.spellings.items() if spelling.status == "rejected" and not spelling.into)
        return [self.aliases.canonical(reading) for head in heads for reading in self.readings(head)]

    @cached_property
    def children(self) -> dict[str, set[str]]:
        """The keys that are merged straight into each key."""
        children = defaultdict(set)
        for key, spelling in self.spellings.items():
            if spelling.into:
                children[spelling.into].add(key)
        return children

    @cached_property
    def keys_by_reading(self) -> dict[str, str]:
        known = {reading: key for key in self.spellings for reading in self.readings(key)}
        return known | {key: key for key in self.spellings}

    def find(self, text: str, key: str) -> str:
        """The key under which a text is filed, or else the key that was chosen for it."""
        known = self.keys_by_reading
        return next((known[reading] for reading in (key, *listed_keys(text)) if reading in known), key)

    def members(self) -> dict[str, list[str]]:
        """The keys of each entry, by the first of them, which is its preferred spelling's."""
        members = {key: [key] for key, spelling in self.spellings.items() if not spelling.into}
        for key, spelling in self.spellings.items():
            if spelling.into:
                members[self.head(key)].append(key)
        return members

    def head(self, key: str) -> str:
        while into := self.spellings[key].into:
            key = into
        return key

    def readings(self, key: str) -> tuple[str, ...]:
        return (key, *listed_keys(self.spellings[key].text))
