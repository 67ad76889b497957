"""The glosses and definitions that documents give their terms."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from mustalah.analysis.analyzer import default_analyzer
from mustalah.candidates.patterns import find_candidates
from mustalah.lexicon.languages import language_named
from mustalah.lexicon.word_classes import COPULAS
from mustalah.model_files import load_part
from mustalah.termbase.contexts import quote
from mustalah.termbase.cues import BatchWords, Cue, CueKind, find_cues
from mustalah.termbase.features import describe, introduces_definition
from mustalah.text.documents import Document
from mustalah.text.letters import ARABIC, DIGIT

PART, FORMAT = "glosses", 1
# Under a half, since a reviewer corrects a wrong cell more quickly than they fill an empty one.
LEAST_CHANCE = 0.3

Weights = Mapping[str, Mapping[str, float]]

_LEAST_DEFINITION_WORDS, _DEFINITION_CHARACTERS = 2, 700
_LEAD_INS = frozenset(["عباره", "عن", "به", "بها", "بهم", "هنا", "بانه", "بانها"])
_SCOPE = re.compile(r"في (?:مجال )?(?:تطبيق )?(?:احكام )?هذ[اه] ال\w+")
_FRENCH = re.compile(r"[éèêàçô]|\b(?:d[eu]s?|les?|et|pour)\b |\b[ld]['’]")


class Explanation(NamedTuple):
    """What a document of a batch says of the term that has the `tokens` from and to. `language` is a gloss's."""

    kind: CueKind
    document: int
    tokens: tuple[int, int]
    text: str
    language: str
    chance: float
    cue: Cue


@cache
def bundled_weights() -> Weights:
    return load_part(None, PART, FORMAT).settings


def read_words(documents: Sequence[Document]) -> BatchWords:
    """Always with the bundled tagger, on whose tags the weights were learnt."""
    return BatchWords(find_candidates(default_analyzer().tag(documents)))


def find_explanations(text: BatchWords, weights: Weights, least: float = LEAST_CHANCE) -> Iterator[Explanation]:
    batch, tokens = text.batch, text.batch.tagged.tokens
    for cue in find_cues(text):
        (first, last), chance = _best_term(text, cue, weights[cue.kind])
        if chance < least:
            continue
        said = quote(batch, cue.first, cue.last) if cue.kind == "gloss" else _definition(text, cue, last)
        if said:
            document = (int(tokens.field_bounds.searchsorted(first, "right")) - 1) // 2
            language = _language(text, cue, said) if cue.kind == "gloss" else ""
            yield Explanation(cue.kind, document, (first, last), said, language, chance, cue)


def _best_term(text: BatchWords, cue: Cue, weights: Mapping[str, float]) -> tuple[tuple[int, int], float]:
    """The likeliest term and its chance, beside the other terms and there being none."""

    @cache
    def weigh(features: tuple[str, ...]) -> float:
        return sum(filter(None, map(weights.get, features)))

    shared, terms = describe(text, cue)
    odds = [math.exp(sum(map(weigh, parts))) for parts in terms]
    return cue.terms[odds.index(max(odds))], max(odds) / (sum(odds) + math.exp(-weigh(tuple(shared))))


def _definition(text: BatchWords, cue: Cue, term_end: int) -> str:
    """The rest of the sentence, after the term, its gloss and the words that introduce it."""
    first = max(cue.last, term_end) + 1
    if first >= cue.high:
        return ""
    last = text.sentence_end(first + (text.words[first] == ":"), min(cue.high, first + _DEFINITION_CHARACTERS))
    if cue.name == "defined":
        reach = range(first, min(last, first + 12))
        first = next((at + size for at in reach if (size := introduces_definition(text, at, last))), first)
    if cue.name in ("meant", "means") and (scope := _SCOPE.match(" ".join(text.words[first : min(last, first + 6)]))):
        first += len(scope[0].split())
    while first < last and _is_lead_in(text, first, term_end > cue.last):
        is_bracket = text.words[first] == "(" and ")" in text.words[first:last]
        first = (text.words.index(")", first) if is_bracket else first) + 1
    if sum(text.kinds[at] == ARABIC for at in range(first, min(last + 1, cue.high))) < _LEAST_DEFINITION_WORDS:
        return ""
    said = quote(text.batch, first, last)
    if len(said) > _DEFINITION_CHARACTERS:
        said = said[:_DEFINITION_CHARACTERS].rpartition(" ")[0] + "…"
    return said.rstrip(" .،؛")


def _is_lead_in(text: BatchWords, token: int, is_after_term: bool) -> bool:
    if text.kinds[token] == ARABIC:
        return text.words[token] in COPULAS or text.words[token] in _LEAD_INS
    return text.words[token] in ":،,(-" or (
        is_after_term and text.kinds[token] != DIGIT and text.words[token] not in "«“"
    )


def _language(text: BatchWords, cue: Cue, gloss: str) -> str:
    """The one that the text names, or else the one that the letters suggest."""
    for token in range(cue.first - 1, max(cue.low, cue.first - 8) - 1, -1):
        if text.kinds[token] == ARABIC:
            word = text.words[token]
            is_label = text.words[token + 1] in (":", "|") or word.startswith("بال")
            if is_label and (named := language_named(word)):
                return named
            if text.words[token + 1] == ":" and re.fullmatch("بال.+يه", word):
                return "und"
            break
    return "und" if max(gloss.replace("’", "")) > "\u024f" else "fr" if _FRENCH.search(gloss) else "en"
