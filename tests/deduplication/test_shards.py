"""`-o FOLDER/`, which gives each input an output in its own format, and `--cut-repeated`."""

import datetime
import decimal
import gzip
import io
import json
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard
from warcio.archiveiterator import ArchiveIterator
from warcio.warcwriter import WARCWriter

import indexer
from indexer import InputError, ReadOptions
from tests.articles import article, as_records
from tests.cli.streams import json_rows
from tests.deduplication.corpora import contents
from tests.stores.command import write_rows

COMMON = article("common", 60)
NOTICE = "Đăng ký để nhận bản tin."


def own(name):
    """A record that stays, and a copy that goes unless it is the first."""
    return as_records(own=article(name, 60), copy=COMMON)


def lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


def wet(rows):
    writer = WARCWriter(stream := io.BytesIO(), gzip=True)
    writer.write_record(writer.create_warcinfo_record("crawl.wet.gz", {"software": "test"}))
    for row in rows:
        text = io.BytesIO(row["text"].encode())
        url = f"https://example.org/{row['id']}"
        writer.write_record(
            writer.create_warc_record(url, "conversion", text, warc_content_type="text/plain")
        )
    return stream.getvalue()


def typed_table(texts):
    count = len(texts)
    columns = {
        "text": pa.array(texts, pa.large_string()),
        "seen": pa.array([1_700_000_000_123_456_789] * count, pa.timestamp("ns", "UTC")),
        "day": pa.array([datetime.date(2024, 5, 3)] * count),
        "price": pa.array([decimal.Decimal("1.50")] * count, pa.decimal128(5, 2)),
        "site": pa.array(["a"] * count).dictionary_encode(),
        "rank": pa.array(range(count), pa.int16()),
        "tags": pa.array([[{"raw": b"\xff"}]] * count),
    }
    return pa.table(columns, metadata={"made by": "a test"})


@pytest.fixture
def folders(tmp_path):
    (tmp_path / "in" / "deep").mkdir(parents=True)
    return tmp_path / "in", tmp_path / "out"


def test_each_shard_keeps_its_name_and_its_format(folders):
    inputs, output = folders
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("inner.jsonl", lines(own("zip")))
    files = {
        "a.txt": COMMON.encode(),
        "array.json": json.dumps(own("array"), indent=1).encode(),
        "b.txt": COMMON.encode(),
        "c4.json.gz": gzip.compress(lines(own("c4"))),
        "crawl.wet.gz": wet(own("wet")),
        "deep/part.jsonl.zst": zstandard.compress(lines(own("zst"))),
        "nothing.csv": f"id,text\n1,{COMMON}\n".encode(),
        "packed.zip": packed.getvalue(),
        "table.tsv": f"id\ttext\n1\t{COMMON}\n2\t{article('tsv', 60)}\n".encode(),
    }
    for name, content in files.items():
        (inputs / name).write_bytes(content)
    output.mkdir()
    (output / "b.txt").write_bytes(files["b.txt"])
    done = indexer.dedupe(inputs, output, keep="first", workers=1)
    written = contents(output)
    assert set(written) == set(files) - {"b.txt", "packed.zip"} | {"packed.zip.jsonl"}
    assert written["a.txt"] == files["a.txt"]
    assert json.loads(written["array.json"]) == own("array")[:1]
    assert gzip.decompress(written["c4.json.gz"]) == lines(own("c4")[:1])
    assert zstandard.decompress(written["deep/part.jsonl.zst"], 10**6) == lines(own("zst")[:1])
    assert written["nothing.csv"] == b"id,text\n"
    assert written["table.tsv"].decode() == f"id\ttext\n2\t{article('tsv', 60)}\n"
    assert written["packed.zip.jsonl"] == lines(own("zip")[:1])
    crawled = [
        (one.rec_type, one.raw_stream.read()) for one in ArchiveIterator(io.BytesIO(written["crawl.wet.gz"]))
    ]
    assert crawled == [("warcinfo", b"software: test\r\n"), ("conversion", article("wet", 60).encode())]
    [group] = done.groups
    assert group.origin == f"{inputs}/a.txt"
    assert f"{inputs}/deep/part.jsonl.zst:2" in [one.origin for one in group.duplicates]


def test_parquet_keeps_its_columns_types_and_compression(folders, tiny):
    inputs, output = folders
    texts = [COMMON if n % 3 == 0 else None if n == 4 else article(n, 30) for n in range(50)]
    pq.write_table(typed_table(texts), inputs / "a.parquet", row_group_size=7, compression="zstd")
    pq.write_table(typed_table([COMMON]), inputs / "b.parquet")
    (inputs / "broken.parquet").write_bytes((inputs / "b.parquet").read_bytes()[:200])
    done = indexer.dedupe(inputs, f"{output}/", keep="first", workers=1)
    source = pq.read_table(inputs / "a.parquet")
    expected = source.take([n for n in range(50) if n % 3 or not n])
    assert pq.read_table(output / "a.parquet").equals(expected, check_metadata=True)
    assert pq.read_metadata(output / "a.parquet").row_group(0).column(0).compression == "ZSTD"
    assert pq.read_table(output / "b.parquet").equals(source.slice(0, 0))
    assert len(done.rejected) == 1
    both = [inputs / "a.parquet", inputs / "b.parquet"]
    indexer.dedupe(both, output / "one.parquet", keep="first", workers=1)
    assert pq.read_table(output / "one.parquet").equals(expected)
    pq.write_table(pa.table({"text": [COMMON]}), inputs / "b.parquet")
    with pytest.raises(InputError, match="differ in their columns"):
        indexer.dedupe(both, output / "one.parquet")


def test_shards_of_one_name_keep_their_folders(folders):
    inputs, output = folders
    shards = [write_rows(folder / "part.jsonl", own(folder.name)) for folder in (inputs, inputs / "deep")]
    indexer.dedupe(shards, f"{output}/")
    assert set(contents(output)) == {"part.jsonl", "deep/part.jsonl"}
    for options in ({"output": inputs / "deep"}, {"work_dir": inputs / "work"}):
        with pytest.raises(InputError, match="would be read as part of"):
            indexer.dedupe(inputs, **options)


def test_lines_that_enough_kept_documents_hold_are_cut(folders, tiny, caplog):
    inputs, output = folders
    stories, rare = [article(n, 60) for n in range(6)], "Ảnh của tòa soạn"
    rows = [
        {"body": {"text": f"{stories[0]}\n\n{NOTICE}\n\n12\n{rare}"}, "n": 1},
        {"body": {"text": f"  {NOTICE}\r\n{stories[1]}\r\n12\r\n{rare}\r\n{rare}\r\n"}},
        {"body": {"text": f"{stories[2]}\n12\n{NOTICE}"}},
        {"body": {"text": NOTICE}},
        {"body": {"text": f"{stories[3]} {NOTICE}"}},
    ]
    write_rows(inputs / "a.jsonl", [*rows, rows[0], rows[0]])
    table = typed_table([f"{stories[4]}\n{NOTICE}", stories[5]])
    pq.write_table(
        table.append_column("body", pa.StructArray.from_arrays([table["text"].chunk(0)], ["text"])),
        inputs / "b.parquet",
    )
    done = indexer.dedupe(
        inputs, f"{output}/", cut_repeated=3, options=ReadOptions(text_field="body.text"), workers=1
    )
    assert json_rows((output / "a.jsonl").read_bytes()) == [
        {"body": {"text": f"{stories[0]}\n\n12\n{rare}"}, "n": 1},
        {"body": {"text": f"{stories[1]}\r\n12\r\n{rare}\r\n{rare}\r\n"}},
        {"body": {"text": f"{stories[2]}\n12"}},
        *rows[3:],
    ]
    cut = pq.read_table(output / "b.parquet")
    assert cut.schema.equals(pq.read_schema(inputs / "b.parquet"))
    assert cut["body"].to_pylist() == [{"text": text} for text in stories[4:]]
    assert (done.cut_lines, done.repeated_lines) == (4, [(NOTICE, 5)])
    assert "as all their lines are repeated: 1" in caplog.text


def test_a_whole_file_that_is_cut_becomes_a_record_and_markup_is_left_alone(folders, caplog):
    inputs, output = folders
    for name in "ab":
        (inputs / f"{name}.md").write_text(f"{NOTICE}\n\n{article(name)}\n\n# Kết luận {name}\n\nHết {name}.")
    page = [{"content": f"<p>{article('page')}</p>\n{NOTICE}\n<p>Hết</p>"}]
    write_rows(inputs / "c.jsonl", page)
    indexer.dedupe(inputs, f"{output}/", cut_repeated=2)
    assert set(contents(output)) == {"a.md.jsonl", "b.md.jsonl", "c.jsonl"}
    [document] = indexer.read(output / "a.md.jsonl")
    assert document.text.startswith(article("a"))
    assert json_rows((output / "c.jsonl").read_bytes()) == page
    assert "would break their HTML or chat: 1" in caplog.text


def test_a_tables_rows_go_through_byte_for_byte(folders):
    inputs, output = folders
    header, first, last = ";text;n;n;+x\r\n", f'0;"{COMMON}\r\nHết";1;2;=3\r\n', f"3;{article(3)};1.50;;"
    (inputs / "a.csv").write_bytes(f'{header}{first}{first}2;"not" closed;;;\r\n{last}'.encode())
    (inputs / "b.TSV").write_text(f"id\ttext\n1\t{COMMON} Hết\n2\t{article(4)}\n", "utf-16")
    indexer.dedupe(inputs, f"{output}/", keep="first")
    assert (output / "a.csv").read_bytes().decode() == header + first + last
    assert (output / "b.TSV").read_text("utf-16") == f"id\ttext\n2\t{article(4)}\n"


def test_cutting_leaves_other_fields_as_they_were_spelt(folders):
    inputs, output = folders
    line = '{{ "id":1.50, "text" : "{}", "more": {{"p": 0.1234567890123456789012, "big": 1e400}} }}\n'
    (inputs / "a.jsonl").write_text("".join(line.format(f"{article(n)}\\n{NOTICE}") for n in range(2)))
    indexer.dedupe(inputs, f"{output}/", cut_repeated=2, report=output / "report.html")
    assert (output / "a.jsonl").read_text() == "".join(line.format(article(n)) for n in range(2))


def test_no_file_of_the_users_is_lost_and_strays_are_named(folders, caplog):
    inputs, output = folders
    output.mkdir()
    for name in ("a.txt", "b.txt"):
        (inputs / name).write_text(COMMON)
    (output / "b.txt").write_text("mine")
    indexer.dedupe(inputs, output)
    assert (output / "b.txt").read_text() == "mine"
    assert "did not write, such as b.txt;" in caplog.text
    with zipfile.ZipFile(inputs / "c.zip", "w") as archive:
        archive.writestr("inner.jsonl", lines(own("zip")))
    with pytest.raises(InputError, match="an input or another output"):
        indexer.dedupe(inputs, output, groups=output / "c.zip.jsonl")


def test_an_input_is_not_replaced_under_another_of_its_names(folders, monkeypatch):
    inputs, output = folders
    output.mkdir()
    with write_rows(output / "input-1.jsonl", own("piped") * 2).open() as piped:
        monkeypatch.setattr("sys.stdin", piped)
        with pytest.raises(InputError, match="an input"):
            indexer.dedupe("-", output)
    (inputs / "a.txt").write_text(COMMON)
    (output / "a.txt").hardlink_to(inputs / "a.txt")
    with pytest.raises(InputError, match="an input"):
        indexer.dedupe(inputs, output)


def test_two_shards_are_not_written_to_one_file(folders):
    inputs, output = folders
    output.mkdir()
    for name in "ab":
        write_rows(inputs / f"{name}.jsonl", own(name))
    (output / "b.jsonl").symlink_to("a.jsonl")
    with pytest.raises(InputError, match="or another output"):
        indexer.dedupe(inputs, output)
