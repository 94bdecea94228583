"""Whose each file is where no learning system says so: guessed from the names of folders and files."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from indexer.document import Document
from indexer.readers.records.fields import fold
from indexer.reviewing import people
from indexer.reviewing.owners import (
    GROUP,
    NUMBERED,
    SEAT,
    SECOND_COPY,
    Download,
    Owner,
    attempt_of,
    folders_above,
    label_of,
    stem_of,
)

MOST_FILES, MOST_FILES_UNDER_NAME = 5, 20
"""A folder with more files is a part of the class. One that is named for a student may hold more."""
_CUSTOM = 3  # so many students' names or numbers show how a class names its files

# A class, or those of it who handed in late or by another way.
_CLASS = re.compile(
    r"(?i)(l[oớ]p|class|section|ca|k(h[oóa]+)? ?(?=\d)|late|(qua )?(e?mail|zalo)"
    r"|(b[aà]i[ _]?)?(n[oộ]p[ _]?(mu[oộ]n|tr[eễ]|b[uù]|sau|qua)|(n[oộ]p[ _]?)?b[oổ][ _]?sung))(?![^\W\d_])"
)
_ATTEMPT = re.compile(r"v|ver|version|phienban|attempt|(nop)?lan(nop|thu)?")


def with_guessed(
    known: Mapping[str, Owner],
    taken: set[str],
    download: Download,
    inputs: Sequence[str],
    enrolled: Collection[str],
) -> dict[str, Owner]:
    """The `known` owners with their numbers, and one for each path that no system has `taken`.

    `inputs` are the paths that the files were read from, and `enrolled` the roster's plain numbers.
    """
    folders = _Folders(download, taken, inputs)
    owners = {path: folders.numbered(owner) for path, owner in known.items()}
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
        labels = {
            one.id: stem_of(path) if one.id == path else label_of(one.id) for path, one in sharing.items()
        }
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
    return people.rest_of(SECOND_COPY.sub("", label), people.name_in(label) or name)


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
            for folder in folders_above(path):
                self._under[folder].append(path)
        self._inputs = set(inputs)
        self._above = {folder for name in inputs for folder in folders_above(name)}
        self._wrappers: set[str] = set()
        for name in inputs:  # an archive often wraps the class in a folder or two
            if held := self._under.get(name):
                self._wrappers |= set.intersection(*(set(folders_above(path)) for path in held))
        labels = {stem_of(path) for path in download} | {label_of(folder) for folder in self._under}
        self._numbers = _student_numbers({SECOND_COPY.sub("", label) for label in labels})
        self._foreign = _foreign_names([stem_of(path) for path in download if path not in taken])
        self._is_students = cache(self._is_students_folder)

    def numbered(self, owner: Owner) -> Owner:
        """Some schools put the student's number in the name that their system shows."""
        return owner if owner.members else replace(owner, number=owner.number or self._number(owner.name))

    def owner_of(self, path: str) -> Owner | None:
        for folder in folders_above(path):
            if self._is_students(folder):
                label = label_of(folder)
                owner = Owner(folder, folder, label, attempt=attempt_of(path, folder))
                inside = {self._number(stem_of(held)) for held in self._under[folder]} - {None}
                number = self._number(label) or (inside.pop() if len(inside) == 1 else None)
                return replace(owner, key=people.plain_number(number), number=number) if number else owner
        if path.endswith("/"):
            return None
        folder, stem = posixpath.dirname(path), stem_of(path)
        name, number = self._name(stem), self._number(stem)
        second = found[0] if (found := SECOND_COPY.search(stem)) else ""  # so Classroom marks a namesake's
        if number:
            return Owner(people.plain_number(number), path, name or stem, number)
        if name or SEAT.fullmatch(fold(stem)):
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
        seat = SEAT.fullmatch(fold(label))
        return self._number(label) or fold(self._name(label) or "") or (seat[0] if seat else None)

    def _is_students_folder(self, folder: str) -> bool:
        held, label = self._under[folder], label_of(folder)
        if folder in self._above or not self._taken.isdisjoint(held) or _CLASS.match(label):
            return False
        attempts = {path: attempt_of(path, folder) for path in held}
        is_named = bool(self._person(label)) or people.may_be_foreign_name(label)
        if folder in self._wrappers:  # it may bear the lecturer's name, or that of a class of one
            is_one_of_many = folder in self._inputs and len(self._inputs) > 1
            if not (self._person(label) and (is_one_of_many or len(held) == 1 or all(attempts.values()))):
                return False
        below = {
            label_of(one) for path in held for one in folders_above(path) if one.startswith(f"{folder}/")
        }
        inside = below | {stem_of(path) for path in held if not path.endswith("/")}
        others = {person for one in inside if not self._is_of(label, one) and (person := self._person(one))}
        files = max(Counter(attempts.values()).values())
        if is_named:
            most = MOST_FILES_UNDER_NAME if self._person(label) else MOST_FILES
            return len(others) < 2 and (files <= most or self._is_among_students(folder))
        if len(others) > 1 or _name_several(inside) or any(map(GROUP.match, below)) or files > MOST_FILES:
            return False
        if any(attempts.values()) and not self._has_attempts(folder):
            return False
        # Files that are called neither a kind of work nor a part of one may be called by their owners' names.
        unknown = {one for one in inside - below if not people.is_work(one)}
        return not ((others and len(inside) > 1) or (GROUP.match(label) and len(unknown) > 1))

    def _is_among_students(self, folder: str) -> bool:
        """Whether students' small folders stand beside it. A large one then holds a project, not a class."""
        parent = posixpath.dirname(folder)
        beside = [one for one in self._under if posixpath.dirname(one) == parent and one != "."]
        small = (label_of(one) for one in beside if len(self._under[one]) <= MOST_FILES)
        named = sum(bool(self._person(one)) or people.may_be_foreign_name(one) for one in small)
        return named >= max(2, len(beside) / 4)

    def _is_of(self, folder: str, label: str) -> bool:
        name = self._name(label)
        return self._person(label) == self._person(folder) or bool(name and fold(name) in fold(folder))

    def _has_attempts(self, folder: str) -> bool:
        """Under a name that may be anything, numbered folders are attempts only if others have them."""
        words = {attempt[0] for path in self._under[folder] if (attempt := attempt_of(path, folder))}
        beside = {
            path
            for path in self._under[posixpath.dirname(folder) or "."]
            if not path.startswith(f"{folder}/")
            and (found := NUMBERED.fullmatch(label_of(posixpath.dirname(path))))
            if any(word.endswith(f"/{fold(found['word'])}") for word in words)
        }
        labels = {word.rpartition("/")[2] for word in words}
        return all(map(_ATTEMPT.fullmatch, labels)) or (bool(beside) and all(labels))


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


def _ends(stem: str) -> tuple[str, str]:
    parts = SECOND_COPY.sub("", stem).split(" - ")
    return (parts[0].strip(), parts[-1].strip()) if len(parts) > 1 else ("", "")
