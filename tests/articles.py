"""The example articles: three invented news stories for each bundled topic, with model-labelled keyphrases."""

from pathlib import Path

import msgspec

from mustalah.text.documents import Document

EXAMPLES = Path(__file__).parent.parent / "examples"
ARTICLES_PATH = EXAMPLES / "articles.jsonl"
ARTICLES: list[Document] = msgspec.json.Decoder(Document).decode_lines(ARTICLES_PATH.read_bytes())
