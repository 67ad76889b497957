"""Turning an analysed batch into the store's rows. It needs no store, so any worker can do it."""

from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

import msgspec
import numpy as np

from mustalah.candidates import batch
from mustalah.candidates.batch import Candidates
from mustalah.columns import Array, Ints, owners
from mustalah.compiled import strict_kernel
from mustalah.key_index import KeyIndex
from mustalah.results import Result
from mustalah.store.bodies import identity, pack_analyses, pack_document, pack_json, storable, token_lemmas
from mustalah.store.commits import Kind, Occurrences, Prepared
from mustalah.store.conflicts import other_id
from mustalah.store.edges import find_edges
from mustalah.store.embedded import EMBEDDED_RUN, with_embedded_runs
from mustalah.store.entities import entity_rows
from mustalah.store.postings import find_postings
from mustalah.store.times import to_micros
from mustalah.stories.index import StoryInput
from mustalah.stories.model import StoryModel, story_model
from mustalah.stories.profiles import make_profiles
from mustalah.tagging.protocol import ADJ, ARTICLE, NOUN, are_names
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_keys
from mustalah.text.letters import ARABIC, DIGIT, LATIN

# An occurrence's marks. The low bits say where it stands, and are summed.
FIRST, OPEN_START, OPEN_END = 1, 2, 4
FORM_SHIFT = 3
# The rest is its form: these flags, under some bits of a hash of how it is written.
_FORM_FLAG_BITS, _FORM_HASH_BITS = 8, 14
STOPPED, COMPOUND, APPOSITION, KEPT, NAME, STARTS_WITH_NAME, DEFINITE, ENDS_IN_ADJECTIVE = (
    1 << bit for bit in range(_FORM_FLAG_BITS)
)
# Over the hash: it is exactly a mention of a named thing; it starts or ends in the middle of one; it is one word in its
# key, and is written as several: أبو بكر; it is no candidate there (see `embedded.py`).
IS_MENTION, CUTS_MENTION, WRITTEN_APART, EMBEDDED = (1 << _FORM_FLAG_BITS + _FORM_HASH_BITS + bit for bit in range(4))

# An occurrence's spot is its first token in the document, over the number of further tokens.
SPAN_BITS, SPOT_BITS = 5, 29

UNDATED = np.iinfo(np.int64).min

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_MARK_OF_FLAG = {
    batch.OPEN_START: OPEN_START,
    batch.OPEN_END: OPEN_END,
    batch.STOPPED: STOPPED << FORM_SHIFT,
    batch.COMPOUND: COMPOUND << FORM_SHIFT,
    batch.APPOSITION: APPOSITION << FORM_SHIFT,
    batch.KEPT: KEPT << FORM_SHIFT,
    batch.WHOLE_NAME: IS_MENTION << FORM_SHIFT,
    batch.IN_NAME: CUTS_MENTION << FORM_SHIFT,
}
_MARKS = np.array([sum(mark for flag, mark in _MARK_OF_FLAG.items() if n & flag) for n in range(256)], np.int32)
_MARKS[EMBEDDED_RUN] = OPEN_START | OPEN_END | EMBEDDED << FORM_SHIFT


def prepare(
    candidates: Candidates, results: Sequence[Result], searchable: bool = True, model: Path | None = None
) -> Prepared:
    """Each document is filed under its result's id. `model` is a folder that may have a stories part."""
    tokens = candidates.tagged.tokens
    documents = [
        document if document.id == result.id else msgspec.structs.replace(document, id=result.id)
        for document, result in zip(candidates.tagged.documents, results, strict=True)
    ]
    topics = [storable(d.topic or (r.topic.label if r.topic else "")) for d, r in zip(documents, results, strict=True)]
    sources = [storable(document.source) for document in documents]
    return Prepared(
        ids=[storable(document.id) for document in documents],
        identities=np.array([identity(document.id) for document in documents], np.int64),
        aliases=np.array([identity(name) if name else 0 for name in map(other_id, documents)], np.int64),
        published=np.array([to_micros(d.published) if d.published else UNDATED for d in documents], np.int64),
        topics=topics,
        labelled=np.array([bool(document.topic) for document in documents], np.bool_),
        sources=sources,
        words=tokens.count_per_document(ARABIC, LATIN, DIGIT),
        stories=_story_input(candidates, results, documents, story_model(model)),
        bodies=[pack_document(document) for document in documents],
        analyses=pack_analyses(candidates),
        results=[pack_json(msgspec.structs.replace(r, id=storable(r.id))) for r in results],
        occurrences=_occurrences(with_embedded_runs(candidates), results),
        entities=entity_rows(candidates.names) if candidates.names else None,
        segments=body.segments if (body := candidates.tagged.body) else None,
        postings=find_postings(candidates, topics, sources) if searchable else None,
    )


def _occurrences(candidates: Candidates, results: Sequence[Result]) -> dict[Kind, Occurrences]:
    tagged, firsts, lasts = candidates.tagged, candidates.firsts, candidates.lasts
    phrases, leaders = owners(candidates.occurrence_bounds), candidates.occurrence_bounds[:-1]
    documents = candidates.phrase_documents()[phrases]
    spots = (firsts - tagged.tokens.document_bounds[documents]) << SPAN_BITS | (lasts - firsts)

    def sum_over_runs(per_token: Array) -> Array:
        sums = np.empty(len(firsts), np.int64)
        _sum_runs(per_token.astype(np.int64, copy=False), firsts, lasts, np.zeros(len(per_token) + 1, np.int64), sums)
        return sums

    # Any occurrence of a form can then stand for it: all have the same letters, clitics and lemmas.
    spellings = tagged.tokens.forms * _MIXER + token_lemmas(candidates)
    written = candidates.hash_forms(firsts, lasts) * _MIXER + sum_over_runs(spellings.view(np.int64)).view("u8")
    forms = (written * _MIXER >> 64 - _FORM_HASH_BITS).astype(np.int32) << _FORM_FLAG_BITS
    is_name = are_names(tagged.tags)
    forms |= NAME * (sum_over_runs(is_name) > 0) | STARTS_WITH_NAME * is_name[firsts]
    forms |= DEFINITE * (sum_over_runs(tagged.clitics & ARTICLE) > 0) | ENDS_IN_ADJECTIVE * (tagged.tags[lasts] == ADJ)
    # In a long phrase, a common noun after a name is its bearer's title: ولي عهد أبوظبي نائب القائد الأعلى.
    titles = (tagged.tags == NOUN) & np.roll(is_name, 1) & (tagged.clitics == 0)
    forms |= APPOSITION * ((lasts - firsts >= 3) & (sum_over_runs(titles) > titles[firsts]))
    single = candidates.lengths[phrases] == 1
    forms |= WRITTEN_APART * (single & (lasts > firsts))
    marks = forms << FORM_SHIFT | _MARKS[candidates.flags]
    marks[leaders] |= FIRST

    edges = find_edges(candidates) * (lasts > firsts)
    # As in its result, a document with no Arabic has no phrases.
    countable = tagged.tokens.have_arabic()[documents] & (lasts - firsts < 1 << SPAN_BITS)

    def take(rows: Array) -> Occurrences:
        rows = rows[countable[rows]]
        counts = np.bincount(documents[rows], minlength=len(results)).astype(np.int32)
        return Occurrences(counts, candidates.keys[phrases[rows]].view(np.int64), spots[rows], marks[rows], edges[rows])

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


def _story_input(
    candidates: Candidates, results: Sequence[Result], documents: Sequence[Document], model: StoryModel
) -> StoryInput:
    """A story's number comes from its first document, so that the same documents give the same ids anywhere."""
    profiles = make_profiles(candidates, results, model)
    times = (to_micros(one.published) if one.published else 0 for one in documents)
    names = (
        f"{one.id} {time} {crc32(row.tobytes())}"
        for one, time, row in zip(documents, times, profiles["sketch"], strict=True)
    )
    seeds = np.array([identity(name) % 2**63 | 1 for name in names], np.int64)
    return StoryInput(profiles.view(np.uint8).reshape(-1, profiles.itemsize), seeds, model.decisions)


@strict_kernel
def _sum_runs(values: Array, firsts: Ints, lasts: Ints, running: Array, sums: Array) -> None:
    for token in range(len(values)):
        running[token + 1] = running[token] + values[token]
    for run in range(len(firsts)):
        sums[run] = running[lasts[run] + 1] - running[firsts[run]]
