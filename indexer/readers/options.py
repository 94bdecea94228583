"""How inputs are read."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """Overrides for what the readers otherwise work out by themselves."""

    text_field: str | None = None
    title_field: str | None = None
    id_field: str | None = None
    encoding: str | None = None
    language: str | None = None
