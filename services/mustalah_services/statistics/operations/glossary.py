"""A corpus's glossary."""

from mustalah.glossary import editing
from mustalah.glossary.shapes import Decided, GlossaryEntry
from mustalah_services.protocol.calls.glossary import AddEntries, Decide, ListGlossary, UndoChange
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.registry import corpus_chore, operation


@operation
def list_glossary(context: Context, call: ListGlossary) -> list[GlossaryEntry]:
    context.store.corpus(call.corpus)
    return editing.read_glossary(context.store, call.corpus).entries()


@operation
def decide(context: Context, call: Decide) -> Decided:
    return editing.decide(context.store, call.corpus, call.decision)


@operation
def add_entries(context: Context, call: AddEntries) -> Decided:
    return editing.add_entries(context.store, call.corpus, call.entries)


@operation
def undo_change(context: Context, call: UndoChange) -> Decided:
    return editing.undo(context.store, call.corpus, call.change)


@corpus_chore(share=0.05)
def update_glossary_keys(context: Context, corpus: str) -> None:
    editing.update_keys(context.store, corpus)
