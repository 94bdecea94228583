"""Whose each file is, in the downloads of learning systems and in plain folders."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from indexer import readers
from indexer.document import Document, Rejected
from indexer.readers.records.fields import fold
from indexer.reviewing import people

MOST_FILES, MOST_FILES_UNDER_NAME = 5, 20
"""A folder with more files is a part of the class. One that is named for a student may hold more."""
_CUSTOM = 3  # so many students' names or numbers show how a class names its files

Items = list[Document | Rejected]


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


class _Found(NamedTuple):
    """A path that a layout's pattern fits."""

    path: str
    place: str
    """The path as far as the file or folder that names its owner."""
    folder: str
    fields: re.Match[str]


Download = dict[str, Items]
"""What was read at each path. An empty folder's path ends in a slash."""

_EXTENSION = re.compile(r"(\.[a-z][a-z0-9]{1,4})?(\.(gz|xz|bz2|zst))?$", re.IGNORECASE)
_SECOND_COPY = re.compile(r" ?\(\d+\)$")
_NUMBERED = re.compile(r"(?P<word>\D*?)[\s_#.-]*(?P<number>\d{1,2})\.?(?P<after>\D*)")
_SEAT = re.compile(r"(sv|hs|hv|sinhvien|hocvien|student)\d+")
_GROUP = re.compile(r"(?i)(nh[oó]m|t[oổ]|group|team|группа)(?![^\W\d_])")
# A class, or those of it who handed in late or by another way.
_CLASS = re.compile(
    r"(?i)(l[oớ]p|class|section|ca|k(h[oóa]+)? ?(?=\d)|late|(qua )?(e?mail|zalo)"
    r"|(b[aà]i[ _]?)?(n[oộ]p[ _]?(mu[oộ]n|tr[eễ]|b[uù]|sau|qua)|(n[oộ]p[ _]?)?b[oổ][ _]?sung))(?![^\W\d_])"
)
_ATTEMPT = re.compile(r"v|ver|version|phienban|attempt|(nop)?lan(nop|thu)?")
_PART = re.compile(r"chuong|chapter|phan|part|phuluc|appendix|cau|question|bai|baitap|tuan|week")


def _moodle(found: Sequence[_Found], download: Download) -> Iterator[tuple[str, Owner]]:
    """Up to version 4.0 each member of a team gets a copy of its files, under `Team-Member`."""
    work: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for one in found:
        texts = (item.text if isinstance(item, Document) else "" for item in download[one.path])
        file = one.path.partition("assignsubmission_")[2]
        work[one.fields["name"], one.fields["account"]].append((file, "".join(texts)))
    teams = _moodle_teams(work)
    for one in found:
        student = name, account = one.fields["name"], one.fields["account"]
        if members := teams.get(student):
            team = members[0][0].rpartition("-")[0]
            names = tuple(member.removeprefix(f"{team}-") for member, _ in members)
            if student == members[0]:
                yield one.path, Owner(f"{one.folder}/{team}", one.place, team, members=names)
            else:
                download[one.path].clear()
        else:
            key = f"{name}_{account}" if account else f"{one.folder}/{name}"  # an id holds across downloads
            yield one.path, Owner(key, one.place, name, account=account)


def _moodle_teams(
    work: Mapping[tuple[str, str], list[tuple[str, str]]],
) -> dict[tuple[str, str], list[tuple[str, str]]]:
    """Each member's team. A class's code may stand before a hyphen too, but then the files differ."""
    teams: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for student in sorted(work, key=lambda student: student[0].count("-")):
        team = student[0].rpartition("-")[0]
        shorter = (name for name, (first, *_) in teams.items() if name and work[first] == work[student])
        teams[next((name for name in shorter if team.startswith(f"{name}-")), team)].append(student)
    alike = [name for name, team in teams.items() if name and all(work[one] == work[team[0]] for one in team)]
    is_teamwork = len(alike) == len(teams) > 1 and 2 * sum(len(teams[name]) > 1 for name in alike) >= len(
        alike
    )
    return {
        student: teams[name]
        for name in alike
        if is_teamwork or _GROUP.search(name)
        for student in teams[name]
    }


def _teams(found: Sequence[_Found], download: Download) -> Iterator[tuple[str, Owner]]:
    """What is under "Working files" was never handed in, though its owner is in the class."""
    if all(one.fields["working"] for one in found):
        return
    for one in sorted(found, key=lambda one: bool(one.fields["working"])):
        if one.fields["working"]:
            download[one.path].clear()
        name = one.fields["name"]
        yield one.path, Owner(f"{one.folder}/{name}", one.place, name, attempt=_attempt(one.path, one.place))


def _blackboard(found: Sequence[_Found], download: Download) -> Iterator[tuple[str, Owner]]:
    """Each attempt has a receipt, with the student's name and any text that they typed in."""
    named: dict[str, tuple[str, str]] = {}
    for one in found:
        if one.fields["receipt"] and isinstance(receipt := next(iter(download[one.path]), None), Document):
            heading = re.match(r"\s*[^:\n]{1,20}: *(.+?)(?: \(([^()\n]+)\))? *\n", receipt.text)
            if heading and one.fields["key"].endswith(heading[2] or heading[1]):
                named[one.fields["key"]] = heading[1], heading[2] or heading[1]
                download[one.path][:] = _typed_in(receipt)
    for one in found:
        key = one.fields["key"]
        if key in named or one.fields["word"] == "attempt":
            name, login = named.get(key) or (key.rpartition("_")[2],) * 2
            attempt = "", tuple(map(int, one.fields["time"].split("-")))
            number = login if people.numbers_in(login) else None
            yield one.path, Owner(key, one.place, name, number, login, attempt=attempt)


def _typed_in(receipt: Document) -> Iterator[Document | Rejected]:
    """The first of a receipt's three sections, unless one short sentence there says it is empty."""
    headings = list(re.finditer(r"\n\s*\n[^\n:]{1,40}:[ \r]*(?=\n|$)", receipt.text))
    if len(headings) >= 3:
        text = receipt.text[headings[0].end() : headings[-2].start()].strip()
        if len(text.split()) > 20:
            yield from readers.from_records(
                [(receipt.origin, receipt.id, {"text": text})], readers.ReadOptions()
            )


def _canvas(found: Sequence[_Found], download: Download) -> Iterator[tuple[str, Owner]]:
    """`bai_1_2200101_An.docx` fits the pattern too. In a real download each user's id has its own name."""
    users = {(one.fields["name"], one.fields["account"]) for one in found}
    names, accounts = ({user[side] or user[1] for user in users} for side in (0, 1))
    if len(accounts) < len(users) or 2 * len(names) <= len(users) or any(map(people.is_work, names)):
        return
    if len(users) == 1 and len(found) > 1:
        return
    for one in found:
        name, account = one.fields["name"], one.fields["account"]
        if one.fields["link"]:
            download[one.path][:] = [Rejected(one.path, "a link was handed in; save what it leads to")]
        yield one.path, Owner(f"{name}_{account}", one.place, name or account, account=account)


class _Layout(NamedTuple):
    pattern: str
    """Matches from the start of a name in a path."""
    owners: Callable[[Sequence[_Found], Download], Iterator[tuple[str, Owner]]]
    """Gives the owners of the paths in one folder, and takes out of the download what is nobody's work."""


MOODLE = r"(?P<name>[^/]+?)(?:_(?P<account>\d+))?_+assignsubmission_"
_LAYOUTS = (
    # Lê An_12_assignsubmission_file_/bai.docx, or that prefix on the file
    _Layout(MOODLE, _moodle),
    # Submitted files/Lê An/Tiểu luận/Version 2/bai.docx
    _Layout(r"(?i:submitted files|(?P<working>working files))/(?P<name>[^/]+)(?=/)", _teams),
    # Tiểu luận_sv240017_attempt_2026-03-10-09-10-44_bai.docx, and the same up to the time with .txt
    _Layout(
        r"(?P<key>[^/]+_[^/]+)_(?P<word>[^\d_/]+)_(?P<time>\d{4}(-\d\d){5})(?:(?P<receipt>\.txt$)|_)",
        _blackboard,
    ),
    # lean_LATE_4102_880011_bai.docx, lean_4102_text.html, anon_x7Kq2_880011_bai.docx
    _Layout(
        r"(?:(?P<name>(?!anon_)[^\sA-Z_/]+)_)?(?:(?:LATE|late)_)?(?P<account>(?(name)\d+|anon_[^\W_]{5}))_"
        r"(?:\d+_|text\.html$|(?P<link>link\.html$))",
        _canvas,
    ),
)


def upload_key(path: str) -> str | None:
    """What a learning system calls an upload, which is the same wherever its download is kept."""
    if found := re.search(MOODLE, path):
        return f"{found['name']}_{found['account']}"
    places = (re.search(rf"(?<![^/])(?:{layout.pattern})", path) for layout in _LAYOUTS)
    return next((path[found.start() :] for found in places if found), None)


def owners_in(download: Download, inputs: Sequence[str], enrolled: Collection[str] = ()) -> dict[str, Owner]:
    """The owner of each path that has one.

    `inputs` are the paths that the files were read from, and `enrolled` the roster's plain numbers.
    """
    owners: dict[str, Owner] = {}
    taken: set[str] = set()
    for layout in _LAYOUTS:
        by_folder: dict[str, list[_Found]] = defaultdict(list)
        pattern = re.compile(rf"(?<![^/])(?:{layout.pattern})[^/]*")
        for path in download:
            if path not in taken and (fields := pattern.search(path)):
                folder = path[: fields.start()]
                by_folder[folder].append(_Found(path, path[: fields.end()], folder, fields))
        for found in by_folder.values():
            if claimed := {
                path: replace(owner, is_certain=True) for path, owner in layout.owners(found, download)
            }:
                owners |= claimed
                taken.update(one.path for one in found if one.path in claimed or not download[one.path])
    folders = _Folders(download, taken, inputs)
    owners = {path: folders.numbered(owner) for path, owner in owners.items()}
    guessed = {path: owner for path in download if path not in taken and (owner := folders.owner_of(path))}
    return owners | guessed | dict(_kept_apart(guessed, download, enrolled))


def _kept_apart(
    owners: Mapping[str, Owner], download: Download, enrolled: Collection[str]
) -> Iterator[tuple[str, Owner]]:
    """New owners where a shared key may be a course's code or an essay's subject.

    Names that differ in more than the kind of work join only where the class is named by such keys,
    and the difference can be nobody's given name.
    """
    by_key: dict[str, dict[str, Owner]] = defaultdict(dict)
    for path, owner in owners.items():
        by_key[owner.key][path] = owner
    customs = Counter(
        {owner.key: _shape(owner) for owner in owners.values() if owner.key != owner.id}.values()
    )
    for key, sharing in by_key.items():
        first, *others = sharing.values()
        if key in enrolled or all(one.id == first.id for one in others):
            continue
        labels = {one.id: _stem(path) if one.id == path else _label(one.id) for path, one in sharing.items()}
        rests = {one.id: _rest(labels[one.id], None if one.number else one.name) for one in sharing.values()}
        texts = (item.text for path in sharing for item in download[path] if isinstance(item, Document))
        is_subject = not first.number and people.is_subject(first.name, texts)
        is_custom = customs[_shape(first)] >= max(_CUSTOM, len(by_key) / 2)
        differing = {fold(rest): rest for rest in rests.values()}.values()
        if is_subject or (len(differing) > 1 and (not is_custom or _may_name_several(differing))):
            for path, one in sharing.items():
                apart = one.id if is_subject else f"{key}/{fold(rests[one.id])}"
                yield path, replace(one, key=apart, name=labels[one.id], number=None, in_doubt=True)


def _shape(owner: Owner) -> tuple[str, int]:
    """The same for one intake's student numbers, and for all names."""
    number = owner.number or ""
    return number[:2], len(number)


def _rest(label: str, name: str | None = None) -> str:
    return people.rest_of(_SECOND_COPY.sub("", label), people.name_in(label) or name)


def _may_name_several(rests: Collection[str]) -> bool:
    common = set.intersection(*(set(rest.split()) for rest in rests))
    own = (" ".join(word for word in rest.split() if word not in common) for rest in rests)
    return sum(map(people.may_be_given_name, own)) > 1


def _name_several(labels: Iterable[str]) -> bool:
    """Whether they have different given names beside a number, as "IT30010_Chi" and "IT30010_Dung" do."""
    rests = (_rest(label) for label in labels if people.numbers_in(label))
    return len({fold(rest) for rest in rests if people.is_given_name(rest)}) > 1


class _Folders:
    """A folder for each student, or files that are named for them, as Google Classroom's are."""

    def __init__(self, download: Download, taken: set[str], inputs: Sequence[str]) -> None:
        self._taken = taken
        self._under: dict[str, list[str]] = defaultdict(list)
        for path in download:
            for folder in _folders_above(path):
                self._under[folder].append(path)
        self._inputs = set(inputs)
        self._above = {folder for name in inputs for folder in _folders_above(name)}
        self._wrappers: set[str] = set()
        for name in inputs:  # an archive often wraps the class in a folder or two
            if held := self._under.get(name):
                self._wrappers |= set.intersection(*(set(_folders_above(path)) for path in held))
        labels = {_stem(path) for path in download} | {_label(folder) for folder in self._under}
        self._numbers = _student_numbers({_SECOND_COPY.sub("", label) for label in labels})
        self._foreign = _foreign_names([_stem(path) for path in download if path not in taken])
        self._is_students = cache(self._is_students_folder)

    def numbered(self, owner: Owner) -> Owner:
        """Some schools put the student's number in the name that their system shows."""
        return owner if owner.members else replace(owner, number=owner.number or self._number(owner.name))

    def owner_of(self, path: str) -> Owner | None:
        for folder in _folders_above(path):
            if self._is_students(folder):
                label = _label(folder)
                owner = Owner(folder, folder, label, attempt=_attempt(path, folder))
                inside = {self._number(_stem(held)) for held in self._under[folder]} - {None}
                number = self._number(label) or (inside.pop() if len(inside) == 1 else None)
                return replace(owner, key=people.plain_number(number), number=number) if number else owner
        if path.endswith("/"):
            return None
        folder, stem = posixpath.dirname(path), _stem(path)
        name, number = self._name(stem), self._number(stem)
        second = found[0] if (found := _SECOND_COPY.search(stem)) else ""  # so Classroom marks a namesake's
        if number:
            return Owner(people.plain_number(number), path, name or stem, number)
        if name or _SEAT.fullmatch(fold(stem)):
            return Owner(f"{folder}/{(name or stem).lower()}/{second}", path, name or stem)
        return Owner(path, path, stem)

    def _name(self, label: str) -> str | None:
        ends = _ends(label)
        return people.name_in(label) or next((end for end in ends if end in self._foreign), None)

    def _number(self, label: str) -> str | None:
        numbers = self._numbers.intersection(people.numbers_in(label))
        return numbers.pop() if len(numbers) == 1 else None

    def _person(self, label: str) -> str | None:
        """The same for two labels that name one student."""
        seat = _SEAT.fullmatch(fold(label))
        return self._number(label) or fold(self._name(label) or "") or (seat[0] if seat else None)

    def _is_students_folder(self, folder: str) -> bool:
        held, label = self._under[folder], _label(folder)
        if folder in self._above or not self._taken.isdisjoint(held) or _CLASS.match(label):
            return False
        attempts = {path: _attempt(path, folder) for path in held}
        is_named = bool(self._person(label)) or people.may_be_foreign_name(label)
        if folder in self._wrappers:  # it may bear the lecturer's name, or that of a class of one
            is_one_of_many = folder in self._inputs and len(self._inputs) > 1
            if not (self._person(label) and (is_one_of_many or len(held) == 1 or all(attempts.values()))):
                return False
        below = {_label(one) for path in held for one in _folders_above(path) if one.startswith(f"{folder}/")}
        inside = below | {_stem(path) for path in held if not path.endswith("/")}
        others = {person for one in inside if not self._is_of(label, one) and (person := self._person(one))}
        files = max(Counter(attempts.values()).values())
        if is_named:
            most = MOST_FILES_UNDER_NAME if self._person(label) else MOST_FILES
            return len(others) < 2 and (files <= most or self._is_among_students(folder))
        if len(others) > 1 or _name_several(inside) or any(map(_GROUP.match, below)) or files > MOST_FILES:
            return False
        if any(attempts.values()) and not self._has_attempts(folder):
            return False
        # Files that are called neither a kind of work nor a part of one may be called by their owners' names.
        unknown = {one for one in inside - below if not people.is_work(one)}
        return not ((others and len(inside) > 1) or (_GROUP.match(label) and len(unknown) > 1))

    def _is_among_students(self, folder: str) -> bool:
        """Whether students' small folders stand beside it. A large one then holds a project, not a class."""
        parent = posixpath.dirname(folder)
        beside = [one for one in self._under if posixpath.dirname(one) == parent and one != "."]
        small = (_label(one) for one in beside if len(self._under[one]) <= MOST_FILES)
        named = sum(bool(self._person(one)) or people.may_be_foreign_name(one) for one in small)
        return named >= max(2, len(beside) / 4)

    def _is_of(self, folder: str, label: str) -> bool:
        name = self._name(label)
        return self._person(label) == self._person(folder) or bool(name and fold(name) in fold(folder))

    def _has_attempts(self, folder: str) -> bool:
        """Under a name that may be anything, numbered folders are attempts only if others have them."""
        words = {attempt[0] for path in self._under[folder] if (attempt := _attempt(path, folder))}
        beside = {
            path
            for path in self._under[posixpath.dirname(folder) or "."]
            if not path.startswith(f"{folder}/")
            and (found := _NUMBERED.fullmatch(_label(posixpath.dirname(path))))
            if any(word.endswith(f"/{fold(found['word'])}") for word in words)
        }
        labels = {word.rpartition("/")[2] for word in words}
        return all(map(_ATTEMPT.fullmatch, labels)) or (bool(beside) and all(labels))


def _attempt(path: str, folder: str) -> tuple[str, tuple[int, ...]] | None:
    """Which attempt a file of a student's folder belongs to. Numbered chapters are parts of one attempt."""
    for below in _folders_above(path):
        if below.startswith(f"{folder}/") and (found := _NUMBERED.fullmatch(_label(below))):
            word = fold(found["word"])
            if not (_PART.fullmatch(word) or _SEAT.fullmatch(f"{word}0") or _GROUP.match(found["word"])):
                deeper = _attempt(path, below)  # "Tiểu luận 1/Version 2"
                return deeper or (f"{posixpath.dirname(below)}/{word}", (int(found["number"]),))
    return None


def _student_numbers(labels: Iterable[str]) -> set[str]:
    """A course's code has the same shape, but stands beside many names, or is the only one."""
    beside: dict[str, list[str]] = defaultdict(list)
    for label in labels:
        for number in people.numbers_in(label):
            beside[number].append(label)
    numbers = people.without_dates(beside)
    own = {
        number
        for number in numbers
        if len(beside[number]) <= MOST_FILES
        and len({fold(name) for label in beside[number] if (name := people.name_in(label))}) < 2
        and not _name_several(beside[number])
    }
    return own if len(own) > 1 else {number for number in own if len(beside[number]) == 1}


def _foreign_names(stems: Sequence[str]) -> set[str]:
    """Of "Name - Assignment" or "File - Name", the ends on the side where most files have their own."""
    for side in 0, 1:
        ends = Counter(_ends(stem)[side] for stem in stems)
        names = {
            end for end, count in ends.items() if count <= MOST_FILES and people.may_be_foreign_name(end)
        }
        if len(names) > 1 and 2 * len(names) >= len(stems):
            return names
    return set()


def _folders_above(path: str) -> list[str]:
    """The outermost first."""
    parts = path.split("/")
    return [".", *("/".join(parts[:count]) or "/" for count in range(1, len(parts)))]


def _label(folder: str) -> str:
    return re.sub(r"(?i)\.zip$", "", posixpath.basename(folder))


def _stem(path: str) -> str:
    name = posixpath.basename(path)
    return _EXTENSION.sub("", name, count=1) or name


def _ends(stem: str) -> tuple[str, str]:
    parts = _SECOND_COPY.sub("", stem).split(" - ")
    return (parts[0].strip(), parts[-1].strip()) if len(parts) > 1 else ("", "")


def title_of(path: str) -> str:
    """The same for files of one folder that differ only in their extension, or in a copy's number."""
    return f"{posixpath.dirname(path)}/{_SECOND_COPY.sub('', _stem(path)).lower()}"


def team_of(name: str) -> str | None:
    """What tells a group from the others, if the name is a group's: "1" of "Nhóm 01"."""
    found = _GROUP.match(name)
    return fold(name[found.end() :]).lstrip("0") if found else None
