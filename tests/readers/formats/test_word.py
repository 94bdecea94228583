import quopri
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from indexer.readers.formats.word import legacy
from tests.readers.formats.written import codes, para, quotations, rtf, run, style, word, word_part
from tests.readers.samples import FERRY, LIBRARY, MARKET, cause, document, headings

WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="000060"/>'
STYLES = (
    style("Pale", f"<w:rPr>{WHITE}</w:rPr>")
    + style("Heir", based_on="Pale")
    + style("Gone", "<w:rPr><w:vanish/></w:rPr>")
    + style("Banner", f"<w:pPr>{NAVY}</w:pPr>")
    + style("Grid", f"<w:tblStylePr><w:tcPr>{NAVY}</w:tcPr></w:tblStylePr>")
    + style("Ring", based_on="Ring")
)


@pytest.fixture
def read(saved):
    return lambda body, styles=STYLES, **more: document(saved("a.docx", word(body, styles, **more)))


def table(content, cell="", whole=""):
    return (
        f"<w:tbl><w:tblPr>{whole}</w:tblPr><w:tr><w:tc><w:tcPr>{cell}</w:tcPr>{content}</w:tc></w:tr></w:tbl>"
    )


def text_box(content, fill):
    shape = f"<wps:wsp><wps:spPr>{fill}</wps:spPr><w:txbxContent>{content}</w:txbxContent></wps:wsp>"
    choices = (
        f"<mc:Choice><w:drawing>{shape}</w:drawing></mc:Choice><mc:Fallback>{run('again')}</mc:Fallback>"
    )
    return f"<w:r><mc:AlternateContent>{choices}</mc:AlternateContent></w:r>"


@pytest.mark.parametrize(
    "properties",
    [
        "<w:vanish/>",
        WHITE,
        '<w:color w:val="FDFDFA"/>',
        '<w:color w:val="000000" w:themeColor="background1"/>',
        '<w:color w:val="F2F2F2" w:themeColor="background1" w:themeShade="F2"/>',
        '<w:sz w:val="2"/>',
        '<w:w w:val="1"/>',
        '<w:spacing w:val="-200"/>',
        '<w:rStyle w:val="Heir"/>',
        '<w:rStyle w:val="Gone"/>',
        f'<w:color w:val="000060"/>{NAVY}',
        '<w:color w:val="FFFF00"/><w:highlight w:val="yellow"/>',
        "<w14:textFill><w14:noFill/></w14:textFill>",
    ],
)
def test_unseen_letters_are_left_out_between_words_and_inside_them(read, properties):
    x = run("x", properties)
    found = read(para("Bến", x, "phà c", x, "ũ", x, " ở làng"))
    assert (found.text, codes(found)) == ("Bến phà cũ ở làng", ["hidden_text"])


def test_a_paragraph_style_hides_its_text(read):
    found = read(para(FERRY) + para(LIBRARY, properties='<w:pStyle w:val="Heir"/>'))
    assert (found.text, codes(found)) == (FERRY, ["hidden_text"])


@pytest.mark.parametrize(
    "body",
    [
        para(run("Bến phà", WHITE + NAVY)),
        para(run("Bến phà", f'{WHITE}<w:highlight w:val="darkRed"/>')),
        para(run("Bến phà", WHITE), properties=NAVY),
        para(run("Bến phà", WHITE), properties='<w:pStyle w:val="Banner"/>'),
        table(para(run("Bến phà", WHITE)), cell=NAVY),
        table(para(run("Bến phà", WHITE)), whole=NAVY),
        table(para(run("Bến phà", WHITE)), whole='<w:tblStyle w:val="Grid"/>'),
        para(text_box(para("Bến ", run("phà", WHITE)), "<a:gradFill/>")),
        para("<w:r><w:drawing><wp:anchor/></w:drawing></w:r>") + para(run("Bến phà", WHITE)),
        para(run("Bến phà", '<w:rStyle w:val="Gone"/><w:vanish w:val="0"/>')),
        para(run("Bến phà", '<w:rStyle w:val="Gone"/>'), properties='<w:pStyle w:val="Gone"/>'),
        para(run("Bến phà", '<w:rStyle w:val="Pale"/><w:color w:val="auto"/>')),
        para(run("Bến phà", '<w:color w:val="FFFFFF" w:themeColor="background1" w:themeShade="80"/>')),
        para("Bến", run(" ", WHITE), "phà", run("....", WHITE), run("Top of Form", "<w:vanish/>")),
        para("Bến phà", properties='<w:pStyle w:val="Ring"/><w:rPr><w:vanish/></w:rPr>'),
    ],
    ids=range(15),
)
def test_what_can_be_seen_is_text(read, body):
    found = read(body)
    assert (found.text, codes(found)) == ("Bến phà", [])


@pytest.mark.parametrize(
    "logo",
    [
        "<w:drawing><wp:anchor><wp:wrapSquare/></wp:anchor></w:drawing>",
        '<w:pict><v:shape style="position:absolute"><o:wrap type="tight"/></v:shape></w:pict>',
    ],
)
def test_a_logo_that_text_flows_round_does_not_excuse_white_padding(read, logo):
    found = read(para(f"<w:r>{logo}</w:r>", FERRY) + para(run(LIBRARY, WHITE)))
    assert (found.text, codes(found)) == (FERRY, ["hidden_text"])


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def coded(*instruction):
    parts = "".join(f"<w:r><w:instrText>{part}</w:instrText></w:r>" for part in instruction)
    return field("begin") + parts + field("end")


def math(tag, **parts):
    inner = "".join(f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in parts.items())
    return f"<m:oMath><m:{tag}>{inner}</m:{tag}></m:oMath>"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (["5", '<w:r><w:sym w:font="Symbol" w:char="F0B4"/></w:r>', "3"], "5×3"),
        (["5", run("\uf0b8", '<w:rFonts w:ascii="Symbol"/>'), "3"], "5÷3"),
        (["10", run("2", '<w:vertAlign w:val="superscript"/>')], "10²"),
        (["trái", "<w:r><w:ptab/></w:r>", "phải"], "trái\tphải"),
        (["docu", "<w:r><w:softHyphen/></w:r>", "ment"], "document"),
        (["ViÖt Nam ®", "<w:r><w:softHyphen/></w:r>", "îc biÕt ®Õn nhiÒu"], "Việt Nam được biết đến nhiều"),
        (["Tên:", f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Bấm vào đây')}</w:sdt>"], "Tên:"),
        (["Tên: ", f"<w:sdt><w:sdtPr/><w:sdtContent>{run('An')}</w:sdtContent></w:sdt>"], "Tên: An"),
        ([field("begin"), "IF", field("separate"), "có", field("end")], "có"),
        ([coded("PAGE"), "Tính", coded(r" eq \f(a", r"+b;2) - \r(,x)"), "đi"], "Tính (a+b)/2 - √(x) đi"),
        (["5", coded(r'SYMBOL 180 \f "Symbol" \s 12'), "3"], "5×3"),
        (["5", r"""<w:fldSimple w:instr='SYMBOL 0xB8 \f "Symbol"'/>""", "3"], "5÷3"),
        ([math("f", num="a+b", den="2")], "(a+b)/2"),
        ([math("sSup", e="x", sup="2")], "x^2"),
        ([math("rad", e="x+1")], "√(x+1)"),
        ([math("d", e="x")], "(x)"),
    ],
)
def test_text_is_as_word_shows_it(read, content, text):
    assert read(para(*content)).text == text


PAGE = f'<html><head><meta charset="utf-8"><title>T</title></head><body><p>{FERRY}</p></body></html>'
ARCHIVE = (
    b'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n'
    b"Content-Transfer-Encoding: quoted-printable\n\n" + quopri.encodestring(PAGE.encode()) + b"\n--b--"
)
CHUNKS = {"a.html": PAGE, "a.mht": ARCHIVE, "a.rtf": rtf(FERRY), "a.txt": FERRY, "a.docx": word(para(FERRY))}


@pytest.mark.parametrize("name", CHUNKS)
def test_an_embedded_body_is_read_in_its_place(read, name):
    body = para("Đầu") + f'<w:altChunk r:id="{name}"/>' + para("Cuối")
    found = read(body, parts={name: ("aFChunk", CHUNKS[name])})
    assert (found.text, codes(found)) == (f"Đầu\n{FERRY}\nCuối", [])


def test_a_web_archive_is_read_as_its_page(saved):
    assert document(saved("a.mht", ARCHIVE)).text == FERRY


def picture(inches):
    side = round(inches * 914_400)
    return f'<w:r><w:drawing><wp:extent cx="{side}" cy="{side}"/><a:blip/></w:drawing></w:r>'


@pytest.mark.parametrize(
    ("body", "parts"),
    [
        (para("<w:r><w:object><o:OLEObject/></w:object></w:r>"), {}),
        (para(picture(6)), {}),
        (para(picture(0.5) * 3), {}),
        ('<w:altChunk r:id="absent"/>', {}),
        ('<w:altChunk r:id="a.bin"/>', {"a.bin": ("aFChunk", bytes(range(32)) * 9)}),
    ],
    ids=["object", "scan", "formulas", "missing", "binary"],
)
def test_what_cannot_be_read_is_accounted_for(read, body, parts):
    found = read(para(FERRY) + body, parts=parts)
    assert (found.text, codes(found)) == (FERRY, ["unread_parts"])
    assert found.file_hash not in ("", read(para(FERRY) + body + "<w:p/>", parts=parts).file_hash)


def test_a_header_that_outweighs_the_body_is_known_by_its_words(read):
    first, saved_again, other = (
        read(para(FERRY) + more, parts={"h.xml": ("header", word_part("hdr", para(text * 2)))})
        for text, more in ((LIBRARY, ""), (LIBRARY, "<w:p/>"), (MARKET, ""))
    )
    assert (first.text, codes(first)) == (FERRY, ["unread_parts"])
    assert first.file_hash == saved_again.file_hash != other.file_hash


def test_an_illustration_is_no_unread_part(read):
    found = read(para(FERRY) * 10 + para(picture(4)))
    assert (codes(found), found.file_hash) == ([], "")


def test_notes_and_diagrams_are_read(read):
    parts = {
        "n.xml": ("footnotes", word_part("footnotes", f"<w:footnote>{para('Chú thích')}</w:footnote>")),
        "d.xml": ("diagramData", word_part("data", "<a:p><a:r><a:t>Sơ đồ</a:t></a:r></a:p>")),
    }
    body = para("Bến", '<w:r><w:drawing><dgm:relIds r:dm="d.xml"/></w:drawing></w:r>', " phà")
    assert read(body, parts=parts).text == "Bến phà\nSơ đồ\nChú thích"


@pytest.mark.parametrize("suffix", ["docx", "docm", "dotx"])
def test_strict_files_and_links_that_lead_nowhere(saved, suffix):
    parts = {"../NULL": ("image", ""), "#_Toc1": ("hyperlink", "")}
    content = word(para(FERRY), STYLES, parts, "http://purl.oclc.org/ooxml/wordprocessingml/main")
    assert document(saved(f"a.{suffix}", content)).text == FERRY


def test_headings_and_quotations_come_from_styles(read):
    styles = (
        style("u2", name="heading 2")
        + style("Chuong", based_on="u2")
        + style("MucLuc", '<w:pPr><w:outlineLvl w:val="9"/></w:pPr>', based_on="u2")
        + style("q", name="Intense Quote")
        + style("Trich", based_on="q")
        + style("qc", name="Quote Char")
    )
    styled = {"Một": "Chuong", "Mục lục": "MucLuc", FERRY * 3: "u2", LIBRARY: "Trich"}
    body = "".join(para(text, properties=f'<w:pStyle w:val="{id}"/>') for text, id in styled.items())
    body += table(para("Hai", properties='<w:outlineLvl w:val="2"/>'))
    found = read(body + para("Bà nói ", run("phà đã cũ", '<w:rStyle w:val="qc"/>'), " rồi đi."), styles)
    assert headings(found) == [("Một", 2), ("Hai", 3)]
    assert quotations(found) == [LIBRARY, "phà đã cũ"]


def test_an_old_file_without_libreoffice_gets_advice(saved, monkeypatch):
    monkeypatch.setattr(legacy, "_PROGRAMS", ())
    assert "save it as .docx" in cause(saved("a.doc", b"\xd0\xcf\x11\xe0" + bytes(600)))


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_an_old_file_is_read_through_libreoffice_with_no_link_fetched(saved, tmp_path):
    requests = []

    class Host(BaseHTTPRequestHandler):
        def log_error(self, *_):  # it serves no method, so every request comes here
            requests.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        link = f"http://127.0.0.1:{server.server_port}/a.png"
        body = f'<h1>Bến phà</h1><p>{FERRY}<font color="white">trắng</font><img src="{link}"></p>'
        source = saved("a.html", f'<html><head><meta charset="utf-8"></head><body>{body}</body></html>')
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        subprocess.run(
            ["soffice", profile, "--headless", "--convert-to", "doc:MS Word 97", source], check=True
        )
        requests.clear()
        found = document("a.doc")
        server.shutdown()
    assert (found.text, headings(found)) == (f"Bến phà\n{FERRY}", [("Bến phà", 1)])
    assert (codes(found), requests) == (["hidden_text"], [])


def test_a_drop_capital_begins_its_word(read):
    initial = para("B", properties='<w:framePr w:dropCap="drop"/>')
    assert read(initial + para(FERRY[1:]) + initial).text == f"{FERRY}\nB"
