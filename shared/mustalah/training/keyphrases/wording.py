"""Learning the weights of phrases' wording: for all the shards, and for each fold from the others."""

from collections.abc import Sequence

import numpy as np

from mustalah.columns import Array, Floats, Ints, ranges
from mustalah.compiled import kernel
from mustalah.keyphrases.features.shortlist import sampled_occurrences
from mustalah.keyphrases.features.wording import wording_slots
from mustalah.keyphrases.ranker import eligible
from mustalah.training.keyphrases.labels import Labelled
from mustalah.training.keyphrases.shards import FOLDS, TrainingShard

_EPOCHS, _RATE = 2, 0.12
# Neighbouring folds are left out together, which halves the work.
_GROUPS = FOLDS // 2


def learn_wording(shards: Sequence[TrainingShard], earlier: Floats) -> tuple[Floats, list[Floats]]:
    """Logistic regression by AdaGrad, starting from the `earlier` weights."""
    weights = np.repeat(earlier[:, :, None], _GROUPS + 1, axis=2)
    squares, random = np.ones_like(weights), np.random.default_rng(0)
    originals = [shard for shard in shards if not shard.is_copy]
    for _ in range(_EPOCHS):
        for shard in map(originals.__getitem__, random.permutation(len(originals))):
            _descend(*_examples(shard.labelled, random), shard.fold // 2, weights, squares)
    # As they will be stored.
    *by_group, whole = np.ascontiguousarray(weights.astype(np.float16).transpose(2, 0, 1), np.float32)
    return whole, [by_group[fold // 2] for fold in range(FOLDS)]


def _examples(batch: Labelled, random: np.random.Generator) -> tuple[Ints, Array, Floats]:
    """Shuffled occurrences: their slots, whether each is chosen, and how much it counts for each model."""
    candidates = batch.candidates
    in_keyphrase = np.zeros(len(candidates.words) + 1, np.int32)
    chosen = batch.chosen.repeat(np.diff(candidates.occurrence_bounds))
    in_keyphrase[ranges(candidates.firsts[chosen] + 1, candidates.lasts[chosen] + 2)[0]] = 1
    covered = in_keyphrase.cumsum()
    rows, bounds = sampled_occurrences(candidates, np.flatnonzero(eligible(candidates)).astype(np.int32))
    sizes = np.diff(bounds)
    order = random.permutation(len(rows))
    rows, counts = rows[order], (sizes.astype(np.float32) ** -0.5).repeat(sizes)[order]
    overlaps = covered[candidates.lasts[rows] + 1] > covered[candidates.firsts[rows]]
    return wording_slots(candidates, rows), chosen[rows], np.column_stack([counts, counts * overlaps])


@kernel
def _descend(slots: Ints, chosen: Array, counts: Floats, left_out: int, weights: Floats, squares: Floats) -> None:
    for row in range(len(slots)):
        for model in range(counts.shape[1]):
            for group in range(weights.shape[2] if counts[row, model] else 0):
                if group == left_out:
                    continue
                total = np.float32(0)
                for slot in slots[row]:
                    total += weights[slot, model, group]
                gradient = np.float32((1 / (1 + np.exp(-total)) - chosen[row]) * counts[row, model])
                for slot in slots[row]:
                    squares[slot, model, group] += gradient * gradient
                    weights[slot, model, group] -= np.float32(_RATE) * gradient / np.sqrt(squares[slot, model, group])
