"""The glosses and definitions that documents give their terms."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from mustalah.analysis.analyzer import default_analyzer
from mustalah.body.finding import find_markup
from mustalah.candidates.patterns import find_candidates
from mustalah.columns import Floats
from mustalah.lexicon.languages import language_named
from mustalah.lexicon.word_classes import COPULAS
from mustalah.model_files import load_part
from mustalah.termbase.contexts import quote
from mustalah.termbase.cues import Cue, CueKind, cue_places, find_cues, introduces_definition
from mustalah.termbase.features import CueFeatures
from mustalah.termbase.screening import are_hopeful
from mustalah.termbase.tables import find_rows
from mustalah.termbase.words import BatchWords
from mustalah.text.documents import Document
from mustalah.text.letters import ARABIC, DIGIT

PART, FORMAT = "glosses", 1
# Under a half, since a reviewer corrects a wrong cell more quickly than they fill an empty one.
LEAST_CHANCE = 0.25

Weights = Mapping[str, Mapping[str, float]]

# Log-odds from which the rest of a term's features hardly ever bring it back.
_HOPELESS = -6
_LEAST_DEFINITION_WORDS, _DEFINITION_CHARACTERS = 2, 700
_LEAD_INS = frozenset(["عباره", "عن", "به", "بها", "بهم", "هنا", "بانه", "بانها"])
_SCOPE = re.compile(r"في (?:مجال )?(?:تطبيق )?(?:احكام )?هذ[اه] ال\w+")
_FRENCH = re.compile(r"[éèêàçô]|\b(?:d[eu]s?|les?|et|pour)\b |\b[ld]['’]")


class GlossModel(NamedTuple):
    """`screen` says which cues are worth a look, and `weights`, for each kind, which term a cue explains."""

    weights: Weights
    screen: Floats


class Explanation(NamedTuple):
    """What a document of a batch says of the term that has the `tokens` from and to.

    `language` is a gloss's. `cue` has the first and last token of what shows that the term is explained.
    """

    kind: CueKind
    document: int
    tokens: tuple[int, int]
    text: str
    language: str
    chance: float
    cue: tuple[int, int]


@cache
def bundled_model() -> GlossModel:
    part = load_part(None, PART, FORMAT)
    return GlossModel(part.settings, part.arrays["screen"])


def read_words(documents: Sequence[Document]) -> BatchWords:
    """Always with the bundled tagger, on whose tags the weights were learnt.

    Boilerplate stays, since the short lines of a table of terms can look like a page's menu.
    """
    whole = default_analyzer().tagger.tag(documents)
    return BatchWords(find_candidates(whole.take(~find_markup(documents, whole.tokens))))


def find_explanations(text: BatchWords, model: GlossModel, least: float = LEAST_CHANCE) -> Iterator[Explanation]:
    """Those of tables, and then those of running text."""
    batch, tokens = text.batch, text.batch.tagged.tokens
    is_tabled = np.zeros(len(tokens), np.bool_)
    for row in find_rows(batch.tagged):
        is_tabled[row.tokens[0] : row.tokens[1] + 1] = True
        for gloss in row.glosses:
            yield Explanation(
                "gloss", row.document, row.term, gloss, row.language or _language_of(gloss), 1, row.tokens
            )
        if row.definition:
            yield Explanation("definition", row.document, row.term, _shortened(row.definition), "", 1, row.tokens)
    places, is_plain = cue_places(batch.tagged)
    is_hopeful = is_plain | are_hopeful(batch.tagged, places, model.screen)
    for cue in find_cues(text, places[is_hopeful & ~is_tabled[places]]):
        term, chance = best_term(text, cue, model.weights[cue.kind])
        if chance < least:
            continue
        document, place = (int(tokens.field_bounds.searchsorted(cue.first, "right")) - 1) // 2, (cue.first, cue.last)
        for gloss in (quote(batch, *run) for run in cue.glosses):
            yield Explanation(
                "gloss", document, term, gloss, _language(text, cue) or _language_of(gloss), chance, place
            )
        if cue.kind == "definition" and (said := _definition(text, cue, term[1])):
            yield Explanation("definition", document, term, said, "", chance, place)


def best_term(text: BatchWords, cue: Cue, weights: Mapping[str, float]) -> tuple[tuple[int, int], float]:
    """The likeliest term and its chance, beside the other terms and there being none."""

    def weigh(features: Iterable[str]) -> float:
        return sum(filter(None, map(weights.get, features)))

    features = CueFeatures(text, cue)
    firsts, lasts = map(set, zip(*cue.terms, strict=True))
    shared, ends = weigh(features.shared()), {last: weigh(features.end(last)) for last in lasts}
    least = max(_HOPELESS - shared, max(ends.values()) + _HOPELESS)
    terms = [term for term in cue.terms if ends[term[1]] > least + _HOPELESS / 3]
    starts = {first: weigh(features.start(first)) for first in firsts & {first for first, _ in terms}}
    odds = {
        term: math.exp(shared + edges + weigh(features.whole(*term)))
        for term in terms
        if (edges := starts[term[0]] + ends[term[1]]) > least
    }
    best = max(odds, key=odds.__getitem__, default=cue.terms[0])
    return best, odds.get(best, 0) / (1 + sum(odds.values()))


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
    return _shortened(quote(text.batch, first, last))


def _shortened(said: str) -> str:
    if len(said) > _DEFINITION_CHARACTERS:
        said = said[:_DEFINITION_CHARACTERS].rpartition(" ")[0] + "…"
    return said.rstrip(" .،؛")


def _is_lead_in(text: BatchWords, token: int, is_after_term: bool) -> bool:
    if text.kinds[token] == ARABIC:
        return text.words[token] in COPULAS or text.words[token] in _LEAD_INS
    return text.words[token] in ":،,(-" or (
        is_after_term and text.kinds[token] != DIGIT and text.words[token] not in "«“"
    )


def _language(text: BatchWords, cue: Cue) -> str | None:
    """The one that the text names before a gloss."""
    for token in range(cue.first - 1, max(cue.low, cue.first - 8) - 1, -1):
        if text.kinds[token] == ARABIC:
            word = text.words[token]
            is_label = text.words[token + 1] in (":", "|") or word.startswith("بال")
            if is_label and (named := language_named(word)):
                return named
            if text.words[token + 1] == ":" and re.fullmatch("بال.+يه", word):
                return "und"
            break
    return None


def _language_of(gloss: str) -> str:
    return "und" if max(gloss.replace("’", "")) > "\u024f" else "fr" if _FRENCH.search(gloss) else "en"
