"""What counts as copied, cited, quoted or the student's own, and what each chapter holds."""

import json
from pathlib import Path
from unicodedata import normalize

import docx
import pytest

from indexer import Index, review
from tests.articles import article, edited
from tests.cli.conftest import run  # noqa: F401 (a fixture)
from tests.readers.formats.written import para, word, word_part
from tests.reviewing.classes import NAMES, by_name, class_of, own


def sentence(seed, length):
    words = article(f"sentence {seed}", length).lower().replace(".", "").replace(",", "").split()
    return " ".join(words).capitalize() + "."


def checked(folder, library, text, *sources):
    """The row of one essay, against a library of these texts."""
    library.add(
        {"id": f"book {n}", "text": f"{own(f'a{n}', 200)}\n{source}\n{own(f'b{n}', 200)}"}
        for n, source in enumerate(sources)
    )
    (folder / "essay.txt").write_text(text, "utf-8")
    return review(folder / "essay.txt", against=library).submissions[0]


def syllables(row):
    uses = ("copied", "cited", "uncited_quoted", "own_earlier")
    return {use: count for use in uses if (count := round(getattr(row, use) * row.size))}


def test_a_copied_sentence_counts_from_fifteen_syllables(tmp_path, index):
    taken = [sentence(length, length) for length in (14, 15, 20, 26)]
    row = checked(tmp_path, index, " ".join(f"{own(n, 300)} {one}" for n, one in enumerate(taken)), *taken)
    assert syllables(row) == {"copied": 15 + 20 + 26}
    assert {source.id for source in row.sources} == {"book 1", "book 2", "book 3"}


def test_short_phrases_in_a_row_are_no_copied_sentence(tmp_path):
    phrases = [sentence(n, 7)[:-1].lower() for n in range(3)]
    class_of(
        tmp_path, *(own(n, 300) + f" {word} ".join(["", *phrases]) for n, word in enumerate(("và", "với")))
    )
    assert [row.copied for row in review(tmp_path).submissions] == [0, 0]


A, B, C = (sentence(n, 20) for n in "abc")
LISTED = "\nTÀI LIỆU THAM KHẢO\n[1] Lã Gió (2020), Bến đò xưa, NXB Mây.\n[2] Vũ Hà (2019), Con nước, NXB Mây."
UNKNOWN_LIST = LISTED.replace("TÀI LIỆU THAM KHẢO", "Sách đã đọc")
LAW = "Điều 7 Luật Bến đò"


@pytest.mark.parametrize(
    ("written", "source", "expected"),
    [
        (f"{A} {B}", f"{A} {B}", {"copied": 40}),
        (f"“{A} {B}”", f"{A} {B}", {"uncited_quoted": 40}),
        (f"“{A} {B}” [2]. {C}", f"{A} {B}", {"cited": 40}),
        (f"Lã Gió (2020) viết: “{A} {B}” {C}", f"{A} {B}", {"cited": 40}),
        (f"{A} {B[:-1]} (Lã Gió, 2020).", f"{A} {B}", {"cited": 40}),
        (f"{A} {B} [2]", f"{A} {B}", {"cited": 40}),
        (f"{A} {B}\n(Nguồn: báo Sông Quê)", f"{A} {B}", {"cited": 40}),
        (normalize("NFD", f"{A} {B[:-1]} [2]."), f"{A} {B}", {"cited": 40}),
        # A citation covers its own sentence, unless it ends the paragraph.
        (f"{A} [2] {B}", f"{B}", {"copied": 20}),
        (f"{A[:-1]} [2]. {B}", f"{B}", {"copied": 20}),
        (f"{A}\n{B[:-1]} [2].", f"{A}\n{B}", {"copied": 20, "cited": 20}),
        # Two who cite one law have not copied each other.
        (f"Theo {LAW}: {A} {B}", f"{LAW} quy định: {A} {B}", {"cited": 45}),
        (f"Theo {LAW}:\na) {A}\nb) {B}", f"{LAW}:\na) {A}\nb) {B}", {"cited": 47}),
        (f"{A} “{B}” {C}", f"{A} {B} {C}", {"copied": 40, "uncited_quoted": 20}),
        (f"{A} “{B}” {C}", f"{A} “{B}” {C}", {"copied": 60}),
        # A citation that was copied with its paragraph is not the student's, under any number.
        (f"{A} {B[:-1]} [2].", f"{A} {B[:-1]} [2].", {"copied": 41}),
        (f"{A[:-1]} [5]. {B[:-1]} [6]. {C}", f"{A[:-1]} [1]. {B[:-1]} [2]. {C}", {"copied": 62}),
    ],
    ids=lambda value: "",
)
def test_citing_quoting_and_copying_are_counted_apart(tmp_path, embedded, written, source, expected):
    row = checked(tmp_path, embedded, f"{own(0, 150)}\n{written}\n{own(1, 150)}{LISTED}", source)
    assert (syllables(row), row.top_source) == (expected, "book 0")


@pytest.mark.parametrize(
    "form",
    [
        "Theo khoản 1 Điều 584 BLDS 2015: “{}”",
        "Điều 584 BLDS quy định như sau:\n{}",
        "Theo quy định tại Điều 584, {}",
        "Bộ luật Dân sự 2015 (Điều 584) nêu rõ: {}",
        "Theo Bộ luật Dân sự năm 2015, {}",
        "Căn cứ khoản 1 Điều 584 Bộ luật Dân sự 2015. {}",
        "CSPL: k1 Đ584 BLDS 2015.\n{}",
        "Điều 584. Căn cứ phát sinh trách nhiệm\n1. {}",
        "Smith wrote, “{}” (Smith 27).",
        'Smith argued that "{}" (p. 27)',
        "“{}”¹",
        "“{}” [Smi76]",
        "As Smith (1776) has it, ‘{0} It’s so. {0}’",
        "As Smith (1776) has it, '{0} It's so. {0}'",
    ],
)
def test_citations_are_known_as_lawyers_and_writers_of_english_make_them(tmp_path, embedded, form):
    row = checked(tmp_path, embedded, f"{own(0, 150)}\n{form.format(A)}\n{own(1, 150)}", A)
    assert list(syllables(row)) == ["cited"]


@pytest.mark.parametrize(
    "form",
    [
        "Windows (Hình 3) {}",
        "In the '90s {} The pupils' too.",
        "Vậy thì ông ấy phải bồi thường theo Điều 584. {}",
    ],
)
def test_what_only_looks_like_a_citation_or_a_quotation_excuses_nothing(tmp_path, embedded, form):
    row = checked(tmp_path, embedded, f"{own(0, 150)}\n{form.format(A)}\n{own(1, 150)}", A)
    assert list(syllables(row)) == ["copied"]


NOTE = "Lã Gió, Bến đò, tr. 45."


@pytest.mark.parametrize(
    ("before", "after", "note", "source", "expected"),
    [
        (f"“{A} {B}”", f" {C}", NOTE, f"{A} {B}", {"cited": 40}),
        (f"{A} {B}", "", NOTE, f"{A} {B}", {"cited": 40}),
        ("Người xưa viết:", f" {A}", NOTE, A, {"cited": 20}),
        (A, f" {B}", NOTE, B, {"copied": 20}),
        (f"{A} {B}", "", "Tức là bến cũ.", f"{A} {B}", {"copied": 40}),
        # The note was copied with its paragraph, from a long work that has it pages later.
        (f"{A} {B}", "", NOTE, "\n".join([f"{A} {B}", own(2, *[400] * 10), NOTE]), {"copied": 40}),
    ],
    ids=lambda value: "",
)
def test_a_footnote_that_names_a_source_is_a_citation(
    tmp_path, embedded, before, after, note, source, expected
):
    call = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    notes = word_part("footnotes", f'<w:footnote w:id="2">{para(note)}</w:footnote>')
    body = para(own(0, 150)) + para(before, call, after or " ") + para(own(1, 150))
    (tmp_path / "essay.docx").write_bytes(word(body, parts={"n.xml": ("footnotes", notes)}))
    embedded.add([{"id": "book", "text": source}])
    assert syllables(review(tmp_path / "essay.docx", against=embedded).submissions[0]) == expected


def test_one_citation_does_not_cover_pages_of_copied_text(tmp_path, embedded):
    taken = " ".join(sentence(n, 25) for n in range(40))
    row = checked(tmp_path, embedded, f"{own(0, 150)}\n{taken[:-1]} [1].{LISTED}", taken)
    assert syllables(row)["copied"] > 700


@pytest.mark.parametrize(
    ("mark", "ending", "use"),
    [
        ("[1]", "", "copied"),
        ("[1]", "\nTÀI LIỆU THAM KHẢO", "copied"),
        ("[7]", LISTED, "copied"),
        ("[2]", LISTED, "cited"),
        ("[2]", LISTED.replace("[1] ", "").replace("[2] ", ""), "cited"),
        ("[2]", UNKNOWN_LIST, "cited"),
        ("[2]", UNKNOWN_LIST.replace("] ", "]\t"), "cited"),
        ("[2]", UNKNOWN_LIST.replace("[1] ", "").replace("[2] ", ""), "cited"),
        ("[9]", LISTED.replace("[1]", "8.").replace("\n[2]", " 9."), "cited"),
    ],
    ids=["no list", "no entry", "short list", "listed", "by Word", "unknown", "tabs", "both", "joined"],
)
def test_a_number_is_a_citation_if_it_leads_to_an_entry(tmp_path, embedded, mark, ending, use):
    row = checked(tmp_path, embedded, f"{own(0, 150)}\n{A} {B} {mark}\n{own(1, 150)}{ending}", f"{A} {B}")
    assert syllables(row) == {use: 40}


@pytest.mark.parametrize(
    ("title", "uses"), [("Bến đò xưa", {"cited": 600}), ("Chợ nổi", {"cited": 500, "copied": 100})]
)
def test_pages_of_a_library_work_are_all_cited_only_if_the_references_name_it(
    tmp_path, embedded, title, uses
):
    paragraphs = [own(f"taken {n}", 100) for n in range(6)]
    embedded.add([{"id": "book", "title": title, "text": "\n".join(paragraphs)}])
    text = "\n".join(f"{one} [1]\n{own(n, 100)}" for n, one in enumerate(paragraphs))
    assert syllables(checked(tmp_path, embedded, text + LISTED)) == uses


@pytest.mark.parametrize(
    ("mark", "ending", "use"),
    [
        ("[2]", LISTED, "cited"),
        ("(Lã Gió, 2020)", LISTED, "cited"),
        ("[2]", "", "copied"),
        ("(Lê An, 1999)", LISTED, "copied"),
    ],
    ids=["number", "author", "no list", "not listed"],
)
def test_who_cites_a_listed_book_has_not_copied_the_classmate_who_does_not(tmp_path, mark, ending, use):
    text = f"{A} {B} {C}"
    folder = class_of(tmp_path, f"{own(0, 300)}\n{text} {mark}{ending}", f"{own(1, 300)}\n{text}")
    cites, takes = by_name(review(folder))
    assert (syllables(cites), syllables(takes)) == ({use: 60}, {"copied": 60})
    assert cites.group == takes.group == 1  # nothing shows that the book has it


def test_classmates_who_cite_one_law_are_no_group_and_twins_who_cite_are_one(tmp_path):
    laws = (f"{own(n, 60)}\nTheo {LAW}: {A} {B}" for n in range(2))
    twin = "\n".join(f"{sentence(n, 25)[:-1]} [{n}]." for n in range(1, 9))
    rows = by_name(review(class_of(tmp_path, *laws, twin, twin)))
    assert [(row.copied, row.cited > 0, row.group) for row in rows] == [(0, True, None)] * 2 + [
        (1, False, 1)
    ] * 2


@pytest.mark.parametrize("mark", ["[1]", "(Lã Gió, 2020)", f"({LAW})"])
@pytest.mark.parametrize("between", [0, 30])
def test_a_citation_does_not_excuse_a_classmates_own_prose(tmp_path, mark, between):
    paragraphs = [own(n, 80) for n in range(5)]
    copy = "\n".join(
        f"{one} {mark}\n{own(f'x{n}', between) if between else ''}" for n, one in enumerate(paragraphs)
    )
    author, copier = by_name(review(class_of(tmp_path, "\n".join(paragraphs), copy + LISTED)))
    assert copier.copied * copier.size >= 395 and copier.cited == 0
    assert author.group == copier.group == 1


def test_a_citation_of_the_authors_does_not_bear_out_one_that_is_added_to_their_paragraph(tmp_path):
    paragraph = f"{A[:-1]} [4]. {own('taken', 80)}"
    texts = f"{own(0, 150)}\n{paragraph}", f"{own(1, 150)}\n{paragraph} [1]"
    assert syllables(by_name(review(class_of(tmp_path, *texts)))[1])["copied"] >= 100


@pytest.mark.parametrize(
    ("form", "in_library"),
    [
        (f"Theo {LAW}: {{}}", False),
        (f"{{}} ({LAW})", False),
        ("Điều 584 BLDS quy định như sau:\n{}", False),
        ("Theo Nghị định 15/2020/NĐ-CP: {}", False),
        ("{} [2]" + LISTED, True),
    ],
)
def test_who_cites_a_law_or_a_book_is_not_grouped_with_one_who_does_not(tmp_path, embedded, form, in_library):
    text = f"{A} {B} {C}"
    embedded.add([{"id": "book", "text": text if in_library else own("book", 60)}])
    folder = class_of(tmp_path / "class", f"{own(0, 150)}\n{form.format(text)}", f"{own(1, 150)}\n{text}")
    cites, takes = by_name(review(folder, against=embedded))
    assert (syllables(cites), syllables(takes)) == ({"cited": 60}, {"copied": 60})
    assert cites.group is takes.group is None


def test_a_long_work_is_grouped_by_the_share_that_it_has_from_another(tmp_path):
    taken, paragraph = own("taken", *[200] * 4), own("paragraph", 120)
    texts = (
        own(0, 3200) + taken,
        own(1, 3200) + edited(taken, 1, 0.1),
        own(2, 4000) + paragraph,
        own(3, 4000) + paragraph,
    )
    rows = by_name(review(class_of(tmp_path, *texts), reworded=False))
    assert [row.group for row in rows] == [1, 1, None, None]
    assert rows[1].copied > 0.18 and rows[2].copied > 0.02


def hand_in(folder, **texts):
    for owner, text in texts.items():
        (folder / owner.lstrip("_")).mkdir(parents=True)
        (folder / owner.lstrip("_") / "bai.txt").write_text(text, "utf-8")
    return folder


def test_filed_work_is_the_students_own_next_time_and_anyone_elses_source(tmp_path, index):
    draft, book = own("draft", 300), own("book", 100)
    spring = hand_in(tmp_path / "spring", _2200101=f"{draft}\n{book}", _2200102=own(2, 300))
    index.add([{"id": "book", "text": book}])
    for _ in range(2):
        rows = review(spring, against=index, file_in=index).submissions
        assert [syllables(row) for row in rows] == [{"copied": 100}, {}]
        assert index.status().documents == 3

    autumn = hand_in(
        tmp_path / "autumn", _2200101=f"{draft}\n{book}\n{own(3, 100)}", _2200103=own(2, 300) + own(4, 300)
    )
    other, same = review(autumn, against=index, file_in=index).submissions
    assert syllables(same) == {"copied": 100, "own_earlier": 400}  # a draft does not launder what it copied
    assert (same.top_source, syllables(other)) == ("book", {"copied": 300})
    assert index.status().documents == 5


def test_a_class_that_was_filed_has_the_same_figures_again(embedded):
    examples = Path(__file__).parents[2] / "examples"
    embedded.add(examples / "class-library")
    first, again = (review(examples / "class", against=embedded, file_in=embedded).submissions for _ in "12")
    assert [row.to_dict() for row in again] == [row.to_dict() for row in first]
    assert any(row.reworded for row in again)


def test_neither_a_name_nor_a_number_on_the_cover_makes_work_ones_own(tmp_path, embedded):
    review(class_of(tmp_path / "old", own(0, 300), own(1, 300)), file_in=embedded)
    embedded.add([{"id": f"2200100/{NAMES[0]}.txt", "text": own(2, 300)}])
    row = by_name(
        review(class_of(tmp_path / "new", f"{own(0, 300)}\n{own(2, 300)}", own(3, 300)), against=embedded)
    )[0]
    assert (row.copied, row.own_earlier) == (1, 0)


def test_the_roster_gives_the_number_that_work_is_filed_under(tmp_path):
    (tmp_path / "list.csv").write_text(f"MSSV,Họ và tên\n2200555,{NAMES[0]}\n2200556,{NAMES[1]}\n", "utf-8")
    with Index(tmp_path / "new store") as library:
        for name, length in ("draft", 300), ("final", 320):
            folder = class_of(tmp_path / name, own(0, 300, length - 299), own(name, 300))
            review(folder, file_in=library)  # the roster was forgotten at first
            against = library if name == "final" else None
            rows = by_name(review(folder, against=against, file_in=library, roster=tmp_path / "list.csv"))
    assert (rows[0].number, rows[0].copied) == ("2200555", 0) and rows[0].own_earlier > 0.9


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_each_chapter_has_its_share(tmp_path, embedded, form):
    taken = own("taken", 200)
    text = (
        f"MỞ ĐẦU\n{own(0, 100)}\nChương 1: Bến đò\nChương 2: Con nước\n"
        f"CHƯƠNG 1. BẾN ĐÒ 1.1. Lịch sử\n{own(1, 200)}\nChương 2 sẽ nói về con nước.\nKẾT LUẬN\n{own(2, 50)} "
        f"CHƯƠNG 2\nCon nước\n{taken}\nCHƯƠNG 2. CON NƯỚC\n{own(3, 191)}\nKẾT LUẬN\n{own(4, 100)}"
    )
    row = checked(tmp_path, embedded, normalize(form, text), taken)
    assert [(normalize("NFC", one.title), one.copied) for one in row.chapters] == [
        ("MỞ ĐẦU", 0),
        ("CHƯƠNG 1. BẾN ĐÒ", 0),
        ("CHƯƠNG 2 Con nước", pytest.approx(0.5, abs=0.01)),
        ("KẾT LUẬN", 0),
    ]


def test_without_numbers_the_highest_headings_are_the_chapters(tmp_path):
    document = docx.Document()
    for seed, (title, level) in enumerate([("Bến đò", 1), ("Lịch sử", 2), ("Con nước", 1)]):
        document.add_heading(title, level)
        document.add_paragraph(own(seed, 98))
    document.save(tmp_path / "a.docx")
    (tmp_path / "b.txt").write_text(own(2, 98) + own(9, 300), "utf-8")
    first, second = review(tmp_path).submissions
    assert first.to_dict()["chapters"] == [
        {"title": "Bến đò", "copied": 0},
        {"title": "Con nước", "copied": 0.98},
    ]
    assert second.chapters == ()


def test_index_public_marks_what_does_not_say_otherwise(run, tmp_path):  # noqa: F811
    records = {"id": "a", "text": A}, {"id": "b", "text": B, "public": False}
    (tmp_path / "books.jsonl").write_text("\n".join(map(json.dumps, records)))
    for flags, expected in ((), [None, False]), (("--public",), [True, False]):
        run("index", "books.jsonl", *flags)
        with Index() as library:
            assert [library.get(id).metadata.get("public") for id in "ab"] == expected


@pytest.mark.parametrize(
    "path",
    [
        "lean_4102_880011_bai.txt",
        "Bài 1_lean_attempt_2026-03-10-09-10-44_bai.txt",
        "Submitted files/Lê An/Bài 1/bai.txt",
    ],
)
def test_a_download_that_was_filed_is_not_its_own_source_in_another_place(tmp_path, embedded, path):
    for place in "office", "lecturer":
        (file := tmp_path / place / path).parent.mkdir(parents=True)
        file.write_text(own(0, 200), "utf-8")
    embedded.add([{"id": "book", "text": own(1, 200)}])
    review(tmp_path / "office", against=embedded, file_in=embedded)
    assert [row.copied for row in review(tmp_path / "lecturer", against=embedded).submissions] == [0]
