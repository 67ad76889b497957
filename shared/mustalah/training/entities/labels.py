"""Labelled names as people have them, and the places in a batch that they mark."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from mustalah.columns import Bools, ranges
from mustalah.entities.keys import written_tokens
from mustalah.entities.listed import ListedName, type_number
from mustalah.entities.matching import Runs, match_names
from mustalah.entities.mentions import lift_mentions
from mustalah.entities.words import FUSED, PLAIN, STARTS_LINE, Words
from mustalah.errors import InputError
from mustalah.key_index import KeyIndex
from mustalah.readers import open_file, read_lines
from mustalah.readers.limits import MAX_FILE_BYTES
from mustalah.tagging.protocol import ADP, VERB, Tagged
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_words

CONLL_SUFFIXES = frozenset((".conll", ".bio", ".iob", ".iob2"))
# The type of a span that is labelled as something else, such as MISC.
OTHER = -1


class UnusableLabelsError(InputError): ...


class LabelledSpan(Struct):
    start: int
    end: int
    type: str


class NameLabels(Struct):
    """A record's labels: its things with the forms that it uses for each, or else the spans of its text."""

    id: str = ""
    names: list[ListedName] | None = None
    entities: list[LabelledSpan] | None = None
    keyphrases: list[str] | None = None  # They tell which names are central.


class Example(NamedTuple):
    document: Document
    labels: NameLabels


class Marked(NamedTuple):
    """What labels say of a batch. The values of `names` are types, or OTHER."""

    names: Runs
    has_cut: Bools  # For each name. A span may include its clitics, so it says nothing of them.
    unsure: Bools  # For each place.


def labelled_by(path: Path, documents: Iterable[Document]) -> list[Example]:
    """Join JSON Lines of labels to their documents, by id."""
    decoder, by_id, examples = msgspec.json.Decoder(NameLabels), {document.id: document for document in documents}, []
    with open_file(path) as file:
        for number, line in read_lines(file, str(path), MAX_FILE_BYTES):
            try:
                record = decoder.decode(line)
            except msgspec.DecodeError as error:
                raise UnusableLabelsError(f"{path}: line {number}: {error}") from None
            if record.id not in by_id:
                raise UnusableLabelsError(f"{path}: line {number}: no document has the id «{record.id}»")
            document = by_id[record.id]
            examples.append(Example(replace(document, keyphrases=record.keyphrases or document.keyphrases), record))
    return examples


def examples_of(documents: Iterable[Document], name: str) -> list[Example]:
    """The documents that have a `names` or an `entities` field."""
    examples = []
    for document in documents:
        try:
            labels = msgspec.convert({key: document.metadata.get(key) for key in ("names", "entities")}, NameLabels)
        except msgspec.ValidationError as error:
            raise UnusableLabelsError(f"{name}: document {document.id}: {error}") from None
        for span in labels.entities or ():
            if not 0 <= span.start < span.end <= len(document.text):
                raise UnusableLabelsError(
                    f"{name}: document {document.id}: {span.start} to {span.end} is not in its text"
                )
        if labels.names is not None or labels.entities is not None:
            examples.append(Example(document, labels))
    if not examples:
        raise UnusableLabelsError(
            f"{name} has no labels: give each document `names` or `entities`, or name a CoNLL file .conll or .bio"
        )
    return examples


def read_conll(path: Path) -> Iterator[Example]:
    """A word and its tag on each line, in BIO, IOB1 or BIOES, and a blank line after each sentence."""
    with open_file(path) as file:
        lines = read_lines(file, str(path), MAX_FILE_BYTES)
    for _, sentence in groupby(enumerate(lines), lambda line: line[1][0] - line[0]):
        text, spans, is_open = "", list[LabelledSpan](), False
        for _, (number, line) in sentence:
            word, *rest = line.split()
            if word == "-DOCSTART-" or (word == "#" and len(rest) != 1):
                continue
            position, _, kind = (rest or [""])[-1].partition("-")
            if position.upper() not in (tuple("BIESLU") if kind else ("O",)):
                raise UnusableLabelsError(f"{path}: line {number} should be a word and a tag such as B-PER or O")
            start, text = len(text), f"{text}{word} "
            if is_open and position.upper() in "IEL" and spans[-1].type == kind:
                spans[-1].end = len(text) - 1
            elif kind:
                spans.append(LabelledSpan(start, len(text) - 1, kind))
            is_open = position.upper() in "BI"
        if text:
            yield Example(Document(text[:-1], id=f"{path.name}:{number}"), NameLabels(entities=spans))


def kind_of(name: str) -> int:
    return OTHER if (number := type_number(name)) is None else number


def name_index(names: Sequence[Sequence[str]]) -> KeyIndex:
    """An index for `match_names` of names that are given as their tokens."""
    beginnings = {"".join(tokens[:end]) for tokens in names for end in range(1, len(tokens) + 1)}
    return KeyIndex(np.unique(hash_words(list(beginnings))))


def mark(tagged: Tagged, words: Words, labels: Sequence[NameLabels]) -> Marked:
    listed, unsure = _mark_lists(tagged, words, labels)
    spans = _mark_spans(tagged, words, labels)
    names = Runs(*map(np.append, listed, spans))
    order = names.firsts.argsort(kind="stable")
    names = names.take(order)
    # No name can be found across a line break, or inside another.
    breaks = (words.traits & STARTS_LINE > 0).cumsum()
    is_whole = breaks[names.firsts] == breaks[names.lasts]
    is_whole[1:] &= names.firsts[1:] > np.maximum.accumulate(names.lasts)[:-1]
    unsure[ranges(names.firsts[~is_whole], names.lasts[~is_whole] + 1)[0]] = True
    return Marked(names.take(is_whole), (order < len(listed.firsts))[is_whole], unsure)


def _mark_spans(tagged: Tagged, words: Words, labels: Sequence[NameLabels]) -> Runs:
    tokens, rows = tagged.tokens, []
    for number, record in enumerate(labels):
        first, end = tokens.field_bounds[2 * number + 1 : 2 * number + 3]
        for span in record.entities or ():
            inside = (
                tokens.ends[first:end].searchsorted(span.start, "right"),
                tokens.starts[first:end].searchsorted(span.end) - 1,
            )
            if inside[0] <= inside[1]:
                rows.append((first + inside[0], first + inside[1], kind_of(span.type)))
    firsts, lasts, types = np.array(rows, np.int32).reshape(-1, 3).T
    places = np.flatnonzero(words.tokens >= 0).astype(np.int32)
    return Runs(places[firsts], places[lasts], words.cuts[places[firsts]].astype(np.int32), types.copy())


def _mark_lists(tagged: Tagged, words: Words, labels: Sequence[NameLabels]) -> tuple[Runs, Bools]:
    """Every longest use of a listed form is a mention, but for those that may be another word or have two types."""
    given = [
        (n, kind_of(name.type), form) for n, one in enumerate(labels) for name in one.names or () for form in name.forms
    ]
    written = written_tokens([form for *_, form in given])
    index, joined = name_index(written), ["".join(tokens) for tokens in written]
    types: dict[tuple[int, int], set[int]] = {}
    for (document, kind, _), row in zip(given, index.find(hash_words(joined)).tolist(), strict=True):
        types.setdefault((document, row), set()).add(kind)
    spellings = {(document, form) for (document, *_), form in zip(given, joined, strict=True)}

    runs = match_names(index, tagged.tokens, words, np.flatnonzero(words.tokens >= 0).astype(np.int32))
    documents = words.document_bounds.searchsorted(runs.firsts, "right") - 1
    is_listed = [name in types for name in zip(documents.tolist(), runs.values.tolist(), strict=True)]
    runs = runs.take(np.array(is_listed, np.bool_))
    # Where two cuts both give a listed name, the lighter is right: the list has the name as it is written.
    runs = runs.take(np.lexsort((runs.cuts % FUSED == PLAIN, runs.cuts & 1, runs.cuts > 0, runs.firsts))).longest()
    mentions, letters = lift_mentions(tagged.tokens, words, runs)
    texts = mentions.texts(letters).strings()
    names = list(zip((mentions.fields >> 1).tolist(), runs.values.tolist(), strict=True))
    is_exact = np.array(
        [(name[0], text.replace(" ", "")) in spellings for name, text in zip(names, texts, strict=True)], np.bool_
    )
    tags = tagged.tags[mentions.firsts]
    is_plain = (runs.firsts < runs.lasts) | is_exact & (runs.cuts == words.cuts[runs.firsts]) & (tags != VERB) & (
        tags != ADP
    )
    plain = {name for name, sure in zip(names, is_plain, strict=True) if sure}
    is_sure = is_plain | is_exact & np.array([name not in plain for name in names], np.bool_)
    is_sure &= np.array([len(types[name]) == 1 for name in names], np.bool_)
    unsure = np.zeros(len(words.tokens), np.bool_)
    unsure[ranges(runs.firsts[~is_sure], runs.lasts[~is_sure] + 1)[0]] = True
    return runs._replace(values=np.array([min(types[name]) for name in names], np.int32)).take(is_sure), unsure
