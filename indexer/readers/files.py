"""Folders walked, and pipes made seekable."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from indexer.document import Rejected
from indexer.readers import limits

# Dot files, Office's lock files, and what Windows, macOS and Spark leave in folders.
HIDDEN = re.compile(
    r"\..*|~\$.*|thumbs\.db|desktop\.ini|__macosx|_success|(_common)?_metadata", re.IGNORECASE | re.DOTALL
)


def name_of(path: str | os.PathLike[str]) -> str:
    """The normalised path, with any bytes that are not UTF-8 escaped."""
    return os.fsencode(Path(os.path.normpath(path)).as_posix()).decode("utf-8", "backslashreplace")


def files_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path | Rejected]:
    try:
        if (real := folder.resolve()) in above:  # a link that leads back up
            return
        paths = sorted(path for path in folder.iterdir() if not HIDDEN.fullmatch(path.name))
        for path in paths:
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
