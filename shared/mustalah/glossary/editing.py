"""Keeping a corpus's glossary in the store."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from copy import copy

from msgspec.structs import replace

from mustalah.glossary.decisions import Glossary
from mustalah.glossary.editor import GlossaryEditor, GlossaryLimitError
from mustalah.glossary.readings import choose_keys
from mustalah.glossary.shapes import MAX_TERMS, Decision, GlossaryEntry
from mustalah.store.collections import Collection
from mustalah.store.store import Store

GLOSSARY = Collection("glossary", Glossary)


def read_glossary(store: Store, corpus: str) -> Glossary:
    """A corpus's glossary. Callers share it, so leave it unchanged."""
    glossary: Glossary = store.derived(GLOSSARY, corpus, copy)
    return glossary


def decide(store: Store, corpus: str, decision: Decision) -> list[GlossaryEntry]:
    """Apply a decision. All of it holds from the next question on, or none of it."""
    texts = [*decision.terms, *([] if decision.into is None else [decision.into])]
    return _edit(store, corpus, texts, lambda editor: editor.decide(decision))


def add_entries(store: Store, corpus: str, entries: Sequence[GlossaryEntry]) -> list[GlossaryEntry]:
    """Add what the entries say, all of it or none. What one leaves empty or undecided stays as it is."""

    def add(editor: GlossaryEditor) -> None:
        for entry in entries:
            editor.add(entry)

    return _edit(store, corpus, [text for entry in entries for text in (entry.text, *entry.aliases)], add)


def _edit(
    store: Store, corpus: str, texts: Sequence[str], edit: Callable[[GlossaryEditor], None]
) -> list[GlossaryEntry]:
    if len(texts := [*dict.fromkeys(texts)]) > MAX_TERMS:
        raise GlossaryLimitError(f"there are {len(texts):,} spellings; the limit is {MAX_TERMS:,}")
    # Finding keys may have to count, which commits should not wait for.
    keys = _find_keys(store, corpus, texts) if texts else {}
    with store.change(corpus) as change:
        glossary = store.get(GLOSSARY, corpus) or Glossary(fingerprint=change.corpus.fingerprint)
        edit(editor := GlossaryEditor(glossary, keys))
        entries = editor.finish()
        change.put(GLOSSARY, glossary)
    return entries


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
