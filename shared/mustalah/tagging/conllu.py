"""Writing CoNLL-U."""

from itertools import accumulate
from typing import Any

import numpy as np

from mustalah.columns import Array, Bytes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.tagging.listing import Listing
from mustalah.tagging.protocol import UPOS
from mustalah.text.letters import to_code_points
from mustalah.text.tokens import GLUED, SENTENCE_START
from mustalah.text.writing import put_character, put_number

# What is the same in every file. Each piece is copied as one row of a table, and its length is in the last column.
_PIECES = (
    *(f"\t{upos}\t_\t_\t_\t_\t_\t" for upos in UPOS), "_\t_\t_\t_\t_\t_\t_\t",
    "TokenRange=", "SpaceAfter=No|TokenRange=",
    "# newdoc id = ", "# sent_id = ", "\n# field = title\n# text = ", "\n# field = text\n# text = ",
)  # fmt: skip
_NO_ANALYSIS, _RANGE, _, _NEW_DOCUMENT, _SENTENCE, _FIELD, _ = range(len(UPOS), len(_PIECES))
_PIECE_WIDTH = 32
_TABLE = np.array([[*piece.encode().ljust(_PIECE_WIDTH), len(piece)] for piece in _PIECES], np.uint8)
# Bytes that are enough for a row, or for a sentence's comments, without their texts.
_ROW_ROOM = 128
_TAB, _NEW_LINE, _SPACE, _DASH, _COLON, _NOTHING = b"\t\n -:_"


def to_conllu(listing: Listing) -> bytes:
    """Every document's sentences, in UTF-8. `TokenRange` is a token's span in the title or the text."""
    words, texts = listing.words, [part for one in listing.documents for part in (one.title, one.text, one.id)]
    offsets = np.array([0, *accumulate(map(len, texts))])
    sentences = np.diff(listing.sentence_bounds.searchsorted(listing.field_bounds[::2]))
    characters = 2 * offsets[-1] + len(words.letters) + sentences @ np.diff(offsets)[2::3]
    rows = len(listing.starts) + len(words.tags) + len(listing.sentence_bounds)
    written = np.empty(4 * characters + _ROW_ROOM * rows, np.uint8)
    given = listing.field_bounds, listing.starts, listing.ends, listing.flags
    return written[: _write(to_code_points("".join(texts)), offsets, *given, *words, written)].tobytes()


@strict_subroutine
def _put_text(text: Array, start: Any, end: Any, written: Bytes, size: int) -> int:
    for at in range(start, end):
        code = np.int64(text[at])
        if not (0xA0 <= code < 0x800 or 0x20 <= code < 0x7F):
            # These would end a field or a line, or drive a terminal.
            is_control = code < 0xA0 or 0x2028 <= code <= 0x202E or 0x2066 <= code <= 0x2069 or code >> 11 == 0x1B
            code = np.int64(0xFFFD) if is_control else code
        size = put_character(code, written, size)
    return size


@strict_subroutine
def _put_piece(piece: Any, written: Bytes, size: int) -> int:
    for at in range(_PIECE_WIDTH):
        written[size + at] = _TABLE[piece, at]
    return int(size + _TABLE[piece, _PIECE_WIDTH])


@strict_kernel
def _write(
    text: Array, offsets: Array, field_bounds: Array, starts: Ints, ends: Ints, flags: Bytes, bounds: Ints, tags: Bytes,
    edges: Ints, letters: Letters, written: Bytes,
) -> int:  # fmt: skip
    """`text` has each document's title, text and id, from `offsets` on."""
    size = sentence = 0
    for field in range(len(field_bounds) - 1):
        own, first, sentence = 3 * (field >> 1), field_bounds[field], sentence * (field & 1)
        origin = offsets[own + (field & 1)]
        while first < field_bounds[field + 1]:
            end, sentence = first + 1, sentence + 1
            while end < field_bounds[field + 1] and not flags[end] & SENTENCE_START:
                end += 1
            for piece in range(_NEW_DOCUMENT if sentence == 1 else _SENTENCE, _SENTENCE + 1):
                size = (
                    _put_text(text, offsets[own + 2], offsets[own + 3], written, _put_piece(piece, written, size)) + 1
                )
                written[size - 1] = _COLON if piece == _SENTENCE else _NEW_LINE
            size = _put_piece(_FIELD + (field & 1), written, put_number(sentence, _NEW_LINE, written, size) - 1)
            for token in range(first, end):
                written[size] = _SPACE
                size += (token > first) & (flags[token] & GLUED == 0)
                size = _put_text(text, origin + starts[token], origin + ends[token], written, size)
            written[size] = _NEW_LINE
            size += 1
            for token in range(first, end):
                word, count = bounds[token], bounds[token + 1] - bounds[token]
                number = word - bounds[first] + 1
                if count > 1:
                    size = put_number(number, _DASH, written, size)
                size = put_number(number + count - 1, _TAB, written, size)
                size = _put_text(text, origin + starts[token], origin + ends[token], written, size) + 1
                written[size - 1] = _TAB
                if count > 1:
                    size = _put_piece(_NO_ANALYSIS, written, size)
                else:
                    size = _put_lemma(word, tags, edges, letters, written, size)
                size = _put_piece(_RANGE + (token + 1 < end and flags[token + 1] & GLUED > 0), written, size)
                size = put_number(ends[token], _NEW_LINE, written, put_number(starts[token], _COLON, written, size))
                for part in range(word, word + count if count > 1 else word):
                    size = put_number(number + part - word, _TAB, written, size)
                    size = _put_text(letters, edges[2 * part], edges[2 * part + 1], written, size) + 1
                    written[size - 1] = _TAB
                    size = _put_lemma(part, tags, edges, letters, written, size) + 2
                    written[size - 2], written[size - 1] = _NOTHING, _NEW_LINE
            written[size] = _NEW_LINE
            size, first = size + 1, end
    return size


@strict_subroutine
def _put_lemma(word: Any, tags: Bytes, edges: Ints, letters: Letters, written: Bytes, size: int) -> int:
    """The fields from the lemma to the last but one."""
    written[size] = _NOTHING
    end = _put_text(letters, edges[2 * word + 1], edges[2 * word + 2], written, size)
    return _put_piece(tags[word], written, max(end, size + 1))
