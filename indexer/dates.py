"""Dates as programs and news sites write them. Format 2 indices store what is read here."""

import calendar
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from indexer.errors import InputError

FIRST_MOMENT, LAST_MOMENT = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
ZONES_DIFFER = timedelta(hours=14)
"""No clock is further from UTC."""

_LONGEST, _LONGEST_DATELINE = 64, 120
_AGO = re.compile(r"(\d{1,6}(?:\.\d+)?) ?([hdw])")
_HOURS = {"h": 1, "d": 24, "w": 168}
_OFFSET = re.compile(r"(?i)(?:utc|gmt)? ?([+-]?)(0?\d|1[0-4])(?::?([0-5]\d))?")
_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:-(\d{2}))?")
_DIGITS_WITH_TIME = re.compile(r"((?:19|20)\d{6})(\d{4}|\d{6})")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3})?(?:\.\d+)?")
_ISO_DAY = re.compile(r"(\d{4}-?\d\d-?\d\d)(Z|[+-]\d\d:\d\d|)")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = "mon|tue|wed|thu|fri|sat|sun"
_CLOCK = re.compile(
    rf"""(?:(?<=\d)t)? (?<!\d) (?P<hour>\d\d?) [:h] (?P<minute>\d\d) (?: :(?P<second>\d\d) (?:\.\d+)? )?
    \s? (?: (?P<half>am|pm|sa|ch)\b )?
    \s? \(? (?: (?!{"|".join(_MONTHS)}|{_WEEKDAYS}) (?P<zone>[a-z]{{1,4}}) (?![^\W\d]) )?
    \s? (?: (?P<sign>[+-]) (?P<hours>\d\d?) :? (?P<minutes>\d\d)? (?![\d/.-]) )? \)?
    (?: \s? [(\[] [a-z_/\s]+ [)\]] )?  # the zone once more, by name""",
    re.VERBOSE,
)
_ZONE_HOURS = dict(ict=7, est=-5, edt=-4, cst=-6, cdt=-5, mst=-7, mdt=-6, pst=-8, pdt=-7)  # noqa: C408
_ZONE_HOURS |= dict.fromkeys(("utc", "gmt", "ut", "z"), 0)
_AROUND_DAY = re.compile(rf"^\W*(?:thứ \w+|chủ nhật|(?:{_WEEKDAYS})[a-z]*)?\W*(?:ngày )?|\W+$")
_DAY_FIRST = re.compile(r"(?P<day>\d{1,2})[/.-](?P<month>\d{1,2})[/.-](?P<year>\d{4})")
_DAYS = (
    _DAY_FIRST,
    re.compile(r"(?P<year>\d{4})[/.-](?P<month>\d{1,2})[/.-](?P<day>\d{1,2})"),
    re.compile(r"(?P<day>\d{1,2}) tháng (?P<month>\d{1,2}),? (?:năm )?(?P<year>\d{4})"),
    re.compile(r"(?P<day>\d{1,2})[ -](?P<month>[a-z]{3})[a-z]*,?[ -](?P<year>\d\d|\d{4})"),
    re.compile(r"(?P<month>[a-z]{3})[a-z]* (?P<day>\d{1,2}),? +(?P<year>\d{4})"),
)
_HAS_NUMBER = re.compile(r"\d\d")

_HAS_DAY = re.compile(r"\d ?[/.-] ?\d\d? ?[/.-] ?\d|\b20\d\d\b")
_MONTH_WORDS = "một|hai|ba|tư|năm|sáu|bảy|tám|chín|mười|mười một|mười hai".split("|")  # noqa: SIM905
_ZONE_APART = re.compile(r"[(\[]?\b((?:gmt|utc) ?[+-]\d\d?(?::?\d\d)?)(?![\d/.])[)\]]?")
_TIDYING: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"^\W*(?:ngày |thời gian )?(?:cập nhật|đăng tải|đăng|gửi|xuất bản)(?: lần cuối)?(?: vào)?", ""),
    (r"(?:cập nhật|sửa đổi|(?:lượt )?xem ?:).*", ""),  # what follows the time of publication
    (r"\b(?:thứ (?:hai|ba|tư|năm|sáu|bảy|[2-7])|chủ nhật|lúc)\b", ""),
    (
        rf"(?<=tháng )(?:{'|'.join(reversed(_MONTH_WORDS))})\b",
        lambda found: str(_MONTH_WORDS.index(found[0]) + 1),
    ),
    (r"\bsáng\b", "am"),
    (r"\bchiều\b", "pm"),
    (r"(?<=\d)'+", ""),
    (r"(?<=\d)h?: ?(?=\d)", ":"),
    (r"(?<=\d:)(?=\d(?![\d/.-]))", "0"),
    (r" ?/ ?", "/"),
    (r"(?<=/\d{4})(?=\d\d:)", " "),
    (r"(?<![\d/])(\d\d?/\d\d?/)([0-6]\d)(?![\d/:])", r"\g<1>20\2"),
    (r"\s+", " "),
)
"""The steps from a news site's dateline to a plain date."""


class Dated(NamedTuple):
    """A moment, and whether it is only a clock's time in an unknown zone, which is then given as UTC."""

    moment: datetime
    lacks_zone: bool

    def turns_on_zone(self, other: "Dated") -> bool:
        """Whether the unknown zone of one decides which came first. Two that lack one share it."""
        return self.lacks_zone != other.lacks_zone and abs(self.moment - other.moment) <= ZONES_DIFFER


def ask_for_zone(first: str, second: str) -> InputError:
    """The error for two documents, so named, whose order turns on a zone."""
    return InputError(
        f"Which of {first} and {second} came first is unclear, as only one of their dates has a time zone. "
        "Give the other's with --timezone, such as +07:00 or Asia/Ho_Chi_Minh."
    )


def zone_named(name: str | None) -> tzinfo | None:
    """The zone that `--timezone` names, if it is given."""
    if name is None:
        return None
    text = str(name).strip()
    if found := _OFFSET.fullmatch(text):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset)
    if text.lower() in ("utc", "gmt", "z", "ict"):
        return timezone(timedelta(hours=_ZONE_HOURS.get(text.lower(), 0)))
    with suppress(LookupError, ValueError, OSError):
        return ZoneInfo(text)
    raise InputError(f"{name!r} is not a time zone. Give --timezone one such as +07:00 or Asia/Ho_Chi_Minh.")


def dated(value: object, zone: tzinfo | None = None) -> Dated | None:
    """As `parse_date`, and whether neither the text nor `zone` gave it a zone."""
    moment = parse_date(value, zone)
    return Dated(moment, zone is None and lacks_zone(value)) if moment else None


def lacks_zone(value: object) -> bool:
    """Whether it is a date that names no zone."""
    written = as_written(value)
    return written is not None and written.tzinfo is None


def parse_date(value: object, zone: tzinfo | None = None) -> datetime | None:
    """The moment, or None unless all of the text is understood. With no zone it is in `zone`, or else UTC."""
    moment = as_written(value)
    with suppress(ValueError, OverflowError):
        return moment and moment.replace(tzinfo=moment.tzinfo or zone or UTC).astimezone(UTC)
    return None


def as_written(value: object) -> datetime | None:
    """The time by its writer's clock, with the zone that it names, if any."""
    if moment := _from_plain(text := str(value).strip()):
        return moment
    with suppress(ValueError, OverflowError):
        return _from_person(tidy) if (tidy := _tidied(text)) else None
    return None


def is_plain_date(value: object) -> bool:
    """Whether it is read without tidying, as it is by every release that writes format 2."""
    return _from_plain(str(value).strip()) is not None and parse_date(value) is not None


def period_given(flag: str, when: object, now: datetime, zone: tzinfo | None) -> tuple[datetime, datetime]:
    """The first and the last second of what an option such as `--since` names."""
    text = when.isoformat() if isinstance(when, date) else str(when).strip()
    with suppress(OverflowError):
        if ago := _AGO.fullmatch(text):
            moment = now - timedelta(hours=float(ago[1]) * _HOURS[ago[2]])
            return moment, moment
    if period := period_of(text, zone):
        return period
    raise InputError(
        f"Give {flag} a date such as 2024-05-03, or a time before now such as 7d or 12h, not {when!r}."
    )


def period_of(text: str, zone: tzinfo | None = None) -> tuple[datetime, datetime] | None:
    """The first and the last second of what it names: `2024-05` is all of May."""
    if (first := parse_date(text, zone)) is None:
        return None
    if zone and lacks_zone(text):
        first = first.astimezone(zone)  # so that a month or a day ends by that zone's calendar
    if found := _YEAR_OR_MONTH.fullmatch(text):
        month = int(found[2] or 12)
        last_day = first.replace(month=month, day=calendar.monthrange(first.year, month)[1])
    elif _ISO_DAY.fullmatch(text) or _day_in(_plain(text) if is_plain_date(text) else _tidied(text)):
        last_day = first
    else:
        return first, first
    return first, last_day + min(timedelta(days=1, seconds=-1), datetime.max - last_day.replace(tzinfo=None))


def is_day_first(value: object) -> bool:
    """Whether `parse_date` reads its day first, where its writer may have meant the month."""
    return bool(_DAY_FIRST.search(f"{value} {_tidied(str(value))}"))


def is_month_first(value: object) -> bool:
    """Whether it can be read only with its month first, which `parse_date` never does."""
    found = _DAY_FIRST.search(f"{value} {_tidied(str(value))}")
    return bool(found and int(found["day"]) <= 12 < int(found["month"]) <= 31)


@lru_cache(maxsize=16)  # one date is read for its moment, its zone and its period
def _from_plain(text: str) -> datetime | None:
    if len(text) > _LONGEST or not _HAS_NUMBER.search(text):
        return None
    with suppress(ValueError, OverflowError):
        return _from_program(text) or _from_person(_plain(text))
    return None


def _tidied(dateline: str) -> str:
    """Without its labels and weekday, and with the zone beside the clock. Empty if it can hold no day."""
    if len(dateline) > _LONGEST_DATELINE or not _HAS_DAY.search(dateline):
        return ""
    text = _plain(dateline)
    for pattern, replacement in _TIDYING:
        text = re.sub(pattern, replacement, text)
    if zone := _ZONE_APART.search(text):
        rest = text.replace(zone[0], "", 1)
        if (clock := _CLOCK.search(rest)) and not (clock["zone"] or clock["sign"]):
            return f"{clock[0].strip()} {zone[1]} {rest.replace(clock[0], ' ', 1).strip()}"
    return text


def _from_program(text: str) -> datetime | None:
    """ISO 8601, or Unix time in seconds or milliseconds."""
    if found := _YEAR_OR_MONTH.fullmatch(text):
        return datetime(int(found[1]), int(found[2] or 1), 1)
    if found := _DIGITS_WITH_TIME.fullmatch(text):
        text = f"{found[1]}T{found[2]}"
    elif found := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), UTC)
    elif found := _ISO_DAY.fullmatch(text):  # Python would take its zone for a time of day
        text = f"{found[1]}T00:00{found[2]}"
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return None


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).lower().split())


def _from_person(text: str) -> datetime | None:
    """A day, with a time before, after or within it. `email.utils` would drop "PM" and "GMT+7"."""
    if not (clock := _CLOCK.search(text)):
        return _day_in(text)
    if not (day := _day_in(f"{text[: clock.start()]} {text[clock.end() :]}")):
        return None
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] in ("pm", "ch") else 0)
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        offset = -offset if clock["sign"] == "-" else offset
    else:
        offset = timedelta(hours=_ZONE_HOURS.get(clock["zone"], 0))
    # Other letters are read as UTC too, but name no zone that is known.
    zone = timezone(offset) if clock["sign"] or clock["zone"] in _ZONE_HOURS else None
    return day.replace(hour=hour, minute=int(clock["minute"]), second=int(clock["second"] or 0), tzinfo=zone)


def _day_in(text: str) -> datetime | None:
    text = _AROUND_DAY.sub("", text)
    for form in _DAYS:
        if found := form.fullmatch(text):
            month = int(found["month"]) if found["month"].isdigit() else _MONTHS.index(found["month"]) + 1
            year = int(found["year"])
            if len(found["year"]) == 2:
                year += 1900 if year > 68 else 2000  # as POSIX has it
            return datetime(year, month, int(found["day"]))
    return None
