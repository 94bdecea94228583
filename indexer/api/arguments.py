"""Checking the option objects that programs pass, so that a wrong one is named before work begins."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

from indexer.errors import InputError
from indexer.pipeline.observer import Observer

Options = TypeVar("Options")


def given(options: Options | None, kind: type[Options]) -> Options:
    """The options, or the defaults where none were given."""
    if options and not isinstance(options, kind):
        raise InputError(f"Give {kind.__name__}(...) or None here, not {type(options).__name__}.")
    defaults: Callable[[], Options] = kind
    return options or _defaults(defaults)


@cache
def _defaults(kind: Callable[[], Options]) -> Options:
    """Options are frozen, and checking them takes a fiftieth of a query."""
    return kind()


def observer_of(observer: Observer | None, default: type[Observer] = Observer) -> Observer:
    """Any object with an Observer's methods will do."""
    if observer and (isinstance(observer, type) or not hasattr(observer, "advance")):
        raise InputError(f"Give `observer` an Observer() or None, not {type(observer).__name__}.")
    return observer or default()
