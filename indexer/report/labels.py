"""The report's own words, and its way of writing numbers, in each language."""

import tomllib
from importlib.resources import files

from indexer.errors import InputError

REPORT_LANGUAGES = ("vi", "en")


class Labels:
    """Call it with a key of `labels.toml`, and the values that the label has room for."""

    def __init__(self, language: str) -> None:
        if language not in REPORT_LANGUAGES:
            raise InputError(f"There is no report in {language!r}. Use {' or '.join(REPORT_LANGUAGES)}.")
        self.language = language
        table = tomllib.loads(files("indexer.report").joinpath("labels.toml").read_text("utf-8"))
        self._labels: dict[str, str] = {key: wordings[language] for key, wordings in table.items()}

    def __call__(self, key: str, **values: object) -> str:
        return self._labels[key].format(**values)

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
