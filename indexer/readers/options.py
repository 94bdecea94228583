"""How inputs are read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from indexer.document import LANGUAGES
from indexer.errors import InputError


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """Overrides for what the readers otherwise work out by themselves."""

    text_field: str | Sequence[str] | None = None
    """Several fields are joined in this order, with a line break between them."""
    title_field: str | None = None
    id_field: str | None = None
    encoding: str | None = None
    language: str | None = None
    text_format: Literal["text", "html"] | None = None
    """What a record's text field holds."""

    def __post_init__(self) -> None:
        given = self.text_field
        if isinstance(given, list | tuple) and all(isinstance(name, str) for name in given):
            names = tuple(dict.fromkeys(filter(None, given)))
            object.__setattr__(self, "text_field", names if len(names) > 1 else next(iter(names), None))
        elif not isinstance(given, str | None):
            raise InputError(f"text_field is {given!r}. Give a field's name, or a list of names.")
        for option in "title_field", "id_field", "encoding":
            if not isinstance(value := getattr(self, option), str | None):
                raise InputError(f"{option} is {value!r}. Give one name, as a string.")
        for option, choices in {"language": LANGUAGES, "text_format": ("text", "html")}.items():
            if (value := getattr(self, option)) not in (None, *choices):
                raise InputError(f"{option} is {value!r}. Give one of {', '.join(choices)}, or None.")


def text_fields(options: ReadOptions) -> tuple[str, ...]:
    """The fields that the user named for the text, if any."""
    given = options.text_field or ()
    return (given,) if isinstance(given, str) else tuple(given)
