"""A batch's rows of the word index: each word under its stem and lemma, and as written where the tagger cut it."""

from collections.abc import Iterator, Sequence

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.candidates.names import Names
from mustalah.columns import Array, Bools, owners, ranges
from mustalah.keyphrases.knowledge import background_documents
from mustalah.results import ENTITY_TYPES
from mustalah.store.commits import Postings
from mustalah.store.word_keys import ALA_KEY, label_key, lemma_keys, span_keys, word_keys
from mustalah.tagging.protocol import ADJ, ADP, ARTICLE, CONJUNCTION, NUM, PARTICLE, PRONOUN, Tagged
from mustalah.text.letters import ARABIC, DIGIT, PLANE_SIZE, to_letters
from mustalah.text.tokens import Tokens

# A posting's spot is its word's position, over these flags and the type of the name that the word is part of.
BOILERPLATE, TITLE, NOMINAL, DEFINITE = 1, 2, 4, 8
NAME_SHIFT, POSITION_SHIFT = 4, 6
NAME_TYPES = ENTITY_TYPES[:3]
# The most words that NEAR may allow between its sides. More positions than that stand between a title and its text.
MAX_DISTANCE = 100

# A word that the tagger left whole is also indexed without a clitic, if the background has it this much more rarely.
_RARE_SHARE = 0.02
_ALEF, _LAM, _WAW, _FEH, _HEH, _MAQSURA, _TEH_MARBUTA = map(ord, "الوفهىة")
_IS_PARTICLE = np.isin(np.arange(PLANE_SIZE), to_letters("بلك"))


def find_postings(candidates: Candidates, topics: Sequence[str], sources: Sequence[str]) -> Postings:
    """Each document's topic and source, and its words in reading order."""
    tagged = candidates.tagged
    parts = [tagged, *([tagged.body.left_out] if tagged.body and tagged.body.left_out else [])]
    words = [np.flatnonzero(are_words(part.tokens)) for part in parts]
    ends = np.concatenate([_token_ends(part.tokens)[own] for part, own in zip(parts, words, strict=True)])
    order = ends.argsort(kind="stable")
    places = np.empty(len(ends), np.int64)
    places[order] = _places(ends[order], candidates.names)

    labels = [label_key("topic", one) for one in topics] + [label_key("source", one) for one in sources]
    found = [(np.tile(np.arange(len(topics)) << 32, 2), np.array(labels, np.int64))]
    for part, own, placed in zip(parts, words, np.split(places, [len(words[0])]), strict=False):
        placed |= NOMINAL * (part.tags[own] <= NUM) | DEFINITE * (part.clitics[own] & ARTICLE > 0)
        placed |= BOILERPLATE * (part is not tagged)
        found += [(placed[rows], keys) for rows, keys in _keys(part, own)]
    places, keys = map(np.concatenate, zip(*found, strict=True))
    order = places.argsort(kind="stable")
    return Postings((places >> 32).astype(np.int32)[order], keys[order], places.astype(np.int32)[order])


def are_words(tokens: Tokens) -> Bools:
    """Words and numbers have positions. Punctuation has none, so a phrase is found across it."""
    return np.asarray((tokens.kinds >= ARABIC) & (tokens.kinds <= DIGIT))


def word_positions(fields: Array) -> Array:
    """The position of each word of a batch in its document, given their fields in reading order."""
    firsts = fields.searchsorted(np.arange(0, fields.max(initial=0) + 1, 2))
    return np.asarray(np.arange(len(fields)) - firsts[fields >> 1] + (fields & 1) * (MAX_DISTANCE + 1))


def _token_ends(tokens: Tokens) -> Array:
    """Each token's field, over where it ends there."""
    return owners(tokens.field_bounds).astype(np.int64) << 32 | tokens.ends


def _places(ends: Array, names: Names | None) -> Array:
    """For words in reading order: the document, over the position, the type of name and whether it is in the title."""
    fields = ends >> 32
    places: Array = (fields >> 1) << 32 | word_positions(fields) << POSITION_SHIFT | TITLE * (~fields & 1)
    if names:
        firsts, lasts = (names.fields.astype(np.int64) << 32 | edge for edge in (names.starts, names.ends))
        words, mentions = ranges(ends.searchsorted(firsts, "right"), ends.searchsorted(lasts, "right"))
        types = names.types[names.entities][mentions].astype(np.int64) + 1
        places[words] |= types * (types <= len(NAME_TYPES)) << NAME_SHIFT
    return places


def _keys(tagged: Tagged, words: Array) -> Iterator[tuple[Array, Array]]:
    """Some places in `words`, with a key for each. A query then finds a word however the tagger read it."""
    letters, bounds = tagged.tokens.letters, tagged.tokens.letter_bounds
    clitics, tags, stems, lemmas = tagged.clitics[words], tagged.tags[words], tagged.stems[words], tagged.lemmas[words]
    firsts, ends = bounds[words], bounds[words + 1]
    starts = np.minimum(firsts + tagged.stem_starts[words], ends - 1)
    stem_ends = np.maximum(ends - tagged.suffix_lengths[words], starts + 1)
    keys, (hashes, phrases) = span_keys(letters, starts, stem_ends)

    def cut(rows: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
        return rows, span_keys(letters, starts[rows], ends[rows])[0]

    # A stem may be spelled otherwise among its clitics: قيمتها has قيمة, مستواه has مستوى, and للجنة has لجنة.
    (changed,) = np.nonzero(hashes != stems)
    for last in (_TEH_MARBUTA, _MAQSURA):
        lasts = np.full(len(changed), last, np.uint16)
        restored, (restored_hashes, _) = span_keys(letters, starts[changed], stem_ends[changed], lasts)
        fits = restored_hashes == stems[changed]
        keys[changed[fits]] = restored[fits]
    has_pronoun = clitics & PRONOUN > 0
    keys[(keys == word_keys(["على"])[0]) & (tags == ADP) & (has_pronoun | (letters[ends - 1] == _MAQSURA))] = ALA_KEY
    yield np.arange(len(words)), keys

    (inflected,) = np.nonzero(lemmas != stems)
    yield inflected, lemma_keys(lemmas[inflected])
    is_bare = (tags[inflected] <= ADJ) & (clitics[inflected] & (ARTICLE | PRONOUN) == 0)
    is_accusative = is_bare & (letters[ends[inflected] - 1] == _ALEF) & ((ends - starts)[inflected] > 3)
    yield cut(inflected[is_accusative], starts, ends - 1)

    # As written, and with fewer clitics cut: the tagger may have taken a name's first letter for one.
    has_conjunction, has_particle = clitics & CONJUNCTION > 0, clitics & PARTICLE > 0
    yield cut(np.flatnonzero(has_conjunction | has_particle | has_pronoun), firsts, ends)
    yield cut(np.flatnonzero(has_conjunction & (has_particle | has_pronoun)), firsts + 1, ends)
    yield cut(np.flatnonzero(has_particle & has_pronoun), starts, ends)

    # With more cut: the tagger may have left a clitic on a word that it doesn't know.
    (whole,) = np.nonzero((clitics & ~np.uint8(CONJUNCTION) == 0) & (ends - starts > np.where(tags <= NUM, 3, 5)))
    start, end = starts[whole], ends[whole]
    first, second, third = (letters[start + step] for step in range(3))
    is_conjunction = (first == _WAW) | (first == _FEH)
    is_clitic = is_conjunction | _IS_PARTICLE.take(first)
    is_long = end - start > 5
    cuts = (
        (is_clitic, 1, 0),
        (is_long & ((is_conjunction & _IS_PARTICLE.take(second)) | ((first == _LAM) & (second == _LAM))), 2, 0),
        (is_long & (first == _ALEF) & (second == _LAM), 2, 0),
        (is_long & is_clitic & (second == _ALEF) & (third == _LAM), 3, 0),
        (letters[end - 1] == _HEH, 0, 1),
        (is_long & (letters[end - 2] == _HEH), 0, 2),
    )
    for fits, before, after in cuts:
        rows = whole[fits]
        shorter, (_, shorter_phrases) = span_keys(letters, starts[rows] + before, ends[rows] - after)
        common, rare = (background_documents(own)[0] for own in (shorter_phrases, phrases[rows]))
        is_likely = (rare <= _RARE_SHARE * common) & ((common > 0) | (not after))
        yield rows[is_likely], shorter[is_likely]
