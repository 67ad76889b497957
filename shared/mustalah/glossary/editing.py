"""Keeping a corpus's glossary in the store."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from copy import copy
from datetime import UTC, datetime, timedelta
from secrets import token_hex

from msgspec.structs import replace

from mustalah.errors import ConflictError, NotFoundError
from mustalah.glossary.changes import GlossaryChange
from mustalah.glossary.decisions import Glossary
from mustalah.glossary.editor import GlossaryEditor, GlossaryLimitError
from mustalah.glossary.readings import choose_keys
from mustalah.glossary.shapes import MAX_TERMS, Decided, Decision, GlossaryEntry
from mustalah.store.collections import Collection
from mustalah.store.counts import count_keys
from mustalah.store.store import Store

GLOSSARY = Collection("glossary", Glossary)
GLOSSARY_CHANGES = Collection("glossary-change", GlossaryChange)
UNDO_DAYS = 7


class ChangeNotFoundError(NotFoundError): ...


class MergeIntoRejectedError(ConflictError): ...


class MergeIntoUnknownError(ConflictError): ...


def read_glossary(store: Store, corpus: str) -> Glossary:
    """A corpus's glossary. Callers share it, so leave it unchanged."""
    glossary: Glossary = store.derived(GLOSSARY, corpus, copy)
    return glossary


def decide(store: Store, corpus: str, decision: Decision) -> Decided:
    """Apply a decision. All of it holds from the next question on, or none of it."""
    texts = [*decision.terms, *([] if decision.into is None else [decision.into])]
    keys = _find_keys(store, corpus, texts)
    if decision.cautious and decision.action == "merge" and decision.into is not None:
        _check_target(store, corpus, decision.into, keys)
    return _edit(store, corpus, keys, lambda editor: editor.decide(decision))


def add_entries(store: Store, corpus: str, entries: Sequence[GlossaryEntry], keep_apart: bool = True) -> Decided:
    """Add what the entries say, all of it or none. What one leaves empty or undecided stays as it is.

    Different terms with one key are refused, unless `keep_apart` is off because only their keys matter.
    """
    if len(texts := [*dict.fromkeys(text for one in entries for text in (one.text, *one.aliases))]) > MAX_TERMS:
        raise GlossaryLimitError(f"there are {len(texts):,} spellings; the limit is {MAX_TERMS:,}")
    keys = _find_keys(store, corpus, texts) if texts else {}
    return _edit(store, corpus, keys, lambda editor: editor.add(entries, keep_apart))


def undo(store: Store, corpus: str, change: str) -> Decided:
    """Take back a change, and nothing else. That is a change too, so undoing it does the first one again."""

    def take_back(editor: GlossaryEditor) -> None:
        if (found := store.get(GLOSSARY_CHANGES, corpus, change)) is None:
            raise ChangeNotFoundError(f"there is no change {change!r}: one can be undone for {UNDO_DAYS} days")
        editor.undo(found)

    return _edit(store, corpus, {}, take_back, undone=change)


def _edit(
    store: Store, corpus: str, keys: Mapping[str, str], edit: Callable[[GlossaryEditor], None], undone: str = ""
) -> Decided:
    """Make and record a change. The keys are found beforehand, as that may count, which commits should not wait for."""
    with store.change(corpus) as change:
        glossary = store.get(GLOSSARY, corpus) or Glossary(fingerprint=change.corpus.fingerprint)
        edit(editor := GlossaryEditor(glossary, keys))
        entries = editor.finish()
        if (made := GlossaryChange.between(read_glossary(store, corpus), glossary)) == GlossaryChange():
            change.create()
            return Decided(entries)
        change.put(GLOSSARY, glossary)
        change.expire(GLOSSARY_CHANGES, datetime.now(UTC) - timedelta(UNDO_DAYS))
        # An undo that is sent twice finds nothing left to do.
        change.put_many(
            GLOSSARY_CHANGES, {(name := token_hex(8)): made} | ({undone: GlossaryChange()} if undone else {})
        )
    return Decided(entries, name)


def _check_target(store: Store, corpus: str, into: str, keys: Mapping[str, str]) -> None:
    glossary = read_glossary(store, corpus)
    if (target := glossary.find(into, keys[into])) in glossary.spellings:
        head = glossary.head(target)
        if glossary.spellings[head].status == "rejected":
            raise MergeIntoRejectedError(f"{into!r} is rejected, so what is merged into it is left out too")
        return
    with store.view(corpus) if store.has(corpus) else nullcontext() as view:
        if view is None or not count_keys(view, glossary.aliases.variants(target)).any():
            raise MergeIntoUnknownError(f"{into!r} is in neither the corpus nor the glossary: check its spelling")


def update_keys(store: Store, name: str) -> None:
    """Once a corpus has been reindexed, file each decision under the key that its term has now."""
    corpus, old = store.corpus(name), read_glossary(store, name)
    if old.fingerprint == corpus.fingerprint or (corpus.stale and corpus.outdated) or not (old.spellings or old.apart):
        return
    texts = {key: key for pair in old.apart for key in pair} | {key: one.text for key, one in old.spellings.items()}
    found = _find_keys(store, name, list(texts.values()))
    with store.change(name) as change:
        if read_glossary(store, name) == old:
            change.put(GLOSSARY, _moved(old, {key: found[text] for key, text in texts.items()}, corpus.fingerprint))


def _moved(glossary: Glossary, wanted: Mapping[str, str], fingerprint: str) -> Glossary:
    """The glossary under other keys. A spelling whose new key is taken keeps its old one, so no decision is lost."""
    keys, taken = {"": ""}, set(glossary.spellings)
    for old, new in wanted.items():
        keys[old] = old if new in taken else new
        taken.add(keys[old])
    spellings = {keys[key]: replace(one, into=keys[one.into]) for key, one in glossary.spellings.items()}
    apart = {(min(keys[a], keys[b]), max(keys[a], keys[b])) for a, b in glossary.apart}
    return replace(glossary, spellings=spellings, apart=apart, fingerprint=fingerprint)


def _find_keys(store: Store, corpus: str, texts: Sequence[str]) -> dict[str, str]:
    with store.view(corpus) if store.has(corpus) else nullcontext() as view:
        return dict(zip(texts, choose_keys(view, texts), strict=True))
