import pickle

import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from mustalah import TermVectorizer
from mustalah.errors import InputError
from tests.articles import ARTICLES


def test_a_terms_variants_share_a_column():
    texts = ["نما القطاع الخاص، وزاد العاملون بالقطاع الخاص.", "No Arabic here.", "قدمت الدولة دعمها للقطاع الخاص."]
    vectorizer = TermVectorizer()
    counts = vectorizer.fit_transform(texts)
    column = list(vectorizer.get_feature_names_out()).index("القطاع الخاص")
    assert counts.toarray()[:, column].tolist() == [2, 0, 1]
    assert (vectorizer.transform(texts) != counts).nnz == 0
    assert vectorizer.transform([]).shape == (0, counts.shape[1])
    assert TermVectorizer(max_features=1).fit_transform(texts).shape == (3, 1)


def test_it_works_in_a_pipeline_that_is_cloned_and_saved():
    pipeline = clone(make_pipeline(TermVectorizer(min_df=1), TfidfTransformer(), LinearSVC()))
    pipeline.fit([article.text for article in ARTICLES], [article.topic for article in ARTICLES])
    restored = pickle.loads(pickle.dumps(pipeline))
    assert restored.predict(["فاز المنتخب في المباراة بهدف في الشوط الثاني."]).tolist() == ["sport"]


def test_mistakes_are_named():
    with pytest.raises(NotFittedError):
        TermVectorizer().transform(["نص"])
    with pytest.raises(InputError, match="lower min_df"):
        TermVectorizer().fit(["نص قصير"])
    with pytest.raises(InputError, match="document 2"):
        TermVectorizer().fit(["نص قصير", None])
