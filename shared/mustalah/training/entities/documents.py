"""Fitting what works on a document's names together: which are one thing, and how central each is."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mustalah.columns import Array, Bools, Hashes, owners
from mustalah.entities.finder import NameFinder
from mustalah.entities.grouping import list_forms, list_pairs
from mustalah.entities.mentions import lift_mentions
from mustalah.entities.model import EntityModel
from mustalah.entities.network import TYPES
from mustalah.entities.salience import salience_rows
from mustalah.training.entities.labels import OTHER
from mustalah.training.entities.logistic import fit_logistic
from mustalah.training.entities.recognition import LabelledBatch

# This share of mentions is given a wrong type, as some will have.
_TYPE_NOISE = 0.03


def fit_documents(labelled: Sequence[LabelledBatch], model: EntityModel) -> EntityModel:
    """Go on from the model's weights, with whichever documents have grouped names, or keyphrases."""
    grouped = [batch for batch in labelled if any(labels.names for labels in batch.labels)]
    random = np.random.default_rng(0)
    pairs = [_pair_lesson(batch, model, random) for batch in grouped]
    model = replace(model, joining=fit_logistic(pairs, model.joining, rate=0.15, epochs=8))
    finder = NameFinder(model)
    chosen = [batch for batch in labelled if any(document.keyphrases for document in batch.tagged.documents)]
    return replace(model, salience=fit_logistic([_salience_lesson(batch, finder) for batch in chosen], model.salience))


def _pair_lesson(batch: LabelledBatch, model: EntityModel, random: np.random.Generator) -> tuple[Hashes, Bools]:
    names = batch.marked.names.take(batch.marked.has_cut & (batch.marked.names.values != OTHER))
    noisy = np.where(
        random.random(len(names.values)) < _TYPE_NOISE, random.integers(TYPES - 2, size=len(names.values)), names.values
    )
    mentions, letters = lift_mentions(batch.tagged.tokens, batch.words, names._replace(values=noisy))
    forms = list_forms(mentions, letters, len(batch.labels), model.respellings, model.things)
    given = [
        (document, number, form)
        for document, labels in enumerate(batch.labels)
        for number, name in enumerate(labels.names or ())
        for form in name.forms
    ]
    keys = model.respellings.key_texts([form for *_, form in given])
    numbers = {(document, key): number for (document, number, _), key in zip(given, keys, strict=True)}
    written = zip(owners(forms.bounds).tolist(), forms.keys.texts.take(forms.leaders).strings(), strict=True)
    things = np.array([numbers.get(form, -1) for form in written], np.int32)
    short, full, rows = list_pairs(mentions, forms)
    return _only(rows, things[short] == things[full], (things[short] >= 0) & (things[full] >= 0))


def _salience_lesson(batch: LabelledBatch, finder: NameFinder) -> tuple[Hashes, Bools]:
    """An entity is central if a keyphrase is one of its mentions, or ends in one: الرئيس ترامب, زلزال المكسيك."""
    tagged, respellings = batch.tagged, finder.model.respellings
    names, (mentions, letters) = finder.find(tagged), finder.find_mentions(tagged)
    keys = iter(respellings.key_texts([phrase for document in tagged.documents for phrase in document.keyphrases]))
    phrases = [" " + "| ".join(next(keys) for _ in document.keyphrases) + "|" for document in tagged.documents]
    written = respellings.keys(letters, mentions.text_starts, mentions.text_ends).texts.strings()
    is_chosen = [
        f" {key}|" in phrases[field >> 1] for key, field in zip(written, mentions.fields.tolist(), strict=True)
    ]
    rows, _ = salience_rows(tagged, mentions, names.entities, names.entity_bounds, names.types, names.keys)
    has_labels = np.array([bool(document.keyphrases) for document in tagged.documents])[owners(names.entity_bounds)]
    return _only(rows, np.bincount(names.entities, is_chosen, len(names.keys)) > 0, has_labels)


def _only(rows: Hashes, answers: Bools, kept: Array) -> tuple[Hashes, Bools]:
    return rows[kept], answers[kept]
