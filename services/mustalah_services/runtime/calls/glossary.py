"""Calls about a corpus's glossary, and its merged spellings as workers get them."""

from functools import partial

from mustalah.columns import unpack
from mustalah.vocabulary.glossary_shapes import Decision, GlossaryEntry, Suggestion
from mustalah_services.runtime.calls import Call
from mustalah_services.runtime.published import Part

# The written forms of each merged term, the preferred first.
ALIASES = Part("aliases", partial(unpack, kind=list[list[str]]))


class ListGlossary(Call[list[GlossaryEntry]]):
    corpus: str


class Decide(Call[list[GlossaryEntry]]):
    corpus: str
    decision: Decision


class SuggestMerges(Call[list[Suggestion]]):
    corpus: str
    top: int
