"""What the Python API does for callers that the command does not need."""

import pytest

import indexer
from indexer import Index, InputError
from tests.articles import article

STORY = article("story")


@pytest.fixture
def index(tmp_path):
    with Index(tmp_path / "store") as index:
        index.add({"id": 12, "text": STORY})
        yield index


@pytest.mark.parametrize("method", ["query_many", "admit_many"])
def test_with_no_observer_a_rejection_is_logged(index, caplog, method):
    answers = getattr(index, method)([STORY, 7])
    assert [answer.is_duplicate for answer in answers] == [True]
    assert "Rejected item 2" in caplog.text


def test_an_id_that_is_a_number_is_refused_not_missed(index):
    for call in (index.get, lambda id: index.delete([id])):
        with pytest.raises(InputError, match="'12'"):
            call(12)
    assert index.delete("12") == {"12"}


def test_every_public_name_can_be_imported():
    assert all(getattr(indexer, name).__name__ == name for name in indexer.__all__)


def test_a_files_name_given_as_a_text_is_warned_of(caplog):
    indexer.compare(__file__, STORY)
    assert "give Path(" in caplog.text


def test_dedupe_refuses_records_among_paths():
    with pytest.raises(InputError, match="not a path"):
        indexer.dedupe(["in.jsonl", {"text": STORY}])
