"""What every tagger must satisfy."""

import os
import subprocess
import sys

import numpy as np
from msgspec.structs import replace

from mustalah.columns import pack, unpack
from mustalah.tagging.listing import list_tokens
from mustalah.tagging.protocol import ARTICLE, CONJUNCTION, PARTICLE, PRONOUN, PROPN, UPOS, Tagged
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_words
from mustalah.text.letters import ARABIC, fold
from mustalah.text.tokens import DETACHED_WAW

COLUMNS = ("tags", "clitics", "word_starts", "stem_starts", "suffix_lengths", "stems", "lemmas")
AWKWARD = [
    "",
    "No Arabic here, 5G 3.5%",
    "نص \ufffd فيه\x00 ً علامات \ud800 غريبة 😀 و",
    "ب" * 10_000,
    "و " * 50,
    "و " + "ك" * 40,
    "وَ بِالْقِطَاعِ ﻟﻼعب ﷲ وﻷن وبـــه",
    "كلمة " * 700,
]


def answers(tagged):
    return [getattr(tagged, name).tolist() for name in COLUMNS]


def check_protocol(tagger, documents):
    tagged, spelled = tagger.spell_out(documents)
    words = spelled.readings()
    tokens = tagged.tokens
    assert answers(unpack(pack(replace(tagged, documents=[])), Tagged)) == answers(tagged)
    for name in COLUMNS:
        column = getattr(tagged, name)
        assert column.dtype == (np.uint64 if name in ("stems", "lemmas") else np.uint8)
        assert column.shape == (len(tokens),)
        assert column.flags.writeable
        assert column.flags.c_contiguous
    rows = zip(tokens.spellings(), tokens.kinds, tokens.flags, words, *answers(tagged), strict=True)
    for form, kind, flags, own, tag, clitics, word_start, stem_start, suffix, stem_hash, lemma_hash in rows:
        assert tag < len(UPOS)
        assert word_start == bool(clitics & CONJUNCTION) + bool(clitics & PARTICLE)
        assert stem_start == word_start or (clitics & ARTICLE and form[word_start:stem_start] in ("ال", "ل"))
        assert bool(suffix) == bool(clitics & PRONOUN)
        assert not (clitics & ARTICLE and suffix)
        stem = form[stem_start : len(form) - suffix]
        assert stem
        restored = stem[:-1] + {"ت": "ة", "ا": "ى"}.get(stem[-1], stem[-1]) if suffix else stem
        assert stem_hash in hash_words([stem, restored]).tolist()
        if kind != ARABIC:
            assert not clitics
        elif flags & DETACHED_WAW:
            assert clitics & CONJUNCTION
        if len(own) == word_start + 1 + bool(suffix):
            assert lemma_hash == hash_words([own[word_start].lemma])[0]
    for document, listed in zip(documents, list_tokens(tagger, documents), strict=True):
        for token in listed:
            assert token.text == getattr(document, token.field)[token.start : token.end]
            assert token.words[0].start == token.start
            assert token.words[-1].end == token.end
            assert all(token.start <= word.start < word.end <= token.end for word in token.words)
    return tagged


def names_have_no_pronouns(tagged):
    return not np.any((tagged.tags == PROPN) & (tagged.suffix_lengths > 0))


def cuts(tagger, text):
    """Each token as proclitics|article|stem|pronoun, with an empty article shown as 0."""
    tagged = tagger.tag([Document(text)])
    shown = {}
    for form, _, clitics, word, stem, suffix, *_ in zip(tagged.tokens.spellings(), *answers(tagged), strict=True):
        article = (form[word:stem] or "0") if clitics & ARTICLE else ""
        shown[form] = "|".join((form[:word], article, form[stem : len(form) - suffix], form[len(form) - suffix :]))
    return shown


def lemma_of(tagger, text, token):
    (listed,) = list_tokens(tagger, [Document(text)])
    words = next(found.words for found in listed if found.text == token)
    return fold(max(words, key=lambda word: len(word.form)).lemma)


def mustalah(*arguments, stdin=None, **environment):
    command = [sys.executable, "-m", "mustalah_services.cli", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", env=os.environ | environment)
