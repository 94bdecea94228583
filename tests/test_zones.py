from datetime import UTC, datetime

import pytest

from indexer.dates import dated, period_of, zone_named
from indexer.errors import InputError


@pytest.mark.parametrize("name", ["+07:00", "+7", "7", "+0700", "UTC+7", "gmt +7", "ICT", "Asia/Ho_Chi_Minh"])
def test_a_zone_is_named_in_any_usual_way(name):
    assert dated("03/05/2024 08:00", zone_named(name)) == (datetime(2024, 5, 3, 1, tzinfo=UTC), False)


@pytest.mark.parametrize("name", ["", "Hanoi", "+25", "../x", "Asia"])
def test_an_unknown_zone_is_refused(name):
    with pytest.raises(InputError, match="--timezone"):
        zone_named(name)


@pytest.mark.parametrize(
    "written", ["2024-05-03T01:00Z", "3/5/2024 08:00 (GMT+7)", "3 May 2024 1:00 GMT", 1714698000]
)
def test_a_dates_own_zone_stands(written):
    assert dated(written, zone_named("-5")) == dated(written) == (datetime(2024, 5, 3, 1, tzinfo=UTC), False)


@pytest.mark.parametrize(
    ("other", "turns"),
    [("2024-05-03T10:00+07:00", True), ("2024-05-04T10:00+07:00", False), ("2024-05-03 09:00", False)],
)
def test_order_turns_on_the_zone_only_between_close_dates_of_which_one_lacks_it(other, turns):
    assert dated("03/05/2024 08:00").turns_on_zone(dated(other)) == turns


def test_a_month_ends_by_the_zones_calendar():
    assert period_of("2024-03", zone_named("+7")) == (
        datetime(2024, 2, 29, 17, tzinfo=UTC),
        datetime(2024, 3, 31, 16, 59, 59, tzinfo=UTC),
    )
