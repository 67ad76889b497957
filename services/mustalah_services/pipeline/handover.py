"""A tagged batch on its way between stages. It travels without its documents, which the ledger has already."""

from typing import NamedTuple

from msgspec.structs import replace

from mustalah.candidates.batch import Candidates
from mustalah.columns import pack, unpack
from mustalah.tagging.protocol import Tagged
from mustalah.text.documents import Document


class StageInput(NamedTuple):
    """A batch's packed documents, and what the stage before made of them."""

    documents: bytes
    made: bytes = b""

    def read_documents(self) -> list[Document]:
        return unpack(self.documents, list[Document])

    def read_tagged(self) -> Tagged:
        return _with_documents(unpack(self.made, Tagged), self.read_documents())

    def read_candidates(self) -> Candidates:
        candidates = unpack(self.made, Candidates)
        return replace(candidates, tagged=_with_documents(candidates.tagged, self.read_documents()))


def pack_tagged(tagged: Tagged) -> bytes:
    return pack(_with_documents(tagged, []))


def pack_candidates(candidates: Candidates) -> bytes:
    return pack(replace(candidates, tagged=_with_documents(candidates.tagged, [])))


def _with_documents(tagged: Tagged, documents: list[Document]) -> Tagged:
    if (body := tagged.body) and body.left_out:
        body = replace(body, left_out=replace(body.left_out, documents=documents))
    return replace(tagged, documents=documents, body=body)
