"""Turning what was learned into the lexicon and tables that the tagger reads."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, Floats, Hashes, Ints, owners
from mustalah.model_files import PartArrays, make_part
from mustalah.tagging.context import WEIGHT_UNIT
from mustalah.tagging.protocol import NOUN, UPOS
from mustalah.tagging.readings import BEAM, SCORE_UNIT
from mustalah.tagging.words import Analysis, Parts
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_words
from mustalah.text.letters import ARABIC, to_letters
from mustalah.text.tokens import tokenize
from mustalah.training.tagger.evidence import TAGS, StemEvidence, TreebankCounts
from mustalah.training.tagger.fit import FittedTagger, count_tags, is_listed
from mustalah.training.tagger.lattice import describe_options, split_words
from mustalah.training.tagger.lemmas import Lemmatiser
from mustalah.training.tagger.signs import favour_whole_words
from mustalah.training.tagger.stem_lexicon import StemLexicon, loosen
from mustalah.training.tagger.usage import Usage

_CHUNK = 20_000


class _Stems(NamedTuple):
    texts: list[str]
    scores: Floats  # For each frame and tag.
    words: Ints
    clusters: Ints


def export(
    fitted: FittedTagger, labels: Sequence[list[Analysis]], forms: Mapping[str, int], usage: Usage, lexicon: StemLexicon
) -> PartArrays:
    """`forms` counts the words to prepare for. The lexicon keeps only entries that matter to one of them."""
    tag_counts = count_tags(labels)
    texts = list(dict.fromkeys(stem for chunk in _chunks(list(forms)) for stem in split_words(chunk)[2]))
    texts = [stem for stem in texts if loosen(stem) in tag_counts.stems or is_listed(stem, usage, lexicon)]
    stems = _score_stems(texts, fitted, tag_counts, usage, lexicon)
    splits = split_words(texts, whole=True)[0]
    rows, tags = np.nonzero(_choose_entries(list(forms), stems, splits["key"], fitted.weights.words))
    uses = np.array([forms.get(stem, 0) + forms.get("ال" + stem, 0) for stem in texts])
    order = np.lexsort((rows, -uses[rows], splits["key"][rows]))
    rows, tags = rows[order], tags[order]
    scores = np.round(stems.scores[rows, :, tags].T / SCORE_UNIT)
    entries = np.vstack([splits["spelling"][rows], tags, stems.clusters[rows], stems.words[rows], scores])

    tagged = [(texts[row], tag) for row, tag in zip(rows.tolist(), tags.tolist(), strict=True)]
    lemmas = Lemmatiser(tag_counts, usage, lexicon).lemmatise(tagged)
    lemmas = ["" if lemma == stem else lemma for lemma, (stem, _) in zip(lemmas, tagged, strict=True)]
    numbers = {lemma: number for number, lemma in enumerate(sorted({"", *lemmas}))}
    arrays = {
        "keys": splits["key"][rows],
        "entries": entries.astype(np.int16),
        "lemma_numbers": np.array([numbers[lemma] for lemma in lemmas], np.int32),
        "lemma_letters": to_letters("\n".join(numbers)),
        "lemma_hashes": hash_words(list(numbers)),
        "weights": _quantise(fitted.weights.words),
        "pairs": _quantise(fitted.weights.pairs),
    }
    return make_part(arrays | _maqsura_forms(forms), compounds=_compounds(labels))


def _chunks(items: list[str]) -> Iterator[list[str]]:
    return (items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK))


def _quantise(weights: Floats) -> Array:
    return np.clip(np.round(weights / WEIGHT_UNIT), -127, 127).astype(np.int8)


def _score_stems(
    texts: list[str], fitted: FittedTagger, tag_counts: TreebankCounts, usage: Usage, lexicon: StemLexicon
) -> _Stems:
    scores, clusters = [], []
    for chunk in _chunks(texts):
        evidence = StemEvidence(chunk, usage, lexicon)
        inputs, first = evidence.features(np.arange(len(chunk)), tag_counts)
        scores.append(first + fitted.network.predict(inputs)[0].reshape(first.shape))
        favour_whole_words(scores[-1], chunk, usage)
        clusters.append(fitted.clusterer.predict(evidence.contexts) + 1)
    words = np.array([fitted.word_numbers.get(loosen(stem), 0) for stem in texts], np.int32)
    return _Stems(texts, np.concatenate(scores), words, np.concatenate(clusters))


def _choose_entries(forms: list[str], stems: _Stems, keys: Hashes, weights: Floats) -> Array:
    """Which tags of which stems the lexicon needs.

    Those are the ones in some word's beam. A stem that is in none is still kept, with a poor score, if the tagger would
    otherwise take it for a plausible unknown word or for another spelling of a good stem.
    """
    numbers = {stem: number for number, stem in enumerate(stems.texts)}
    kept = np.zeros((len(stems.texts), TAGS), np.bool_)
    tempting = np.zeros(len(stems.texts), np.bool_)
    for chunk in _chunks(forms):
        splits, bounds, texts = split_words(chunk)
        rows = np.array([numbers.get(text, -1) for text in texts])
        known = rows >= 0
        scores, unknown_scores = (
            _linear_scores(bounds, splits, given, stems.words[rows], weights) for given in (known, known & False)
        )
        scores[known] += stems.scores[rows[known], splits["frame"][known]]
        best = np.maximum.reduceat(scores.max(axis=1), bounds[:-1])[owners(bounds)]
        options, tags = np.nonzero((scores >= best[:, None] - BEAM) & known[:, None])
        kept[rows[options], tags] = True
        tempting[rows[known & (unknown_scores.max(axis=1) >= best - BEAM / 2)]] = True
    useful = kept.any(axis=1)
    (decoys,) = np.nonzero(~useful & (tempting | np.isin(keys, keys[useful])))
    kept[decoys, NOUN] = True
    return kept


def _linear_scores(bounds: Ints, splits: Array, known: Array, words: Ints, weights: Floats) -> Floats:
    kinds = np.full(len(bounds) - 1, ARABIC, np.uint8)
    nothing = np.zeros(len(splits), np.int32)
    options = describe_options(kinds, kinds.astype(np.uint16), bounds, splits, known, words, nothing, nothing)
    scores: Floats = weights[options.features].sum(axis=1)
    scores[options.possible[:, None] >> np.arange(TAGS) & 1 == 0] = -np.inf
    return scores


def _maqsura_forms(forms: Mapping[str, int]) -> dict[str, Array]:
    """The hashes of the words that usually end in ى, sorted by those of the same words with ي."""
    starts = [form[:-1] for form, count in forms.items() if form[-1] == "ى" and count > forms.get(form[:-1] + "ي", 0)]
    yeh, maqsura = (tokenize([Document(" ".join(start + last for start in starts))]).forms for last in "يى")
    order = np.argsort(yeh)
    return {"yeh_forms": yeh[order], "maqsura_forms": maqsura[order]}


def _compounds(labels: Sequence[list[Analysis]]) -> dict[str, Parts]:
    """The stems that the treebank usually writes as several words."""
    spellings: dict[str, Counter[Parts]] = defaultdict(Counter)
    for label in (options[0] for options in labels if options):
        spellings[f"{label.stem} {UPOS[label.tag]}"][label.parts] += 1
    return {name: parts for name, found in spellings.items() for parts, n in found.most_common(1) if parts and n > 1}
