"""How accurate house tags are beside the peer, how far their scores can be trusted, and what they cost."""

import subprocess
import time
from pathlib import Path

from benchmarks.reference import Reference
from benchmarks.tables import heading, row
from mustalah.analysis.analyzer import Analyzer
from mustalah.text.documents import batches
from mustalah.training.tags.evaluation import evaluate_tags
from mustalah.training.tags.vocabulary import learn_vocabulary
from tests.stack import MUSTALAH

_LEAST_USES = 2


def measure(reference: Reference) -> None:
    train, dev, model = reference.path("news-train"), reference.path("news-dev"), reference.scratch / "tags"
    documents = reference.documents("news-dev")

    def f1(found: Path) -> float:
        return reference.score("assigned", dev, found)["f1@5"]

    started = time.perf_counter()
    subprocess.run([*MUSTALAH, "train", "tags", train, "--out", model], check=True, capture_output=True)
    seconds = time.perf_counter() - started
    vocabulary = learn_vocabulary([one.keyphrases for one in reference.documents("news-train")], least=_LEAST_USES)
    analyzers = {"Matching alone": Analyzer(vocabulary=vocabulary), "Trained": Analyzer(model)}

    heading("Tags", "F1@5", "CPU ms per article", "Training")
    row("A linear SVM for each tag", f1(reference.peer("assign", dev, train)[0]), "", "")
    for name, analyzer in analyzers.items():
        found = reference.file("found", analyzer.analyze(documents))
        prepared = [analyzer.candidates(batch) for batch in batches(documents)]
        started = time.process_time()
        for candidates in prepared:
            analyzer.assigner.tags(candidates)
        cost = 1000 * (time.process_time() - started) / len(documents)
        row(name, f1(found), cost, f"{seconds:.0f} s" if analyzer.model else "")

    heading("Tags", "Score from", "Per article", "Mean score", "Precision", "Recall")
    for name, analyzer in analyzers.items():
        for least, *figures in evaluate_tags(documents, analyzer).by_threshold():
            row(name, f"{least}", *(f"{figure:.2f}" for figure in figures))
