"""The bundled tagger: a lexicon proposes readings for each word, and a linear model chooses among them in context."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from mustalah.columns import Array
from mustalah.model_files import PartArrays, load_part
from mustalah.tagging.affixes import PREFIXES, SUFFIXES, stem_of
from mustalah.tagging.cache import Choices, ReadingCache
from mustalah.tagging.lexicon import BUCKET_BITS, Lexicon
from mustalah.tagging.protocol import COMMON_READINGS, UPOS, Tagged, WordReading
from mustalah.tagging.readings import LEMMA_RULES, WEIGHT_UNIT
from mustalah.tagging.words import Analysis, Parts, to_words
from mustalah.text.documents import Document
from mustalah.text.letters import to_text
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
        self._cache = ReadingCache(_read_lexicon(part), arrays["pairs"] * WEIGHT_UNIT)
        self._reading = lru_cache(COMMON_READINGS)(self._spell)

    @classmethod
    def load(cls, model: Path | None) -> "FastTagger":
        return cls(load_part(model, PART_NAME, FORMAT))

    def tag(self, documents: Sequence[Document]) -> Tagged:
        return self._analyse(documents)[0]

    def spell_out(self, documents: Sequence[Document]) -> tuple[Tagged, list[WordReading], Array]:
        tagged, choices = self._analyse(documents)
        tokens, columns = tagged.tokens, (*choices.columns[5:], tagged.tags, choices.entries)
        choice = sum(column.astype(np.int64) << 8 * place for place, column in enumerate(columns))
        _, leaders, numbers = np.unique(tokens.forms.view(np.int64) ^ choice, return_index=True, return_inverse=True)
        readings = map(self._reading, tokens.spellings(leaders), *(column[leaders].tolist() for column in columns))
        return tagged, list(readings), numbers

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
    def _lemma_texts(self) -> list[str]:
        return to_text(self._lemma_letters).split("\n")

    def _spell(self, form: str, prefix_number: int, suffix_number: int, tag: int, entry: int) -> WordReading:
        prefix, suffix = PREFIXES[prefix_number], SUFFIXES[suffix_number]
        stem = stem_of(form, prefix, suffix)
        if entry >= 0:
            lemma = self._lemma_texts[self._lemma_numbers[entry]] or stem
        else:
            drop, add = LEMMA_RULES[~entry]
            lemma = stem[: len(stem) - drop] + add
        parts = () if prefix.definite else self._compounds.get(f"{stem} {UPOS[tag]}", ())
        return tuple(to_words(Analysis(prefix, suffix, stem, tag, lemma, parts)))


def _read_lexicon(part: PartArrays) -> Lexicon:
    arrays = part.arrays
    keys, numbers = arrays["keys"], arrays["lemma_numbers"]
    sizes = np.bincount((keys >> np.uint64(64 - BUCKET_BITS)).view(np.int64), minlength=1 << BUCKET_BITS)
    return Lexicon(
        np.concatenate(([0], sizes.cumsum()), dtype=np.int32),
        np.append(keys, np.uint64(0)),  # The extra key ends the last stem's entries.
        np.ascontiguousarray(arrays["entries"].T),
        np.where(numbers > 0, arrays["lemma_hashes"][numbers], keys),
        arrays["weights"] * WEIGHT_UNIT,
    )
