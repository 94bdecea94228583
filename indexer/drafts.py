"""Files that appear whole or not at all: each is written as a draft, which then takes its name."""

import hashlib
import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self


class Draft:
    """A file to write beside `final`. It is deleted when the block ends, unless it has been published.

    Its path is new each time, as two processes may write one file. A caller who holds a lock may fix it.
    """

    def __init__(self, final: Path, path: Path | None = None) -> None:
        self._final = final
        self.path = path or final.with_name(f".{_mark(final)}.{uuid.uuid4().hex[:12]}.partial")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.path.unlink(missing_ok=True)

    def make_durable(self) -> None:
        """Waits until it is on the disk, so that a power cut cannot leave its name on an empty file."""
        with self.path.open("r+b") as file:
            os.fsync(file.fileno())

    def publish(self) -> None:
        """Gives it the final name, with the permissions of any file that had that name."""
        with suppress(FileNotFoundError):
            self.path.chmod(self._final.stat().st_mode & 0o777)
        self.path.replace(self._final)


@contextmanager
def drafted(final: Path, path: Path | None = None, *, durable: bool = True) -> Iterator[Path]:
    """The path of a `Draft`, which is published if the block ends well."""
    with Draft(final, path) as draft:
        yield draft.path
        if durable:
            draft.make_durable()
        draft.publish()


def remove_drafts(finals: Iterable[Path]) -> None:
    """Deletes what killed runs had written of these files."""
    marked = {(final.parent, _mark(final)) for final in finals}
    for folder in {folder for folder, _ in marked}:
        for draft in folder.glob(".*.partial"):
            if (folder, draft.name.split(".")[1]) in marked:
                with suppress(OSError):
                    draft.unlink()


def _mark(final: Path) -> str:
    return hashlib.sha256(os.fsencode(final.name)).hexdigest()[:12]
