"""A part is found from the text's own structure, and none is a place to hide copied prose."""

import textwrap
import unicodedata

import pytest

from benchmarks.plant import unaccent
from benchmarks.thesis_parts import shares_set_aside
from indexer import Document, compare
from indexer.analysis.analyser import analyse
from indexer.matching.parts import FRONT_MATTER, Parts
from tests.articles import article
from tests.matching.parts.theses import ENTRIES, PARTS, body
from tests.shared_data import data_rows

EVERY_PART = [
    pytest.param(label, one, id=f"{label} {n}") for label in PARTS for n, one in enumerate(PARTS[label])
]
HEADINGS = [part.partition("\n")[0] for parts in PARTS.values() for part in parts if "\n" in part]


def parts_of(text):
    return Parts(analyse([Document(text)])[0])


def found(text, labels=FRONT_MATTER):
    return [(one.why, text[slice(*one.span)]) for one in parts_of(text).discounts(labels)]


def share_set_aside(text, piece):
    [analysis] = analyse([Document(text)])
    inside = analysis.body.syllables.within([(text.index(piece), text.index(piece) + len(piece))])
    return Parts(analysis).mask(*FRONT_MATTER, "references")[inside].mean()


@pytest.mark.parametrize(
    "typed",
    [
        str,
        unaccent,
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("\n", "\r\n\r\n"),
    ],
    ids=["plain", "unaccented", "decomposed", "spaced"],
)
@pytest.mark.parametrize(("label", "part"), EVERY_PART)
def test_each_part_is_found_alone(label, part, typed):
    assert found(typed(f"{part}\n{body(1)}")) == [(label, typed(part))]


def test_a_heading_that_a_pdf_joined_to_the_line_before_opens_its_part():
    pledge, thanks = PARTS["pledge"][0], PARTS["thanks"][0]
    assert found(f"{pledge} {thanks} {body(1)}") == [("pledge", pledge), ("thanks", thanks)]


@pytest.mark.parametrize(("label", "part"), EVERY_PART)
def test_prose_between_a_part_and_the_introduction_counts(label, part):
    prose = article("copied", 45)
    assert share_set_aside(f"{part}\n{prose}\n{body(1)}", prose) == 0


@pytest.mark.parametrize(
    "shape", [str, lambda text: textwrap.fill(text, 70), lambda text: text.replace(". ", ".\n")]
)
def test_real_prose_under_a_false_heading_counts(shape):
    articles = [row["text"] for row in data_rows("news.jsonl.xz", 300, 10)]
    for heading in [*HEADINGS, "TÀI LIỆU THAM KHẢO"]:
        shares = [share_set_aside(f"{heading}\n{text}\n{body(1)}", text) for text in map(shape, articles)]
        assert sum(shares) / len(shares) < 0.03, heading


def test_prose_in_the_middle_of_the_thanks_counts_and_the_rest_does_not():
    heading, first, rest = PARTS["thanks"][0].partition("\nBài làm")
    text = f"{heading}\n{article('copied', 60)}{first}{rest}\n{body(1)}"
    assert found(text) == [("thanks", heading), ("thanks", f"{first}{rest}".strip())]


def test_the_authors_own_remarks_are_no_form():
    assert found(f"{body(1)}\nNHẬN XÉT\nĐề tài đã hoàn thành, và em thực hiện đúng hạn.\n{body(2)}") == []


def test_prose_after_a_reference_list_counts():
    listed = f"Tài liệu tham khảo\n{ENTRIES}"
    assert found(f"{body(1)}\n{listed}\n{article('copied', 45)} (Lê An, 2020).", ["references"]) == [
        ("references", listed)
    ]


@pytest.mark.parametrize(
    "mark",
    ["[3]", "[3, tr. 45]", "(Lê An, 2020)", "(Smith et al., 2019; Vũ Hà, 2021)", "An (2020)", "Điều 7 Luật"],
)
def test_citations(mark):
    text = f"Nước ngọt rất hiếm, xem {mark} và bảng (năm 2020) ở x[1]."
    assert [text[slice(*span)] for span in parts_of(text).spans("citation")] == [mark]


def test_two_theses_share_nothing_by_their_front_matter():
    front = "\n".join(parts[0] for parts in PARTS.values())
    assert compare(f"{front}\n{body(1)}", f"{front}\n{body(2)}").verdict == "related"


def test_real_theses():
    for thesis in data_rows("theses.jsonl.xz"):
        front, in_body = shares_set_aside(thesis)
        assert front >= 0.9 and in_body < 0.01, thesis["id"]


def test_real_news_has_no_front_matter():
    analyses = analyse([Document(row["text"]) for row in data_rows("news.jsonl.xz", 2000)])
    assert not any(Parts(one).mask(*FRONT_MATTER).any() for one in analyses)
