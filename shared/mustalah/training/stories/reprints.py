"""Learning what a reprint is, from pairs of documents."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np
from msgspec import Struct
from sklearn.linear_model import LogisticRegression

from mustalah.analysis.analyzer import Analyzer
from mustalah.columns import Array, Floats, Ints
from mustalah.compiled import strict_kernel
from mustalah.errors import InputError
from mustalah.stories.index import new_slots
from mustalah.stories.model import REPRINT_FEATURES, StoryModel
from mustalah.stories.placing import reprint_odds
from mustalah.stories.profiles import FULL_WEIGHT, KEY_SHIFT, WORDS, make_profiles
from mustalah.text.documents import Document, batches
from mustalah.training.stories.evaluation import times_of


class LabelledPair(Struct):
    documents: tuple[Document, Document]
    reprint: bool


def read_pairs(lines: Sequence[str], name: str) -> list[LabelledPair]:
    try:
        return msgspec.json.Decoder(LabelledPair).decode_lines("\n".join(lines))
    except msgspec.DecodeError as error:
        raise InputError(f"{name}: {error}") from None


def with_reprints(model: StoryModel, pairs: Sequence[LabelledPair], analyzer: Analyzer) -> StoryModel:
    """The model with new weights for `REPRINT_FEATURES`."""
    answers = [pair.reprint for pair in pairs]
    if len(set(answers)) < 2:
        raise InputError("give some pairs that are reprints and some that are not")
    documents = [document for pair in pairs for document in pair.documents]
    analysed = (analyzer.classify(analyzer.candidates(own)) for own in batches(documents))
    profiles = np.concatenate([make_profiles(*own, model) for own in analysed])
    fitted = LogisticRegression(C=30, max_iter=500).fit(_features(profiles, times_of(documents))[:, 1:], answers)
    weights = np.append(fitted.intercept_, fitted.coef_).astype(np.float32)
    return replace(model, decisions=msgspec.structs.replace(model.decisions, reprint=weights))


def _features(profiles: Array, times: Array) -> Floats:
    """Of each two profiles in a row."""
    pairs = np.arange(len(profiles)).reshape(-1, 2)
    ones, others = (profiles["entries"][own, :WORDS].astype(np.int64) for own in pairs.T)
    is_shared = ones[:, :, None] >> KEY_SHIFT == others[:, None] >> KEY_SHIFT
    cosines = np.einsum("pij,pi,pj->p", is_shared, ones & FULL_WEIGHT, others & FULL_WEIGHT) / FULL_WEIGHT**2
    letters, units = profiles.view(np.int8).reshape(len(profiles), -1), np.eye(len(REPRINT_FEATURES), dtype=np.float32)
    features = np.empty((len(pairs), len(units)), np.float32)
    _describe(letters, new_slots(times, profiles), pairs, cosines, units, features)
    return features


@strict_kernel
def _describe(letters: Array, slots: Ints, pairs: Array, cosines: Array, units: Floats, features: Floats) -> None:
    """The log-odds are linear, so weights that pick one feature give its value."""
    for pair in range(len(pairs)):
        for feature in range(len(units)):
            features[pair, feature] = reprint_odds(
                letters, slots, pairs[pair, 0], pairs[pair, 1], cosines[pair], units[feature]
            )
