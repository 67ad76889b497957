"""The bundled tagger: each word gets its stem's commonest analysis."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from mustalah.model_files import Part, load_part
from mustalah.tagging.protocol import ADJ, NOUN, NUM, PROPN, PUNCT, SYM, UPOS, VERB, Tagged, Word, X
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_words
from mustalah.text.letters import ARABIC, DIGIT, LATIN, PUNCTUATION, fold
from mustalah.text.tokens import DETACHED_WAW, tokenize

_PREFIXES = [
    (c, p, a) for c in ("", "و", "ف") for p in ("", "ب", "ل", "ك", "س") for a in ("", "ل" if p == "ل" else "ال")
]
_PRONOUNS = ("", "ه", "ها", "هم", "هما", "نا", "كم", "هن")


class FastTagger:
    def __init__(self, part: Part) -> None:
        self.version = f"fast-{part.version}"
        self._stems = json.loads(part.arrays["stems"].tobytes())
        self._analyse = lru_cache(400_000)(self._analyse_word)

    @classmethod
    def load(cls, model: Path | None) -> "FastTagger":
        return cls(load_part(model, "tagger", 1))

    def tag(self, documents: Sequence[Document]) -> Tagged:
        tokens = tokenize(documents)
        detached = tokens.flags & DETACHED_WAW
        _, first, inverse = np.unique(tokens.forms + detached, return_index=True, return_inverse=True)
        spellings = tokens.spellings()
        rows = [self._analyse(spellings[at], int(tokens.kinds[at]), bool(detached[at])) for at in first.tolist()]
        a, b, c, d, e = (np.array([row[i] for row in rows], np.uint8)[inverse] for i in range(5))
        stems, lemmas = (hash_words([row[i] for row in rows])[inverse] for i in (5, 6))
        return Tagged(list(documents), tokens, a, b, c, d, e, stems, lemmas)

    def spell_out(self, documents: Sequence[Document]) -> tuple[Tagged, list[list[Word]]]:
        tagged = self.tag(documents)
        words = []
        for form, kind, flags in zip(tagged.tokens.spellings(), tagged.tokens.kinds, tagged.tokens.flags, strict=True):
            tag, _, start, _, suffix, _, lemma = self._analyse(form, int(kind), bool(flags & DETACHED_WAW))
            end = len(form) - suffix
            before = [Word(letter, letter, "CCONJ" if letter in "وف" else "ADP") for letter in form[:start]]
            words.append([*before, Word(form[start:end], lemma, UPOS[tag]), *[Word(form[end:], "هو", "PRON")][:suffix]])
        return tagged, words

    def _analyse_word(self, form: str, kind: int, detached: bool) -> tuple[int, int, int, int, int, str, str]:
        if kind != ARABIC:
            return {DIGIT: NUM, LATIN: X, PUNCTUATION: PUNCT}.get(kind, SYM), 0, 0, 0, 0, form, form
        options = []
        for c, p, a in _PREFIXES:
            for s in _PRONOUNS[: 1 if a else None] if form.startswith(c + p + a) and (c or not detached) else ():
                start = len(c + p + a)
                stem = form[start : len(form) - len(s)]
                if not form.endswith(s) or len(stem) < (2 if start + len(s) > detached else 1):
                    continue
                stem = re.sub("ت$", "ة", stem) if s and fold(stem[:-1] + "ة") in self._stems else stem
                guess = (
                    VERB
                    if stem[0] == "ي" and not a
                    else ADJ
                    if stem.endswith(("ي", "ية"))
                    else NOUN
                    if a or stem[-1] == "ة"
                    else PROPN
                )
                count, tag, lemma = self._stems.get(fold(stem), (0, guess, stem))
                if (p == "س") > (tag == VERB):
                    continue
                score = (
                    (2 + np.log1p(count) / 3 if count else 0)
                    + 1.5 * bool(a)
                    - len(s and "x")
                    - 0.5 * len(c + p)
                    + 0.2 * len(stem) * bool(count)
                )
                clitics = bool(c) + 2 * bool(p) + 4 * bool(a) + 8 * bool(s)
                options.append(
                    (score, (NOUN if a and tag == VERB else tag, clitics, len(c + p), start, len(s), stem, lemma))
                )
        return max(options)[1]
