"""`train body`: a model from labelled documents and written examples."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random

import msgspec
import numpy as np

from mustalah.body.features import list_features
from mustalah.body.finding import find_markup
from mustalah.body.model import BodyModel
from mustalah.candidates.batch import OPEN_END, OPEN_START, STOPPED
from mustalah.candidates.patterns import find_candidates
from mustalah.columns import Bytes
from mustalah.errors import InputError
from mustalah.key_index import KeyTable
from mustalah.lexicon.boilerplate_words import CUE_CLASSES, NAME_CLASSES, OTHER_CLASSES
from mustalah.tagging.protocol import ADJ, ARTICLE, PROPN, VERB, Tagged, Tagger
from mustalah.text.documents import Document, batches
from mustalah.text.letters import fold
from mustalah.text.tokens import tokenize
from mustalah.training.body.crf import fit_crf
from mustalah.training.body.examples import LABEL_OF_KIND, Grammar, LabelledText
from mustalah.training.hash_sums import HashSums

_COMPOSED_PER_DOCUMENT, _OPENINGS_PER_DOCUMENT, _ALONE_PER_DOCUMENT = 4, 4, 1
# Fewer documents are repeated up to this many, so that every written example is met.
_LEAST_DOCUMENTS = 600
# The commonest words are features by themselves. Rarer ones would only be one outlet's or one year's names.
_WORDS, _DRAWN_FROM = 4_000, 4_000
# In training, this share of tokens are unknown words, as an unseen outlet's will be.
_UNKNOWN = 0.15
_BARE_ALEFS = str.maketrans("أإآ", "ااا")


class BodyLabels(msgspec.Struct):
    """A document's id, and the start, end and kind of each span of its text that is boilerplate."""

    id: str
    boilerplate: list[tuple[int, int, str]] = []


def train_body(
    documents: Iterable[Document], labels: Iterable[BodyLabels], lines: list[str], tagger: Tagger
) -> BodyModel:
    """Learn from the documents that have labels, and from texts composed of their bodies and the written `lines`."""
    by_id = {one.id: one.boilerplate for one in labels}
    if unknown := {kind for spans in by_id.values() for *_, kind in spans} - LABEL_OF_KIND.keys():
        raise InputError(f"{min(unknown)!r} is no kind of boilerplate: use {', '.join(list(LABEL_OF_KIND)[1:])}")
    labelled = [document for document in documents if document.id in by_id]
    for one in labelled:
        for start, end, _ in by_id[one.id]:
            if not 0 <= start < end <= len(one.text):
                raise InputError(f"the span from {start} to {end} is not in the text of {one.id!r}")
    real = [LabelledText(d.text, [(a, b, LABEL_OF_KIND[kind]) for a, b, kind in by_id[d.id]]) for d in labelled]
    if not (bodies := [body for text in real if (body := text.body())]):
        raise InputError("no document with a body has an id that is in the labels")
    random = Random(0)
    headlines = [one.title for one in labelled if one.title] or [" ".join(body.split()[:8]) for body in bodies]
    drawn = {"headline": headlines, **_draw_phrases(random.sample(bodies, min(len(bodies), _DRAWN_FROM)), tagger)}
    grammar = Grammar(lines, drawn, random)
    real *= max(_LEAST_DOCUMENTS // len(real), 1)
    texts = [*real, *grammar.compose(bodies, _COMPOSED_PER_DOCUMENT * len(real))]
    texts += grammar.openings(bodies, _OPENINGS_PER_DOCUMENT * len(real))
    texts += grammar.alone(_ALONE_PER_DOCUMENT * len(real))
    if not any(text.spans for text in texts):
        raise InputError("the labels and the examples have no boilerplate to learn")

    classes = CUE_CLASSES | OTHER_CLASSES | {name: grammar.listed_words(name) for name in NAME_CLASSES}
    words = _describe_words(_tag(texts[::4], tagger), classes)
    chance, parts = np.random.default_rng(0), []
    for batch, right in _tag(texts, tagger):
        known = words.look_up(batch.tokens.forms)
        is_unknown = chance.random(len(known)) < _UNKNOWN
        known[is_unknown, 0] = 0
        known[is_unknown & (known[:, 1] > len(CUE_CLASSES)), 1] = 0
        rows, gaps, features = list_features(batch, known)
        parts.append((features.copy(), gaps.copy(), right[rows]))
    return BodyModel.quantise(words, *fit_crf(*map(np.concatenate, zip(*parts, strict=True))))


def _tag(texts: Sequence[LabelledText], tagger: Tagger) -> Iterator[tuple[Tagged, Bytes]]:
    """Each batch without its markup, and its tokens' labels."""
    remaining = iter(texts)
    for documents in batches(Document(text.text) for text in texts):
        whole = tagger.tag(documents)
        batch = whole.take(~find_markup(whole.documents, whole.tokens))
        tokens, labels = batch.tokens, np.zeros(len(batch.tokens), np.uint8)
        for first, end, text in zip(tokens.document_bounds, tokens.document_bounds[1:], remaining, strict=False):
            for start, stop, label in text.spans:
                labels[slice(*first + tokens.starts[first:end].searchsorted((start, stop)))] = label
        yield batch, labels


def _draw_phrases(bodies: list[str], tagger: Tagger) -> dict[str, list[str]]:
    """Names of two or three words, other phrases, and plain words that pass for names, to fill the examples' slots."""
    drawn: dict[str, list[str]] = {"name": [], "phrase": [], "word": [], "nisba": []}
    for documents in batches(map(Document, bodies)):
        found = find_candidates(tagger.tag(documents))
        rows = np.flatnonzero((found.flags & (OPEN_START | OPEN_END | STOPPED) == 0) & (found.lasts - found.firsts < 3))
        firsts, lasts = found.firsts[rows], found.lasts[rows]
        begins, ends = found.tagged.tags[firsts] == PROPN, found.tagged.tags[lasts] == PROPN
        drawn["name"] += found.display_forms(rows[begins & ends & (lasts > firsts)])
        drawn["phrase"] += found.display_forms(rows[~begins][::8])
        is_plain = (found.tagged.tags <= ADJ) & (found.tagged.clitics | ARTICLE == ARTICLE)
        words = found.tagged.tokens.spellings(np.flatnonzero(is_plain)[::8])
        drawn["word"] += [word for word in words if not word.startswith("ال") and word.isalpha()]
        drawn["nisba"] += [word for word in words if word.startswith("ال") and word.endswith(("ي", "ية"))]
    return {name: list(dict.fromkeys(phrases or drawn["phrase"])) for name, phrases in drawn.items()}


def _describe_words(sample: Iterable[tuple[Tagged, Bytes]], classes: Mapping[str, str]) -> KeyTable:
    """The table of common words, verbs and listed words. The last are also entered without hamzas or dots."""
    sums = HashSums(3)
    for batch, labels in sample:
        # Boilerplate is a small part of the text, so its words count more.
        sums.add(batch.tokens.forms, np.column_stack([1 + 3 * (labels > 0), batch.tags == VERB, batch.tags != VERB]))
    forms, totals = sums.totals()
    table = {form: [0, 0, 1] for form in forms[totals[:, 1] > 2 * totals[:, 2] + 2].tolist()}
    for number, form in enumerate(forms[np.argsort(-totals[:, 0], kind="stable")[:_WORDS]].tolist(), 1):
        table.setdefault(form, [0, 0, 0])[0] = number
    for number, listed in reversed(list(enumerate(classes.values(), 1))):
        spellings = listed, listed.translate(_BARE_ALEFS), fold(listed), listed.upper(), listed.title()
        for form in tokenize([Document(" ".join(spellings))]).forms.tolist():
            table.setdefault(form, [0, 0, 0])[1:] = number, 0
    return KeyTable(np.array(sorted(table), np.uint64), np.array([table[form] for form in sorted(table)], np.int16))
