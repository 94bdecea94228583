"""What must hold of each parser of single documents, whatever bytes it is given.

`test_properties.py` tries seeded bytes. To search with atheris, after `pip install atheris`:

    python -m tests.readers.formats.fuzz word -max_total_time=600

Random bytes are seldom XML, so for most formats they choose among its tags, attributes and values.
"""

import io
import logging
import sys
from contextlib import suppress

from indexer.document import fault_in
from indexer.errors import Unreadable
from indexer.readers import ReadOptions
from indexer.readers.encodings import decoding
from indexer.readers.encodings.garbled import mend_printed
from indexer.readers.formats.html.article import read_html
from indexer.readers.formats.odt import read_odt
from indexer.readers.formats.rtf import read_rtf
from indexer.readers.formats.text import read_subtitles
from indexer.readers.formats.word import read_word
from indexer.readers.source import Source
from tests.readers.formats import written


def choices(text):
    return text.split()


TEXTS = [
    *choices("ven sông x 10 “ ViÖt ®îc ng-êi &#10; &#769; &#x3164; &#x85; &#xF0B4; &#x2028;"),
    " ",
    "a b. " * 30,
]
VALUES = choices(
    "0 1 2 -9 9 nan 1e999 ² 99999999999 FFFFFF #fff 000 auto F0B4 D800 1pt 50% true none a b Quote"
)
WORD_TAGS = choices(
    "w:p w:r w:t w:t w:rPr w:pPr w:pStyle w:rStyle w:vanish w:color w:sz w:shd w:highlight w:w "
    "w:spacing w:rFonts w:vertAlign w14:textFill w14:noFill w14:alpha w:outlineLvl w:tbl w:tblPr "
    "w:tblStyle w:tr w:trPr w:tc w:tcPr w:del w:sdt w:sdtPr w:showingPlcHdr w:sym w:br w:softHyphen "
    "w:fldChar w:ffData w:ddList w:listEntry w:result w:altChunk m:oMath m:r m:f m:den m:d m:dPr "
    "m:begChr m:rad m:nary m:acc w:drawing wp:anchor wp:extent a:blip wps:wsp wps:spPr a:solidFill "
    "w:txbxContent v:shape o:OLEObject dgm:relIds mc:AlternateContent w:name w:basedOn"
)
WORD_ATTRIBUTES = choices(
    "w:val w:val w:val w:fill w:themeColor w:themeShade w:char w:font w:ascii w:fldCharType r:id r:dm "
    "cx cy style"
)
WORD_VALUES = VALUES + choices(
    "begin separate end solid clear Symbol background1 superscript chunk width:9in;height:1e9"
)
ODT_TAGS = choices(
    "text:p text:h text:span text:s text:line-break text:note text:section office:annotation "
    "table:table-row table:table-cell draw:frame draw:image draw:object draw:object-ole "
    "style:text-properties style:background-image"
)
ODT_ATTRIBUTES = choices(
    "text:style-name text:outline-level text:display fo:color fo:font-size fo:background-color "
    "draw:fill style:text-scale style:text-position svg:width svg:height xlink:href text:anchor-type"
)
HTML_TAGS = choices("p p div span a h1 font li td br blockquote article style nav title link body")
HTML_VALUES = VALUES + choices(
    "display:none color:#fff font-size:0 font:0/0 background:rgb(1.2.3,0,0) opacity:. visibility:hidden "
    "stylesheet"
)
CSS = choices(
    ".a{display:none} p>#b,*{color:white!important} @media{ } { /* .b:not(a)+p{background:#000} [ ,{font:1em}"
)
RTF_WORDS = choices(
    r"{ } {\* \par \cell \row \intbl \pard \plain \trowd \clcbpat \u \uc \bin \v \fs \cf \cbpat "
    r"\highlight \f \s \cs \footnote \shp \shptxt \pict \picwgoal \object \header \fonttbl \colortbl "
    r"\stylesheet \red \fcharset \ansicpg \outlinelevel \super \deleted \mden \mfPr \- \~ \'e1 \'0a \' ; "
    r"0 1 2 -1 55357 932 9999999999"
)


def pick(stream, options):
    return options[next(stream, 0) % len(options)]


def elements(stream, tags, attributes, values, texts=TEXTS, depth=0):
    """Well-formed XML, as the bytes of `stream` spell it."""
    parts = []
    while (byte := next(stream, 0)) % 4 and depth < 40:
        if byte % 4 == 1:
            parts.append(pick(stream, texts))
        else:
            tag = pick(stream, tags)
            given = {pick(stream, attributes): pick(stream, values) for _ in range(byte // 86)}
            opening = " ".join([tag, *(f'{name}="{value}"' for name, value in given.items())])
            parts.append(f"<{opening}>{elements(stream, tags, attributes, values, texts, depth + 1)}</{tag}>")
    return "".join(parts)


def check(reader, content):
    """It is refused with a fix, or gives a document that can be stored."""
    try:
        (document,) = reader(Source("fuzz", io.BytesIO(content), ReadOptions()))
    except Unreadable as error:
        assert ";" in str(error)
        return
    assert fault_in(document) is None
    assert all(0 <= start < end <= len(document.text) for start, end, _ in document.headings)
    assert bool(document.file_hash) == document.is_partly_unread
    return document


def word(content):
    stream = iter(content)
    body, a, b = (elements(stream, WORD_TAGS, WORD_ATTRIBUTES, WORD_VALUES) for _ in range(3))
    styles = f'<w:style w:styleId="a">{a}</w:style><w:style w:styleId="b">{b}</w:style>'
    parts = {"chunk": ("aFChunk", bytes(stream))}
    document = check(
        read_word, written.word(written.para("Đầu") + body + written.para("cuối"), styles, parts)
    )
    assert document.text.startswith("Đầu\n") and document.text.endswith("\ncuối")


def odt(content):
    stream = iter(content)
    body, a = (elements(stream, ODT_TAGS, ODT_ATTRIBUTES, VALUES) for _ in range(2))
    styles = "".join(
        f'<style:style style:name="a" style:family="{family}" style:parent-style-name="a">{a}</style:style>'
        for family in ("paragraph", "text", "graphic")
    )
    assert check(read_odt, written.odt(f"<text:p>Đầu</text:p>{body}", styles)).text.startswith("Đầu")


def rtf(content):
    check(read_rtf, b"{\\rtf1" + content + b"}" * 20)
    check(
        read_rtf,
        written.rtf(
            "".join((RTF_WORDS + TEXTS)[byte % len(RTF_WORDS + TEXTS)] for byte in content) + "}" * 20
        ),
    )


def html(content):
    attributes = choices("class id style style hidden color bgcolor rel")
    page = elements(iter(content), HTML_TAGS, attributes, HTML_VALUES, [*TEXTS, *CSS, "\x01", "\ufffe"])
    check(read_html, page.encode())


def subtitles(content):
    lines = [
        "",
        "1",
        "00:01,5 --> 00:02,0",
        "WEBVTT",
        "NOTE x",
        "<i>ven</i>",
        "<0:1.2>",
        "&#10;",
        "&#xd800;",
        "{\\",
    ]
    check(read_subtitles, content)
    check(read_subtitles, "\n".join(lines[byte % len(lines)] for byte in content).encode())


def encodings(content):
    for given in None, "tcvn3", "vni", "viscii", "windows-1258":
        with suppress(Unreadable):
            text = decoding.text_of(io.BytesIO(content), "fuzz", given)
            assert mend_printed(text).encode().count(b"\n") == text.count("\n")


TARGETS = {target.__name__: target for target in (word, odt, rtf, html, subtitles, encodings)}

if __name__ == "__main__":
    import atheris

    logging.disable()
    for name, module in list(sys.modules.items()):
        if name.startswith(("indexer.readers.formats", "indexer.readers.encodings")):
            owners = [module, *(each for each in vars(module).values() if isinstance(each, type))]
            for function in (each for owner in owners for each in vars(owner).values()):
                if hasattr(function, "__code__") and function.__module__ == name:
                    atheris.instrument_func(function)
    atheris.Setup([sys.argv[0], *sys.argv[2:]], TARGETS[sys.argv[1]])
    atheris.Fuzz()
