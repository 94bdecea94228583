"""The report's own words, and its way of writing numbers, in each language."""

import math
import tomllib
from functools import cache
from importlib.resources import files

from indexer.document import ReadWarning
from indexer.errors import InputError
from indexer.report.labels.causes import UNKNOWN_CAUSE, cause_in_vietnamese, particulars_in_vietnamese

REPORT_LANGUAGES = ("vi", "en")
LEAST_SHARE = 0.001


@cache
def all_wordings() -> dict[str, dict[str, str]]:
    """Each key's wording in each language. The files are read as one, so TOML refuses a repeated key."""
    tables = [file for file in files("indexer.report.labels").iterdir() if file.name.endswith(".toml")]
    return tomllib.loads("\n".join(file.read_text("utf-8") for file in tables))


class Labels:
    """Call it with a key of any TOML file in this folder, and the values that the label has room for."""

    def __init__(self, language: str) -> None:
        if language not in REPORT_LANGUAGES:
            raise InputError(f"There is no report in {language!r}. Use {' or '.join(REPORT_LANGUAGES)}.")
        self.language = language
        self._labels = {key: wordings[language] for key, wordings in all_wordings().items()}

    def __contains__(self, key: str) -> bool:
        return key in self._labels

    def __call__(self, key: str, **values: object) -> str:
        return self._labels[key].format(**values)

    def warning(self, warning: ReadWarning) -> str:
        """What a warning means. A stored document may bring a code from a later version."""
        key = f"warning_{warning.code}"
        return self(key) if key in self else self("warning_of_unknown_code", code=warning.code)

    def particulars(self, warning: ReadWarning) -> str:
        """What a warning's own message adds to that."""
        if warning.message == all_wordings().get(f"warning_{warning.code}", {}).get("en"):
            return ""
        if warning.code.startswith("unreadable"):
            file, _, cause = warning.message.partition(": ")
            return f"{file}: {self.cause(cause)}"
        return warning.message if self.language == "en" else particulars_in_vietnamese(warning.message)

    def cause(self, english: str) -> str:
        """Why something could not be used, and what to do."""
        return english if self.language == "en" else cause_in_vietnamese(english) or UNKNOWN_CAUSE

    def number(self, count: int) -> str:
        return f"{count:,}".replace(",", self("thousands"))

    def pages(self, pages: tuple[int, int]) -> str:
        first, last = pages
        return self("page", page=first) if first == last else self("pages", first=first, last=last)

    def percent(self, share: float) -> str:
        digits = 1 if 0 < rounded(share) < 0.01 else 0
        figure = f"{rounded(share):.{digits}%}".replace(".", self("decimal_point"))
        return "<" * (0 < share < LEAST_SHARE) + figure


def rounded(share: float) -> float:
    """A share as it is shown: never some as none, or most as all. A paragraph of a thesis is under 1%."""
    if 0 < share < 0.0095:
        return max(math.floor(share * 1000 + 0.5) / 1000, LEAST_SHARE)
    return min(math.floor(share * 100 + 0.5), 100 if share >= 1 else 99) / 100
