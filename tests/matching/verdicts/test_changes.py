"""Which edits change what a text says, and which lose nothing."""

import pytest

from indexer import Document, ReadWarning, compare
from indexer.matching.verdicts.numbers import amount_of
from tests.articles import article, edited, excerpt
from tests.matching.texts import ENGLISH, UNRELATED, opening, verdicts

BEFORE, AFTER = " ".join(UNRELATED[:2]), " ".join(UNRELATED[2:4])
STORY = f"{BEFORE} {AFTER}"
SHORT_STORY = opening(UNRELATED[5], 40).rstrip(".,") + "."
ROUND = [
    ("Cần Thơ", "Hải Phòng"),
    ("Thanh Hóa", "HAGL"),
    ("TPHCM", "SLNA"),
    ("Bình Dương", "Đà Nẵng"),
    ("Long An", "Nam Định"),
]


def fixtures(*between):
    return "\n".join(f"{home} {mark} {away}" for (home, away), mark in zip(ROUND, between, strict=True))


def live_page(home, away):
    return (
        f"Mời độc giả theo dõi diễn biến trận đấu giữa {home} và {away} trong khuôn khổ vòng đấu này. "
        f"{UNRELATED[6]}\nLịch thi đấu:\n{fixtures(*['vs'] * 5)}"
    )


def listed(a, b):
    return [(found.query, found.match) for found in compare(a, b).differences.values()]


@pytest.mark.parametrize("other", ROUND[2:])
def test_a_name_has_changed_in_its_place_though_the_text_has_it_elsewhere(other):
    a, b = live_page(*ROUND[1]), live_page(*other)
    assert verdicts(a, b) == {"template"}
    assert {name for ours, _ in listed(a, b) for name in ours} == set(ROUND[1])


@pytest.mark.parametrize("mark", ["vs", "-"])
@pytest.mark.parametrize("intro", ["Các trận của vòng này:", STORY], ids=["short", "long"])
def test_results_are_no_copy_of_the_fixtures(intro, mark):
    a, b = (f"{intro}\n{fixtures(*marks)}" for marks in ([mark] * 5, ["2-1", "0 - 0", "3-2", "1-4", "5-0"]))
    assert verdicts(a, b) == {"template"}


@pytest.mark.parametrize(
    ("wording", "a", "b", "shown"),
    [
        ("Nhà máy {} mở rộng trong năm tới.", "sẽ", "sẽ không", ("mở", "không mở")),
        ("Hồ sơ {} được duyệt xong.", "đã", "chưa", ("đã", "chưa")),
        ("Học phí sẽ {} từ năm tới.", "tăng", "giảm", ("tăng", "giảm")),
        ("Mỗi vé có giá {} vào cuối tuần.", "$50", "€50", ("$50", "€50")),
        ("Mỗi vé có giá {} vào cuối tuần.", "50 $", "50 £", ("50 $", "50 £")),
        ("Mỗi vé có giá {} vào cuối tuần.", "50 đồng", "50 USD", ("đồng", "USD")),
        ("Mỗi lần chỉ uống 50 {} sau bữa ăn.", "mg", "g", ("mg", "g")),
        ("Hãy tính giá trị của 12 {} 7 rồi ghi lại.", "+", "*", ("12 +", "12 *")),
        ("Giả sử rằng ta có x {} 7 rồi tính tiếp.", "=", "≠", ("x =", "x ≠")),
        ("Xin đánh dấu vào ô {} đồng ý rồi ký tên.", "☑", "☐", ("ô ☑", "ô ☐")),
        (
            "Hàng này {} bán cho trẻ em.",
            "được",
            "hoàn toàn không hề được",
            ("được", "hoàn toàn không hề được"),
        ),
        ("Học phí sẽ {} từ năm tới.", "tăng", "giam", ("tăng", "giam")),
        ("Chỉ nhận hồ sơ có điểm x {} 5 ở mọi môn.", ">", "<", ("x >", "x <")),
        ("Phần mềm viết bằng {} từ lâu.", "C++", "C#", ("C++", "C#")),
        ("They said that members {} borrow the tools.", "can", "can't", ("borrow", "t borrow")),
    ],
)
def test_a_reversal_in_a_long_text_is_listed_and_keeps_both(wording, a, b, shown):
    a, b = (f"{BEFORE} {wording.format(one)} {AFTER}" for one in (a, b))
    assert verdicts(a, b) == {"template"}
    assert listed(a, b) == [(shown[:1], shown[1:])]


def test_a_reversal_among_many_other_edits_is_listed_and_keeps_both():
    a, b = (
        f"{one} Hội đồng trường cho biết học phí sẽ {way} từ năm tới."
        for one, way in ((article(1, 400), "tăng"), (edited(article(1, 400)), "giảm"))
    )
    assert verdicts(a, b) == {"partial"}
    assert listed(a, b) == [(("tăng",), ("giảm",))]


def test_a_reversal_in_the_title_is_the_point_however_much_else_was_edited():
    a = Document(article(1, 400), title="Học phí sẽ tăng từ năm tới")
    assert verdicts(a, Document(edited(a.text), title="Học phí sẽ giảm từ năm tới")) == {"template"}


@pytest.mark.parametrize(
    ("a", "b"),
    [("không tăng", "chẳng tăng"), ("$50", "50"), ("$50", "50 $"), ("2 × 3", "2 * 3"), ("5 kg", "5 ký")],
)
def test_what_keeps_the_meaning_is_no_reversal(a, b):
    a, b = (f"{BEFORE} Giá vé {one} vào cuối tuần. {AFTER}" for one in (a, b))
    assert verdicts(a, b) <= {"exact", "near"}
    assert listed(a, b) == []


@pytest.mark.parametrize(
    "story", [opening(SHORT_STORY, 16), SHORT_STORY, STORY], ids=["tiny", "short", "long"]
)
@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("10 – 15%", "10-15%"),
        ("quý I/2016", "quý 1/2016"),
        ("hai mươi lăm", "25"),
        ("1,5 triệu", "1.500.000"),
        ("7,50", "7.5"),
        ("05/03/2016", "2016-03-05"),
        ("1.500.000", "1 500 000"),
        ("08 - 09", "8-9"),
    ],
)
def test_a_numbers_format_loses_nothing(story, a, b):
    a, b = (f"{story} Mức ghi nhận là {one} theo báo cáo mới." for one in (a, b))
    assert (verdicts(a, b), listed(a, b)) == ({"near"}, [])


@pytest.mark.parametrize(("a", "b"), [("quý I", "quý II"), ("hai mươi lăm", "26"), ("1,5 triệu", "1,5 tỷ")])
def test_another_amount_in_any_format_is_a_change(a, b):
    assert verdicts(*(f"{SHORT_STORY} Mức ghi nhận là {one} theo báo cáo." for one in (a, b))) == {"template"}


@pytest.mark.parametrize(
    ("words", "amount"),
    [
        ("mười lăm", 15),
        ("hai trăm ba mươi tư", 234),
        ("2 tỷ 500 triệu", 25 * 10**8),
        ("1,5 nghìn tỷ", 15 * 10**11),
        ("2 3", None),
    ],
)
def test_amounts_in_words(words, amount):
    assert amount_of(tuple(words.split())) == amount


@pytest.mark.parametrize(
    "credit",
    [
        "{}",
        "Theo {}",
        "Tác giả: {}",
        "(Theo {})",
        "\n{} (TTXVN)",
        "Bài và ảnh: {}",
        "Ảnh: {}. Mời bạn đọc đón xem.",
    ],
)
@pytest.mark.parametrize("story", [opening(SHORT_STORY, 22) + ".", SHORT_STORY], ids=["tiny", "short"])
def test_another_byline_under_a_short_story_loses_nothing(story, credit):
    a, b = (f"{story} {credit.format(name)}" for name in ("Minh Anh", "Trần Quốc Việt"))
    assert (verdicts(a, b), listed(a, b)) == ({"near"}, [])


@pytest.mark.parametrize("day", ["3 tháng 8", "03 - 08"])
def test_a_date_is_the_others_in_any_form(day):
    def confidence(day):
        return compare(f"Hội thảo mở ngày 3/8. {STORY}", f"{STORY} Mời dự ngày {day}.").confidence

    assert confidence(day) > confidence("4 tháng 8")


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("anh Hiếu (31 tuổi)", "anh Hiếu (SN 1985)", "near"),
        ("anh Hiếu (31 tuổi)", "anh Hiếu (45 tuổi)", "template"),
        ("tám người", "đủ 8 người", "near"),
        ("đoàn từ 3 - 8/7/2017", "đoàn từ 3 -8/7", "near"),
        ("5 người", "50 nạn nhân", "template"),
        ("anh Hiếu", "anh H.", "near"),
        ("anh Hiếu", "anh K.", "template"),
        ("lô 1.500 kg", "lô 1,5 tấn", "near"),
        ("lô 1.500 kg", "lô 1,6 tấn", "template"),
    ],
)
def test_a_fact_told_another_way_is_no_change(a, b, expected):
    assert verdicts(*(f"{BEFORE} Xe chở {one} đã về đến bến. {AFTER}" for one in (a, b))) == {expected}


def test_a_reworded_title_may_name_its_subject_another_way():
    titles = "Nhà Trắng báo tin giao 18 tàu tuần tra cho Việt Nam", "Mỹ sẽ giao 18 tàu tuần tra cho Việt Nam"
    assert verdicts(*(Document(STORY, title=title) for title in titles)) == {"exact"}


@pytest.mark.parametrize("ending", ["Đội thắng là {}", "Nơi tổ chức là TP. {}", "\nHà Nội, Huế, {}"])
def test_a_name_that_ends_the_last_sentence_or_a_list_is_no_byline(ending):
    assert verdicts(*(f"{SHORT_STORY} {ending.format(name)}" for name in ("Cà Mau", "Lào Cai"))) == {
        "template"
    }


@pytest.mark.parametrize(("above", "length"), [(0, 9), (0, 25), (150, 14), (600, 14)])
def test_two_notes_inside_one_sites_text_are_kept_with_no_corpus(above, length):
    site = article("site", 600)
    notes = (f"{excerpt(site, 0, above)} {article(n, length)} {excerpt(site, above, 600)}" for n in (1, 2))
    assert verdicts(*notes) == {"partial"}


def test_two_leads_that_retell_one_article_lose_nothing():
    body = article("body", 300)
    leads = (" ".join(excerpt(body, n, n + 2) for n in range(first, 200, 25)) for first in (1, 9))
    assert verdicts(*(f"{lead}. {body}" for lead in leads)) == {"near"}


def test_a_lead_that_repeats_the_body_loses_nothing():
    body = article("body", 200)
    assert verdicts(body, f"{excerpt(body, 90, 150)}\n{body}") == {"near"}


def test_a_repeat_in_the_shorter_text_loses_nothing_either():
    body = article("body", 120)
    assert verdicts(
        f"{excerpt(body, 30, 105)}\n{body}", f"{body} {excerpt(body, 0, 30)} {excerpt(body, 60, 120)}"
    ) == {"near"}


def test_a_title_about_its_own_part_speaks_for_a_follow_up():
    earlier = Document(article("body", 400), title=excerpt(article("body", 400), 0, 8))
    follow_up, reprint = (
        Document(f"{article('news', 55)} {earlier.text}", title=excerpt(article(about, 400), 20, 28))
        for about in ("news", "body")
    )
    assert compare(earlier, follow_up).confidence < compare(earlier, reprint).confidence


@pytest.mark.parametrize("stamp", ["{}/3/2016 10:2{}", "Thứ bảy, {}/3/2016 | 08:0{} GMT+7"])
def test_another_time_of_publishing_loses_nothing_but_is_a_notices_point(stamp):
    first_lines = stamp.format(12, 0), stamp.format(19, 5)
    assert verdicts(*(f"{line}\n{STORY}" for line in first_lines)) == {"near"}
    assert verdicts(*(f"{line}\n{SHORT_STORY}" for line in first_lines)) == {"template"}


@pytest.mark.parametrize(("parts", "expected"), [(1, "partial"), (4, "near")])
def test_a_paragraph_of_its_own_counts_for_more_than_as_much_in_teasers(parts, expected):
    body = article("body", 800)
    pieces = [excerpt(body, 800 // parts * n, 800 // parts * (n + 1)) for n in range(parts)]
    assert verdicts(body, " ".join(f"{one} {article(one, 100 // parts)}" for one in pieces)) == {expected}


def test_captions_lose_less_than_other_sentences():
    captions = " ".join(f"{article(n, 14)} Ảnh: Minh Anh." for n in range(4))
    credited, other = (
        compare(f"{article('body')} {one}", article("body"))
        for one in (captions, captions.replace("Ảnh:", "Bởi"))
    )
    assert credited.verdict == "near" and credited.confidence > other.confidence


@pytest.mark.parametrize(
    ("a", "b"), [("TP.HCM", "Thành phố Hồ Chí Minh"), ("TPHCM", "TP HCM"), ("VN", "Việt Nam")]
)
def test_an_abbreviation_is_the_same_name(a, b):
    assert verdicts(*(f"{SHORT_STORY} Đoàn sẽ về {one} vào cuối tuần." for one in (a, b))) == {"near"}


@pytest.mark.parametrize(
    ("text", "a", "b", "expected"),
    [
        (STORY, "Rừng giữ đất cho xóm ven biển", "Chuyện lạ nơi cuối trời phương nam", "exact"),
        (STORY, "Bản tin nông thôn kỳ 1", "Bản tin nông thôn kỳ 2", "exact"),
        (SHORT_STORY, "Bản tin nông thôn ngày 3/5", "Bản tin nông thôn ngày 4/5", "template"),
        (SHORT_STORY, "Bài 1", "Bài 2", "exact"),
        ("Mời xem đoạn phim bên dưới.", "Voi rừng về phá rẫy mía", "Cầu treo đứt cáp trong đêm", "template"),
    ],
    ids=["retitled", "a serial", "another day", "labels", "two stubs"],
)
def test_one_body_under_two_titles(text, a, b, expected):
    assert verdicts(Document(text, title=a), Document(text, title=b)) == {expected}


UNREAD = (ReadWarning("unread_parts", "two pages are pictures"),)
FILE = Document(ENGLISH, warnings=UNREAD, file_hash="a")


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (FILE, FILE, "exact"),
        (FILE, Document(ENGLISH, warnings=UNREAD, file_hash="b"), "partial"),
        (FILE, Document(ENGLISH), "partial"),
        (Document(ENGLISH, warnings=UNREAD), Document(ENGLISH, warnings=UNREAD), "partial"),
    ],
)
def test_a_partly_unread_file_is_a_copy_only_of_itself(a, b, expected):
    assert verdicts(a, b) == {expected}
