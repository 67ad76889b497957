import pytest

from mustalah.training.tags.training import train_tags
from tests.tags.archive import archive


@pytest.fixture(scope="session")
def tag_model(tmp_path_factory):
    """A model folder trained on the invented newsroom. Don't change it."""
    folder = tmp_path_factory.mktemp("tag-model")
    train_tags(archive(300)).model.save(folder)
    return folder
