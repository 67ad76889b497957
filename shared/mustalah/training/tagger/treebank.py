"""Reading CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from mustalah.errors import InputError
from mustalah.readers import open_file, read_lines
from mustalah.tagging.protocol import UPOS, Word

_ID = re.compile(r"(\d+)(?:-(\d+)|(\.\d+))?")
_COLUMNS = 10


class Token(NamedTuple):
    """A token as written, and the words that it holds."""

    text: str
    words: list[Word]
    space_after: bool


Sentence = list[Token]


def read_treebank(paths: Iterable[Path]) -> list[Sentence]:
    """The sentences of CoNLL-U files, or of the folders that hold them."""
    files = [file for path in paths for file in (sorted(path.rglob("*.conllu*")) if path.is_dir() else [path])]
    sentences = [sentence for file in files for sentence in _read_sentences(file)]
    if not sentences:
        raise InputError("found no sentences: a tagger needs CoNLL-U files with tagged words")
    return sentences


def _read_sentences(path: Path) -> Iterator[Sentence]:
    with open_file(path) as file:
        lines = read_lines(file, str(path))
    # Blank lines end sentences, and show as gaps in the numbering.
    for _, block in groupby(enumerate(lines), lambda line: line[1][0] - line[0]):
        if sentence := _read_tokens(path, (line for _, line in block)):
            yield sentence


def _read_tokens(path: Path, lines: Iterable[tuple[int, str]]) -> Sentence:
    tokens: Sentence = []
    last_word = 0
    for number, line in lines:
        if line.startswith("#"):
            continue
        row = line.split("\t")
        if len(row) != _COLUMNS or not (found := _ID.fullmatch(row[0])):
            raise InputError(f"{path}, line {number}: not CoNLL-U, whose rows are a number and nine more columns")
        first, last, empty_node = found.groups()
        if empty_node:
            continue
        if not tokens or last or not last_word or int(first) > last_word:
            tokens.append(Token(row[1], [], "SpaceAfter=No" not in row[9]))
            last_word = int(last or 0)
        if not last:
            if row[3] not in UPOS:
                raise InputError(f"{path}, line {number}: {row[3]!r} is not a universal part of speech, such as NOUN")
            tokens[-1].words.append(Word(row[1], row[2], row[3]))
    return [token for token in tokens if token.words]
