"""From the filters as users write them to the `Filter` that a store runs for one query."""

import logging
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Any

from indexer.dates import FIRST_MOMENT, LAST_MOMENT, period_of
from indexer.document import Document, name_of
from indexer.errors import InputError
from indexer.metadata import Filter, date_key, date_of, term_of, values_at

_AGO = re.compile(r"(\d{1,6}(?:\.\d+)?) ?([hdw])")
_WHOLE_NUMBER = re.compile(r"-?\d+\.0")  # stored as 3, whether JSON had 3 or 3.0
_HOURS = {"h": 1, "d": 24, "w": 168}


class Filters:
    """The filter options, checked. Whatever is wrong with them is an `InputError` here."""

    def __init__(
        self, where: object, where_not: object, different: object, since: object, until: object, field: object
    ) -> None:
        if not (field is None or (isinstance(field, str) and field)):
            raise InputError(f"Give --date-field the name of a field, not {field!r}.")
        self._date_field, self._since, self._until = field, since, until
        self._required = tuple(map(tuple, _terms_by_field("--where", where)))
        self._excluded = tuple(term for terms in _terms_by_field("--where-not", where_not) for term in terms)
        self._different = _strings("--different", different, "the names of fields")
        self._warned: set[str] = set()
        if (dates := self._dates()) and dates[0] > dates[1]:
            raise InputError("--since is after --until, so nothing could be found. Swap them.")

    def __bool__(self) -> bool:
        return bool(self._required or self._excluded or self._different or self._dates())

    def for_query(self, query: Document) -> Filter:
        """`7d` is counted back from now, so a long run's window moves with it."""
        own: list[str] = []
        for field in self._different:
            values = values_at(query.metadata, field)
            own += (term_of(field, value) for value in values)
            if not values:
                self._warn_once(query, f"it has no field {field!r}, so --different leaves nothing out for")
        return Filter(self._required, (*self._excluded, *own), self._dates())

    def note_admitted(self, document: Document) -> None:
        """An undated document is in no range of dates, so its copies would all be admitted unnoticed."""
        if self._dates() and not date_of(document.metadata, self._date_field):
            self._warn_once(
                document, "it has no date that can be read, so --since and --until admit every copy of"
            )

    def _warn_once(self, document: Document, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            logging.getLogger(__name__).warning("%s: %s records like it", name_of(document), message)

    def _dates(self) -> tuple[int, int] | None:
        if self._since is None and self._until is None:
            return None
        now = datetime.now(UTC)
        first = FIRST_MOMENT if self._since is None else _period("--since", self._since, now)[0]
        last = LAST_MOMENT if self._until is None else _period("--until", self._until, now)[1]
        return date_key(self._date_field, first), date_key(self._date_field, last)


def _terms_by_field(flag: str, conditions: object) -> list[list[str]]:
    if isinstance(conditions, Mapping):
        pairs: list[tuple[object, Any]] = [
            (field, value) for field, values in conditions.items() for value in _values(flag, values)
        ]
    else:
        pairs = [_parted(flag, condition) for condition in _strings(flag, conditions, "FIELD=VALUE")]
        pairs += [(field, value[:-2]) for field, value in pairs if _WHOLE_NUMBER.fullmatch(value)]
    terms: dict[str, list[str]] = {}
    for field, value in pairs:
        if not (isinstance(field, str) and field):
            raise InputError(f"Give {flag} the name of a field, not {field!r}.")
        terms.setdefault(field, []).append(term_of(field, value))
    return list(terms.values())


def _parted(flag: str, condition: str) -> tuple[str, str]:
    field, equals, value = condition.partition("=")
    if not equals:
        raise InputError(f"Give {flag} FIELD=VALUE, such as source=vnexpress, not {condition!r}.")
    return field.strip(), value.lstrip() if field != field.rstrip() else value  # as in `site = a`


def _values(flag: str, given: object) -> list[object]:
    values = list(given) if isinstance(given, list | tuple | set | frozenset) else [given]
    if not (values and all(isinstance(value, str | int | float) for value in values)):
        raise InputError(f"Give each field of {flag} a text or a number, or a list of them, not {given!r}.")
    return values


def _strings(flag: str, given: object, what: str) -> list[str]:
    strings = [given] if isinstance(given, str) else given or ()
    if not (isinstance(strings, list | tuple) and all(isinstance(one, str) and one for one in strings)):
        raise InputError(f"Give {flag} {what}, not {given!r}.")
    return list(strings)


def _period(flag: str, when: object, now: datetime) -> tuple[datetime, datetime]:
    """The first and the last second of what it names."""
    text = when.isoformat() if isinstance(when, date) else str(when).strip()
    with suppress(OverflowError):
        if ago := _AGO.fullmatch(text):
            moment = now - timedelta(hours=float(ago[1]) * _HOURS[ago[2]])
            return moment, moment
    if period := period_of(text):
        return period
    raise InputError(
        f"Give {flag} a date such as 2024-05-03, or a time before now such as 7d or 12h, not {when!r}."
    )
