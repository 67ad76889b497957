"""What is kept of each document to compare it with others: what it is about, and a sketch of its wording."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.candidates.grouping import number_within
from mustalah.candidates.names import Names
from mustalah.columns import Array, Floats, Hashes, owners
from mustalah.keyphrases.knowledge import LOG_STEPS, bundled_background
from mustalah.results import EVENT, ORGANISATION, PERSON, PLACE, Result
from mustalah.stories.model import ASPECTS, WORD_FEATURES, StoryModel
from mustalah.tagging.protocol import ADJ, NUM, VERB, Tagged
from mustalah.text.hashing import hash_keys, hash_words
from mustalah.text.letters import ARABIC, DIGIT, LATIN
from mustalah.vectors import sum_rows, unit_rows

# An entry is the top of a key's hash, over a bit for a word of a name, over its weight.
# The squares of an aspect's weights sum to FULL_WEIGHT².
KEY_SHIFT, IN_NAME, FULL_WEIGHT = 9, 256, 255
ASPECT_BOUNDS = tuple(accumulate(ASPECTS.values(), initial=0))
WORDS, ENTRIES = ASPECT_BOUNDS[1], ASPECT_BOUNDS[-1]
MEANING_SIZE, MEANING_LENGTH = 48, 127
_LEAD_TOKENS = 35
# A sketch has a byte of the least hash in each bin: of the text's pairs of words, then of its opening words.
TEXT_BINS, OPENING_BINS, _OPENING_WORDS = 96, 28, 30
_SKETCHED_WORDS = 250  # Editors cut a long text from its end.
PROFILE = np.dtype(
    [
        ("entries", "<u4", ENTRIES),
        ("meaning", "i1", MEANING_SIZE),
        ("sketch", "u1", TEXT_BINS + OPENING_BINS),
        ("length", "<u2"),  # The words that were sketched.
        ("source", "<u2"),  # Its hash, or 0 for none.
    ]
)

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SHARES = np.repeat([0.55, 0.15, 0.15, 0.15], np.diff(ASPECT_BOUNDS[:-1]))
_NO_HASH = np.uint32(2**32 - 1)


class DocumentWords(NamedTuple):
    """The distinct content words of each document of a batch. `features` has a row for each of `WORD_FEATURES`."""

    bounds: Array
    lemmas: Hashes
    is_in_lead: Array
    is_in_name: Array
    features: Floats


def make_profiles(candidates: Candidates, results: Sequence[Result], model: StoryModel) -> Array:
    """A `PROFILE` for each document."""
    words, size = describe_words(candidates), len(results)
    documents, weights, lead = owners(words.bounds), model.word_weights(words.features), words.is_in_lead
    keyphrases = hash_keys([one.key for result in results for one in result.keyphrases])
    counts = [len(result.keyphrases) for result in results]
    aspects: dict[str, tuple[Array, Hashes, Array]] = {
        "words": (documents, _marked(words.lemmas, words.is_in_name), weights),
        "lead": (documents[lead], words.lemmas[lead] * _MIXER, weights[lead]),
        "keyphrases": (np.arange(size).repeat(counts), keyphrases, np.ones(len(keyphrases))),
        **(_name_aspects(candidates.names) if candidates.names else {}),
    }
    profiles = sketch_texts(candidates.tagged)
    for (name, width), start in zip(ASPECTS.items(), ASPECT_BOUNDS[:-1], strict=True):
        if name in aspects:
            _keep_weightiest(*aspects[name], profiles["entries"][:, start : start + width])
    vectors = bundled_background().vectors
    frequencies = 1 + words.features[WORD_FEATURES.index("frequency")]
    meanings = sum_rows(vectors.values, vectors.index.find(words.lemmas), frequencies, words.bounds)
    profiles["meaning"] = np.rint(unit_rows(meanings) * MEANING_LENGTH)
    return profiles


def read_profiles(rows: Iterable[bytes]) -> Array:
    return np.frombuffer(b"".join(rows), PROFILE)


def describe_words(candidates: Candidates) -> DocumentWords:
    tagged, tokens = candidates.tagged, candidates.tagged.tokens
    content = np.flatnonzero(((tagged.tags <= NUM) | (tagged.tags == VERB)) & _are_words(tagged))
    numbers, bounds, leaders = number_within(tagged.lemmas[content], content.searchsorted(tokens.document_bounds))
    firsts, documents = content[leaders], owners(bounds)
    lemmas, tags = tagged.lemmas[firsts], tagged.tags[firsts]
    places = content - tokens.field_bounds[1::2][documents[numbers]]
    # Where a word first stands in the text. The last of several assignments holds.
    in_text, positions = np.flatnonzero(places >= 0)[::-1], np.full(len(lemmas), 100, np.float32)
    positions[numbers[in_text]] = places[in_text]
    types = np.full(len(lemmas), -1, np.int8)
    if names := candidates.names:
        entities = names.token_entities(len(tokens))[content]
        (named,) = np.nonzero(entities >= 0)
        types[numbers[named]] = names.types[entities[named]]
    usual = bundled_background().words.look_up(lemmas).T
    features = {
        "bias": 1,
        "frequency": np.log(np.bincount(numbers, minlength=len(lemmas)).astype(np.float32)),
        "title": places[leaders] < 0,
        "position": np.log(positions + 5) - 4,
        "length": (np.log(np.diff(tokens.document_bounds) + 1) - 5)[documents],
        "rarity": 2 - usual[0] * np.float32(1 / (3 * LOG_STEPS)),
        **{name: usual[row] * np.float32(1 / 128) for row, name in enumerate(("burstiness", "lead", "topical"), 1)},
        "unknown": usual[0] == 0,
        "person": types == PERSON,
        "organisation": types == ORGANISATION,
        "place": types == PLACE,
        "other_name": types >= EVENT,
        "verb": tags == VERB,
        "adjective": tags == ADJ,
        "number": tags == NUM,
        "latin": tokens.kinds[firsts] == LATIN,
    }
    rows = np.empty((len(WORD_FEATURES), len(lemmas)), np.float32)
    for row, name in zip(rows, WORD_FEATURES, strict=True):
        row[:] = features[name]
    return DocumentWords(bounds, lemmas, (places[leaders] < 0) | (positions < _LEAD_TOKENS), types >= 0, rows)


def _marked(lemmas: Hashes, is_in_name: Array) -> Hashes:
    bit = np.uint64(IN_NAME << 32)
    return lemmas & ~bit | is_in_name * bit


def _name_aspects(names: Names) -> dict[str, tuple[Array, Hashes, Array]]:
    """Names by their mentions, and places by their salience. The known places of one country count together."""
    mentions = np.bincount(names.entities[names.firsts >= 0], minlength=len(names.keys))
    (named,) = np.nonzero(mentions)
    places = named[names.types[named] == PLACE]
    countries, own = (texts.take(places).strings() for texts in (names.countries, names.key_texts))
    keys = hash_words([country or key for country, key in zip(countries, own, strict=True)])
    numbers, bounds, leaders = number_within(keys, places.searchsorted(names.entity_bounds))
    saliences = np.bincount(numbers, names.saliences[places], len(leaders))
    return {
        "names": (owners(names.entity_bounds)[named], names.keys[named], 1 + np.log(mentions[named])),
        "countries": (owners(bounds), keys[leaders], saliences + 1e-6),
    }


def _keep_weightiest(documents: Array, keys: Hashes, weights: Array, entries: Array) -> None:
    """Fill each document's row of `entries` with its weightiest keys, in order."""
    # A positive float's bits sort as it does.
    lighter = ~weights.astype(np.float32, copy=False).view(np.uint32) >> 11
    order = np.sort((documents.astype(np.int64) << 21 | lighter) << 26 | np.arange(len(keys))) & (1 << 26) - 1
    ranks = np.arange(len(order)) - documents.searchsorted(np.arange(len(entries)))[documents]
    (fitting,) = np.nonzero(ranks < entries.shape[1])
    kept, documents = order[fitting], documents[fitting]
    weights = weights[kept].astype(np.float64)
    levels = np.rint(weights * (FULL_WEIGHT / np.sqrt(np.bincount(documents, weights**2)[documents])))
    entries[documents, ranks[fitting]] = (keys[kept] >> 32 | FULL_WEIGHT) - FULL_WEIGHT + levels.astype(np.uint64)


def sketch_texts(tagged: Tagged) -> Array:
    """Profiles without their words. Titles don't count, as each outlet writes its own, unless there is no text."""
    fields, size = owners(tagged.tokens.field_bounds), len(tagged.documents)
    has_text = np.diff(tagged.tokens.field_bounds)[1::2] > 0
    (rows,) = np.nonzero(_are_words(tagged) & ((fields & 1) == has_text[fields >> 1]))
    documents, stems = fields[rows] >> 1, tagged.stems[rows]
    places = np.arange(len(rows)) - documents.searchsorted(np.arange(size))[documents]
    documents, stems, places = (column[places < _SKETCHED_WORDS] for column in (documents, stems, places))
    pairs = (stems + np.roll(stems, 1) * (places > 0) * _MIXER) * _MIXER
    least, opening = np.full((size, TEXT_BINS + OPENING_BINS), _NO_HASH), places < _OPENING_WORDS
    parts = (documents, pairs, 0, TEXT_BINS), (documents[opening], stems[opening], TEXT_BINS, OPENING_BINS)
    for own, hashes, first, count in parts:
        bins = first + ((hashes >> np.uint64(48)).astype(np.int64) * count >> 16)
        np.minimum.at(least.reshape(-1), own * least.shape[1] + bins, (hashes >> np.uint64(16)).astype(np.uint32))
    profiles = np.zeros(size, PROFILE)
    profiles["sketch"] = (least % 255 + 1) * (least != _NO_HASH)
    profiles["length"] = np.bincount(documents, minlength=size)
    profiles["source"] = [crc32(one.source.encode(errors="replace")) & 0xFFFF for one in tagged.documents]
    return profiles


def similarities(profiles: Array, groups: Array, other_profiles: Array, other_groups: Array) -> Array:
    """For each profile, the sum of its similarities to the others in its group, by all aspects but countries."""
    words, others = (own["entries"][:, : ASPECT_BOUNDS[-2]] for own in (profiles, other_profiles))
    keys, rows = np.unique(other_groups[:, None].astype(np.int64) << 32 | others >> KEY_SHIFT, return_inverse=True)
    sums = np.append(np.bincount(rows.ravel(), (others & FULL_WEIGHT).ravel()), 0)
    wanted = groups[:, None].astype(np.int64) << 32 | words >> KEY_SHIFT
    places = keys.searchsorted(wanted)
    shared = sums[places] * (np.append(keys, -1)[places] == wanted)
    return np.asarray((shared * (words & FULL_WEIGHT)) @ _SHARES / FULL_WEIGHT**2)


def _are_words(tagged: Tagged) -> Array:
    return np.asarray((tagged.tokens.kinds >= ARABIC) & (tagged.tokens.kinds <= DIGIT))
