"""What each character is, how it is spelled cleanly, and how it folds in a key.

Cleaning removes what no reader would call a difference: vowel marks, tatweel, direction marks, presentation forms,
Persian letters and digit scripts. Folding also merges letters that writers confuse. Words are tagged clean and keyed
folded, since the name علي is not the preposition على.
"""

import re
import unicodedata

import numpy as np

from mustalah.columns import Array, Bytes, Letters

# Raise it with any change in this package that changes keys or counts: it is part of a corpus's fingerprint.
NORMALISER_VERSION = 3

SYMBOL, SPACE, LINE_BREAK, INVISIBLE, MARK, ARABIC, LATIN, DIGIT, PUNCTUATION = range(9)

PLANE_SIZE = 0x10000
LONGEST_LIGATURE = 4

_REGIONAL = str.maketrans("یکٱەھہۀۃې", "يكاههههةي")
_FOLDS = str.maketrans("أإآىةؤئ", "ااايهءء")
_CLASS_OF_CATEGORY = {"L": LATIN, "M": MARK, "Z": SPACE, "P": PUNCTUATION}
# Latin, Greek, Cyrillic, Hebrew, Arabic, punctuation, presentation forms and full-width forms.
_BLOCKS = (range(0x900), range(0x1E00, 0x2070), range(0x3000, 0x3020), range(0xFB00, 0xFF66))
_ARABIC_LETTERS = re.compile("[\u0621-\u063a\u0641-\u064a\u066e-\u06d3\u0750-\u077f]+")


def fold(text: str) -> str:
    """Fold clean text as keys are."""
    return to_text(FOLDED[to_letters(text)])


def has_arabic(text: str) -> bool:
    """Whether clean text has an Arabic letter."""
    return bool(_ARABIC_LETTERS.search(text))


def to_text(letters: Letters) -> str:
    return letters.tobytes().decode("utf-16-le", "surrogatepass")


def to_letters(text: str) -> Letters:
    return np.frombuffer(bytearray(text.encode("utf-16-le", "surrogatepass")), np.uint16)


def to_code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _describe(character: str) -> tuple[int, str]:
    """A character's class and clean spelling."""
    category = unicodedata.category(character)
    if character in "\n\r\v\f\x85\u2028\u2029":
        return LINE_BREAK, ""
    if character == "\t":
        return SPACE, ""
    if category == "Cf":
        return INVISIBLE, ""
    if category == "Nd":
        return DIGIT, str(unicodedata.digit(character))
    if category[0] != "L":
        return _CLASS_OF_CATEGORY.get(category[0], SYMBOL), character
    spelling = unicodedata.normalize("NFKC", character).translate(_REGIONAL)
    spelling = "".join(c for c in spelling if c not in "ـۥۦ" and not unicodedata.combining(c)).strip()
    if not spelling:
        return MARK, ""
    if len(spelling) > LONGEST_LIGATURE:
        return SYMBOL, character
    return ARABIC if _ARABIC_LETTERS.fullmatch(spelling) else LATIN, spelling


def _tables() -> tuple[Bytes, Letters, Letters]:
    classes = np.full(PLANE_SIZE, SYMBOL, np.uint8)
    folded = np.arange(PLANE_SIZE, dtype=np.uint16)
    spellings = np.zeros((PLANE_SIZE, LONGEST_LIGATURE), np.uint16)
    spellings[:, 0] = folded
    codes = [code for block in _BLOCKS for code in block]
    described = [_describe(chr(code)) for code in codes]
    classes[codes] = [kind for kind, _ in described]
    padded = "".join(spelling.ljust(LONGEST_LIGATURE, "\0") for _, spelling in described)
    spellings[codes] = to_letters(padded).reshape(-1, LONGEST_LIGATURE)
    folded[codes] = to_letters("".join(chr(code).lower()[0] for code in codes).translate(_FOLDS))
    return classes, spellings, folded


CLASSES, SPELLINGS, FOLDED = _tables()
