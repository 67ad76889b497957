"""Keeping a corpus's glossary in the store."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import msgspec
import numpy as np

from mustalah.candidates.matching import possible_keys
from mustalah.glossary.decisions import Glossary, listed_keys
from mustalah.glossary.shapes import Decision, GlossaryEntry
from mustalah.search.matcher import SLIP, Compiled, compile_query
from mustalah.store.counts import count
from mustalah.store.renames import signed_keys
from mustalah.store.store import Store
from mustalah.store.view import View
from mustalah.terminology.measures import background_documents

_GLOSSARY = "glossary"


def read_glossary(store: Store, corpus: str) -> Glossary:
    """Callers share it, so leave it unchanged."""
    return _shared(_stored(store, corpus))


def compile_for(store: Store, corpus: str, query: str) -> Compiled:
    """A query, with the corpus's merged spellings as they are now."""
    return compile_query(query, read_glossary(store, corpus).aliases)


def find_keys(store: Store, corpus: str, decision: Decision) -> dict[str, str]:
    """The key that each of a decision's texts has in a corpus. It may have to count, so it is a step of its own."""
    texts = [*decision.terms, *([] if decision.into is None else [decision.into])]
    if any(known.name == corpus for known in store.corpora()):
        with store.view(corpus) as view:
            keys = _likeliest(view, texts)
    else:
        keys = _likeliest(None, texts)
    return dict(zip(texts, keys, strict=True))


def decide(store: Store, corpus: str, decision: Decision, keys: Mapping[str, str]) -> list[GlossaryEntry]:
    """All of a decision holds from the next question on, or none of it. The corpus is created if need be.

    Decisions about one corpus must take turns.
    """
    glossary = msgspec.json.decode(_stored(store, corpus), type=Glossary)
    entries = glossary.decide(decision, keys)
    store.records.put(_GLOSSARY, corpus, "", msgspec.json.encode(glossary))
    store.create_corpus(corpus)
    return entries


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
        # Whatever knows the word as listed has the say: a corpus with no كوريا may well have كوري.
        known = [part[:listed] for part in parts if part[:listed].max() > SLIP * part.max()]
        chosen.append(own[next((int(part.argmax()) for part in (*known, *parts) if part.any()), 0)])
        start += len(own)
    return chosen


def _stored(store: Store, corpus: str) -> bytes:
    return store.records.get(_GLOSSARY, corpus, "") or b"{}"


@lru_cache(maxsize=32)
def _shared(stored: bytes) -> Glossary:
    return msgspec.json.decode(stored, type=Glossary)
