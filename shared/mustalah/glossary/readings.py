"""The keys that a typed term may stand for. Its first letters may be clitics, so it can have several readings."""

import re
from collections.abc import Sequence
from functools import lru_cache

from mustalah.candidates.matching import possible_keys
from mustalah.errors import InputError
from mustalah.glossary.aliases import Aliases
from mustalah.glossary.shapes import MAX_TERMS
from mustalah.keyphrases.knowledge import background_documents
from mustalah.store.counts import count_keys
from mustalah.store.renames import signed_keys
from mustalah.store.selection import Selection
from mustalah.store.view import View
from mustalah.text.letters import fold
from mustalah.text.tokens import clean_words

MAX_TERM_CHARACTERS = 200

# A reading that is rarer than this share of the commonest is a tagging error: بمصر left in one piece.
_MIN_READING_SHARE = 0.02
_CLITIC_AND_ARTICLE = re.compile("[وف]?(?:[بك]ال|لل)|[وف]ال")


@lru_cache(maxsize=4 * MAX_TERMS)
def listed_keys(text: str) -> tuple[str, ...]:
    """The keys that a term may have, written as in a list: with no clitic before it, so that بالون is no ون."""
    if len(text) > MAX_TERM_CHARACTERS:
        raise InputError(f"the term {text[:40]!r}… is over {MAX_TERM_CHARACTERS} characters")
    if not (keys := possible_keys(text, leading_clitics=False)):
        raise InputError(f"the term {text!r} has no word")
    first = clean_words(text)[0]
    return tuple(key for key in keys if not _CLITIC_AND_ARTICLE.match(first) or key.split()[0] == fold(first))


def query_keys(text: str, aliases: Aliases) -> list[str]:
    """The keys that a term of a query stands for, with those of the spellings merged with it."""
    return list(dict.fromkeys(key for reading in likely_keys(text) for key in aliases.variants(reading)))


def corpus_keys(view: View, aliases: Aliases, term: str) -> list[str]:
    """The keys of a term's merged spellings, or else the one key that it has in a corpus, if it occurs there."""
    if len(term) > MAX_TERM_CHARACTERS:
        raise InputError(f"term has {len(term):,} characters; the limit is {MAX_TERM_CHARACTERS}")
    if not (keys := possible_keys(term)):
        raise InputError(f"term {term!r} has no word")
    if aliases and any(map(aliases.touches, merged := query_keys(term, aliases))):
        return merged
    counts = count_keys(view.of(Selection()), keys)
    found = {key: count for key, count in zip(keys, counts, strict=True) if count > _MIN_READING_SHARE * counts.max()}
    # Of the readings that cut no clitic from its start, the commonest: that is the one which a list shows.
    as_listed = [key for key in listed_keys(term) if key in found]
    return [max(as_listed, key=found.__getitem__)] if as_listed else [*found][:1]


def choose_keys(view: View | None, texts: Sequence[str]) -> list[str]:
    """Each text's commonest reading in the corpus, or else in the background.

    A reading without clitics comes first if either source has it: a corpus with no كوريا may well have كوري.
    """
    readings = [list(dict.fromkeys([*listed_keys(text), *possible_keys(text)])) for text in texts]
    every = [key for own in readings for key in own]
    sources = [*([] if view is None else [count_keys(view, every)]), background_documents(signed_keys(every))[0]]
    chosen, start = [], 0
    for text, own in zip(texts, readings, strict=True):
        listed, parts = len(listed_keys(text)), [counts[start : start + len(own)] for counts in sources]
        known = [part[:listed] for part in parts if part[:listed].max() > _MIN_READING_SHARE * part.max()]
        chosen.append(own[next((int(part.argmax()) for part in (*known, *parts) if part.any()), 0)])
        start += len(own)
    return chosen


@lru_cache(maxsize=65_536)
def likely_keys(text: str) -> tuple[str, ...]:
    """A term's readings, the commonest first. A first letter may be a clitic only if the word as typed is unknown.

    The bundled background decides that, not the corpus, so that a query's meaning doesn't drift as documents arrive.
    """
    keys, listed = possible_keys(text), listed_keys(text)
    weights = dict(zip(keys, background_documents(signed_keys(keys))[0].tolist(), strict=True))
    least = _MIN_READING_SHARE * max(weights.values())
    known = [key for key in keys if weights[key] > least]
    readings = [*listed]
    if set(known).isdisjoint(listed):
        readings += possible_keys(text, leading_clitics=False) + (keys[: keys.index(known[0]) + 1] if known else keys)
    return tuple(sorted(dict.fromkeys(readings), key=lambda key: -weights.get(key, 0)))
