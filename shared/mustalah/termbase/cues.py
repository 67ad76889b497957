"""The places where a text may gloss or define a term, and the runs of words that the term may be."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from mustalah.columns import Array, Bools
from mustalah.lexicon.english import NOT_TERMS
from mustalah.lexicon.word_classes import (
    COPULAS,
    DEFINING_VERBS,
    EXPLAINING_CLASSES,
    NUMERALS,
    QUALIFIERS,
    SECTIONS,
    TERM_LABELS,
)
from mustalah.tagging.protocol import ADJ, NOUN, NUM, PROPN, VERB, Tagged, X
from mustalah.termbase.screening import are_under_heading
from mustalah.termbase.words import BatchWords, are_among
from mustalah.text.letters import ARABIC, DIGIT, LATIN, PUNCTUATION, to_letters
from mustalah.text.tokens import GLUED, LINE_START, SENTENCE_START

CueKind = Literal["gloss", "definition"]

MAX_TERM_TOKENS, _MAX_GLOSS_TOKENS = 9, 12
# How many Arabic words may stand between a term and its cue, and how many tokens of any kind.
_GAP_WORDS, _GAP_TOKENS = 3, 18
# The tagger takes some rare nouns for verbs.
_NOMINAL = (NOUN, PROPN, X, ADJ, NUM, VERB)
_INSIDE_GLOSS, _INSIDE_TERM = frozenset("-‐‑'’./&+"), frozenset('-"«»“”')
_CUE_WORDS = {prefix + word: name for word, name in (COPULAS | DEFINING_VERBS).items() for prefix in ("", "و", "ف")} | {
    ":": ":"
}
_CUE_SET, _PLAIN_SET = frozenset(_CUE_WORDS), frozenset(word for word, name in _CUE_WORDS.items() if name == "meant")
_AS = frozenset(start + end for start in ("بانه", "عليانه") for end in ("", "ا", "م", "ما"))
_CITATION = re.compile(r" et al\b|[a-z] [,،] (?:19|20)\d\d [);]")
# After these, يقصد denies or asks.
_NOT_STATING = frozenset(["لا", "ولا", "لم", "ولم", "يكن", "وما", "فما", "ماذا"])
_BETWEEN_GLOSSES = frozenset("-–—,،;؛:(")


class Cue(NamedTuple):
    """The tokens from `first` to `last` in a field that has those from `low` up to `high`.

    `name` is the sort of cue, and `terms` lists the first and last token of each run that may be its term. `glosses`
    lists those of the foreign term, and of its abbreviation if it has one.
    """

    kind: CueKind
    name: str
    first: int
    last: int
    low: int
    high: int
    terms: list[tuple[int, int]]
    glosses: Sequence[tuple[int, int]] = ()
    is_under_heading: bool = False


def cue_places(tagged: Tagged) -> tuple[Array, Bools]:
    """The tokens at which a cue may start, and which of them are plain: foreign words at a bracket, and يقصد."""
    tokens = tagged.tokens
    is_foreign = np.append(tokens.kinds == LATIN, False)
    places = np.flatnonzero(is_foreign[:-1] | are_among(tokens, _CUE_SET))
    earlier, later = np.maximum(places - 1, 0), np.minimum(places + 1, len(tokens) - 1)
    before, after = (tokens.letters[tokens.letter_bounds[at]] for at in (earlier, later))
    is_joined = np.isin(before, to_letters("-./&'’")) & (tokens.flags[places] & GLUED > 0) & is_foreign[places - 2]
    continues = (is_foreign[places - 1] | is_joined) & (tokens.flags[places] & LINE_START == 0)
    is_in_word = (tokens.kinds[later] == ARABIC) & (tokens.flags[later] & GLUED > 0)
    is_in_word |= (tokens.kinds[earlier] == ARABIC) & (tokens.flags[places] & GLUED > 0)
    is_plain = np.where(
        is_foreign[places],
        np.isin(before, to_letters("([")) | (after == ord("(")),
        are_among(tokens, _PLAIN_SET)[places],
    )
    kept = ~(is_foreign[places] & (continues | is_in_word))
    return places[kept], is_plain[kept]


def find_cues(text: BatchWords, places: Array) -> Iterator[Cue]:
    """Runs of foreign words, and the words and colons that may start a definition, at some of `cue_places`."""
    tagged, reached = text.batch.tagged, -1
    bounds, fields = tagged.tokens.field_bounds, tagged.tokens.field_bounds.searchsorted(places, "right")
    text.list_phrases(places - _GAP_TOKENS - MAX_TERM_TOKENS, places + _MAX_GLOSS_TOKENS + 5)
    columns = places, bounds[fields - 1], bounds[fields], are_under_heading(tagged, places)
    for first, low, high, is_under_heading in zip(*(column.tolist() for column in columns), strict=True):
        if first > reached and (
            cue := (_gloss_cue if text.kinds[first] == LATIN else _definition_cue)(text, first, low, high)
        ):
            reached = cue.last
            if cue.terms:
                yield cue._replace(is_under_heading=is_under_heading)


def _gloss_cue(text: BatchWords, first: int, low: int, high: int) -> Cue:
    """A full form and its abbreviation are one cue: `Return on Equity (ROE)`."""
    last = _run_end(text, first, high)
    first -= first > low and text.kinds[first - 1] == DIGIT and text.flags[first] & GLUED > 0
    glosses = [(first, last)]
    is_paired = last + 2 < high and text.words[last + 1] in _BETWEEN_GLOSSES and text.kinds[last + 2] == LATIN
    if is_paired and not text.flags[last + 2] & LINE_START:
        other = last + 2, _run_end(text, last + 2, high)
        full, short = sorted([(first, last), other], key=lambda run: not _is_abbreviation(text, *run))[::-1]
        if _is_abbreviation(text, *short) and not _is_abbreviation(text, *full):
            is_closed = text.words[last + 1] == "(" and text.words[other[1] + 1 : min(high, other[1] + 2)] == [")"]
            glosses, last = [full, short], other[1] + is_closed
    cue = Cue("gloss", "", first, last, low, high, [], glosses)
    is_term = glosses[0][1] - glosses[0][0] < _MAX_GLOSS_TOKENS and sum(map(len, text.words[first : last + 1])) > 1
    if (
        is_term
        and text.spelling(first) not in NOT_TERMS
        and not _CITATION.search(" ".join(text.words[first : min(high, last + 4)]))
    ):
        cue.terms.extend([*_before(text, cue), *_after(text, cue, 1)])
    return cue


def _is_abbreviation(text: BatchWords, first: int, last: int) -> bool:
    return first == last and is_abbreviation(text.spelling(first))


def is_abbreviation(gloss: str) -> bool:
    return " " not in gloss and 2 * sum(map(str.isupper, gloss)) > len(gloss)


def _run_end(text: BatchWords, last: int, high: int) -> int:
    while last + 1 < high and not text.flags[last + 1] & LINE_START:
        step = 1 + (text.words[last + 1] in _INSIDE_GLOSS and last + 2 < high)
        if text.kinds[last + step] not in (LATIN, DIGIT) or text.flags[last + step] & LINE_START:
            break
        if text.words[last + 1] in (".", "-") and not text.flags[last + 2] & GLUED:
            break
        last += step
    return last


def _definition_cue(text: BatchWords, first: int, low: int, high: int) -> Cue | None:
    """Cues that follow each other are one: `: هو عبارة عن`."""
    last, names = first, [_CUE_WORDS[text.words[first]]]
    while last + 1 < high and text.words[last + 1] in _CUE_WORDS and last - first < 3:
        last += 1
        names.append(_CUE_WORDS[text.words[last]])
    # In تعني عبارة «…», the second word is no cue, and the term follows it.
    if names[-2:] == ["means", "consists"] and text.words[last + 1 : last + 2] != ["عن"]:
        last, names = last - 1, names[:-1]
    name = next((name for name in reversed(names) if name in DEFINING_VERBS.values()), names[-1])
    if last + 3 >= high or (name == "is" and text.tags[last + 1] == VERB) or text.kinds[last + 1] == LATIN:
        return None
    cue = Cue("definition", name, first, last, low, high, [])
    if name == "meant" and first > low and text.words[first - 1] in _NOT_STATING:
        return None
    # Without بأنه, يعرف is to know or to be called.
    reach = range(last + 1, min(high, last + _GAP_TOKENS))
    if names == ["defined"] and not any(text.words[at] == ":" or introduces_definition(text, at, high) for at in reach):
        return None
    cue.terms.extend(_before(text, cue))
    if name == ":":  # Only after a heading or the head of a list's item.
        cue.terms[:] = [term for term in cue.terms if opens_sentence(text, term[0], low)]
    elif name == "meant":  # Without ب, يقصد is to head for a place.
        marked = next((at for at in range(last + 1, min(high, last + 5)) if text.words[at].startswith("ب")), high)
        cue.terms.extend(term for term in _after(text, cue, _GAP_WORDS) if term[0] >= marked)
    elif name == "defined" or (name == "means" and text.stem(last + 1) in {*TERM_LABELS, *'"«“'}):
        cue.terms.extend(_after(text, cue, _GAP_WORDS))
    if last + 1 < high and text.stem(last + 1) in EXPLAINING_CLASSES["labels"]:  # يقصد بالكلمات الآتية
        return None
    cue.terms[:] = [term for term in cue.terms if _may_be_defined(text, cue, *term)]
    return cue


def _may_be_defined(text: BatchWords, cue: Cue, first: int, last: int) -> bool:
    """المادة الثالثة only numbers a part of the text, and in يقصد بلفظ الحيوان the term is the last word."""
    numbered = (at for at in range(max(cue.low, first - 1), min(first + 1, last)) if text.stem(at) in SECTIONS)
    if any(text.kinds[at + 1] == DIGIT or text.stem(at + 1) in NUMERALS for at in numbered):
        return False
    return not (first == cue.last + 1 and text.stem(first) in TERM_LABELS)


def introduces_definition(text: BatchWords, token: int, high: int) -> int:
    """How many tokens from here on say بأنه or على أنها, or else 0."""
    size = 1 + (token < high and text.words[token] == "علي")
    return size * (token + size <= high and "".join(text.words[token : token + size]) in _AS)


def opens_sentence(text: BatchWords, token: int, low: int) -> bool:
    """Whether only a bullet, a number or a quotation mark comes before a token, in its sentence or after a colon."""
    for at in range(token, max(low, token - 4) - 1, -1):
        if at < token and text.kinds[at] == ARABIC and len(text.words[at]) > 1:
            return False
        if at == low or text.flags[at] & SENTENCE_START or text.words[at - 1] in (":", "؛"):
            return True
    return False


def _before(text: BatchWords, cue: Cue) -> Iterator[tuple[int, int]]:
    words = depth = 0
    for last in range(cue.first - 1, max(cue.low, cue.first - _GAP_TOKENS) - 1, -1):
        # A heading or a line's head may have its definition or gloss on the next line.
        if text.flags[last + 1] & SENTENCE_START and (words or text.words[last] in ".!؟"):
            return
        if cue.kind == "gloss" and words and text.kinds[last] == LATIN and text.words[last + 1] == ")":
            return  # The words before that are another gloss's.
        depth = max(0, depth + (text.words[last] == ")") - (text.words[last] == "("))
        if text.kinds[last] in (ARABIC, DIGIT) and text.tags[last] in _NOMINAL:
            for first in range(last, max(cue.low, last - MAX_TERM_TOKENS + 1) - 1, -1):
                if not _may_be_inside(text, first):
                    break
                if text.kinds[first] == ARABIC and text.tags[first] in _NOMINAL and text.words[first] not in QUALIFIERS:
                    yield first, last
                if text.flags[first] & SENTENCE_START:
                    break
        if (words := words + (text.kinds[last] == ARABIC and not depth)) > _GAP_WORDS:
            return


def _after(text: BatchWords, cue: Cue, reach: int) -> Iterator[tuple[int, int]]:
    """A gloss's term comes after it only behind a bracket, a colon or a dash, or in a line that the gloss opens."""
    is_free = cue.kind != "gloss" or text.flags[cue.first] & LINE_START
    for first in range(cue.last + 1, min(cue.high, cue.last + 5)):
        if text.flags[first] & LINE_START or text.words[first] == ".":
            return
        if text.kinds[first] != ARABIC:
            continue
        if not is_free and {*text.words[cue.last + 1 : first]}.isdisjoint("([:-–="):
            return
        if text.tags[first] in _NOMINAL:
            for last in range(first, min(cue.high, first + MAX_TERM_TOKENS)):
                if not _may_be_inside(text, last) or text.flags[last] & SENTENCE_START * (last > first):
                    break
                if text.kinds[last] != PUNCTUATION and text.tags[last] in _NOMINAL:
                    yield first, last
        if (reach := reach - 1) < 0:
            return


def _may_be_inside(text: BatchWords, token: int) -> bool:
    if text.kinds[token] == ARABIC:
        return text.words[token] not in _CUE_WORDS
    return text.kinds[token] == DIGIT or text.words[token] in _INSIDE_TERM
