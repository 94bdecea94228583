import gzip
import io
import sys
import zlib

import brotli
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from indexer.document import Document, Rejected
from indexer.readers.compression import zstd
from tests.readers.samples import (
    FERRY,
    LIBRARY,
    MARKET,
    as_windows_1258,
    cause,
    document,
    documents,
    news_page,
    outcomes,
    pdf,
)

URL, DATE = "https://bao.example/pha", "2024-05-03T08:00:00Z"
PAGE = news_page("Bến phà cũ sắp ngừng chạy", FERRY, MARKET).encode()


def record(content, kind="response", status="200 OK", http=None, warc=None, packed=False):
    file = io.BytesIO()
    writer = WARCWriter(file, gzip=packed)
    headers = {"Content-Type": "text/html"} | (http or {})
    writer.write_record(
        writer.create_warc_record(
            URL,
            kind,
            io.BytesIO(content),
            len(content),
            warc_content_type="text/plain" if kind == "conversion" else "",
            warc_headers_dict={"WARC-Date": DATE} | (warc or {}),
            http_headers=StatusAndHeaders(status, list(headers.items()), "HTTP/1.1")
            if kind == "response"
            else None,
        )
    )
    return file.getvalue()


def crawl(packed=False):
    return b"".join(
        [
            record(b"software: a crawler", "warcinfo", packed=packed),
            record(PAGE, packed=packed),
            record(b"Not found", status="404 Not Found", packed=packed),
            record(b"\x89PNG", http={"Content-Type": "image/png"}, packed=packed),
            record(pdf([(400, LIBRARY[:60])]), http={"Content-Type": "application/pdf"}, packed=packed),
        ]
    )


@pytest.mark.parametrize(
    "content", [crawl(), crawl(packed=True), gzip.compress(crawl())], ids=["plain", "by record", "whole"]
)
def test_each_page_is_a_document_with_its_url_and_date(saved, caplog, content):
    page, paper = documents(saved("a.warc", content))
    assert (page.title, page.text, page.origin) == (
        "Bến phà cũ sắp ngừng chạy",
        f"{FERRY}\n{MARKET}",
        "a.warc:2",
    )
    assert (page.metadata["url"], page.metadata["date"]) == (URL, DATE)
    assert paper.text == LIBRARY[:60].strip()
    assert page.id != paper.id, "two captures of one URL are two documents"
    [warning] = caplog.messages
    assert "1 redirects and errors, 1 pictures" in warning


def test_the_text_of_a_wet_record_is_never_taken_for_another_format(saved):
    texts = [FERRY, '{"text": "x"}', "id,text\n1,a", "WARC/1.0\n"]
    found = documents(saved("a.wet", b"".join(record(text.encode(), "conversion") for text in texts)))
    assert [(one.text, one.metadata) for one in found] == [
        (text, {"url": URL, "date": DATE}) for text in texts
    ]


def test_chunks_compression_and_old_encodings(saved):
    packed = gzip.compress(as_windows_1258(f"<p>{FERRY}</p>"))
    chunks = b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in (packed[:50], packed[50:], b""))
    http = {"Transfer-Encoding": "chunked", "Content-Encoding": "gzip"}
    assert document(saved("a.warc", record(chunks, http=http))).text == FERRY


def test_a_page_that_the_crawler_cut_off_is_partly_unread(saved):
    assert not document(saved("a.warc", record(PAGE))).is_partly_unread
    assert document(saved("b.warc", record(PAGE, warc={"WARC-Truncated": "length"}))).is_partly_unread


def test_a_bad_page_costs_only_itself(saved):
    cut = record(gzip.compress(PAGE)[:-30], http={"Content-Encoding": "gzip"})
    bad, good = outcomes(saved("a.warc", cut + record(PAGE)))
    assert (bad.origin, URL in bad.cause, type(good)) == ("a.warc:1", True, Document)


@pytest.mark.parametrize("last", [record(PAGE), record(LIBRARY.encode(), "conversion")], ids=["warc", "wet"])
def test_a_file_cut_anywhere_in_a_record_says_so(saved, last):
    first = record(FERRY.encode(), "conversion")
    for end in range(1, len(last) - 4, 3):
        good, *rest = outcomes(saved("a.warc", first + last[:end]))
        assert (good.text, [type(one) for one in rest]) == (FERRY, [Rejected]), last[:end]


def test_a_wrong_length_is_not_passed_over(saved, capsys):
    short = record(FERRY.encode(), "conversion").replace(b"Length: %d" % len(FERRY.encode()), b"Length: 21")
    assert "corrupt" in outcomes(saved("a.wet", short + record(PAGE)))[-1].cause
    assert not capsys.readouterr().err


def test_headers_that_go_on_and_on_are_refused_but_a_long_body_is_not(saved):
    long = record(FERRY.encode() * 6000, "conversion")
    good, bad = outcomes(saved("a.wet", long + record(PAGE, warc={"WARC-Note": "x" * 1_500_000})))
    assert (good.text, "corrupt" in bad.cause) == (FERRY * 6000, True)


def test_without_the_extra_the_error_names_the_command(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "warcio.archiveiterator", None)
    monkeypatch.delitem(sys.modules, "indexer.readers.web.warc", raising=False)
    assert "pip install 'trunglap[corpus]'" in cause(saved("a.warc", record(PAGE)))


@pytest.mark.parametrize(
    ("coding", "packed"),
    [
        ("br", brotli.compress(PAGE)),
        ("zstd", zstd.compress(PAGE)),
        ("Deflate", zlib.compress(PAGE)),
        ("deflate", zlib.compress(PAGE, wbits=-15)),
    ],
)
def test_a_page_is_read_whole_in_any_coding_or_not_at_all(saved, coding, packed):
    http = {"Content-Encoding": coding, "Transfer-Encoding": "Chunked"}
    chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    content = b"".join(record(body, http=http) for body in (chunked, PAGE, packed[:-20]))
    sent, undone_by_the_crawler, cut = outcomes(saved("a.warc", content))
    assert sent.text == undone_by_the_crawler.text == f"{FERRY}\n{MARKET}"
    assert isinstance(cut, Rejected)


@pytest.mark.parametrize("stored", [bytes, zstd.compress])
def test_a_zstandard_crawl_may_begin_with_its_dictionary(saved, stored):
    dictionary = zstd.train_dict([record(b"%d " % n + PAGE) for n in range(20)], 2000)
    head = stored(dictionary.dict_content)
    frames = (zstd.compress(record(PAGE), zstd_dict=dictionary) for _ in range(3))
    content = b"\x5d\x2a\x4d\x18" + len(head).to_bytes(4, "little") + head + b"".join(frames)
    assert [one.text for one in documents(saved("a.warc.zst", content))] == [f"{FERRY}\n{MARKET}"] * 3


def test_a_crawl_whose_line_ends_were_converted_is_not_taken_for_one_text(saved):
    assert "corrupt" in cause(saved("a.wet", record(FERRY.encode(), "conversion").replace(b"\r\n", b"\r")))
