"""Which words of names are spellings of one word, judged by the names that untagged text has."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set

from mustalah.entities.keys import MOST_GROWTH, Respellings
from mustalah.glossary.transliterations import find_alike
from mustalah.results import PERSON

Keyed = Mapping[tuple[str, int], int]

_LEAST_LIKENESS = 0.55
# Of the rarer spelling's names, this share must also be written with the commoner.
_LEAST_SHARED = 0.6
# With nothing beside it to go by, a word must be this long, or else differ only in letters for one foreign sound.
_LONG_WORD, _LONG_LIKENESS, _SURE_LIKENESS = 7, 0.7, 0.9
# A word beside it is evidence if this share of that word's names have either spelling: دونالد is, and محمد is not.
_LEAST_TIE = 0.2


def count_keys(mentions: Keyed, respellings: Respellings) -> Counter[tuple[str, int]]:
    keyed: Counter[tuple[str, int]] = Counter()
    for key, ((_, kind), count) in zip(
        respellings.key_texts([text for text, _ in mentions]), mentions.items(), strict=True
    ):
        keyed[key, kind] += count
    return keyed


def learn_respellings(mentions: Keyed, countries: Set[str]) -> dict[str, str]:
    """The usual spelling of each word that has one. The name of a country is never a spelling of something else."""
    plain = Respellings.of({})
    names = {(tuple(key.split()), kind): count for (key, kind), count in count_keys(mentions, plain).items()}
    counts: Counter[str] = Counter()
    uses = defaultdict(list)
    usual = {"ابن": "بن"}
    for (words, kind), count in names.items():
        for place, word in enumerate(words):
            counts[word] += count
            uses[word].append((words, kind, place))
            joined = "".join(words[place : place + 2])
            if joined != word and names.get(((*words[:place], joined, *words[place + 2 :]), kind), 0) > 1:
                usual[joined] = joined

    def is_spelling(rare: str, common: str, likeness: float) -> bool:
        shared, ties, is_alone = 0, Counter[str](), False
        for words, kind, place in uses[rare]:
            if other := names.get(((*words[:place], common, *words[place + 1 :]), kind)):
                shared += names[words, kind]
                is_alone |= len(words) == 1 and kind != PERSON
                ties.update(dict.fromkeys({*words} - {rare}, other + names[words, kind]))
        is_plain = likeness >= (_LONG_LIKENESS if len(rare) >= _LONG_WORD else _SURE_LIKENESS) and len(rare) > 3
        is_tied = any(count >= _LEAST_TIE * counts[word] for word, count in ties.items())
        return shared >= _LEAST_SHARED * counts[rare] and (
            is_tied or (is_plain and (is_alone or likeness >= _SURE_LIKENESS))
        )

    ranked, fixed = [word for word, _ in counts.most_common()], set(plain.key_texts(list(countries)))
    respelled: dict[str, str] = {}
    for first, second, likeness in sorted(find_alike(ranked, _LEAST_LIKENESS)):
        common, rare = ranked[first], ranked[second]
        target = respelled.get(common, common)
        is_free = rare not in respelled and (rare not in fixed or likeness >= _SURE_LIKENESS)
        if is_free and len(target) <= len(rare) + MOST_GROWTH and is_spelling(rare, common, likeness):
            respelled[rare] = target
    return usual | respelled
