"""python -m labels.glosses.examples DATA FOLDER: train the glosses part from these labels, and write it to a folder."""

import csv
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from labels.articles import read_articles
from mustalah.model_files import make_part, save_part
from mustalah.termbase.cues import find_cues
from mustalah.termbase.explanations import FORMAT, PART, read_words
from mustalah.text.documents import Document
from mustalah.training.glosses import CueLabel, Labelled, train_glosses

HERE = Path(__file__).parent
KINDS = {"⟦": "gloss", "⟧": "gloss", "⟪": "definition", "⟫": "definition"}


def labelled(split: str, documents: Mapping[str, Document]) -> Labelled:
    """The documents that `train` or `dev` has labels for."""
    labels = defaultdict(list)
    with (HERE / f"{split}.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            cue, term = (tuple(map(int, row[name].split())) for name in ("cue", "term"))
            labels[row["id"]].append(CueLabel(row["kind"], cue, term or None))
    return [(documents[name], own) for name, own in labels.items()]


def written() -> Iterator[tuple[Document, list[CueLabel]]]:
    """Each line of `written.txt`, with a label for each of its cues: the marked term that it may have, or none."""
    for line in (HERE / "written.txt").read_text(encoding="utf-8").splitlines()[2:]:
        marks = defaultdict(list)
        for number, mark in enumerate(re.finditer("[⟦⟧⟪⟫]", line)):
            marks[KINDS[mark[0]]].append(mark.start() - number)
        document = Document(re.sub("[⟦⟧⟪⟫]", "", line).replace("¶", "\n"))
        text, labels = read_words([document]), []
        starts, ends = text.batch.tagged.tokens.starts, text.batch.tagged.tokens.ends
        for cue in find_cues(text):
            runs = {(starts[first], ends[last]) for first, last in cue.terms}
            spans = zip(marks[cue.kind][::2], marks[cue.kind][1::2], strict=True)
            term = next((span for span in spans if span in runs), None)
            labels.append(CueLabel(cue.kind, (starts[cue.first], ends[cue.last]), term))
        yield document, labels


if __name__ == "__main__":
    weights = train_glosses([*labelled("train", read_articles(Path(sys.argv[1]))), *written()])
    save_part(Path(sys.argv[2]), PART, make_part({}, **weights), FORMAT)
