"""Scoring a corpus's terms against a list of right ones, or against judgements."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

from msgspec import Struct

from mustalah.answers import Measure, Term
from mustalah.candidates.matching import possible_keys
from mustalah.corpus.explorer import Explorer
from mustalah.errors import InputError
from mustalah.training.terms.judgements import Judgement, Label, labels_by_key

LISTED = 5_000
CUTOFFS = (25, 50, 100, 200)
ALL_DOCUMENTS, MEAN_OF_TOPICS = "(all)", "(mean)"


class Reference:
    """A term matches an entry whatever the article and the spelling of either."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._keys = {key for entry in entries for key in possible_keys(entry, leading_clitics=False)}
        if not self._keys:
            raise InputError("the reference list has no terms: give a file with one on each line")

    def __contains__(self, term: Term) -> bool:
        return term.key in self._keys


class TermScore(Struct):
    """The share of the top terms that the reference has, by cut-off. A shorter list is scored over its own length."""

    measure: str
    stop_list: bool
    topic: str
    precision: dict[int, float]


def score_terms(
    corpus: Explorer, reference: Reference, measures: Sequence[Measure], topics: Sequence[str | None] = (None,)
) -> list[TermScore]:
    """A score for each measure, with and without the stop list, for each topic and, of several, for their mean."""
    scores = []
    for measure in measures:
        for stop_list in (True, False):
            rows = {
                topic or ALL_DOCUMENTS: _precision(
                    corpus.terms(max(CUTOFFS), measure=measure, use_stop_list=stop_list, topic=topic), reference
                )
                for topic in topics
            }
            if len(rows) > 1:
                rows[MEAN_OF_TOPICS] = {cutoff: fmean(row[cutoff] for row in rows.values()) for cutoff in CUTOFFS}
            scores += [TermScore(measure, stop_list, topic, precision) for topic, precision in rows.items()]
    return scores


def _precision(terms: Sequence[Term], reference: Reference) -> dict[int, float]:
    hits = [term in reference for term in terms]
    return {cutoff: fmean(hits[:cutoff] or [0]) for cutoff in CUTOFFS}


class JudgedScore(Struct):
    """How a measure orders the judged phrases among its top `LISTED`.

    Terms and names are hits, and `without_names` leaves names out. `listed` is the share of the terms that appear, and
    `kind` the share of the terms and names that appear with the right kind. `documents` names those judged.
    """

    measure: str
    documents: str
    average_precision: float
    without_names: float
    listed: float
    kind: float


def score_judged(corpus: Explorer, judgements: Sequence[Judgement], measure: Measure) -> JudgedScore:
    labels, given = labels_by_key(judgements), Counter(one.label for one in judgements)
    found = [(labels[term.key], term.kind) for term in corpus.terms(LISTED, measure=measure) if term.key in labels]
    ranked = [label for label, _ in found]
    return JudgedScore(
        measure,
        judgements[0].origin,
        _average_precision(ranked, "TN", given),
        _average_precision([label for label in ranked if label != "N"], "T", given),
        min(ranked.count("T") / max(given["T"], 1), 1),
        fmean([(label == "N") == (kind == "name") for label, kind in found if label in "TN"] or [0]),
    )


def _average_precision(ranked: Sequence[Label], hits: str, given: Counter[Label]) -> float:
    ranks = [rank for rank, label in enumerate(ranked, 1) if label in hits]
    wanted = sum(count for label, count in given.items() if label in hits)
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / max(wanted, len(ranks), 1)
