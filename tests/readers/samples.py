"""Short texts, and the means to save them as other programs do."""

import io
import unicodedata
import zipfile
from xml.sax.saxutils import escape

from indexer.document import Document, Rejected
from indexer.readers import ReadOptions, read

FERRY = (
    "Bến phà cũ ở cuối làng sẽ ngừng chạy từ tháng sau, khi cây cầu mới được thông xe. "
    "Nhiều người dân cho biết họ vừa mừng vừa tiếc, vì chuyến phà đã gắn bó với họ suốt mấy chục năm."
)
LIBRARY = (
    "Thư viện huyện mở thêm phòng đọc cho thiếu nhi, với hơn hai nghìn cuốn sách do các gia đình gửi tặng. "
    "Mỗi chiều thứ bảy, các em được nghe kể chuyện và tập vẽ tranh cùng những thầy cô đã nghỉ hưu."
)
MARKET = (
    "Chợ hoa ven sông năm nay họp sớm hơn thường lệ vì trời ấm, đào và quất đều nở rộ. "
    "Các nhà vườn phải thuê thêm xe chở hàng từ tờ mờ sáng để kịp giao cho khách ở xa."
)
RUSSIAN = "В нашем городе открылась новая библиотека, и теперь по вечерам там собираются школьники."


def outcomes(*inputs, **options):
    return list(read(inputs, ReadOptions(**options)))


def documents(*inputs, **options):
    found = outcomes(*inputs, **options)
    assert all(isinstance(outcome, Document) for outcome in found), found
    return found


def document(input, **options):
    (found,) = documents(input, **options)
    return found


def cause(input, **options):
    (found,) = outcomes(input, **options)
    assert isinstance(found, Rejected), found
    return found.cause


def headings(found):
    return [(found.text[start:end], level) for start, end, level in found.headings]


def as_windows_1258(text):
    """Tone marks are bytes of their own."""
    marks = "\u0300\u0301\u0303\u0309\u0323"
    letters = []
    for letter in text:
        parts = unicodedata.normalize("NFD", letter)
        letters.append(unicodedata.normalize("NFC", "".join(part for part in parts if part not in marks)))
        letters += [part for part in parts if part in marks]
    return "".join(letters).encode("cp1258")


def encoder(convert):
    """The inverse of one of the converters, found by trying every byte and pair of bytes."""
    high = [chr(byte) for byte in (2, 5, 6, 20, 25, 30, *range(128, 256))]
    pairs = [vowel + sign for vowel in "aeouyôöAEOUYÔÖ" for sign in high if vowel.isupper() == sign.isupper()]
    spelling = {convert(old): old for old in high + pairs}

    def encode(text):
        spelled = (
            spelling.get(letter) or spelling[letter.lower()] if letter > "~" else letter for letter in text
        )
        return "".join(spelled).encode("latin-1")

    return encode


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def xlsx(**sheets):
    """Each sheet is a list of rows, or a dict from a cell's reference to its value."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    package = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
    members, listed, linked = {}, "", ""
    for n, (name, cells) in enumerate(sheets.items(), 1):
        if isinstance(cells, list):
            cells = {
                f"{'ABCDEF'[c]}{r}": cell for r, row in enumerate(cells, 1) for c, cell in enumerate(row)
            }
        xml = "".join(
            f'<row><c r="{at}" t="inlineStr"><is><t>{escape(cell)}</t></is></c></row>'
            if isinstance(cell, str)
            else f'<row><c r="{at}"><v>{cell}</v></c></row>'
            for at, cell in cells.items()
        )
        members[f"xl/worksheets/{n}.xml"] = f"<worksheet {main}><sheetData>{xml}</sheetData></worksheet>"
        listed += f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>'
        linked += f'<Relationship Id="r{n}" Type="{relations}/worksheet" Target="worksheets/{n}.xml"/>'
    members["xl/workbook.xml"] = (
        f'<workbook {main} xmlns:r="{relations}"><sheets>{listed}</sheets></workbook>'
    )
    members["xl/_rels/workbook.xml.rels"] = package.format(linked)
    members["_rels/.rels"] = package.format(
        f'<Relationship Id="r" Type="{relations}/officeDocument" Target="xl/workbook.xml"/>'
    )
    return zipped(members)


def pdf(*pages, trailer=""):
    """Each page is a list of (height on the page, text); None is a page that is one picture."""
    letters = sorted({letter for page in pages for _, text in page or () for letter in text} - {" "})
    codes = {" ": 32} | {letter: code for code, letter in enumerate(letters, 33)}
    pairs = "".join(f"<{code:02x}> <{letter.encode('utf-16-be').hex()}>\n" for letter, code in codes.items())

    def stream(content):
        return f"<< /Length {len(content)} >>\nstream\n{content}\nendstream"

    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding /ToUnicode 4 0 R >>",
        stream(f"begincmap\n{len(codes)} beginbfchar\n{pairs}endbfchar\nendcmap"),
    ]
    for page in pages:
        objects.append(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << /Font << /F 3 0 R >> >> "
            f"/Contents {len(objects) + 2} 0 R >>"
        )
        drawn = (
            f"BT /F 10 Tf 50 {y} Td <{bytes(map(codes.get, text)).hex()}> Tj ET" for y, text in page or ()
        )
        picture = "600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
        objects.append(stream(picture if page is None else "\n".join(drawn)))
    body = "".join(f"{n} 0 obj\n{source}\nendobj\n" for n, source in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF".encode()


def news_page(headline, *paragraphs):
    links = "".join(f'<li><a href="/{n}">Chuyên mục số {n}</a></li>' for n in range(8))
    return f"""<!DOCTYPE html><html><head><title>{headline} - Báo Ven Sông</title></head><body>
        <header><nav><ul>{links}</ul></nav></header>
        <article><h1>{headline}</h1>
        {"".join(p if p[0] == "<" else f"<p>{p}</p>" for p in paragraphs)}</article>
        <div class="comments"><p>Bài viết hay quá, tôi đã gửi cho cả nhà cùng đọc tối hôm qua.</p></div>
        <footer><p>Toà soạn giữ bản quyền mọi bài viết trên trang này.</p></footer></body></html>"""


def blog_page(headline, *paragraphs):
    return f"""<html><head><title>Góc Quê | {headline}</title></head><body>
        <div id="menu"><a href="/">Trang chủ</a> <a href="/gioi-thieu">Giới thiệu</a></div>
        <div class="post"><h2>{headline}</h2>
        <div class="entry-content">{"".join(f"<p>{p}</p>" for p in paragraphs)}</div></div>
        <div class="sidebar"><p>Đăng ký để nhận bài mới mỗi tuần qua thư điện tử.</p></div></body></html>"""
