"""Pairs that look alike but say different things: `exact` or `near` would lose one of them."""

import pytest

from indexer import Evidence
from indexer.results import SAFE_TO_DROP
from tests.articles import article
from tests.matching.texts import UNRELATED, opening, verdicts

LEAVE_FORM = (
    "Đơn xin nghỉ phép. Kính gửi Ban Giám đốc Công ty Minh Phát. Tôi tên là {}, hiện làm việc tại phòng kế "
    "toán của chi nhánh Đà Nẵng, thuộc khu vực Nam Trung Bộ. Tôi viết đơn này xin được nghỉ phép để giải "
    "quyết việc gia đình. Tôi cam kết bàn giao công việc đầy đủ và trở lại làm việc đúng hạn."
)
RECEIPT = (
    "Ngày 3/5 tại quầy số 2, dãy 7, tầng 4, quý khách đã thanh toán {} đồng cho 6 sản phẩm trong đơn hàng"
)
ARREST = "Công an huyện vừa bắt tạm giam ông {} để điều tra về hành vi lừa đảo chiếm đoạt tài sản"
FORECAST = "Dự báo thời tiết {} hôm nay có mưa rào và dông rải rác về chiều tối"
FUEL = "Giá xăng trong nước sẽ {} từ chiều nay theo quyết định của cơ quan quản lý"
ORDER = "Đơn hàng mã {} của quý khách đã được giao cho đơn vị vận chuyển sáng nay"
BALANCE = "Số dư tài khoản của quý khách vừa thay đổi {} đồng vào sáng hôm nay"
DELIVERY = "Cửa hàng sẽ giao {} thùng sữa cho trường mầm non vào tuần tới theo hợp đồng"

ONE_BLANK = {
    "a place": (FORECAST, "Quảng Nam", "Quảng Ngãi"),
    "a sign": (BALANCE, "+500.000", "-500.000"),
    "a person": (ARREST, "Lê Văn Tám", "Phạm Đức Hòa"),
    "the applicant of a form": (LEAVE_FORM, "Lê Văn Tám", "Trần Thị Bích"),
    "the sum on a receipt": (RECEIPT, "200.000", "950.000"),
    "a given name": (ARREST, "Nguyễn Văn Hùng", "Nguyễn Văn Dũng"),
    "a place in capitals": (FORECAST.upper(), "HÀ NỘI", "CẦN THƠ"),
    "a place for an abbreviated one": (FORECAST, "TP.HCM", "Hà Nội"),
    "an opposite": (FUEL, "tăng", "giảm"),
    "a negation": (FUEL, "tăng", "không tăng"),
    "a number in words": (DELIVERY, "ba", "chín"),
    "the letters of a code": (ORDER, "AB123", "AC123"),
    "a dash for a minus": (BALANCE, "500", "–500"),
    "a minus after a colon": ("Nhiệt độ:{}", "5", "-5"),
    "a name that opens a sentence": (
        "{} has won the home match on Saturday and moved to the top of the league table",
        "Arsenal",
        "Chelsea",
    ),
    "a city in Chinese": ("今天{}的最高气温是三十度，夜间有小雨，请市民注意出行安全", "北京", "上海"),
}


@pytest.mark.parametrize("blank", ONE_BLANK)
def test_a_short_text_with_another(blank):
    wording, a, b = ONE_BLANK[blank]
    assert verdicts(wording.format(a), wording.format(b)).isdisjoint(SAFE_TO_DROP)


WARNING = (
    "Đài khí tượng cho biết đêm nay và ngày mai {} có mưa rất to, nhiều nơi có thể bị ngập sâu, người dân "
    "vùng trũng cần kê cao đồ đạc và theo dõi các bản tin tiếp theo để chủ động phòng tránh."
)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("tỉnh Quảng Ninh", "tỉnh Quảng Bình"),
        ("tỉnh Quảng Bình", "tỉnh Bình Thuận"),
        ("xã Tân Hùng", "xã Tân Hưng"),
        ("miền nam Iran", "miền nam Iraq"),
        ("ba xã", "chín xã"),
        ("5 nghìn hộ", "5 triệu hộ"),
        ("5-7 xã", "5 xã"),
        ("trong 5-7 giờ", "trong 5,7 giờ"),
    ],
)
def test_a_notice_with_one_like_fact_for_another(a, b):
    assert verdicts(WARNING.format(a), WARNING.format(b)) <= {"template", "partial"}


@pytest.mark.parametrize(
    ("a", "b"),
    [("5 nghìn hộ", "5 ngàn hộ"), ("xã Tân Hùng", "xã Tan Hung"), ("trong 5,7 giờ", "trong 5.7 giờ")],
)
def test_a_notice_with_one_fact_written_two_ways(a, b):
    assert verdicts(WARNING.format(a), WARNING.format(b)) == {"near"}


@pytest.mark.parametrize("above", [0, 16, 400])
def test_different_stories_inside_one_sites_menus(above):
    site = " ".join(UNRELATED[:10]).split()
    a, b = (" ".join([*site[:above], opening(story, 45), *site[above:]]) for story in UNRELATED[20:22])
    assert verdicts(a, b) == {"partial"}


def test_a_long_text_with_a_paragraph_more():
    thesis = " ".join(article(n, 500) for n in range(10))
    assert verdicts(thesis, f"{thesis} {article('paragraph', 100)}") == {"partial"}
    assert verdicts(thesis, f"{thesis} {article('note', 45)}") == {"near"}


def test_long_texts_that_end_in_different_articles():
    shared = " ".join(UNRELATED[:20])
    a, b = (" ".join([shared, *UNRELATED[start : start + 3]]) for start in (20, 24))
    assert verdicts(a, b) == {"partial"}


def test_one_lead_with_different_skipped_quotations():
    a, b = (f"{opening(UNRELATED[0], 14)}: “{quoted}”" for quoted in UNRELATED[1:3])
    assert verdicts(a, b, evidence=Evidence(skip_quotes=True)).isdisjoint(SAFE_TO_DROP)


def test_different_notices_over_one_ignored_footer():
    a, b = (f"{notice} {UNRELATED[0]}" for notice in ("Cháy lớn ở chợ.", "Giá lúa tăng mạnh."))
    assert verdicts(a, b, evidence=Evidence(ignore=[UNRELATED[0]])) == {"related"}
