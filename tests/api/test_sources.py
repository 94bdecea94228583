"""What the API takes as documents, and what it refuses."""

import pytest

import indexer
from indexer import Document, Index, InputError, ReadOptions
from indexer.api.sources import one_document
from indexer.readers import limits


@pytest.mark.parametrize("wrong", [None, 5, 2.5, b"bytes", object(), len])
def test_what_is_no_document_is_refused_before_a_store_is_made(tmp_path, wrong):
    with Index(tmp_path / "store") as index:
        for call in index.add, index.query, index.query_many, indexer.read, indexer.analyze:
            with pytest.raises(InputError):
                call(wrong)
    assert not (tmp_path / "store").exists()


def test_a_document_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 10)
    with Index(tmp_path / "store", workers=1) as index:
        for documents in Document("bến phà cũ ở làng", "a"), ["bến phà cũ ở làng"]:
            with pytest.raises(InputError, match="over the limit"):
                index.add(documents)
        assert index.get("a") is None


@pytest.mark.parametrize(
    "options",
    [
        {"text_field": 5},
        {"text_field": ["a", 5]},
        {"id_field": ["a"]},
        {"language": "vn"},
        {"text_format": "md"},
    ],
)
def test_wrong_reading_options_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        ReadOptions(**options)
    with pytest.raises(InputError, match="ReadOptions"):
        indexer.read(__file__, options)


def test_one_text_field_stays_a_string():
    assert ReadOptions(text_field="x").text_field == ReadOptions(text_field=["x"]).text_field == "x"


@pytest.mark.parametrize("given", [str, Document, lambda text: {"text": text}])
def test_a_text_in_memory_gets_its_warnings(given):
    assert [warning.code for warning in one_document(given("B\u200bế\u200bn p\u200bh\u200bà")).warnings] == [
        "invisible_characters"
    ]
