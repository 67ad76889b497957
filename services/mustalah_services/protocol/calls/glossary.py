"""Calls about a corpus's glossary."""

from functools import partial

from mustalah.columns import unpack
from mustalah.glossary.shapes import Decision, GlossaryEntry, Suggestion
from mustalah_services.protocol.calls import Call
from mustalah_services.pipeline.published import Part



class ListGlossary(Call[list[GlossaryEntry]]):
    corpus: str


class Decide(Call[list[GlossaryEntry]]):
    corpus: str
    decision: Decision


class SuggestMerges(Call[list[Suggestion]]):
    corpus: str
    top: int
