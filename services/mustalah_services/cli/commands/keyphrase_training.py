"""`mustalah train keyphrases`, `train background` and `evaluate keyphrases`"""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from mustalah_services.cli.app import LabelledReadingOptions, Model, Out, Paths, Tagger, TaggerName, evaluate, train
from mustalah_services.cli.output import write, write_table

if TYPE_CHECKING:
    from mustalah.training.keyphrases.evaluation import KeyphraseScores


class KeyphraseClassifier(StrEnum):
    NETWORK = "network"
    LOGISTIC = "logistic"
    LDA = "lda"
    SVM = "svm"
    STATISTICAL = "statistical"


@train.command("keyphrases", epilog="Example: mustalah train keyphrases archive.csv --out my-model")
def train_keyphrases(
    paths: Paths,
    out: Out,
    classifier: Annotated[KeyphraseClassifier, typer.Option(case_sensitive=False)] = KeyphraseClassifier.NETWORK,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Take nothing from the bundled keyphrase model.")
    ] = False,
    tagger: Tagger = TaggerName.FAST,
    *,
    reading: LabelledReadingOptions,
) -> None:
    """Learn which phrases your editors choose. Each path counts as one style of labelling.

    The default classifier adapts the bundled model, and keeps it unless held-out documents show a gain.
    """
    from mustalah.keyphrases.ranker import Ranker
    from mustalah.model_files import BUNDLED
    from mustalah.training.keyphrases import training

    files = reading.read(paths)
    with files:
        sources = [list(documents) for documents in files.by_path()]
        bundled = None if out.resolve() == BUNDLED.resolve() else Ranker.load(None)
        adapt = classifier is KeyphraseClassifier.NETWORK and not from_scratch
        trained = training.train_keyphrases(
            sources, training.base_analyzer(out, tagger), classifier, bundled, adapt=adapt
        )
        trained.ranker.save(out)
        write(f"Trained on {trained.documents:,} documents. Scores on {len(trained.held_out.present):,} held out:\n")
        _write_scores({"trained": trained.held_out} | ({"bundled": trained.bundled_held_out} if bundled else {}))
        if trained.kept_bundled:
            write("That is no clear gain, so the folder has the bundled model. More documents may change that.\n")
        write(f"Use it with --model {out}\n")


@train.command("background", epilog="Example: mustalah train background archive/ --out my-model")
def train_background(
    paths: Paths, out: Out, tagger: Tagger = TaggerName.FAST, *, reading: LabelledReadingOptions
) -> None:
    """Learn how phrases usually behave, from unlabelled text. Run `train keyphrases` after it."""
    from mustalah.text.documents import batches
    from mustalah.training.keyphrases.background import learn_background
    from mustalah.training.keyphrases.training import base_analyzer

    with reading.read(paths) as documents:
        background = learn_background(map(base_analyzer(out, tagger).candidates, batches(documents)))
        background.save(out)
        write(f"Learnt {len(background.phrases.keys):,} phrases from {background.documents:,} documents.\n")


@evaluate.command("keyphrases", epilog="Example: mustalah evaluate keyphrases held-out.jsonl --model my-model")
def evaluate_keyphrases(
    paths: Paths, model: Model = None, tagger: Tagger = TaggerName.FAST, *, reading: LabelledReadingOptions
) -> None:
    """Precision, recall and F1 of the top 5 and top 10, against the given keyphrases that occur in each document."""
    from mustalah.analysis.analyzer import Analyzer
    from mustalah.training.keyphrases.evaluation import evaluate_keyphrases

    with reading.read(paths) as documents:
        marks = evaluate_keyphrases(documents, Analyzer(model, tagger))
        _write_scores({str(model or "bundled"): marks})
        write(f"{len(marks.present):,} documents\n")


def _write_scores(models: dict[str, "KeyphraseScores"]) -> None:
    rows = [(*row, name) for name, marks in models.items() for row in marks.summary()]
    write_table(("top", "precision", "recall", "F1", "model"), sorted(rows, key=lambda row: row[0]))
