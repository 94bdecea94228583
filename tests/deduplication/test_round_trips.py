"""What is kept is written as it was read, in every output format."""

import csv
import gzip
import io
import json
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from warcio.archiveiterator import ArchiveIterator

import indexer
from indexer import InputError
from indexer.writers.lines import as_text
from tests.articles import article, as_records
from tests.cli.streams import csv_rows, json_rows
from tests.deduplication.test_shards import wet
from tests.stores.command import write_rows

A, B = article("a", 40), article("b", 40)
TEXTS = st.lists(st.sampled_from([A, f'{B}\n"Hết", rồi; thôi', "👍", "=..."]), min_size=1, max_size=6)
CELLS = st.text("aệ1 ,;\t\"'\n=-", max_size=6)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text('aệ\0\u2028😀\\"', max_size=6),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(CELLS, inner, max_size=2),
    max_leaves=3,
)
COLUMNS = {
    pa.int8(): st.integers(-128, 127),
    pa.uint64(): st.integers(0, 2**64 - 1),
    pa.float32(): st.floats(width=32, allow_nan=False),
    pa.binary(): st.binary(max_size=4),
    pa.string_view(): CELLS,
    pa.decimal128(9, 3): st.decimals(-999, 999, places=3),
    pa.timestamp("us"): st.datetimes(),
    pa.large_list(pa.timestamp("ns", "UTC")): st.lists(st.integers(0, 2**62), max_size=2),
    pa.map_(pa.string(), pa.int32()): st.dictionaries(CELLS, st.integers(0, 9), max_size=2),
}
examples = settings(
    max_examples=15, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


def staying(texts):
    return [text not in texts[:n] or len(text) < 9 for n, text in enumerate(texts)]


def kept(rows, texts):
    return [row for row, stays in zip(rows, staying(texts), strict=True) if stays]


@pytest.fixture
def cleaned(tmp_path):
    def cleaned(content, suffix, written_as=None, **options):
        source, output = tmp_path / f"in{suffix}", tmp_path / f"out{written_as or suffix}"
        source.write_bytes(content)
        assert not indexer.dedupe(source, output, keep="first", workers=1, **options).rejected
        return output.read_bytes()

    return cleaned


@examples
@given(TEXTS, st.data(), st.booleans(), st.sampled_from(["\n", "\r\n"]))
def test_json(cleaned, texts, data, is_ascii, ending):
    rows = [{"text": text, "more": data.draw(VALUES)} for text in texts]
    lines = [
        (json.dumps(row, ensure_ascii=is_ascii, separators=(" ,", ":")) + ending).encode() for row in rows
    ]
    assert gzip.decompress(cleaned(b"".join(lines), ".jsonl", ".jsonl.gz")) == b"".join(kept(lines, texts))
    assert repr(json.loads(cleaned(json.dumps(rows, indent=1).encode(), ".json"))) == repr(kept(rows, texts))


@examples
@given(
    TEXTS,
    st.data(),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_tables(cleaned, texts, data, separator, encoding, ending, quoting):
    def table(rows, *more):
        writer = csv.writer(
            file := io.StringIO(), delimiter=separator, lineterminator=ending, quoting=quoting
        )
        writer.writerows([("id", "more", "text", *more), *rows])
        return file.getvalue().encode(encoding)

    def cells(content):
        return list(csv.reader(io.StringIO(content.decode(encoding), newline=""), delimiter=separator))

    rows = [(f"r{n}", data.draw(CELLS), text) for n, text in enumerate(texts)]
    suffix = ".tsv" if separator == "\t" else ".csv"
    assert cleaned(table(rows), suffix) == table(kept(rows, texts))
    marks = [
        "" if stays else f"r{texts.index(text)}" for text, stays in zip(texts, staying(texts), strict=True)
    ]
    marked = table([(*row, mark) for row, mark in zip(rows, marks, strict=True)], "of")
    assert cells(cleaned(table(rows), suffix, mark="of")) == cells(marked)


@examples
@given(TEXTS, st.data(), st.sampled_from([".csv", ".tsv"]))
def test_records_as_a_table_change_only_by_the_guard_against_formulas(cleaned, texts, data, suffix):
    rows = [{"text": text, "more": data.draw(CELLS)} for text in texts]
    written = cleaned("\n".join(map(json.dumps, rows)).encode(), ".jsonl", suffix)
    guarded = [{name: as_text(value) for name, value in row.items()} for row in kept(rows, texts)]
    assert csv_rows(written, "," if suffix == ".csv" else "\t") == guarded


@examples
@given(TEXTS, st.data())
def test_parquet(cleaned, texts, data):
    columns = {
        str(kind): pa.array([data.draw(st.none() | values) for _ in texts], kind)
        for kind, values in COLUMNS.items()
    }
    pq.write_table(pa.table({"text": texts, **columns}), file := io.BytesIO(), row_group_size=2)
    source = pq.read_table(file)
    expected = pa.concat_tables(kept([source.slice(n, 1) for n in range(len(texts))], texts))
    assert pq.read_table(io.BytesIO(cleaned(file.getvalue(), ".parquet"))).equals(
        expected, check_metadata=True
    )


@examples
@given(TEXTS)
def test_warc(cleaned, texts):
    def records(content):
        found = ArchiveIterator(io.BytesIO(content))
        return [(one.rec_headers.headers, one.raw_stream.read()) for one in found]

    content = wet([{"id": n, "text": text} for n, text in enumerate(texts)])
    info, *pages = records(content)
    assert records(cleaned(content, ".warc.gz")) == [info, *kept(pages, texts)]


@pytest.mark.parametrize(
    "times", [[datetime(9999, 12, 31), datetime(1, 1, 1)], [1_700_000_000_123_456_789, 1]]
)
def test_sparks_times_keep_their_years_and_their_nanoseconds(cleaned, times):
    unit = "ns" if isinstance(times[0], int) else "us"
    table = pa.table({"text": [A, B], "at": pa.array(times, pa.timestamp(unit))})
    pq.write_table(table, file := io.BytesIO(), use_deprecated_int96_timestamps=True, store_schema=False)
    written = io.BytesIO(cleaned(file.getvalue(), ".parquet"))
    assert pq.read_table(written, coerce_int96_timestamp_unit=unit).equals(table)
    assert pq.read_metadata(written).schema.column(1).physical_type == "INT96"


def test_a_table_that_is_cut_keeps_its_separator_mark_and_escapes(cleaned):
    def table(end):
        rows = (f'{n};1,5;"{article(n, 30)} \\"Hết\\"{end}"\n' for n in range(3))
        return f"\ufeffid;giá;text\n{''.join(rows)}".encode()

    written = cleaned(table("\nTheo dõi chúng tôi."), ".csv", cut_repeated=3)
    assert written.replace(b'"', b"") == table("").replace(b'"', b"") and written.count(b'\\"') == 6


def test_guarded_cells_are_counted(tmp_path):
    rows = [{"phone": "+84 912", "text": f"- {A}", "n": "-5"}]
    assert indexer.dedupe(write_rows(tmp_path / "in.jsonl", rows), tmp_path / "out.csv").guarded_cells == 2


def test_mark_adds_one_field_to_every_record(cleaned):
    rows = as_records(a=A, b=B, copy=A)
    marked = [row | {"of": of} for row, of in zip(rows, (None, None, "a"), strict=True)]
    lines = "\n".join(map(json.dumps, rows)).encode()
    assert json_rows(cleaned(lines, ".jsonl", mark="of")) == marked
    pq.write_table(pa.Table.from_pylist(rows), file := io.BytesIO())
    assert pq.read_table(io.BytesIO(cleaned(file.getvalue(), ".parquet", mark="of"))).to_pylist() == marked
    with pytest.raises(InputError, match="'id' already"):
        cleaned(lines, ".jsonl", mark="id")
