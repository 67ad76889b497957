"""A corpus's glossary."""

from mustalah.columns import pack
from mustalah.corpus.explorer import Explorer
from mustalah.glossary import editing as curation
from mustalah.glossary.shapes import GlossaryEntry, Suggestion
from mustalah.store.store import Store
from mustalah_services.pipeline.own_models import ALIASES
from mustalah_services.protocol.calls.glossary import Decide, ListGlossary, SuggestMerges
from mustalah_services.statistics.operations.watchlists import watchlists_of
from mustalah_services.statistics.registry import Context, operation, publishes


@publishes(ALIASES)
def aliases(store: Store, corpus: str) -> bytes | None:
    groups = curation.read_glossary(store, corpus).groups()
    return pack(groups) if groups else None


@operation
def list_glossary(context: Context, call: ListGlossary) -> list[GlossaryEntry]:
    context.store.corpus(call.corpus)
    return curation.read_glossary(context.store, call.corpus).entries()


@operation
def decide(context: Context, call: Decide) -> list[GlossaryEntry]:
    keys = curation.find_keys(context.store, call.corpus, call.decision)
    with context.lock:
        entries = curation.decide(context.store, call.corpus, call.decision, keys)
        if call.decision.action in ("merge", "split"):
            watchlists_of(context.store).recompile(call.corpus)
        context.publish(call.corpus, ALIASES)
    return entries


@operation
def suggest_merges(context: Context, call: SuggestMerges) -> list[Suggestion]:
    return Explorer(context.store, call.corpus).suggestions(call.top)
