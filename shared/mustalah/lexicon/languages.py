"""The names of languages, as a column's heading or a gloss gives them."""

import re
from functools import lru_cache

_NAMES = {
    "en": "english انجليزي انكليزي انگليزي انج انك", "fr": "french français فرنسي",
    "de": "german deutsch الماني",
    "es": "spanish español اسباني", "it": "italian ايطالي", "pt": "portuguese برتغالي", "ru": "russian روسي",
    "tr": "turkish تركي", "fa": "persian farsi فارسي", "ur": "urdu اردي", "zh": "chinese صيني", "ja": "japanese ياباني",
    "ko": "korean كوري", "nl": "dutch هولندي", "he": "hebrew عبري", "la": "latin لاتيني", "el": "greek يوناني اغريقي",
}  # fmt: skip
LANGUAGE_TAGS = {name: tag for tag, names in _NAMES.items() for name in (tag, *names.split())}
_FOLDS = str.maketrans("أإة", "ااه")


@lru_cache(maxsize=4096)
def language_named(word: str) -> str | None:
    """The tag of the language that a word names: English, fr, بالفرنسية."""
    word = word.lower().translate(_FOLDS).removesuffix("ه")
    return LANGUAGE_TAGS.get(word) or LANGUAGE_TAGS.get(re.sub("^و?ب?ال", "", word))
