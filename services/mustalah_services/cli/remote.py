"""The options of commands that talk to a running stack."""

from typing import Annotated

import typer

Url = Annotated[
    str | None, typer.Option("--url", envvar="MUSTALAH_URL", help="The stack. Default: http://127.0.0.1:8000.")
]
Corpus = Annotated[str, typer.Option("--corpus", help="The corpus.")]
