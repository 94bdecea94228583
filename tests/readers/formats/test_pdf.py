import pytest

from tests.readers.formats.written import PICTURE, SCAN, codes, drawn, pdf_string, shown
from tests.readers.samples import FERRY, LIBRARY, MARKET, cause, document
from tests.shared_data import data_file


@pytest.fixture
def read(saved):
    return lambda *pages, **more: document(saved("a.pdf", drawn(*pages, **more)))


def prose(text, top=600, **style):
    words = text.split()
    lines = (" ".join(words[first : first + 12]) for first in range(0, len(words), 12))
    return [shown(line, top - 14 * number, **style) for number, line in enumerate(lines)]


def flat(found):
    return " ".join(found.text.split())


@pytest.mark.parametrize(
    "style",
    [{"state": "1 g"}, {"state": "0 0 0 0 k"}, {"state": "3 Tr"}, {"state": "/Clear gs"}, {"size": 1}],
)
def test_unseen_text_is_left_out(read, style):
    line = [shown("Bến", 700), shown("x", 700, 68, **style), shown("phà.", 700, 74)]
    found = read([*line, *prose(FERRY), *prose(LIBRARY, 400, **style)])
    assert (flat(found), codes(found)) == (f"Bến phà. {FERRY}", ["hidden_text"])


@pytest.mark.parametrize(
    ("behind", "state"),
    [("0 0 0.4 rg 0 300 600 150 re f 0 g", "1 g"), (PICTURE.format("600 0 0 150 0 300"), "3 Tr")],
)
def test_text_on_a_dark_fill_or_a_picture_is_text(read, behind, state):
    found = read([behind, *prose(FERRY), *prose(LIBRARY, 400, state=state)])
    assert (flat(found), codes(found)) == (f"{FERRY} {LIBRARY}", [])


def test_text_beyond_the_edge_is_left_out(read):
    trimmed, padded = (read([*prose(FERRY), *prose(text, -100)]) for text in ("bai.indd 3", LIBRARY))
    assert (flat(trimmed), codes(trimmed)) == (FERRY, [])
    assert (flat(padded), codes(padded)) == (FERRY, ["hidden_text"])


def test_a_recognised_scan_is_read(read):
    found = read([SCAN, *prose(f"{FERRY} {LIBRARY}", state="3 Tr")])
    assert (flat(found), codes(found)) == (f"{FERRY} {LIBRARY}", [])


def test_a_watermark_or_a_stamp_does_not_make_a_scan_text(saved):
    marked = [[SCAN, shown("Thư viện số Sông Xanh", 400), shown(f"Bản số {n}", 300)] for n in range(3)]
    signed = [[SCAN, shown("Ký bởi: Uỷ ban nhân dân huyện", 600), shown("Ngày ký: 03.05", 580)], [SCAN]]
    tiled = [[SCAN, *(shown("Thư viện số Sông Xanh " * 3, 700 - 50 * n) for n in range(12))]]
    for pages in marked, marked[:1], signed, tiled:
        assert "scanned" in cause(saved("a.pdf", drawn(*pages)))


def test_a_scan_under_a_long_notice_is_partly_unread(read):
    assert codes(read([SCAN, *prose(f"{FERRY} {LIBRARY}")])) == ["unread_parts"]


def test_scans_behind_a_typed_cover_are_unread(read):
    scan = [SCAN, shown("Thư viện số Sông Xanh", 400)]
    found = read(prose(FERRY), scan, scan)
    assert (flat(found), codes(found)) == (FERRY, ["unread_parts"])
    assert found.file_hash


def test_fields_and_typed_notes_are_read_beside_their_labels(read):
    annotations = [
        f"/Subtype /Widget /FT /Tx /T (a) /V {pdf_string('Lê An')} /Rect [200 595 400 610]",
        "/Subtype /Widget /FT /Btn /T (nam) /V /Yes /AS /Yes /Rect [200 495 210 510]",
        "/Subtype /Widget /FT /Btn /T (nu) /V /Off /AS /Off /Rect [300 495 310 510]",
        f"/Subtype /FreeText /Contents {pdf_string('Đã nộp.')} /Rect [50 300 400 320]",
    ]
    found = read([shown("Tên:", 600), shown("Giới:", 500)], annotations=annotations)
    assert found.text == "Tên:\tLê An\nGiới:\t☑ nam: Yes\nĐã nộp."


def test_the_short_lines_of_a_cover_are_not_joined_as_wrapped_ones_are(read):
    cover = ["KHOA CƠ KHÍ", "ĐỒ ÁN MÔN HỌC", "Lớp: CK2 Khóa 9"]
    found = read([shown(line, 600 - 14 * n) for n, line in enumerate(cover)], prose(FERRY))
    assert found.text == "\n".join([*cover, FERRY])


def test_a_table_has_a_line_for_each_row_and_tabs_between_its_cells(read):
    cells = [("CT", 600, 50), ("Công thức", 600, 200), ("7", 600, 400)]
    cells += [("cs", 586, 50), ("Những người", 586, 200), ("cộng sự", 572, 200), ("12", 586, 400)]
    assert read([shown(*cell) for cell in cells]).text == "CT\tCông thức\t7\ncs\tNhững người cộng sự\t12"


def test_neither_a_bullet_nor_a_justified_line_makes_cells(read):
    justified = [shown(word, 586, 50 + 40 * n) for n, word in enumerate(["Sông", "chảy", "quanh"])]
    found = read([shown("•", 600), shown("Bến đò.", 600, 90), *justified])
    assert found.text == "• Bến đò.\nSông chảy quanh"


def test_a_body_line_in_the_margin_is_no_footer(read):
    def page(text):
        lines = prose(text, 130)
        return [*lines, shown("d. Cả ba đều đúng", 130 - 14 * len(lines)), shown("Đề thi thử", 30)]

    found = read(*map(page, (FERRY, LIBRARY, MARKET)))
    assert (found.text.count("Cả ba đều đúng"), found.text.count("Đề thi thử")) == (3, 0)


def test_a_dot_that_is_drawn_late_goes_under_its_letter(read):
    before, after = (text.encode("utf-16-be").hex() for text in ("tồn tai h", "ơn ba năm"))
    found = read([f"BT /F 10 Tf 50 600 Td [<{before}> 2400 <0323> -1800 <{after}>] TJ ET"])
    assert found.text == "tồn tại hơn ba năm"


@pytest.mark.parametrize("hyphen", ["\uf000", "-", "\xad"])
def test_tcvn3_keeps_its_u(read, hyphen):
    line = "Ng_êi ViÖt ®_îc biÕt ®Õn nhiÒu nh_ thÕ, c¶ ki-l« còng vËy".replace("_", hyphen)
    assert read([shown(line, 600)]).text == "Người Việt được biết đến nhiều như thế, cả ki-lô cũng vậy"


def test_a_title_and_a_note_that_are_drawn_last_do_not_break_a_sentence(read):
    first = [
        *prose(FERRY),
        shown("Cầu mới làm xong thì người", 500),
        shown("Ảnh chụp năm ngoái", 200, size=7),
    ]
    first += [shown("Làng ven sông đổi khác", 680, size=20), shown("Lê An", 650, size=12)]
    found = read(first, [shown("dân đi lại dễ hơn.", 600)])
    assert found.title == "Làng ven sông đổi khác"
    assert flat(found) == (
        f"{found.title} Lê An {FERRY} Ảnh chụp năm ngoái Cầu mới làm xong thì người dân đi lại dễ hơn."
    )


def test_a_declared_title_counts_only_if_the_page_shows_it(read):
    page = [shown("Tạp chí Ven Sông", 690, size=30), shown("Làng cũ đổi khác", 650, size=14), *prose(FERRY)]
    assert read(page, title="Làng cũ đổi khác").title == "Làng cũ đổi khác"
    assert read(prose(FERRY), title="Microsoft Word - bai1.doc").title == ""


def test_real_journals_have_their_titles_and_whole_sentences():
    costs, climate = (document(data_file(f"files/journal-{n}.pdf")) for n in (2, 16))
    assert costs.title.startswith("ĐỊNH MỨC KINH TẾ") and costs.title.endswith("CÔNG NGHỆ")
    assert climate.title.startswith("Biến đổi khí hậu có thể")
    assert "là cần thiết để tăng cường" in costs.text
    assert "cháy rừng, bão, lũ lụt" in climate.text


@pytest.mark.parametrize("spacing", [2, 6])
def test_letters_that_are_spaced_out_make_words(read, spacing):
    def spaced(text, y):
        return [shown(letter, y, 20 + (6 + spacing) * n) for n, letter in enumerate(text) if letter != " "]

    found = read([*spaced("Trên sân nhà có cây", 600), *spaced("bàng.", 586), *spaced("1 2 3 4", 500)])
    assert found.text == "Trên sân nhà có cây bàng.\n1 2 3 4"


@pytest.mark.parametrize("is_drawn_first", [True, False])
@pytest.mark.parametrize("text", [FERRY, f"Ô tô {LIBRARY}"])
def test_a_drop_capital_begins_its_word(read, text, is_drawn_first):
    initial, rest = [shown(text[0], 586, size=34)], prose(text[1:], x=72)
    found = read([*prose(MARKET, 700), *(initial + rest if is_drawn_first else rest + initial)])
    assert flat(found) == f"{MARKET} {text}"


@pytest.mark.parametrize(
    ("state", "size", "is_text"),
    [
        ("0.8 0.6 -0.6 0.8 200 0 cm", 30, False),
        ("0.8 g 0.8 0.6 -0.6 0.8 200 0 cm", 10, False),
        ("0 1 -1 0 320 0 cm", 20, False),
        ("/Sheer gs", 30, False),
        ("0.8 0.6 -0.6 0.8 200 0 cm", 10, True),
        ("0.7 g", 30, True),
    ],
)
def test_a_watermark_is_neither_text_nor_title(read, state, size, is_text):
    found = read([*prose(FERRY), shown("Bản lưu hành nội bộ", 300, size=size, state=state)])
    assert (FERRY in flat(found), "nội bộ" in found.text + found.title, codes(found)) == (True, is_text, [])


def test_a_page_that_lies_on_its_side_keeps_its_heading(read):
    side = "0 1 -1 0 700 0 cm"
    found = read([shown("Làng cũ đổi khác", 650, size=20, state=side), *prose(FERRY, state=side)])
    assert flat(found) == f"Làng cũ đổi khác {FERRY}"


def test_a_narrow_justified_quotation_is_one_paragraph(read):
    lines = ["Bến phà xưa ở xã", "An Mỹ đã bỏ luôn", "từ mùa lũ ngoái.", "Nay đi cầu."]
    quoted = [shown(line, 400 - 14 * n, 100) for n, line in enumerate(lines)]
    found = read([*prose(FERRY), shown("Ghi:", 420), *quoted, *prose(LIBRARY, 300)])
    assert found.text.splitlines()[2] == "Bến phà xưa ở xã An Mỹ đã bỏ luôn từ mùa lũ ngoái. Nay đi cầu."


def test_neither_an_entrys_number_nor_a_few_justified_words_make_cells(read):
    entry = [shown("[1]", 600), shown("Bến đò.", 600, 100)]
    justified = [shown(word, 586, 50 + 70 * n) for n, word in enumerate(["Sông", "chảy", "vòng"])]
    assert "\t" not in read([*entry, *justified]).text
