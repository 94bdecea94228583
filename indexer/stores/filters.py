"""Conditions on metadata, and the terms and numbers by which a store tests them."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from indexer.errors import InputError
from indexer.stores.metadata import date_of, dates_of, leaves, normal_text

Condition = tuple[str, str]
"""A dotted field, and a value that it has."""

_LONGEST_TERM = 100
_SECOND_BITS = 39  # 17,000 years
_FIELD_BYTES = 3  # with the seconds, 63 bits


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    """Which documents a search or a scan may return."""

    required: tuple[tuple[Condition, ...], ...] = ()
    """One condition of each group must hold."""
    excluded: tuple[Condition, ...] = ()
    date_field: str | None = None
    """None stands for the usual names."""
    since: float | None = None
    until: float | None = None
    """Seconds since 1970. Both ends are included, to the second; a document with no date is left out."""

    def __bool__(self) -> bool:
        return bool(self.required or self.excluded or self.is_dated)

    @property
    def is_dated(self) -> bool:
        return self.since is not None or self.until is not None

    def keeps(self, metadata: Mapping[str, Any]) -> bool:
        """What a store decides from its index, decided from the metadata itself."""
        held = set(metadata_terms(metadata))
        if any(map(held.isdisjoint, self.required_terms())) or not held.isdisjoint(self.excluded_terms()):
            return False
        if not self.is_dated:
            return True
        date, (first, last) = date_of(metadata, self.date_field), self.date_keys()
        return date is not None and first <= _date_key(self.date_field, date.timestamp()) <= last

    def required_terms(self) -> list[list[str]]:
        return list(map(_terms, self.required))

    def excluded_terms(self) -> list[str]:
        return _terms(self.excluded)

    def date_keys(self) -> tuple[int, int]:
        """The least and the greatest of the `date_keys` that pass."""
        return (
            _date_key(self.date_field, -math.inf if self.since is None else self.since),
            _date_key(self.date_field, math.inf if self.until is None else self.until),
        )


def needs_format_2(what: str = "Filters need") -> InputError:
    return InputError(
        f"{what} format 2, and this index is in format 1. Run `trunglap reindex` once to migrate it."
    )


def metadata_terms(metadata: Mapping[str, Any]) -> list[str]:
    """`field=value` for each value. They share one field of the index, so its mapping never grows."""
    return list(dict.fromkeys(_term(path, value) for path, value in leaves(metadata)))


def date_keys(metadata: Mapping[str, Any]) -> list[int]:
    """A number for each date. These too share one field, in which each name has a range of its own."""
    return [_date_key(field, date.timestamp()) for field, date in dates_of(metadata).items()]


def _terms(conditions: tuple[Condition, ...]) -> list[str]:
    return [_term(normal_text(field), normal_text(value)) for field, value in conditions]


def _term(field: str, value: str) -> str:
    """What is long, unprintable or ambiguous becomes a hash, which has no `=`."""
    term = f"{field}={value}"
    if len(term) <= _LONGEST_TERM and term.isprintable() and "=" not in field:
        return term
    return _hash(f"{len(field)}:{term}").hex()[:32]


def _date_key(field: str | None, seconds: float) -> int:
    middle = 1 << (_SECOND_BITS - 1)
    return _range_start(field) + middle + math.floor(min(max(seconds, -middle), middle - 1))


@lru_cache(maxsize=1024)
def _range_start(field: str | None) -> int:
    return 0 if field is None else int.from_bytes(_hash(normal_text(field))[:_FIELD_BYTES]) << _SECOND_BITS


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()
