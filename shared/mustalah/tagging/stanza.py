"""Stanza as a back end. It reads our sentences, and its answers are aligned back to our tokens."""

import os
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import pairwise
from pathlib import Path
from pickle import UnpicklingError
from threading import Lock
from typing import Any

import numpy as np

from mustalah.errors import ModelError
from mustalah.tagging.affixes import PREFIXES, SUFFIXES
from mustalah.tagging.protocol import NUM, PUNCT, SYM, UPOS, SpelledWords, Tagged, Word, WordReading, X
from mustalah.tagging.spelling import spell_analyses, split_columns
from mustalah.tagging.words import Analysis, Parts, from_words, strip_marks
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_words
from mustalah.text.letters import ARABIC, DIGIT, LATIN, PUNCTUATION
from mustalah.text.tokens import DETACHED_WAW, GLUED, SENTENCE_START, Tokens, tokenize

_PROCESSORS = "tokenize,mwt,pos,lemma"
# A longer sentence is tagged in pieces, which bounds Stanza's memory.
_LONGEST_SENTENCE = 200
_SENTENCES_PER_CALL = 2_000
_TAG_OF_KIND = {DIGIT: NUM, LATIN: X, PUNCTUATION: PUNCT}


class StanzaTagger:
    def __init__(self) -> None:
        self._pipeline, self.version = _load_pipeline(os.environ.get("MUSTALAH_STANZA_DIR") or None)
        self._lock = Lock()

    def tag(self, documents: Sequence[Document]) -> Tagged:
        return self._analyse(documents)[0]

    def spell_out(self, documents: Sequence[Document]) -> tuple[Tagged, SpelledWords]:
        tagged, analyses, given = self._analyse(documents)
        return tagged, SpelledWords.of(list(map(_with_own_tags, spell_analyses(tagged.tokens, analyses), given)))

    def _analyse(self, documents: Sequence[Document]) -> tuple[Tagged, list[Analysis], list[Parts]]:
        tokens = tokenize(documents)
        forms = tokens.spellings()
        given = list(self._read(tokens, forms))
        analyses = list(map(_to_analysis, forms, tokens.kinds.tolist(), given))
        tags, clitics, word_starts, stem_starts, suffix_lengths = split_columns(analyses)
        stems, lemmas = hash_words([found.stem for found in analyses]), hash_words([found.lemma for found in analyses])
        tagged = Tagged(list(documents), tokens, tags, clitics, word_starts, stem_starts, suffix_lengths, stems, lemmas)
        return tagged, analyses, given

    def _read(self, tokens: Tokens, forms: list[str]) -> Iterator[Parts]:
        """Stanza's words for each of our tokens."""
        kinds, flags = tokens.kinds.tolist(), tokens.flags.tolist()
        ends = [*np.flatnonzero(tokens.flags & SENTENCE_START).tolist(), len(tokens)]
        pieces = [
            range(at, min(at + _LONGEST_SENTENCE, b))
            for a, b in pairwise(ends)
            for at in range(a, b, _LONGEST_SENTENCE)
        ]
        for start in range(0, len(pieces), _SENTENCES_PER_CALL):
            written = [_write(piece, forms, kinds, flags) for piece in pieces[start : start + _SENTENCES_PER_CALL]]
            with self._lock:
                parsed = self._pipeline.bulk_process([text for text, _ in written])
            for (text, spans), sentence in zip(written, parsed, strict=True):
                yield from _align(text, spans, sentence)


def _load_pipeline(folder: str | None) -> tuple[Any, str]:
    try:
        import stanza
    except ImportError as error:
        raise ModelError("the Stanza tagger is not installed. Run: pip install 'mustalah[stanza]'") from error
    place: dict[str, Any] = {"dir": folder} if folder else {}
    try:
        # Stanza takes a GPU if there is one.
        pipeline = stanza.Pipeline(
            "ar", processors=_PROCESSORS, tokenize_no_ssplit=True, download_method=None, verbose=False, **place
        )
    except (OSError, ValueError, KeyError, EOFError, UnpicklingError) as error:
        where = f", model_dir={folder!r}" if folder else ""
        raise ModelError(
            f"Stanza's Arabic model is missing or damaged{f' in {folder} (MUSTALAH_STANZA_DIR)' if folder else ''}. "
            f"Run: python -c \"import stanza; stanza.download('ar'{where})\""
        ) from error
    digest = blake2b(digest_size=6)
    for processor in _PROCESSORS.split(","):
        digest.update(Path(pipeline.config[f"{processor}_model_path"]).read_bytes())
    return pipeline, f"stanza-{stanza.__version__}-{digest.hexdigest()}"


def _write(piece: range, forms: list[str], kinds: list[int], flags: list[int]) -> tuple[str, list[tuple[int, int]]]:
    """A sentence in clean spelling, and each token's span in it."""
    text, spans = "", []
    for token in piece:
        form = forms[token]
        if flags[token] & DETACHED_WAW and kinds[token] == ARABIC:
            form = f"و {form[1:]}"
        elif kinds[token] not in (ARABIC, *_TAG_OF_KIND):
            form = "*"
        glued = flags[token] & GLUED and PUNCTUATION in (kinds[token], kinds[token - 1])
        text += " " * bool(text and not glued) + form
        spans.append((len(text) - len(form), len(text)))
    return text, spans


def _align(text: str, spans: list[tuple[int, int]], parsed: Any) -> Iterator[Parts]:
    theirs: list[Any] = [None] * len(text)
    for token in parsed.iter_tokens():
        theirs[token.start_char : token.end_char] = [token] * (token.end_char - token.start_char)
    for start, end in spans:
        # A و that stands apart is a conjunction, whatever Stanza says.
        parts = [("و", "و", "CCONJ")] * (" " in text[start:end])
        start += 2 * len(parts)
        token, form = theirs[start], text[start:end]
        if token is not None and (token.start_char, token.end_char) == (start, end):
            words = [(word.text, word.lemma or word.text, word.upos) for word in token.words]
        else:
            words = [(form, form, "X")]
        if parts and len(words) > 1 and words[0][0] in ("و", "ف"):
            words = [(form, *max(words, key=lambda word: len(word[0]))[1:])]
        yield (*parts, *words)


def _to_analysis(form: str, kind: int, parts: Parts) -> Analysis:
    if kind != ARABIC:
        tag = SYM if form in ("%", "٪") else _TAG_OF_KIND.get(kind, SYM)
        return Analysis(PREFIXES[0], SUFFIXES[0], form, tag, form)
    # The treebank's lemmas are vowelled, and only the article's alef lacks a kasra: اَليَابَان, but اِلتِزَام.
    found, _ = from_words(form, parts, lambda *_: not any(lemma.startswith("اِ") for _, lemma, _ in parts))
    return found._replace(lemma=found.lemma or found.stem)


def _with_own_tags(words: WordReading, given: Parts) -> WordReading:
    """Stanza tags clitics in context, where `spell_words` can only go by their letters."""
    if not len(words) == len(given) > 1:
        return words
    return tuple(
        word if upos == UPOS[X] else Word(word.form, strip_marks(lemma) or word.lemma, upos)
        for word, (_, lemma, upos) in zip(words, given, strict=True)
    )
