"""What a glossary is told, and what it shows."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_TERMS, MAX_DEFINITION_CHARACTERS, MAX_EQUIVALENTS = 20_000, 2_000, 20

Status = Literal["approved", "rejected", "undecided"]
Action = Literal["approve", "reject", "reset", "restore", "describe", "merge", "split", "dismiss"]
SuggestionKind = Literal["spelling", "name"]
# What is written about a term. Each is a field of `Decision` and of `GlossaryEntry`.
DETAILS = ("definition", "equivalents", "context", "source", "subject", "note")

Text = Annotated[str, Meta(max_length=MAX_DEFINITION_CHARACTERS)]
Equivalents = Annotated[
    dict[str, list[str]], Meta(description="Terms by language tag, the preferred first.", examples=[{"en": ["MRI"]}])
]


class Decision(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """`reset` makes terms undecided, `restore` takes back `reject`, and `split` takes back `merge`.

    `merge` and `dismiss`, which declines a suggested merge, need `into`, the preferred spelling. `definition` and the
    fields after it go with `describe` or `approve` for one term: each that is given replaces what was there.
    `equivalents` changes only the languages that it names: an empty list removes one, and `{}` removes all.
    """

    action: Action
    terms: Annotated[list[str], Meta(min_length=1, max_length=MAX_TERMS)]
    into: str | None = None
    definition: Text | None = None
    equivalents: Equivalents | None = None
    context: Text | None = None
    source: Text | None = None
    subject: Text | None = None
    note: Text | None = None
    cautious: Annotated[
        bool, Meta(description="Refuse to merge into a term that is rejected, or in neither corpus nor glossary.")
    ] = False


class GlossaryEntry(Struct):
    """A term in its preferred spelling, with those merged into it. `key` is the one that the corpus's terms have.

    `context` is a sentence that uses the term, `source` is where that is from, and `subject` is the subject field.
    """

    text: str
    key: str = ""
    status: Status = "undecided"
    aliases: list[str] = []
    definition: str = ""
    equivalents: Equivalents = {}
    context: str = ""
    source: str = ""
    subject: str = ""
    note: str = ""


class EntryList(Struct):
    items: Annotated[list[GlossaryEntry], Meta(max_length=MAX_TERMS)]


class Decided(Struct):
    """The entries that a change concerns, as they are now. `change` names it for undoing, unless nothing changed."""

    items: list[GlossaryEntry]
    change: str | None = None


class Undo(Struct, forbid_unknown_fields=True):
    change: Annotated[str, Meta(max_length=64, description="The `change` in the answer to a decision or an import.")]


class TermProfile(GlossaryEntry):
    """A term's entry, which is undecided if it has none, with its counts and forms as in a list of terms.

    `entity` is the key of the thing that it names, if it is a name.
    """

    frequency: int = 0
    documents: int = 0
    variants: list[str] = []
    related: list[str] = []
    entity: str | None = None
    partial: bool = False


class Suggestion(Struct):
    """`term` is likely another `spelling` of the commoner `into`, or a shorter or fuller `name` of the same thing."""

    term: str
    into: str
    score: float
    documents: int
    into_documents: int
    kind: SuggestionKind = "spelling"
