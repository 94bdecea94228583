"""Scans, read by the real Tesseract."""

import io
import os
import shutil
import textwrap
import time
import zipfile
from types import SimpleNamespace

import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageDraw, ImageFont

import indexer
from indexer import ocr
from indexer.readers import ReadOptions, read_upload
from tests.readers.formats.written import SCAN, codes, drawn, shown
from tests.readers.samples import FERRY, LIBRARY, MARKET

pytestmark = pytest.mark.skipif(
    not (shutil.which("tesseract") or os.environ.get("CI")), reason="Tesseract is not installed"
)


def read(content):
    [outcome] = read_upload("a.pdf", content, ReadOptions())
    return outcome


def scanned(text, turn):
    """A PDF of one picture."""
    page, file = Image.new("L", (1200, 1700), "white"), io.BytesIO()
    font = ImageFont.truetype("DejaVuSerif.ttf", 26)
    ImageDraw.Draw(page).multiline_text((150, 300), textwrap.fill(text, 60), font=font, spacing=14)
    page.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white").save(file, "PDF")
    return file.getvalue()


def bound(*files):
    whole = pdfium.PdfDocument.new()
    for file in files:
        whole.import_pages(pdfium.PdfDocument(file))
    whole.save(content := io.BytesIO())
    return content.getvalue()


def test_scanned_pages_are_read_in_place_whichever_way_up_and_never_dropped():
    texts = f"{FERRY} {LIBRARY}", "Trang này có chữ.", f"{MARKET} {LIBRARY}"
    found = read(bound(scanned(texts[0], 1), drawn([shown(texts[1], 400)]), scanned(texts[2], 179)))
    assert codes(found) == ["recognised_text"]
    for text, start, end in zip(texts, found.pages, [*found.pages[1:], None], strict=True):
        assert indexer.compare(text, found.text[start:end]).coverage.query > 0.85
    assert indexer.compare(found, found.text).verdict == "partial"


def test_a_stamp_on_a_scan_is_not_taken_for_its_text():
    assert "OCR finds no text" in read(drawn([SCAN, shown("Library copy", 400, state="1 g", size=20)])).cause


def test_without_tesseract_the_refusal_names_the_commands(monkeypatch):
    monkeypatch.setenv("PATH", "")
    cause = read(drawn([SCAN])).cause
    assert "pip install 'trunglap[ocr]'" in cause and "tesseract-ocr-vie" in cause
    [warning] = read(drawn([shown(FERRY[:80], 400)], [SCAN], [SCAN])).warnings
    assert warning.code == "unread_parts"
    assert "2 of 3 pages, from page 2" in warning.message and "trunglap[ocr]" in warning.message


@pytest.mark.parametrize(("limit", "value"), [("PAGES", 1), ("PAGE_SECONDS", 0.001), ("FILE_SECONDS", 0)])
def test_a_scan_past_a_limit_is_refused(monkeypatch, tmp_path, limit, value):
    monkeypatch.setattr(ocr, limit, value)
    (tmp_path / "a.pdf").write_bytes(drawn([SCAN], [SCAN]))
    [refused] = indexer.read(tmp_path / "a.pdf")
    assert "over the limit" in refused.cause


def test_the_scans_of_an_upload_share_one_short_limit(monkeypatch):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in "a.pdf", "b.pdf":
            archive.writestr(name, drawn([SCAN]))
        archive.writestr("c.txt", FERRY)
    found = read_upload("class.zip", content.getvalue(), ReadOptions())
    assert "OCR finds no text" in next(found).cause
    later = time.monotonic() + ocr.UPLOAD_SECONDS
    monkeypatch.setattr(ocr, "time", SimpleNamespace(monotonic=lambda: later))
    assert "120 seconds an upload" in next(found).cause
    assert next(found).text == FERRY
