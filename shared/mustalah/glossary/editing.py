"""Keeping a corpus's glossary in the store."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from copy import copy

import numpy as np
from msgspec.structs import replace

from mustalah.candidates.matching import possible_keys
from mustalah.glossary.decisions import Glossary, listed_keys
from mustalah.glossary.shapes import Decision, GlossaryEntry
from mustalah.search.matcher import SLIP, Compiled, compile_query
from mustalah.store.collections import Collection
from mustalah.store.counts import count
from mustalah.store.renames import signed_keys
from mustalah.store.store import Store
from mustalah.store.view import View
from mustalah.terminology.measures import background_documents

GLOSSARY = Collection("glossary", Glossary)


def read_glossary(store: Store, corpus: str) -> Glossary:
    """Callers share it, so leave it unchanged."""
    glossary: Glossary = store.derived(GLOSSARY, corpus, copy)
    return glossary


def compile_for(store: Store, corpus: str, query: str) -> Compiled:
    """A query, with the corpus's merged spellings as they are now."""
    return compile_query(query, read_glossary(store, corpus).aliases)


def decide(store: Store, corpus: str, decision: Decision) -> list[GlossaryEntry]:
    """Apply a decision. All of it holds from the next question on, or none of it."""
    # Finding keys may have to count, which commits should not wait for.
    keys = _find_keys(store, corpus, [*decision.terms, *([] if decision.into is None else [decision.into])])
    with store.change(corpus) as change:
        glossary = store.get(GLOSSARY, corpus) or Glossary(fingerprint=change.corpus.fingerprint)
        entries = glossary.decide(decision, keys)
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
    return Glossary(spellings, {(min(keys[a], keys[b]), max(keys[a], keys[b])) for a, b in glossary.apart}, fingerprint)


def _find_keys(store: Store, corpus: str, texts: Sequence[str]) -> dict[str, str]:
    with store.view(corpus) if store.has(corpus) else nullcontext() as view:
        return dict(zip(texts, _likeliest(view, texts), strict=True))


def _likeliest(view: View | None, texts: Sequence[str]) -> list[str]:
    """Each text's commonest reading in the corpus, or else in the background. As listed, it need only be no slip."""
    readings = [list(dict.fromkeys([*listed_keys(text), *possible_keys(text)])) for text in texts]
    every = [key for own in readings for key in own]
    keys, is_phrase = signed_keys(every), np.array([" " in key for key in every])
    evidence = [background_documents(keys)[0]]
    if view is not None:
        tally = count(view, "phrases", keys[is_phrase]) + count(view, "words", keys[~is_phrase])
        evidence.insert(0, tally.look_up("frequency", keys))
    chosen, start = [], 0
    for text, own in zip(texts, readings, strict=True):
        listed, parts = len(listed_keys(text)), [counts[start : start + len(own)] for counts in evidence]
        # Counts that have the word as it is listed decide: a corpus with no كوريا may well have كوري.
        known = [part[:listed] for part in parts if part[:listed].max() > SLIP * part.max()]
        chosen.append(own[next((int(part.argmax()) for part in (*known, *parts) if part.any()), 0)])
        start += len(own)
    return chosen
