"""Hot loops as plain Python functions, which run as machine code once that is worth making."""

import math
import time
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from indexer.compiling.machine_code import Kinds, MachineCode

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result", int, float, bool, None)

# Compiling takes a second or so for each loop, once on a machine. A job that is shorter does without.
_LONG_CALL = 100_000  # items
_LONG_JOB = 1.0  # seconds
_WORTH_THE_GIL = 10_000  # items: a shorter call would wait longer to get it back than it runs

_uncompiled_seconds = 0.0


def compiled(loop: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Runs a loop as machine code, and a long call without the GIL. A short job may run its source.

    The loop takes numbers, flat arrays and named tuples of those, and the first argument's length says how
    much work a call is. It may call plain functions of this package. It cannot make arrays, so its caller
    gives it those that it fills, and as machine code it checks no index, nor counts one from the end.
    """
    code = MachineCode(loop)

    @wraps(loop)
    def run(*arguments: Any) -> Any:
        words: list[Any] = []
        kinds = _flattened(arguments, words)
        items = len(words[0])
        if native := code.load(kinds) or (_is_worth_compiling(items) and code.make(kinds)):
            return (native.without_gil if items > _WORTH_THE_GIL else native.with_gil)(*words)
        return _run_uncompiled(loop, arguments)

    return run  # type: ignore[return-value]


def _is_worth_compiling(items: int) -> bool:
    """Once it has been for one loop, it is for all."""
    global _uncompiled_seconds
    if items > _LONG_CALL:
        _uncompiled_seconds = math.inf
    return _uncompiled_seconds > _LONG_JOB


def _flattened(arguments: Iterable[Any], words: list[Any]) -> Kinds:
    """Adds each number and each array to `words`. Returns their kinds."""
    kinds: list[Any] = []
    for one in arguments:
        if (kind := type(one)) is np.ndarray:
            if not one.flags.c_contiguous:
                raise ValueError("A compiled loop takes only arrays whose items lie side by side.")
            words.append(one)
            kinds.append(one.dtype)
        elif isinstance(one, tuple):
            kinds.append((kind, _flattened(one, words)))
        else:
            words.append(one)
            kinds.append(kind)
    return tuple(kinds)


def _run_uncompiled(loop: Callable[..., Any], arguments: Iterable[Any]) -> Any:
    global _uncompiled_seconds
    began = time.perf_counter()
    result = loop(*map(_as_view, arguments))
    _uncompiled_seconds += time.perf_counter() - began
    return result


def _as_view(argument: Any) -> Any:
    """A memoryview's items are Python's own numbers, which it works with far faster than with numpy's."""
    if isinstance(argument, tuple):
        return type(argument)(*map(_as_view, argument))
    return argument.data if isinstance(argument, np.ndarray) else argument
