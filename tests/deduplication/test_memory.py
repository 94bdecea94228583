"""Records that a program holds: lists, DataFrames, Arrow tables and datasets."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import indexer
from indexer import Document, InputError
from tests.articles import article, as_records, copies_in

A, B = article("a", 60), article("b", 60)
ROWS = as_records(a=A, missing=None, copy=A, emoji="👍", b=B, last=B)
MASK = [True, True, False, True, True, False]


@pytest.mark.parametrize(
    "held",
    [
        list,
        iter,
        pa.Table.from_pylist,
        lambda rows: pa.Table.from_pylist(rows).to_reader(2),
        pd.DataFrame,
        lambda rows: pd.DataFrame(rows, index=[9, 9, 7, 3, 2, 1]),
        lambda rows: pd.DataFrame(rows)["text"],
    ],
)
def test_the_mask_has_a_place_for_every_row(held, tiny):
    assert indexer.dedupe(held(ROWS), keep="first", workers=1).mask == MASK


def test_a_rejected_record_has_its_place_in_the_mask(tiny):
    texts = [{} if n % 7 == 0 else article(n % 20, 30) for n in range(71)]
    done = indexer.dedupe([{"text": text} for text in texts], keep="first", workers=1)
    assert done.mask == [bool(text) and text not in texts[:n] for n, text in enumerate(texts)]
    assert done.rejected[1].origin == "records:8"


def test_a_frame_is_written_with_its_types(tmp_path):
    frame = pd.DataFrame(ROWS).assign(at=pd.Timestamp("2024-05-03 08:00:00.123456789+07:00"), n=range(6))
    indexer.dedupe(frame, tmp_path / "kept.parquet", keep="first", workers=1)
    assert pq.read_table(tmp_path / "kept.parquet").to_pandas().equals(frame[MASK].reset_index(drop=True))


def written(records, folder, **options):
    indexer.dedupe(records, folder / "kept.jsonl", workers=1, **options)
    lines = (folder / "kept.jsonl").read_text().splitlines()
    return [json.loads(line, parse_constant=pytest.fail) for line in lines]


def test_a_frame_of_mixed_columns_is_written_as_it_is(tmp_path):
    rows = [{"text": A, "code": 1, "about": {"a": 1}}, {"text": B, "code": "1b", "about": {"b": "x"}}]
    frame = pd.DataFrame(rows, index=[7, 3])
    assert written(frame, tmp_path) == rows
    assert written(frame.rename_axis("id"), tmp_path) == [{"id": 7} | rows[0], {"id": 3} | rows[1]]
    with pytest.raises(InputError, match="one type"):
        indexer.dedupe(frame, tmp_path / "kept.parquet", workers=1)
    with pytest.raises(InputError, match="two columns named 'code'"):
        indexer.dedupe(frame.rename(columns={"about": "code"}), workers=1)


@pytest.mark.parametrize("held", [list, pd.DataFrame])
def test_the_values_of_numpy_and_pandas_are_written_as_json(held, tmp_path):
    row = {"text": A, "nan": np.nan, "nat": pd.NaT, "na": pd.NA, "vector": np.arange(2000), "flag": np.True_}
    gaps = dict.fromkeys(["nan", "nat", "na"])
    assert written(held([row]), tmp_path) == [{"text": A, "vector": [*range(2000)], "flag": True} | gaps]


def test_a_whole_number_is_preferred_in_a_column_with_a_gap():
    frame = pd.DataFrame({"text": A, "tier": [1, 2, None]})
    assert indexer.dedupe(frame, keep="prefer:tier=2", workers=1).mask == [False, True, False]


@pytest.mark.parametrize("held", [np.array, json.dumps])
def test_a_chat_is_read_from_an_array_or_a_cell_of_json(held):
    frame = pd.DataFrame({"messages": [held([{"role": "user", "content": said}]) for said in (A, B)]})
    assert indexer.dedupe(frame, test_set=[{"text": A}], workers=1).mask == [False, True]


def test_a_test_items_options_may_be_a_list_of_numbers():
    items = pd.DataFrame({"ask": ["Số nào là số nguyên tố?"], "choices": [np.array([4, 7, 9])]})
    rows = [{"text": f"Số nào là số nguyên tố? A. {first} B. 9 C. 4"} for first in (7, 11)]
    assert indexer.dedupe(rows, test_set=items, test_field=list(items), workers=1).mask == [False, True]


def test_documents_are_records_and_lone_texts_are_not():
    assert indexer.dedupe([Document(A, "a"), {"id": "b", "text": A}], workers=1).mask == [True, False]
    with pytest.raises(InputError, match="Record 2 is of type str"):
        indexer.dedupe([{"text": A}, B], workers=1)


def test_an_index_takes_the_rows_of_a_frame(embedded):
    frame = pd.DataFrame(as_records(a=A, b=B))
    assert embedded.add(frame).indexed == 2
    answers = embedded.query_many(frame.assign(id=["x", "y"]))
    assert list(map(copies_in, answers)) == [{"a": "exact"}, {"b": "exact"}]
