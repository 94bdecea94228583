"""Small DOCX, ODT, RTF and PDF files, written by hand."""

from xml.sax.saxutils import escape

from tests.readers.samples import zipped

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_WORD_PREFIXES = ("m", "r", "a", "wp", "wps", "mc", "v", "o", "w14", "dgm")
_ODT_PREFIXES = ("office", "text", "style", "fo", "table", "svg", "xlink")


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def para(*content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(c if c[0] == '<' else run(c) for c in content)}</w:p>"


def style(id, content="", name=None, based_on=""):
    header = f'<w:name w:val="{name or id}"/><w:basedOn w:val="{based_on}"/>'
    return f'<w:style w:styleId="{id}">{header}{content}</w:style>'


def word_part(root, content, namespace=WORD):
    others = " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in _WORD_PREFIXES)
    return f'<w:{root} xmlns:w="{namespace}" {others}>{content}</w:{root}>'


def word(body, styles="", parts=None, namespace=WORD):
    """`parts` has (kind, content) by name, which is also the id. One with no content leads nowhere."""
    parts = {"styles.xml": ("styles", word_part("styles", styles, namespace)), **(parts or {})}
    link = f'<Relationship Id="{{0}}" Type="{_OFFICE}/relationships/{{1}}" Target="{{0}}"/>'
    links = "".join(link.format(name, kind) for name, (kind, _) in parts.items())
    main = link.format("/word/main.xml", "officeDocument")
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": f"<Relationships>{main}</Relationships>",
            "word/main.xml": word_part("document", f"<w:body>{body}</w:body>", namespace),
            "word/_rels/main.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/{name}": content for name, (_, content) in parts.items() if content},
        }
    )


def odt(body, styles="", **parts):
    names = " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in _ODT_PREFIXES)
    content = (
        f'<office:document-content {names} xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0">'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content, **parts})


def rtf(body):
    """Letters beyond ASCII are escaped as Word does it."""
    tables = (
        r"{\fonttbl{\f0\fcharset0 Times;}{\f1\fcharset163 Times;}"
        r"{\f2\fcharset204 Times;}{\f3\fcharset2 Symbol;}}"
        r"{\colortbl;\red255\green255\blue255;\red0\green0\blue90;}"
        r"{\stylesheet{Normal;}{\s1\sbasedon0 heading 1;}{\s2 Quote;}{\*\cs3 Quote Char;}}{\info{\title T}}"
    )
    escaped = "".join(letter if letter.isascii() else rf"\u{ord(letter)}?" for letter in body)
    return rf"{{\rtf1\ansi\ansicpg1252\deff0{tables}{escaped}}}".encode()


PICTURE = "q {} cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x20 EI Q"
SCAN = PICTURE.format("600 0 0 800 0 0")


def shown(text, y, x=50, size=10, state=""):
    """Text in a font whose letters are all 0.6 of its size wide."""
    return f"q {state} BT /F {size} Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET Q"


def drawn(*pages, annotations=(), title=""):
    """A PDF of these content streams, with the annotations on its first page."""

    def stream(content):
        return f"<< /Length {len(content)} >>\nstream\n{content}\nendstream"

    ranges = "".join(f"<{n:02x}00> <{n:02x}ff> <{n:02x}00>\n" for n in (0, 1, 3, 0x1E, 0x20, 0xF0))
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    notes = " ".join(f"{5 + 2 * len(pages) + n} 0 R" for n in range(len(annotations)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [{notes}] >> >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>",
        "<< /Type /Font /Subtype /Type0 /BaseFont /Courier /Encoding /Identity-H /ToUnicode 4 0 R "
        "/DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Courier /DW 600 "
        "/FontDescriptor << /FontName /Courier /Flags 33 /Ascent 800 /Descent -200 >> >>] >>",
        stream(f"begincmap\n6 beginbfrange\n{ranges}endbfrange\nendcmap"),
    ]
    for number, page in enumerate(pages):
        objects.append(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << /Font << /F 3 0 R >> "
            "/ExtGState << /Clear << /ca 0 >> /Sheer << /ca 0.2 >> >> >> "
            f"/Annots [{'' if number else notes}] /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(stream("\n".join(page)))
    objects += [f"<< /Type /Annot {annotation} >>" for annotation in annotations]
    objects.append(f"<< /Title {pdf_string(title)} >>")
    body = "".join(f"{n} 0 obj\n{source}\nendobj\n" for n, source in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R /Info {len(objects)} 0 R >>\n%%EOF".encode()


def pdf_string(text):
    return f"<feff{text.encode('utf-16-be').hex()}>"


def codes(document):
    return [warning.code for warning in document.warnings]


def quotations(document):
    return [document.text[start:end] for start, end in document.quotations]
