"""The options of commands that talk to a running stack."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from mustalah_services.client import Client

Url = Annotated[
    str | None, typer.Option("--url", envvar="MUSTALAH_URL", help="The stack. Default: http://127.0.0.1:8000.")
]
Corpus = Annotated[str, typer.Option("--corpus", help="The corpus.")]
AnyCorpus = Annotated[str | None, typer.Option("--corpus", help="Default: every corpus.")]


@dataclass
class Remote:
    """A running stack."""

    url: Url = None

    @cached_property
    def client(self) -> "Client":
        from mustalah_services.client import Client

        return Client(self.url)


@dataclass
class RemoteCorpus(Remote):
    """One corpus of a running stack."""

    corpus: Corpus = "default"
