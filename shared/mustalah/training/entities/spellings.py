"""Which words of names are spellings of one word, judged by the names that untagged text has."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from mustalah.entities.keys import MOST_GROWTH, Respellings
from mustalah.glossary.transliterations import find_alike
from mustalah.results import PERSON

Keyed = Mapping[tuple[str, int], int]

_USUAL = {"ابن": "بن", "اميركا": "امريكا", "الاميركي": "الامريكي", "الاميركيه": "الامريكيه"}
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


def learn_respellings(mentions: Keyed, places: Sequence[Sequence[str]]) -> dict[str, str]:
    """The usual spelling of each word that has one. `places` has the names of each known place."""
    plain = Respellings.of({})
    names = {(tuple(key.split()), kind): count for (key, kind), count in count_keys(mentions, plain).items()}
    counts: Counter[str] = Counter()
    uses = defaultdict(list)
    usual = dict(_USUAL)
    for (words, kind), count in names.items():
        for place, word in enumerate(words):
            counts[word] += count
            uses[word].append((words, kind, place))
            joined = "".join(words[place : place + 2])
            # آل ثاني is not الثاني.
            if joined != word != "ال" and names.get(((*words[:place], joined, *words[place + 2 :]), kind), 0) > 1:
                usual[joined] = joined

    # أبي بكر and أبا بكر are أبو بكر, unless the first is a name in itself, as آبي is.
    unrelated = set(plain.key_texts([text for text, _ in mentions if text.startswith("آب")]))
    for word in (word for word, count in counts.items() if word.startswith("ابو") and len(word) > 4 and count > 1):
        usual |= {case + word[3:]: word for case in ("ابي", "ابا") if f"{case} {word[3:]}" not in unrelated}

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

    ranked, keys = (
        [word for word, _ in counts.most_common()],
        iter(plain.key_texts([name for one in places for name in one])),
    )
    named = defaultdict(set)
    for number, key in ((number, next(keys)) for number, place_names in enumerate(places) for _ in place_names):
        named[key].add(number)
    respelled: dict[str, str] = {}
    for first, second, likeness in sorted(find_alike(ranked, _LEAST_LIKENESS)):
        common, rare = ranked[first], ranked[second]
        target = respelled.get(common, common)
        are_two_places = named[rare] and named[common] and named[rare].isdisjoint(named[common])
        is_free = rare not in respelled and rare not in _USUAL.values() and not are_two_places
        if is_free and len(target) <= len(rare) + MOST_GROWTH and is_spelling(rare, common, likeness):
            respelled[rare] = target
    return respelled | {word: respelled.get(other, other) for word, other in usual.items()}
