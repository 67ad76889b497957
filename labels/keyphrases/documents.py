"""`python -m labels.keyphrases.documents DATA OUT` writes each file of labels to OUT, with its articles' text."""

import sys
from pathlib import Path

import msgspec
from msgspec.structs import replace

from labels.articles import read_articles
from mustalah.text.documents import Document


class KeyphraseLabel(msgspec.Struct):
    id: str
    keyphrases: list[str]


def read_labelled(name: str, articles: dict[str, Document]) -> list[Document]:
    """The documents of one file of labels. A headline stands alone, as a document's text."""
    lines = Path(__file__).with_name(f"{name}.jsonl").read_bytes()
    documents = [
        replace(articles[label.id], keyphrases=label.keyphrases)
        for label in msgspec.json.Decoder(KeyphraseLabel).decode_lines(lines)
    ]
    return [replace(one, text=one.title, title="") for one in documents] if "headlines" in name else documents


def main(data: Path, out: Path) -> None:
    articles = read_articles(data)
    out.mkdir(parents=True, exist_ok=True)
    for name in ("articles", "long", "headlines"):
        (out / f"{name}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(read_labelled(name, articles)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
