"""Made-up crawls."""

from datetime import UTC, datetime, timedelta

import indexer
from tests.articles import article

STORY = article("story", 600)
_FIRST = datetime(2024, 5, 3, tzinfo=UTC)


def page(id, hour, text=STORY, **fields):
    """The id's first letter is its outlet."""
    date = (_FIRST + timedelta(hours=hour)).isoformat()
    return {"id": id, "url": f"https://bao{id[0]}.vn/tin/{id}.html", "date": date, "text": text} | fields


def found_in(*pages, **options):
    return indexer.reprints(pages, workers=1, **options)


def ties(*pages, **options):
    return {row.copy: (row.original, row.kind) for row in found_in(*pages, **options)}
