"""The public articles that labels refer to."""

from pathlib import Path

from mustalah.readers import read_documents
from mustalah.text.documents import Document


def read_articles(data: Path) -> dict[str, Document]:
    """The training splits of ANT and SANAD, by id."""
    paths = [data / "topics" / f"{name}-train.jsonl.xz" for name in ("ant", "sanad")]
    return {document.id: document for document in read_documents(paths)}
