"""The text that speed is measured on, none of which any model was trained on, and YAKE's speed on it."""

import random
from functools import cached_property
from itertools import islice

from benchmarks.growing import growing_articles
from benchmarks.reference import Reference, count_words
from mustalah.text.documents import Document

_YAKE_ARTICLES = 600


class Workload:
    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        found = reference.documents("ant-dev", "sanad-dev", "news-dev")
        self.real = [Document(d.text, d.title, d.id, d.published, d.source) for d in found]
        random.Random(0).shuffle(self.real)
        self.words_per_article = count_words(self.real) / len(self.real)

    def articles(self, count: int) -> list[Document]:
        """The real articles, then made ones where those run out."""
        return [*self.real[:count], *islice(growing_articles(self.real, count), max(count - len(self.real), 0))]

    @cached_property
    def yake(self) -> float:
        """Words per second, on one core."""
        return self.reference.peer("yake", self.reference.file("yake", self.real[:_YAKE_ARTICLES]))[1]

    def beside_yake(self, words: float, seconds: float) -> str:
        return f"{words / seconds:,.0f} words/s, {words / seconds / self.yake:.1f} × YAKE"
