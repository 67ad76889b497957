"""Calls about a corpus's glossary."""

from mustalah.glossary.shapes import Decided, Decision, GlossaryEntry
from mustalah_services.protocol.calls import ChangeCall, QuickCall


class ListGlossary(QuickCall[list[GlossaryEntry]]):
    corpus: str


class Decide(ChangeCall[Decided]):
    corpus: str
    decision: Decision


class AddEntries(ChangeCall[Decided]):
    corpus: str
    entries: list[GlossaryEntry]


class UndoChange(ChangeCall[Decided]):
    corpus: str
    change: str
