"""Passages, changed facts, and what the user chooses not to count."""

import unicodedata

import pytest

from indexer import Document, Evidence, Heading, InputError, compare
from tests.matching.texts import UNRELATED, opening, verdicts

COPIED = opening(UNRELATED[0], 45).rstrip(".,")
OURS, THEIRS = UNRELATED[4], UNRELATED[12]
SOURCE = f"{THEIRS} {COPIED}. {UNRELATED[10]}"


def slices(match, query):
    return [(query[slice(*p.query)], match.document.text[slice(*p.match)]) for p in match.passages]


def test_a_passage_slices_both_originals_on_whole_characters():
    decomposed = unicodedata.normalize("NFD", COPIED)
    query = f"👨‍👩‍👧 {OURS} 🎉 {decomposed} 🎉"
    assert slices(compare(query, SOURCE), query) == [(decomposed, COPIED)]


def test_coverage_is_the_share_of_each_sides_syllables():
    shared, ours, theirs = (
        " ".join(f"{prefix}{chr(0x3B1 + n % 17)}{chr(0x3B1 + n // 17)}" for n in range(size))
        for prefix, size in (("λ", 40), ("μ", 60), ("π", 160))
    )
    coverage = compare(f"{ours} {shared}", f"{shared} {theirs}").coverage
    assert (coverage.query, coverage.match) == (0.4, 0.2)


def test_reordered_passages_each_point_at_their_source():
    other = opening(UNRELATED[1], 45).rstrip(".,")
    query = f"{other}. {OURS} {COPIED}"
    assert slices(compare(query, f"{COPIED}. {THEIRS} {other}"), query) == [(other, other), (COPIED, COPIED)]


def test_a_light_edit_does_not_part_a_passage():
    words = COPIED.split()
    touched = " ".join([*words[:20], "quả thật rất", *words[22:]])
    query = f"{OURS} {touched}"
    assert slices(compare(query, SOURCE), query) == [(touched, COPIED)]


def test_a_thesis_with_thousands_of_distinct_words_shows_its_copied_last_page():
    thesis = " ".join(f"mục{n}" for n in range(6000)) + f" {COPIED}"
    match = compare(thesis, SOURCE)
    assert (match.verdict, slices(match, thesis)) == ("partial", [(COPIED, COPIED)])


def test_passages_have_page_numbers_where_the_text_has_pages():
    start = len(OURS) + 1
    paged = Document(f"{OURS} {COPIED} {UNRELATED[6]}", pages=(0, start, start + 50, start + len(COPIED)))
    [passage] = compare(paged, SOURCE).passages
    assert (passage.query_pages, passage.match_pages) == ((2, 3), None)


def test_differences_list_the_changed_facts_as_written():
    wording = (
        "Sáng sớm ngày {}, gia đình ông {} đã bán {} tấn lúa cho thương lái ở {} với giá 8.000 đồng một cân"
    )
    a, b = (
        wording.format("2/6", "Lê Văn Tám", "12", "Cần Thơ"),
        wording.format("7/9", "Phạm Đức Hoà", "9,5", "Long An"),
    )
    match = compare(a, b)
    assert match.verdict == "template"
    assert {name: (found.query, found.match) for name, found in match.differences.items()} == {
        "number": (("2/6", "12"), ("7/9", "9,5")),
        "entity": (("Lê Văn Tám",), ("Phạm Đức Hoà",)),
        "proper": (("Cần Thơ",), ("Long An",)),
    }
    for found in match.differences.values():
        assert tuple(a[slice(*span)] for span in found.query_spans) == found.query
        assert tuple(b[slice(*span)] for span in found.match_spans) == found.match


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("03/05", "3/5"),
        ("3-5", "3/5"),
        ("3 - 5", "3/5"),
        ("7.2", "7,2"),
        ("19.5.2024", "19/5/2024"),
        ("19/5", "19/5/2024"),
    ],
)
def test_a_number_typed_another_way_is_no_difference(a, b):
    match = compare(f"{OURS} Ghi {a} vào sổ. {THEIRS}", f"{OURS} Ghi {b} vào sổ. {THEIRS}")
    assert (match.verdict, match.differences) == ("near", {})


def test_rows_added_to_a_table_change_no_facts():
    rows = [f"{n} | Mặt hàng loại thường | {n * 137} | {n * 91}" for n in range(1, 41)]
    assert compare("\n".join(rows), "\n".join(rows[:35])).differences == {}


def test_ignored_text_makes_no_passage_but_the_rest_does():
    evidence, other = Evidence(ignore=[COPIED.upper(), ""]), opening(UNRELATED[10], 45).rstrip(".,")
    assert verdicts(f"{OURS} {COPIED}", SOURCE, evidence=evidence) == {"related"}
    query = f"{OURS} {COPIED}. {other}"
    assert slices(compare(query, SOURCE, evidence=evidence), query) == [(other, other)]


def test_a_chance_word_beside_ignored_text_is_no_passage():
    other = opening(UNRELATED[10], 45).rstrip(".,")
    query, source = (
        f"{OURS} Mời xem thêm. {COPIED}. {other}",
        f"{THEIRS} Hãy xem tiếp. {COPIED}. {UNRELATED[10]}",
    )
    assert slices(compare(query, source, evidence=Evidence(ignore=[COPIED])), query) == [(other, other)]


@pytest.mark.parametrize("marks", ["“”", '""', "«»", "„“"])
def test_quotations_can_be_left_out(marks):
    query = f"{OURS} {marks[0]}{COPIED}{marks[1]}"
    assert verdicts(query, SOURCE) == {"partial"}
    assert verdicts(query, SOURCE, evidence=Evidence(skip_quotes=True)) == {"related"}


def test_a_stray_quotation_mark_hides_nothing():
    query = f"“{OURS}\n\n{COPIED}”"
    assert verdicts(query, SOURCE, evidence=Evidence(skip_quotes=True)) == {"partial"}


@pytest.mark.parametrize(
    "heading",
    [
        "Tài liệu tham khảo",
        "5. Tài liệu tham khảo",
        "V. DANH MỤC TÀI LIỆU THAM KHẢO:",
        "## References",
        "Список литературы",
    ],
)
def test_the_reference_list_can_be_left_out(heading):
    listed = "".join(f"\r\nLê An (2020), {opening(text, 12)}" for text in UNRELATED[10:14])
    query, source = f"{OURS}\r\n{heading}{listed}", f"{THEIRS}{listed}"
    assert verdicts(query, source) == {"partial"}
    assert verdicts(query, source, evidence=Evidence(skip_references=True)) == {"related"}


@pytest.mark.parametrize(
    "query",
    [
        f"Mục lục\nTài liệu tham khảo\n{COPIED}\nTài liệu tham khảo\n{OURS}",
        f"{OURS}\nTài liệu tham khảo\nSách giáo khoa\nPhụ lục 1\n{COPIED}",
        f"Mục lục\nChương 1\nTài liệu tham khảo\n\nChương 1\n{OURS}\n{COPIED}",
        f"Tài liệu tham khảo\nCHƯƠNG 2: {'THỰC TRẠNG ' * 7}\n{OURS}\n{COPIED}",
        f"{OURS}\nTài liệu tham khảo\n1. Lê An (2020), Sách giáo khoa\n2. Cơ sở lý thuyết\n{COPIED}",
        Document(f"References\nMethod\n{OURS}\n{COPIED}", headings=(Heading(0, 10, 1), Heading(11, 17, 1))),
        f"{OURS}\nTài liệu tham khảo\n1. Lê An (2020), Sách giáo khoa\n{COPIED}",
    ],
    ids=[
        "after the contents",
        "in an appendix",
        "in a draft whose list is named only in the contents",
        "under a long heading",
        "under a numbered heading",
        "under a marked heading",
        "under no heading",
    ],
)
def test_skipping_references_hides_no_copying(query):
    assert compare(query, SOURCE, evidence=Evidence(skip_references=True)).verdict == "partial"


@pytest.mark.parametrize(("least", "expected"), [(10, "partial"), (45, "partial"), (46, "related")])
def test_the_shortest_passage(least, expected):
    assert verdicts(f"{OURS} {COPIED}", SOURCE, evidence=Evidence(min_passage=least)) == {expected}


def test_pairs_with_few_word_forms_in_common_can_be_rejected_early():
    query = f"{OURS} {COPIED}"
    overlap = compare(query, SOURCE).measures["jaccard"]
    assert verdicts(query, SOURCE, evidence=Evidence(min_overlap=overlap - 0.01)) == {"partial"}
    assert verdicts(query, SOURCE, evidence=Evidence(min_overlap=overlap + 0.01)) == {"related"}


@pytest.mark.parametrize(
    "options",
    [
        {"min_passage": 4},
        {"min_overlap": 1.5},
        {"ignore": "one text"},
        {"ignore": [7]},
        {"min_passage": "30"},
        {"min_passage": 2**63},
        {"ignore": None},
    ],
)
def test_bad_evidence_is_refused(options):
    with pytest.raises(InputError):
        Evidence(**options)
