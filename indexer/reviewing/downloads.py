"""Whose each file is in the downloads of learning systems: Moodle, Teams, Blackboard and Canvas."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from indexer import readers
from indexer.document import Document, Rejected
from indexer.reviewing import people
from indexer.reviewing.owners import GROUP, Download, Owner, attempt_of


class _Found(NamedTuple):
    """A path that a layout's pattern fits."""

    path: str
    place: str
    """The path as far as the file or folder that names its owner."""
    folder: str
    fields: re.Match[str]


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
        student: teams[name] for name in alike if is_teamwork or GROUP.search(name) for student in teams[name]
    }


def _teams(found: Sequence[_Found], download: Download) -> Iterator[tuple[str, Owner]]:
    """What is under "Working files" was never handed in, though its owner is in the class."""
    if all(one.fields["working"] for one in found):
        return
    for one in sorted(found, key=lambda one: bool(one.fields["working"])):
        if one.fields["working"]:
            download[one.path].clear()
        name = one.fields["name"]
        yield (
            one.path,
            Owner(f"{one.folder}/{name}", one.place, name, attempt=attempt_of(one.path, one.place)),
        )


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


def downloaded(download: Download) -> tuple[dict[str, Owner], set[str]]:
    """The owners that a system names, by path; and all of its paths, those that are nobody's work too."""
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
    return owners, taken
