"""The places where a text may gloss or define a term, and the runs of words that the term may be."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.lexicon.word_classes import COPULAS, DEFINING_VERBS, DEFINITION_HEADINGS, TERM_LABELS
from mustalah.tagging.protocol import ADJ, NOUN, NUM, PROPN, VERB, X
from mustalah.text.letters import ARABIC, DIGIT, LATIN, PUNCTUATION, fold
from mustalah.text.tokens import GLUED, LINE_START, SENTENCE_START

CueKind = Literal["gloss", "definition"]

MAX_TERM_TOKENS, _MAX_GLOSS_TOKENS = 9, 12
# How many Arabic words may stand between a term and its cue, and how many tokens of any kind.
_GAP_WORDS, _GAP_TOKENS = 3, 18
_HEADING_REACH = 3_000
# The tagger takes some rare nouns for verbs.
_NOMINAL = (NOUN, PROPN, X, ADJ, NUM, VERB)
_INSIDE_GLOSS, _INSIDE_TERM = frozenset("-‐‑'’./&+"), frozenset('-"«»“”')
_CUE_WORDS = {prefix + word: name for word, name in (COPULAS | DEFINING_VERBS).items() for prefix in ("", "و", "ف")} | {
    ":": ":"
}


class Cue(NamedTuple):
    """The tokens from `first` to `last` in a field that has those from `low` up to `high`.

    `name` is the sort of cue, and `terms` lists the first and last token of each run that may be its term.
    """

    kind: CueKind
    name: str
    first: int
    last: int
    low: int
    high: int
    terms: list[tuple[int, int]]


class BatchWords:
    """A batch's columns as lists, to read a token at a time. `words` are folded."""

    def __init__(self, batch: Candidates) -> None:
        tagged, tokens = batch.tagged, batch.tagged.tokens
        self.batch, self.spellings = batch, tokens.spellings()
        self.words = fold("\n".join(self.spellings)).split("\n") if self.spellings else []
        self.kinds: list[int] = tokens.kinds.tolist()
        self.flags: list[int] = tokens.flags.tolist()
        self.tags: list[int] = tagged.tags.tolist()
        self.clitics: list[int] = tagged.clitics.tolist()
        self.stem_starts: list[int] = tagged.stem_starts.tolist()
        self.phrases = dict(zip(self.span_id(batch.firsts, batch.lasts).tolist(), batch.flags.tolist(), strict=True))
        self.headings = np.array([at for at, word in enumerate(self.words) if word in DEFINITION_HEADINGS], np.int64)

    @staticmethod
    def span_id(first: np.ndarray, last: np.ndarray) -> np.ndarray:
        return np.asarray(first.astype(np.int64) * 64 + last - first)

    def phrase_flags(self, first: int, last: int) -> int | None:
        """The flags of the candidate phrase that a run of tokens is, if it is one."""
        return self.phrases.get(first * 64 + last - first)

    def stem(self, token: int) -> str:
        return self.words[token][self.stem_starts[token] :]

    def is_under_heading(self, cue: Cue) -> bool:
        """Whether a word such as التعريفات comes not long before."""
        earlier = int(self.headings.searchsorted(cue.first))
        return earlier > 0 and int(self.headings[earlier - 1]) >= max(cue.low, cue.first - _HEADING_REACH)

    def sentence_end(self, token: int, high: int) -> int:
        """The last token of a token's sentence."""
        while token + 1 < high and not self.flags[token + 1] & SENTENCE_START:
            token += 1
        return token


def find_cues(text: BatchWords) -> Iterator[Cue]:
    """Runs of foreign words, and the words and colons that may start a definition, in reading order."""
    tokens, reached = text.batch.tagged.tokens, -1
    is_cue = (tokens.kinds == LATIN) | np.fromiter(map(_CUE_WORDS.__contains__, text.words), np.bool_, len(tokens))
    places = np.flatnonzero(is_cue)
    fields = tokens.field_bounds.searchsorted(places, "right")
    bounds = tokens.field_bounds[fields - 1].tolist(), tokens.field_bounds[fields].tolist()
    for first, low, high in zip(places.tolist(), *bounds, strict=True):
        if first <= reached:
            continue
        cue: Cue | None
        if text.kinds[first] == LATIN:
            reached = _run_end(text, first, high)
            first -= first > low and text.kinds[first - 1] == DIGIT and text.flags[first] & GLUED > 0
            cue = Cue("gloss", "", first, reached, low, high, [])
            if reached - first < _MAX_GLOSS_TOKENS and sum(map(len, text.words[first : reached + 1])) > 1:
                cue.terms.extend([*_before(text, cue), *_after(text, cue, 1)])
        elif cue := _definition_cue(text, first, low, high):
            reached = cue.last
        if cue and cue.terms:
            yield cue


def _run_end(text: BatchWords, last: int, high: int) -> int:
    while last + 1 < high and not text.flags[last + 1] & LINE_START:
        step = 1 + (text.words[last + 1] in _INSIDE_GLOSS and last + 2 < high)
        if text.kinds[last + step] not in (LATIN, DIGIT) or text.flags[last + step] & LINE_START:
            break
        if text.words[last + 1] == "." and not text.flags[last + 2] & GLUED:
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
    if last + 3 >= high or (name == "is" and text.tags[last + 1] == VERB):
        return None
    cue = Cue("definition", name, first, last, low, high, [])
    cue.terms.extend(_before(text, cue))
    if name == ":":  # Only after a heading or the head of a list's item.
        cue.terms[:] = [term for term in cue.terms if opens_sentence(text, term[0], low)]
    elif name == "meant":  # Without ب, يقصد is to head for a place.
        marked = next((at for at in range(last + 1, min(high, last + 5)) if text.words[at].startswith("ب")), high)
        cue.terms.extend(term for term in _after(text, cue, _GAP_WORDS) if term[0] >= marked)
    elif name == "defined" or (name == "means" and text.stem(last + 1) in TERM_LABELS):
        cue.terms.extend(_after(text, cue, _GAP_WORDS))
    return cue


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
        depth = max(0, depth + (text.words[last] == ")") - (text.words[last] == "("))
        if text.kinds[last] in (ARABIC, DIGIT) and text.tags[last] in _NOMINAL:
            for first in range(last, max(cue.low, last - MAX_TERM_TOKENS + 1) - 1, -1):
                if not _may_be_inside(text, first):
                    break
                if text.kinds[first] == ARABIC and text.tags[first] in _NOMINAL:
                    yield first, last
                if text.flags[first] & SENTENCE_START:
                    break
        if (words := words + (text.kinds[last] == ARABIC and not depth)) > _GAP_WORDS:
            return


def _after(text: BatchWords, cue: Cue, reach: int) -> Iterator[tuple[int, int]]:
    """A gloss's term comes after it only behind a bracket, a colon or a dash."""
    for first in range(cue.last + 1, min(cue.high, cue.last + 5)):
        if text.flags[first] & LINE_START or text.words[first] == ".":
            return
        if text.kinds[first] != ARABIC:
            continue
        if cue.kind == "gloss" and {*text.words[cue.last + 1 : first]}.isdisjoint("([:-–="):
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
