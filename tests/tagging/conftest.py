import pytest

from mustalah.tagging import load_tagger


@pytest.fixture(scope="session")
def fast():
    return load_tagger()
