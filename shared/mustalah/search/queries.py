"""The query language: `ترامب AND (الصين OR "القطاع الخاص") NOT topic:sport`."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, NoReturn

from msgspec import Struct
from msgspec.structs import replace

from mustalah.errors import InputError
from mustalah.store.postings import MAX_DISTANCE
from mustalah.text.tokens import clean_words

MAX_CHARACTERS, MAX_CONDITIONS, MAX_DEPTH, MAX_VALUE_CHARACTERS = 4_000, 200, 16, 1_000
LEAST_PREFIX = 2

Field = Literal["term", "title", "person", "organisation", "place", "topic", "source"]
LABEL_FIELDS = ("topic", "source")

_FIELD_NAMES: dict[Field, str] = {
    "term": "term",
    "title": "title عنوان",
    "person": "person شخص",
    "organisation": "organisation organization منظمة",
    "place": "place مكان",
    "topic": "topic موضوع",
    "source": "source مصدر",
}
_FIELDS = {name: field for field, names in _FIELD_NAMES.items() for name in names.split()}
_NEAR = re.compile(r"(?:near|قرب)/(\d+)", re.IGNORECASE)
_OTHER_OPERATOR = re.compile(
    r"(?i:(?:o?near|within|pre|adj|next|around|atleast|w|قرب)/.*|(?:n|before|after)?/\d+|near\d+)"
    r"|O?NEAR|XOR|ADJ\d*|WITHIN|AROUND|SENTENCE|PARAGRAPH|NOTIN|ANDNOT|.*\^\d.*"
)
_OPERATORS = {"and": "AND", "or": "OR", "not": "NOT", "و": "AND", "أو": "OR", "او": "OR", "ليس": "NOT"}
_QUOTES = '"«»“”„'
# Editors put direction marks around the Latin words of an Arabic line.
_GAPS = r"\s\u200b\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069\ufeff"
_TOKEN = re.compile(
    rf"""(?P<bracket>[()])
    | (?=[^{_GAPS}]) (?:(?P<field>[^{_GAPS}():{_QUOTES}]+):[{_GAPS}]*)? (?P<inflected>~)?
      (?: [{_QUOTES}](?P<quoted>[^{_QUOTES}]*)(?P<closed>[{_QUOTES}])? | (?P<word>[^{_GAPS}(){_QUOTES}]*) )""",
    re.VERBOSE,
)
# What means something in other search boxes must not pass for part of a word.
_UNSUPPORTED_SYNTAX = (
    (re.compile(r"[?؟]|\*(?!$)|^\*"), "the only wildcard is * at the end of a word", "wildcard"),
    (re.compile("~"), "~ goes before a word, for its inflections; for words close together, write NEAR/5", "tilde"),
    (re.compile("^[-!]"), "write NOT before what is to be left out", "not"),
    (re.compile("[|,،;؛]"), "write OR between alternatives", "or"),
    (re.compile(r"^\+|^&+$|&&"), "write AND between what must occur together", "and"),
    (re.compile(r"[\[\]{}]"), "brackets are round: ( )", "signs"),
    (re.compile("^['‘’]|['‘’]$"), 'quotes are double: " " or « »', "signs"),
)
_EXCERPT = 30


class Condition(Struct, frozen=True, cache_hash=True):
    """`is_inflected` asks for all the inflections of its words."""

    field: Field
    text: str
    is_inflected: bool = False

    def __str__(self) -> str:
        return ("" if self.field == "term" else f"{self.field}:") + "~" * self.is_inflected + self.text


class Near(Struct, frozen=True):
    """One of the `left` and one of the `right`, in either order, with at most `distance` words between them."""

    left: tuple[Condition, ...]
    right: tuple[Condition, ...]
    distance: int


class Not(Struct, frozen=True):
    part: "Query"


class And(Struct, frozen=True):
    parts: tuple["Query", ...]


class Or(Struct, frozen=True):
    parts: tuple["Query", ...]


Query = Condition | Near | Not | And | Or


class QueryError(InputError):
    """A malformed query. `offset` is the place of the fault, in code points from 0. Its facts name a `kind`."""

    code = "invalid_query"
    offset = 0


def parse(text: str) -> Query:
    """Parse a query. NEAR binds tightest, then NOT, then AND, which also joins parts side by side, then OR."""
    return _Parser(text).parse()


def keep_readable(text: str) -> str:
    """A saved query, with quotes around each word that was a term when it was saved, and is now a wrong operator."""

    def quoted(found: re.Match[str]) -> str:
        word = found["word"] or ""
        return f'{found[0].removesuffix(word)}"{word}"' if _OTHER_OPERATOR.fullmatch(word) else found[0]

    if (plain := _TOKEN.sub(quoted, text)) != text:
        try:
            parse(text)
        except QueryError:
            return plain
    return text


def conditions(query: Query, negated: bool = False) -> Iterator[tuple[Condition, bool]]:
    """Each condition, and whether it counts against a document."""
    if isinstance(query, Condition):
        yield query, negated
    elif isinstance(query, Near):
        yield from ((side, negated) for side in (*query.left, *query.right))
    elif isinstance(query, Not):
        yield from conditions(query.part, not negated)
    else:
        for part in query.parts:
            yield from conditions(part, negated)


class _QueryToken(NamedTuple):
    start: int
    value: Condition | str  # A bracket, an operator, or nothing at the end.
    distance: int = 0  # Of NEAR.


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
            self._fail(self._tokens[self._next].start, "this bracket closes none", "unclosed")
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
        if self._tokens[self._next].value == "NOT":
            self._deepen(depth)
            return Not(self._operand(depth + 1))
        left, pairs = self._term_or_group(depth), []
        while (operator := self._tokens[self._next]).value == "NEAR":
            self._next += 1
            right = self._term_or_group(depth)
            pairs.append(Near(self._side(left, operator), self._side(right, operator), operator.distance))
            left = right
        return And(tuple(pairs)) if pairs[1:] else pairs[0] if pairs else left

    def _term_or_group(self, depth: int) -> Query:
        start, value, _ = self._tokens[self._next]
        if isinstance(value, Condition):
            self._next += 1
            return value
        if value != "(":
            after = f" after {self._tokens[self._next - 1].value}" if self._next else ""
            self._fail(start, f"a term is missing{after or (f' before {value}' if value else '')}", "missing")
        self._deepen(depth)
        inner = self._any_of(depth + 1)
        if not self._take(")"):
            self._fail(start, "this bracket is never closed", "unclosed")
        return inner

    def _side(self, query: Query, operator: _QueryToken) -> tuple[Condition, ...]:
        if isinstance(query, Or):
            return tuple(one for part in query.parts for one in self._side(part, operator))
        if not isinstance(query, Condition) or query.field in LABEL_FIELDS:
            self._fail(operator.start, "each side of NEAR is a term, or terms with OR between them", "near")
        return (query,)

    def _deepen(self, depth: int) -> None:
        if depth == MAX_DEPTH:
            self._fail(self._tokens[self._next].start, f"brackets and NOT go at most {MAX_DEPTH} deep")
        self._next += 1

    def _take(self, value: str) -> bool:
        found = self._tokens[self._next].value == value
        self._next += found
        return found

    def _read(self) -> Iterator[_QueryToken]:
        # What stands before each open bracket, as in title:(a OR b), holds for the terms inside it.
        count, outer = 0, [Condition("term", "")]
        following = outer[0]
        for found in _TOKEN.finditer(self._text):
            if sign := found["bracket"] or _OPERATORS.get(found[0].lower()):
                outer = [*outer, following] if sign == "(" else outer[:-1] or outer if sign == ")" else outer
                following = outer[-1]
                yield _QueryToken(found.start(), sign)
            elif near := _NEAR.fullmatch(found[0]):
                if int(near[1]) > MAX_DISTANCE:
                    self._fail(found.start(), f"NEAR allows at most {MAX_DISTANCE} words between its sides", "near")
                yield _QueryToken(found.start(), "NEAR", int(near[1]))
            elif found["word"] == "" and self._text.startswith("(", found.end()):
                following = self._qualifiers(found, outer[-1])
            elif (count := count + 1) > MAX_CONDITIONS:
                self._fail(found.start(), f"a query has at most {MAX_CONDITIONS} terms, topics and sources")
            else:
                yield _QueryToken(found.start(), self._condition(found, self._qualifiers(found, outer[-1])))

    def _qualifiers(self, found: re.Match[str], outer: Condition) -> Condition:
        field = _FIELDS.get(found["field"].lower()) if found["field"] else outer.field
        if field is None:
            fields = ":, ".join([*_FIELD_NAMES][1:])
            self._fail(found.start(), f"the fields are {fields}:, and a term with a colon goes in quotes", "field")
        if outer.field not in ("term", field):
            self._fail(found.start(), f"a term has one field, and this one is inside {outer.field}:( )")
        if found["inflected"] and field in LABEL_FIELDS:
            self._fail(found.start("inflected"), f"a {field} has no inflections")
        return Condition(field, "", outer.is_inflected or bool(found["inflected"]))

    def _condition(self, found: re.Match[str], blank: Condition) -> Condition:
        part, kind = (
            "word" if found["quoted"] is None else "quoted",
            blank.field if blank.field in LABEL_FIELDS else "term",
        )
        start, text = found.start(part), " ".join(found[part].split())
        if part == "quoted" and not found["closed"]:
            self._fail(start - 1, "this quote is never closed", "unclosed")
        if part == "quoted" and re.match(r"~\d*(?![^\s()])", self._text[found.end() :]):
            self._fail(found.end(), "for words close together, write NEAR/5 between them", "tilde")
        if not text:
            self._fail(start, f"a {kind} is missing", "missing")
        if len(text) > MAX_VALUE_CHARACTERS:
            self._fail(start, f"a {kind} has at most {MAX_VALUE_CHARACTERS:,} characters")
        for syntax, advice, fault in _UNSUPPORTED_SYNTAX if part == "word" else ():
            if sign := syntax.search(text):
                self._fail(start + sign.start(), advice, fault)
        if kind == "term":
            self._check_term(start, text, is_quoted=part == "quoted")
        elif part == "word" and text.endswith("*"):
            self._fail(start + len(text) - 1, f"a {kind} is named in full")
        return replace(blank, text=text)

    def _check_term(self, start: int, text: str, is_quoted: bool) -> None:
        if not is_quoted and _OTHER_OPERATOR.fullmatch(text):
            self._fail(
                start, "the operators are AND, OR, NOT and NEAR/5; to find this word, put it in quotes", "operator"
            )
        if not (words := clean_words(text)):
            self._fail(start, "a term needs a word or a number", "missing")
        if not is_quoted and text.endswith("*") and len(words[-1].removeprefix("ال")) < LEAST_PREFIX:
            self._fail(start, f"* needs at least {LEAST_PREFIX} letters before it, besides the article", "wildcard")

    def _fail(self, offset: int, fault: str, kind: str = "other") -> NoReturn:
        before, after = self._text[max(0, offset - _EXCERPT) : offset], self._text[offset : offset + _EXCERPT]
        excerpt = f": {before}▸{after}" if self._text.strip() else ""
        error = QueryError(f"query, at character {offset + 1}: {fault}{excerpt}", kind=kind)
        error.offset = offset
        raise error
