"""Applying decisions to a glossary."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from msgspec.structs import replace

from mustalah.errors import InputError
from mustalah.glossary.changes import GlossaryChange
from mustalah.glossary.combining import addition, contradict, is_untouched, may_be_one_term
from mustalah.glossary.decisions import Glossary, Spelling
from mustalah.glossary.details import given_details, updated_equivalents
from mustalah.glossary.readings import listed_keys
from mustalah.glossary.shapes import DETAILS, MAX_TERMS, Decision, GlossaryEntry
from mustalah.text.letters import fold
from mustalah.text.tokens import clean_words

MAX_SPELLINGS = 100

_LISTED_CLASHES = 20


class SameTermError(InputError): ...


class SharedKeyError(InputError): ...


class GlossaryLimitError(InputError): ...


class GlossaryEditor:
    """Changes a glossary in place, given the key chosen for each text. After an error, discard the glossary."""

    def __init__(self, glossary: Glossary, keys: Mapping[str, str]) -> None:
        self.glossary, self.spellings, self._keys = glossary, glossary.spellings, keys
        self._touched: set[str] = set()

    def decide(self, decision: Decision) -> None:
        action, into = decision.action, decision.into
        if (into is None) == (action in ("merge", "dismiss")):
            raise InputError(
                f"{action} needs into, the preferred spelling" if into is None else f"{action} takes no into"
            )
        details = given_details(decision, decision.terms[0])
        if details and (action not in ("approve", "describe") or len(decision.terms) > 1):
            raise InputError("a definition goes with approving or describing one term, as do the other details")
        if action == "describe" and not details:
            raise InputError("describe needs a definition, equivalents, a context, a source, a subject or a note")
        target = "" if into is None else self._file(into)
        for text in decision.terms:
            if (key := self._file(text, but=target)) == target:
                raise SameTermError(f"{text!r} and {into!r} are one term already: they have the key {key!r}")
            self._touched.add(key)
            if action == "merge":
                self._merge(key, target)
            elif action == "dismiss":
                self.glossary.apart.add((min(key, target), max(key, target)))
            elif action == "split":
                self._split(key)
            else:
                self._judge(action, text, key)
                self._describe(self.glossary.head(key), details)

    def add(self, entries: Sequence[GlossaryEntry], keep_apart: bool = True) -> None:
        """Add what the entries say. With `keep_apart`, refuse different terms that would become one entry."""
        stored = set(self.spellings)
        filed = [
            (entry, [key := self._file(entry.text), *(self._file(text, but=key) for text in entry.aliases)])
            for entry in entries
        ]
        if keep_apart:
            self._check_keys(filed, stored)
        merged = {alias for _, (key, *aliases) in filed for alias in aliases if alias != key}
        # An alias's own row must not decide the term that it joins, and an undecided row yields to the decided ones.
        filed.sort(key=lambda one: (one[0].status == "undecided", one[1][0] not in merged))
        for entry, (key, *aliases) in filed:
            self._add(entry, key, aliases)

    def undo(self, change: GlossaryChange) -> None:
        self._touched |= change.undo(self.glossary)

    def finish(self) -> list[GlossaryEntry]:
        """Check the limits, and drop the spellings of which nothing is said. Returns the entries concerned."""
        glossary = self.glossary
        glossary.__dict__.clear()
        answer = glossary.entries({glossary.head(key) for key in self._touched})
        for head in glossary.heads():
            if not glossary.children.get(head) and self.spellings[head] == Spelling(self.spellings[head].text):
                del self.spellings[head]
        if (size := max(len(self.spellings), len(glossary.apart), len(glossary.alone))) > MAX_TERMS:
            raise GlossaryLimitError(f"the glossary would have {size:,} terms; the limit is {MAX_TERMS:,}")
        glossary.__dict__.clear()
        return answer

    def _add(self, entry: GlossaryEntry, key: str, aliases: Sequence[str]) -> None:
        """What an entry leaves empty or undecided stays as it is."""
        glossary, is_decided = self.glossary, entry.status != "undecided"
        self._touched.add(key)
        for alias in aliases:
            is_settled = glossary.head(alias) == (head := glossary.head(key)) and glossary.status(head) != "undecided"
            if alias != key and (is_decided or not is_settled):
                self._merge(alias, key)
        head = glossary.head(key)
        if is_decided:
            self._judge("approve" if entry.status == "approved" else "reject", entry.text, key)
        elif glossary.status(head) != "undecided":
            entry = addition(entry, glossary.entries([head])[0])
        details = given_details(entry, entry.text)
        details["equivalents"] = {tag: texts for tag, texts in details["equivalents"].items() if texts}
        self._describe(head, {name: value for name, value in details.items() if value})

    def _check_keys(self, filed: Sequence[tuple[GlossaryEntry, Sequence[str]]], stored: set[str]) -> None:
        claims: dict[str, list[tuple[str, GlossaryEntry]]] = defaultdict(list)
        for entry, keys in filed:
            for text, key in zip((entry.text, *entry.aliases), keys, strict=True):
                claims[key].append((text, entry))
        clashes = []
        for key, own in claims.items():
            pairs = combinations([claim for claim in own if not is_untouched(claim[1])][:MAX_SPELLINGS], 2)
            if pair := next((pair for pair in pairs if _clash(key, *pair)), None):
                clashes.append(f"«{pair[0][0]}» and «{pair[1][0]}»")
            elif key in stored and (text := next((text for text, row in own if self._displaces(key, text, row)), "")):
                clashes.append(f"«{text}» and the glossary's «{self.spellings[key].text}»")
        if clashes:
            more = f"; and {len(clashes) - _LISTED_CLASHES:,} more" if len(clashes) > _LISTED_CLASHES else ""
            raise SharedKeyError(
                "nothing was added, since these share a key, which ignores vowels, hamzas and clitics, and would be "
                f"one entry: {'; '.join(clashes[:_LISTED_CLASHES])}{more}. Delete or reword one of each pair, or put "
                "both meanings in one row, spelled as in the glossary. `glossary export FILE` keeps every row"
            )

    def _displaces(self, key: str, text: str, row: GlossaryEntry) -> bool:
        """Whether a row's text would take the entry of a different term."""
        if (kept := self.spellings[key].text) in (row.text, *row.aliases):
            return False
        [entry] = self.glossary.entries([self.glossary.head(key)])
        if entry.status != "undecided":
            return not is_untouched(row) and _clash(key, (kept, entry), (text, row))
        # An undecided entry may be corrected by the row that it was imported from, or in any spelling of its own.
        has_content = entry.equivalents or entry.definition or not is_untouched(entry)
        is_own_row = row.key == entry.key and row.context == entry.context
        return bool(has_content) and not is_own_row and _clash(key, (kept, GlossaryEntry(kept)), (text, row))

    def _describe(self, head: str, details: Mapping[str, Any]) -> None:
        if given := details.get("equivalents"):
            shown = self.glossary.details(head)["equivalents"]
            details = {**details, "equivalents": updated_equivalents(shown, given, self.spellings[head].text)}
        self._write(head, details)

    def _file(self, text: str, but: str = "") -> str:
        """A text's key, under which there is a spelling from now on."""
        if (key := self.glossary.find(text, self._keys[text], but)) not in self.spellings:
            self.spellings[key] = Spelling(headword(text, key))
            self.glossary.keys_by_reading[key] = key
        return key

    def _judge(self, action: str, text: str, key: str) -> None:
        head = self.spellings[self.glossary.head(key)]
        if action == "approve":
            head.status, head.was_approved = "approved", False
            if head is self.spellings[key] and key in (self._keys[text], *listed_keys(text)):
                head.text = headword(text, key)
        elif action == "reject" and head.status != "rejected":
            head.was_approved, head.status = head.status == "approved", "rejected"
        elif action == "restore" and head.status == "rejected":
            head.status, head.was_approved = "approved" if head.was_approved else "undecided", False
        elif action == "reset":
            self.glossary.alone.discard(self.spellings[key].text)
            head.status, head.was_approved = "undecided", False
            self._withdraw_approval(self.glossary.head(key))

    def _write(self, head: str, values: Mapping[str, Any]) -> None:
        """Make a term show these details. Its aliases keep their own, for when they are split off."""
        shown = self.glossary.details(head)
        changed = {name for name, value in values.items() if shown[name] != value}
        # A source is shown only with its own context, so the two are written together.
        changed |= {"context", "source"} if changed & {"context", "source"} else set()
        for name in changed:
            setattr(self.spellings[head], name, values.get(name, shown[name]))
        self._overrule(head, changed)

    def _withdraw_approval(self, head: str) -> None:
        if self.glossary.is_approved(head):
            self._overrule(head, {"status"})

    def _overrule(self, head: str, names: set[str]) -> None:
        for alias in self.glossary.children.get(head, ()):
            self.spellings[alias].overruled |= names

    def _merge(self, key: str, target: str) -> None:
        self.glossary.alone.discard(self.spellings[key].text)
        if (head := self.glossary.head(target)) == key:
            self._prefer(target, key)
        elif self.glossary.head(key) != head:
            self._link(key, head)
            if len(self.glossary.members(head)) > MAX_SPELLINGS:
                text = self.spellings[head].text
                raise GlossaryLimitError(f"{text!r} would have too many spellings; the limit is {MAX_SPELLINGS}")

    def _prefer(self, alias: str, head: str) -> None:
        """Make an alias the preferred spelling of its entry, which stays as it is otherwise."""
        glossary, old, new = self.glossary, self.spellings[head], self.spellings[alias]
        shown, is_approved = glossary.details(head), glossary.is_approved(head)
        # The two exchange what was decided about them, except for what the alias alone brought to the entry.
        exchanged = [name for name in DETAILS if getattr(old, name) or getattr(new, name) != shown[name]]
        if old.status != "undecided" or new.status != glossary.status(head):
            exchanged += "status", "was_approved"
        self.spellings[head] = replace(old, **{name: getattr(new, name) for name in exchanged})
        self.spellings[alias] = replace(new, **{name: getattr(old, name) for name in exchanged})
        self._link(alias, "")
        self._link(head, alias)
        for other in [*glossary.children[head]]:
            self._link(other, alias, self.spellings[other].overruled)
        self._write(alias, shown)
        if not is_approved:
            self._withdraw_approval(alias)

    def _split(self, key: str) -> None:
        """Undo the merge of an alias, or every merge into a preferred spelling."""
        own = self.spellings[key]
        merged = [key] if own.into else [*self.glossary.children.get(key, ())]
        for alias in merged:
            self._link(alias, "")
        if not merged:
            self.glossary.alone.add(own.text)

    def _link(self, key: str, into: str, overruled: frozenset[str] = frozenset()) -> None:
        children = self.glossary.children
        # Spellings are kept in the order in which they were merged.
        own = self.spellings[key] = self.spellings.pop(key)
        if own.into:
            children[own.into].remove(key)
        if into:
            children[into].append(key)
        own.into, own.overruled = into, overruled


def _clash(key: str, one: tuple[str, GlossaryEntry], other: tuple[str, GlossaryEntry]) -> bool:
    """Whether something would be lost if two texts with one key, each from its entry, became one term."""
    (text, entry), (other_text, other_entry) = one, other
    if text == other_text or entry is other_entry:
        return False
    if contradict(entry, other_entry):
        return True
    is_unwanted = entry.status == other_entry.status == "rejected"
    return not (is_unwanted or may_be_one_term(headword(text, key), headword(other_text, key)))


def headword(text: str, key: str) -> str:
    """A term as it was typed, less any clitics that its key shows it to start with."""
    typed, *rest = text.split()
    stem, words = key.split()[0], clean_words(typed)
    if len(words) == 1 and fold(words[0]).endswith(stem) and (prefix := words[0][: -len(stem)]) not in ("", "ال"):
        typed = "ال" * prefix.endswith(("ال", "لل")) + words[0][-len(stem) :]
    return " ".join([typed, *rest])
