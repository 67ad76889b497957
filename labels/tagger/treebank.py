"""Join the labels with their articles, add PUD, and print the tagger's treebank as CoNLL-U.

python -m labels.tagger.treebank DATA > treebank.conllu
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from string import ascii_letters

from labels.articles import read_articles
from labels.tagger.function_words import CONTRACTIONS, FUNCTION_WORDS
from labels.tagger.pud import read_pud
from mustalah.tagging.affixes import PREFIXES, SUFFIXES, splits_of
from mustalah.tagging.protocol import SYM, UPOS
from mustalah.tagging.spelling import spell_analyses
from mustalah.tagging.words import Analysis
from mustalah.text.documents import Document
from mustalah.text.letters import fold
from mustalah.text.tokens import tokenize
from mustalah.training.tagger.treebank import Sentence, Token

LABELS = Path(__file__).with_name("sentences.jsonl")

_LABEL = re.compile(r"(\d+):(?:(\w+)(~)?\+)?\*(?:([ةى])?-(\w+))?/(\w)(?:=(\w+))?")
_UPOS = {"N": "NOUN", "A": "ADJ", "P": "PROPN", "V": "VERB", "Q": "NUM", "R": "DET"}


def read_labelled(articles: dict[str, Document]) -> Iterator[Sentence]:
    for line in LABELS.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        tokens = tokenize([Document(getattr(articles[row["id"]], row["field"])[row["start"] : row["end"]])])
        labels = {int(offset): label for offset, *label in _LABEL.findall(row["words"])}
        forms = tokens.spellings()
        analyses = [
            _to_analysis(form, *labels[start]) if start in labels else _unlabelled(form)
            for form, start in zip(forms, tokens.starts.tolist(), strict=True)
        ]
        readings = spell_analyses(tokens, analyses)
        yield [Token(form, list(words), True) for form, words in zip(forms, readings, strict=True)]


def _unlabelled(form: str) -> Analysis:
    """Training passes over a symbol, so that stands for every token without a label."""
    return Analysis(PREFIXES[0], SUFFIXES[0], form, SYM, form)


def _to_analysis(
    form: str, opening: str, shared: str, restored: str, pronoun: str, word_class: str, template: str
) -> Analysis:
    prefix, suffix, stem = next(
        (prefix, suffix, stem)
        for prefix, suffix, stem in splits_of(form)
        if (prefix.opening, prefix.article == "", suffix.restored, suffix.pronoun)
        == (opening, bool(shared), restored, pronoun)
    )
    lemma = "".join(stem[ascii_letters.index(c)] if c in ascii_letters else c for c in template) or stem
    upos = _UPOS.get(word_class)
    if upos is None:
        upos, lemma = FUNCTION_WORDS.get(stem) or FUNCTION_WORDS.get(fold(stem), ("PART", stem))
    return Analysis(prefix, suffix, stem, UPOS.index(upos), lemma, () if pronoun else CONTRACTIONS.get(stem, ()))


def to_conllu(sentence: Sentence) -> str:
    rows, number = [], 1
    for token in sentence:
        if len(token.words) > 1:
            rows.append(f"{number}-{number + len(token.words) - 1}\t{token.text}\t_\t_")
        for word in token.words:
            rows.append(f"{number}\t{word.form}\t{word.lemma or '_'}\t{word.upos}")
            number += 1
    return "".join(row + "\t_" * 6 + "\n" for row in rows)


def main(data: Path) -> None:
    for sentence in (*read_labelled(read_articles(data)), *read_pud(data / "tagging" / "pud.conllu.xz")):
        print(to_conllu(sentence))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
