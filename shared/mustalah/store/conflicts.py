"""What a document does to a stored one with its id."""

import re
from itertools import pairwise

from msgspec.structs import replace

from mustalah.store.commits import Effect, OnConflict
from mustalah.text.documents import Document
from mustalah.text.letters import fold

# What the readers call a row that has no id: `export.csv:2`, or `/news/export.xlsx:Sheet!2`.
_ROW_ID = re.compile(r"(/.+|stdin|.+\.(csv|tsv|tab|txt|jsonl?|ndjson|xlsx|xml|js)(\.gz|\.xz)?):(.+!)?\d+", re.I)
_WORD = re.compile(r"\w+")
# Two texts are mostly the same if they share this part of their word pairs, or one has this part of the other's.
_SHARED, _CONTAINED = 0.5, 0.9


def other_id(document: Document) -> str:
    """The content id of a document whose id was made from its row, or from its title and text alone; or else ""."""
    is_made = len(document.id) == 32 and (document.source or document.url) and document.id == document.text_id()
    return document.content_id() if is_made or _ROW_ID.fullmatch(document.id) else ""


def effect_on(old: Document, new: Document, on_conflict: OnConflict) -> Effect:
    """Whether `new` repeats `old`, replaces it, or is refused. A row's number never lets it replace another article."""
    if replace(old, metadata=old.metadata or new.metadata) == new:
        return "unchanged"
    is_guarded = on_conflict == "fail" or _ROW_ID.fullmatch(new.id)
    return "failed" if is_guarded and not _is_same_article(old, new) else "replaced"


def describe_clash(document_id: str) -> tuple[str, str]:
    """The cause, and its code."""
    taken = f"another article has the id {document_id!r}"
    if _ROW_ID.fullmatch(document_id):
        return f"{taken}, which is only a row's number: give each its own, or none", "row_id_clash"
    advice = "give this one another, or replace that one with --replace or on_conflict=replace"
    return f"{taken}: {advice}", "id_clash"


def _is_same_article(old: Document, new: Document) -> bool:
    if (old.url and old.url == new.url) or (_words(old.title) and _words(old.title) == _words(new.title)):
        return True
    first, second = (set(pairwise(["", *_words(document.text), ""])) for document in (old, new))
    shared, sizes = len(first & second), (len(first), len(second))
    is_alike = 2 * shared >= _SHARED * sum(sizes) or shared + 1 >= max(_CONTAINED * min(sizes), 8)
    return is_alike and bool(old.text.strip())


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(text))
