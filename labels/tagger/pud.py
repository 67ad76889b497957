"""UD Arabic-PUD, brought into line with RULES.md."""

from collections.abc import Iterator
from pathlib import Path

from labels.tagger.function_words import CONTRACTIONS, FUNCTION_WORDS
from mustalah.lexicon.word_classes import CALENDAR
from mustalah.tagging.affixes import PRONOUNS
from mustalah.tagging.protocol import Word
from mustalah.tagging.words import strip_marks
from mustalah.text.letters import fold
from mustalah.training.tagger.treebank import Sentence, Token, read_treebank

_KEPT = ("NOUN", "PROPN", "ADJ", "VERB", "NUM", "PUNCT", "SYM")


def read_pud(path: Path) -> list[Sentence]:
    sentences = read_treebank([path])
    nouns = {strip_marks(t.text).removeprefix("ال") for s in sentences for t in s if t.words[0].upos == "NOUN"}
    return [[_convert(token, nouns) for token in _join_clitics(sentence)] for sentence in sentences]


def _join_clitics(sentence: Sentence) -> Iterator[Token]:
    """PUD has a row for each clitic, with no space after or before it."""
    held = sentence[0]
    for token in sentence[1:]:
        if not held.space_after and strip_marks(held.text + token.text).isalpha():
            held = Token(held.text + token.text, held.words + token.words, token.space_after)
        else:
            yield held
            held = token
    yield held


def _convert(token: Token, nouns: set[str]) -> Token:
    if len(token.words) > 1 and token.text in CONTRACTIONS:
        return token._replace(words=[Word(*part) for part in CONTRACTIONS[token.text]])
    forms = [strip_marks(word.form) or word.form for word in token.words]
    words = []
    for word, before, form, after in zip(token.words, ["", *forms], forms, [*forms[1:], ""], strict=False):
        lemma = strip_marks(word.lemma).replace("`", "")
        if word.upos in ("NOUN", "PROPN", "ADJ", "NUM", "DET", "ADV") and after in PRONOUNS:
            form = _spell_alone(form, lemma)
        if before == "ل" and form[0] == "ل" and len(form) > 2 and (lemma[:1] != "ل" or form[1] == "ل"):
            form = "ا" + form
        words.append(_reclassify(Word(form, lemma, word.upos), nouns))
    return token._replace(words=words)


def _spell_alone(form: str, lemma: str) -> str:
    if form.endswith(("ائ", "اؤ")):
        return form[:-1] + "ء"
    if lemma in (form[:-1] + "ة", form[:-1] + "ى"):
        return lemma
    return form[:-1] + "ة" if form[-1] == "ت" and not form.endswith("ات") and lemma[-1:] != "ت" else form


def _reclassify(word: Word, nouns: set[str]) -> Word:
    form, lemma, upos = word.form, word.lemma, word.upos
    stem = form.removeprefix("ال")
    if upos == "AUX":
        upos = "VERB"
    elif form == "س":
        upos = "AUX"
    elif upos == "PRON" and form in ("ما", "من"):
        upos = "DET"
    elif upos not in _KEPT:
        upos, lemma = FUNCTION_WORDS.get(form) or FUNCTION_WORDS.get(
            fold(form), ("ADJ" if lemma.endswith("ي") else "NOUN", lemma)
        )
    elif upos == "PROPN" and (stem in nouns or fold(stem) in CALENDAR):
        upos = "NOUN"
    elif upos == "PROPN":
        lemma = stem if not fold(lemma).startswith("ال") else form
    if upos == "NOUN" and stem.endswith("ة") and lemma in (stem[:-1], stem[:-1] + "ه"):
        lemma = stem
    return Word(form, lemma, upos)
