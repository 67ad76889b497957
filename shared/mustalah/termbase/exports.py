"""Terms as a sheet to review, and as TBX."""

from collections.abc import Sequence
from typing import IO

from msgspec import convert

from mustalah.answers import Term
from mustalah.glossary.shapes import GlossaryEntry
from mustalah.glossary.sheets import write_review_sheet
from mustalah.glossary.tbx import to_tbx
from mustalah.termbase.shapes import DescribedTerm

_LISTED_VARIANTS = 5


def write_terms_sheet(file: IO[bytes], terms: Sequence[DescribedTerm]) -> None:
    extras: dict[str, Sequence[object]] = {
        "match": [term.match for term in terms],
        "frequency": [term.frequency for term in terms],
        "documents": [term.documents for term in terms],
        "variants": ["؛ ".join(term.variants[:_LISTED_VARIANTS]) for term in terms],
    }
    write_review_sheet(file, _as_entries(terms), extras)


def terms_tbx(terms: Sequence[Term]) -> bytes:
    """A concept for each term, with its counts and variants in a note."""
    remarks = []
    for term in terms:
        notes = {"Frequency": term.frequency, "Documents": term.documents, "Score": term.score, "Kind": term.kind}
        forms = {"Written as": "، ".join(term.variants), "Related": "، ".join(term.related)}
        remarks.append(". ".join(f"{k}: {v}" for k, v in (notes | forms).items() if v != ""))
    return to_tbx(_as_entries(terms), "Terms extracted by Mustalah", remarks)


def _as_entries(terms: Sequence[Term]) -> list[GlossaryEntry]:
    return convert(terms, list[GlossaryEntry], from_attributes=True)
