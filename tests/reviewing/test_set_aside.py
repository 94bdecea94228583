"""What is not a student's work counts for no one, and nothing else is taken for it."""

import textwrap

import pytest

from indexer import review
from tests.articles import article
from tests.reviewing.classes import NAMES, QUESTION, by_name, class_of, codes, cover, hand_in, own

HONEST = [own(n, 150, 150) for n in range(6)]
SHARED = own("shared", 150, 150)


def copied(folder, **options):
    return [row.copied for row in by_name(review(folder, reworded=False, **options))]


@pytest.mark.parametrize("size", [2, 4])
def test_a_cover_alone_is_no_copying(tmp_path, size):
    reviewed = review(class_of(tmp_path, *HONEST[:size]))
    assert [(row.copied, row.reworded, row.group) for row in reviewed.submissions] == [(0, 0, None)] * size
    [shown] = reviewed.front_matter
    assert shown.startswith("TRƯỜNG") and QUESTION in shown and shown.endswith("sự thật")


def test_a_cover_that_only_some_use_is_no_copying_either(tmp_path):
    for number, text in enumerate(HONEST):
        hand_in(tmp_path, NAMES[number], text, with_cover=number < 2)
    assert copied(tmp_path) == [0] * 6


def test_an_unlabelled_question_that_everyone_begins_with_is_set_aside(tmp_path):
    question = article("question", 45)
    assert (
        copied(class_of(tmp_path, *(f"{question}\n{text}" for text in HONEST), with_cover=False)) == [0] * 6
    )


@pytest.mark.parametrize(
    "front",
    [
        cover().replace(QUESTION, "").replace("Đề bài: ", article("rules", 150)),
        cover().replace("\n", " ", 4),
        f"1. Đề bài: {article('question', 120)}\n",
        textwrap.indent(cover(), "- "),
        f"ĐỀ BÀI\n{article('question', 120)}\nLỜI CẢM ƠN\nEm xin cảm ơn cô đã tận tình chỉ bảo.\n",
    ],
    ids=["prose inside the cover", "lines joined", "numbered", "bulleted", "under headings"],
)
def test_other_shapes_of_front_matter(tmp_path, front):
    assert copied(class_of(tmp_path, *(front + text for text in HONEST[:3]), with_cover=False)) == [0] * 3


def test_after_the_question_even_a_short_common_opening_is_copying(tmp_path):
    class_of(tmp_path, *(f"{article('opening', 75)}\n{text}" for text in HONEST[:4]))
    assert copied(tmp_path) == pytest.approx([0.2] * 4, abs=0.01)


def test_a_question_between_the_answers_is_set_aside(tmp_path):
    texts = [text.replace("\n", f"\nCâu 2. {QUESTION}\n") for text in HONEST]
    assert copied(class_of(tmp_path, *texts, with_cover=False)) == [0] * 6


@pytest.mark.parametrize("with_cover", [True, False])
@pytest.mark.parametrize(
    "shared",
    [
        SHARED,
        textwrap.fill(SHARED, 60),
        SHARED.replace(". ", ".\n"),
        SHARED.replace(". ", "\n").replace(".", ""),
        f"Câu 1: {SHARED}",
    ],
    ids=["paragraphs", "wrapped", "a sentence a line", "a list", "an answer"],
)
def test_an_essay_that_everyone_begins_with_is_copying(tmp_path, shared, with_cover):
    class_of(tmp_path, *(f"{shared}\n{text}" for text in HONEST[:4]), with_cover=with_cover)
    assert copied(tmp_path) == pytest.approx([0.5] * 4, abs=0.01)


def test_twins_with_their_own_covers_are_whole_copies(tmp_path):
    rows = review(class_of(tmp_path, SHARED, SHARED)).submissions
    assert [(row.copied, row.group, row.answer.matches[0].verdict) for row in rows] == [(1, 1, "near")] * 2


def test_ignore_adds_to_what_is_detected(tmp_path):
    given = article("given", 150)
    class_of(tmp_path, *(f"{text}\n{given}" for text in HONEST[:3]))
    assert copied(tmp_path) == pytest.approx([1 / 3] * 3, abs=0.01)
    assert copied(tmp_path, ignore=[given]) == [0] * 3


def test_a_cover_with_no_essay_has_no_figure(tmp_path):
    row = by_name(review(class_of(tmp_path, "", *HONEST[:3])))[0]
    assert (row.copied, codes(row)) == (None, ["only_front_matter"])


def test_a_heading_of_references_hides_no_essay(tmp_path):
    row = by_name(review(class_of(tmp_path, f"{own('lead', 30)}\nTài liệu tham khảo\n{SHARED}", SHARED)))[0]
    assert row.copied == pytest.approx(300 / 330, abs=0.02)


def test_one_pair_of_marks_round_an_essay_gets_a_warning_and_names_the_classmate(tmp_path):
    wrapped, plain = by_name(review(class_of(tmp_path, "“" + SHARED.replace("\n", "\n\n") + "”", SHARED)))
    assert (codes(wrapped), wrapped.top_source, wrapped.group) == (["mostly_quoted"], plain.id, plain.group)


def test_those_who_quote_are_not_grouped_with_each_other_or_with_one_who_copies(tmp_path):
    saying = article("saying", 60)
    texts = [
        f"{HONEST[0]} Sách viết: “{saying}”",
        f"{HONEST[1]} Sách viết: “{saying}”",
        f"{HONEST[2]} {saying}",
    ]
    rows = review(class_of(tmp_path, *texts)).submissions
    assert [(row.copied, row.group) for row in rows] == [(0, None)] * 3


@pytest.mark.parametrize(
    "shape",
    [str, lambda text: textwrap.fill(text, 60), lambda text: text.replace(". ", ".\n")],
    ids=["paragraphs", "wrapped", "a sentence a line"],
)
def test_an_essay_that_goes_on_after_its_reference_list_is_checked(tmp_path, shape):
    rest = own("rest", 90, 90)
    listed = f"Tài liệu tham khảo\n1. Lê An (2020), Sách đọc.\nCâu 2\n{shape(rest)}\n[2] Vũ Hà, Sách viết."
    class_of(tmp_path, f"{HONEST[0]}\n{listed}", f"{HONEST[1]}\n{rest}")
    assert copied(tmp_path) == pytest.approx([0.375] * 2, abs=0.01)


@pytest.mark.parametrize(
    "entry",
    [
        "Lê An (2020), {}.\n",
        "Lê An (2020), {}. ",
        "- Sách {}.\n",
        "{}, in năm 1998.\n",
        "{}, NXB Mây.\n",
        "{}\n",
    ],
)
def test_a_reference_list_that_classmates_share_is_no_copying(tmp_path, entry):
    listed = "".join(entry.format(article(f"title {n}", 15).rstrip(".")) for n in range(8))
    class_of(tmp_path, *(f"{text}\nTài liệu tham khảo\n{listed}" for text in HONEST[:2]))
    assert copied(tmp_path) == [0, 0]


@pytest.mark.parametrize(
    "heading", ["MỞ ĐẦU", "A. LỜI NÓI ĐẦU", "Phần I: Đặt vấn đề", "1. Lý do chọn đề tài"]
)
def test_an_introduction_between_the_cover_and_the_main_part_is_work(tmp_path, heading):
    front = cover().replace("BÀI LÀM", f"{heading}\n{SHARED}\nNỘI DUNG")
    class_of(tmp_path, *(front + text for text in HONEST[:2]), with_cover=False)
    assert copied(tmp_path) == pytest.approx([0.5] * 2, abs=0.01)


@pytest.mark.parametrize("front", [cover(), f"Đề 2: {QUESTION}\n"], ids=["on a cover", "alone"])
def test_a_question_that_only_some_chose_is_no_copying(tmp_path, front):
    fronts = [front.replace(QUESTION, article(f"question {n % 3}", 60)) for n in range(6)]
    class_of(tmp_path, *map(str.__add__, fronts, HONEST), with_cover=False)
    assert copied(tmp_path) == [0] * 6


@pytest.mark.parametrize("lengths", [(150,), (90, 90, 90)])
def test_a_label_does_not_make_a_question_of_a_long_copy(tmp_path, lengths):
    labelled = "\n".join(f"Yêu cầu: {line}" for line in own("copy", *lengths).splitlines())
    class_of(tmp_path, *(f"{labelled}\n{text}" for text in HONEST[:2]), *HONEST[2:])
    assert min(copied(tmp_path)[:2]) > 0.3


@pytest.mark.parametrize(("theirs", "warned"), [("{}", True), ("“{}”", False)])
def test_marks_round_much_of_a_classmates_own_text_get_a_warning(tmp_path, theirs, warned):
    lifted = article("lifted", 180)
    class_of(tmp_path, f"{HONEST[0]}\n“{lifted}”", f"{HONEST[1]}\n{theirs.format(lifted)}")
    quoter, other = by_name(review(tmp_path, reworded=False))
    assert quoter.copied < 0.01 and (other.copied, other.group, codes(other)) == (0, None, [])
    assert (codes(quoter), quoter.top_source) == ((["quotes_classmate"], other.id) if warned else ([], None))


def test_a_paragraph_that_begins_with_an_accented_capital_is_no_part_of_the_question(tmp_path):
    texts = [f"Đề bài: {QUESTION}\nĐể {article('opening', 119)}\n{text}" for text in HONEST[:3]]
    assert copied(class_of(tmp_path, *texts, with_cover=False)) == pytest.approx([120 / 420] * 3, abs=0.01)


def test_a_reference_list_goes_on_under_its_own_numbered_headings(tmp_path):
    entries = "".join(f"Lê An (2020), {article(f'title {n}', 15)}\n" for n in range(4))
    listed = f"Tài liệu tham khảo\nI. Tiếng Việt\n{entries}II. Tiếng Anh\n{entries}Phụ lục\n"
    class_of(tmp_path, *(f"{text}\n{listed}{article('appendix', 45)} (Lê An, 2020)" for text in HONEST[:2]))
    assert copied(tmp_path) == pytest.approx([50 / 350] * 2, abs=0.02)


def test_quoting_a_library_book_is_not_quoting_the_classmate_who_copied_it(tmp_path, embedded):
    book = article("book", 180)
    embedded.add([{"id": "book", "text": book}])
    (folder := tmp_path / "class").mkdir()
    class_of(folder, f"{HONEST[0]}\n“{book}”", f"{HONEST[1]}\n{book}")
    quoter, copier = by_name(review(folder, against=embedded, reworded=False))
    assert (quoter.copied, quoter.group, codes(quoter), copier.top_source) == (0, None, [], "book")
