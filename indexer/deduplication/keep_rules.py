"""Which document of a group is the one to keep."""

import math
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from indexer.dates import Dated, dated, is_day_first, zone_named
from indexer.document import Document, content_hash, name_of
from indexer.errors import InputError
from indexer.metadata import date_value
from indexer.readers.records.fields import value_at

KEEP_RULES = ("longest", "earliest", "first", "max:FIELD", "min:FIELD", "prefer:FIELD=A,B")

_RULE = re.compile(r"longest|earliest|first|(?:max|min):.+|prefer:[^=]+=.*[^\s,].*")
_DECIMAL_COMMA = re.compile(r"[-+]?(?:0,\d+|\d+,(?!\d{3}$)\d+)")  # 1,234 may be a thousand


class Precedence(NamedTuple):
    """The least comes first."""

    weight: float = 0
    lacks_zone: bool = False
    """Whether the weight is a time in an unknown zone."""
    brevity: int = 0
    tie: str = ""
    last_tie: str = ""


@dataclass(frozen=True)
class KeepRule:
    """Orders documents so that the one to keep comes first. Only `first` depends on the input's order."""

    name: str
    date_field: str | None = None
    timezone: str | None = None
    """Of the dates that name none."""

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and _RULE.fullmatch(self.name)):
            raise InputError(f"{self.name!r} is not a rule for --keep. Use one of: {', '.join(KEEP_RULES)}.")
        if self.date_field and self.name != "earliest":
            raise InputError("--date-field names the date for --keep earliest. Give both, or neither.")
        if zone_named(self.timezone) and not self.name.startswith(("earliest", "min:", "max:")):
            raise InputError("--timezone is for the dates that --keep goes by. Give --keep earliest too.")

    def precedence(self, document: Document, doubts: dict[str, str]) -> Precedence:
        """The first warning of each kind about a value is added to `doubts`."""
        if self.name == "first":
            return Precedence()
        hash = content_hash(document)
        if self.name == "earliest":
            return Precedence(*_timed(self._date(document, doubts)), 0, document.id or hash, hash)
        weight, lacks_zone = (0, False) if self.name == "longest" else self._weight(document, doubts)
        return Precedence(weight, lacks_zone, -len(document.text), document.id or hash, hash)

    def no_value(self) -> InputError:
        """The error for a corpus in which no document has what the rule goes by."""
        if self.name == "earliest":
            where = f"in the field '{self.date_field}'" if self.date_field else "under a usual name"
            return InputError(
                f"--keep earliest needs dates, and no document has one such as 2024-05-03 {where}. "
                "Name the field with --date-field, or use --keep longest."
            )
        kind, field, _ = self._parts()
        wanted = "any of those values" if kind == "prefer" else "a number"
        return InputError(
            f"No document has {wanted} in the field '{field}'. Check the spelling in --keep {self.name}."
        )

    def _parts(self) -> tuple[str, str, str]:
        kind, _, rest = self.name.partition(":")
        field, _, values = rest.partition("=") if kind == "prefer" else (rest, "", "")
        return kind, field.strip(), values

    def _weight(self, document: Document, doubts: dict[str, str]) -> tuple[float, bool]:
        kind, field, values = self._parts()
        value = None
        with suppress(KeyError):
            value = value_at({"id": document.id, "title": document.title, **document.metadata}, field)
        if kind == "prefer":
            own = set(map(_plain, value if isinstance(value, list) else [value] * (value is not None)))
            places = (place for place, one in enumerate(values.split(",")) if _plain(one) in own)
            return next(places, math.inf), False
        written, sign = (
            str(int(value) if isinstance(value, bool) else value).strip(),
            -1 if kind == "max" else 1,
        )
        if not re.search(r"\d", written):
            doubts.setdefault(
                field, f"{name_of(document)}: '{field}' has no number, so records like it come last"
            )
            return math.inf, False
        with suppress(ValueError):
            return sign * _number(written), False
        if moment := dated(written, zone_named(self.timezone)):
            return _timed(moment, sign)
        raise InputError(
            f"{document.origin or name_of(document)}: {written[:40]!r} in '{field}' is not clearly one "
            "number. Write it as 1234.5, or give --keep another field."
        )

    def _date(self, document: Document, doubts: dict[str, str]) -> Dated | None:
        written = date_value(document.metadata, self.date_field)
        moment, doubt = dated(written, zone_named(self.timezone)), ""
        if moment is None:
            fault = (
                "there is no date" if written is None else "the date {!r} is not a date such as 2024-05-03"
            )
            doubt = f"{fault}, so records like it count as the latest"
        elif is_day_first(written):
            doubt = "the date {!r} and dates like it are read with the day first"
        if doubt and doubt not in doubts:
            doubts[doubt] = f"{name_of(document)}: {doubt.format(str(written)[:40])}"
        return moment


def _timed(date: Dated | None, sign: int = 1) -> tuple[float, bool]:
    return (sign * date.moment.timestamp(), date.lacks_zone) if date else (math.inf, False)


def _plain(value: Any) -> str:
    """A column of whole numbers with a gap holds floats, so `2.0` is `2`."""
    return re.sub(r"^(-?\d+)\.0$", r"\1", unicodedata.normalize("NFC", str(value)).strip().casefold())


def _number(written: str) -> float:
    """A number as JSON or a spreadsheet writes it."""
    figure = written.removesuffix("%")
    number = float(figure.replace(",", ".") if _DECIMAL_COMMA.fullmatch(figure) else figure)
    return number / 100 if figure != written else number
