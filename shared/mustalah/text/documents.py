"""The document, and cutting a stream of them into batches."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from hashlib import blake2b
from typing import Any, TypeVar

from msgspec import Struct

from mustalah.errors import InputError
from mustalah.results import Failure

MAX_DOCUMENT_CHARACTERS = 10_000_000
BATCH_CHARACTERS = 200_000
BATCH_DOCUMENTS = 1_000


class Document(Struct, omit_defaults=True, gc=False):
    """An article as given. `topic` and `keyphrases` are its labels, where it has any."""

    text: str
    title: str = ""
    id: str = ""
    published: datetime | None = None
    source: str = ""
    url: str = ""
    topic: str = ""
    keyphrases: list[str] = []
    metadata: dict[str, Any] = {}  # The record's other fields, such as `author`, as JSON values.

    def __post_init__(self) -> None:
        if self.characters > MAX_DOCUMENT_CHARACTERS:
            raise InputError(f"text has {self.characters:,} characters; the limit is {MAX_DOCUMENT_CHARACTERS:,}")

    @property
    def characters(self) -> int:
        return len(self.title) + len(self.text)

    def content_id(self) -> str:
        """The id of a document that came without one. It covers the source and the link, so a reprint has its own."""
        origin = f"{len(self.source)},{len(self.url)},{self.source}{self.url}" if self.source or self.url else ""
        return self._hash(origin)

    def text_id(self) -> str:
        """A hash of the title and text alone, which copies share."""
        return self._hash("")

    def _hash(self, origin: str) -> str:
        content = f"{origin}{len(self.title)}:{self.title}{self.text}"
        return blake2b(content.encode(errors="surrogatepass"), digest_size=16).hexdigest()


Item = TypeVar("Item", bound=Document | Failure)


def batches(items: Iterable[Item], characters: int = BATCH_CHARACTERS) -> Iterator[list[Item]]:
    """Cut a stream into lists of about `characters` each, in order."""
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += item.characters if isinstance(item, Document) else 0
        if size >= characters or len(batch) >= BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
