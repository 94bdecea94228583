import datetime
import decimal
import io
import json
import sys
from random import Random

import pyarrow
import pyarrow.parquet
import pytest

from indexer.document import Document, Rejected
from indexer.errors import InputError
from indexer.readers import ReadOptions, read_shard, shards_of
from tests.readers.samples import FERRY, LIBRARY, cause, document, documents, outcomes


def parquet(columns, **options):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), content, **options)
    return content.getvalue()


def test_rows_are_counted_across_row_groups(saved):
    texts = [f"{n} {FERRY}" for n in range(700)]
    [shard] = shards_of([saved("a.parquet", parquet({"id": range(700), "text": texts}, row_group_size=300))])
    found = list(read_shard(shard, ReadOptions()))
    assert [one.outcome for one in found] == [Document(text, str(n)) for n, text in enumerate(texts)]
    assert [(one.file, one.row) for one in found] == [("a.parquet", n) for n in range(1, 701)]
    assert json.loads(found[0].original) == {"id": 0, "text": texts[0]}


def test_columns_of_any_type_become_json(saved):
    instant = pyarrow.array([1_714_723_200_000_000_001], pyarrow.timestamp("ns", "UTC"))
    columns = {
        "Nội dung": pyarrow.array([FERRY.encode()]),
        "date": instant,
        "about": pyarrow.StructArray.from_arrays([instant], ["seen"]),
        "day": [datetime.date(2024, 5, 3)],
        "price": [decimal.Decimal("1.50")],
        "scores": [[float("nan"), 0.5]],
        "tags": pyarrow.array([[("a", 1)]], pyarrow.map_(pyarrow.string(), pyarrow.int8())),
        "site": pyarrow.array(["báo"]).dictionary_encode(),
        "picture": [b"\xff\xd8"],
    }
    found = document(saved("a", parquet(columns)))
    assert found.text == FERRY
    assert found.metadata == {
        "date": "2024-05-03T08:00:00+00:00",
        "about": {"seen": "2024-05-03T08:00:00+00:00"},
        "day": "2024-05-03",
        "price": "1.50",
        "scores": [None, 0.5],
        "tags": {"a": 1},
        "site": "báo",
        "picture": "/9g=",
    }


@pytest.mark.parametrize(
    "columns",
    [
        {"text": [b"a", b"\xff", b"c"]},
        {"text": pyarrow.array([b"a", b"\xff", b"c"]).view(pyarrow.string())},
        {"text": ["a", "b", "c"], "day": pyarrow.array([0, 2**30, 0], pyarrow.date32())},
    ],
)
def test_a_bad_value_costs_only_its_row(saved, columns):
    first, bad, last = outcomes(saved("a.parquet", parquet(columns)))
    assert (first.text, type(bad), bad.origin, last.text) == ("a", Rejected, "a.parquet:2", "c")


def test_one_large_row_group_is_not_held_whole(saved):
    random = Random(1)
    texts = [random.randbytes(1000).hex() for _ in range(15_000)]
    [shard] = shards_of([saved("a.parquet", parquet({"text": texts}, write_batch_size=100))])
    before = pyarrow.total_allocated_bytes()
    assert (
        max(pyarrow.total_allocated_bytes() for _ in read_shard(shard, ReadOptions())) - before < 12_000_000
    )


def test_columns_can_be_named(saved):
    name = saved("a.parquet", parquet({"a": [{"b": FERRY}], "c": [LIBRARY]}))
    with pytest.raises(InputError, match="'a', 'c'"):
        outcomes(name)
    assert documents(name, text_field="a.b") == [Document(FERRY, metadata={"c": LIBRARY})]


def test_a_file_that_is_cut_short(saved):
    assert "cut short" in cause(saved("a.parquet", parquet({"text": [FERRY]})[:-20]))


def test_without_the_extra_the_error_names_the_command(saved, monkeypatch):
    name = saved("a.parquet", parquet({"text": [FERRY]}))
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    monkeypatch.delitem(sys.modules, "indexer.readers.records.parquet", raising=False)
    assert "pip install 'trunglap[corpus]'" in cause(name)


def test_sparks_first_and_last_days_stay_as_they_are(saved):
    days = [datetime.datetime(1, 1, 1), datetime.datetime(9999, 12, 31)]
    content = parquet({"text": [FERRY, LIBRARY], "until": days}, use_deprecated_int96_timestamps=True)
    found = documents(saved("a.parquet", content))
    assert [each.metadata["until"] for each in found] == [day.isoformat() for day in days]


@pytest.mark.parametrize("kind", [pyarrow.large_list, lambda inner: pyarrow.list_(inner, 1)])
def test_nanoseconds_in_any_kind_of_list(saved, kind):
    seen = pyarrow.array([[1_500]], kind(pyarrow.timestamp("ns")))
    found = document(saved("a.parquet", parquet({"text": [FERRY], "seen": seen})))
    assert found.metadata == {"seen": ["1970-01-01T00:00:00.000001"]}
