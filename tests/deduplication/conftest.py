"""`dedupe` on rows, and in pieces small enough for a test."""

import json

import pytest

import indexer
from indexer.deduplication import options
from tests.deduplication.corpora import TINY, members
from tests.stores.command import write_rows


@pytest.fixture
def dedupe(tmp_path):
    """The ids that are kept, and the groups."""

    def dedupe(rows, **options):
        output = tmp_path / "kept.jsonl"
        done = indexer.dedupe(write_rows(tmp_path / "in.jsonl", rows), output, workers=1, **options)
        kept = [json.loads(line)["id"] for line in output.read_bytes().splitlines()]
        assert done.kept == len(kept) == len(rows) - done.dropped() - len(done.rejected)
        return kept, members(done.groups)

    return dedupe


@pytest.fixture
def tiny(monkeypatch):
    monkeypatch.setattr(options, "SIZES", TINY)
