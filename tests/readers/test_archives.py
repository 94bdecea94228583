import gzip
import io
import json
import struct
import tracemalloc
import unicodedata
import zipfile
import zlib

import pytest

from indexer.document import Document, Rejected
from indexer.readers import limits
from tests.readers.samples import (
    FERRY,
    LIBRARY,
    as_windows_1258,
    cause,
    document,
    documents,
    outcomes,
    pdf,
    xlsx,
    zipped,
)


def with_raw_name(name, extra=b""):
    """zipfile writes only UTF-8 names, so a stand-in of the same length is replaced."""
    info = zipfile.ZipInfo("x" * len(name))
    info.extra = extra
    return zipped({info: FERRY}).replace(b"x" * len(name), name)


def test_an_archive_reads_as_its_folder_does(saved):
    files = {
        "b.txt": FERRY,
        "word/a.pdf": pdf([(400, FERRY[:60])]),
        "word.xlsx": xlsx(a=[["text"], [LIBRARY]]),
        "a/c.jsonl.gz": gzip.compress(json.dumps({"text": LIBRARY}).encode()),
        "a/unclear.json": '{"version": 1}',
        "a/picture.png": b"\x89PNG",
        "__MACOSX/b.txt": "x",
        "a/.DS_Store": "x",
    }
    for name, content in files.items():
        saved(f"in/{name}", content)
    archive = outcomes(saved("in.zip", zipped({"a/": "", **files})))
    assert [type(found) for found in archive] == [Document, Rejected, Rejected, *[Document] * 3]
    assert repr(archive).replace("in.zip/", "in/") == repr(outcomes("in"))


@pytest.mark.parametrize(
    ("name", "encode"),
    [
        ("Nguyễn Văn Đức_12/bài làm.txt", str.encode),
        ("Nguyễn Văn Đức_12/bài làm.txt", lambda name: unicodedata.normalize("NFD", name).encode()),
        ("Nguyễn Văn Đức_12/bài làm.txt", as_windows_1258),
        ("Bài 1.txt", as_windows_1258),
        ("Курсовая работа.txt", lambda name: name.encode("cp866")),
        ("Курсовая работа.txt", lambda name: name.encode("cp1251")),
        ("Эссе.txt", lambda name: name.encode("cp866")),
        ("Иванов.txt", lambda name: name.encode("cp1251")),
        ("Müller résumé.txt", lambda name: name.encode("cp437")),
        ("Lê Hà.txt", lambda name: name.encode("cp437")),
    ],
)
def test_names_that_do_not_say_their_encoding(saved, name, encode):
    assert document(saved("a.zip", with_raw_name(encode(name)))).id == f"a.zip/{name}"


def test_the_unicode_path_field_wins_over_a_name_that_lost_its_letters(saved):
    field = b"\1" + struct.pack("<L", zlib.crc32(b"Vi?t.txt")) + "Việt.txt".encode()
    content = with_raw_name(b"Vi?t.txt", struct.pack("<HH", 0x7075, len(field)) + field)
    assert document(saved("a.zip", content)).id == "a.zip/Việt.txt"


def test_ids_stay_inside_the_archive_and_apart(saved):
    members = {"../a.txt": "1", "/a.txt": "2", "a (2).txt": "3", "b\\c.txt": "4"}
    assert {found.id: found.text for found in documents(saved("a.zip", zipped(members)))} == {
        "a.zip/a.txt": "1",
        "a.zip/a (3).txt": "2",
        "a.zip/a (2).txt": "3",
        "a.zip/b/c.txt": "4",
    }


def test_nesting(saved):
    content = zipped({"a.txt": FERRY})
    for _ in range(limits.ARCHIVE_NESTING - 1):
        content = zipped({"in.zip": content})
    assert document(saved("a.zip", content)).id == "a.zip/in.zip/in.zip/a.txt"
    assert "nested over the limit" in cause(saved("b.zip", zipped({"in.zip": content})))


@pytest.mark.parametrize(("limit", "value"), [("ARCHIVE_ENTRIES", 9), ("ARCHIVE_BYTES", 9_999)])
def test_limits_are_checked_before_anything_is_unpacked_and_shared_when_nested(
    saved, monkeypatch, limit, value
):
    monkeypatch.setattr(limits, limit, value)
    assert "over the limit" in cause(saved("a.zip", zipped({f"{n}.txt": "a " * 500 for n in range(10)})))
    half = zipped({f"{n}.txt": "a " * 500 for n in range(5)})
    found = outcomes(saved("b.zip", zipped({"1.zip": half, "2.zip": half})))
    assert [type(one) for one in found[:6]] == [Document] * 5 + [Rejected]
    assert (found[5].origin, "over the limit" in found[5].cause) == ("b.zip/2.zip", True)


def test_too_many_entries_are_refused_without_listing_them(saved, monkeypatch):
    name = saved("a.zip", zipped({f"{n}": "" for n in range(10)}))
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 9)
    monkeypatch.delattr(zipfile, "ZipFile")
    assert "9 entries" in cause(name)


def test_compressed_files_inside_count_towards_the_limit(saved, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 250_000)
    found = outcomes(saved("a.zip", zipped({f"{n}.gz": gzip.compress(b"a " * 50_000) for n in range(9)})))
    assert [type(one) for one in found] == [Document, Document, Rejected, Rejected]
    assert found[-1].origin == "a.zip"


@pytest.mark.parametrize(
    "method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
)
def test_a_large_file_of_records_is_streamed(saved, monkeypatch, method):
    monkeypatch.setattr(limits, "TEXT_BYTES", 10_000)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        archive.writestr("a.jsonl", "".join(json.dumps({"text": f"{n} {FERRY}"}) + "\n" for n in range(500)))
    assert [found.text for found in documents(saved("a.zip", content.getvalue()))] == [
        f"{n} {FERRY}" for n in range(500)
    ]


def test_an_entry_that_understates_its_size_is_not_unpacked(saved):
    content = bytearray(zipped({"a.txt": bytes(20_000_000)}))
    struct.pack_into("<L", content, content.rindex(b"PK\1\2") + 24, 100)
    name = saved("a.zip", bytes(content))
    tracemalloc.start()
    assert "corrupt" in cause(name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


@pytest.mark.parametrize(
    ("offset", "value", "word"),
    [(8, 1, "encrypted"), (10, 9, "method"), (16, 0, "corrupt"), (40, 0o120777, "link")],
)
def test_a_bad_entry_costs_only_itself(saved, offset, value, word):
    content = bytearray(zipped({"a.txt": FERRY, "b.txt": LIBRARY}))
    struct.pack_into("<H", content, content.index(b"PK\1\2") + offset, value)
    bad, good = outcomes(saved("a.zip", bytes(content)))
    assert (bad.origin, word in bad.cause, good.text) == ("a.zip/a.txt", True, LIBRARY)
