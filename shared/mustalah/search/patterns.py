"""What a typed term stands for in the word index: runs of words, each of which may have any of some keys."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, product
from typing import NamedTuple

from mustalah.candidates.matching import possible_keys
from mustalah.columns import Array
from mustalah.glossary.aliases import Aliases
from mustalah.glossary.readings import MAX_TERM_CHARACTERS, likely_keys, query_keys
from mustalah.lexicon.compound_names import COMPOUND_HEADS, in_nominative, is_compound
from mustalah.search.queries import LABEL_FIELDS, LEAST_PREFIX, Condition
from mustalah.store.postings import BOILERPLATE, DEFINITE, NAME_SHIFT, NAME_TYPES, NOMINAL, TITLE, are_words
from mustalah.store.word_keys import ALA_KEY, label_key, lemma_keys, prefix_keys, word_keys
from mustalah.tagging import load_tagger
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_words
from mustalah.text.letters import fold
from mustalah.text.tokens import tokenize

_MOST_SPELLINGS = 32
_CLITICS = "[وف]?[بلك]?"
_COMPOUND_START = re.compile(f"({_CLITICS}?)({'|'.join(sorted(COMPOUND_HEADS, key=lambda head: (-len(head), head)))})")
_WITH_PRONOUN = re.compile("(...+)(?:ها|هما?|هن|كم)")
_LAST_BEFORE_PRONOUN = {"ت": "ه", "ا": "ي"}
# Alone, a word is read one way. These bring out its readings as a noun and as a verb.
_CONTEXTS = ("{}", "في {} جديدة", "وقد {} الرئيس")

# Queries are read by the bundled tagger, whichever tagged the documents, so that their meaning never changes.
query_tagger = cache(load_tagger)


class Keys(NamedTuple):
    """The postings with a key from `first` to `last`, whose flags under `mask` are `value`."""

    first: int
    last: int
    mask: int = 0
    value: int = 0


# The postings that are one word of a query, a run of such words, and the runs that meet a condition.
WordPattern = frozenset[Keys]
RunPattern = tuple[WordPattern, ...]
Pattern = frozenset[RunPattern]


class _TypedWord(NamedTuple):
    text: str
    is_prefix: bool = False


def find_pattern(condition: Condition, aliases: Aliases, boilerplate: bool) -> Pattern:
    pattern = _plain_pattern(condition, boilerplate)
    if not aliases or condition.field in LABEL_FIELDS or len(condition.text) > MAX_TERM_CHARACTERS:
        return pattern
    # Merged spellings can be thousands, so those of one length share a run.
    merged: dict[int, list[set[str]]] = {}
    for key in set(query_keys(condition.text, aliases)).difference(likely_keys(condition.text)):
        for spelling in _spellings(tuple(map(_TypedWord, key.split()))):
            for choices, word in zip(
                merged.setdefault(len(spelling), [set() for _ in spelling]), spelling, strict=True
            ):
                choices.add(word.text)
    runs = [[_readings_keys(sorted(choices)) for choices in run] for run in merged.values()]
    return pattern | _restricted(runs, condition, boilerplate)


def inflections(lemmas: Sequence[str]) -> set[Keys]:
    """The words that have any of these lemmas."""
    return {Keys(key, key) for key in (*word_keys(lemmas), *lemma_keys(hash_words(lemmas)).tolist())}


@lru_cache(maxsize=65_536)
def _plain_pattern(condition: Condition, boilerplate: bool) -> Pattern:
    if condition.field in LABEL_FIELDS:
        key = label_key(condition.field, condition.text)
        return frozenset({(frozenset({Keys(key, key)}),)})
    typed = _typed_words(condition.text)
    runs = [[_word_keys(word, len(typed), condition.is_inflected) for word in run] for run in _spellings(typed)]
    return _restricted(runs, condition, boilerplate)


def _restricted(runs: list[list[set[Keys]]], condition: Condition, boilerplate: bool) -> Pattern:
    value = TITLE if condition.field == "title" else 0
    mask = value | BOILERPLATE * (not boilerplate)

    def word(keys: set[Keys], may_be_name: bool) -> WordPattern:
        # One word of a name is enough, so that a title before it or a miss at its edge loses nothing.
        is_named = condition.field in NAME_TYPES and may_be_name
        name = NAME_TYPES.index(condition.field) + 1 << NAME_SHIFT if is_named else 0
        own = mask | 3 * is_named << NAME_SHIFT
        return frozenset(Keys(one.first, one.last, one.mask | own, one.value | value | name) for one in keys)

    return frozenset(
        tuple(word(keys, place == named) for place, keys in enumerate(run))
        for run in runs
        for named in (range(len(run)) if condition.field in NAME_TYPES else [0])
    )


def _typed_words(text: str) -> tuple[_TypedWord, ...]:
    tokens = tokenize([Document(text)])
    found = zip(tokens.spellings(), tokens.ends.tolist(), are_words(tokens).tolist(), strict=True)
    words = [_TypedWord(word, text.startswith("*", end)) for word, end, is_word in found if is_word]
    # In a text, a lone و is part of the word after it.
    return tuple(words[:-1] if words[1:] and words[-1].text == "و" else words)


def _spellings(typed: tuple[_TypedWord, ...]) -> list[tuple[_TypedWord, ...]]:
    """The words as typed, and with each name such as عبد الفتاح written as one word and as two."""
    parts = [part for word in typed for part in _split(word)]
    choices = []
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        head = _COMPOUND_START.fullmatch(fold(part.text))
        if head and following and not part.is_prefix and is_compound(head[2], fold(following.text)):
            cases = [case for case in sorted(COMPOUND_HEADS) if in_nominative(case) == in_nominative(head[2])]
            choices.append([(_TypedWord(head[1] + case), joins) for case in cases for joins in (False, True)])
        else:
            choices.append([(part, False)])
    spellings = [typed]
    for choice in islice(product(*choices), _MOST_SPELLINGS):
        words: list[_TypedWord] = []
        start = ""
        for (text, is_prefix), joins in choice:
            words, start = (words, start + text) if joins else ([*words, _TypedWord(start + text, is_prefix)], "")
        spellings.append(tuple(words))
    return list(dict.fromkeys(spellings))


def _split(word: _TypedWord) -> Iterator[_TypedWord]:
    folded = fold(word.text)
    for end in range(2, len(folded) - 1):
        if (head := _COMPOUND_START.fullmatch(folded[:end])) and is_compound(head[2], folded[end:]):
            yield _TypedWord(word.text[:end])
            yield from _split(_TypedWord(word.text[end:], word.is_prefix))
            return
    yield word


def _word_keys(word: _TypedWord, length: int, is_inflected: bool) -> set[Keys]:
    """Alone, a known word keeps its first letter, so لجنة is no جنة. In a phrase, its neighbours rule that out."""
    text, written = word.text, fold(word.text)
    readings = [*possible_keys(text)] if length > 1 else [*likely_keys(text)]
    if (owned := _WITH_PRONOUN.fullmatch(written)) and _is_possessed(text):
        stem = owned[1]
        readings += [*likely_keys(stem), stem[:-1] + _LAST_BEFORE_PRONOUN.get(stem[-1], stem[-1])]
    # A plural verb loses its alef before a pronoun.
    readings += [written[:-1]] if written.endswith("وا") and len(written) > 5 else []
    keys = _readings_keys([written])
    for reading in readings:
        # What has the article is no verb: الذهب doesn't find ذهب, he went.
        flags = NOMINAL * bool(re.match("[وف]?(?:[بك]?ال|لل)", written[: max(written.find(reading), 0) + 1]))
        keys |= _readings_keys([reading], flags) if reading != written else set()
    # Without its hamza, ألمانيا may have been read as having the article.
    if written.startswith("ال") and len(written) > 2 and written[2:] not in readings:
        keys |= _readings_keys([written[2:]], DEFINITE)
    if "علي" in (written, *readings) and (text.endswith("ى") or length > 2):
        keys.add(Keys(ALA_KEY, ALA_KEY))
    if word.is_prefix:
        # In a phrase, the other words narrow a prefix of any length.
        bare = [written.removeprefix("ال")] if length > 1 and len(written) == 3 else []
        least = 1 if bare or (length > 1 and len(written) == 1) else LEAST_PREFIX
        keys |= {Keys(*prefix_keys(one)) for one in (written, *readings, *bare) if len(one) >= least}
    return keys | inflections(_lemmas(text)) if is_inflected else keys


def _readings_keys(words: Sequence[str], flags: int = 0) -> set[Keys]:
    return {Keys(key, key, flags, flags) for key in word_keys(words)}


def _is_possessed(word: str) -> bool:
    return bool(query_tagger().tag([Document(word)]).suffix_lengths.any())


def _lemmas(word: str) -> list[str]:
    """Those of the readings that cut the word as it is cut alone."""
    tagged, words = query_tagger().spell_out([Document(context.format(word)) for context in _CONTEXTS])
    places: Array = tagged.tokens.document_bounds[:-1] + [context.split().index("{}") for context in _CONTEXTS]
    alike = places[tagged.stems[places] == tagged.stems[places[0]]]
    readings = words.readings()
    return [max(readings[place], key=lambda part: len(part.form)).lemma or word for place in alike]
