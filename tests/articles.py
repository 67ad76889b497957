"""The example articles: three invented news stories for each bundled topic, with model-labelled keyphrases."""

from importlib.resources import files
from pathlib import Path

import msgspec

from mustalah.text.documents import Document

EXAMPLES = Path(__file__).parent.parent / "examples"
ARTICLES_PATH = EXAMPLES / "articles.jsonl"
ARTICLES: list[Document] = msgspec.json.Decoder(Document).decode_lines(ARTICLES_PATH.read_bytes())
# The day of invented news that the web page and the demo offer.
DAY: list[Document] = msgspec.json.Decoder(Document).decode_lines(
    (files("mustalah_services.gateway") / "page" / "examples.jsonl").read_bytes()
)
