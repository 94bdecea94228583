"""A document's metadata as filters see it: values by dotted path, and dates."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any

DATE_FIELDS = (
    *("date", "ngay", "ngaydang", "publishedat", "published", "datepublished", "publisheddate"),
    *("publishdate", "publicationdate", "pubdate", "publishedtime", "publishtime", "postedat", "postdate"),
    *("ngayxuatban", "createdat", "created", "datecreated", "createddate", "datetime", "timestamp"),
)
"""The usual names of a date, the best first, without case, accents or punctuation."""

DAY_FIRST = re.compile(r"(\d{1,2})[/.-](\d{1,2})[/.-](\d{4})(?:\D{1,3}(\d{1,2}):(\d{2})(?::(\d{2}))?)?")
_EPOCH = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")
_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:-(\d\d))?")
_YEAR_FIRST = re.compile(r"^(\d{4})[/.](\d\d)[/.](\d\d)")
_MAIL_DATE = re.compile(r"(?:[A-Za-z]{3}, *)?\d\d? [A-Za-z]{3} \d")
_LONGEST_DATE = 50


def leaves(metadata: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each value as text, with its dotted path. A list gives all its items, and null gives nothing."""
    waiting: list[tuple[str, Any]] = [(str(name), value) for name, value in metadata.items()][::-1]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, Mapping):
            waiting += [(f"{path}.{name}", inner) for name, inner in value.items()][::-1]
        elif isinstance(value, list | tuple):
            waiting += [(path, item) for item in reversed(value)]
        elif value is not None:
            yield normal_text(path), normal_text(value)


def normal_text(value: str | float) -> str:
    """A value as it is typed in a flag: `true`, `7` for 7 and 7.0 alike, and accents composed."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value)
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)


def values_of(metadata: Mapping[str, Any], field: str) -> list[str]:
    wanted = normal_text(field)
    return [value for path, value in leaves(metadata) if path == wanted]


def date_of(metadata: Mapping[str, Any], field: str | None = None) -> datetime | None:
    """The date in that field, or else in the best of `DATE_FIELDS` that holds one."""
    return dates_of(metadata).get(None if field is None else normal_text(field))


def dates_of(metadata: Mapping[str, Any]) -> dict[str | None, datetime]:
    """The first date of each field that has one, and under None the document's own date."""
    dates: dict[str | None, datetime] = {}
    for path, value in leaves(metadata):
        if path not in dates and (date := parse_date(value)):
            dates[path] = date
    if usual := [path for path in dates if path and is_date_field(path)]:
        dates[None] = dates[min(usual, key=_preference)]
    return dates


def is_date_field(name: str) -> bool:
    return _bare(name) in DATE_FIELDS


def parse_date(text: str) -> datetime | None:
    """ISO 8601, day first, a mail header's date, or seconds or milliseconds since 1970. UTC unless told."""
    if len(text := text.strip()) > _LONGEST_DATE:
        return None
    with suppress(ValueError, OverflowError):
        if date := _parsed(text):
            return date.replace(tzinfo=date.tzinfo or UTC)
    return None


def _parsed(text: str) -> datetime | None:
    if _MAIL_DATE.match(text):
        return parsedate_to_datetime(text)
    if not text[:1].isdigit():
        return None
    if found := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), UTC)
    if found := DAY_FIRST.fullmatch(text):
        day, month, year, hour, minute, second = (int(part or 0) for part in found.groups())
        return datetime(year, month, day, hour, minute, second)
    if found := _YEAR_OR_MONTH.fullmatch(text):
        return datetime(int(found[1]), int(found[2] or 1), 1)
    return datetime.fromisoformat(_YEAR_FIRST.sub(r"\1-\2-\3", text))


def _preference(name: str) -> tuple[int, str]:
    return DATE_FIELDS.index(_bare(name)), name


@lru_cache(maxsize=1024)
def _bare(name: str) -> str:
    letters = unicodedata.normalize("NFD", name.lower().replace("đ", "d"))
    return re.sub(r"[\s_@\u0300-\u036f-]", "", letters)
