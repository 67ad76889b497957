"""The things that are known by several names: places, abbreviations, and names that labels join."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import combinations

from mustalah.entities.keys import Respellings
from mustalah.entities.things import Thing, Things
from mustalah.lexicon.word_classes import DESIGNATORS
from mustalah.results import ORGANISATION, PERSON, PLACE
from mustalah.training.entities.harvest import Harvest
from mustalah.training.entities.labels import OTHER, NameLabels, kind_of
from mustalah.training.entities.places import KnownPlace, place_things
from mustalah.training.entities.spellings import Keyed, count_keys

Name = tuple[str, int]

_LEAST_USES, _LEAST_GLOSSES, _LEAST_GLOSS_SHARE = 3, 2, 0.6
_LEAST_LINEAGE_SHARE = 0.85


def learn_things(
    harvest: Harvest,
    distinctive: Set[str],
    places: list[KnownPlace],
    labels: Iterable[NameLabels],
    respellings: Respellings,
) -> Things:
    """`distinctive` has the texts that are nearly always names. Only those stand for one thing in every document."""
    uses = count_keys(harvest.mentions, respellings)
    found = place_things(places, respellings, {key: count for (key, kind), count in uses.items() if kind == PLACE})
    named = [(thing, PLACE, keys) for thing, keys in found]
    sure = set(respellings.key_texts(sorted(distinctive)))
    # A place's name alone may stand for any of its clubs and bodies.
    sure -= {key for _, keys in found for key in keys}
    groups: dict[Name, list[Name]] = {}
    for one, other in [*_short_forms(uses, sure), *_lineages(uses), *_abbreviations(harvest, sure, respellings)]:
        group = sorted({*groups.get(one, [one]), *groups.get(other, [other])}, key=lambda name: (-uses[name], name))
        groups |= dict.fromkeys(group, group)
    named += [
        (Thing(name[0]), name[1], [key for key, _ in group]) for name, group in groups.items() if name == group[0]
    ]

    rows = {(key, kind): row for row, (_, kind, keys) in reversed(list(enumerate(named, 1))) for key in keys}
    for nickname, name in _nicknames(labels, respellings):
        if nickname in rows:
            nickname, name = name, nickname
        if name not in rows:
            named.append((Thing(None), name[1], [name[0]]))
            rows[name] = len(named)
        if nickname not in rows:
            named.append((Thing(None, kin=rows[name]), nickname[1], [nickname[0]]))
            rows[nickname] = rows[name]
    return Things.of(named)


def _short_forms(uses: Keyed, sure: Set[str]) -> Iterator[tuple[Name, Name]]:
    """Names that are also written without their article or a loose head: الفيفا, حركة حماس."""
    for (key, kind), count in uses.items():
        head, _, rest = key.partition(" ")
        short = rest if head in DESIGNATORS and kind == ORGANISATION and " " not in rest else ""
        short = key[2:] if key.startswith("ال") and not rest and key in sure else short
        if kind not in (PERSON, PLACE) and short in sure and min(count, uses.get((short, kind), 0)) >= _LEAST_USES:
            yield (key, kind), (short, kind)


def _lineages(uses: Keyed) -> Iterator[tuple[Name, Name]]:
    """Names such as محمد بن راشد that nearly always go on in one way, when they go on to a grandfather or a house."""
    longer: dict[str, Counter[str]] = defaultdict(Counter)
    for (key, kind), count in uses.items():
        words = key.split() if kind == PERSON else []
        for end in range(3, len(words) - 1, 2):
            if words[1] in ("بن", "بنت") and words[end] in ("بن", "ال"):
                longer[" ".join(words[:end])][" ".join(words[: end + 2])] += count
    for short, fulls in longer.items():
        ((full, count),) = fulls.most_common(1)
        if count >= max(_LEAST_GLOSSES, _LEAST_LINEAGE_SHARE * fulls.total()):
            yield (full, PERSON), (short, PERSON)


def _abbreviations(harvest: Harvest, sure: Set[str], respellings: Respellings) -> Iterator[tuple[Name, Name]]:
    keys = iter(respellings.key_texts([text for *texts, _ in harvest.glosses for text in texts]))
    glosses: dict[str, Counter[str]] = defaultdict(Counter)
    for (*_, kind), count in harvest.glosses.items():
        full, short = next(keys), next(keys)
        if kind == ORGANISATION and len(full.split()) > 2 and len(short) < len(full) / 2 and short in sure:
            glosses[short][full] += count
    for short, fulls in glosses.items():
        ((full, count),) = fulls.most_common(1)
        if count >= max(_LEAST_GLOSSES, _LEAST_GLOSS_SHARE * fulls.total()):
            yield (full, ORGANISATION), (short, ORGANISATION)


def _nicknames(labels: Iterable[NameLabels], respellings: Respellings) -> list[tuple[Name, Name]]:
    """The pairs with no word in common that several documents join, commonest first."""
    names = [name for record in labels for name in record.names or () if kind_of(name.type) not in (PERSON, OTHER)]
    keys = iter(respellings.key_texts([form for name in names for form in name.forms]))
    pairs = Counter(
        ((short, kind_of(name.type)), (full, kind_of(name.type)))
        for name in names
        for short, full in combinations(sorted({next(keys) for _ in name.forms}, key=lambda key: (len(key), key)), 2)
        if not {*short.split()} <= {*full.split()}
    )
    return [pair for pair, count in pairs.most_common() if count > 1]
