"""Calls about a corpus's glossary."""

from mustalah.glossary.shapes import Decision, GlossaryEntry, Suggestion
from mustalah_services.protocol.calls import Call, ChangeCall, QuickCall


class ListGlossary(QuickCall[list[GlossaryEntry]]):
    corpus: str


class Decide(ChangeCall[list[GlossaryEntry]]):
    corpus: str
    decision: Decision


class SuggestMerges(Call[list[Suggestion]]):
    corpus: str
    top: int
