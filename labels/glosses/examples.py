"""python -m labels.glosses.examples DATA FOLDER: train the glosses part from these labels, and write it to a folder."""

import csv
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from labels.articles import read_articles
from mustalah.model_files import make_part, save_part
from mustalah.termbase.cues import cue_places, find_cues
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


def written(name: str = "written.txt") -> Iterator[tuple[Document, list[CueLabel]]]:
    """Each line of a file, with a label for each of its cues: the marked term that it may have, or none."""
    for line in (HERE / name).read_text(encoding="utf-8").splitlines()[2:]:
        marks = defaultdict(list)
        for number, mark in enumerate(re.finditer("[⟦⟧⟪⟫]", line)):
            marks[KINDS[mark[0]]].append(mark.start() - number)
        document = Document(re.sub("[⟦⟧⟪⟫]", "", line).replace("¶", "\n"))
        text, labels = read_words([document]), []
        starts, ends = text.batch.tagged.tokens.starts, text.batch.tagged.tokens.ends
        spans = [(kind, span) for kind, own in marks.items() for span in zip(own[::2], own[1::2], strict=True)]
        for cue in find_cues(text, cue_places(text.batch.tagged)[0]):
            runs = {(starts[first], ends[last]) for first, last in cue.terms}
            near = [span for kind, span in spans if kind == cue.kind and span in runs]
            term = min(near, key=lambda span: abs(span[1] - int(starts[cue.first])), default=None)
            labels.append(CueLabel(cue.kind, (starts[cue.first], ends[cue.last]), term))
        # A term that no cue reaches still counts, as missed.
        reached = {(label.kind, label.term) for label in labels}
        yield document, labels + [CueLabel(kind, (0, 0), span) for kind, span in spans if (kind, span) not in reached]


if __name__ == "__main__":
    model = train_glosses([*labelled("train", read_articles(Path(sys.argv[1]))), *written()])
    save_part(Path(sys.argv[2]), PART, make_part({"screen": model.screen}, **model.weights), FORMAT)
