"""Turning an analysed batch into the store's rows. It needs no store, so any worker can do it."""

from collections.abc import Sequence
from typing import Literal

import msgspec
import numpy as np
from msgspec import Struct

from mustalah.candidates import batch
from mustalah.candidates.batch import Candidates
from mustalah.columns import Array, Ints, owners
from mustalah.corpus.bodies import codecs, identity, pack_analyses, pack_document, storable, token_lemmas
from mustalah.corpus.times import to_micros
from mustalah.key_index import KeyIndex
from mustalah.results import Result
from mustalah.tagging.protocol import PROPN, X
from mustalah.text.hashing import hash_keys
from mustalah.text.letters import ARABIC, DIGIT, LATIN
from mustalah.text.tokens import Tokens

# The tables of occurrences: of several words, of one word, and the first of each keyphrase of a document.
Kind = Literal["phrases", "words", "keyphrases"]
KINDS: tuple[Kind, ...] = ("phrases", "words", "keyphrases")

# An occurrence's marks. The low bits say where it stands, and are summed.
FIRST, OPEN_START, OPEN_END = 1, 2, 4
FORM_SHIFT = 3
# The rest is its form: these flags, under 16 bits of a hash of how it is written.
STOPPED, COMPOUND, APPOSITION, KEPT, NAME = 1, 2, 4, 8, 16
_FORM_FLAG_BITS = 5

# An occurrence's spot is its first token in the document, over the number of further tokens.
SPAN_BITS, SPOT_BITS = 5, 29

UNDATED = np.iinfo(np.int64).min
SIGNATURE_BANDS, _BAND_ROWS = 6, 3

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_PERMUTATIONS = (np.arange(1, SIGNATURE_BANDS * _BAND_ROWS + 1, dtype=np.uint64) ** 3 * _MIXER >> 32 | 1).astype("u4")
_MARK_OF_FLAG = {
    batch.OPEN_START: OPEN_START,
    batch.OPEN_END: OPEN_END,
    batch.STOPPED: STOPPED << FORM_SHIFT,
    batch.COMPOUND: COMPOUND << FORM_SHIFT,
    batch.APPOSITION: APPOSITION << FORM_SHIFT,
    batch.KEPT: KEPT << FORM_SHIFT,
}
_MARKS = np.array([sum(mark for flag, mark in _MARK_OF_FLAG.items() if n & flag) for n in range(256)], np.int32)


class Occurrences(Struct):
    """A row for each occurrence, in order of document."""

    counts: Ints  # Per document: how many rows it has.
    keys: Array  # Signed, as are all the hashes in the store.
    spots: Ints
    marks: Ints


class Prepared(Struct):
    """A batch as the store keeps it. All but `occurrences` have a row for each document."""

    identities: Array
    published: Array  # Microseconds, or UNDATED.
    topics: list[str]
    labelled: Array  # Whether the topic was given, not predicted.
    sources: list[str]
    words: Array
    signatures: Array  # Reprints of one article agree in at least one of these columns.
    bodies: list[bytes]
    analyses: list[bytes]
    results: list[bytes]
    occurrences: dict[Kind, Occurrences]

    def __len__(self) -> int:
        return len(self.bodies)


def prepare(candidates: Candidates, results: Sequence[Result]) -> Prepared:
    """Each document is filed under its result's id."""
    tokens = candidates.tagged.tokens
    documents = [
        document if document.id == result.id else msgspec.structs.replace(document, id=result.id)
        for document, result in zip(candidates.tagged.documents, results, strict=True)
    ]
    return Prepared(
        identities=np.array([identity(document.id) for document in documents], np.int64),
        published=np.array([to_micros(d.published) if d.published else UNDATED for d in documents], np.int64),
        topics=[
            storable(d.topic or (r.topics[0].label if r.topics else ""))
            for d, r in zip(documents, results, strict=True)
        ],
        labelled=np.array([bool(document.topic) for document in documents], np.bool_),
        sources=[storable(document.source) for document in documents],
        words=tokens.count_per_document(ARABIC, LATIN, DIGIT),
        signatures=_signatures(tokens),
        bodies=[pack_document(document) for document in documents],
        analyses=pack_analyses(candidates),
        results=[codecs.compress(msgspec.json.encode(msgspec.structs.replace(r, id=storable(r.id)))) for r in results],
        occurrences=_occurrences(candidates, results),
    )


def _occurrences(candidates: Candidates, results: Sequence[Result]) -> dict[Kind, Occurrences]:
    tagged, firsts, lasts = candidates.tagged, candidates.firsts, candidates.lasts
    phrases, leaders = owners(candidates.occurrence_bounds), candidates.occurrence_bounds[:-1]
    documents = candidates.phrase_documents()[phrases]
    spots = (firsts - tagged.tokens.document_bounds[documents]) << SPAN_BITS | (lasts - firsts)

    def sum_over_runs(per_token: Array) -> Array:
        running = np.concatenate(([0], np.cumsum(per_token, dtype=np.int64)))
        sums: Array = running[lasts + 1] - running[firsts]
        return sums

    # Any occurrence of a form can then stand for it: all have the same letters, clitics and lemmas.
    written = candidates.forms * _MIXER + tagged.tokens.forms[firsts] + sum_over_runs(token_lemmas(tagged)).view("u8")
    forms = (written * _MIXER >> 48).astype(np.int32) << _FORM_FLAG_BITS
    forms[sum_over_runs((tagged.tags == PROPN) | (tagged.tags == X)) > 0] |= NAME
    marks = forms << FORM_SHIFT | _MARKS[candidates.flags]
    marks[leaders] |= FIRST

    def take(rows: Array) -> Occurrences:
        rows = rows[lasts[rows] - firsts[rows] < 1 << SPAN_BITS]
        counts = np.bincount(documents[rows], minlength=len(results)).astype(np.int32)
        return Occurrences(counts, candidates.keys[phrases[rows]].view(np.int64), spots[rows], marks[rows])

    single = candidates.lengths[phrases] == 1
    return {
        "phrases": take(np.flatnonzero(~single)),
        "words": take(np.flatnonzero(single)),
        "keyphrases": take(leaders[_are_keyphrases(candidates, results)]),
    }


def _are_keyphrases(candidates: Candidates, results: Sequence[Result]) -> Array:
    keys = hash_keys([keyphrase.key for result in results for keyphrase in result.keyphrases])
    documents = np.repeat(np.arange(len(results), dtype=np.uint64), [len(result.keyphrases) for result in results])
    index = KeyIndex(np.unique(keys + documents))
    return index.find(candidates.keys + candidates.phrase_documents().astype(np.uint64)) >= 0


def _signatures(tokens: Tokens) -> Array:
    """MinHash over each document's runs of three tokens, in bands."""
    bounds = tokens.document_bounds
    filled = np.flatnonzero(np.diff(bounds))
    signatures = np.zeros((SIGNATURE_BANDS, len(bounds) - 1), np.uint32)
    if len(filled):
        shingles = tokens.forms
        for _ in range(2):
            following = np.roll(shingles, -1)
            following[bounds[filled + 1] - 1] = 0
            shingles = tokens.forms + following * _MIXER
        short = (shingles >> 32).astype(np.uint32)
        for row, permutation in enumerate(_PERMUTATIONS):
            signatures[row // _BAND_ROWS, filled] += np.minimum.reduceat(short * permutation, bounds[filled])
    return signatures
