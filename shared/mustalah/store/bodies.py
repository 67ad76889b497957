"""The compressed parts of a stored document: its text, its result and how its words were split."""

import codecs
import json
import re
import threading
from collections.abc import Sequence
from hashlib import blake2b
from itertools import pairwise

import msgspec
import numpy as np
import zstandard

from mustalah.candidates.batch import Candidates
from mustalah.columns import Array
from mustalah.tagging.protocol import Tagged
from mustalah.text.documents import Document
from mustalah.text.tokens import PERSIAN_YEH, tokenize

_CODE_PAGE, _JSON_ESCAPES = "cp1256", "mustalah.json-escapes"
_SURROGATE = re.compile("[\ud800-\udfff]")
_TOKEN = np.dtype([(name, "u1") for name in ("clitics", "word_starts", "stem_starts", "traits")] + [("lemma", "<u4")])
# A trait of the tokens that aren't the body. Every token has a row, whatever the body model of the day says.
_LEFT_OUT = 128
# A trait of the tokens whose last letter was typed ی, and read by the tagger as ى.
_RESPELLED, _MAQSURA = 64, ord("ى")


class _Zstandard(threading.local):
    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_zstandard = _Zstandard()


def pack_json(value: object) -> bytes:
    """JSON in an Arabic code page, with escapes for the rest: it compresses to three quarters of what UTF-8 does."""
    return _zstandard.compress(msgspec.json.encode(value).decode().encode(_CODE_PAGE, _JSON_ESCAPES))


def unpack_json(packed: bytes) -> bytes:
    """The JSON as UTF-8."""
    return _zstandard.decompress(packed).decode(_CODE_PAGE).encode()


def storable(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which UTF-8 can't hold. Offsets stay as they were."""
    return _SURROGATE.sub("\ufffd", text)


def identity(name: str) -> int:
    """The 64-bit number that stands for a document's or a job's id."""
    return int.from_bytes(blake2b(storable(name).encode(), digest_size=8).digest(), "little", signed=True)


def pack_document(document: Document) -> bytes:
    try:
        return pack_json(document)
    except UnicodeEncodeError:
        texts = {name: storable(text) for name, text in msgspec.structs.asdict(document).items() if type(text) is str}
        labels = [storable(label) for label in document.keyphrases]
        return pack_document(msgspec.structs.replace(document, **texts, keyphrases=labels))


def unpack_document(body: bytes) -> Document:
    return _decode_document(unpack_json(body))


def token_lemmas(candidates: Candidates) -> Array:
    """32 bits of each token's lemma, or 0, which costs no disk, where it is the key's word or no phrase needs it."""
    lemmas, in_phrase = candidates.tagged.lemmas, np.zeros(len(candidates.words), np.bool_)
    in_phrase[candidates.lasts] = True
    return np.where(in_phrase & (lemmas != candidates.words), lemmas, 0).astype(np.uint32)


def pack_analyses(candidates: Candidates) -> list[bytes]:
    """For each document, what it takes to spell its phrases again without a tagger."""
    tagged = candidates.tagged
    rows = np.empty(len(tagged.tokens), _TOKEN)
    rows["clitics"], rows["word_starts"], rows["stem_starts"] = tagged.clitics, tagged.word_starts, tagged.stem_starts
    rows["traits"], rows["lemma"] = candidates.traits, token_lemmas(candidates)
    tokens, typed = tagged.tokens, np.flatnonzero(tagged.tokens.flags & PERSIAN_YEH)
    rows["traits"][typed[tokens.letters[tokens.letter_bounds[typed + 1] - 1] == _MAQSURA]] |= _RESPELLED
    bounds = tokens.document_bounds
    if body := tagged.body:
        every = np.zeros(len(body.kept), _TOKEN)
        every["traits"] = _LEFT_OUT
        every.view(np.uint64)[body.kept] = rows.view(np.uint64)
        rows, bounds = every, body.document_bounds
    return [_zstandard.compress(rows[start:end].tobytes()) for start, end in pairwise(bounds)]


def restore(bodies: Sequence[bytes], analyses: Sequence[bytes]) -> Candidates:
    """Stored documents as a batch that has no phrases, and can `spell` and `locate` any run of its tokens.

    Its `tagged.lemmas` are those of `token_lemmas`.
    """
    documents = [unpack_document(body) for body in bodies]
    rows = np.frombuffer(b"".join(map(_zstandard.decompress, analyses)), _TOKEN)
    kept = rows["traits"] != _LEFT_OUT
    clitics, word_starts, stem_starts, traits, lemmas = (rows[name][kept] for name in _TOKEN.names or ())
    tokens = tokenize(documents).take(kept)
    tokens.letters[tokens.letter_bounds[1:][traits & _RESPELLED > 0] - 1] = _MAQSURA
    no_bytes, no_ints, no_hashes = np.empty(0, np.uint8), np.empty(0, np.int32), np.empty(0, np.uint64)
    tagged = Tagged(
        documents=documents, tokens=tokens, tags=no_bytes, clitics=clitics,
        word_starts=word_starts, stem_starts=stem_starts, suffix_lengths=no_bytes, stems=no_hashes, lemmas=lemmas,
    )  # fmt: skip
    return Candidates(
        tagged=tagged, words=no_hashes, traits=traits, phrase_bounds=no_ints, keys=no_hashes, lengths=no_bytes,
        occurrence_bounds=no_ints, firsts=no_ints, lasts=no_ints, flags=no_bytes,
    )  # fmt: skip


def _escape(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return json.dumps(error.object[error.start : error.end])[1:-1], error.end


codecs.register_error(_JSON_ESCAPES, _escape)
_decode_document = msgspec.json.Decoder(Document).decode
