"""Which document of a group is the one to keep."""

import logging
import math
import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from indexer.analysis.tokenising.normalise import fold
from indexer.document import Document, content_hash, name_of
from indexer.errors import InputError

KEEP_RULES = ("longest", "earliest", "first")

_DAY_FIRST = re.compile(r"(\d{1,2})[/.-](\d{1,2})[/.-](\d{4})(?:\D{1,3}(\d{1,2}):(\d{2})(?::(\d{2}))?)?")
_DATE_FIELDS = ("date", "ngay", "ngaydang")

Precedence = tuple[float, str, str]


class KeepRule:
    """Orders documents so that the one to keep comes first. Only `first` depends on the input's order."""

    def __init__(self, rule: str) -> None:
        if rule not in KEEP_RULES:
            raise InputError(f"{rule!r} is not a rule for --keep. Use one of: {', '.join(KEEP_RULES)}.")
        self._rule = rule
        self._warned: set[str] = set()

    def precedence(self, document: Document) -> Precedence:
        if self._rule == "first":
            return 0, "", ""
        hash = content_hash(document)
        return (
            -len(document.text) if self._rule == "longest" else self._time(document),
            document.id or hash,
            hash,
        )

    def _time(self, document: Document) -> float:
        dates = (value for name, value in document.metadata.items() if _is_date_field(name))
        date = str(next(dates, None) or "").strip()
        if (moment := self._moment(document, date)) is None:
            fault = "the date {!r} is not a date such as 2024-05-03" if date else "there is no date"
            self._warn_once(document, f"{fault}, so records like it count as the latest", date)
            return math.inf
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()

    def _moment(self, document: Document, date: str) -> datetime | None:
        with suppress(ValueError, OverflowError):
            if re.fullmatch(r"\d{9,10}(\d{3})?", date):
                return datetime.fromtimestamp(int(date) / (1000 if len(date) > 10 else 1), UTC)
            if found := _DAY_FIRST.fullmatch(date):
                day, month, year, hour, minute, second = (int(part or 0) for part in found.groups())
                moment = datetime(year, month, day, hour, minute, second)
                self._warn_once(document, "the date {!r} and dates like it are read with the day first", date)
                return moment
            with suppress(ValueError):
                return datetime.fromisoformat(f"{date}-01-01" if len(date) == 4 else date)
            return parsedate_to_datetime(date)
        return None

    def _warn_once(self, document: Document, message: str, date: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            logging.getLogger(__name__).warning("%s: %s", name_of(document), message.format(date[:40]))


def _is_date_field(name: str) -> bool:
    return re.sub(r"[\s_-]", "", fold(name.lower())) in _DATE_FIELDS
