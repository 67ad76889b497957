"""Building corpora for tests."""

from datetime import UTC, datetime

import numpy as np

from mustalah.analysis.analyzer import Analyzer, Classified, default_analyzer
from mustalah.results import Result
from mustalah.store.commits import Commit, JobRecord, Slot
from mustalah.store.rows import prepare
from mustalah.tagging.protocol import ADJ, ARTICLE, CONJUNCTION, NOUN, PARTICLE, PROPN, PUNCT, VERB, Tagged
from mustalah.text.hashing import hash_words
from mustalah.text.letters import ARABIC
from mustalah.text.tokens import tokenize

ARRIVED = datetime(2026, 11, 18, 12, tzinfo=UTC)

_ADJECTIVES = "خاص عام مركزي عربي عربية وطني وطنية دولي ماضي كبير متحدة عالمية"
_NAMES = "سنغافورة موسكو تونس"
_VERBS = "قال ارتفع تراجع ناقش بحث زار"
_TAGS = {word: tag for tag, words in ((ADJ, _ADJECTIVES), (PROPN, _NAMES), (VERB, _VERBS)) for word in words.split()}
_LEMMAS = {"دول": "دولة", "أسعار": "سعر"}
_PREFIXES = {
    "وال": (CONJUNCTION | ARTICLE, 1),
    "بال": (PARTICLE | ARTICLE, 1),
    "لل": (PARTICLE | ARTICLE, 1),
    "ال": (ARTICLE, 0),
    "": (0, 0),
}


class RuleAnalyzer(Analyzer):
    """Tags by a few fixed rules, so that counts can be worked out by hand and survive any retraining."""

    fingerprint = "rules"

    def tag(self, documents, repeated=None):
        tokens = tokenize(documents)
        words = tokens.spellings()
        prefixes = [max(filter(word.startswith, _PREFIXES), key=len) for word in words]
        stems = [word[len(prefix) :] for word, prefix in zip(words, prefixes, strict=True)]
        tags = [
            _TAGS.get(stem, NOUN) if kind == ARABIC else PUNCT for stem, kind in zip(stems, tokens.kinds, strict=True)
        ]
        return Tagged(
            documents=list(documents),
            tokens=tokens,
            tags=np.array(tags, np.uint8),
            clitics=np.array([_PREFIXES[prefix][0] for prefix in prefixes], np.uint8),
            word_starts=np.array([_PREFIXES[prefix][1] for prefix in prefixes], np.uint8),
            stem_starts=np.array([len(prefix) for prefix in prefixes], np.uint8),
            suffix_lengths=np.zeros(len(words), np.uint8),
            stems=hash_words(stems),
            lemmas=hash_words([_LEMMAS.get(stem, stem) for stem in stems]),
        )

    def classify(self, candidates, phrases=None, **_):
        listed = phrases.apply(candidates) if phrases else candidates
        return Classified(listed, [Result(document.id, [], [], "rules") for document in candidates.tagged.documents])


RULES = RuleAnalyzer()


def commit(documents, versions, corpus="news", job=None, analyzer=RULES, fingerprint=None, arrived=ARRIVED, start=0):
    """Documents as a commit. With `job`, they fill its positions from `start`."""
    analyzer = analyzer or default_analyzer()
    candidates = analyzer.candidates(documents)
    slots = [Slot(job.id if job else "", start + n, version) for n, version in enumerate(versions)]
    jobs: list[JobRecord] = [job] if job else []
    prepared = prepare(*analyzer.classify(candidates))
    return Commit(corpus, fingerprint or analyzer.fingerprint, arrived, jobs, slots, prepared)


def create_corpus(store, corpus):
    with store.change(corpus) as change:
        change.create()


def delete_document(store, corpus, id, version):
    with store.change(corpus) as change:
        return change.delete_document(id, version)


def delete_corpus(store, corpus, version):
    with store.change(corpus) as change:
        change.delete_corpus(version)
