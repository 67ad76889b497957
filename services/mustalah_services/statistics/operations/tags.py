"""A corpus's own model and vocabulary, which the gateway has checked, and editors' corrections."""

import msgspec

from mustalah.corpus import corrections, models
from mustalah.text.documents import Document
from mustalah_services.protocol.calls import tags as calls
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.registry import operation


@operation
def get_model(context: Context, call: calls.GetModel) -> calls.CorpusModel:
    return msgspec.convert(models.read_summary(context.store, call.corpus), calls.CorpusModel, from_attributes=True)


@operation
def set_model(context: Context, call: calls.SetModel) -> calls.CorpusModel:
    models.set_model(context.store, call.corpus, call.files)
    return get_model(context, calls.GetModel(call.corpus))


@operation
def set_vocabulary(context: Context, call: calls.SetVocabulary) -> calls.CorpusModel:
    models.set_vocabulary(context.store, call.corpus, call.entries)
    return get_model(context, calls.GetModel(call.corpus))


@operation
def correct(context: Context, call: calls.Correct) -> calls.Correction:
    new = msgspec.convert(call.correction, corrections.SavedCorrection, from_attributes=True)
    saved = corrections.correct(context.store, call.corpus, new, call.document)
    return msgspec.convert(saved, calls.Correction, from_attributes=True)


@operation
def list_corrections(context: Context, call: calls.ListCorrections) -> list[calls.Correction]:
    saved = context.store.get_all(corrections.CORRECTIONS, context.store.corpus(call.corpus).name)
    return msgspec.convert(saved, list[calls.Correction], from_attributes=True)


@operation
def get_corrected_documents(context: Context, call: calls.GetCorrectedDocuments) -> list[Document]:
    found = context.store.get_many(corrections.CORRECTED_DOCUMENTS, call.corpus, call.ids)
    return [found[one] for one in call.ids if one in found]


@operation
def delete_correction(context: Context, call: calls.DeleteCorrection) -> None:
    corrections.delete_correction(context.store, call.corpus, call.id)
