"""`train keyphrases`: a ranker for some labelled documents, and how it does on those held out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from pathlib import Path

import numpy as np

from mustalah.analysis.analyzer import Analyzer
from mustalah.errors import InputError
from mustalah.keyphrases.knowledge import Background, no_wording
from mustalah.keyphrases.ranker import Ranker
from mustalah.text.documents import Document, batches
from mustalah.training.keyphrases.evaluation import (
    NEVER_PRESENT,
    NO_LABELS,
    KeyphraseScores,
    present_labels,
    score_keyphrases,
)
from mustalah.training.keyphrases.fitting import fit_ranker
from mustalah.training.keyphrases.labels import count_labels, label, subtract_counts, text_hashes
from mustalah.training.keyphrases.shards import FOLDS, cut_into_shards

LEAST_DOCUMENTS = FOLDS
# With fewer documents than this, every one is held out in turn. With more, the latest fifth says enough.
_CROSS_VALIDATE_BELOW = 1_000
# An adapted ranker replaces the bundled one only if it is ahead by this many standard errors.
_SURE_GAIN = 1.65
# A base that has learnt no more than this share of the documents can flatter them only a little.
_KNOWN_SHARE = 0.05


@dataclass(frozen=True)
class TrainedRanker:
    ranker: Ranker
    documents: int
    held_out: KeyphraseScores
    bundled_held_out: KeyphraseScores
    # The documents didn't show a gain, so `ranker` is the bundled one.
    kept_bundled: bool


def base_analyzer(folder: Path, tagger: str = "fast") -> Analyzer:
    """An analyzer with the tagger and background that a ranker will find in `folder`, or else in the bundled model."""
    return Analyzer(folder if any(folder.glob("*.npz")) else None, tagger)


def train_keyphrases(
    sources: Sequence[Sequence[Document]],
    analyzer: Analyzer,
    classifier: str = "network",
    bundled: Ranker | None = None,
    *,
    adapt: bool = False,
) -> TrainedRanker:
    """Train a ranker on sources, each one style of labelling. `bundled` is scored too and, with `adapt`, built on."""
    sources = [[document for document in documents if document.keyphrases] for documents in sources]
    count = sum(map(len, sources))
    if not count:
        raise InputError(NO_LABELS)
    if count < LEAST_DOCUMENTS:
        raise InputError(f"only {count} documents have keyphrases, and training needs at least {LEAST_DOCUMENTS}")
    shards = cut_into_shards(sources, analyzer.candidates)
    if not any(shard.labelled.chosen.any() for shard in shards):
        raise InputError(NEVER_PRESENT)
    statistics = Background.load(analyzer.model)
    adaptable = adapt and bundled is not None and bundled.background.version == statistics.version
    base = without_documents(bundled, list(chain(*sources)), analyzer) if bundled and adaptable else None

    own_scores, bundled_scores = [], []
    pairs = range(0, FOLDS, 2)
    for first in pairs if count < _CROSS_VALIDATE_BELOW else pairs[-1:]:
        held = (first, first + 1)
        trial = fit_ranker([shard for shard in shards if shard.fold not in held], statistics, classifier, base)
        for shard in shards:
            if shard.fold in held and not shard.is_copy:
                candidates = shard.labelled.candidates
                present = present_labels(candidates)
                own_scores.append(score_keyphrases(present, trial.keyphrases(candidates)))
                if bundled:
                    bundled_scores.append(score_keyphrases(present, bundled.keyphrases(candidates)))
    own, theirs = KeyphraseScores.joined(own_scores), KeyphraseScores.joined(bundled_scores)
    if bundled and base and not _is_better(own, theirs):
        return TrainedRanker(bundled, count, own, theirs, kept_bundled=True)
    return TrainedRanker(fit_ranker(shards, statistics, classifier, base), count, own, theirs, kept_bundled=False)


def without_documents(ranker: Ranker, documents: list[Document], analyzer: Analyzer) -> Ranker:
    """The ranker without these documents' labels in its memory, which a new one would learn to trust blindly."""
    is_known = np.isin(text_hashes(documents), ranker.memory.documents)
    counted = count_labels(label(analyzer.candidates(batch)) for batch in batches(compress(documents, is_known)))
    # Weights can't be subtracted, so they are learnt afresh.
    wording = no_wording() if is_known.mean() > _KNOWN_SHARE else ranker.wording
    return replace(ranker, memory=subtract_counts(ranker.memory, counted), wording=wording)


def _is_better(own: KeyphraseScores, bundled: KeyphraseScores) -> bool:
    gains = (own.f1 - bundled.f1).mean(axis=1)
    return len(gains) > 1 and bool(gains.mean() > _SURE_GAIN * gains.std(ddof=1) / np.sqrt(len(gains)))
