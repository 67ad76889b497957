"""The text and width of each glyph of a font."""

import re
import unicodedata
from typing import Any

from pdfminer.pdffont import PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFResourceManager

from mustalah.readers.pdf.direction import to_visual

UNMAPPED = "\ufffd"

_FORMS = re.compile("[\ufb00-\ufdf9\ufdfc\ufe70-\ufefc]")
_INVISIBLE = re.compile("[\u061c\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffe\uffff]")
_BACKWARD_LAM_ALEF = re.compile("[اأإآ]ل")


def glyph_text(text: str) -> str:
    """What a glyph stands for, in plain letters, from left to right."""
    # A mark's presentation form decomposes into a space and the mark.
    text = _FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]).lstrip(), text)
    text = _NOT_TEXT.sub(UNMAPPED, _INVISIBLE.sub("", text))
    return to_visual(re.sub(r"\s+", " ", text.replace("\xad", "-")))


class Font(dict[int, tuple[str, float]]):
    """Maps a glyph's code to its text and its width in ems, on first use."""

    def __init__(self, description: dict[str, Any]) -> None:
        self._font = PDFResourceManager().get_font(None, description)
        self.decode = self._font.decode
        self.is_simple = not self._font.is_multibyte()
        self._texts: dict[int, str] = getattr(getattr(self._font, "unicode_map", None), "cid2unichr", {})
        # Such a font's codes mean nothing by themselves, though pdfminer would take them for Latin letters.
        self._has_own_codes = bool(self._texts) and "Encoding" not in description
        # No font joins an alef to the lam after it, so such a glyph shows that ligatures are listed backwards.
        texts = set(self._texts.values())
        self._is_backward = any(map(_BACKWARD_LAM_ALEF.fullmatch, texts)) and "لا" not in texts

    def __missing__(self, code: int) -> tuple[str, float]:
        try:
            text = self._texts.get(code, UNMAPPED) if self._has_own_codes else self._font.to_unichr(code)
        except PDFUnicodeNotDefined:
            text = UNMAPPED
        if self._is_backward and not text.isascii():
            text = text[::-1]
        glyph = self[code] = glyph_text(text), self._font.char_width(code)
        return glyph
