"""Reaching one corpus of a running stack."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mustalah_services.client import Client


@contextmanager
def remote_corpus(url: str | None, corpus: str) -> "Iterator[tuple[Client, str]]":
    """A client, and the corpus's path."""
    from mustalah_services.client.api import Client, corpus_path

    with Client(url) as client:
        yield client, corpus_path(corpus)
