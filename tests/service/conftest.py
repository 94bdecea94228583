"""A small library, and a service over it."""

import os
import uuid
from contextlib import contextmanager

import pytest

from indexer import Index
from tests.articles import article
from tests.service.serving import serving


@contextmanager
def library_in(store, records):
    with Index(store, f"trunglap-test-{uuid.uuid4().hex[:12]}", workers=1) as index:
        index.add(records)
        yield index
        index.drop()


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Tests only read it. It is on the server that TRUNGLAP_TEST_URL names, if any."""
    store = os.environ.get("TRUNGLAP_TEST_URL") or tmp_path_factory.mktemp("library")
    with library_in(store, [{"id": id, "text": article(id), "site": id * 3} for id in "ab"]) as index:
        yield index


@pytest.fixture(scope="module")
def client(library):
    with serving(library) as client:
        yield client
