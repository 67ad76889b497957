"""A corpus's own model and vocabulary. The gateway has checked both."""

from datetime import UTC, datetime

from msgspec.structs import replace

from mustalah.columns import pack, unpack
from mustalah.store.store import Store
from mustalah_services.pipeline.own_models import MODEL, VOCABULARY
from mustalah_services.protocol.calls.tags import CorpusModel, GetModel, ModelPart, SetModel, SetVocabulary
from mustalah_services.statistics.registry import Context, operation, publishes

_KIND, _SUMMARY = "model", "summary"


@publishes(MODEL)
def model(store: Store, corpus: str) -> bytes | None:
    return store.records.get(_KIND, corpus, MODEL.name) or None


@publishes(VOCABULARY)
def vocabulary(store: Store, corpus: str) -> bytes | None:
    return store.records.get(_KIND, corpus, VOCABULARY.name) or None


@operation
def get_model(context: Context, call: GetModel) -> CorpusModel:
    context.store.corpus(call.corpus)
    packed = context.store.records.get(_KIND, call.corpus, _SUMMARY)
    return unpack(packed, CorpusModel) if packed else CorpusModel()


@operation
def set_model(context: Context, call: SetModel) -> CorpusModel:
    parts = [ModelPart(name, len(content), datetime.now(UTC)) for name, content in sorted(call.files.items())]
    return _replace(context, call.corpus, MODEL.name, call.files, parts=parts)


@operation
def set_vocabulary(context: Context, call: SetVocabulary) -> CorpusModel:
    return _replace(context, call.corpus, VOCABULARY.name, call.entries, vocabulary=len(call.entries) or None)


def _replace(context: Context, corpus: str, key: str, value: object, **changes: object) -> CorpusModel:
    """Set something, creating the corpus if need be, or remove it. The summary changes in the same transaction."""
    with context.lock:
        if value:
            context.store.create_corpus(corpus)
        summary = replace(get_model(context, GetModel(corpus)), **changes)
        context.store.records.put_many(_KIND, corpus, {key: pack(value) if value else b"", _SUMMARY: pack(summary)})
        context.publish(corpus)
    return summary
