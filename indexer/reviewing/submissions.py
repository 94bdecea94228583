"""Files to submissions: whose each file is, from the names that Moodle and Google Classroom give."""

import posixpath
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from indexer.document import Document, Rejected

MOST_FILES = 5
"""A folder with more files than this is a part of the class, not one student's."""

# "Nguyễn Văn An_1234_assignsubmission_file_" is a folder, or the start of a file's name.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<number>\d+))?_+assignsubmission_")
_EXTENSION = re.compile(r"(\.[a-z][a-z0-9]{1,4})?(\.(gz|xz|bz2|zst))?$", re.IGNORECASE)
_SECOND_COPY = re.compile(r" ?\(\d+\)$")
_SEPARATOR = " - "
# Accents matter: "Đỗ An" and "Bảo Cao" are people.
_KIND_OF_WORK = re.compile(
    r"\b(ti[eể]u lu[aậ]n|b[aà]i (l[aà]m|t[aậ]p|lu[aậ]n|thi|thu|ki[eể]m|vi[eế]t)|báo cáo|đồ án|kh(óa|oá) luận"
    r"|đề tài|phụ lục|cu[oố]i k[yỳiì]|gi[uữ]a k[yỳiì]|essay|assignment|homework|report|untitled)\b",
    re.IGNORECASE,
)


@dataclass
class Submission:
    """What one student or group handed in. It has no files if they handed in nothing."""

    id: str
    """The path of its file, or of its folder."""
    name: str
    files: list[Document] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)
    number: str | None = None
    """The student's number, from the roster or the path. An id given for one assignment is none."""
    members: tuple[str, ...] = ()
    """The names of a group's members."""
    notes: list[str] = field(default_factory=list)
    """The codes of warnings about whose it is, as in `labels/students.toml`."""
    is_certain: bool = False
    """Whether a learning system said that its files are one student's, and not only a folder or a name."""


class _Owner(NamedTuple):
    key: str
    id: str
    name: str


def submissions_in(items: Iterable[Document | Rejected], inputs: Sequence[str]) -> list[Submission]:
    """`inputs` are the paths that the items were read from, as their origins begin."""
    listed = list(items)
    owners = _Owners([_path_of(item) for item in listed], inputs)
    by_key: dict[str, Submission] = {}
    for item in listed:
        key, id, name = owners.of(item)
        submission = by_key.setdefault(key, Submission(id, unicodedata.normalize("NFC", name)))
        if isinstance(item, Rejected):
            submission.rejected.append(item)
        else:
            submission.files.append(item)
    return _with_distinct_ids(list(by_key.values()))


def moodle_key(path: str) -> str | None:
    """The same for all that one student handed in for one assignment."""
    for part in unicodedata.normalize("NFC", path).split("/"):
        if found := _MOODLE.match(part):
            return f"{found['name']}_{found['number']}"
    return None


def _path_of(item: Document | Rejected) -> str:
    """A record's origin also has its line."""
    return re.sub(r":\d+$", "", item.origin)


class _Owners:
    def __init__(self, paths: Sequence[str], inputs: Sequence[str]) -> None:
        files = set(paths)
        self._class_folders = {*inputs, *(folder for name in inputs for folder in _folders_above(name))}
        self._under: dict[str, list[str]] = defaultdict(list)
        for path in files:
            for folder in _folders_above(path):
                self._under[folder].append(path)
        for name in inputs:  # an archive often wraps the class in a folder or two
            if held := self._under.get(name):
                self._class_folders |= set.intersection(*(set(_folders_above(path)) for path in held))
        stems = {_SECOND_COPY.sub("", _stem(path)) for path in files}
        self._parts = Counter((side, part) for stem in stems for side, part in enumerate(_ends(stem)) if part)

    def of(self, item: Document | Rejected) -> _Owner:
        path = _path_of(item)
        for place in (*_folders_above(path), path):
            if found := _MOODLE.match(posixpath.basename(place)):
                folder = posixpath.dirname(place)
                return _Owner(f"{folder}/{moodle_key(found[0])}", place, found["name"])
        for folder in _folders_above(path):
            if self._is_students(folder):
                return _Owner(folder, folder, re.sub(r"(?i)\.zip$", "", posixpath.basename(folder)))
        if path != item.origin:  # one record of many
            document = item if isinstance(item, Document) else Document("")
            id = document.id or item.origin
            return _Owner(item.origin, id, document.title or id)
        name = self._classroom_name(path) or _stem(path)
        # Classroom numbers a namesake's file, so it is another student's.
        second = _SECOND_COPY.search(_stem(path))
        return _Owner(f"{posixpath.dirname(path)}/{name}/{second[0] if second else ''}", path, name)

    def _is_students(self, folder: str) -> bool:
        held = self._under[folder]
        if folder in self._class_folders or len(held) > MOST_FILES or any(map(moodle_key, held)):
            return False
        return len(set(filter(None, map(self._classroom_name, held)))) < 2

    def _classroom_name(self, path: str) -> str | None:
        """Of "Name - Assignment" or "File - Name", the end that reads as a name and that fewer files have."""
        ends = [(self._parts[side, part], side, part) for side, part in enumerate(_ends(_stem(path)))]
        likely = [end for end in ends if _is_name(end[2])]
        if not likely:
            return None
        count, side, name = min(likely)
        # In "Triết Học - 07" or "Triết Học - An", what looks like a name is the assignment.
        is_beside_a_title = any(word.islower() for word in ends[1 - side][2].split())
        is_rare = count <= MOST_FILES and (is_beside_a_title or 4 * count <= self._parts.total())
        return name if count == 1 or is_rare else None


def _folders_above(path: str) -> list[str]:
    """The outermost first."""
    parts = path.split("/")
    return [".", *("/".join(parts[:count]) or "/" for count in range(1, len(parts)))]


def _stem(path: str) -> str:
    return _EXTENSION.sub("", posixpath.basename(path), count=1) or path


def _ends(stem: str) -> tuple[str, str]:
    parts = _SECOND_COPY.sub("", stem).split(_SEPARATOR)
    return (parts[0].strip(), parts[-1].strip()) if len(parts) > 1 else ("", "")


def _is_name(text: str) -> bool:
    """Capitalised words, with perhaps a student's number among them."""
    words = re.sub(r"\w*\d{5,}\w*", "", unicodedata.normalize("NFC", text).replace("_", " ")).split()
    if _KIND_OF_WORK.search(" ".join(words)):
        return False
    return 2 <= len(words) <= 6 and all(word[0].isupper() and not re.search(r"\d", word) for word in words)


def _with_distinct_ids(submissions: list[Submission]) -> list[Submission]:
    """Two records may have one id, and neither may stand for the other."""
    seen: Counter[str] = Counter()
    for submission in submissions:
        seen[submission.id] += 1
        if seen[submission.id] > 1:
            submission.id += f" ({seen[submission.id]})"
    return submissions
