"""Any number of articles, made from real ones, whose vocabulary keeps growing as real text's does.

Each is a real article with some words exchanged. A word that was seen once or twice gives way to a coined word, whose
rank is drawn from an endless Zipf tail, so that new words keep coming and old ones recur. A fifth of the words of
middling frequency give way to one about as frequent that starts alike, which makes new phrases.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

import numpy as np

from mustalah.text.documents import Document

START, SPAN = datetime(2026, 1, 1, tzinfo=UTC), timedelta(days=365)
SOURCES, DAILY_ARTICLES = 20, 20_000
# Ranks follow r^-1.6, so the coined words grow as the 0.62th power of the text.
_ZIPF, _FIRST_RANK = 1.6, 600_000
_RARE, _FUNCTION_WORDS, _EXCHANGED, _NEIGHBOURS = 2, 150, 0.2, 8


def growing_articles(real: Sequence[Document], count: int, seed: int = 0) -> Iterator[Document]:
    """Their dates run evenly through a year."""
    counts = Counter(word for article in real for word in article.text.split(" "))
    ordered = sorted(counts, key=lambda word: (word[:2], -counts[word]))
    number = {word: place for place, word in enumerate(ordered)}
    words, frequency = np.array(ordered, object), np.array([counts[word] for word in ordered])
    is_rare = (frequency <= _RARE) & np.array([word.isalpha() and len(word) > 3 for word in ordered])
    is_middling = (frequency > _RARE) & (frequency < np.sort(frequency)[-_FUNCTION_WORDS])
    heads, tails = [word[:-2] for word in words[is_rare]], [word[-3:] for word in words[is_rare]]
    texts = [np.array([number[word] for word in article.text.split(" ")]) for article in real]
    random = np.random.default_rng(seed)
    for place in range(count):
        chosen = random.integers(len(real))
        text = texts[chosen]
        exchanged = is_middling[text] & (random.random(len(text)) < _EXCHANGED)
        written = words[(text + exchanged * random.integers(1, _NEIGHBOURS, len(text))) % len(words)]
        rare = np.flatnonzero(is_rare[text])
        ranks = np.minimum(_FIRST_RANK * random.pareto(_ZIPF - 1, len(rare)), 1e15).astype(np.int64).tolist()
        written[rare] = [heads[rank % len(heads)] + tails[rank // len(heads) % len(tails)] for rank in ranks]
        published, source = START + SPAN * place / count, f"outlet-{place % SOURCES}"
        yield Document(" ".join(written), real[chosen].title, f"made-{seed}-{place}", published, source)
