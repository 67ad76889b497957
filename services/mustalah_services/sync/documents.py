"""The index's mapping, and an exported document as the index keeps it."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np

from mustalah.archive import IndexedDocument
from mustalah.tagging.protocol import PUNCT, SYM, Tagger
from mustalah.text.documents import Document
from mustalah.text.letters import to_text

_MAX_ID_BYTES = 512
# Lucene refuses a document with a keyword of more than 32,766 bytes.
_KEYWORD = {"type": "keyword", "ignore_above": 8191}
_ARABIC, _FLOAT, _LONG, _DATE = (
    {"type": "text", "analyzer": "arabic"},
    *({"type": t} for t in ("float", "long", "date")),
)

# It needs no index settings, so it also fits an empty index that its owner made with settings of their own.
PROPERTIES: dict[str, Any] = {
    **dict.fromkeys(("id", "source", "url", "topic", "story", "model"), _KEYWORD),
    "title": _ARABIC,
    "text": _ARABIC,
    "lemmas": {"type": "text", "analyzer": "whitespace"},
    "published": _DATE,
    "time": _DATE,
    "keyphrases": {"properties": {"text": _KEYWORD, "key": _KEYWORD, "score": _FLOAT}},
    "entities": {"properties": {**dict.fromkeys(("text", "key", "type", "country"), _KEYWORD), "salience": _FLOAT}},
    "topics": {"properties": {"label": _KEYWORD, "id": _KEYWORD, "score": _FLOAT}},
    "tags": {"properties": {"label": _KEYWORD, "id": _KEYWORD, "score": _FLOAT}},
    # Kept and not searched: its fields may have any name and type.
    "metadata": {"type": "object", "enabled": False},
    "sync": {"properties": {"identity": _LONG, "version": _LONG}},
}


def bulk_actions(documents: Sequence[IndexedDocument], tagger: Tagger) -> list[bytes]:
    """The two lines of a bulk request for each document."""
    rows = [msgspec.json.decode(one.document) for one in documents]
    lemmas = _lemmas([Document(row["text"], row["title"]) for row in rows], tagger) if rows else []
    encode_lines, actions = msgspec.json.Encoder().encode_lines, []
    for one, row, own in zip(documents, rows, lemmas, strict=True):
        # As in a corpus's counts, a name that only the boilerplate has is left out.
        row["entities"] = [entity for entity in row.get("entities") or () if entity["salience"]]
        row |= {"lemmas": own, "sync": {"identity": one.identity, "version": one.version}}
        actions.append(encode_lines([{"index": {"_id": _index_id(row["id"])}}, row]))
    return actions


def _lemmas(documents: Sequence[Document], tagger: Tagger) -> list[str]:
    """The lemmas of each title and text, in order. The store keeps only their hashes."""
    tagged, words = tagger.spell_out(documents)
    kept, text = np.flatnonzero(~np.isin(words.tags, (PUNCT, SYM))), to_text(words.letters)
    spans = zip(words.edges[2 * kept + 1].tolist(), words.edges[2 * kept + 2].tolist(), strict=True)
    lemmas = [text[start:end] for start, end in spans]
    bounds = np.searchsorted(kept, words.bounds[tagged.tokens.document_bounds])
    return [" ".join(lemmas[start:end]) for start, end in pairwise(bounds.tolist())]


def _index_id(id: str) -> str:
    return id if len(id.encode()) <= _MAX_ID_BYTES else sha256(id.encode()).hexdigest()
