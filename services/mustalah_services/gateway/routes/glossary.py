"""Approving, rejecting and merging a corpus's terms."""

from typing import Annotated, Literal

from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response

from mustalah.glossary.exports import GLOSSARY_EXPORTS
from mustalah.glossary.shapes import Decided, Decision, EntryList, GlossaryEntry, Status, Undo
from mustalah_services.gateway.inputs import CorpusPath, read_json
from mustalah_services.gateway.openapi import answers, takes
from mustalah_services.gateway.replies import reply
from mustalah_services.gateway.stack import StackParameter
from mustalah_services.protocol.calls.glossary import AddEntries, Decide, ListGlossary, UndoChange
from mustalah_services.protocol.shapes import Page

router = APIRouter(prefix="/v1/corpora/{name}/glossary", tags=["glossary"])

_ENTRIES = answers(Page[GlossaryEntry])
_ENTRIES[200]["content"] |= {kind.media_type.partition(";")[0]: {} for kind in GLOSSARY_EXPORTS.values()}


class ChangedEntries(Page[GlossaryEntry]):
    """The entries concerned, as they are now. `change` is what to undo, or null if nothing changed."""

    change: str | None = None


@router.get("", responses=_ENTRIES)
async def list_glossary(
    stack: StackParameter,
    name: CorpusPath,
    status: Annotated[
        Literal[Status, "any"] | None, Query(description="Default: approved for CSV and TBX, or else any.")
    ] = None,
    output_format: Annotated[Literal["json", "csv", "tbx", "xlsx", "synonyms"], Query(alias="format")] = "json",
) -> Response:
    """The glossary's entries, or a file of them. `synonyms` is for OpenSearch, Elasticsearch and Solr."""
    kind = GLOSSARY_EXPORTS.get(output_format)
    wanted = status or (kind and kind.status) or "any"
    entries = [entry for entry in await stack.statistics.call(ListGlossary(name)) if wanted in ("any", entry.status)]
    if kind is None:
        return reply(Page.whole(entries))
    headers = {"Content-Disposition": f'attachment; filename="{kind.file_name}"'}
    return Response(await to_thread.run_sync(kind.write, entries), 200, headers, kind.media_type)


@router.post("", responses=answers(ChangedEntries), openapi_extra=takes(Decision))
async def decide(request: Request, stack: StackParameter, name: CorpusPath) -> Response:
    """Decide about some terms, in any written form. It holds at once, for the documents already stored too."""
    return _changed(await stack.statistics.call(Decide(name, await read_json(request, Decision))))


@router.post("/entries", responses=answers(ChangedEntries), openapi_extra=takes(EntryList))
async def add_glossary_entries(request: Request, stack: StackParameter, name: CorpusPath) -> Response:
    """Add many entries in one change. An empty field erases nothing, and undecided entries yield to decided ones."""
    entries = (await read_json(request, EntryList)).items
    return _changed(await stack.statistics.call(AddEntries(name, entries)))


@router.post("/undo", responses=answers(ChangedEntries), openapi_extra=takes(Undo))
async def undo_glossary_change(request: Request, stack: StackParameter, name: CorpusPath) -> Response:
    """Take back one change exactly. It is refused if one of its entries has changed since."""
    return _changed(await stack.statistics.call(UndoChange(name, (await read_json(request, Undo)).change)))


def _changed(decided: Decided) -> Response:
    return reply(ChangedEntries(decided.items, total=len(decided.items), change=decided.change))
