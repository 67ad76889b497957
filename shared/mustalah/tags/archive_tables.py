"""Statistics of a tagged archive, for each word, article and entry."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mustalah.columns import Array, Floats
from mustalah.tags.sparse import Sparse

# The columns of `entry_statistics`. A rate is the share that carry the entry, of the articles that name it.
ENTRY_STATISTICS = (
    "articles", "share_lately", "share_this_season", "days_unused", "mention_share", "unmentioned_share", "words",
    "rate", "rate_lately", "rate_when_prominent",
)  # fmt: skip

# What the rows and the columns of each table are.
_TABLES = {
    "postings": ("words", "articles"),
    "carried": ("articles", "entries"),
    "mentioned": ("articles", "entries"),
    "confirmed": ("articles", "entries"),
    "suggested_by_word": ("words", "entries"),
    "suggested_by_mention": ("entries", "entries"),
    "companions": ("entries", "entries"),
    "word_weights": ("entries", "words"),
    "label_words": ("entries", "words"),
}


@dataclass(frozen=True)
class ArchiveTables:
    """The tables that tags are predicted from. Each keeps a row's largest cells, which bounds a document's cost."""

    rarity: Floats  # Per word.
    entry_statistics: Floats  # Per entry.
    postings: Sparse  # The articles that each word is typical of.
    carried: Sparse  # Each article's tags.
    mentioned: Sparse  # The entries that each article names.
    confirmed: Sparse  # Those that it both names and carries.
    suggested_by_word: Sparse  # The chance of a tag, where a word is typical of the article.
    suggested_by_mention: Sparse  # The chance of a tag, where another entry is named.
    companions: Sparse  # The chance of a tag, where another is carried.
    word_weights: Sparse  # A linear model for each entry.
    label_words: Sparse  # Each word's share of a label.

    def statistic(self, name: str, entries: Array) -> Floats:
        return np.asarray(self.entry_statistics[entries, ENTRY_STATISTICS.index(name)])

    def to_arrays(self) -> dict[str, Array]:
        tables = {key: array for name in _TABLES for key, array in getattr(self, name).to_arrays(name).items()}
        return {"rarity": self.rarity, "habits": self.entry_statistics, **tables}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], words: int, entries: int) -> "ArchiveTables":
        sizes = {"words": words, "entries": entries, "articles": len(arrays["carried.bounds"]) - 1}
        tables = {
            name: Sparse.from_arrays(arrays, name, sizes[rows], sizes[columns])
            for name, (rows, columns) in _TABLES.items()
        }
        rarity, statistics = arrays["rarity"].reshape(words), arrays["habits"].reshape(entries, len(ENTRY_STATISTICS))
        return cls(rarity.astype(np.float32), statistics.astype(np.float32), **tables)
