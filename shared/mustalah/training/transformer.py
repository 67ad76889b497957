"""A scikit-learn transformer that turns texts into term features."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from mustalah.analysis.analyzer import Analyzer, DocumentLike, as_documents
from mustalah.candidates.batch import Candidates
from mustalah.columns import Array
from mustalah.errors import InputError
from mustalah.key_index import KeyIndex
from mustalah.keyphrases.ranker import eligible
from mustalah.results import Failure
from mustalah.text.documents import Document, batches
from mustalah.training.hash_sums import HashSums


class TermVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Counts each text's noun phrases, with a term's clitic and spelling variants in one column.

    It keeps the terms of up to `max_words` words that are in at least `min_df` texts: the `max_features` commonest.
    """

    def __init__(
        self,
        *,
        max_words: int = 3,
        min_df: int = 2,
        max_features: int | None = None,
        model: Path | str | None = None,
        tagger: str = "fast",
    ) -> None:
        self.max_words, self.min_df, self.max_features = max_words, min_df, max_features
        self.model, self.tagger = model, tagger

    def fit(self, texts: Iterable[DocumentLike], y: object = None) -> Self:
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Iterable[DocumentLike], y: object = None) -> csr_matrix:
        documents, sums = list(_documents(texts)), HashSums(1)
        for candidates in self._candidates(documents):
            wanted = eligible(candidates) & (candidates.lengths <= self.max_words)
            sums.add(candidates.keys[wanted], np.ones((wanted.sum(), 1)))
        keys, totals = sums.totals()
        commonest = np.argsort(-totals[:, 0], kind="stable")[: self.max_features]
        self.keys_ = np.sort(keys[commonest[totals[commonest, 0] >= self.min_df]])
        if not len(self.keys_):
            raise InputError(f"no term is in {self.min_df} or more of the texts: give more of them, or lower min_df")
        self.terms_ = np.full(len(self.keys_), "", object)
        return self._count(documents, spell=True)

    def transform(self, texts: Iterable[DocumentLike]) -> csr_matrix:
        check_is_fitted(self)
        return self._count(_documents(texts), spell=False)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        check_is_fitted(self)
        return self.terms_.copy()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _candidates(self, documents: Iterable[Document]) -> Iterator[Candidates]:
        analyzer = Analyzer(self.model, self.tagger)
        return map(analyzer.candidates, batches(documents))

    def _count(self, documents: Iterable[Document], spell: bool) -> csr_matrix:
        index, parts, done = KeyIndex(self.keys_), [np.empty((3, 0), np.int64)], 0
        for candidates in self._candidates(documents):
            columns = index.find(candidates.keys)
            known = np.flatnonzero(columns >= 0)
            counts = np.diff(candidates.occurrence_bounds)[known]
            parts.append(np.stack([counts, done + candidates.phrase_documents()[known], columns[known]]))
            done += len(candidates.tagged.documents)
            if spell:
                new = known[self.terms_[columns[known]] == ""]
                self.terms_[columns[new]] = candidates.display_forms(candidates.occurrence_bounds[new])
        counts, rows, columns = np.hstack(parts)
        return csr_matrix((counts, (rows, columns)), shape=(done, len(self.keys_)))


def _documents(texts: Iterable[DocumentLike]) -> Iterator[Document]:
    for item in as_documents(texts):
        if isinstance(item, Failure):
            raise InputError(item.error)
        yield item
