"""Calls about a corpus's glossary."""

from mustalah.glossary.shapes import Decision, GlossaryEntry
from mustalah_services.protocol.calls import ChangeCall, QuickCall


class ListGlossary(QuickCall[list[GlossaryEntry]]):
    corpus: str


class Decide(ChangeCall[list[GlossaryEntry]]):
    corpus: str
    decision: Decision


class AddEntries(ChangeCall[list[GlossaryEntry]]):
    corpus: str
    entries: list[GlossaryEntry]
