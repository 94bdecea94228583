import pytest

from indexer import Index


@pytest.fixture
def index(location):
    """In each store; it does not exist until something is added."""
    with Index(location.store, location.index, workers=1) as index:
        yield index


@pytest.fixture
def embedded(tmp_path):
    """For what does not depend on the store."""
    with Index(tmp_path / "embedded", workers=1) as index:
        yield index
