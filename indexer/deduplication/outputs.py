"""Where the results of `dedupe` go. What cannot be written is refused before any work is done."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from indexer.deduplication.stages.write import Target, kind_of_shard
from indexer.errors import InputError
from indexer.readers import ReadOptions, Shard
from indexer.readers.files import files_in
from indexer.report.labels import Labels
from indexer.writers.output_files import STDOUT, check_outputs, identity_of, identity_of_stdin
from indexer.writers.parquet import check_alike
from indexer.writers.records import check_format, format_of

_COPIED = {"parquet": "Parquet", "warc": "WARC"}
_STRAYS = 3  # that are named


@dataclass(frozen=True)
class Outputs:
    kept: Path | None
    is_folder: bool
    """Whether `kept` gets a file for each shard."""
    groups: Path | None
    report: Path | None
    report_language: str
    mark: str | None = None

    def __post_init__(self) -> None:
        if self.mark is not None and not (isinstance(self.mark, str) and self.mark.strip()):
            raise InputError("--mark names a field to add. Give one such as duplicate_of.")

    def check(self, inputs: Sequence[str], work_dir: Path | None) -> None:
        files = [path for path in (None if self.is_folder else self.kept, self.groups) if path]
        # One that lies in the output folder may be written, though that folder is yet to be made.
        coming = self.kept.resolve() if self.kept and self.is_folder and not self.kept.exists() else None
        listed = [path for path in (*files, self.report) if path]
        check_outputs([path for path in listed if path.resolve().parent != coming], inputs)
        for path in files:
            if not (path == self.kept and format_of(path)):
                check_format(path)
        if self.report:
            Labels(self.report_language)
        if self.report == STDOUT:
            raise InputError("The summary goes to stdout already. Give --report the name of a file.")
        for flag, folder in {"-o": self.kept if self.is_folder else None, "--work-dir": work_dir}.items():
            if folder and folder.exists() and not folder.is_dir():
                raise InputError(f"{folder} is a file. Give {flag} a folder.")
            if folder and not os.access(next(filter(os.path.exists, _upwards(folder))), os.W_OK | os.X_OK):
                raise InputError(
                    f"Cannot write in {folder}. Check its path and permissions, or give {flag} another."
                )
            for name in inputs:
                if folder and os.path.isdir(name) and folder.resolve().is_relative_to(Path(name).resolve()):  # noqa: PTH112
                    raise InputError(
                        f"{folder} would be read as part of {name}. Give {flag} a folder outside it."
                    )

    def check_copied(self, shards: Sequence[Shard], options: ReadOptions, is_cut: bool) -> None:
        """One Parquet or WARC file is made of the inputs' own rows, so they must all be of its kind."""
        if not self.kept or self.is_folder or (kind := format_of(self.kept)) not in _COPIED:
            return
        name, suffix = _COPIED[kind], ".parquet" if kind == "parquet" else ".warc or .wet"
        if not shards or any(kind_of_shard(shard, options) != kind for shard in shards):
            raise InputError(
                f"Cannot write {self.kept} as {suffix} unless every input is a {name} file. "
                "Name it .jsonl, .json, .csv or .tsv."
            )
        if kind == "parquet":
            check_alike([Path(shard.location) for shard in shards], self.kept)
        elif is_cut or self.mark:
            raise InputError(
                f"--mark and --cut-repeated cannot change WARC records. Name {self.kept} .jsonl."
            )

    def targets(self, inputs: Sequence[str], shards: Sequence[Shard]) -> list[Target] | None:
        """Each shard's output, if there is one for each. Files keep their paths below the inputs' folder."""
        if not self.kept or not self.is_folder:
            return None
        named = [Path(os.path.abspath(name)) for name in inputs]  # noqa: PTH100 (a link keeps its own name)
        homes = [path if os.path.isdir(path) else path.parent for path in named if os.path.exists(path)]  # noqa: PTH110, PTH112
        home, folder = os.path.commonpath(homes) if homes else "", self.kept.resolve()
        targets = [
            folder / (os.path.relpath(shard.location, home) if shard.path else f"input-{number}")
            for number, shard in enumerate(shards, 1)
        ]
        others = (*(one.path for one in shards), self.groups, self.report)
        taken = {identity_of(path) for path in others if path}
        if any(shard.location == "-" for shard in shards):
            taken.add(identity_of_stdin())
        places = Counter(map(os.path.realpath, targets))
        for target in targets:
            if identity_of(target) in taken or places[os.path.realpath(target)] > 1:
                raise InputError(
                    f"{self.kept} is a folder in which {target.name} is also an input, or another output. "
                    "Give -o another folder."
                )
        taken.update(map(identity_of, targets))
        spares = (target.with_name(f"{target.name}.jsonl") for target in targets)
        return list(map(Target, targets, (None if identity_of(one) in taken else one for one in spares)))

    def warn_of_strays(self, folder: Path, written: Sequence[Path], work_dir: Path | None) -> None:
        """What an earlier run left would be taken for part of the clean corpus."""
        ours = {*written, *(path.resolve() for path in (self.groups, self.report) if path)}
        files = (path for path in files_in(folder.resolve()) if isinstance(path, Path) and path not in ours)
        work = work_dir.resolve() if work_dir else None
        if strays := list(islice((path.name for path in files if work not in path.parents), _STRAYS)):
            logging.getLogger(__name__).warning(
                "%s also holds files that this run did not write, such as %s; they may hold duplicates",
                *(folder, ", ".join(strays)),
            )


def _upwards(path: Path) -> list[Path]:
    return [path.absolute(), *path.absolute().parents]
