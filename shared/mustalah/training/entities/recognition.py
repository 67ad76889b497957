"""Fitting a recogniser to labelled batches."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, Hashes, Ints, ranges
from mustalah.compiled import kernel
from mustalah.entities.features import LABELLED, SCREENING, screening_values
from mustalah.entities.mentions import lift_mentions
from mustalah.entities.network import BEGIN, END, INSIDE, OUTSIDE, SCORES, TYPES
from mustalah.entities.recogniser import Recogniser
from mustalah.entities.words import Words, read_words
from mustalah.key_index import KeyTable
from mustalah.results import EVENT, WORK
from mustalah.tagging.protocol import Tagged, Tagger
from mustalah.text.documents import batches
from mustalah.training.entities.known_names import NameIndex, with_codes
from mustalah.training.entities.labels import OTHER, Example, Marked, NameLabels, kind_of, mark
from mustalah.training.entities.logistic import fit_logistic
from mustalah.training.entities.network import Lesson, fit_network

_FOLDS = 10
_EVERY_SCORE = (1 << SCORES) - 1


class LabelledBatch(NamedTuple):
    tagged: Tagged
    words: Words
    labels: list[NameLabels]
    marked: Marked
    fold: int
    unlabelled_types: list[int]  # Its source never labels them, so its other words may be names of them.


def label_batches(sources: Sequence[Sequence[Example]], tagger: Tagger) -> list[LabelledBatch]:
    """A fold is a stretch of each source, since the sentences of one article stand together."""
    labelled = []
    for examples in sources:
        given = {
            kind_of(one.type) for _, labels in examples for one in [*(labels.names or ()), *(labels.entities or ())]
        }
        missing = [
            kind for kind in range(TYPES) if kind not in given and not (OTHER in given and kind in (EVENT, WORK))
        ]
        for fold in range(_FOLDS):
            part = examples[fold * len(examples) // _FOLDS : (fold + 1) * len(examples) // _FOLDS]
            rest = (labels for _, labels in part)
            for documents in batches(document for document, _ in part):
                tagged, labels = tagger.tag(documents), [next(rest) for _ in documents]
                words = read_words(tagged)
                labelled.append(LabelledBatch(tagged, words, labels, mark(tagged, words, labels), fold, missing))
    return labelled


def fit_recogniser(labelled: Sequence[LabelledBatch], start: Recogniser, epochs: int) -> Recogniser:
    """Go on from `start`, which may be untrained."""
    screening = fit_logistic([_screening_lesson(batch, start) for batch in labelled], start.screening)
    recogniser, lessons, cuts = replace(start, screening=screening), [], []
    *held_out, known = _known_tables(labelled, start.known)
    for batch in labelled:
        # A batch must find no name that is known only from its own labels, as new text won't.
        lessons.append(_lesson(batch, seeing := replace(recogniser, known=held_out[batch.fold])))
        names = batch.marked.names.take(batch.marked.has_cut)
        owners, options, columns = seeing.cut_options(batch.tagged, batch.words, names)
        cuts.append((columns, options == names.cuts[owners]))
    network, vectors = fit_network(
        lessons, start.words.vectors, start.network if start.network.wide.size else None, epochs
    )
    cutting = fit_logistic(cuts, start.cutting, rate=0.2)
    return Recogniser(replace(start.words, vectors=vectors), known, screening, network, cutting)


def _in_names(batch: LabelledBatch) -> Array:
    names = batch.marked.names.take(batch.marked.names.values != OTHER)
    is_name = np.zeros(len(batch.words.tokens), np.bool_)
    is_name[ranges(names.firsts, names.lasts + 1)[0]] = True
    return is_name


def _screening_lesson(batch: LabelledBatch, recogniser: Recogniser) -> tuple[Hashes, Array]:
    facts = recogniser.words.facts[recogniser.words.index.find(batch.words.hashes)]
    places = np.flatnonzero(batch.words.tokens >= 0)
    columns = np.empty((len(places), SCREENING), np.uint64)
    _list_screening(batch.words.traits, facts, places, columns)
    return columns, _in_names(batch)[places]


@kernel
def _list_screening(traits: Ints, facts: Array, places: Array, columns: Hashes) -> None:
    for row in range(len(places)):
        for column, value in enumerate(screening_values(traits, facts, places[row])):
            columns[row, column] = value


def _scores_of(types: Sequence[int]) -> int:
    return sum(1 << part + kind for part in (BEGIN, INSIDE, END) for kind in types)


def _lesson(batch: LabelledBatch, recogniser: Recogniser) -> Lesson:
    names = batch.marked.names
    allowed = np.full(len(batch.words.tokens), 1 << OUTSIDE | _scores_of(batch.unlabelled_types), np.int32)
    allowed[batch.marked.unsure] = _EVERY_SCORE
    places, owners = ranges(names.firsts, names.lasts + 1)
    types = np.maximum(names.values[owners], 0)
    bits = 1 << np.where(places == names.firsts[owners], BEGIN, INSIDE) + types
    bits |= (places == names.lasts[owners]) << END + types
    allowed[places] = np.where(names.values[owners] == OTHER, allowed[places] | _scores_of((EVENT, WORK)), bits)
    places, features = recogniser.screen(batch.tagged, batch.words, _in_names(batch))
    return Lesson(features, allowed[places])


def _known_tables(labelled: Sequence[LabelledBatch], known: KeyTable) -> list[KeyTable]:
    """The known names with those that are labelled outside each fold, and lastly with all."""
    mentions: list[Counter[tuple[str, int]]] = [Counter() for _ in range(_FOLDS)]
    for batch in labelled:
        names = batch.marked.names.take(batch.marked.names.values != OTHER)
        found, letters = lift_mentions(batch.tagged.tokens, batch.words, names)
        mentions[batch.fold].update(zip(found.texts(letters).strings(), found.types.tolist(), strict=True))
    index = NameIndex.of(text for fold in mentions for text, _ in fold)
    types = [index.count_types(fold) for fold in mentions]
    uses = [index.count_uses(batch[:2] for batch in labelled if batch.fold == fold) for fold in range(_FOLDS)]
    return [
        with_codes(known, LABELLED, index.codes(np.sum(types, 0) - fold_types, np.sum(uses, 0) - fold_uses, [3]))
        for fold_types, fold_uses in zip([*types, 0], [*uses, 0], strict=True)
    ]
