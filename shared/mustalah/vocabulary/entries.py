"""The entries of a house vocabulary."""

from collections.abc import Sequence

from msgspec import Struct

# The part of a model folder that holds a vocabulary and how it was used.
TAGS = "tags"

MAX_ENTRIES = 100_000
MAX_NAMES = 400_000
MAX_NAME_CHARACTERS = 200
MAX_ID_CHARACTERS = 500

# Groups of written forms that count as one, each with the preferred form first.
Spellings = Sequence[Sequence[str]]


class Entry(Struct, gc=False):
    """A tag: an id that never changes, the label that results show, its other names, and its parents' ids."""

    id: str
    label: str
    aliases: list[str] = []
    broader: list[str] = []

    @property
    def names(self) -> list[str]:
        return [self.label, *self.aliases]
