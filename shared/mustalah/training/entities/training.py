"""Training the `entities` part: on top of a model, or from labels and untagged text alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from mustalah.entities.features import HARVESTED, LISTED_PLACE
from mustalah.entities.keys import Respellings
from mustalah.entities.logistic import WEIGHT_BITS
from mustalah.entities.model import EntityModel
from mustalah.entities.recogniser import Recogniser
from mustalah.entities.words import Words, WordTable, read_words
from mustalah.key_index import KeyTable
from mustalah.tagging.protocol import Tagged, Tagger
from mustalah.text.documents import Document, batches
from mustalah.training.entities.aliases import learn_things
from mustalah.training.entities.documents import fit_documents
from mustalah.training.entities.harvest import harvest_names
from mustalah.training.entities.known_names import Codes, NameIndex, with_codes
from mustalah.training.entities.labels import Example, UnusableLabelsError
from mustalah.training.entities.places import TOWN, KnownPlace, read_places
from mustalah.training.entities.recognition import LabelledBatch, fit_recogniser, label_batches
from mustalah.training.entities.spellings import learn_respellings
from mustalah.training.entities.word_vectors import learn_vectors, list_facts

Sources = Sequence[Sequence[Example]]

_EPOCHS, _FIRST_EPOCHS, _FURTHER_EPOCHS = 16, 8, 6
_HARVEST_COUNTS = (2, 6)
# The share of its uses in which a text must be a name, to stand for one thing wherever it is.
_DISTINCTIVE = 0.8


def train_further(sources: Sources, tagger: Tagger, model: EntityModel) -> EntityModel:
    """Teach a model more. It keeps its words, its known things and its keys."""
    labelled = _labelled(sources, tagger)
    recogniser = fit_recogniser(labelled, model.recogniser, _FURTHER_EPOCHS)
    return fit_documents(labelled, replace(model, recogniser=recogniser))


def train_from_scratch(
    sources: Sources, untagged: Sequence[Document], tagger: Tagger, report: Callable[[str], None]
) -> EntityModel:
    """A first recogniser reads the untagged text, and a second learns with the names that it found there."""
    places, labelled = read_places(), _labelled(sources, tagger)
    # Labelled documents must be as new to the word table as a user's documents will be.
    seen = {example.document.text_id() for examples in sources for example in examples}
    unseen = [document for document in untagged if document.text_id() not in seen]
    if not unseen:
        raise UnusableLabelsError("training from scratch needs --untagged documents besides the labelled ones")

    def read() -> Iterator[tuple[Tagged, Words]]:
        return ((tagged, read_words(tagged)) for tagged in map(tagger.tag, batches(unseen)))

    report("Learning word vectors")
    words, known = learn_vectors(words for _, words in read()), _place_codes(places)
    report("Training a first recogniser")
    table = WordTable(words.index, words.vectors, list_facts(words, np.zeros((len(words.counts), 0), np.float32)))
    first = fit_recogniser(labelled, Recogniser.untrained(table, known), _FIRST_EPOCHS)

    report("Finding names in the untagged text")
    harvest = harvest_names(read(), first)
    index = NameIndex.of(text for text, _ in harvest.mentions)
    types, uses = index.count_types(harvest.mentions), index.count_uses(read())
    known = with_codes(known, HARVESTED, index.codes(types, uses, _HARVEST_COUNTS))
    report("Training the recogniser")
    shares = harvest.shares(words.counts)
    table = WordTable(words.index, np.hstack([words.vectors, 0.3 * shares]), list_facts(words, shares))
    recogniser = fit_recogniser(labelled, Recogniser.untrained(table, known), _EPOCHS)

    report("Learning which names are one thing")
    respellings = Respellings.of(
        learn_respellings(harvest.mentions, [place.names for place in places if place.kind <= TOWN])
    )
    is_distinctive = types.max(axis=1) >= _DISTINCTIVE * uses
    distinctive = {text for text, row in index.rows.items() if is_distinctive[row]}
    labels = (example.labels for examples in sources for example in examples)
    things = learn_things(harvest, distinctive, places, labels, respellings)
    return fit_documents(
        labelled, EntityModel(recogniser, respellings, things, *np.zeros((2, 1 << WEIGHT_BITS), np.float32))
    )


def _labelled(sources: Sources, tagger: Tagger) -> list[LabelledBatch]:
    labelled = label_batches(sources, tagger)
    if not any((batch.marked.names.values >= 0).any() for batch in labelled):
        raise UnusableLabelsError("the labels mark no person, organisation, place, event or work in their texts")
    return labelled


def _place_codes(places: Sequence[KnownPlace]) -> KeyTable:
    kinds = {name: place.kind for place in reversed(places) for name in place.names}
    names = NameIndex.of(kinds)
    codes = np.zeros(len(names.index), np.uint8)
    codes[list(names.rows.values())] = [kinds[name] for name in names.rows]
    return with_codes(None, LISTED_PLACE, Codes(names.index.keys, codes))
