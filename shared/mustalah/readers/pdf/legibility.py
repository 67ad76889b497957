"""Tells text from what a font with no map, or a wrong map, from its glyphs to letters gives."""

import re

from mustalah.readers.pdf.direction import MARKS

# Unmapped glyphs; or signs, and capitals, in the middle of a word, as when glyph numbers are taken for letters.
_GARBLED = re.compile(
    r"""\ufffd|[!"#$%&*+<=>@^`|~].*[!#$&*+<=>@^`|~]|[^\W\d][¡-ª¬-º¼-¿×÷†‡ƒ∫∏∑≤≥√≈∂π][^\W\d]"""
    r"|[a-zà-ÿ][À-Þ]|[à-ÿ][A-Z]|[À-ÿ]{4}|[\u0180-\u02af\u0370-\u0383\u03cf-\u03ff\u0460-\u048f]"
)
_ARABIC_WORD = re.compile("[ء-يپچژگکی]{2,}")
# These two are written backwards, as lines lie on the page.
_COMMON_WORD = re.compile("(?:لا|لل)[وفبك]?$|^(?:[يی]ف|نم|ىلع|ن[أإا]|ام|رد|زا)$")
_MISSPELT = re.compile(".[ةى]|[ةىئؤء]$|ااا")
_FEWEST_WORDS = 5


def is_garbled(text: str) -> bool:
    """Whether a page's lines are mostly not words."""
    tokens = text.split()
    if sum(map(len, filter(_GARBLED.search, tokens))) > 0.4 * len(text) and (
        len(tokens) >= _FEWEST_WORDS or "\ufffd" in text
    ):
        return True
    words = _ARABIC_WORD.findall(re.sub(f"[{MARKS}ـ]", "", text))
    common, misspelt = (sum(1 for word in words if pattern.search(word)) for pattern in (_COMMON_WORD, _MISSPELT))
    return misspelt >= _FEWEST_WORDS and misspelt > max(len(words) / 20, common)
