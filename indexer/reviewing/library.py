"""The class's work in the library: filing it there, and knowing it and a student's earlier work again."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from indexer.analysis.hashing import hash_text
from indexer.document import Document, content_hash
from indexer.reviewing import people
from indexer.reviewing.downloads import upload_key
from indexer.reviewing.submissions import Submission

# Fields of a stored record.
_NUMBER, _NAME, _PLACE = "student_number", "student_name", "filed_from"


def filed(submissions: Iterable[Submission]) -> Iterator[Document]:
    """Each file, under its student's number."""
    for submission in submissions:
        for file in submission.files:
            student = {_NUMBER: submission.number, _NAME: submission.name, _PLACE: _path_of(file)}
            id = "/".join(filter(None, (submission.number, _unnumbered_id(file))))
            yield replace(
                file, id=id, title=file.title or submission.name, metadata={**file.metadata, **student}
            )


def superseded(submissions: Iterable[Submission]) -> list[str]:
    """The ids under which these files would have been filed before their students' numbers were known."""
    return [_unnumbered_id(file) for one in submissions if one.number for file in one.files]


def _unnumbered_id(file: Document) -> str:
    """With a hash of its path and text, so that it replaces no other work."""
    return f"{content_hash(Document(file.text, title=_path_of(file)))[:12]}/{file.origin.rpartition('/')[2]}"


def is_earlier_work(stored: Document, number: str | None) -> bool:
    """Only a student number says so: the one that it was filed under, or else one in its id."""
    if not number:
        return False
    if _NUMBER in stored.metadata:
        return people.plain_number(str(stored.metadata[_NUMBER])) == people.plain_number(number)
    return people.has_number(stored.id or "", number)


class OwnWork:
    """What the class's students wrote, now or earlier. A search looks past it, for where they took it."""

    def __init__(self, submissions: Sequence[Submission]) -> None:
        self._numbers = [one.number for one in submissions]
        self._texts_at: dict[str, set[int]] = defaultdict(set)  # hashes, since workers get a copy
        for file in (file for one in submissions for file in one.files):
            for place in _places(file):
                self._texts_at[place].add(hash_text(file.text))

    def __contains__(self, stored: object) -> bool:
        return isinstance(stored, Document) and (
            bool(self._handed_in_at(stored)) or any(is_earlier_work(stored, one) for one in self._numbers)
        )

    def is_handed_in(self, stored: Document) -> bool:
        """Whether it is one of the class's very files, which was indexed or filed too.

        The text alone would not do: last year's essay, handed in again, is a copy.
        """
        return hash_text(stored.text) in self._handed_in_at(stored)

    def _handed_in_at(self, stored: Document) -> set[int]:
        return {text for place in _places(stored) for text in self._texts_at.get(place, ())}


def _places(document: Document) -> set[str]:
    paths = _path_of(document), str(document.metadata.get(_PLACE, ""))
    keys = (upload_key(unicodedata.normalize("NFC", path)) for path in paths)
    return set(filter(None, (*paths, *keys)))


def _path_of(document: Document) -> str:
    path = (document.id or "").replace("\0", "")
    return path and os.path.realpath(path)
