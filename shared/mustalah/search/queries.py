"""The query language of watchlists: `ترامب AND (الصين OR "القطاع الخاص") NOT topic:sport`."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple, NoReturn

from msgspec import Struct

from mustalah.candidates.patterns import MAX_WORDS
from mustalah.errors import InputError
from mustalah.text.tokens import clean_words

MAX_CHARACTERS, MAX_CONDITIONS, MAX_DEPTH, MAX_VALUE_CHARACTERS = 4_000, 200, 16, 200

Field = Literal["term", "topic", "source"]

_FIELDS: dict[str, Field] = {"term": "term", "topic": "topic", "source": "source", "موضوع": "topic", "مصدر": "source"}
_OPERATORS = {"and": "AND", "or": "OR", "not": "NOT", "و": "AND", "أو": "OR", "او": "OR", "ليس": "NOT"}
_QUOTES = '"«»“”„'
# Editors put direction marks around the Latin words of an Arabic line.
_GAPS = r"\s\u200b\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069\ufeff"
_TOKEN = re.compile(
    rf"""(?P<bracket>[()])
    | (?=[^{_GAPS}]) (?:(?P<field>[^{_GAPS}():{_QUOTES}]+):[{_GAPS}]*)?
      (?: [{_QUOTES}](?P<quoted>[^{_QUOTES}]*)(?P<closed>[{_QUOTES}])? | (?P<word>[^{_GAPS}(){_QUOTES}]*) )""",
    re.VERBOSE,
)
# What means something in other search boxes must not pass for part of a word.
_UNSUPPORTED_SYNTAX = (
    (re.compile("[*?~؟]"), "there are no wildcards: a term matches its written forms as it is"),
    (re.compile("^[-!]"), "write NOT before what is to be left out"),
    (re.compile("[|,،;؛]"), "write OR between alternatives"),
    (re.compile(r"^\+|^&+$|&&"), "write AND between what must occur together"),
    (re.compile(r"[\[\]{}]"), "brackets are round: ( )"),
    (re.compile("^['‘’]|['‘’]$"), 'quotes are double: " " or « »'),
)
_EXCERPT = 30


class Condition(Struct, frozen=True, cache_hash=True):
    field: Field
    text: str

    def __str__(self) -> str:
        return self.text if self.field == "term" else f"{self.field}:{self.text}"


class Not(Struct, frozen=True):
    part: "Query"


class And(Struct, frozen=True):
    parts: tuple["Query", ...]


class Or(Struct, frozen=True):
    parts: tuple["Query", ...]


Query = Condition | Not | And | Or


class QueryError(InputError):
    """A malformed query. `offset` is the place of the fault, in code points from 0."""

    code = "invalid_query"
    offset = 0


def parse(text: str) -> Query:
    """Parse a query. NOT binds tightest, then AND, which also joins parts that stand side by side, then OR."""
    return _Parser(text).parse()


def evaluate(query: Query, holds: Mapping[Condition, int]) -> int:
    """Which documents match, given which meet each condition. A set of documents is the bits of a number.

    The answer is negative where it also takes in every document that meets no condition.
    """
    if isinstance(query, Condition):
        return holds.get(query, 0)
    if isinstance(query, Not):
        return ~evaluate(query.part, holds)
    if isinstance(query, And):
        every = -1
        for part in query.parts:
            if not (every := every & evaluate(part, holds)):
                break
        return every
    some = 0
    for part in query.parts:
        some |= evaluate(part, holds)
    return some


def conditions(query: Query, negated: bool = False) -> Iterator[tuple[Condition, bool]]:
    """Each condition, and whether it counts against a document."""
    if isinstance(query, Condition):
        yield query, negated
    elif isinstance(query, Not):
        yield from conditions(query.part, not negated)
    else:
        for part in query.parts:
            yield from conditions(part, negated)


class _QueryToken(NamedTuple):
    start: int
    value: Condition | str  # A bracket, an operator, or nothing at the end.


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        if len(text) > MAX_CHARACTERS:
            self._fail(MAX_CHARACTERS, f"a query has at most {MAX_CHARACTERS:,} characters")
        self._tokens = [*self._read(), _QueryToken(len(text), "")]
        self._next = 0

    def parse(self) -> Query:
        query = self._any_of(0)
        if self._tokens[self._next].value:
            self._fail(self._tokens[self._next].start, "this bracket closes none")
        return query

    def _any_of(self, depth: int) -> Query:
        parts = [self._all_of(depth)]
        while self._take("OR"):
            parts.append(self._all_of(depth))
        return Or(tuple(parts)) if parts[1:] else parts[0]

    def _all_of(self, depth: int) -> Query:
        parts = [self._operand(depth)]
        while self._take("AND") or self._tokens[self._next].value not in ("OR", ")", ""):
            parts.append(self._operand(depth))
        return And(tuple(parts)) if parts[1:] else parts[0]

    def _operand(self, depth: int) -> Query:
        start, value = self._tokens[self._next]
        if value in ("AND", "OR", ")", ""):
            after = f" after {self._tokens[self._next - 1].value}" if self._next else ""
            self._fail(start, f"a term is missing{after or (f' before {value}' if value else '')}")
        self._next += 1
        if isinstance(value, Condition):
            return value
        if depth == MAX_DEPTH:
            self._fail(start, f"brackets and NOT go at most {MAX_DEPTH} deep")
        if value == "NOT":
            return Not(self._operand(depth + 1))
        inner = self._any_of(depth + 1)
        if not self._take(")"):
            self._fail(start, "this bracket is never closed")
        return inner

    def _take(self, value: str) -> bool:
        found = self._tokens[self._next].value == value
        self._next += found
        return found

    def _read(self) -> Iterator[_QueryToken]:
        count = 0
        for found in _TOKEN.finditer(self._text):
            if sign := found["bracket"] or _OPERATORS.get(found[0].lower()):
                yield _QueryToken(found.start(), sign)
                continue
            if (count := count + 1) > MAX_CONDITIONS:
                self._fail(found.start(), f"a query has at most {MAX_CONDITIONS} terms, topics and sources")
            yield _QueryToken(found.start(), self._condition(found))

    def _condition(self, found: re.Match[str]) -> Condition:
        field = _FIELDS.get((found["field"] or "term").lower())
        if field is None:
            self._fail(found.start(), "the fields are topic: and source:, and a term with a colon goes in quotes")
        part = "word" if found["quoted"] is None else "quoted"
        start, text = found.start(part), " ".join(found[part].split())
        if part == "quoted" and not found["closed"]:
            self._fail(start - 1, "this quote is never closed")
        if not text:
            self._fail(start, f"a {field} is missing" + " (each takes its own prefix)" * bool(found["field"]))
        if len(text) > MAX_VALUE_CHARACTERS:
            self._fail(start, f"a {field} has at most {MAX_VALUE_CHARACTERS} characters")
        for syntax, advice in _UNSUPPORTED_SYNTAX if part == "word" else ():
            if sign := syntax.search(text):
                self._fail(start + sign.start(), advice)
        if field == "term":
            self._check_term(start, text)
        return Condition(field, text)

    def _check_term(self, start: int, text: str) -> None:
        words = clean_words(text)
        if not any(letter.isalpha() for word in words for letter in word):
            self._fail(start, 'a number or a sign is no term alone: quote it with its word, as in "رؤية 2030"')
        if len(words) > MAX_WORDS:
            self._fail(start, f"a term has at most {MAX_WORDS} words: join shorter ones with AND")

    def _fail(self, offset: int, fault: str) -> NoReturn:
        before, after = self._text[max(0, offset - _EXCERPT) : offset], self._text[offset : offset + _EXCERPT]
        excerpt = f": {before}▸{after}" if self._text.strip() else ""
        error = QueryError(f"query, at character {offset + 1}: {fault}{excerpt}")
        error.offset = offset
        raise error
