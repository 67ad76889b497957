"""The words that a brief quotes from an article: its headline, its lead, and the sentence that a query matched."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mustalah.results import Span
from mustalah.search.snippets import PassageFinder
from mustalah.text.documents import Document
from mustalah.text.letters import fold
from mustalah.text.markup import PARAGRAPH_SEPARATOR, blank_tags, markup_spans
from mustalah.text.tokens import SENTENCE_START, tokenize

_HEADLINE_CHARACTERS, _LEAD_CHARACTERS = 160, 340
# A first sentence that is shorter takes the second with it.
_SHORT_LEAD = 140
# A shorter line at the top is a subheading, a caption or a credit.
_LEAST_SENTENCE_WORDS = 6
_LINES_ABOVE_LEAD = 4
_READ_CHARACTERS = 6_000
_SPACES, _WORD = re.compile(r"\s+"), re.compile(r"\w+")
_SPACE_BEFORE_STOP = re.compile(r" (?=[.،؛:؟!](?: |$))")
_OPENING_SIGNS = " -–—:|،.*•"
_ENDS_A_STATEMENT = re.compile(r"(?<!\.)\.[\"'»”)\s]*$")
_HASHTAG_SIGNS = re.compile("#(?=[\u0621-\u064a]|$)|(?<=[\u0621-\u064a])_(?=[\u0621-\u064a])")
# An outlet and a city, where the analysis left them in the body.
_DATELINE = re.compile(r"^\w+(?: \w+)? ?[-–] ?\w+(?: \w+)? ?: ")
_CLAUSE_END = re.compile("[،؛,;] ")


def find_headline(document: Document, lead: str) -> str:
    """The title, or else the start of the lead."""
    title = _on_one_line(_without_markup(document.title[:_READ_CHARACTERS])).strip()
    return _shorten(title or lead, _HEADLINE_CHARACTERS) or document.id


def find_lead(document: Document, boilerplate: Sequence[Span]) -> str:
    """The body's first sentence, and the second if both are short."""
    title, sentences = title_words(document.title), list(_sentences(document.text[:_READ_CHARACTERS], boilerplate))
    full = [text for text in sentences if len(text.split()) >= _LEAST_SENTENCE_WORDS and title_words(text) != title]
    # A line with no full stop is a subheading, or a teaser that breaks off, unless the next is no better.
    start = next((place for place, text in enumerate(full[:_LINES_ABOVE_LEAD]) if _ENDS_A_STATEMENT.search(text)), 0)
    first, second = [*(full[start:] or sentences), "", ""][:2]
    if len(first) < _SHORT_LEAD and _ENDS_A_STATEMENT.search(first) and len(first) + len(second) < _LEAD_CHARACTERS:
        first = f"{first} {second}".strip()
    return _shorten(_DATELINE.sub("", first), _LEAD_CHARACTERS)


def find_match(document: Document, spans: Sequence[tuple[int, int, int]]) -> tuple[str, list[Span]]:
    """The sentence that shows a query's words best, and where they stand in it. A cut is marked."""
    passage = PassageFinder(document).find(spans)
    in_title = (passage.title_matches and not passage.matches) or passage.snippet not in document.text
    field, matches = (document.title, passage.title_matches) if in_title else (document.text, passage.matches)
    places = (found.span() for found in re.finditer(re.escape(passage.snippet), field))
    start, end = next(((a, b) for a, b in places if not matches or any(a <= at < b for at, _ in matches)), (0, 0))
    bounds = [start, *(offset for span in matches if start <= span[0] and span[1] <= end for offset in span), end]
    before, after = field[max(start - 20, 0) : start].rstrip(" "), field[end : end + 20].lstrip(" ")
    text, shown = "… " if before[-1:].isalnum() or before.endswith("،") else "", []
    plain = _without_markup(field[start:end])
    for place, (first, last) in enumerate(pairwise(bounds)):
        piece = _on_one_line(plain[first - start : last - start])
        piece = piece if place else piece.lstrip(_OPENING_SIGNS)
        shown += [(len(text), len(text) + len(piece))] if place % 2 else []
        text += piece
    is_cut = (after[:1].isalnum() or after.startswith("،")) and not text.endswith(tuple(".!?؟…"))
    return text.rstrip("، ") + "…" if is_cut else text, shown


def title_words(title: str) -> set[str]:
    """For telling whether two headlines say the same."""
    return set(_WORD.findall(fold(title[:_READ_CHARACTERS])))


def _sentences(text: str, boilerplate: Sequence[Span]) -> Iterator[str]:
    """The sentences of the body."""
    for start, end in boilerplate:
        text = text[:start] + PARAGRAPH_SEPARATOR * len(text[start:end]) + text[end:]
    text = _without_markup(text)
    tokens = tokenize([Document(text)])
    for start, end in pairwise([*tokens.starts[tokens.flags & SENTENCE_START > 0].tolist(), len(text)]):
        if _WORD.search(sentence := _on_one_line(text[start:end]).lstrip(_OPENING_SIGNS).strip()):
            yield sentence


def _without_markup(text: str) -> str:
    """With what is left out as zero-width spaces, so that offsets hold."""
    blanked = blank_tags(text)
    for start, end in markup_spans(text):
        if blanked[start:end].strip():
            blanked = blanked[:start] + "\u200b" * (end - start) + blanked[end:]
    return blanked


def _on_one_line(text: str) -> str:
    """Hashtags become the words that they are."""
    text = _HASHTAG_SIGNS.sub(lambda sign: " " * (sign[0] == "_"), text.replace("\u200b", ""))
    return _SPACE_BEFORE_STOP.sub("", _SPACES.sub(" ", text))


def _shorten(text: str, limit: int) -> str:
    """Cut at the end of a clause, or else of a word."""
    if len(text) <= limit:
        return text
    clauses = [found.start() for found in _CLAUSE_END.finditer(text, limit // 2, limit)]
    return f"{text[: clauses[-1]] if clauses else text[:limit].rpartition(' ')[0] or text[:limit]}…"
