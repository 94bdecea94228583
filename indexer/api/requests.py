"""What the service does with a caller's records and files. Nothing here opens a path or fetches a URL."""

import threading
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from indexer.api.index import Index
from indexer.api.outputs import scope_of
from indexer.api.sources import documents_in, only, read_upload
from indexer.document import Document, Rejected
from indexer.errors import InputError
from indexer.matching.options import Evidence, Scoring
from indexer.pipeline.batching import whole_upload
from indexer.pipeline.observer import Observer
from indexer.readers import ReadOptions, from_records, to_record
from indexer.readers.limits import TEXT_CHARACTERS
from indexer.report.labels import REPORT_LANGUAGES
from indexer.report.page import render
from indexer.results import Answer
from indexer.search.options import Search

MOST_IN_UPLOAD = 100
ONE_READER = threading.Lock()  # PDFium must not be entered by two threads

record_of = to_record


def document_from(record: Mapping[str, Any], name: str, options: ReadOptions | None = None) -> Document:
    """`name` is what errors call it, and answers too if it has no id."""
    return only(
        documents_in(from_records([(name, None, record)], options or ReadOptions(), by_line=True)), name
    )


def require_index(index: Index) -> None:
    """Raises `UnknownIndexError` where a write would make the index."""
    index.export()  # it checks at once, and reads nothing until it is iterated


def put_record(index: Index, id: str, record: Mapping[str, Any]) -> str:
    """Returns `added`, `replaced` or `unchanged`."""
    document = document_from(record, "The record")
    if not id.strip() or document.id not in (None, id):
        raise InputError(f"The path names the id {id!r}. It must name one, and the record the same or none.")
    done = index.add([replace(document, id=id)])
    if done.rejected:
        raise InputError(f"{done.rejected[0]}.")
    return "unchanged" if done.unchanged else "replaced" if done.replaced else "added"


def check_upload(
    index: Index, name: str, content: bytes, search: Search, scoring: Scoring, evidence: Evidence
) -> dict[str, Any]:
    """A summary of each document in a file, and the report in each language. With no name it is one text."""
    with ONE_READER:
        items = whole_upload(_without_ids(name, content), MOST_IN_UPLOAD, TEXT_CHARACTERS, "query")
    observer = Observer()
    answers = list(
        index.query_many(items, search=search, scoring=scoring, evidence=evidence, observer=observer)
    )
    empty = {rejected.origin for rejected in observer.rejections}
    answers = [answer for answer in answers if answer.matches or answer.document.origin not in empty]
    if not answers:
        raise InputError(
            f"{observer.rejections[0]}." if empty else f"{name} holds no document. Send another file."
        )
    scope = scope_of(index, [search, scoring, evidence])
    return {
        "documents": list(map(_summary_of, answers)),
        "rejected": list(map(str, observer.rejections)),
        "html": {
            language: "".join(render(answers, language, scope, observer.rejections))
            for language in REPORT_LANGUAGES
        },
    }


def _without_ids(name: str, content: bytes) -> Iterator[Document | Rejected]:
    """A stored document that has the file's name as its id is a match like any other."""
    if not name:
        try:
            yield Document(content.decode(), origin="text")
        except UnicodeError:
            raise InputError("The text is not UTF-8. To send a file, give its `name`.") from None
        return
    for item in read_upload(name, content):
        yield (
            replace(item, id=None, origin=item.origin or item.id or name)
            if isinstance(item, Document)
            else item
        )


def _summary_of(answer: Answer) -> dict[str, Any]:
    whole = answer.to_dict()
    return {
        "name": answer.query,
        **{share: whole[share] for share in ("copied", "reworded", "translated", "discounted", "warnings")},
        "verdict": next((match.verdict for match in answer.matches if match.verdict != "related"), None),
    }
