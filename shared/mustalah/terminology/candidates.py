"""The candidates that a measure ranks: the most frequent phrases of a view that pass the glossary and the stop list."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, combinations, pairwise

import numpy as np

from mustalah.columns import Array
from mustalah.glossary.decisions import Glossary
from mustalah.lexicon.stop_words import ORDINARY_WITH_ARTICLE, STOP_WORDS
from mustalah.lexicon.word_classes import PREPOSITIONS
from mustalah.store.counts import KeyCounts, count, count_renamed
from mustalah.store.forms import WrittenForm
from mustalah.store.renames import Renames, signed_keys
from mustalah.store.rows import IS_MENTION, STOPPED
from mustalah.store.spelling import spell
from mustalah.store.view import View
from mustalah.terminology.stop_lists import StopRules
from mustalah.text.hashing import hash_words
from mustalah.text.letters import fold


class TermCandidates:
    """The counted keys that `rules` don't stop, or all if it is None. Each column is in the order of `counts`."""

    def __init__(self, view: View, counts: KeyCounts, rules: StopRules | None) -> None:
        spellings = spell(view, counts.forms, counts.bounds[:-1])
        heads = view.renames.names if view.renames else {}
        for row, key in enumerate(counts.keys.tolist()):
            if key in heads and (head := heads[key]) != spellings[row].key:
                spellings[row] = spellings[row]._replace(key=head, lemmas=(0,) * len(head.split()))
        words = [tuple(spelling.key.split()) for spelling in spellings]
        has_stop_word, is_name = (
            2 * counts.total("frequency", flag) > counts.total("frequency") for flag in (STOPPED, IS_MENTION)
        )
        flagged = (has_stop_word & ~is_name).tolist()
        verdicts = [rules.apply(key) if rules else (False, frozenset[int]()) for key in words]
        kept = [
            row
            for row, (stopped, exempt) in enumerate(verdicts)
            if not (stopped or (rules and flagged[row] and _is_still_stopped(spellings[row], exempt)))
        ]
        self.view, self.counts = view, counts.only(np.isin(np.arange(len(counts)), kept))
        self.spellings = [spellings[row] for row in kept]
        self.words = [words[row] for row in kept]
        self.exempt = [verdicts[row][1] for row in kept]
        self.rows = {key: row for row, key in enumerate(self.words)}
        self.lengths = np.array([len(key) for key in self.words], np.int64)
        self.frequency, self.documents = self.counts.total("frequency"), self.counts.total("documents")

    def __len__(self) -> int:
        return len(self.words)

    def share(self, flag: int) -> Array:
        """The share of each candidate's occurrences whose form has a flag."""
        shares: Array = self.counts.total("frequency", flag) / self.frequency
        return shares

    @cached_property
    def is_merged(self) -> Array:
        """Whether the user has merged other spellings into each candidate."""
        labels = self.view.renames.labels if self.view.renames else {}
        return np.array([spelling.key in labels for spelling in self.spellings], np.bool_)

    @cached_property
    def nestings(self) -> tuple[Array, Array]:
        """Each pair of candidates of which the first is part of the second."""
        pairs = dict.fromkeys(
            (row, outer)
            for outer, key in enumerate(self.words)
            for part in _parts(len(key))
            if (row := self.rows.get(key[part])) is not None
        )
        inner, outer = np.fromiter(chain.from_iterable(pairs), np.int64).reshape(-1, 2).T
        return inner, outer

    @cached_property
    def halves(self) -> tuple[Array, Array]:
        """The frequencies of each one's two parts: its longest beginning that is a candidate, and its last word."""
        words = [word for key in self.words for word in (key[0], key[-1])]
        keys = signed_keys(words)
        # A number is no candidate alone, so it has no count.
        counted = keys[[any(map(str.isalpha, word)) for word in words]]
        firsts, lasts = count(self.view, "words", counted).look_up("frequency", keys).reshape(-1, 2).T
        for row, key in enumerate(self.words):
            beginning = next((key[:end] for end in range(len(key) - 1, 1, -1) if key[:end] in self.rows), None)
            if beginning:
                firsts[row] = self.frequency[self.rows[beginning]]
        return np.maximum(firsts, self.frequency), np.maximum(lasts, self.frequency)

    @cached_property
    def lemmas(self) -> list[tuple[int, ...]]:
        """32 bits of the lemma of each word."""
        lemmas = np.fromiter(chain.from_iterable(form.lemmas for form in self.spellings), np.uint32)
        every = np.where(lemmas, lemmas, self.word_hashes.astype(np.uint32)).tolist()
        return [tuple(every[start:end]) for start, end in pairwise([0, *self.lengths.cumsum().tolist()])]

    @cached_property
    def word_hashes(self) -> Array:
        """Of all the candidates' words, end to end."""
        return hash_words([word for key in self.words for word in key])


@cache
def _parts(length: int) -> list[slice]:
    return [slice(start, end) for start, end in combinations(range(length + 1), 2) if end - start < length]


def apply_glossary(
    view: View,
    glossary: Glossary,
    counts: KeyCounts,
    single_words: bool,
    keyphrases: bool = False,
    also: Sequence[str] = (),
) -> tuple[View, KeyCounts]:
    """Merge and leave out counted keys by a glossary. The view that comes with them merges keys in the same way.

    Every merged term is added, since it may be frequent though none of its spellings is. So are the keys in
    `also`, if they hold a merged term.
    """
    if aliases := glossary.aliases:
        found = [form.key for form in spell(view, counts.forms, counts.bounds[:-1]) if aliases.touches(form.key)]
        groups: dict[str, dict[str, None]] = {}
        for head, *others in map(aliases.variants, (*aliases.heads, *found, *filter(aliases.touches, also))):
            groups.setdefault(head, {head: None}).update(dict.fromkeys(others))
        renames = Renames({head: list(keys) for head, keys in groups.items()}, glossary.labels)
        listed = [head for head, keys in groups.items() if single_words or any(" " in key for key in keys)]
        view = replace(view, renames=renames)
        counts = counts.only(~np.isin(counts.keys, renames.keys)) + count_renamed(view, signed_keys(listed), keyphrases)
    if rejected := glossary.rejected:
        counts = counts.only(~np.isin(counts.keys, signed_keys(rejected)))
    return view, counts


def _is_still_stopped(form: WrittenForm, exempt: frozenset[int]) -> bool:
    """Whether a phrase with a word of the general stop list has one that is neither exempt nor ordinary here."""
    words, written = form.key.split(), fold(form.text).split()
    exempt |= {place for place, word in enumerate(words) if word in ORDINARY_WITH_ARTICLE and f"ال{word}" in written}
    # A key drops the alef of أيضاً.
    return not exempt or any(
        place not in exempt and word not in PREPOSITIONS and (word in STOP_WORDS or f"{word}ا" in STOP_WORDS)
        for place, word in enumerate(words)
    )
