"""The report's own words, and its way of writing numbers, in each language."""

import tomllib
from functools import cache
from importlib.resources import files

from indexer.document import ReadWarning
from indexer.errors import InputError

REPORT_LANGUAGES = ("vi", "en")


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
        """A stored document may bring a code from a later version."""
        key = f"warning_{warning.code}"
        return self(key) if key in self else warning.message

    def number(self, count: int) -> str:
        return f"{count:,}".replace(",", self("thousands"))

    def pages(self, pages: tuple[int, int]) -> str:
        first, last = pages
        return self("page", page=first) if first == last else self("pages", first=first, last=last)

    def percent(self, share: float) -> str:
        """Rounding never turns some into none, or most into all. A paragraph of a thesis is under 1%."""
        if 0 < share < 0.01:
            tenths = f"{share:.1%}" if share >= 0.001 else "<0.1%"
            return tenths.replace(".", self("decimal_point"))
        return f"{min(round(share * 100), 100 if share >= 1 else 99)}%"
