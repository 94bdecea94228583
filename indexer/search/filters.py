"""From the filters as users write them to the `Filter` that a store runs for one query."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from indexer.dates import FIRST_MOMENT, LAST_MOMENT, ZONES_DIFFER, period_given, zone_named
from indexer.document import Document, name_of
from indexer.errors import InputError
from indexer.metadata import Filter, Period, date_key, date_of, term_of, values_at
from indexer.stores.protocol import Hit, Probe, Store

_WHOLE_NUMBER = re.compile(r"-?\d+\.0")  # stored as 3, whether JSON had 3 or 3.0
_MOST_HITS = 10_000


class Filters:
    """The filter options, checked. Whatever is wrong with them is an `InputError` here."""

    def __init__(
        self,
        where: object,
        where_not: object,
        different: object,
        since: object,
        until: object,
        field: object,
        timezone: str | None = None,
    ) -> None:
        if not (field is None or (isinstance(field, str) and field)):
            raise InputError(f"Give --date-field the name of a field, not {field!r}.")
        self._date_field, self._since, self._until = field, since, until
        self.zone = zone_named(timezone)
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
        return Filter(self._required, (*self._excluded, *own), *self._within())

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

    def _dates(self) -> tuple[datetime, datetime] | None:
        if self._since is None and self._until is None:
            return None
        now = datetime.now(UTC)
        first = (
            FIRST_MOMENT if self._since is None else period_given("--since", self._since, now, self.zone)[0]
        )
        last = LAST_MOMENT if self._until is None else period_given("--until", self._until, now, self.zone)[1]
        return first, last

    def _within(self) -> tuple[tuple[int, int] | None, Period | None]:
        """The range of keys that a store searches, and the exact period where that range is wider."""
        if not (dates := self._dates()):
            return None, None
        (first, last), field, period = dates, self._date_field, None
        if self.zone:
            period = Period(first, last, field, self.zone)
            first, last = (
                first - min(ZONES_DIFFER, first - FIRST_MOMENT),
                last + min(ZONES_DIFFER, LAST_MOMENT - last),
            )
        return (date_key(field, first), date_key(field, last)), period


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


def found_by(store: Store, probes: Sequence[Probe]) -> list[list[Hit]]:
    """The store's hits, as if it could tell a date that names no zone from one in UTC."""
    # Every query of a batch asks for the texts of one sentence with the same clauses, and once will do.
    keys = [(id(probe.clauses), probe.limit, probe.filter) for probe in probes]
    asking = dict(zip(keys, probes, strict=True))
    found = list(map(dict(zip(asking, store.find(list(asking.values())), strict=True)).__getitem__, keys))
    for place, probe in enumerate(probes):
        asked, hits = probe, found[place]
        while period := probe.filter.period:
            stored = store.get([hit.id for hit in hits])
            kept = [
                hit for hit in hits if hit.id in stored and period.holds(stored[hit.id].document.metadata)
            ]
            found[place] = kept[: probe.limit]
            if len(kept) >= probe.limit or len(hits) < asked.limit or asked.limit == _MOST_HITS:
                break
            asked = replace(asked, limit=min(4 * asked.limit, _MOST_HITS))
            [hits] = store.find([asked])
    return found
