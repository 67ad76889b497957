"""From syntactic words back to splits. The words are spelled as in the Arabic treebank of Universal Dependencies."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from mustalah.tagging.affixes import DEFINABLE_TAGS, PRONOUNS, SUFFIXES, Prefix, Suffix, frame_of, splits_of, tag_set
from mustalah.tagging.protocol import PROPN, UPOS, VERB, Word, WordReading
from mustalah.text.letters import fold

Parts = tuple[tuple[str, str, str], ...]  # Each word's form, lemma and UPOS.


class Analysis(NamedTuple):
    prefix: Prefix
    suffix: Suffix
    stem: str
    tag: int
    lemma: str
    parts: Parts = ()  # The words of a stem such as مما or لله, which no prefix or suffix explains.

    @property
    def frame(self) -> int:
        return frame_of(self.prefix, self.suffix)


def from_words(form: str, words: Parts, has_article: Callable[[str, str], bool]) -> tuple[Analysis, bool]:
    """The split of a clean Arabic word that spells `words`, and whether there is one. If not, the stem holds them all.

    `has_article` is asked about a word and its lemma that both start with ال, as اليابان and التزام do.
    """
    rest = [(strip_marks(text), "" if lemma == "_" else strip_marks(lemma), upos) for text, lemma, upos in words]
    joined = len(rest) > 1 and len(form) > 1 and rest[0][0] == form[0] and form[0] in "وف"
    conjunction = rest.pop(0)[0] if joined else ""
    parts = tuple(rest)
    pronoun = rest.pop()[0] if len(rest) > 1 and rest[-1][0] in PRONOUNS else ""
    particle = rest.pop(0)[0] if len(rest) > 1 and rest[0][0] in ("ب", "ل", "ك", "س") else ""
    word, lemma, upos = max(rest, key=lambda word: len(word[0]))
    # The treebank tags most names X.
    tag = PROPN if upos == "X" else UPOS.index(upos)
    definite = bool(tag_set(tag) & DEFINABLE_TAGS) and not pronoun and starts_with_article(word, lemma, has_article)
    if definite and particle == "ل" and lemma.startswith("ل") and not word.startswith("الل"):
        word = "ال" + word[1:]
    for prefix, suffix, stem in splits_of(form) if len(rest) == 1 else ():
        cut = prefix.conjunction, prefix.particle, prefix.definite, suffix.pronoun
        spellings = fold(stem), fold(_spell(prefix, suffix, stem, tag))
        if cut == (conjunction, particle, definite, pronoun) and fold(word) in spellings:
            return Analysis(prefix, suffix, stem, tag, lemma), True
    whole = Prefix(conjunction, "", None)
    return Analysis(whole, SUFFIXES[0], form[whole.stem_start :], tag, lemma, parts if len(parts) > 1 else ()), False


def starts_with_article(word: str, lemma: str, has_article: Callable[[str, str], bool]) -> bool:
    if not word.startswith("ال") or len(word) < 4 or word == "الله":
        return False
    if not fold(lemma or word).startswith("ال") or fold(word[2:]).startswith("ال"):
        return True
    return (lemma or word).startswith("ال") and has_article(word, lemma)


@lru_cache(100_000)
def strip_marks(text: str) -> str:
    return "".join(c for c in text.replace("ٱ", "ا") if c != "ـ" and not unicodedata.combining(c))


def words_of(parts: Parts) -> WordReading:
    return tuple(Word(*part) for part in parts)


def parts_of(words: Sequence[Word]) -> Parts:
    return tuple((word.form, word.lemma, word.upos) for word in words)


def _spell(prefix: Prefix, suffix: Suffix, stem: str, tag: int) -> str:
    # A plural verb's silent alef is not written before a pronoun: تركوها is تركوا and ها.
    if suffix.pronoun and tag == VERB and stem.endswith("و") and len(stem) > 4:
        return stem + "ا"
    return "ال" + stem if prefix.definite else stem
