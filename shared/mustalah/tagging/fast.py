"""The bundled tagger: a lexicon proposes readings for each word, and a linear model chooses among them in context."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from mustalah.columns import lookup_table
from mustalah.key_index import KeyIndex
from mustalah.model_files import PartArrays, load_part
from mustalah.tagging.affixes import PREFIXES, SUFFIXES, stem_of
from mustalah.tagging.cache import Choices, ReadingCache
from mustalah.tagging.lexicon import BUCKET_BITS, TAG_COLUMNS, Lexicon
from mustalah.tagging.protocol import ARTICLE, UPOS, SpelledWords, Tagged
from mustalah.tagging.spelling import LemmaTexts, spell_words
from mustalah.tagging.words import Parts, words_of
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_words
from mustalah.text.tokens import PERSIAN_YEH, Tokens, tokenize

PART_NAME = "tagger"
# Raise it with any change to the splits, features or traits: weights mean nothing under other ones.
FORMAT = 1


class FastTagger:
    def __init__(self, part: PartArrays) -> None:
        self.version = f"fast-{part.version}"
        arrays = part.arrays
        self._lemma_numbers, self._lemma_letters = arrays["lemma_numbers"], arrays["lemma_letters"]
        self._yeh_forms, self._maqsura_forms = arrays["yeh_forms"], arrays["maqsura_forms"]
        self._compounds: dict[str, Parts] = part.settings["compounds"]
        self._cache = ReadingCache(_read_lexicon(part), lookup_table(arrays["pairs"]))

    @classmethod
    def load(cls, model: Path | None) -> "FastTagger":
        return cls(load_part(model, PART_NAME, FORMAT))

    def tag(self, documents: Sequence[Document]) -> Tagged:
        return self._analyse(documents)[0]

    def spell_out(self, documents: Sequence[Document]) -> tuple[Tagged, SpelledWords]:
        tagged, choices = self._analyse(documents)
        (prefixes, suffixes), entries = choices.columns[5:], choices.entries
        lemmas = np.where(entries >= 0, self._lemma_numbers.take(entries, mode="clip"), entries).astype(np.int32)
        compounds = np.full(len(lemmas), -1, np.int32)
        stems, rows, parts = self._compound_tables
        likely = np.flatnonzero((stems.find(tagged.stems) >= 0) & (tagged.clitics & ARTICLE == 0))
        columns = (column[likely].tolist() for column in (prefixes, suffixes, tagged.tags))
        compounds[likely] = [
            rows.get(f"{stem_of(form, PREFIXES[prefix], SUFFIXES[suffix])} {UPOS[tag]}", -1)
            for form, prefix, suffix, tag in zip(tagged.tokens.spellings(likely), *columns, strict=True)
        ]
        words = spell_words(tagged.tokens, choices.columns[:5], suffixes, lemmas, self._lemma_texts, compounds, parts)
        return tagged, words

    def _analyse(self, documents: Sequence[Document]) -> tuple[Tagged, Choices]:
        tokens = tokenize(documents)
        self._restore_maqsura(tokens)
        choices = self._cache.choose(tokens)
        tags, clitics, word_starts, stem_starts, suffix_lengths, *_ = choices.columns
        stems, lemmas = choices.hashes
        tagged = Tagged(list(documents), tokens, tags, clitics, word_starts, stem_starts, suffix_lengths, stems, lemmas)
        return tagged, choices

    def _restore_maqsura(self, tokens: Tokens) -> None:
        """A Persian keyboard has one letter for ي and ى. In a document with no ى, respell the usual words."""
        (typed,) = (tokens.flags & PERSIAN_YEH).nonzero()
        if len(typed) and len(self._yeh_forms):
            places = np.searchsorted(self._yeh_forms, tokens.forms[typed]) % len(self._yeh_forms)
            bounds = tokens.document_bounds
            maqsuras = np.diff(np.flatnonzero(tokens.letters == ord("ى")).searchsorted(tokens.letter_bounds[bounds]))
            is_uncertain = maqsuras[bounds.searchsorted(typed, "right") - 1] == 0
            found = is_uncertain & (self._yeh_forms[places] == tokens.forms[typed])
            tokens.forms[typed[found]] = self._maqsura_forms[places[found]]
            tokens.letters[tokens.letter_bounds[typed[found] + 1] - 1] = ord("ى")

    @cached_property
    def _lemma_texts(self) -> LemmaTexts:
        return LemmaTexts.of_lines(self._lemma_letters)

    @cached_property
    def _compound_tables(self) -> tuple[KeyIndex, dict[str, int], SpelledWords]:
        """The compounds' stems, and the row of each stem and part of speech among their words."""
        stems = np.unique(hash_words([name.rpartition(" ")[0] for name in self._compounds]))
        parts = SpelledWords.of(list(map(words_of, self._compounds.values())))
        return KeyIndex(stems), {name: row for row, name in enumerate(self._compounds)}, parts


def _read_lexicon(part: PartArrays) -> Lexicon:
    arrays = part.arrays
    keys, numbers = arrays["keys"], arrays["lemma_numbers"]
    lemmas = np.where(numbers > 0, arrays["lemma_hashes"].take(numbers), keys)
    sizes = np.bincount((keys >> np.uint64(64 - BUCKET_BITS)).view(np.int64), minlength=1 << BUCKET_BITS)
    return Lexicon(
        lookup_table(np.concatenate(([0], sizes.cumsum()), dtype=np.int32)),
        lookup_table(keys, 1),  # The extra key ends the last stem's entries.
        lookup_table(arrays["entries"].T),
        lookup_table(lemmas),
        lookup_table(np.pad(arrays["weights"], ((0, 0), (0, TAG_COLUMNS - arrays["weights"].shape[1])))),
    )
