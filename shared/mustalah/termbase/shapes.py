"""A term with what a termbase says of it."""

from msgspec import field

from mustalah.answers import Term
from mustalah.glossary.shapes import Equivalents, Status


class DescribedTerm(Term):
    """The fields after `kind` are the glossary's, or else the text's. `match` is the term as `context` writes it."""

    status: Status = "undecided"
    aliases: list[str] = field(default_factory=list)
    equivalents: Equivalents = field(default_factory=dict)
    definition: str = ""
    context: str = ""
    match: str = ""
    source: str = ""
    subject: str = ""
    note: str = ""
