"""A file's owner, and what any path may say of one: a group, an attempt, a second copy."""

import posixpath
import re
from dataclasses import dataclass

from indexer.document import Document, Rejected
from indexer.readers.records.fields import fold

Download = dict[str, list[Document | Rejected]]
"""What was read at each path. An empty folder's path ends in a slash."""

_EXTENSION = re.compile(r"(\.[a-z][a-z0-9]{1,4})?(\.(gz|xz|bz2|zst))?$", re.IGNORECASE)
SECOND_COPY = re.compile(r" ?\(\d+\)$")
NUMBERED = re.compile(r"(?P<word>\D*?)[\s_#.-]*(?P<number>\d{1,2})\.?(?P<after>\D*)")
SEAT = re.compile(r"(sv|hs|hv|sinhvien|hocvien|student)\d+")
GROUP = re.compile(r"(?i)(nh[oó]m|t[oổ]|group|team|группа)(?![^\W\d_])")
_PART = re.compile(r"chuong|chapter|phan|part|phuluc|appendix|cau|question|bai|baitap|tuan|week")


@dataclass(frozen=True)
class Owner:
    """Whose a file is. Files join if their owners have one key."""

    key: str
    id: str
    name: str
    number: str | None = None
    account: str | None = None
    """What a learning system calls the student. A roster may have it too, but it is no student number."""
    members: tuple[str, ...] = ()
    attempt: tuple[str, tuple[int, ...]] | None = None
    """Of what it is an attempt, and which."""
    is_certain: bool = False
    in_doubt: bool = False
    """Whether another bears the same name or number, and was kept apart all the same."""


def attempt_of(path: str, folder: str) -> tuple[str, tuple[int, ...]] | None:
    """Which attempt a file of a student's folder belongs to. Numbered chapters are parts of one attempt."""
    for below in folders_above(path):
        if below.startswith(f"{folder}/") and (found := NUMBERED.fullmatch(label_of(below))):
            word = fold(found["word"])
            if not (_PART.fullmatch(word) or SEAT.fullmatch(f"{word}0") or GROUP.match(found["word"])):
                deeper = attempt_of(path, below)  # "Tiểu luận 1/Version 2"
                return deeper or (f"{posixpath.dirname(below)}/{word}", (int(found["number"]),))
    return None


def folders_above(path: str) -> list[str]:
    """The outermost first."""
    parts = path.split("/")
    return [".", *("/".join(parts[:count]) or "/" for count in range(1, len(parts)))]


def label_of(folder: str) -> str:
    return re.sub(r"(?i)\.zip$", "", posixpath.basename(folder))


def stem_of(path: str) -> str:
    name = posixpath.basename(path)
    return _EXTENSION.sub("", name, count=1) or name


def title_of(path: str) -> str:
    """The same for files of one folder that differ only in their extension, or in a copy's number."""
    return f"{posixpath.dirname(path)}/{SECOND_COPY.sub('', stem_of(path)).lower()}"


def team_of(name: str) -> str | None:
    """What tells a group from the others, if the name is a group's: "1" of "Nhóm 01"."""
    found = GROUP.match(name)
    return fold(name[found.end() :]).lstrip("0") if found else None
