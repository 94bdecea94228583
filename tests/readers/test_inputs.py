import bz2
import gzip
import io
import json
import lzma
import os
import pickle
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
import zstandard

from indexer.api.sources import read_lines, read_upload
from indexer.document import Document, Rejected
from indexer.errors import InputError
from indexer.readers import ReadOptions, limits, read, read_shard, shards_of
from tests.readers.formats.written import para, word
from tests.readers.samples import FERRY, LIBRARY, cause, document, documents, outcomes, pdf, xlsx, zipped

LINES = "".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate([FERRY, LIBRARY]))


@pytest.fixture
def stdin(monkeypatch):
    return lambda content: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))


def test_a_file_is_named_by_its_normalised_path(saved):
    saved("tin/a.txt", FERRY)
    assert document("./tin/../tin//a.txt", language="vi") == Document(FERRY, "tin/a.txt", language="vi")


def test_folders_are_read_in_order_without_hidden_files_or_loops(saved):
    for name in "b.txt", "a/z.txt", "c", ".trunglap/x.txt", "a/.x.txt", "~$a.docx", "Thumbs.db", "_SUCCESS":
        saved(name, FERRY)
    Path("a/up").symlink_to("..")
    assert [found.id for found in documents(".")] == ["a/z.txt", "b.txt", "c"]


@pytest.mark.parametrize("name", ["missing.txt", "", "ftp://me:secret@host.invalid/a"])
def test_a_missing_input_stops_the_run_before_anything_is_read(saved, name):
    with pytest.raises(InputError) as error:
        read([saved("a.txt", FERRY), name], ReadOptions())
    assert "secret" not in str(error.value)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8_gives_a_storable_id(saved):
    assert document(saved(os.fsdecode(b"b\xe0i.txt"), FERRY)).id == "b\\xe0i.txt"


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("xz", lzma), ("bz2", bz2), ("zst", zstandard)])
def test_compressed_files(saved, suffix, module):
    packed = module.compress(LINES.encode())
    assert documents(saved(f"a.jsonl.{suffix}", packed)) == documents(saved("a.jsonl", LINES))
    assert "cut short" in outcomes(saved(f"b.jsonl.{suffix}", packed[:-9]))[-1].cause


def test_every_frame_of_a_zstandard_file_is_read(saved):
    skippable = b"\x50\x2a\x4d\x18\x04\0\0\0size"
    frames = (skippable + zstandard.compress(LINES.encode())) * 30
    assert [found.text for found in documents(saved("a.jsonl.zst", frames))] == [FERRY, LIBRARY] * 30
    assert "corrupt" in outcomes(saved("b.jsonl.zst", frames + b"rubbish"))[-1].cause


def test_records_before_the_cut_in_a_compressed_file_are_kept(saved):
    *kept, last = outcomes(saved("a.jsonl.gz", gzip.compress(LINES.encode() * 5)[:-8]))
    assert [found.text for found in kept] == [FERRY, LIBRARY] * 5
    assert "cut short" in last.cause


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        gzip.compress(LINES.encode()),
        json.dumps([{"text": FERRY}, {"text": LIBRARY}], indent=1).encode(),
        f'id,text\n1,"{FERRY}"\n2,"{LIBRARY}"\n'.encode(),
    ],
    ids=["lines", "bom", "utf-16", "gzip", "array", "csv"],
)
def test_records_on_stdin(stdin, content):
    stdin(content)
    assert [found.text for found in documents("-")] == [FERRY, LIBRARY]


def test_plain_text_on_stdin_is_one_document(stdin):
    stdin(f"[1] {FERRY}\n\n{LIBRARY}\n".encode())
    assert document("-").text == f"[1] {FERRY}\n\n{LIBRARY}\n"


def test_a_broken_first_line_on_stdin_does_not_turn_the_rest_into_text(stdin):
    stdin(f"oops\n{LINES}".encode())
    first, *rest = outcomes("-")
    assert (first.origin, [found.text for found in rest]) == ("-:1", [FERRY, LIBRARY])


def test_each_line_on_stdin_is_answered_before_the_next_arrives(monkeypatch):
    reading, writing = os.pipe()
    with (
        os.fdopen(reading) as source,
        ThreadPoolExecutor() as pool,
        os.fdopen(writing, "wb", buffering=0) as sink,
    ):
        monkeypatch.setattr(sys, "stdin", source)
        stream = read(["-"], ReadOptions())
        for number, line in enumerate(
            [b'{"x": 1}\n', b'{"text": "a"}\n', b"broken\n", b'{"text": "b"}\n'], 1
        ):
            sink.write(line)
            assert pool.submit(next, stream).result(timeout=60).origin == f"-:{number}"


@pytest.mark.parametrize("encoding", [None, "windows-1258"])
def test_by_line_even_a_broken_first_line_is_rejected_at_once(monkeypatch, encoding):
    reading, writing = os.pipe()
    with os.fdopen(reading) as source, ThreadPoolExecutor() as pool, os.fdopen(writing, "wb", 0) as sink:
        monkeypatch.setattr(sys, "stdin", source)
        stream = read_lines("-", ReadOptions(encoding=encoding))
        for number, line in enumerate([b"oops\n", b"{\n", b"[\n", b'{"x": 1}\n'], 1):
            sink.write(line)
            found = pool.submit(next, stream).result(timeout=60)
            assert (type(found), found.origin) == (Rejected, f"-:{number}")
        sink.close()
        assert list(stream) == []


def test_an_upload_is_read_from_its_bytes_alone(saved):
    name = saved("a.txt", LIBRARY)
    assert list(read_upload(name, FERRY.encode())) == [Document(FERRY, name)]
    assert [found.id for found in read_upload("b.zip", zipped({"a.txt": FERRY}))] == ["b.zip/a.txt"]
    [unclear] = read_upload("a.json", b'{"x": 1}')
    assert "no text field" in unclear.cause


def test_an_upload_may_unpack_only_so_far(monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 1000)
    for content in gzip.compress(b"a " * 1000), zipped({"a.txt": "a " * 1000}):
        [refused] = read_upload("a", content)
        assert "over the limit" in refused.cause


def test_office_files_and_the_documents_in_them_draw_on_an_uploads_limit(monkeypatch):
    inner = word(para(FERRY * 100))
    outer = word('<w:altChunk r:id="a.docx"/>', parts={"a.docx": ("aFChunk", inner)})
    uploads = inner, outer, zipped({"a.docx": outer}), xlsx(a=[["text"], [FERRY * 100]])
    for limit, kind in (20_000, Rejected), (40_000, Document):
        monkeypatch.setattr(limits, "UPLOAD_BYTES", limit)
        assert [{type(one) for one in read_upload("a", content)} for content in uploads] == [{kind}] * 4


@pytest.mark.parametrize(
    ("name", "head", "line"), [("a.jsonl", "", '{"text": "a"}'), ("a.csv", "text\n", "a")]
)
def test_a_flood_of_blank_lines_is_refused_but_spaced_records_are_read(saved, monkeypatch, name, head, line):
    monkeypatch.setattr(limits, "BLANK_LINES", 1000)
    assert len(documents(saved(name, head + (line + "\n" * 50) * 100))) == 100
    assert "blank lines" in outcomes(saved(name, head + (line + "\n" * 900) * 100))[-1].cause


def test_an_upload_is_never_handed_to_libreoffice():
    old = b"\xd0\xcf\x11\xe0" + bytes(600)
    found = [*read_upload("a.doc", old), *read_upload("a.zip", zipped({"a.doc": old}))]
    assert ["not read from an upload" in one.cause for one in found] == [True, True]


def test_shards_are_read_apart_with_each_file_and_row(saved):
    saved("in/a.jsonl", f"\n{LINES}broken")
    saved("in/b.zip", zipped({"c.csv": "text\nx\n", "d:1": "y"}))
    shards = pickle.loads(pickle.dumps(shards_of(["in", "in/a.jsonl"])))
    assert [shard.path for shard in shards] == [Path("in/a.jsonl").absolute(), Path("in/b.zip").absolute()]
    assert [(found.file, found.row) for shard in shards for found in read_shard(shard, ReadOptions())] == [
        *(("in/a.jsonl", row) for row in (2, 3, 4)),
        ("in/b.zip/c.csv", 2),
        ("in/b.zip/d:1", None),
    ]


def test_an_input_with_nothing_in_it_gets_a_warning(saved, caplog):
    saved("folder/.hidden", FERRY)
    assert outcomes(saved("a.jsonl", ""), saved("b.csv", "id,text\n"), "folder") == []
    assert caplog.messages == [f"{name} holds no documents" for name in ("a.jsonl", "b.csv", "folder")]


def sourced(*inputs):
    return [found for shard in shards_of(inputs) for found in read_shard(shard, ReadOptions())]


def test_originals(saved):
    exact = b'{ "TEXT":"a\\u00e0",  "id": 1.0 }\r\n'
    inputs = [
        saved("a.jsonl", exact + b"broken"),
        saved("b.csv", "Nội dung;Mã\nx;007\n"),
        saved("c.txt", "y"),
    ]
    assert [found.original for found in sourced(*inputs)] == [
        exact,
        None,
        '{"Nội dung": "x", "Mã": "007"}\n'.encode(),
        b'{"id": "c.txt", "text": "y"}\n',
    ]


def test_one_id_with_two_texts_gets_a_warning_that_names_both(saved, caplog):
    documents(saved("a.jsonl", LINES * 2), saved("b.csv", "id,text\n1,khác\n"))
    (warning,) = caplog.messages
    assert "a.jsonl:2 and b.csv:2" in warning


@pytest.mark.parametrize(
    ("name", "content", "word"),
    [
        ("a.txt", Random(1).randbytes(2000), "binary"),
        ("a.jsonl", Random(1).randbytes(2000), "binary"),
        ("a.csv", bytes(2000), "binary"),
        ("a.png", b"\x89PNG\r\n\x1a\n", "picture"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "save it as .docx"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600), "corrupt"),
        ("a.rtf", rb"{\rtf1 x", "cut short"),
        ("a.xml", b'<?xml version="1.0"?><a>x</a>', "XML"),
        ("a.zip", zipped({"a.txt": "x"})[:-9], "cut short"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", "unpack"),
        ("a.docx", zipped({"word/document.xml": "x"}), "corrupt"),
        ("a.xlsx", xlsx(a=[["text"], ["x"]])[:-30], "corrupt"),
        ("a.pdf", b"%PDF-1.4 and no more", "corrupt"),
        ("a.pdf", b"<html>Not found</html>", "not that of a .pdf"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named_and_the_rest_goes_on(saved, name, content, word):
    bad, good = outcomes(saved(name, content), saved("good.txt", FERRY))
    assert (bad.origin, good.text) == (name, FERRY)
    assert word in bad.cause


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("TEXT_CHARACTERS", "a.txt", FERRY),
        ("TEXT_CHARACTERS", "a.jsonl", json.dumps({"text": FERRY})),
        ("TEXT_CHARACTERS", "a.pdf", pdf([(400, FERRY)])),
        ("TEXT_BYTES", "a.txt.gz", gzip.compress(b"a " * 1000)),
        ("TEXT_BYTES", "a.json", json.dumps([{"text": FERRY * 5000}])),
        ("FILE_BYTES", "a.pdf", pdf([(400, "a")])),
        ("UNPACKED_BYTES", "a.xlsx", xlsx(a=[["text"], ["x"]])),
    ],
    ids=lambda value: value[:15] if isinstance(value, str) else "",
)
def test_limits(saved, monkeypatch, limit, name, content):
    monkeypatch.setattr(limits, limit, 100)
    assert "over the limit" in cause(saved(name, content))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINES.encode()),
        ("a.jsonl.gz", gzip.compress(LINES.encode(), mtime=0)),
        ("a.jsonl.zst", zstandard.compress(LINES.encode())),
        ("a.zip", zipped({"à/a.jsonl": LINES, "b.zip": zipped({"b.txt": FERRY})})),
        ("a.json", json.dumps([{"text": FERRY, "tags": [1, {"a": 2}]}] * 2).encode()),
        ("a.csv", f'id,text\n1,"{FERRY}"\n2,"{LIBRARY}"\n'.encode("utf-16")),
        ("a.xlsx", xlsx(a=[["text"], [FERRY]])),
        ("a.pdf", pdf([(400, FERRY[:60]), (388, FERRY[60:120])])),
        ("a.md", f"---\ntitle: a\n---\n# b\n{FERRY}".encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_random_damage_never_gives_a_traceback_or_an_unstorable_string(saved, name, content):
    random = Random(7)
    for _ in range(150):
        damaged = bytearray(content)
        for _ in range(random.randint(1, 4)):
            at = random.randrange(len(damaged))
            damaged[at : at + random.randint(0, 3)] = random.randbytes(random.randint(0, 3))
        with suppress(InputError):
            for found in sourced(saved(name, bytes(damaged))):
                outcome, original = found.outcome, found.original
                assert original is None or (outcome.text + outcome.title + original.decode()).encode()


def test_importing_the_readers_loads_no_heavy_library():
    heavy = {"numpy", "lxml", "trafilatura", "docx", "pypdfium2", "urllib3", "chardet"}
    code = "import sys, indexer.readers; print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_what_spark_and_hive_hide_is_skipped_only_in_their_folders(saved):
    read = ["essays/_bai.txt", "table/_site=a/part-0.txt", "table/site=b/part-0.txt"]
    for name in *read, "table/_temporary/0/part-0.txt", "table/site=b/_committed_17", "table/_tmp.x/0.txt":
        saved(name, FERRY)
    assert [found.id for found in documents("essays", "table")] == read


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
@pytest.mark.parametrize("typed", ["NFC", "NFD"])
def test_a_name_is_found_in_either_unicode_form(saved, stored, typed):
    saved(unicodedata.normalize(stored, "lớp/tiểu luận.txt"), FERRY)
    for name in "lớp", "lớp/tiểu luận.txt":
        assert [found.id for found in documents(unicodedata.normalize(typed, name))] == ["lớp/tiểu luận.txt"]
