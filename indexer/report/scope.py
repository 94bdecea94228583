"""What a check searched and how, for the head of its report."""

from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

_ALWAYS_SHOWN = ("min_passage",)


@dataclass(frozen=True, kw_only=True)
class Scope:
    index: str | None = None
    """Its name. The store's address is left out, since a report is sent on."""
    documents: int = 0
    classmates: int | None = None
    options: tuple[str, ...] = ()
    reader: Literal["lecturer", "student"] | None = None
    """Whom a class's report is for."""
    date: datetime = field(default_factory=datetime.now)


def as_flags(*options: Any) -> tuple[str, ...]:
    """The fields of these dataclasses that are not at their defaults, as the command line spells them."""
    return tuple(flag for one in options if one is not None for flag in _flags(one))


def _flags(options: Any) -> Iterator[str]:
    for one in fields(options):
        value, name = getattr(options, one.name), one.name.replace("_", "-")
        default = one.default if one.default_factory is MISSING else one.default_factory()
        if (value == default or not (value or default)) and one.name not in _ALWAYS_SHOWN:
            continue
        if isinstance(value, bool):
            yield f"--{name}" if value else f"--no-{name}"
        elif one.name == "ignore":
            yield f"--ignore ×{len(value)}"
        elif one.name == "translation_model":  # a path of this machine is not for a report's readers
            yield f"--{name} {Path(value).name}"
        elif isinstance(value, Mapping):
            yield from (f"--{name.removesuffix('s')} {key}={inner}" for key, inner in value.items())
        elif isinstance(value, list | tuple):
            yield from (f"--{name} {inner}" for inner in value)
        else:
            yield f"--{name} {value}"
