"""ODT, RTF and subtitles."""

import pytest

from tests.readers.formats.written import codes, odt, quotations, rtf
from tests.readers.samples import FERRY, as_windows_1258, cause, document, headings, zipped


def odt_style(name, properties, family="text", parent="", kind="text"):
    names = f'style:name="{name}" style:family="{family}" style:parent-style-name="{parent}"'
    return f"<style:style {names}><style:{kind}-properties {properties}/></style:style>"


@pytest.mark.parametrize(
    "properties", ['text:display="none"', 'fo:color="#ffffff"', 'fo:font-size="1pt"', 'fo:font-size="5%"']
)
def test_odt_leaves_out_unseen_text(saved, properties):
    styles = odt_style("a", properties) + odt_style("b", "", parent="a")
    body = '<text:p>Bến<text:span text:style-name="b">x</text:span>phà</text:p>'
    found = document(saved("a.odt", odt(body, styles)))
    assert (found.text, codes(found)) == ("Bến phà", ["hidden_text"])


def test_odt_structure(saved):
    styles = odt_style("P1", "", "paragraph", "Quotations") + odt_style(
        "w", 'fo:color="#ffffff"', "paragraph"
    )
    styles += odt_style("c", 'fo:background-color="#000060"', "table-cell", kind="table-cell")
    body = """<text:tracked-changes><text:p>đã xoá</text:p></text:tracked-changes>
        <text:h text:outline-level="2">Bến<text:s/>phà</text:h>
        <text:p>Giải<text:note><text:note-citation>1</text:note-citation><text:p>Chú thích</text:p>
            </text:note>
            <draw:frame><draw:object xlink:href="./Object 1"/></draw:frame>
            <office:annotation><text:p>Sai</text:p></office:annotation></text:p>
        <text:p text:style-name="P1">Phà đã cũ</text:p>
        <table:table><table:table-row><table:table-cell table:style-name="c">
            <text:p text:style-name="w">sáng</text:p></table:table-cell>
            <table:table-cell><text:p>6</text:p></table:table-cell></table:table-row>
        </table:table>"""
    formula = {"Object 1/content.xml": "<math><mi>x</mi><annotation>x + 1</annotation></math>"}
    found = document(saved("a.odt", odt(body, styles, **formula)))
    assert found.text == "Bến phà\nGiải x + 1\nPhà đã cũ\nsáng\t6\nChú thích"
    assert (headings(found), quotations(found), codes(found)) == ([("Bến phà", 2)], ["Phà đã cũ"], [])


@pytest.mark.parametrize(("wrap", "number", "seen"), [("run-through", 3, "Bìa\nĐộn"), ("parallel", 2, "Bìa")])
def test_white_text_can_lie_only_on_a_shape_that_text_runs_over(saved, wrap, number, seen):
    styles = odt_style("w", 'fo:color="#ffffff"', "paragraph")
    styles += odt_style("f", f'style:wrap="{wrap}"', "graphic", kind="graphic")
    white = '<text:p text:style-name="w">{}</text:p>'.format
    body = (
        f'<draw:frame draw:style-name="f" text:anchor-type="page">{white("Bìa")}</draw:frame>{white("Độn")}'
    )
    assert document(saved("a.odt", odt(body, styles))).text == seen
    body = rf"{{\shp{{\*\shpinst\shpwr{number}{{\shptxt\cf1 Bìa\par}}}}}}\cf1 Độn\par"
    assert set(document(saved("a.rtf", rtf(body))).text.split()) == set(seen.split())


def test_an_encrypted_odt(saved):
    manifest = {"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"}
    assert "encrypted" in cause(saved("a.odt", odt("", **manifest)))
    assert "password" in cause(saved("b.odt", zipped({"mimetype": "", "encrypted-package": "x", **manifest})))


def test_an_odts_title_field_is_text_and_a_pictures_title_is_not(saved):
    frame = "<draw:frame><svg:title>Ảnh</svg:title></draw:frame>"
    body = f"<text:p>Bài <text:title>Phà</text:title>{frame}</text:p>"
    assert document(saved("a.odt", odt(body))).text == "Bài Phà"


def escaped(content):
    return "".join(rf"\'{byte:02x}" for byte in content)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (rf"\f1 {escaped(as_windows_1258(FERRY))}", FERRY),
        (rf"\f2 {escaped('Берег'.encode('cp1251'))}", "Берег"),
        (r"5{\f3 \'b4}3", "5×3"),
        (r"\uc2 B\u7871\'ea\'ecn {\uc0\u273 }i \uc1\u-10179?\u-8704?", "Bến đi 😀"),
        (r"a{\*\unknown b}{\deleted c}{\field{\*\fldinst PAGE}{\fldrslt 7}}\bin2 }}\{", "a7{"),
        (r"{\header Đầu}Bến{\footnote Chú thích} phà\par", "Bến phà\nChú thích"),
        (r"\trowd\clcbpat2\intbl{\cf1 sáng}\cell 6\cell\row\pard Hết", "sáng\t6\nHết"),
        (r"5{\field{\*\fldinst {EQ \\f(1,}{2)}}{\fldrslt}}kg", "5 1/2 kg"),
        (r"\cbpat2\cf1 Bến phà", "Bến phà"),
        (r"Ở {\upr{B?n}{\*\ud{Bến}}} phà{\footnote a {\upr{?}{\*\ud{ở}}} b}", "Ở Bến phà\na ở b"),
        (rf"{{\fonttbl{{\f9\cpg1251 Arial;}}}}\f9 {escaped('Берег'.encode('cp1251'))}", "Берег"),
        (r"\dropcapli3\dropcapt1 B\par\pard ến phà\par cũ", "Bến phà\ncũ"),
    ],
)
def test_rtf_is_as_word_shows_it(saved, body, text):
    found = document(saved("a.doc", rtf(body)))
    assert (found.text, codes(found)) == (text, [])


@pytest.mark.parametrize("word", ["v", "cf1", "fs2", r"cf2\highlight2"])
def test_rtf_leaves_out_unseen_text(saved, word):
    found = document(saved("a.rtf", rtf(rf"Bến{{\{word} x}}phà \{word} x\plain  cũ")))
    assert (found.text, codes(found)) == ("Bến phà cũ", ["hidden_text"])


def test_rtf_that_a_script_filled_in_with_utf8(saved):
    assert document(saved("a.rtf", rf"{{\rtf1\ansi {FERRY}}}")).text == FERRY


def test_rtf_structure(saved):
    found = document(
        saved("a.rtf", rtf(r"\s1 Một\par\pard\s2 Hai\par\pard Ba {\cs3 bốn}{\object{\*\objdata 0}}"))
    )
    assert (headings(found), quotations(found)) == ([("Một", 1)], ["Hai", "bốn"])
    assert codes(found) == ["unread_parts"]


SUBTITLES = {
    "a.srt": "1\n00:00:01,000 --> 00:00:02,500\n{\\an8}<i>Phà có từ năm</i>\n1975\n\n"
    '2\n00:00:03,000 --> 00:00:04,000 X1:5\n<font color="red">và 2 < 3.</font>\n',
    "tight.txt": "1\r\n0:00:01.0 --> 0:00:02.5\r\nPhà có từ năm 1975\r\n"
    "2\r\n0:00:03.0 --> 0:00:04.0\r\nvà 2 < 3.",
    "a.vtt": "\ufeffWEBVTT - phim\nKind: captions\n\nSTYLE\n::cue {color: red}\n\nNOTE ghi\nchú\n\n"
    "mở đầu\n00:01.000 --> 00:02.500 align:start\n<v An>Phà có từ năm</v>\n1975\n\n"
    "00:03.000 --> 00:04.000\n<c.vang>và</c> 2 &lt; 3.\n",
    "rolling.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n \nPhà<00:01.500><c> có từ năm 1975</c>\n\n"
    "00:02.000 --> 00:03.000\nPhà có từ năm 1975\nvà<00:02.500><c> 2 &lt; 3.</c>\n",
}


@pytest.mark.parametrize("name", SUBTITLES)
def test_subtitles_give_only_what_is_said(saved, name):
    assert document(saved(name, SUBTITLES[name])).text == "Phà có từ năm 1975 và 2 < 3."


@pytest.mark.parametrize(
    ("cues", "text"),
    [
        (["một", "một", "một\nhai", "hai", "hai\nba"], "một hai ba"),
        (["một", "một\nhai", "một\nhai\nba", "hai\nba\nbốn"], "một hai ba bốn"),
        (["a b\nlà", "la\u0300\nc d", "c\xa0d\ne"], "a b là c d e"),
        (["đi", "đi", "đi"], "đi đi đi"),
        (["một\nhai", "hai", "ba", "bốn"], "một hai hai ba bốn"),
    ],
)
def test_a_line_is_read_once_only_where_captions_roll(saved, cues, text):
    srt = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n\n" for n, cue in enumerate(cues, 1))
    assert document(saved("a.srt", srt)).text == text
