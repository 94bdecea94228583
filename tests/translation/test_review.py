"""Translated passages in a review, with the real model."""

import pytest

from indexer import Document, InputError, review
from tests.reviewing.classes import by_name, class_of
from tests.translation import texts


def test_a_translation_from_the_library_is_counted_apart_and_shown(tmp_path, embedded):
    folder = class_of(tmp_path / "class", f"{texts.ESSAY}\n{texts.SAME_SUBJECT}")
    embedded.add([Document(f"{texts.SOURCE}\n{texts.SAME_SUBJECT}", "book")])
    with pytest.raises(InputError, match="index --translated"):
        review(folder, against=embedded, translated=True)
    embedded.add_vectors()
    [row] = review(folder, tmp_path / "out", against=embedded, translated=True).submissions
    counted = [round(share * row.size) for share in (row.copied, row.reworded, row.translated)]
    assert counted == [len(texts.SAME_SUBJECT.split()), 0, len(texts.VIETNAMESE.split())]
    page = row.report.read_text("utf-8")
    assert "Một nhà khoa học người Áo" in page and "Austrian" not in page  # the source is not public
    assert any("Austrian scientist" in one.read_text("utf-8") for one in (tmp_path / "out").rglob("*.html"))


def test_a_translation_of_a_classmates_essay_links_the_two(tmp_path):
    folder = class_of(
        tmp_path, f"{texts.BEFORE}\n{texts.VIETNAMESE}", f"{texts.ENGLISH}\n{texts.AFTER}", texts.SAME_SUBJECT
    )
    rows = by_name(review(folder, translated=True))
    assert [(row.copied, row.translated > 0.7, row.group) for row in rows] == [
        (0, True, 1),
        (0, True, 1),
        (0, False, None),
    ]
    assert [row.translated for row in review(folder).submissions] == [0, 0, 0]


def test_a_stored_draft_does_not_hide_what_it_translated(tmp_path, embedded):
    embedded.add([Document(texts.SOURCE, "book"), Document(texts.ESSAY, "draft")])
    embedded.add_vectors()
    [row] = review(class_of(tmp_path / "class", texts.ESSAY), against=embedded, translated=True).submissions
    assert {one.id: list(one.shares) for one in row.sources} == {"draft": ["copied"], "book": ["translated"]}


@pytest.mark.parametrize("is_filed", [False, True], ids=["a proposal", "a file of this submission"])
def test_nor_does_a_small_part_of_the_students_own_work(tmp_path, embedded, is_filed):
    folder = tmp_path / "class" / "20210001 Lê An"
    folder.mkdir(parents=True)
    (folder / "1.txt").write_text(texts.VIETNAMESE, encoding="utf-8")
    (folder / "2.txt").write_text(f"{texts.SAME_SUBJECT}\n{texts.OTHER_TEXTBOOK}", encoding="utf-8")
    (folder.parent / "20210002 Vũ Bình.txt").write_text(f"{texts.BEFORE}\n{texts.AFTER}", encoding="utf-8")
    embedded.add([Document(texts.SOURCE, "book")])
    if is_filed:
        review(folder.parent, file_in=embedded)
    else:
        embedded.add([Document(texts.VIETNAMESE, "proposals/20210001.txt")])
    embedded.add_vectors()
    row = review(folder.parent, against=embedded, translated=True).submissions[0]
    assert round(row.translated * row.size) == len(texts.VIETNAMESE.split())
