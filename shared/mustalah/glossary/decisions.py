"""A terminologist's decisions. They change how a corpus is counted, never what is stored, so each can be undone."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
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
        entries = []
        for head in self.heads() if heads is None else sorted(heads):
            aliases = [self.spellings[key].text for key in self.members(head)[1:]]
            key = self.aliases.canonical(head) if self.aliases.touches(head) else head
            entries.append(
                GlossaryEntry(self.spellings[head].text, key, self.status(head), aliases, **self.details(head))
            )
        return entries

    def status(self, head: str) -> Status:
        if self.spellings[head].status == "rejected":
            return "rejected"
        return "approved" if self.is_approved(head) else "undecided"

    def is_approved(self, key: str) -> bool:
        """Whether a spelling or one merged into it is approved, leaving rejections aside."""
        own = self.spellings[key]
        heard = (alias for alias in self.children.get(key, ()) if "status" not in self.spellings[alias].overruled)
        return own.status == "approved" or own.was_approved or any(map(self.is_approved, heard))

    def details(self, key: str) -> dict[str, Any]:
        """A spelling's details, with the gaps filled from those merged into it. Equivalents add up."""
        values = {name: getattr(self.spellings[key], name) for name in DETAILS}
        for alias in self.children.get(key, ()):
            overruled = self.spellings[alias].overruled
            given = {name: value for name, value in self.details(alias).items() if name not in overruled}
            for tag, texts in given.pop("equivalents", {}).items():
                joined = [*dict.fromkeys([*values["equivalents"].get(tag, ()), *texts])]
                values["equivalents"] = values["equivalents"] | {tag: joined}
            if values["context"] and given.get("context"):
                given.pop("source", None)  # It is the source of another context.
            values |= {name: value for name, value in given.items() if not values[name]}
        return values

    def groups(self) -> list[list[str]]:
        """The written forms of each merged term, the preferred first."""
        return [[self.spellings[key].text for key in keys] for keys in self._merged()]

    @cached_property
    def aliases(self) -> Aliases:
        return Aliases([[reading for key in keys for reading in self.readings(key)] for keys in self._merged()])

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
    def children(self) -> dict[str, list[str]]:
        """The keys that are merged straight into each key, the earliest first."""
        children = defaultdict(list)
        for key, spelling in self.spellings.items():
            if spelling.into:
                children[spelling.into].append(key)
        return children

    @cached_property
    def keys_by_reading(self) -> dict[str, str]:
        known = {reading: key for key in self.spellings for reading in self.readings(key)}
        return known | {key: key for key in self.spellings}

    def find(self, text: str, key: str, but: str = "") -> str:
        """The key under which a text is filed, or else the key that was chosen for it.

        A phrase may be filed with another spelling of a merged word. Any such entry is found, `but` one.
        """
        known = self.keys_by_reading
        own = (known[reading] for reading in (key, *listed_keys(text)) if reading in known)
        respelled = (known[other] for other in self.aliases.variants(key) if known.get(other, but) != but)
        return next(chain(own, respelled), key)

    def heads(self) -> list[str]:
        """The keys of the preferred spellings."""
        return sorted(key for key, spelling in self.spellings.items() if not spelling.into)

    def members(self, key: str) -> list[str]:
        """A key, and then all that are merged into it."""
        return [key, *(member for alias in self.children.get(key, ()) for member in self.members(alias))]

    def head(self, key: str) -> str:
        while into := self.spellings[key].into:
            key = into
        return key

    def readings(self, key: str) -> tuple[str, ...]:
        return (key, *listed_keys(self.spellings[key].text))

    def _merged(self) -> list[list[str]]:
        return [self.members(head) for head in self.heads() if self.children.get(head)]
