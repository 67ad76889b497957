"""Writing CoNLL-U."""

import re
from functools import lru_cache

import numpy as np

from mustalah.tagging.listing import Listing
from mustalah.tagging.protocol import COMMON_READINGS, WordReading
from mustalah.text.tokens import GLUED, SENTENCE_START

# These would end a field or a line, or drive a terminal.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SPACE_NOTES = ("TokenRange=", "SpaceAfter=No|TokenRange=")
_NO_ANALYSIS = "\t_" * 7 + "\t"


def to_conllu(listing: Listing) -> str:
    """Every document's sentences. `TokenRange` is a token's span in the title or the text."""
    written, bounds = listing.written(_safe), listing.sentence_bounds
    glued = np.append(listing.flags[1:] & (GLUED | SENTENCE_START) == GLUED, False)[: len(written)]
    sizes = np.array([*map(len, listing.readings)], np.int64)[listing.numbers]
    before = sizes.cumsum() - sizes
    numbers = before - before[bounds[:-1]].repeat(np.diff(bounds)) + 1
    templates = list(map(_template, listing.readings))
    columns = (column.tolist() for column in (numbers, sizes, listing.numbers, glued, listing.starts, listing.ends))
    rows = [
        f"{number}\t{text}{templates[reading]}{_SPACE_NOTES[is_glued]}{start}:{end}\n"
        if size == 1
        else f"{number}-{number + size - 1}\t{text}{_NO_ANALYSIS}{_SPACE_NOTES[is_glued]}{start}:{end}\n"
        + templates[reading] % tuple(range(number, number + size))
        for text, number, size, reading, is_glued, start, end in zip(written, *columns, strict=True)
    ]
    spaced = [" "] * (2 * len(written))
    spaced[::2] = written
    for token in np.flatnonzero(glued).tolist():
        spaced[2 * token + 1] = ""
    parts = []
    for document, sentences in zip(listing.documents, listing.sentences(), strict=True):
        name = _safe(document.id)
        for number, (field, first, last) in enumerate(sentences, 1):
            parts += [f"# newdoc id = {name}\n"] * (number == 1)
            text = "".join(spaced[2 * first : 2 * last - 1])
            parts += [f"# sent_id = {name}:{number}\n# field = {field}\n# text = {text}\n", *rows[first:last], "\n"]
    return "".join(parts)


@lru_cache(COMMON_READINGS)
def _template(reading: WordReading) -> str:
    """The fields that follow a lone word's form, or the rows of several words, with %d for their numbers."""
    fields = [f"\t{_safe(word.lemma) or '_'}\t{word.upos}\t_\t_\t_\t_\t_\t" for word in reading]
    if len(reading) == 1:
        return fields[0]
    rows = (f"\t{_safe(word.form)}{rest}_\n".replace("%", "%%") for word, rest in zip(reading, fields, strict=True))
    return "".join(f"%d{row}" for row in rows)


def _safe(text: str) -> str:
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", text)
