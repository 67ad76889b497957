"""`mustalah train topics` and `mustalah evaluate topics`"""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import replace

from mustalah.errors import InputError
from mustalah.text.documents import Document
from mustalah_services.cli.app import (
    LabelledReadingOptions,
    Model,
    Out,
    Paths,
    Tagger,
    TaggerName,
    evaluate,
    read_list,
    train,
)
from mustalah_services.cli.output import printable, write, write_table

if TYPE_CHECKING:
    from mustalah.training.topics.evaluation import Confusion
    from mustalah.training.topics.examples import Finder


class TopicClassifier(StrEnum):
    LINEAR = "linear"
    JACCARD = "tov-jaccard"
    TFIDF = "tov-tfidf"


Renames = Annotated[
    list[str] | None, typer.Option("--rename", metavar="OLD=NEW", help="Read one label as another. May be repeated.")
]


@train.command("topics", epilog="Example: mustalah train topics archive.jsonl --out my-model")
def train_topics(
    paths: Paths,
    out: Out,
    classifier: Annotated[TopicClassifier, typer.Option(case_sensitive=False)] = TopicClassifier.LINEAR,
    rename: Renames = None,
    off_topic: Annotated[
        Path | None, typer.Option(help="A file with a line of typical words for each kind of story that fits no topic.")
    ] = None,
    infer: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL", help="Also give this label to fitting stories of sources that never use it."),
    ] = None,
    archive: Annotated[
        list[Path] | None,
        typer.Option(help="More documents to learn words from. Their own topics are only hints. May be repeated."),
    ] = None,
    tagger: Tagger = TaggerName.FAST,
    *,
    reading: LabelledReadingOptions,
) -> None:
    """Learn topics from documents with a `topic` field or column, or from a subfolder for each topic."""
    from mustalah.training.topics import trainer

    renames, themes = _renames(rename), read_list(off_topic)
    if archive and (off_topic or infer or classifier != TopicClassifier.LINEAR):
        raise InputError("--archive needs the linear classifier, and goes with neither --off-topic nor --infer")
    # The model will be used with the folder's own tagger, if it has one.
    find = _finder(out if (out / "tagger.npz").exists() else None, tagger)
    with reading.read(paths) as documents:
        if archive:
            with reading.read(archive) as more:
                training = trainer.train_with_archive(_renamed(documents, renames), more, find)
        else:
            training = trainer.train(_renamed(documents, renames), find, classifier.value, themes, infer or ())
        training.model.save(out)
        write(f"Learned {len(training.model.labels)} topics from {training.documents:,} documents, into {out}\n")
        if training.passed_over:
            write(f"Passed over {training.passed_over:,} with no topic, no Arabic, or the same text as another\n")
        write(f"\nHeld out, {'by outlet' if training.by_outlet else 'at random'}: ")
        _write_figures(training.held_out)


@evaluate.command("topics", epilog="Example: mustalah evaluate topics held-out.jsonl --model my-model")
def evaluate_topics(
    paths: Paths,
    model: Model = None,
    rename: Renames = None,
    tagger: Tagger = TaggerName.FAST,
    *,
    reading: LabelledReadingOptions,
) -> None:
    """Print precision, recall and F1 for each topic, and which topics are mistaken for which."""
    from mustalah.topics.model import TopicModel
    from mustalah.training.topics import evaluation

    renames, topic_model = _renames(rename), TopicModel.load(model)
    with reading.read(paths) as documents:
        confusion = evaluation.evaluate(topic_model, _renamed(documents, renames), _finder(model, tagger))
        _write_figures(confusion)
        _write_confusion(confusion)
        if unknown := [label for label in confusion.given if label not in topic_model.labels]:
            write(f"\nThe model lacks {printable(', '.join(unknown))}: map labels with --rename OLD=NEW\n")


def _finder(model: Path | None, tagger: str) -> "Finder":
    from mustalah.analysis.analyzer import Analyzer

    return Analyzer(model, tagger).candidates


def _renames(options: list[str] | None) -> dict[str, str]:
    renames = {}
    for option in options or ():
        old, _, new = map(str.strip, option.partition("="))
        if not old or not new:
            raise InputError(f"--rename takes OLD=NEW, such as finance=economy, not {option!r}")
        renames[old] = new
    return renames


def _renamed(documents: Iterable[Document], renames: dict[str, str]) -> Iterator[Document]:
    return (replace(document, topic=renames.get(document.topic, document.topic)) for document in documents)


def _write_figures(confusion: "Confusion") -> None:
    write(
        f"macro F1 {confusion.macro_f1:.4f}, accuracy {confusion.accuracy:.4f}, {confusion.documents:,} documents\n\n"
    )
    rows = [(confusion.figures(label), label) for label in confusion.given]
    write_table(
        ("precision", "recall", "F1", "documents", "topic"),
        [(figures.precision, figures.recall, figures.f1, figures.documents, label) for figures, label in rows],
    )


def _write_confusion(confusion: "Confusion") -> None:
    # Numbers head the columns: labels may be long, or Arabic, which a terminal would reorder.
    labels = confusion.given + sorted({predicted for _, predicted in confusion.pairs} - set(confusion.given))
    write("\nConfusion: a row for each given topic, a column for each predicted one\n\n")
    write_table(
        (*(f"[{number}]" for number in range(1, len(labels) + 1)), "", "topic"),
        [
            (*(confusion.pairs[given, predicted] for predicted in labels), f"[{number}]", given or "(no Arabic)")
            for number, given in enumerate(labels, 1)
        ],
    )
