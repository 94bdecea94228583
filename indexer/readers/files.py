"""Folders walked, and pipes made seekable."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from unicodedata import normalize

from indexer.document import Rejected
from indexer.readers import limits

# Dot files, Office's lock files, and what Windows, macOS and Spark leave in folders.
HIDDEN = re.compile(
    r"\..*|~\$.*|thumbs\.db|desktop\.ini|__macosx|_success|(_common|_spark)?_metadata|_temporary|_delta_log",
    re.IGNORECASE | re.DOTALL,
)
_OF_DATASET = re.compile(r"\w+=[^.]*|part-(?:[mr]-)?\d+\b.*|\d{6}_\d+|_SUCCESS")
_HIDDEN_IN_DATASET = re.compile(r"_[^=]*|.*\._COPYING_")  # elsewhere `_bai.docx` is someone's work


def name_of(path: str | os.PathLike[str]) -> str:
    """The normalised path in NFC, as it is typed, with any bytes that are not UTF-8 escaped."""
    name = os.fsencode(Path(os.path.normpath(path)).as_posix()).decode("utf-8", "backslashreplace")
    if (typed := normalize("NFC", name)) != name:
        with suppress(OSError):
            return typed if Path(typed).samefile(path) else name  # on Linux they may be two files
    return typed


def as_on_disk(name: str) -> str:
    """The path in whichever Unicode form its parts have: names that came from macOS are in NFD."""
    if name.isascii() or os.path.lexists(name):
        return name
    path = Path()
    for part in Path(name).parts:
        forms = (path / normalize(form, part) for form in ("NFC", "NFD"))
        path = next(filter(os.path.lexists, (path / part, *forms)), path / part)
    return str(path) if os.path.lexists(path) else name


def files_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path | Rejected]:
    try:
        if (real := folder.resolve()) in above:  # a link that leads back up
            return
        paths = sorted(folder.iterdir())
        is_dataset = any(_OF_DATASET.fullmatch(path.name) for path in paths)
        for path in paths:
            if HIDDEN.fullmatch(path.name) or (is_dataset and _HIDDEN_IN_DATASET.fullmatch(path.name)):
                continue
            if path.is_dir():
                yield from files_in(path, above | {real})
            elif path.is_file():
                yield path
            else:
                yield Rejected(name_of(path), "a broken link, a pipe or a device, not a file; remove it")
    except OSError as error:
        yield Rejected(
            name_of(folder), f"the folder cannot be read ({error.strerror}); check its permissions"
        )


@contextmanager
def spooled(chunks: Iterable[bytes], limit: int) -> Iterator[IO[bytes]]:
    """A pipe's or a download's bytes as a seekable stream."""
    with tempfile.TemporaryFile() as copy:
        for chunk in chunks:
            copy.write(chunk)
            if copy.tell() > limit:
                raise limits.too_large("the input", limit)
        copy.seek(0)
        yield copy
