"""Many distinct documents, made from the project's articles."""

import random

import pytest

from tests.articles import ARTICLES

SENTENCES = [sentence.strip() for article in ARTICLES for sentence in article.text.split(".") if sentence.strip()]


def make_documents(count, sentences=3, seed=0):
    chance = random.Random(seed)
    return [{"id": f"d{seed}-{n}", "text": ". ".join(chance.sample(SENTENCES, sentences))} for n in range(count)]


def assert_alike(results, expected):
    """A score's last digit depends on the batch that its document was in, and so may the order of near ties."""
    assert [(one.id, one.model) for one in results] == [(one.id, one.model) for one in expected]
    for one, other in zip(results, expected, strict=True):
        scores = [found.score for found in other.keyphrases]
        assert [found.score for found in one.keyphrases] == pytest.approx(scores, abs=1e-3)
        clear = {found.key: found.spans for found in other.keyphrases if found.score > scores[-1] + 1e-3}
        assert clear.items() <= {found.key: found.spans for found in one.keyphrases}.items()


def counts(stack, corpus):
    """A corpus's size, and every count of its commonest terms."""
    summary = stack.client.corpus(corpus)
    terms = stack.client.terms(corpus, top=5000, measure="frequency")
    assert terms
    return summary.documents, summary.words, {term.key: (term.frequency, term.documents) for term in terms}
