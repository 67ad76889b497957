"""Labelled documents as candidates with answers, and what a ranker remembers of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.candidates.grouping import number_within
from mustalah.candidates.matching import possible_keys
from mustalah.columns import Array, Bools, Hashes, ranges
from mustalah.key_index import KeyTable
from mustalah.keyphrases.knowledge import PHRASE_COUNTS, WORD_COUNTS, PhraseMemory
from mustalah.keyphrases.ranker import eligible
from mustalah.tagging.protocol import ADJ
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_keys
from mustalah.training.hash_sums import HashSums

# A phrase that was never chosen says little until it has been passed over this often.
_LEAST_SEEN = 3


@dataclass(frozen=True)
class Labelled:
    """A batch, and which of its phrases are among their documents' keyphrases."""

    candidates: Candidates
    chosen: Bools
    # The keys of given keyphrases, whether or not the document has them.
    assigned: Hashes


@lru_cache(maxsize=100_000)
def keys_of_label(label: str) -> list[str]:
    return possible_keys(label, leading_clitics=False)


def label(candidates: Candidates) -> Labelled:
    wanted = [
        [keys for text in document.keyphrases if (keys := keys_of_label(text))]
        for document in candidates.tagged.documents
    ]
    hashes = hash_keys([key for labels in wanted for choices in labels for key in choices])
    documents = np.arange(len(wanted), dtype=np.uint64).repeat([sum(map(len, labels)) for labels in wanted])
    chosen = np.isin(candidates.keys + candidates.phrase_documents().astype(np.uint64), hashes + documents)
    return Labelled(candidates, chosen, hash_keys([choices[0] for labels in wanted for choices in labels]))


def count_labels(batches: Iterable[Labelled], earlier: Sequence[PhraseMemory] = ()) -> PhraseMemory:
    """Count labelled batches, on top of earlier counts."""
    phrases, words = HashSums(len(PHRASE_COUNTS)), HashSums(len(WORD_COUNTS))
    documents = [np.empty(0, np.uint64), *(memory.documents for memory in earlier)]
    for memory in earlier:
        phrases.add(memory.phrases.keys, memory.phrases.values)
        words.add(memory.words.keys, memory.words.values)
    for batch in batches:
        phrases.add(*_phrase_counts(batch))
        phrases.add(batch.assigned, np.tile(np.eye(len(PHRASE_COUNTS))[-1], (len(batch.assigned), 1)))
        words.add(*_word_counts(batch))
        documents.append(text_hashes(batch.candidates.tagged.documents))
    return PhraseMemory(KeyTable(*phrases.totals()), KeyTable(*words.totals()), np.unique(np.concatenate(documents)))


def subtract_counts(memory: PhraseMemory, part: PhraseMemory) -> PhraseMemory:
    def less(table: KeyTable, counted: KeyTable) -> KeyTable:
        return KeyTable(table.keys, (table.values - counted.look_up(table.keys)).clip(0))

    documents = np.setdiff1d(memory.documents, part.documents)
    return compact(PhraseMemory(less(memory.phrases, part.phrases), less(memory.words, part.words), documents))


def text_hashes(documents: Sequence[Document]) -> Hashes:
    digests = (blake2b("".join(one.text.split()).encode(errors="replace"), digest_size=8) for one in documents)
    return np.frombuffer(b"".join(digest.digest() for digest in digests), "<u8")


def compact(memory: PhraseMemory) -> PhraseMemory:
    """Drop the counts that are too small to matter."""

    def shrink(table: KeyTable) -> KeyTable:
        wanted = (table.values[:, 0] >= _LEAST_SEEN) | (table.values[:, 1] > 0) | (table.values[:, -1] > 0)
        return KeyTable(table.keys[wanted], table.values[wanted].astype(np.float32))

    return PhraseMemory(shrink(memory.phrases), shrink(memory.words), memory.documents)


def _phrase_counts(batch: Labelled) -> tuple[Hashes, Array]:
    candidates, chosen = batch.candidates, batch.chosen
    documents, tokens = candidates.phrase_documents(), candidates.tagged.tokens
    in_title = candidates.firsts[candidates.occurrence_bounds[:-1]] < tokens.field_bounds[2 * documents + 1]
    often = np.diff(candidates.occurrence_bounds) >= 2 + np.diff(tokens.document_bounds)[documents] // 500
    prominent = in_title | often
    counts = np.column_stack([np.ones(len(chosen)), chosen, prominent, chosen & prominent, np.zeros(len(chosen))])
    wanted = eligible(candidates)
    return candidates.keys[wanted], counts[wanted]


def _word_counts(batch: Labelled) -> tuple[Hashes, Array]:
    candidates, tagged = batch.candidates, batch.candidates.tagged
    numbers, _, leaders = number_within(tagged.lemmas, tagged.tokens.document_bounds)
    occurrences = candidates.occurrence_bounds[:-1][batch.chosen]
    firsts, lasts = candidates.firsts[occurrences], candidates.lasts[occurrences]
    counts = np.zeros((len(leaders), len(WORD_COUNTS)))
    counts[numbers[tagged.tags <= ADJ], 0] = 1
    for column, tokens in enumerate((ranges(firsts, lasts + 1)[0], firsts, lasts), 1):
        counts[numbers[tokens], column] = 1
    nominal = counts[:, 0] > 0
    return tagged.lemmas[leaders[nominal]], counts[nominal]
