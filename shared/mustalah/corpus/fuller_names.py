"""Names that are likely a shorter and a fuller name of one thing: عادل الجبير and عادل بن أحمد الجبير."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product, starmap
from math import log1p

from mustalah.answers import CountedEntity
from mustalah.candidates.matching import possible_keys
from mustalah.glossary.decisions import Glossary
from mustalah.glossary.shapes import Suggestion
from mustalah.lexicon.word_classes import DESIGNATORS, HONORIFICS, NAME_HEADS, NAME_LINKS, TITLES
from mustalah.text.letters import fold
from mustalah.text.tokens import clean_words

COMPARED_NAMES = 2_000

# The fuller name must have this share of the documents of all that the shorter may be short for.
_LEAST_SHARE = 0.8
# Two people may share a name, which is less likely of two spellings, so these score below those.
_WEIGHT = 0.1
_INTRODUCING = (DESIGNATORS | HONORIFICS | TITLES) - NAME_LINKS


def name_words(text: str) -> tuple[str, ...]:
    """A name's folded words, without articles, and with عبد الله as one."""
    words = " ".join(clean_words(text)).replace("آل ", "آل_").replace("عبد ال", "عبدال").split()
    return tuple(fold(word if "_" in word else word.removeprefix("ال")) for word in words)


def without_titles(text: str) -> str:
    """A name less the words that introduce it: الرئيس الأمريكي ترامب is ترامب, and شركة أرامكو is أرامكو."""
    words, start = clean_words(text), 0
    while start < len(words) - 1 and (
        fold(words[start].removeprefix("ال")) in _INTRODUCING or (start and _is_nationality(words[start]))
    ):
        start += 1
    return " ".join(words[start:])


def is_called(thing: CountedEntity, typed: str) -> bool:
    """Whether something is named by a text less its titles, or is a person whose full name ends it."""
    words = clean_words(typed)
    starts = (at for at in range(1, len(words) - 1) if fold(words[at - 1]) not in NAME_LINKS)
    endings = [" ".join(words[start:]) for start in starts] if thing.type == "person" else []
    return any(starmap(_starts_or_ends_with, product((thing.text, *thing.aliases), (without_titles(typed), *endings))))


def _starts_or_ends_with(name: str, short: str) -> bool:
    """Whether a name starts or ends with a shorter one, other than as a father's."""
    words, own = name_words(name), name_words(short)
    before = words[: -len(own)]
    return words[: len(own)] == own or (words[len(before) :] == own and before[-1] not in NAME_LINKS)


def suggest_fuller_names(things: Sequence[CountedEntity], glossary: Glossary) -> Iterator[Suggestion]:
    """Suggest merging the rarer of each two names into the commoner. List the commonest things first."""
    fuller = defaultdict(list)
    for thing in things:
        for short in {*_shorter_names(thing)}:
            fuller[thing.type, short].append(thing)
    for thing in things:
        if not (found := fuller.get((thing.type, name_words(thing.text)))):
            continue
        full = found[0]
        # A body that is mostly named without a country is the local one, and not its foreign counterpart.
        is_likely = thing.type == "person" or 2 * full.documents >= thing.documents
        is_likely &= full.documents >= _LEAST_SHARE * sum(other.documents for other in found)
        if is_likely and not _are_kept_apart(glossary, thing.text, full.text):
            rarer, commoner = sorted((thing, full), key=lambda one: one.documents)
            reach = (log1p(rarer.documents) + log1p(commoner.documents)) / (2 * log1p(things[0].documents))
            score = round(_WEIGHT * reach, 4)
            yield Suggestion(rarer.text, commoner.text, score, rarer.documents, commoner.documents, "name")


def _shorter_names(thing: CountedEntity) -> Iterator[tuple[str, ...]]:
    words = name_words(thing.text)
    if thing.type == "person" and len(words) > 2:
        # Without the middle names, or without the end of the lineage.
        if words[-2] not in NAME_LINKS:
            yield words[0], words[-1]
        yield from (words[:end] for end in range(2, len(words)) if words[end] in NAME_LINKS or "_" in words[end])
    elif thing.type == "organisation" and len(words) > 1:
        if words[0] in DESIGNATORS | NAME_HEADS:
            yield words[1:]
        if _is_nationality(clean_words(thing.text)[-1]):
            yield words[:-1]


def _is_nationality(word: str) -> bool:
    """Whether it is formed like one, as الدولي is too."""
    return word.startswith("ال") and fold(word).endswith(("ي", "يه"))


def _are_kept_apart(glossary: Glossary, first: str, second: str) -> bool:
    pairs = product(possible_keys(first), possible_keys(second)) if glossary.apart else ()
    return not glossary.alone.isdisjoint((first, second)) or any(
        (min(two), max(two)) in glossary.apart for two in pairs
    )
