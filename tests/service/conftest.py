"""A small library, and a service over it."""

import os
import uuid

import pytest

from indexer import Index
from tests.articles import article
from tests.service.serving import serving


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Tests only read it. It is on the server that TRUNGLAP_TEST_URL names, if any."""
    store = os.environ.get("TRUNGLAP_TEST_URL") or tmp_path_factory.mktemp("library")
    with Index(store, f"trunglap-test-{uuid.uuid4().hex[:12]}", workers=1) as index:
        index.add({"id": id, "text": article(id), "site": id * 3} for id in "ab")
        yield index
        index.drop()


@pytest.fixture(scope="module")
def client(library):
    with serving(library) as client:
        yield client
