import pytest

from mustalah.corpus.store import Store


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store.duckdb") as opened:
        yield opened
