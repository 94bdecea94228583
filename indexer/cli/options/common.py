"""The options that several commands share, and groups of options that a command takes as one parameter."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal

from typer import Argument, Option

_INPUTS = Argument(metavar="INPUT", help="Files, folders, URLs, or - for stdin.", show_default=False)
Inputs = Annotated[list[str], _INPUTS]
OptionalInputs = Annotated[list[str] | None, _INPUTS]
FormatName = Literal["table", "jsonl", "csv"]
Format = Annotated[FormatName, Option("--format", help="How results are printed.")]
Workers = Annotated[int | None, Option(metavar="N", help="Processes to use.  [default: one for each core]")]
MinCoverage = Annotated[
    float | None,
    Option(metavar="SHARE", help="Also group a story that was edited again, if this much of both is shared."),
]
Timezone = Annotated[
    str | None,
    Option(metavar="ZONE", help="Of the dates that name none, such as +07:00 or Asia/Ho_Chi_Minh."),
]


def listed(values: list[str] | None) -> list[str]:
    """An option may be repeated, or list its values with commas."""
    return [part.strip() for value in values or () for part in value.split(",") if part.strip()]


class OptionGroup:
    """Subclasses declare options as annotated attributes with defaults."""

    def __init__(self, values: dict[str, Any]) -> None:
        vars(self).update({name: values[name] for name in inspect.get_annotations(type(self))})

    @classmethod
    def parameters(cls) -> list[inspect.Parameter]:
        return [
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=getattr(cls, name), annotation=kind
            )
            for name, kind in inspect.get_annotations(cls).items()
        ]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer should see it: its own parameters, then the options of each of its groups."""
    declared = inspect.signature(command).parameters
    groups = {
        name: one.annotation
        for name, one in declared.items()
        if isinstance(one.annotation, type) and issubclass(one.annotation, OptionGroup)
    }
    own = [one for name, one in declared.items() if name not in groups]
    parameters = own + [one for group in groups.values() for one in group.parameters()]

    def flat(**values: Any) -> None:
        command(**{name: groups[name](values) if name in groups else values[name] for name in declared})

    flat.__name__, flat.__doc__ = command.__name__, command.__doc__
    flat.__annotations__ = {one.name: one.annotation for one in parameters}
    flat.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return flat
