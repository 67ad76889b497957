"""How each measure orders the judged phrases of corpora that the model wasn't trained on."""

from benchmarks.reference import JUDGEMENTS, Reference
from benchmarks.tables import heading, row
from mustalah.corpus.api import explore
from mustalah.terminology.measures import MEASURES
from mustalah.training.terms.evaluation import LISTED

_FIGURES = ("average_precision", "without_names", "precision@200", "listed")


def measure(reference: Reference) -> None:
    for name in ("long-dev", "news-dev"):
        heading(name, *_FIGURES)
        judgements = reference.data / JUDGEMENTS / f"{name}.jsonl.xz"
        with explore(reference.documents(name), detail="counts") as corpus:
            for ranking in MEASURES:
                found = reference.file("found", corpus.terms(LISTED, measure=ranking))  # type: ignore[arg-type]
                scores = reference.score("terms", judgements, found)
                row(ranking, *(scores[figure] for figure in _FIGURES))
