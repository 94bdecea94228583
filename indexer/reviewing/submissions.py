"""A class's files as submissions: one for each student or group, and one for whoever is missing."""

import io
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from indexer import readers
from indexer.document import Document, Rejected
from indexer.errors import InputError, Unreadable
from indexer.pipeline.batching import whole_upload
from indexer.readers import archives
from indexer.readers.files import HIDDEN, name_of
from indexer.readers.records.fields import fold
from indexer.reviewing import people
from indexer.reviewing.downloads import MOODLE, downloaded
from indexer.reviewing.owners import Download, Owner, team_of, title_of
from indexer.reviewing.plain_folders import with_guessed
from indexer.reviewing.roster import Student, read_roster

MOST_UPLOADED_FILES, MOST_UPLOADED_CHARACTERS = 5_000, 50_000_000

_RECORD = re.compile(r"(\[.*\])?:\d+(#\d+)*$")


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
    account: str | None = None
    """What that system calls the student."""


def read_class(
    names: Sequence[str | os.PathLike[str]],
    options: readers.ReadOptions,
    roster: str | os.PathLike[str] | None = None,
    leave_out: Callable[[Path], bool] = lambda path: False,
) -> list[Submission]:
    """The submissions in folders, archives and files. The roster may lie among them."""
    students, listed = None, None if roster is None else Path(roster).resolve()
    if roster is not None:
        try:
            students = read_roster(name_of(roster), io.BytesIO(Path(roster).read_bytes()))
        except OSError as error:
            raise InputError(
                f"Cannot read the roster {name_of(roster)}: {error.strerror}. Check the path."
            ) from None

    def is_work(name: str) -> bool:
        path = Path(name)
        return not (leave_out(path) or leave_out(path / "index.html") or path.resolve() == listed)

    shards = (shard for shard in readers.shards_of(names) if is_work(shard.location))
    items = [found.outcome for shard in shards for found in readers.read_shard(shard, options)]
    folders = filter(is_work, (folder for name in names for folder in _folders_at(name)))
    return submissions_in(items, [name_of(name) for name in names], folders, students)


def uploaded_class(
    name: str, content: bytes, options: readers.ReadOptions, roster: tuple[str, bytes] | None = None
) -> list[Submission]:
    """The submissions in an archive's bytes. Names are only labels: no path is opened."""
    students = read_roster(roster[0], io.BytesIO(roster[1])) if roster else None
    read = readers.read_upload(name, content, options)
    items = whole_upload(read, MOST_UPLOADED_FILES, MOST_UPLOADED_CHARACTERS, "review")
    return submissions_in(items, [name], _folders_in_archive(name, io.BytesIO(content)), students)


def submissions_in(
    items: Iterable[Document | Rejected],
    inputs: Sequence[str],
    folders: Iterable[str] = (),
    roster: Sequence[Student] | None = None,
) -> list[Submission]:
    """`inputs` are the paths that the items were read from, and `folders` those there, empty ones too."""
    download: Download = defaultdict(list)
    for item in items:
        download[_composed(_RECORD.sub("", item.origin))].append(item)
    folders = [_composed(folder) for folder in folders]
    filled = {path[:end] for path in (*download, *folders) for end, mark in enumerate(path) if mark == "/"}
    download |= {f"{folder}/": [] for folder in folders if folder not in filled and folder not in download}
    by_key: dict[str, list[tuple[Owner, list[Document | Rejected]]]] = defaultdict(list)
    enrolled = {people.plain_number(student.number) for student in roster or () if student.number}
    known, taken = downloaded(download)
    owners = with_guessed(known, taken, download, [_composed(name) for name in inputs], enrolled)
    for path, owner in owners.items():
        if owner.id == path and not owner.is_certain and _RECORD.search(download[path][0].origin):
            for item in download[path]:
                by_key[item.origin].append((_record_owner(item), [item]))
        else:
            by_key[owner.key].append((owner, download[path]))
    submissions = [_latest(owned) for owned in by_key.values()]
    _note_same_titles(submissions)
    if roster is not None:
        submissions += _missing(submissions, roster)
    return _told_apart(submissions)


def _composed(path: str) -> str:
    return unicodedata.normalize("NFC", path)


def _folders_at(name: str | os.PathLike[str]) -> Iterator[str]:
    """An archive is a folder too."""
    paths = [Path(name)]
    for folder, below, files in os.walk(name):
        below[:] = sorted(one for one in below if not HIDDEN.fullmatch(one))
        yield from (name_of(Path(folder, one)) for one in below)
        paths += (Path(folder, file) for file in files if not HIDDEN.fullmatch(file))
    for path in paths:
        if path.suffix.lower() == ".zip" and path.is_file():
            with suppress(OSError), path.open("rb") as stream:  # the reader has said what is wrong with it
                yield from _folders_in_archive(name_of(path), stream)


def _folders_in_archive(name: str, stream: IO[bytes]) -> Iterator[str]:
    with suppress(Unreadable):
        for *folders, file in archives.paths_in(stream):
            if not any(map(HIDDEN.fullmatch, folders)):
                is_archive = file.lower().endswith(".zip") and not HIDDEN.fullmatch(file)
                yield "/".join([name, *folders, *[file] * is_archive])
        yield name


def _record_owner(item: Document | Rejected) -> Owner:
    document = item if isinstance(item, Document) else Document("")
    id = document.id or item.origin
    return Owner(item.origin, id, document.title or id, account=document.id)


def _latest(owned: Sequence[tuple[Owner, list[Document | Rejected]]]) -> Submission:
    """One student's files, without those of the attempts that a later one replaced."""
    last = dict(sorted(owner.attempt for owner, items in owned if owner.attempt and items))
    kept = [one for one in owned if one[1] and (not one[0].attempt or one[0].attempt in last.items())]
    owner, items = (kept or owned)[0][0], [item for _, items in kept for item in items]
    notes = ["earlier_attempts"] * (len(kept) < sum(bool(items) for _, items in owned))
    notes += ["may_be_one_student"] * owner.in_doubt
    return Submission(
        owner.id,
        owner.name,
        [item for item in items if isinstance(item, Document)],
        [item for item in items if isinstance(item, Rejected)],
        owner.number,
        owner.members,
        notes if items else ["nothing_handed_in"],
        owner.is_certain,
        owner.account,
    )


def _note_same_titles(submissions: Sequence[Submission]) -> None:
    loose = [
        one
        for one in submissions
        if not one.account
        and "may_be_one_student" not in one.notes
        and any(_composed(file.origin) == one.id for file in one.files)
    ]
    titles = Counter(title_of(one.id) for one in loose)
    certain = {one.name for one in submissions if one.is_certain}
    for one in loose:
        if titles[title_of(one.id)] > 1 or one.name in certain:
            one.notes.append("may_be_one_student")


def _missing(submissions: Sequence[Submission], roster: Sequence[Student]) -> list[Submission]:
    """Gives the submissions their students' names and numbers, and returns one for each student left over."""
    present: set[int] = set()
    claims: dict[tuple[int, ...], list[Submission]] = defaultdict(list)
    for one in submissions:
        if (team := team_of(one.name)) is not None or one.members:
            members = [_students_called(name, roster) for name in one.members]
            listed = [place for place, student in enumerate(roster) if team and team == _team(student)]
            present.update(listed, *(places for places in members if len(places) == 1))
            one.members = one.members or tuple(roster[place].name for place in listed)
            claims[()] += [] if one.members else [one]
        elif numbered := _students_numbered(one, roster):
            present.update(numbered)
            _enrol(one, roster[numbered[0]])
        else:
            named = _students_called(one.name, roster)
            claims[tuple(place for place in named if not (one.number and roster[place].number))].append(one)
    unknown, missing = claims.pop((), []), []
    for places, claimants in claims.items():
        free = [place for place in places if place not in present]
        present.update(free)
        if len(free) == len(claimants) == 1:
            _enrol(claimants[0], roster[free[0]])
            continue
        name, notes = roster[places[0]].name, ["nothing_handed_in", "roster_unclear"]
        missing += [Submission(name, name, notes=list(notes)) for _ in free[len(claimants) :]]
        for one in claimants:
            one.notes.append("roster_unclear")
    numbers = {people.plain_number(student.number) for student in roster if student.number}
    for one in unknown:
        one.notes.append("not_on_roster")
        if people.plain_number(one.number or "") in numbers:  # it would make another's earlier work their own
            one.number = None
    for place, student in enumerate(roster):
        if place not in present:
            notes = ["nothing_handed_in", *["roster_unclear"] * bool(unknown)]
            missing.append(
                Submission(student.number or student.name, student.name, number=student.number, notes=notes)
            )
    return missing


def _team(student: Student) -> str:
    return team_of(student.team) or fold(student.team).lstrip("0")


def _enrol(submission: Submission, student: Student) -> None:
    submission.name, submission.number = student.name, student.number or submission.number


def _students_numbered(submission: Submission, roster: Sequence[Student]) -> list[int]:
    """The one student whose number or login it bears, unless it bears another's name beside that."""
    label = f"{submission.name}/{submission.number or ''}"
    if not submission.is_certain:
        label += "/" + submission.id.rpartition("/")[2]
    name, account = people.name_in(submission.name), fold(submission.account or "")
    is_moodles = re.search(MOODLE, submission.id)  # its id is its own number, which some student may have

    def bears(student: Student) -> bool:
        logins = {fold(one) for one in (*student.accounts, *[student.number or ""] * (not is_moodles)) if one}
        return bool(student.number and people.has_number(label, student.number)) or bool(
            {account, fold(submission.name)} & logins
        )

    found = [place for place, student in enumerate(roster) if bears(student)]
    if len(found) != 1:
        return []
    words = people.words_in(roster[found[0]].name)
    is_named = roster[found[0]].name != roster[found[0]].number
    return [] if name and is_named and not set(people.words_in(name)) <= set(words) else found


def _students_called(label: str, roster: Sequence[Student]) -> list[int]:
    """Systems put the given name first or last, and Canvas drops the spaces. Accents tell Hà from Hạ."""
    for plain in _letters, _plain_letters:
        wanted = {plain(one) for one in (label, people.name_in(label) or "", *label.split(" - "))} - {""}
        found = [
            place
            for place, student in enumerate(roster)
            if not wanted.isdisjoint(map(plain, _orders(student.name.split())))
        ]
        if found:
            return found
    return []


def _letters(name: str) -> str:
    return re.sub(r"[\W\d_]", "", name.lower())


def _plain_letters(name: str) -> str:
    return fold(_letters(name))


def _orders(words: list[str]) -> list[str]:
    orders = [words[first:] + words[:first] for first in range(len(words))]
    return [" ".join(order) for order in (*orders, words[::-1], words[-1:] + words[1:-1] + words[:1])]


def _told_apart(submissions: list[Submission]) -> list[Submission]:
    """Namesakes get their numbers, as all do in blind marking. Neither of two records with one id is lost."""
    names = Counter(one.name for one in submissions)
    ids: Counter[str] = Counter()
    for one in submissions:
        ids[one.id] += 1
        if ids[one.id] > 1:
            one.id += f" ({ids[one.id]})"
        mark = one.number or (one.account if one.is_certain else None)
        if names[one.name] > 1 or one.name == "Participant":
            one.name += f" ({mark})" if mark else ""
    return submissions
