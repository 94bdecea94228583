"""What a student's copy holds of other documents."""

import random

import lxml.html
import pytest

from indexer import Document, review
from indexer.document import HIDDEN_TEXT, Heading, ReadWarning
from tests.reviewing.classes import NAMES, by_name, class_of, own

SHARED = own("shared", 150, 150)


def pages_of(row):
    """The student's copy, and the lecturer's page on that student."""
    folder = row.report.parents[1]
    return [(folder / reader / row.report.name).read_text("utf-8") for reader in ("students", "lecturer")]


def planted(marker, chance):
    """Some of the shared text, with the marker at both ends, among its words and in place of them."""
    words = SHARED.split(" ")[chance.randrange(60) : chance.randrange(220, 300)]
    for place in chance.sample(range(len(words)), chance.randrange(2, 14)):
        words[place] = chance.choice([marker, marker.title(), f"{words[place]} {marker}", f"“{marker} 7”"])
    return f"{marker}\n{' '.join(words)} {marker}\n{own(marker, chance.choice([5, 200]))}"


@pytest.mark.parametrize("seed", range(6))
def test_a_marker_in_any_other_unpublished_document_title_or_id_is_not_in_the_copy(seed, tmp_path, embedded):
    chance = random.Random(seed)
    markers = ["".join(chance.choices("fjwz", k=12)) for _ in range(7)]
    students, stored = markers[:3], markers[3:]
    for number, marker in enumerate(students):
        (folder := tmp_path / f"class/{marker}_90{number}_assignsubmission_file_").mkdir(parents=True)
        (folder / f"{marker}.md").write_text(f"# {planted(marker, chance)}", "utf-8")
        (folder / f"{marker}.pdf").write_bytes(b"%PDF-1.4 cut")
    embedded.add(
        Document(
            planted(marker, chance),
            chance.choice([marker, f"https://example.org/{marker}"]),
            chance.choice([marker, ""]),
            dict.fromkeys(("authors", "date", marker), marker)
            | {
                "url": f"https://example.org/{marker}",
                "public": chance.choice([False, None, "false", marker]),
            },
            headings=(Heading(0, len(marker), 1),),
            warnings=(ReadWarning(HIDDEN_TEXT, marker),),
        )
        for marker in stored
    )

    for row in review(tmp_path / "class", tmp_path / "out", against=embedded, language="en").submissions:
        private, full = (page.lower() for page in pages_of(row))
        others = [marker for marker in markers if marker != row.name]
        assert len(others) == 6 and [marker for marker in others if marker in full] == others
        assert [marker for marker in others if marker in private] == []


def test_the_copy_has_the_lecturers_figures_the_students_whole_text_and_no_box(tmp_path):
    words = SHARED.split(" ")
    ours = f"{NAMES[1]} có cho tôi mượn vở. {SHARED}\n{own(0, 200)}"
    theirs = " ".join([*words[:100], "quokka 7312", *words[100:]])
    class_of(tmp_path / "class", ours, theirs, with_cover=False)
    row, _ = by_name(review(tmp_path / "class", tmp_path / "out"))
    private, full = map(lxml.html.fromstring, pages_of(row))

    figures = "//article//strong/text() | //td[@data-heading]/text()"
    assert private.xpath(figures) == full.xpath(figures) == [f"{row.copied:.0%}"] * 2
    assert private.find_class("text")[0].text_content() == ours
    assert full.xpath("//input") and not private.xpath("//input | //button")


def test_only_a_public_source_is_named_and_even_it_shows_no_other_words(tmp_path, embedded):
    paper, thesis = own("paper", 100), own("thesis", 80)
    class_of(tmp_path / "class", f"{paper}\n{own(0, 200)}\n{thesis}", with_cover=False)
    published = {"public": True, "url": "https://example.org/7", "authors": "Lã Gió"}
    embedded.add(
        [
            {"id": "p", "title": "Văn hóa đọc", "text": f"{paper} narwhal", **published},
            {"id": "t", "title": "Khóa luận cũ", "text": thesis},
        ]
    )
    [row] = review(tmp_path / "class", tmp_path / "out", against=embedded, language="en").submissions
    private, full = pages_of(row)

    names = [one.text_content() for one in lxml.html.fromstring(private).find_class("name")]
    assert names == ["Văn hóa đọc", "Document 1 in the library"]
    assert 'href="https://example.org/7"' in private and "Lã Gió" in private
    assert "narwhal" in full and "narwhal" not in private
