"""Markdown, Word and PDF."""

import io
import unicodedata

import docx
import pytest
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml

from indexer.readers.encodings.charsets import from_tcvn3, from_vni
from tests.readers.samples import FERRY, LIBRARY, cause, document, encoder, headings, pdf
from tests.shared_data import data_file


def docx_bytes(written):
    content = io.BytesIO()
    written.save(content)
    return content.getvalue()


def test_markdown(saved):
    source = (
        '---\ntitle: "Phà"\ndate: 2024-05-03\n---\n'
        "#\xa0Bến *cũ*\n\nXem [bản đồ](https://a.invalid/x)\nở đây.\n\n"
        "Giờ chạy\n---\n| sáng | chiều |\n|-|-|\n| 6 | 17 |\n\n- một\n- hai\n"
    )
    found = document(saved("a.md", source))
    assert found.text == "Bến cũ\nXem bản đồ ở đây.\nGiờ chạy\nsáng chiều\n6 17\nmột\nhai"
    assert headings(found) == [("Bến cũ", 1), ("Giờ chạy", 2)]
    assert (found.title, found.metadata) == ("Phà", {"date": "2024-05-03"})


def test_word_keeps_headings_and_tables_in_order(saved):
    written = docx.Document()
    written.sections[0].header.paragraphs[0].text = "Đầu trang"
    written.add_heading("Bến phà", 0)
    written.add_paragraph(unicodedata.normalize("NFD", FERRY))
    table = written.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Giờ chạy"
    table.cell(1, 0).text, table.cell(1, 1).text = "sáng", "6"
    written.add_heading("Thư viện", 2)
    found = document(saved("a.docx", docx_bytes(written)))
    assert found.text == f"Bến phà\n{FERRY}\nGiờ chạy\nsáng\t6\nThư viện"
    assert headings(found) == [("Bến phà", 1), ("Thư viện", 2)]


def test_word_is_read_with_tracked_changes_accepted(saved):
    written = docx.Document()
    paragraph = written.add_paragraph("Phà ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>cũ</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>mới</w:t></w:r></w:ins>"))
    assert document(saved("a.docx", docx_bytes(written))).text == "Phà mới"


@pytest.mark.parametrize("convert", [from_tcvn3, from_vni])
def test_old_fonts_in_word_and_pdf(saved, convert):
    heading, body = (encoder(convert)(text).decode("latin-1") for text in ("Bến phà", FERRY))
    written = docx.Document()
    written.add_paragraph(LIBRARY)
    written.add_paragraph(body)
    written.add_heading(heading)
    found = document(saved("a.docx", docx_bytes(written)))
    assert (found.text, headings(found)) == (f"{LIBRARY}\n{FERRY}\nBến phà", [("Bến phà", 1)])
    assert document(saved("a.pdf", pdf([(400, body.replace("\xad", "\u2212"))]))).text == FERRY


def test_pdf_loses_running_heads_and_joins_wrapped_lines(saved):
    bodies = [
        ["Mở đầu", "Chuyến phà cuối cùng rời bến để sang Hà", "Nội vào lúc chiều muộn, chở theo nhiều"],
        ["người dân trong làng.", unicodedata.normalize("NFD", "Cầu mới đã xong.")],
        ["Hết."],
    ]
    pages = [
        [
            (770, "Tạp chí Ven Sông"),
            *((600 - 12 * n, line) for n, line in enumerate(body)),
            (30, f"Trang {page}"),
        ]
        for page, body in enumerate(bodies, 7)
    ]
    found = document(saved("a.pdf", pdf(*pages)))
    assert found.text == (
        "Mở đầu\nChuyến phà cuối cùng rời bến để sang Hà Nội vào lúc chiều muộn, chở theo nhiều "
        "người dân trong làng.\nCầu mới đã xong.\nHết."
    )
    assert [found.text[start : start + 3] for start in found.pages] == ["Mở ", "ngư", "Hết"]


def test_pdf_hyphens_at_line_ends(saved):
    lines = ["a new docu-", "ment on COVID-", "19, ten ki-", "lô away"]
    found = document(saved("a.pdf", pdf([(600 - 12 * n, line) for n, line in enumerate(lines)])))
    assert found.text == "a new document on COVID-19, ten ki-lô away"


def test_scanned_pages_are_reported(saved, caplog):
    assert "scanned" in cause(saved("a.pdf", pdf(None, None)))
    assert document(saved("b.pdf", pdf([(400, "Một.")], None, [(400, "Ba.")]))).pages == (0, 5, 5)
    assert "1 of 3 pages" in caplog.text


def test_an_encrypted_pdf(saved):
    key = f"<{'ab' * 32}>"
    trailer = f"/ID [{key} {key}] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O {key} /U {key} >>"
    assert "encrypted" in cause(saved("a.pdf", pdf([(400, "x")], trailer=trailer)))


@pytest.mark.parametrize("name", ["journal-2.pdf", "journal-16.pdf"])
def test_real_journals_come_out_as_paragraphs(name):
    import pypdfium2

    found = document(data_file(f"files/{name}"))
    printed = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(found.id)]
    assert len(found.pages) == len(printed)
    assert printed[0].splitlines()[2] not in found.text  # the number, on every page
    assert found.text.count("\n") < "".join(printed).count("\n") / 4
    assert len(found.text.split()) > 0.97 * len(" ".join(printed).split())


@pytest.mark.parametrize("name", ["law-1.docx", "law-2.docx"])
def test_real_laws_lose_no_paragraph_or_cell(name):
    found = document(data_file(f"files/{name}"))
    written = docx.Document(found.id)
    parts = written.paragraphs + [
        cell for table in written.tables for row in table.rows for cell in row.cells
    ]
    flat = " ".join(found.text.split())
    assert all(" ".join(unicodedata.normalize("NFC", part.text).split()) in flat for part in parts)
