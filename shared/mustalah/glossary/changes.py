"""What one change did to a glossary, kept so that it can be undone exactly."""

from collections.abc import Iterable
from itertools import chain

from msgspec import Struct

from mustalah.errors import ConflictError
from mustalah.glossary.decisions import Glossary, Spelling


class UndoConflictError(ConflictError): ...


class GlossaryChange(Struct, omit_defaults=True):
    """All the spellings of the entries that changed, `before` and `after`, and what joined or left the two sets."""

    before: dict[str, Spelling] = {}
    after: dict[str, Spelling] = {}
    apart_added: set[tuple[str, str]] = set()
    apart_removed: set[tuple[str, str]] = set()
    alone_added: set[str] = set()
    alone_removed: set[str] = set()

    @classmethod
    def between(cls, old: Glossary, new: Glossary) -> "GlossaryChange":
        every = chain(old.spellings, new.spellings)
        changed = {key for key in every if old.spellings.get(key) != new.spellings.get(key)}
        keys = {*_whole_entries(old, changed), *_whole_entries(new, changed)}
        before, after = _whole_entries(old, keys), _whole_entries(new, keys)
        return cls(
            before, after, new.apart - old.apart, old.apart - new.apart, new.alone - old.alone, old.alone - new.alone
        )

    def undo(self, glossary: Glossary) -> set[str]:
        """Put a glossary's entries back, unless a later change to one of them would be lost. Returns their keys."""
        now = _whole_entries(glossary, [*self.before, *self.after])
        for key, spelling in (self.after | now).items():
            if now.get(key) != self.after.get(key):
                raise UndoConflictError(
                    f"the entry of {spelling.text!r} has changed since: undo the later change first"
                )
        for key in now:
            del glossary.spellings[key]
        glossary.spellings |= self.before
        glossary.apart = glossary.apart - self.apart_added | self.apart_removed
        glossary.alone = glossary.alone - self.alone_added | self.alone_removed
        glossary.__dict__.clear()
        return {*self.before}


def _whole_entries(glossary: Glossary, keys: Iterable[str]) -> dict[str, Spelling]:
    """The spellings that share an entry with any of these keys, in their order."""
    heads = {glossary.head(key) for key in keys if key in glossary.spellings}
    return {key: spelling for key, spelling in glossary.spellings.items() if glossary.head(key) in heads}
