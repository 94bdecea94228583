"""How much of front matters in other layouts is set aside, from Word files and from their PDFs.

python -m benchmarks.front_matter    (needs LibreOffice)

The layouts are model-written. In them `|` parts a table's cells, `>` is a row of dots, and `---` ends a page.
"""

import subprocess
import tempfile
from itertools import groupby
from pathlib import Path

import docx
import numpy as np
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.shared import Cm, Pt

import indexer
from indexer.analysis.analyser import analyse
from indexer.matching.parts import FRONT_MATTER, Parts
from tests.shared_data import data_rows


def layouts_in(path):
    blocks = (block.partition("\n") for block in path.read_text("utf-8").split("=== ")[1:])
    return {name: text.replace("@DOTS", "." * 80) for name, _, text in blocks}


def typeset(text):
    """As faculties ask: Times of 13 points, at a line and a half."""
    document = docx.Document()
    style = document.styles["Normal"]
    style.font.name, style.font.size, style.paragraph_format.line_spacing = "Times New Roman", Pt(13), 1.5
    for number, page in enumerate(text.strip().split("\n---\n")):
        if number:
            document.add_page_break()
        for is_table, lines in groupby(page.split("\n"), lambda line: "|" in line):
            if is_table:
                add_table(document, [line.split("|") for line in lines])
            else:
                add_paragraphs(document, lines, is_cover=not number)
    return document


def add_table(document, rows):
    table = document.add_table(len(rows), max(map(len, rows)), "Table Grid")
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=False):
            cell.text = text


def add_paragraphs(document, lines, is_cover):
    for line in lines:
        look = document.add_paragraph(line.replace(">", "\t")).paragraph_format
        if ">" in line:
            look.tab_stops.add_tab_stop(Cm(15), WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.DOTS)
        else:
            look.alignment = (
                WD_ALIGN_PARAGRAPH.CENTER if is_cover or line.isupper() else WD_ALIGN_PARAGRAPH.JUSTIFY
            )


def written(layouts, folder):
    """Each before three articles as its body, as NAME.docx and NAME.pdf."""
    body = "\n".join(row["text"] for row in data_rows("news.jsonl.xz", 3))
    for name, text in layouts.items():
        typeset(f"{text}---\nMỞ ĐẦU\n{body}").save(folder / f"{name}.docx")
    office = ["soffice", f"-env:UserInstallation={folder.as_uri()}/profile", "--convert-to", "pdf"]
    subprocess.run([*office, *folder.glob("*.docx")], cwd=folder, check=True, capture_output=True)


def shares_set_aside(path):
    [analysis] = analyse(list(indexer.read(path)))
    is_front = analysis.body.syllables.starts < analysis.document.text.rindex("MỞ ĐẦU")
    set_aside = Parts(analysis).mask(*FRONT_MATTER)
    return set_aside[is_front].mean(), set_aside[~is_front].mean()


def main():
    with tempfile.TemporaryDirectory() as name:
        written(layouts_in(Path(__file__).with_name("front_matters.txt")), Path(name))
        for kind in "docx", "pdf":
            front, body = np.transpose([shares_set_aside(one) for one in Path(name).glob(f"*.{kind}")])
            print(f"{kind:4}  front {front.mean():.1%}, least {front.min():.1%}  body {body.max():.2%}")


if __name__ == "__main__":
    main()
