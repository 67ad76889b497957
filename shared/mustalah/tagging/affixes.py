"""What may be attached to a stem, and which parts of speech allow it."""

from collections.abc import Iterator
from typing import NamedTuple

from mustalah.tagging.protocol import (
    ADJ,
    ADP,
    ARTICLE,
    AUX,
    CCONJ,
    CONJUNCTION,
    NOUN,
    NUM,
    PART,
    PARTICLE,
    PROPN,
    PUNCT,
    SCONJ,
    VERB,
    X,
)


def tag_set(*tags: int) -> int:
    """Parts of speech as the bits of an integer."""
    return sum(1 << tag for tag in tags)


WORD_TAGS = tag_set(*range(PUNCT)) & ~tag_set(X)
OPEN_TAGS = tag_set(NOUN, PROPN, ADJ, VERB)
DEFINABLE_TAGS = tag_set(NOUN, PROPN, ADJ, NUM)

# A stem's frame: the article and a pronoun exclude each other.
BARE, DEFINITE, POSSESSED = FRAMES = range(3)


class Prefix(NamedTuple):
    conjunction: str
    particle: str
    article: str | None  # As written. It is empty in للجنة, "to the committee", where the stem's ل stands for it.

    @property
    def word_start(self) -> int:
        return len(self.conjunction + self.particle)

    @property
    def stem_start(self) -> int:
        return self.word_start + len(self.article or "")

    @property
    def opening(self) -> str:
        """What a word with this prefix begins with."""
        return self.conjunction + self.particle + ("ل" if self.article == "" else self.article or "")

    @property
    def clitics(self) -> int:
        return CONJUNCTION * bool(self.conjunction) | PARTICLE * bool(self.particle) | ARTICLE * self.definite

    @property
    def definite(self) -> bool:
        return self.article is not None

    @property
    def tags(self) -> int:
        if self.definite:
            return DEFINABLE_TAGS
        if self.particle == "س":
            return tag_set(VERB, AUX)
        return WORD_TAGS & ~tag_set(VERB) if self.particle in ("ب", "ك") else WORD_TAGS


class Suffix(NamedTuple):
    pronoun: str
    written: str = ""  # The stem's last letter before the pronoun, where that differs from
    restored: str = ""  # its last letter alone: قيمتها has the stem قيمة.

    @property
    def closing(self) -> str:
        """What a word with this suffix ends with."""
        return self.written + self.pronoun

    @property
    def tags(self) -> int:
        tags = WORD_TAGS & ~tag_set(PROPN) if self.pronoun else WORD_TAGS
        if self.pronoun == "ني":
            tags &= tag_set(VERB, ADP, SCONJ, CCONJ, PART)
        return tags & DEFINABLE_TAGS if self.restored == "ة" else tags


_ARTICLES = {"": (None, "ال"), "ب": (None, "ال"), "ك": (None, "ال"), "ل": (None, "ل", ""), "س": (None,)}
PRONOUNS = ("ه", "ها", "هم", "هما", "هن", "ك", "كم", "كما", "نا", "ي", "ني")

PREFIXES = [
    Prefix(conjunction, particle, article)
    for conjunction in ("", "و", "ف")
    for particle, articles in _ARTICLES.items()
    for article in articles
]
SUFFIXES = [Suffix(""), *(Suffix(pronoun, *change) for pronoun in PRONOUNS for change in ("", "تة", "اى"))]


def stem_of(form: str, prefix: Prefix, suffix: Suffix) -> str:
    """The stem as it is spelled alone."""
    stem = form[prefix.stem_start : len(form) - len(suffix.closing)] + suffix.restored
    # A final hamza takes a seat before a pronoun: لقائه, لقاؤه.
    return stem[:-1] + "ء" if suffix.pronoun and stem.endswith(("ائ", "اؤ")) else stem


def splits_of(form: str) -> Iterator[tuple[Prefix, Suffix, str]]:
    """The affixes that a word's letters allow, each pair with its stem, for matching against words given as text."""
    for prefix in PREFIXES:
        for suffix in SUFFIXES[: 1 if prefix.definite else None] if form.startswith(prefix.opening) else ():
            if form.endswith(suffix.closing) and len(form) > prefix.stem_start + len(suffix.pronoun):
                yield prefix, suffix, stem_of(form, prefix, suffix)


def frame_of(prefix: Prefix, suffix: Suffix) -> int:
    return DEFINITE if prefix.definite else POSSESSED if suffix.pronoun else BARE
