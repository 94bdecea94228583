"""Compiling a loop with numba, keeping the result in the user's cache, and loading it.

Starting numba takes 0.6 s and 130 MB in every process, even with its own cache. So it is imported only to
compile, and what it made is loaded by llvmlite alone, in a tenth of that time.
"""

import ctypes
import hashlib
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from indexer.drafts import drafted

Kinds = tuple[Any, ...]
"""For each argument: an array's dtype, a number's type, or a named tuple's class with the kinds in it."""

_LAYOUT = 3  # raise it when this file would make other code of the same loop
_C_TYPES: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool, None: None}
# Without numba's runtime the code refers to nothing of numba's, and so runs in a process that lacks it.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_IN_EVERY_PROCESS = ("llvm.", "memcpy", "memmove", "memset", "sqrt", "log")
_DATA = object.__basicsize__ // ctypes.sizeof(ctypes.c_void_p)
_SHAPE = _DATA + 2
"""Which words of an array object point at its items and at its length, by numpy's C API."""
_DIGEST = hashlib.sha256().digest_size

_log = logging.getLogger(__name__)
_lock = threading.RLock()
if sys.platform != "win32":  # a child that is forked while another thread compiles would wait for ever
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)
_registered: set[FunctionType] = set()


class Native(NamedTuple):
    """One C function, by two ways of calling it."""

    with_gil: Callable[..., Any]
    without_gil: Callable[..., Any]


class MachineCode:
    """One loop's, for each set of kinds that it is called with."""

    def __init__(self, loop: Any) -> None:
        self._loop, self._result = loop, loop.__annotations__["return"]
        self._loaded: dict[Kinds, Native | None] = {}

    def load(self, kinds: Kinds) -> Native | None:
        """None if the cache has none."""
        try:
            return self._loaded[kinds]
        except KeyError:
            with _lock:
                if kinds not in self._loaded:  # another thread may have linked it meanwhile
                    self._loaded[kinds] = self._from_cache(kinds)
                return self._loaded[kinds]

    def make(self, kinds: Kinds) -> Native:
        with _lock:
            # Another thread or worker may have made it meanwhile.
            if not (native := self._loaded.get(kinds) or self._from_cache(kinds)):
                path = self._path(kinds)
                with _numba() as numba:
                    code = _compile(numba, self._loop, kinds, self._result, path.stem)
                _save(code, path)
                native = self._linked(code, path.stem, kinds)
            self._loaded[kinds] = native
            return native

    def _from_cache(self, kinds: Kinds) -> Native | None:
        if not (cache_folder() / "loops").is_dir():
            return None  # before llvmlite is imported
        path = self._path(kinds)
        try:
            saved = path.read_bytes()
        except OSError:
            return None
        code = saved[_DIGEST:]
        return (
            self._linked(code, path.stem, kinds) if hashlib.sha256(code).digest() == saved[:_DIGEST] else None
        )

    def _path(self, kinds: Kinds) -> Path:
        """Its name stands for all that the code depends on, so no stale code is ever loaded."""
        source = [_described(one) if isinstance(one, FunctionType) else one for one in _reached(self._loop)]
        facts = (
            _LAYOUT,
            sys.implementation.cache_tag,
            _DATA,
            _processor(),
            self._result,
            _named(kinds),
            source,
        )
        digest = hashlib.sha256(repr(facts).encode()).hexdigest()[:24]
        return cache_folder() / "loops" / f"{self._loop.__name__}_{digest}.o"

    def _linked(self, code: bytes, name: str, kinds: Kinds) -> Native:
        engine = _engine()
        engine.add_object_file(_llvm().ObjectFileRef.from_data(code))
        engine.finalize_object()
        parameters = [ctypes.py_object if _is_array(kind) else _C_TYPES[kind] for kind in _leaves(kinds)]
        address, result = engine.get_function_address(name), _C_TYPES[self._result]
        return Native(*(kind(result, *parameters)(address) for kind in (ctypes.PYFUNCTYPE, ctypes.CFUNCTYPE)))


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path("~/.cache").expanduser()) / "trunglap"


def _save(code: bytes, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with drafted(path, durable=False) as draft:
            draft.write_bytes(hashlib.sha256(code).digest() + code)
    except OSError:
        _warn_once(path.parent)


@cache
def _warn_once(folder: Path) -> None:
    _log.warning(
        "%s cannot be written, so each long job spends some seconds compiling. "
        "Set XDG_CACHE_HOME to a folder that can.",
        folder,
    )


@contextmanager
def _numba() -> Iterator[Any]:
    """Without the switches that a user may have set to debug other code, with which no loop compiles."""
    numba: Any = import_module("numba")
    arrays: Any = import_module("numba.np.arrayobj")
    switches = dict.fromkeys(("DISABLE_JIT", "BOUNDSCHECK", "DEBUGINFO_DEFAULT"), False)
    with (
        _setting(numba.config, OPT=type(numba.config.OPT)(3), **switches),
        _setting(arrays, fix_integer_index=partial(_from_the_start, arrays.fix_integer_index)),
    ):
        yield numba


@contextmanager
def _setting(module: ModuleType, **values: Any) -> Iterator[None]:
    before = {name: getattr(module, name) for name in values}
    vars(module).update(values)
    try:
        yield
    finally:
        vars(module).update(before)


def _from_the_start(usual: Any, context: Any, builder: Any, kind: Any, index: Any, size: Any) -> Any:
    """Testing each index for a minus sign takes a quarter of a loop's time, and numba has no switch for it.

    Code that uses numba's runtime is not ours, and is left alone.
    """
    if context.enable_nrt:
        return usual(context, builder, kind, index, size)
    return context.cast(builder, index, kind, import_module("numba").intp)


def _compile(numba: Any, loop: FunctionType, kinds: Kinds, result: Any, name: str) -> bytes:
    """An object file with a C function of that name. It takes each array as the object itself."""
    for function in {one for one in _reached(loop) if isinstance(one, FunctionType)} - _registered:
        numba.extending.register_jitable(forceinline=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
        _registered.add(function)
    names: dict[str, Any] = {"loop": loop, "carray": numba.carray, "intp": np.intp}
    parameters: list[Any] = []

    def argument(kind: Any) -> str:
        at = len(parameters)
        if isinstance(kind, tuple):
            names[kind[0].__name__] = kind[0]
            return f"{kind[0].__name__}({', '.join(map(argument, kind[1]))})"
        if not _is_array(kind):
            parameters.append(numba.from_dtype(np.dtype(kind)))
            return f"p{at}"
        parameters.append(numba.types.CPointer(numba.types.voidptr))
        names[f"item{at}"] = kind.type
        return f"carray(p{at}[{_DATA}], carray(p{at}[{_SHAPE}], 1, intp)[0], item{at})"

    call = f"loop({', '.join(map(argument, kinds))})"
    entry = eval(f"lambda {', '.join(f'p{at}' for at in range(len(parameters)))}: {call}", names)
    returned = numba.from_dtype(np.dtype(result)) if result else numba.void
    made = numba.cfunc(returned(*parameters))(entry)
    return _object_file(made.inspect_llvm(), made.native_name, name)


def _object_file(assembly: str, entry: str, name: str) -> bytes:
    """With the entry alone, under `name`."""
    llvm, machine = _llvm(), _machine()
    module = llvm.parse_assembly(assembly)
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name == entry:
            symbol.name = name
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    outside = [one.name for one in (*module.functions, *module.global_variables) if one.is_declaration]
    if missing := [one for one in outside if not one.startswith(_IN_EVERY_PROCESS)]:
        raise TypeError(f"{name} may raise or call what a compiled loop cannot: {', '.join(missing)}")
    code: bytes = machine.emit_object(module)
    return code


def _reached(loop: FunctionType) -> Iterator[Any]:
    """The loop, the functions that it calls, and the constants and named tuples that they use."""
    functions = [loop]
    for function in functions:
        yield function
        names, scopes = function.__code__.co_names, [function.__globals__]
        modules = (one for name in names if isinstance(one := scopes[0].get(name), ModuleType))
        scopes += [vars(one) for one in modules if one.__name__.startswith("indexer.")]
        for value in (scope[name] for name in names for scope in scopes if name in scope):
            if isinstance(value, FunctionType) and value not in functions:
                functions.append(value)
            elif not isinstance(value, FunctionType | ModuleType):
                yield getattr(value, "_fields", value)


def _described(function: FunctionType) -> Any:
    code = function.__code__
    assert not any(isinstance(one, CodeType) for one in code.co_consts), "a loop has no inner functions"
    return code.co_code, code.co_names, code.co_varnames, code.co_consts, function.__defaults__


def _named(kinds: Kinds) -> Any:
    return [(one[0]._fields, _named(one[1])) if isinstance(one, tuple) else one for one in kinds]


def _leaves(kinds: Kinds) -> Iterator[Any]:
    for kind in kinds:
        yield from _leaves(kind[1]) if isinstance(kind, tuple) else [kind]


def _is_array(kind: Any) -> bool:
    return isinstance(kind, np.dtype)


@cache
def _llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


@cache
def _processor() -> tuple[str, str, str]:
    llvm = _llvm()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _machine() -> Any:
    triple, name, features = _processor()
    return _llvm().Target.from_triple(triple).create_target_machine(name, features, opt=3, jit=True)


@cache
def _engine() -> Any:
    llvm = _llvm()
    llvm.check_jit_execution()
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
