"""`mustalah train tagger` and `mustalah evaluate tagger`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from mustalah_services.cli.app import LabelledReadingOptions, Model, Out, Tagger, TaggerName, evaluate, train
from mustalah_services.cli.output import write, write_table

Treebanks = Annotated[list[Path], typer.Argument(metavar="DATA...", help="CoNLL-U files, or folders of them.")]


@train.command("tagger", epilog="Example: mustalah train tagger treebank.conllu --untagged archive/ --out my-model")
def train_tagger(
    data: Treebanks,
    out: Out,
    untagged: Annotated[
        list[Path] | None, typer.Option(help="Documents that show which words exist and how they behave. Repeatable.")
    ] = None,
    stems: Annotated[
        Path | None, typer.Option(help="A stem lexicon: TSV with the columns stem, lemma and pos.")
    ] = None,
    *,
    reading: LabelledReadingOptions,
) -> None:
    """Train the fast tagger on a treebank."""
    from mustalah.model_files import save_part
    from mustalah.tagging.fast import FORMAT, PART_NAME
    from mustalah.training.tagger import training
    from mustalah.training.tagger.stem_lexicon import read_stem_lexicon
    from mustalah.training.tagger.treebank import read_treebank

    sentences = read_treebank(data)
    lexicon = read_stem_lexicon(stems) if stems else None
    with reading.read(untagged or []) as documents:
        part = training.train_tagger(sentences, documents, lexicon, lambda step: print(step, file=sys.stderr))
        save_part(out, PART_NAME, part, FORMAT)
        write(f"Wrote {out / PART_NAME}.npz, with {len(part.arrays['keys']):,} lexicon entries.\n")


@evaluate.command("tagger", epilog="Example: mustalah evaluate tagger held-out.conllu --model my-model")
def evaluate_tagger(data: Treebanks, tagger: Tagger = TaggerName.FAST, model: Model = None) -> None:
    """Measure clitic splits, parts of speech and lemmas against a treebank."""
    from mustalah.tagging import load_tagger
    from mustalah.training.tagger import evaluation
    from mustalah.training.tagger.treebank import read_treebank

    sentences = read_treebank(data)
    scores = evaluation.evaluate_tagger(load_tagger(tagger, model), sentences)
    write_table(("measure", "accuracy", "cases"), [(name, right / total, total) for name, right, total in scores])
