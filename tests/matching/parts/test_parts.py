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
from tests.matching.parts.theses import ENTRIES, PARTS, UNHEADED_FORM, body
from tests.shared_data import data_rows

EVERY_PART = [
    pytest.param(label, one, id=f"{label} {n}") for label in PARTS for n, one in enumerate(PARTS[label])
]
HEADINGS = sorted({part.partition("\n")[0] for parts in PARTS.values() for part in parts if "\n" in part})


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
    "shape",
    [str, str.upper, lambda text: textwrap.fill(text, 70), lambda text: text.replace(". ", ".\n")],
    ids=["plain", "capitals", "wrapped", "sentences"],
)
def test_real_prose_under_a_false_heading_counts(shape):
    articles = [row["text"] for row in data_rows("news.jsonl.xz", 300, 10)]
    for heading in [*HEADINGS, "TÀI LIỆU THAM KHẢO"]:
        shares = [share_set_aside(f"{heading}\n{text}\n{body(1)}", text) for text in map(shape, articles)]
        assert sum(shares) / len(shares) < 0.03, heading


SHORT_SENTENCES = (
    "Giếng ở phía bắc đảo đã cạn từ đầu mùa khô",
    "Người dân phải mua từng can nước chở từ đất liền ra",
    "Giá nước vì thế cao hơn nhiều so với năm trước",
    "Trạm bơm mới cũng chỉ chạy được vài giờ mỗi ngày",
    "Nhiều hộ đang tính xây bể để trữ nước mưa",
    "Việc này rất tốn kém nên chưa mấy ai làm",
)


@pytest.mark.parametrize(
    "entry", ["{0}. {1}.", "{0}. {1}", "- {1}.", "[{0}] {1}.", "{1}\t{0}", "{1} ........ {0}"]
)
@pytest.mark.parametrize(
    "part", ["TÀI LIỆU THAM KHẢO\n{}", f"TÀI LIỆU THAM KHẢO\n{ENTRIES}\n{{}}\n{ENTRIES}", "MỤC LỤC\n{}"]
)
def test_sentences_that_are_set_out_as_a_list_count(part, entry):
    listed = "\n".join(entry.format(*one) for one in enumerate(SHORT_SENTENCES, 3))
    text = f"{part.format(listed)}\n{body(1)}"
    assert share_set_aside(text, listed) == 0
    assert ENTRIES not in text or share_set_aside(text, ENTRIES) == 1


def test_a_title_may_be_a_sentence():
    entries = (
        "[3] Vũ Hà (2019), Khi giếng đã cạn thì phải làm gì?, NXB Mây.\n"
        "[4] Nước lợ là gì và có uống được không, https://example.org/nuoc-lo-la-gi"
    )
    assert share_set_aside(f"{body(1)}\nTÀI LIỆU THAM KHẢO\n{ENTRIES}\n{entries}", entries) == 1
    contents = PARTS["contents"][0].replace("Phân loại", "Kết quả đạt được sau khi đào giếng")
    assert found(f"{contents}\n{body(1)}") == [("contents", contents)]


@pytest.mark.parametrize(
    "entry",
    [
        "{}. {}, https://example.org/nuoc",
        "[{}] {}\nhttps://example.org/nuoc",
        "{}. “{}”, Báo Đảo, ngày 4/5/2023.",
        "{}. Vũ Hà. {}. Y học đảo. 2018;12(3):45-9.",
        "{}. Vũ Hà. {}. Y học đảo.\n2018;12(3):45-9.",
    ],
)
def test_headlines_with_their_sources_are_references(entry):
    listed = "\n".join(entry.format(*one) for one in enumerate(SHORT_SENTENCES, 1))
    assert share_set_aside(f"{body(1)}\nTÀI LIỆU THAM KHẢO\n{listed}", listed) == 1


def test_standards_and_treaties_are_references():
    listed = (
        "[1] Tiêu chuẩn quốc gia về thiết kế giếng khoan và bể chứa nước mưa trên đảo.\n"
        "[2] Công ước về việc sử dụng các nguồn nước quốc tế cho mục đích phi giao thông."
    )
    assert share_set_aside(f"{body(1)}\nTÀI LIỆU THAM KHẢO\n{listed}", listed) == 1


def test_contents_may_be_sentences_if_they_are_the_headings_that_follow():
    listed = "\n".join(f"{n}. {heading}\t{n}" for n, heading in enumerate(SHORT_SENTENCES, 1))
    sections = "\n".join(f"{heading}\n{article(heading, 40)}" for heading in SHORT_SENTENCES)
    assert found(f"MỤC LỤC\n{listed}\nMỞ ĐẦU\n{sections}") == [("contents", f"MỤC LỤC\n{listed}")]


@pytest.mark.parametrize(
    ("heading", "entry", "ending"),
    [
        ("DANH MỤC TỪ VIẾT TẮT", "TB{0}: {1}", ""),
        ("PHIẾU CHẤM ĐIỂM", "{0}. {1}, có phải vậy không? ..........", "\nNgười chấm (ký tên)"),
        ("PHIẾU CHẤM ĐIỂM", "{0}\t{1} nhưng vẫn còn được\t2", "\nNgười chấm (ký tên)"),
    ],
    ids=["glossary", "questions", "criteria"],
)
def test_definitions_and_a_forms_questions_may_be_sentences(heading, entry, ending):
    listed = "\n".join(entry.format(*one) for one in enumerate(SHORT_SENTENCES, 1))
    text = f"{heading}\n{listed}{ending}\n{PARTS['contents'][0]}\n{body(1)}"
    assert share_set_aside(text, listed) == 1


def test_prose_in_the_middle_of_the_thanks_counts_and_the_rest_does_not():
    heading, first, rest = PARTS["thanks"][0].partition("\nBài làm")
    text = f"{heading}\n{article('copied', 60)}{first}{rest}\n{body(1)}"
    assert found(text) == [("thanks", heading), ("thanks", f"{first}{rest}".strip())]


def test_a_heading_that_a_pdf_joined_to_capitals_opens_its_part():
    thanks = PARTS["thanks"][0]
    assert ("thanks", thanks) in found(f"TRƯỞNG BỘ MÔN {thanks}\n{body(1)}")


def test_a_form_among_the_front_matter_needs_no_known_heading():
    text = "\n".join([PARTS["cover"][0], UNHEADED_FORM, PARTS["thanks"][0], body(1)])
    assert share_set_aside(text, UNHEADED_FORM) == 1


@pytest.mark.parametrize("before", ["MỞ ĐẦU", article("essay", 400)], ids=["heading", "prose"])
def test_the_same_table_in_the_work_counts(before):
    table = UNHEADED_FORM.partition("\n")[2]
    text = "\n".join([PARTS["cover"][0], before, table, PARTS["thanks"][0], body(1), body(2)])
    assert share_set_aside(text, table) == 0


def test_a_paragraph_in_a_form_counts_though_some_of_its_sentences_look_like_fields():
    prose = " ".join(f"{article(n, 30)} Ảnh: Lê An. Họ tên người ấy không ai rõ." for n in range(4))
    form = PARTS["form"][1].replace("2. Kết luận", f"{prose}\n2. Kết luận")
    assert share_set_aside(f"{form}\n{body(1)}", prose) == 0


def test_long_numbered_sentences_are_no_references():
    prose = "\n".join(f"{n}. {article(n, 30).replace('.', '').lower()}." for n in range(1, 9))
    assert share_set_aside(f"{body(1)}\nTÀI LIỆU THAM KHẢO\n{prose}", prose) == 0


def test_numbered_titles_without_a_year_are_references():
    entries = (
        "1. Lê Văn An, Một số cách giữ nước ngọt trên các đảo nhỏ ven bờ biển miền trung vào mùa khô.\n"
        "2. Luật về việc khai thác và bảo vệ nguồn nước dưới đất ở các đảo có người sinh sống.\n"
        "3. Địa chất thủy văn."
    )
    assert share_set_aside(f"{body(1)}\nTÀI LIỆU THAM KHẢO\n{entries}", entries) == 1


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


def test_options_that_are_names_are_no_byline():
    question = "Thành phố nào ở miền Trung?\nA. Vinh.\nB. Hà Nội.\nC. Cần Thơ.\nD. Sơn La."
    assert parts_of(question).spans("credit") == []
    signed = f"{question}\n{article('answer', 40)}\nMinh Anh"
    assert [signed[slice(*span)] for span in parts_of(signed).spans("credit")] == ["\nMinh Anh"]
