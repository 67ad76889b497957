"""What is kept of each document to compare it with others: its weightiest words, and a sketch of its wording."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.candidates.grouping import number_within
from mustalah.columns import Array, Floats, Hashes, owners
from mustalah.keyphrases.knowledge import LOG_STEPS, bundled_background
from mustalah.results import EVENT, ORGANISATION, PERSON, PLACE
from mustalah.stories.model import WORD_FEATURES, StoryModel
from mustalah.tagging.protocol import ADJ, NUM, VERB, Tagged
from mustalah.text.letters import ARABIC, DIGIT, LATIN

# A word is the top of its lemma's hash, over a flag and its weight. The weights' squares sum to FULL_WEIGHT².
WORDS, KEY_SHIFT, IS_NAME, FULL_WEIGHT = 64, 9, 256, 255
# A sketch has a byte of the least hash in each bin: of the text's pairs of words, then of its opening words.
TEXT_BINS, OPENING_BINS, _OPENING_WORDS = 96, 28, 30
PROFILE = np.dtype([("words", "<u4", WORDS), ("sketch", "u1", TEXT_BINS + OPENING_BINS), ("length", "<u4")])

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_NO_HASH = np.uint32(2**32 - 1)


class DocumentWords(NamedTuple):
    """The distinct content words of each document of a batch. `features` has a row for each of `WORD_FEATURES`."""

    bounds: Array
    lemmas: Hashes
    is_name: Array
    features: Floats


def make_profiles(candidates: Candidates, model: StoryModel) -> Array:
    """A row of bytes for each document, which `PROFILE` describes."""
    words = describe_words(candidates)
    profiles = sketch_texts(candidates.tagged)
    profiles["words"] = weightiest_words(words, model.word_weights(words.features))
    return profiles.view(np.uint8).reshape(-1, PROFILE.itemsize)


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
    return DocumentWords(bounds, lemmas, types >= 0, rows)


def weightiest_words(words: DocumentWords, weights: Floats) -> Array:
    """Each document's `WORDS` words, the weightiest first, and then zeros."""
    documents, size = owners(words.bounds), len(words.bounds) - 1
    # A positive float's bits sort as it does.
    order = (documents.astype(np.int64) << 32 | ~weights.view(np.uint32)).argsort(kind="stable")
    ranks = np.arange(len(order)) - words.bounds[documents]
    kept, documents, ranks = order[ranks < WORDS], documents[ranks < WORDS], ranks[ranks < WORDS]
    lengths = np.sqrt(np.bincount(documents, weights[kept] ** 2, size))
    levels = np.rint(weights[kept] * FULL_WEIGHT / lengths[documents]).astype(np.uint32)
    keys = (words.lemmas[kept] >> np.uint64(32 + KEY_SHIFT)).astype(np.uint32)
    rows = np.zeros((size, WORDS), np.uint32)
    rows[documents, ranks] = keys << KEY_SHIFT | words.is_name[kept] * np.uint32(IS_NAME) | levels
    return rows


def sketch_texts(tagged: Tagged) -> Array:
    """Profiles without their words. Titles don't count, as each outlet writes its own, unless there is no text."""
    fields, size = owners(tagged.tokens.field_bounds), len(tagged.documents)
    has_text = np.diff(tagged.tokens.field_bounds)[1::2] > 0
    (rows,) = np.nonzero(_are_words(tagged) & ((fields & 1) == has_text[fields >> 1]))
    documents, stems = fields[rows] >> 1, tagged.stems[rows]
    bounds = documents.searchsorted(np.arange(size + 1))
    places = np.arange(len(rows)) - bounds[documents]
    pairs = (stems + np.roll(stems, 1) * (places > 0) * _MIXER) * _MIXER
    least, opening = np.full((size, TEXT_BINS + OPENING_BINS), _NO_HASH), places < _OPENING_WORDS
    parts = (documents, pairs, 0, TEXT_BINS), (documents[opening], stems[opening], TEXT_BINS, OPENING_BINS)
    for own, hashes, first, count in parts:
        bins = first + ((hashes >> np.uint64(48)).astype(np.int64) * count >> 16)
        np.minimum.at(least.reshape(-1), own * least.shape[1] + bins, (hashes >> np.uint64(16)).astype(np.uint32))
    profiles = np.zeros(size, PROFILE)
    profiles["sketch"], profiles["length"] = (least % 255 + 1) * (least != _NO_HASH), np.diff(bounds)
    return profiles


def similarities(words: Array, groups: Array, others: Array, other_groups: Array) -> Array:
    """For each row of `words`, the sum of its cosines with the rows of `others` that are in its group."""
    keys, rows = np.unique(other_groups[:, None].astype(np.int64) << 32 | others >> KEY_SHIFT, return_inverse=True)
    sums = np.append(np.bincount(rows.ravel(), (others & FULL_WEIGHT).ravel()), 0)
    wanted = groups[:, None].astype(np.int64) << 32 | words >> KEY_SHIFT
    places = keys.searchsorted(wanted)
    shared = sums[places] * (np.append(keys, -1)[places] == wanted)
    return np.asarray((shared * (words & FULL_WEIGHT)).sum(axis=1) / FULL_WEIGHT**2)


def _are_words(tagged: Tagged) -> Array:
    return np.asarray((tagged.tokens.kinds >= ARABIC) & (tagged.tokens.kinds <= DIGIT))
