"""Clitic splits, parts of speech and lemmas."""

from pathlib import Path
from typing import TYPE_CHECKING

from mustalah.errors import InputError

if TYPE_CHECKING:
    from mustalah.tagging.protocol import Tagger


def load_tagger(name: str = "fast", model: Path | None = None) -> "Tagger":
    """The tagger called `fast` or `stanza`. `model` is a folder from `mustalah train`, which only the first reads."""
    if name == "fast":
        from mustalah.tagging.fast import FastTagger

        return FastTagger.load(model)
    if name == "stanza":
        from mustalah.tagging.stanza import StanzaTagger

        return StanzaTagger()
    raise InputError(f"there is no tagger called {name!r}: choose fast or stanza")
