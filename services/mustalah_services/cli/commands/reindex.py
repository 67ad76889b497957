"""`mustalah reindex`"""

import time
from typing import Annotated

import typer

from mustalah.errors import MustalahError
from mustalah_services.cli.app import app
from mustalah_services.cli.remote import Remote


@app.command(
    epilog="Example: start the stack with the new model (mustalah up --model my-model), then: mustalah reindex news"
)
def reindex(
    remote: Remote,
    corpus: Annotated[str, typer.Argument(help="The corpus.")] = "default",
    wait: Annotated[bool, typer.Option(help="Follow its progress. The stack carries on either way.")] = True,
) -> None:
    """Analyse a corpus's stored text again, with the tagger and model that the stack now runs."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        state = remote.client.reindex(corpus)
        task = bar.add_task("Reindexing")
        while wait and state.running:
            bar.update(task, total=state.documents, completed=state.documents - state.stale)
            time.sleep(0.5)
            state = remote.client.reindexing(corpus)
    if wait and state.stale:
        raise MustalahError(f"{state.stale:,} documents could not be analysed again: see `mustalah failures list`")
    print(f"{'Reindexed' if wait else 'Reindexing'} {state.documents:,} documents.")
