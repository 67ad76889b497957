"""A page of documents, each with the passage that a query found."""

from collections.abc import Iterator

from msgspec import Raw

from mustalah.columns import Array
from mustalah.search.matches import StoredMatches
from mustalah.search.snippets import PassageFinder
from mustalah.store.listing import numbered_documents
from mustalah.store.stories import count_reprints, originals_of
from mustalah.store.view import View


def describe_hits(
    view: View, docs: Array, found: StoredMatches | None, scores: Array | None, folded: bool = False
) -> Iterator[Raw]:
    """Some documents as JSON. They are read lazily, so take them while the view is open.

    If they are `folded`, each counts its copies in the view as its `reprints`.
    """
    originals, copies = originals_of(view, docs), count_reprints(view, docs) if folded else {}
    spans = found.spans(0, docs.tolist()) if found else [[] for _ in docs]
    for place, stored in enumerate(numbered_documents(view, docs)):
        passage = PassageFinder(stored.document).find(spans[place])
        score = None if scores is None else round(float(scores[place]), 4)
        reprints = {"reprint_of": originals.get(docs[place]), "reprints": copies.get(docs[place], 0)}
        yield Raw(stored.to_json(**passage._asdict(), score=score, **reprints))
