from tests.corpus.conftest import store  # noqa: F401
