"""Which document of a group is the one to keep."""

import math
from dataclasses import dataclass

from indexer.dates import is_day_first, parse_date
from indexer.document import Document, content_hash, name_of
from indexer.errors import InputError
from indexer.metadata import date_value

KEEP_RULES = ("longest", "earliest", "first")

Precedence = tuple[float, str, str]


@dataclass(frozen=True)
class KeepRule:
    """Orders documents so that the one to keep comes first. Only `first` depends on the input's order."""

    name: str
    date_field: str | None = None

    def __post_init__(self) -> None:
        if self.name not in KEEP_RULES:
            raise InputError(f"{self.name!r} is not a rule for --keep. Use one of: {', '.join(KEEP_RULES)}.")
        if self.date_field and self.name != "earliest":
            raise InputError("--date-field names the date for --keep earliest. Give both, or neither.")

    def precedence(self, document: Document, doubts: dict[str, str]) -> Precedence:
        """The first warning of each kind about a date is added to `doubts`."""
        if self.name == "first":
            return 0, "", ""
        hash = content_hash(document)
        weight = -len(document.text) if self.name == "longest" else self._time(document, doubts)
        return weight, document.id or hash, hash

    def no_date(self) -> InputError:
        where = f"in the field '{self.date_field}'" if self.date_field else "under a usual name"
        return InputError(
            f"--keep earliest needs dates, and no document has one such as 2024-05-03 {where}. "
            "Name the field with --date-field, or use --keep longest."
        )

    def _time(self, document: Document, doubts: dict[str, str]) -> float:
        written = date_value(document.metadata, self.date_field)
        moment, doubt = parse_date(written), ""
        if moment is None:
            fault = (
                "there is no date" if written is None else "the date {!r} is not a date such as 2024-05-03"
            )
            doubt = f"{fault}, so records like it count as the latest"
        elif is_day_first(written):
            doubt = "the date {!r} and dates like it are read with the day first"
        if doubt and doubt not in doubts:
            doubts[doubt] = f"{name_of(document)}: {doubt.format(str(written)[:40])}"
        return moment.timestamp() if moment else math.inf
