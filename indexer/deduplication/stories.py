"""Which pairs belong in one group: copies, and with `--min-coverage` a story that was edited again."""

from indexer.errors import InputError
from indexer.results import SAFE_TO_DROP, Match


def check_min_coverage(min_coverage: float | None) -> None:
    if min_coverage is not None and not (isinstance(min_coverage, int | float) and 0 < min_coverage <= 1):
        raise InputError("--min-coverage is a share. Give a number above 0 and up to 1, such as 0.6.")


def is_same_story(match: Match, min_coverage: float | None) -> bool:
    """Whether it is `exact` or `near`, or `partial` with passages that cover that share of both texts."""
    if match.verdict != "partial" or min_coverage is None:
        return match.verdict in SAFE_TO_DROP
    return match.reason != "unread_parts" and min(match.coverage.query, match.coverage.match) >= min_coverage
