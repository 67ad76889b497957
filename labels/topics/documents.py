"""Join the labels with their articles, add the written examples, and print them as JSON Lines.

python -m labels.topics.documents DATA > topics.jsonl
"""

import csv
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from labels.articles import read_articles
from mustalah.text.documents import Document

HERE = Path(__file__).parent


def read_labelled(name: str, articles: Mapping[str, Document]) -> list[Document]:
    """The articles of a file of labels, each with its label in place of its section."""
    with (HERE / f"{name}.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [msgspec.structs.replace(articles[row["id"]], topic=row["topic"], published=None) for row in rows]


def read_written() -> Iterator[Document]:
    for line in (HERE / "written.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            topic = line.strip("[]")
        else:
            yield Document(line, topic=topic)


if __name__ == "__main__":
    documents = [*read_labelled("train", read_articles(Path(sys.argv[1]))), *read_written()]
    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(documents))
