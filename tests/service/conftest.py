"""A small library, and a service over it."""

import pytest

from indexer import Index
from tests.articles import article
from tests.service.serving import serving


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Tests only read it."""
    with Index(tmp_path_factory.mktemp("library"), workers=1) as index:
        index.add({"id": id, "text": article(id), "site": id * 3} for id in "ab")
        yield index


@pytest.fixture(scope="module")
def client(library):
    with serving(library) as client:
        yield client
