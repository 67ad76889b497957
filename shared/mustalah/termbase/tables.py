"""Tables and lists of terms. A cell is a line, as a Word table gives it, or a part of one between tabs or bars."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mustalah.lexicon.english import english_for
from mustalah.lexicon.languages import language_named
from mustalah.lexicon.word_classes import NUMERALS, SECTIONS
from mustalah.tagging.protocol import Tagged
from mustalah.termbase.cues import MAX_TERM_TOKENS, is_abbreviation
from mustalah.text.letters import ARABIC, fold
from mustalah.text.markup import blank_tags

Role = Literal["term", "gloss", "definition", "other"]

_HEADINGS: dict[Role, str] = {
    "definition": "التعريف تعريف تعريفه التعاريف المعني معناه معناها الشرح definition meaning",
    "term": "المصطلح مصطلح الكلمه العباره اللفظ المفهوم العربيه بالعربيه العربي بالعربي عربي arabic",
    "gloss": "المقابل المكافء الترجمه الاختصار term equivalent translation abbreviation acronym",
    "other": "ملاحظات ملاحظه الملاحظات المجال المصدر السياق مثال notes note domain source context example",
}
_ROLE_OF = {word: role for role, words in _HEADINGS.items() for word in words.split()}
_NUMBERING = frozenset(["م", "ت", "رقم", "الرقم", "no"])
_ARABIC = "\u0621-\u064a\ufb50-\ufefc"
_BREAKS = "\n\r\t|\u2029"
_CELL = re.compile(rf"[^\s|][^{_BREAKS}]*")
_HAS_ARABIC, _WORD, _MARKS = re.compile(f"[{_ARABIC}]"), re.compile(r"[^\W\d_]+"), re.compile("[\u064b-\u0652ـ]")
# A foreign cell, or the heading of a column of definitions.
_SIGN = re.compile(rf"[{_BREAKS}] *(?:[A-Za-z][^{_BREAKS}{_ARABIC}]*|(?:ال)?(?:تعريف|معن|شرح)\S* *)(?:[{_BREAKS}]|$)")
_ALTERNATIVES = re.compile(r"[;؛]| [-–/] |[(,](?= *[A-Z]{2}\w*\)?$)")
_UNHEADED: tuple[tuple[Role, ...], ...] = (
    ("term", "gloss"), ("gloss", "term"), ("term", "gloss", "definition"), ("gloss", "term", "definition"),
)  # fmt: skip
_MOST_GLOSS_WORDS, _MOST_DEFINITION_WORDS = 12, 120


class TermRow(NamedTuple):
    """`tokens` are the first and last of the row, and `term` those of its term. A heading may name the `language`."""

    document: int
    tokens: tuple[int, int]
    term: tuple[int, int]
    glosses: list[str]
    language: str | None
    definition: str


class _Cell(NamedTuple):
    start: int
    end: int
    text: str
    words: list[str]
    is_arabic: bool


def find_rows(tagged: Tagged) -> Iterator[TermRow]:
    tokens = tagged.tokens
    for number, document in enumerate(tagged.documents):
        if not _SIGN.search(text := blank_tags(document.text)):
            continue
        low, high = tokens.field_bounds[2 * number + 1 : 2 * number + 3].tolist()
        starts = tokens.starts[low:high]
        for roles, language, row in _rows(_cells(text)):
            term = row[roles.index("term")]
            first, end, opening, close = low + starts.searchsorted([term.start, term.end, row[0].start, row[-1].end])
            words = [at for at in range(first, end) if tokens.kinds[at] == ARABIC]
            # A bracket after the term is a remark on it.
            if "(" in term.text[1:]:
                words = [at for at in words if tokens.starts[at] < text.find("(", term.start + 1)] or words
            said = {
                role: [cell.text for own, cell in zip(roles, row, strict=True) if own == role] for role in _HEADINGS
            }
            parts = (part.strip() for gloss in said["gloss"] for part in _ALTERNATIVES.split(gloss))
            glosses = [part if "(" in part else part.rstrip(")") for part in parts if part]
            if words:
                span, definition = (int(opening), int(close) - 1), " ".join(said["definition"][:1])
                yield TermRow(number, span, (words[0], words[-1]), glosses, language, definition)


def _cells(text: str) -> list[_Cell]:
    """Without those that only number the rows."""
    cells = []
    for found in _CELL.finditer(text):
        words = _WORD.findall(fold(_MARKS.sub("", found[0])))
        if words and " ".join(words) not in _NUMBERING:
            cells.append(_Cell(*found.span(), " ".join(found[0].split()), words, bool(_HAS_ARABIC.search(found[0]))))
    return cells


def _rows(cells: Sequence[_Cell]) -> Iterator[tuple[Sequence[Role], str | None, Sequence[_Cell]]]:
    at = 0
    while at < len(cells):
        roles, language = _header(cells, at)
        if "term" in roles and {"gloss", "definition"} & {*roles}:
            at += len(roles)
            starts = _row_starts(cells, at, roles, patience=len(roles) if "gloss" in roles else 0)
        else:
            (roles, starts), language = _unheaded(cells, at), None
        yield from ((roles, language, cells[start : start + len(roles)]) for start in starts)
        at = starts[-1] + len(roles) if starts else at + 1


def _header(cells: Sequence[_Cell], at: int) -> tuple[Sequence[Role], str | None]:
    """The roles of the headings that stand together from a cell on, and the language that they name."""
    roles: list[Role] = []
    language = None
    for cell in cells[at : at + 8]:
        named = next(filter(None, map(language_named, cell.words[-2:])), None) if len(cell.words[-1]) > 2 else None
        own = {_ROLE_OF.get(word) for word in cell.words}
        if len(cell.words) > 3 or not (cell.words[0] in _ROLE_OF or (named and len(cell.words) < 3)):
            break
        role: Role = next((role for role in _HEADINGS if role in own), "gloss")
        # An English definition is no gloss, and no Arabic definition either.
        is_foreign = bool(named) and role == "definition"
        roles.append("other" if is_foreign else "gloss" if named else role)
        language = language or named
    if "term" not in roles and roles.count("gloss") == 1 and "definition" in roles:
        roles[roles.index("gloss")] = "term"
    return roles, language if roles.count("gloss") == 1 else None


def _unheaded(cells: Sequence[_Cell], at: int) -> tuple[Sequence[Role], list[int]]:
    """Two or more like rows. Under a title, either column may seem the first, so the better pairs decide."""
    if all(cell.is_arabic for cell in cells[at : at + 2]):
        return (), []
    found = [(roles, _row_starts(cells, at + late, roles, 0)) for late in (0, 1) for roles in _UNHEADED]

    def merit(table: tuple[Sequence[Role], list[int]]) -> float:
        (roles, starts), term = table, table[0].index("term")
        return sum(len(roles) + _agreement(cells[start + term], cells[start + 1 - term]) for start in starts)

    tables = [(roles, starts) for roles, starts in found if len(starts) > 1]
    return max(tables, key=merit, default=((), []))


def _agreement(term: _Cell, gloss: _Cell) -> float:
    """From -1 to 1: whether they are as long as each other, and have known translations in common."""
    english = [part for word in term.words for part in english_for(0, word.removeprefix("ال"))]
    size = len(gloss.text) if is_abbreviation(gloss.text) else sum(len(word) > 2 for word in gloss.words)
    is_known = any(word.startswith(part) for part in english for word in gloss.words)
    return is_known - min(abs(len(term.words) - size), 3) / 3


def _row_starts(cells: Sequence[_Cell], at: int, roles: Sequence[Role], patience: int) -> list[int]:
    """Where rows start, until more than `patience` cells in a row fit none. An empty cell leaves no line."""
    starts: list[int] = []
    missed = 0
    while missed <= patience and len(row := cells[at : at + len(roles)]) == len(roles):
        if all(map(_fits, row, roles)) and not _is_shifted(row, roles):
            starts.append(at)
            at, missed = at + len(roles), 0
        else:
            at, missed = at + 1, missed + 1
    return starts


def _is_shifted(row: Sequence[_Cell], roles: Sequence[Role]) -> bool:
    """Whether the definition looks like another row's term."""
    definition = row[roles.index("definition")] if "definition" in roles else None
    is_short = definition and len(definition.words) <= min(3, len(row[roles.index("term")].words))
    return bool(definition and is_short and not definition.text.endswith("."))


def _fits(cell: _Cell, role: Role) -> bool:
    if "{" in cell.text or "}" in cell.text:  # A wiki's templates have bars too.
        return False
    if role == "term":
        is_short = len(cell.words) <= MAX_TERM_TOKENS and cell.text[-1] not in ".؟!،:"
        head, *rest = (word.removeprefix("ال") for word in cell.words)
        is_numbered = any(map(str.isdigit, cell.text)) or not NUMERALS.isdisjoint(rest[:1])
        return cell.is_arabic and is_short and not (head in SECTIONS and is_numbered)
    if role == "gloss":
        return not cell.is_arabic and len(cell.words) <= _MOST_GLOSS_WORDS and not re.search("://|@|www", cell.text)
    return role == "other" or (cell.is_arabic and len(cell.words) <= _MOST_DEFINITION_WORDS)
