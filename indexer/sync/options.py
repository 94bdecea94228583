"""What users can change about a sync."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from indexer.deduplication.options import check_min_coverage
from indexer.errors import InputError
from indexer.readers.options import ReadOptions


@dataclass(frozen=True, kw_only=True)
class SyncOptions:
    """What is read from the user's index, and what is done with it."""

    updated_field: str | None = None
    """A date or number that grows with each edit. With it, a run looks only at recent documents."""
    overlap: float = 3600.0
    """How many seconds an edit may become visible after a later one, and still be found."""
    filter: Mapping[str, Any] | None = None
    """A query that picks the documents."""
    metadata_fields: Sequence[str] | None = None
    """The fields or dotted paths to keep beside the text. None keeps all."""
    reading: ReadOptions = field(default_factory=ReadOptions)
    prune: bool = False
    min_coverage: float | None = None
    write_field: str | None = None
    dry_run: bool = False
    force: bool = False
    """Go on where a sync would stop to protect documents or values that may not be its own."""

    def __post_init__(self) -> None:
        check_min_coverage(self.min_coverage)
        if not isinstance(self.overlap, int | float) or not 0 <= self.overlap < 1e10:
            raise InputError("Give --overlap a number of seconds, 0 or more.")
        if isinstance(self.metadata_fields, str):
            raise InputError("`metadata_fields` is a list of names. Put the one name in a list.")
        if self.updated_field is not None and not self.updated_field.strip():
            raise InputError("--updated-field is empty. Give it the name of a field.")
        # An update of `a.b` would replace `a` whole where that is a list.
        if self.write_field is not None and not _is_plain_name(self.write_field):
            raise InputError(
                "Give --write-field a top-level field: letters, digits, '_' and '-', the first a letter."
            )


def _is_plain_name(name: str) -> bool:
    return name[:1].isalpha() and name.replace("_", "").replace("-", "").isalnum()
