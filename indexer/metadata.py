"""A document's metadata as values by path and as dates, and the filters over them.

The terms and keys made here are stored in format 2 indices, so how they are made must not change.
"""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache
from hashlib import blake2b
from itertools import chain
from typing import Any, NamedTuple

from indexer.dates import FIRST_MOMENT, Dated, dated, is_plain_date, parse_date

Metadata = Mapping[str, Any]

DATE_FIELDS = (
    *("date", "published_at", "published", "date_published", "published_date", "publish_date"),
    *("publication_date", "pub_date", "published_time", "publish_time", "posted_at"),
    *("ngay_dang", "ngay_xuat_ban", "ngay", "thoi_gian"),
    *("created_at", "created", "date_created", "timestamp", "datetime", "warc_date", "time"),
)
"""The usual names of a document's date, the most telling first. Case, accents and separators do not count."""

_TIME_BITS = 39  # the seconds of the years 1 to 9999


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each value that is not null, with its dotted path. The items of a list share the list's path."""
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from leaves(inner, f"{path}.{name}" if path else str(name))
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from leaves(inner, path)
    elif value is not None:
        yield path, value


def values_at(metadata: Metadata, field: str) -> list[Any]:
    """The values at a dotted path."""
    wanted = _composed(field)
    return [value for path, value in leaves(metadata) if _composed(path) == wanted]


def date_values(metadata: Metadata, field: str | None = None) -> list[Any]:
    """What stands at the dotted path `field`, or else under `DATE_FIELDS`, the most telling first."""
    if field:
        values = values_at(metadata, field)
    else:
        names = sorted((name for name in metadata if _date_rank(name)), key=_date_rank)
        values = [value for name in names for path, value in leaves(metadata[name]) if not path]
    return [value for value in values if value != ""]


def date_value(metadata: Metadata, field: str | None = None) -> Any:
    """A document's date as it was written, or None: the first that can be read, or else the first of all."""
    return _chosen(date_values(metadata, field))


def _chosen(values: list[Any]) -> Any:
    """A plain date goes before a dateline, as it is the one whose key every format 2 index holds."""
    if len(values) == 1:
        return values[0]
    return next(chain(filter(is_plain_date, values), filter(parse_date, values), values), None)


def date_of(metadata: Metadata, field: str | None = None) -> datetime | None:
    """A document's date, or None where it has none that can be read."""
    return parse_date(date_value(metadata, field)) if metadata else None


def dated_by(metadata: Metadata, field: str | None, zone: tzinfo | None) -> Dated | None:
    """As `date_of`, for comparing documents: a date that names no zone is in `zone`, or is marked."""
    return dated(date_value(metadata, field), zone) if metadata else None


@lru_cache(maxsize=1024)
def _date_rank(name: str) -> int:
    """From 1 for the most telling name of a date; 0 for any other name."""
    letters = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFD", str(name).lower()).replace("đ", "d"))
    return next((n for n, known in enumerate(DATE_FIELDS, 1) if known.replace("_", "") == letters), 0)


def term_of(field: str, value: Any) -> str:
    """`field=value` as 16 letters and digits, whatever it holds. The number 3 is 3.0, and the text "3"."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = value if isinstance(value, str) else json.dumps(value)
    return _digest(f"{field}\0{text}", 8).hex()


def terms_of(metadata: Metadata) -> list[str]:
    """What a store indexes for `Filter.required` and `Filter.excluded`."""
    return list(dict.fromkeys(term_of(path, value) for path, value in leaves(metadata)))


def date_key(field: str | None, moment: datetime) -> int:
    """A field and a time as one positive 64-bit integer, so that one range finds a period of one field.

    The trick: a hash of the field's name lies above the seconds. None stands for the usual date.
    """
    seconds = (moment - FIRST_MOMENT) // timedelta(seconds=1)
    return int.from_bytes(_digest(field or "", 3)) << _TIME_BITS | seconds


def date_keys_of(metadata: Metadata) -> list[int]:
    """What a store indexes for `Filter.dates`: the usual date, and the first date at each path."""
    values: dict[str, list[Any]] = {}
    for path, value in leaves(metadata):
        values.setdefault(path, []).append(value)
    dates: dict[str | None, datetime | None] = {None: date_of(metadata)}
    dates |= {path: parse_date(_chosen(found)) for path, found in values.items()}
    return [date_key(field, moment) for field, moment in dates.items() if moment]


class Period(NamedTuple):
    """The times in which a document's date must lie, where one that names no zone is in `zone`."""

    first: datetime
    last: datetime
    field: str | None
    zone: tzinfo

    def holds(self, metadata: Metadata) -> bool:
        found = dated_by(metadata, self.field, self.zone)
        return found is not None and self.first <= found.moment.replace(microsecond=0) <= self.last


@dataclass(frozen=True, slots=True)
class Filter:
    """Which documents a search may find. It changes no score."""

    required: tuple[tuple[str, ...], ...] = ()
    """A document must have one of `terms_of` from each of these groups. No group is empty."""
    excluded: tuple[str, ...] = ()
    """It must have none of these."""
    dates: tuple[int, int] | None = None
    """One of its `date_keys_of` must lie from the first to the second, both included."""
    period: Period | None = None
    """Stores hold a date with no zone as UTC. With another zone, `dates` is wider and this is exact."""

    def __bool__(self) -> bool:
        return bool(self.required or self.excluded or self.dates)

    def keeps(self, metadata: Metadata) -> bool:
        """What a store's own filtering must agree with."""
        terms = set(terms_of(metadata)) if self.required or self.excluded else set()
        if any(map(terms.isdisjoint, self.required)) or not terms.isdisjoint(self.excluded):
            return False
        if self.period:
            return self.period.holds(metadata)
        return not self.dates or any(self.dates[0] <= key <= self.dates[1] for key in date_keys_of(metadata))


def _digest(text: str, size: int) -> bytes:
    return blake2b(_composed(text).encode("utf-8", "surrogatepass"), digest_size=size).digest()


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
