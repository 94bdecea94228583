import unicodedata
from datetime import UTC, datetime

import pytest

from indexer.dates import parse_date, period_of
from indexer.metadata import Filter, date_key, date_keys_of, date_of, date_value, term_of


def at(*parts):
    return datetime(*parts, tzinfo=UTC)


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("2024-05-03", at(2024, 5, 3)),
        ("2024-05-03T10:00:00+07:00", at(2024, 5, 3, 3)),
        ("03/05/2024 - 10:30", at(2024, 5, 3, 10, 30)),
        ("2024-05-03+07:00", at(2024, 5, 2, 17)),
        ("2024/5/3", at(2024, 5, 3)),
        ("Fri, 03 May 2024 10:00:00 +0700", at(2024, 5, 3, 3)),
        (1714694400, at(2024, 5, 3)),
        (1714694400.5, at(2024, 5, 3)),
        ("1714694400000", at(2024, 5, 3)),
        (2024, at(2024, 1, 1)),
        ("2024-05", at(2024, 5, 1)),
        *((other, None) for other in ("", "hôm qua", "31/02/2024", "0001-01-01T00:00+07:00", True, None, 7)),
    ],
)
def test_dates_are_read_in_their_usual_forms(written, moment):
    assert parse_date(written) == moment


@pytest.mark.parametrize(
    "written",
    [
        "Thứ sáu, 3/5/2024, 22:30 (GMT+7)",
        unicodedata.normalize("NFD", "15h30 thứ Sáu, ngày 3 tháng 5 năm 2024"),
        "03/05/2024 22:30 GMT+7",
        "03/05/2024 | 10:30 CH +07:00",
        "15:30 03/05/2024",
        "15:30-03/05/2024",
        "3:30 PM May 3, 2024",
        "May 3, 2024 11:30 AM EDT",
        "3 May 2024 12:30 pm -0300",
        "Fri, 03 May 2024 22:30:00 +07",
        "Fri, 03 May 2024 21:00:00 +05:30",
        "Fri, 03 May 2024 15:30:00 +0000 (UTC)",
        "Friday, 03-May-24 15:30:00 GMT",
        "Fri May 03 22:30:00 ICT 2024",
        "2024/05/04 12:30 AM +0900",
        "2024-05-03 15:30:00 UTC",
        "2024-05-03T22:30:00+07:00[Asia/Ho_Chi_Minh]",
        "202405031530",
        20240503153000,
        1714750200000.0,
    ],
)
def test_one_moment_is_read_alike_however_it_is_written(written):
    assert parse_date(written) == at(2024, 5, 3, 15, 30)


@pytest.mark.parametrize(
    "written", ["05/23/2024", "3/5/2024 25:00", "từ 3/5/2024 10:30", "3 Foo 2024", "10:30"]
)
def test_a_date_is_not_guessed_from_a_part_of_the_text(written):
    assert parse_date(written) is None


@pytest.mark.parametrize(
    ("written", "last"),
    [
        *(
            (day, at(2024, 5, 3, 23, 59, 59))
            for day in ("20240503", "3/5/2024", "Thứ sáu, 3 tháng 5 năm 2024")
        ),
        ("2024-05-03+07:00", at(2024, 5, 3, 16, 59, 59)),
        ("2024-02", at(2024, 2, 29, 23, 59, 59)),
        ("2024", at(2024, 12, 31, 23, 59, 59)),
        ("3/5/2024 00:00", at(2024, 5, 3)),
        ("9999-12-31-01:00", datetime.max.replace(tzinfo=UTC)),
    ],
)
def test_a_day_month_or_year_counts_whole(written, last):
    assert period_of(written) == (parse_date(written), last)


def test_the_most_telling_date_that_can_be_read_is_the_documents():
    assert date_of({"createdAt": "2020", "Ngày đăng": "2021", "date": "?"}) == at(2021, 1, 1)
    assert date_of({"date": "2020", "crawl": {"at": "2021"}}, "crawl.at") == at(2021, 1, 1)
    assert date_of({"date": "2020"}, "crawl.at") is None
    assert (date_value({"date": "?"}), date_value({"date": "", "updated": "2020"})) == ("?", None)


def test_a_filter_sees_paths_lists_numbers_and_either_unicode_form():
    metadata = {
        "tags": ["a", "b"],
        "by": [{"name": unicodedata.normalize("NFD", "Hà")}],
        "n": 3.0,
        "ok": True,
    }
    for field, value in (("tags", "b"), ("by.name", "Hà"), ("n", "3"), ("ok", "true")):
        assert Filter(required=((term_of("tags", "z"), term_of(field, value)),)).keeps(metadata)
        assert not Filter(excluded=(term_of(field, value),)).keeps(metadata)
    assert not Filter(required=((term_of("tags", "a"),), (term_of("n", 4),))).keeps(metadata)


def test_a_range_of_dates_looks_at_one_field():
    def year(field, number):
        return Filter(dates=(date_key(field, at(number, 1, 1)), date_key(field, at(number, 12, 31))))

    metadata = {"published_at": "2020-12-31", "seen": "2021-01-01"}
    assert year(None, 2020).keeps(metadata) and year("seen", 2021).keeps(metadata)
    assert not (year(None, 2021).keeps(metadata) or year("seen", 2020).keeps(metadata))
    assert not year(None, 2020).keeps({})


def test_what_indices_store_does_not_change():
    assert (term_of("source", "Tuổi Trẻ"), date_key(None, at(2024, 5, 3))) == (
        "393f6e98c034e7be",
        7450067652800028672,
    )


@pytest.mark.parametrize(
    "written",
    [
        "22:05, Thứ Sáu, 03/05/2024 (GMT+7)",
        "22:05, Thứ Sáu, 03/05/2024 (GMT+7",
        "Thứ Sáu, 03/05/2024, 22:05 [GMT+7]",
        "22h:05 GMT+7 - Thứ sáu, 03/05/2024",
        "10:05 PM | 03/05/2024 UTC+07:00",
        unicodedata.normalize("NFD", "Thứ sáu, 03 Tháng năm 2024, 22:05 GMT+7"),
        "Cập nhật: 22: 05': 00'' (GMT+7) - 3 / 5 / 2024",
        "Cập nhật lúc: 15:05, Thứ 6, ngày 03/05/2024",
        "Đăng lúc 15:05PM - 03/05/2024",
        "Đăng tải: 2024-05-03 15:05:00 Cập nhật: 2024-05-04 17:10:06",
        "15:05 03.05.2024(cập nhật 17:26 04.05.2024)",
        "03/05/202415:05:00(Xem: 732)",
        "Thứ sáu, 3/5/2024 | 3:05:00 Chiều",
        "3:5 PM, 03/05/2024",
        "03/05/24 15:05",
    ],
)
def test_a_news_sites_dateline_is_read(written):
    assert period_of(written) == (at(2024, 5, 3, 15, 5),) * 2


def test_a_dateline_without_a_time_is_its_whole_day():
    written = "Đăng ngày 3 Tháng mười hai 2024 Sửa đổi ngày 04-12-2024 15:10"
    assert period_of(written) == (at(2024, 12, 3), at(2024, 12, 3, 23, 59, 59))


@pytest.mark.parametrize(
    "written",
    [
        *("21/05 06:45", "07:53 AM, 31-05-201", "04:00AM, 05/19/16", "1.2.10", "Họp lúc 9:00 3/5/2024"),
        *("Cập nhật 4/5/2024 Đăng 3/5/2024", "10:00 EST 3/5/2024 (GMT+7)"),
    ],
)
def test_a_dateline_that_leaves_doubt_is_not_read(written):
    assert parse_date(written) is None


def test_a_dateline_moves_no_key_that_an_index_may_hold():
    dateline = "Cập nhật 14:04 ngày 20/05/2016"
    keys = date_keys_of({"date": dateline, "created": [dateline, "2020"]})
    assert {date_key(None, at(2020, 1, 1)), date_key("created", at(2020, 1, 1))} < set(keys)
    assert date_key(None, at(2016, 5, 20, 14, 4)) in date_keys_of({"date": dateline})
