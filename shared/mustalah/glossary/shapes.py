"""What a glossary is told, and what it shows."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_TERMS, MAX_DEFINITION_CHARACTERS = 20_000, 2_000

Status = Literal["approved", "rejected", "undecided"]
Action = Literal["approve", "reject", "reset", "merge", "split", "dismiss"]


class Decision(Struct, forbid_unknown_fields=True):
    """`reset` undoes `approve` and `reject`, and `split` undoes `merge`. `dismiss` declines a suggested merge.

    `merge` and `dismiss` need `into`, the preferred spelling. `definition` goes with `approve`.
    """

    action: Action
    terms: Annotated[list[str], Meta(min_length=1, max_length=MAX_TERMS)]
    into: str | None = None
    definition: Annotated[str, Meta(max_length=MAX_DEFINITION_CHARACTERS)] | None = None


class GlossaryEntry(Struct):
    """A term in its preferred spelling, with those merged into it. `key` is the one that the corpus's terms have."""

    text: str
    key: str
    status: Status
    aliases: list[str]
    definition: str


class Suggestion(Struct):
    """`term` is likely another spelling of the commoner `into`."""

    term: str
    into: str
    score: float
    documents: int
    into_documents: int
