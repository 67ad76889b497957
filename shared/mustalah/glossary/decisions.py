"""A terminologist's decisions. They change how a corpus is counted, never what is stored, so each can be undone."""

from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from mustalah.errors import InputError
from mustalah.glossary.aliases import Aliases
from mustalah.glossary.readings import listed_keys
from mustalah.glossary.shapes import MAX_TERMS, Decision, GlossaryEntry, Status
from mustalah.text.letters import fold
from mustalah.text.tokens import clean_words

MAX_SPELLINGS = 100

_STATUSES: dict[str, Status] = {"approve": "approved", "reject": "rejected", "reset": "undecided"}


class Spelling(Struct, omit_defaults=True):
    """One spelling of a term. While it is merged `into` another key, its status and definition have no effect."""

    text: str
    status: Status = "undecided"
    definition: str = ""
    into: str = ""


class Glossary(Struct, dict=True):
    """Spellings by key, and the pairs of keys that the user has said are different terms."""

    spellings: dict[str, Spelling] = {}
    apart: set[tuple[str, str]] = set()
    alone: set[str] = set()  # Names that were split without having been merged, to be counted apart from their likes.
    fingerprint: str = ""  # The corpus's, when the keys were chosen.

    def entries(self) -> list[GlossaryEntry]:
        entries = []
        for head, keys in sorted(self._members().items()):
            own, aliases = self.spellings[head], [self.spellings[key].text for key in keys[1:]]
            entries.append(GlossaryEntry(own.text, head, own.status, aliases, own.definition))
        return entries

    def groups(self) -> list[list[str]]:
        """The written forms of each merged term, the preferred first."""
        return [[entry.text, *entry.aliases] for entry in self.entries() if entry.aliases]

    @cached_property
    def aliases(self) -> Aliases:
        merged = (keys for keys in self._members().values() if len(keys) > 1)
        return Aliases([[reading for key in keys for reading in self._readings(key)] for keys in merged])

    @cached_property
    def labels(self) -> dict[str, str]:
        """The preferred spelling of each merged term, by key."""
        return {head: self.spellings[head].text for head in self.aliases.heads}

    @cached_property
    def rejected(self) -> list[str]:
        """The canonical keys to leave out of a corpus's lists."""
        heads = (key for key, spelling in self.spellings.items() if spelling.status == "rejected" and not spelling.into)
        return [self.aliases.canonical(reading) for head in heads for reading in self._readings(head)]

    def decide(self, decision: Decision, keys: Mapping[str, str]) -> list[GlossaryEntry]:
        """Apply a decision, given the key of each of its texts. Returns the entries that it concerns."""
        action, into = decision.action, decision.into
        if (into is None) == (action in ("merge", "dismiss")):
            raise InputError(
                f"{action} needs into, the preferred spelling" if into is None else f"{action} takes no into"
            )
        if decision.definition is not None and (action != "approve" or len(decision.terms) > 1):
            raise InputError("a definition goes with approving one term")
        known = {reading: key for key in self.spellings for reading in self._readings(key)}
        known |= {key: key for key in self.spellings}

        def find(text: str) -> str:
            key = next((known[reading] for reading in (keys[text], *listed_keys(text)) if reading in known), keys[text])
            known.setdefault(key, key)
            self.spellings.setdefault(key, Spelling(_headword(text, key)))
            return key

        target = "" if into is None else find(into)
        touched = [find(text) for text in decision.terms]
        for text, key in zip(decision.terms, touched, strict=True):
            self._apply(decision, text, key, target)
        heads = {self._head(key) for key in touched}
        answer = [entry for entry in self.entries() if entry.key in heads]
        self._prune_and_check_limits()
        return answer

    def _apply(self, decision: Decision, text: str, key: str, target: str) -> None:
        if key == target:
            raise InputError(f"{text!r} and {decision.into!r} are one term already: they have the key {key!r}")
        if decision.action in ("merge", "reset"):
            self.alone.discard(self.spellings[key].text)
        if decision.action == "merge":
            self._merge(key, target)
        elif decision.action == "dismiss":
            self.apart.add((min(key, target), max(key, target)))
        elif decision.action == "split":
            self._split(key)
        else:
            head = self.spellings[self._head(key)]
            head.status = _STATUSES[decision.action]
            head.definition = head.definition if decision.definition is None else decision.definition.strip()
            if decision.action == "approve" and head is self.spellings[key]:
                head.text = _headword(text, key)

    def _merge(self, key: str, target: str) -> None:
        if self._head(target) == key:
            # The other way round from before: the alias becomes the preferred spelling, of the same entry.
            old, new = self.spellings[key], self.spellings[target]
            new.into, new.status, new.definition = "", old.status, old.definition
            old.status, old.definition = "undecided", ""
            for spelling in self.spellings.values():
                spelling.into = target if spelling.into == key else spelling.into
        self.spellings[key].into = self._head(target)

    def _split(self, key: str) -> None:
        """Undo the merge of an alias, or every merge into a preferred spelling."""
        own = self.spellings[key]
        merged = [own] if own.into else [other for other in self.spellings.values() if other.into == key]
        for spelling in merged:
            spelling.into = ""
        if not merged:
            self.alone.add(own.text)

    def _prune_and_check_limits(self) -> None:
        members = self._members()
        for head, keys in members.items():
            own = self.spellings[head]
            if len(keys) > MAX_SPELLINGS:
                raise InputError(f"{own.text!r} would have {len(keys):,} spellings; the limit is {MAX_SPELLINGS}")
            if len(keys) == 1 and own == Spelling(own.text):
                del self.spellings[head]
        if (size := max(len(self.spellings), len(self.apart), len(self.alone))) > MAX_TERMS:
            raise InputError(f"the glossary would have {size:,} terms; the limit is {MAX_TERMS:,}")
        self.__dict__.clear()

    def _members(self) -> dict[str, list[str]]:
        members = {key: [key] for key, spelling in self.spellings.items() if not spelling.into}
        for key, spelling in self.spellings.items():
            if spelling.into:
                members[self._head(key)].append(key)
        return members

    def _head(self, key: str) -> str:
        while into := self.spellings[key].into:
            key = into
        return key

    def _readings(self, key: str) -> tuple[str, ...]:
        return (key, *listed_keys(self.spellings[key].text))


def _headword(text: str, key: str) -> str:
    """A term as it was typed, less any clitics that its key shows it to start with."""
    typed, *rest = text.split()
    stem, words = key.split()[0], clean_words(typed)
    if len(words) == 1 and fold(words[0]).endswith(stem) and (prefix := words[0][: -len(stem)]) not in ("", "ال"):
        typed = "ال" * prefix.endswith(("ال", "لل")) + words[0][-len(stem) :]
    return " ".join([typed, *rest])
