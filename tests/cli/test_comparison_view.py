import io
import re
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given, strategies as st
from rich.cells import cell_len
from rich.console import Console

from indexer.cli.views.comparison import show_comparison
from indexer.cli.views.printer import printable
from indexer.document import Document
from indexer.matching.options import MEASURES
from indexer.results import SAFE_TO_DROP, VERDICTS, Answer, Difference
from tests.report.answers import ORIGINAL, REUSED, filler, matched, placed

COLOUR = re.compile(r"\x1b\[[\d;]*m")


def shown(query, match, colours=None):
    match = replace(match, reason=match.reason or "shared_passages")
    console = Console(file=io.StringIO(), width=80, color_system=colours, no_color=False)
    show_comparison(console, Answer("query", (match,), match.coverage.query, query))
    return console.file.getvalue()


def unwrapped(output):
    return " ".join(output.split())


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_both_sides_of_a_passage_have_their_changed_facts_marked(form):
    query = replace(REUSED, text=unicodedata.normalize(form, REUSED.text))
    output = unwrapped(shown(query, matched(query, ORIGINAL)))

    assert output.startswith("partial They share passages")
    assert "Changed numbers and dates A [[150]] B [[120]]" in output
    assert "tại [[150]] hộ nuôi tôm dưới tán rừng ở [[Bạc Liêu]] cho thấy" in output
    assert "tại [[120]] hộ nuôi tôm dưới tán rừng ở [[Cà Mau]] cho thấy" in output
    assert "bức tường xanh" not in output


def test_coverage_pages_and_every_measure_are_given():
    measures = {name: number / 8 for number, name in enumerate(MEASURES)}
    match = replace(placed(ORIGINAL, ((0, 9), (0, 9), (2, 3), None)), measures=measures)
    output = unwrapped(shown(REUSED, match))

    assert "A 40% shared reused.txt B 60% shared original.txt" in output
    assert "A: pp. 2–3; B: characters 0–9" in output
    assert all(f"{name} {value:.3f}" in output for name, value in measures.items())


@pytest.mark.parametrize("verdict", VERDICTS)
def test_only_a_whole_copy_is_called_safe_to_drop(verdict):
    output = unwrapped(shown(REUSED, placed(ORIGINAL, verdict=verdict)))
    assert output.startswith(verdict) and output.endswith("No shared passages.")
    assert ("safe to drop" in output) == (verdict in SAFE_TO_DROP)


def test_colour_adds_nothing_that_plain_output_lacks():
    match = matched(REUSED, ORIGINAL)
    coloured = shown(REUSED, match, "standard")
    assert re.search(rf"{COLOUR.pattern}\[\[150]]", coloured)
    assert COLOUR.sub("", coloured) == shown(REUSED, match)


def test_a_document_cannot_style_or_steer_the_terminal():
    text = "[bold]đậm[/red] :smile: \x1b[2J\x1b]0;title\x07 \x9b31m \u202eabc\rxyz"
    document, whole = Document(text, text), (0, len(text))
    differences = {"proper": Difference((text,), (text,), ((0, 6),), ((0, 6),))}
    output = shown(document, placed(document, (whole, whole), differences=differences))

    assert output.replace("\n", "").isprintable()
    assert output.count("đậm[/red] :smile:") == 6


def test_a_word_longer_than_a_line_is_folded_whole():
    document = Document("ệ" * 300, "x" * 150)
    output = shown(document, placed(document, ((0, 300), (0, 300))))
    assert max(map(cell_len, output.splitlines())) <= 80
    assert output.count("ệ") == 600


def test_long_texts_are_cut_short_and_the_cuts_are_named():
    document = Document(filler(60_000, 0), "thesis")
    passages = [(start, start + 4_000) for start in range(0, 200_000, 5_000)]
    facts = tuple((start, start + 2) for start in range(0, 200_000, 100))
    differences = {"number": Difference(("1",) * len(facts), ("2",) * len(facts), facts, facts)}
    output = shown(document, placed(document, *zip(passages, passages, strict=True), differences=differences))

    assert len(output.splitlines()) < 400
    for notice in ("and 1,980 more", "characters not shown", "The 10 longest of 40 shared passages"):
        assert notice in unwrapped(output)


def test_a_changed_fact_deep_in_a_long_passage_is_shown_in_its_place():
    query, source = (Document(f"{filler(900, 1)} gồm {n} hộ {filler(900, 2)}", str(n)) for n in (85, 79))
    output = unwrapped(shown(query, matched(query, source)))
    assert "gồm [[85]] hộ" in output and "gồm [[79]] hộ" in output


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("Vie\u0323\u0302t", "Việt"),
        ("một\r\n\r\nhai\tba\u2028bốn", "một hai ba bốn"),
        ("\x1b[31mđỏ", "\ufffd[31mđỏ"),
        ("\u202ea\u2066b\u200fc", "abc"),
        ("\ud800", "\ufffd"),
    ],
)
def test_printable(text, safe):
    assert printable(text) == safe


@given(st.text(st.characters(categories=["Cc", "Cf", "Cs", "Zl", "Zp", "Mn", "Ll"])))
def test_printable_text_is_one_composed_line_that_keeps_its_direction(text):
    line = printable(text)
    assert unicodedata.is_normalized("NFC", line)
    assert {unicodedata.category(char) for char in line}.isdisjoint({"Cc", "Cs", "Zl", "Zp"})
    turning = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    assert turning.isdisjoint(map(unicodedata.bidirectional, line))
