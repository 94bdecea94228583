import unicodedata
from datetime import UTC, datetime

import pytest

from indexer.metadata import Filter, date_key, date_of, date_value, parse_date, term_of


def at(*parts):
    return datetime(*parts, tzinfo=UTC)


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("2024-05-03", at(2024, 5, 3)),
        ("2024-05-03T10:00:00+07:00", at(2024, 5, 3, 3)),
        ("03/05/2024 - 10:30", at(2024, 5, 3, 10, 30)),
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
