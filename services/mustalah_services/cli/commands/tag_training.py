"""`mustalah train tags` and `mustalah evaluate tags`"""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mustalah.errors import InputError, ModelError
from mustalah.text.documents import Document
from mustalah.vocabulary.entries import TAGS, Entry
from mustalah_services.cli.app import LabelledReadingOptions, Model, Out, Paths, Tagger, TaggerName, evaluate, train
from mustalah_services.cli.output import printable, write, write_table
from mustalah_services.cli.remote import Remote

if TYPE_CHECKING:
    from mustalah.training.tags.evaluation import TagScores
    from mustalah.training.tags.training import TrainedTags

_LISTED_UNKNOWN = 5


@train.command("tags", epilog="Example: mustalah train tags archive.csv --out my-model")
def train_tags(
    remote: Remote,
    out: Out,
    paths: Annotated[list[Path] | None, typer.Argument(metavar="PATH...", help="The tagged archive.")] = None,
    vocabulary: Annotated[
        Path | None, typer.Option(help="Learn only the tags of this CSV or SKOS file. Default: those of the archive.")
    ] = None,
    corpus: Annotated[
        str | None, typer.Option(help="Also learn from this corpus's corrections, and keep to its vocabulary or ids.")
    ] = None,
    min_articles: Annotated[int, typer.Option(min=1, help="Leave rarer tags out of a learnt vocabulary.")] = 1,
    tagger: Tagger = TaggerName.FAST,
    *,
    reading: LabelledReadingOptions,
) -> None:
    """Learn which tags your editors give. Tags keep the ids that they have in the model that --out already holds."""
    from mustalah.analysis.analyzer import Analyzer
    from mustalah.training.tags import training
    from mustalah.vocabulary.importing import read_vocabulary

    if not paths and not corpus:
        raise InputError("give the tagged documents to learn from, or --corpus for a corpus's corrections")
    analyzer = Analyzer(out if any(out.glob("*.npz")) else None, tagger)
    given = read_vocabulary(vocabulary) if vocabulary else None
    corrections, in_force, is_imported = _fetch(remote, corpus) if corpus else ([], [], False)
    # `submit` names a file's documents by their absolute paths, and so do their corrections.
    with reading.read(paths or [], absolute_ids=True) as documents:
        corrected = {document.id for document in corrections}
        trained = training.train_tags(
            [*(document for document in documents if document.id not in corrected), *corrections],
            analyzer,
            vocabulary=given or (in_force if is_imported else None),
            earlier=in_force or _entries_in(out),
            min_articles=min_articles,
        )
        trained.model.save(out)
        _report(trained, len(corrections))
        upload = f", or with: mustalah model upload {out} --corpus {corpus}" if corpus else ""
        write(f"Use it with --model {out}{upload}\n")


@evaluate.command("tags", epilog="Example: mustalah evaluate tags held-out.jsonl --model my-model")
def evaluate_tags(
    paths: Paths,
    model: Model = None,
    vocabulary: Annotated[Path | None, typer.Option(help="A CSV or SKOS file of house tags.")] = None,
    tagger: Tagger = TaggerName.FAST,
    *,
    reading: LabelledReadingOptions,
) -> None:
    """Precision, recall and F1 against all of each document's given tags, and how far the scores can be trusted."""
    from mustalah.analysis.analyzer import Analyzer
    from mustalah.training.tags import evaluation

    with reading.read(paths) as documents:
        scores = evaluation.evaluate_tags(documents, Analyzer(model, tagger, vocabulary=vocabulary))
        _write_scores(scores)
        write(f"{len(scores.given):,} documents\n")


def _fetch(remote: Remote, corpus: str) -> tuple[list[Document], list[Entry], bool]:
    """A corpus's documents with corrected tags, its vocabulary, and whether that was imported."""
    import msgspec

    lines = remote.client.export(corpus, "corrections", "jsonl")
    documents = [one for one in msgspec.json.Decoder(Document).decode_lines(lines) if one.keyphrases]
    return documents, remote.client.vocabulary(corpus), remote.client.model(corpus).vocabulary is not None


def _entries_in(folder: Path) -> list[Entry]:
    from mustalah.tags.model import TagModel

    if (folder / f"{TAGS}.npz").exists():
        # Training again is how a damaged model is mended.
        with suppress(ModelError):
            return TagModel.load(folder).entries
    return []


def _report(trained: "TrainedTags", corrections: int) -> None:
    corrected = f", {corrections:,} of them corrections" if corrections else ""
    write(f"Learnt {len(trained.model.entries):,} tags from {trained.documents:,} documents{corrected}.\n")
    if trained.unknown:
        commonest = "، ".join(printable(name) for name, _ in trained.unknown.most_common(_LISTED_UNKNOWN))
        write(f"Left out {len(trained.unknown):,} tags that the vocabulary lacks, most often: {commonest}\n")
    if trained.model.classifier is None:
        write("That is too little to learn habits from, so the tags will be found by matching alone.\n")
    if trained.held_out:
        write(f"Scores on the latest {len(trained.held_out.given):,}, before learning from them:\n")
        _write_scores(trained.held_out)


def _write_scores(scores: "TagScores") -> None:
    write_table(("top", "precision", "recall", "F1"), scores.by_cut())
    if rows := scores.by_threshold():
        write("\n")
        write_table(("score from", "tags per document", "mean score", "precision", "recall"), rows)
