"""A class that a caller of the service sends. It is reviewed in memory, and none of it is kept."""

import base64
import io
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from indexer.api.index import Index
from indexer.api.requests import ONE_READER
from indexer.api.review import reviewed
from indexer.api.sources import read_upload
from indexer.document import Rejected
from indexer.errors import InputError
from indexer.matching.options import Evidence
from indexer.pipeline.observer import Observer
from indexer.readers import ReadOptions
from indexer.report.labels import Labels
from indexer.reviewing.decisions import DECISIONS_FILE, parse_decisions
from indexer.reviewing.folder import Outcome
from indexer.reviewing.submissions import uploaded_class


class File(NamedTuple):
    name: str
    content: bytes


class ClassFiles(NamedTuple):
    submissions: File
    roster: File | None = None
    ignore: File | None = None
    decisions: File | None = None


def review_upload(
    files: ClassFiles, against: Index | None, evidence: Evidence, language: str, observer: Observer
) -> Iterator[dict[str, Any]]:
    """Each page as it is made, and then the rows with the whole folder as a ZIP."""
    dismissals = parse_decisions(files.decisions.content) if files.decisions else []
    with ONE_READER:
        ignore = [*evidence.ignore, *(_texts_in(files.ignore) if files.ignore else ())]
        submissions = uploaded_class(*files.submissions, ReadOptions(), files.roster)
    found, scope = reviewed(
        submissions,
        against,
        observer,
        ignore=ignore,
        translated=evidence.translated,
        translation_model=evidence.translation_model,
    )
    outcome = Outcome(found, dismissals, Path())
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as folder:
        for path, chunks in outcome.files(scope, Labels(language), observer):
            folder.writestr(path, content := b"".join(chunks))
            if path.endswith(".html"):
                yield {"page": path, "html": content.decode()}
        if dismissals:
            folder.writestr(DECISIONS_FILE, json.dumps([one.to_dict() for one in dismissals], indent=1))
    yield {
        "submissions": [row.to_dict() for row in outcome.review.submissions],
        "folder": base64.b64encode(packed.getbuffer()).decode(),
    }


def _texts_in(file: File) -> Iterator[str]:
    for item in read_upload(*file):
        if isinstance(item, Rejected):
            raise InputError(f"Cannot read the text to ignore, {item}.")
        yield item.text
