"""A digest of all that Numba compiles into a function, by which its machine code is cached.

Numba freezes every global, closure variable and module attribute that a function reads. The digest follows each of
these to the end, and depends on no address, path or line number.
"""

import hashlib
import marshal
from collections.abc import Iterator
from enum import Enum, EnumMeta
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core.dispatcher import Dispatcher

HELPER_MARK = "_is_crenel_helper"
"""The attribute that `@helper` sets on a function."""

_LIBRARIES = ("numba", "numpy")  # their versions stand for their contents
_SEQUENCES = tuple, list
_NUMPY_VALUES = np.ndarray, np.generic
_PLAIN_VALUES = str, int, float, complex, bytes, range, slice, np.dtype


def fingerprint(function: Any, *details: object) -> str:
    """`details` may hold Numba's types, and any constants."""
    describer = _Describer()
    describer.function(function)
    describer.value(details)
    describer.module_attributes()
    return hashlib.sha256(repr(describer.parts).encode()).hexdigest()[:24]


def is_built_in(function: Any) -> bool:
    """Whether it was defined in the `crenel` package, and not in a plug-in or another program."""
    return _package(function.__module__) == "crenel"


def _package(module: str | None) -> str:
    return (module or "").partition(".")[0]


class _Describer:
    """Each method adds plain values to `parts`, whose `repr` describes its argument."""

    def __init__(self) -> None:
        self.parts: list[object] = []
        self._seen: dict[object, int] = {}  # functions and modules, numbered in the order in which they were met
        self._names: set[str] = set()  # every global or attribute name in the code so far

    def value(self, value: Any) -> None:
        add = self.parts.append
        add(type(value).__qualname__)
        if isinstance(value, _SEQUENCES):
            add((len(value), getattr(value, "_fields", None)))
            for item in value:
                self.value(item)
        elif isinstance(value, _NUMPY_VALUES):
            add((value.dtype, value.shape, value.tobytes()))
        elif isinstance(value, Enum):
            self.value((type(value), value.name))
        elif isinstance(value, _PLAIN_VALUES):
            add(value)
        elif isinstance(value, frozenset):
            add(sorted(map(repr, value)))
        elif isinstance(value, CodeType):
            self._names.update(value.co_names)
            # Version 2 of the format does not depend on which objects are shared.
            add(marshal.dumps(value.replace(co_filename="", co_firstlineno=1, co_linetable=b"", co_consts=()), 2))
            self.value(value.co_consts)
        elif isinstance(value, types.Type):
            self._numba_type(value)
        else:
            self._named(value)

    def function(self, function: Any) -> None:
        is_new = function not in self._seen
        self.parts.append(self._seen.setdefault(function, len(self._seen)))
        if is_new:
            code, defaults = function.__code__, (function.__defaults__, *(function.__kwdefaults__ or {}).items())
            closure = [cell.cell_contents for cell in function.__closure__ or ()]
            used = [(name, function.__globals__[name]) for name in _names_in(code) if name in function.__globals__]
            self.value((function.__module__, code, defaults, closure, used))

    def module_attributes(self) -> None:
        """A module can be handed from one function to another, so every name that any of them uses is looked up."""
        done: set[tuple[ModuleType, str]] = set()
        while waiting := [
            (module, name)
            for module in self._seen
            if isinstance(module, ModuleType)
            for name in sorted(self._names & vars(module).keys())
            if (module, name) not in done
        ]:
            done.update(waiting)
            self.value([(module, name, vars(module)[name]) for module, name in waiting])

    def _named(self, value: Any) -> None:
        """Modules, classes and functions. Numba can use no other object."""
        self.parts.append((getattr(value, "__module__", None), getattr(value, "__name__", None)))
        if isinstance(value, ModuleType) and _package(value.__name__) not in _LIBRARIES:
            self.parts.append(self._seen.setdefault(value, len(self._seen)))
        elif isinstance(value, EnumMeta):
            members: Any = value.__members__
            self.value([(name, member.value) for name, member in members.items()])
        elif isinstance(value, type):
            self.value((getattr(value, "_fields", None), *getattr(value, "_field_defaults", {}).items()))
        elif isinstance(value, Dispatcher):
            self.value((value.py_func, *value.targetoptions.items()))
        elif isinstance(value, FunctionType) and _package(value.__module__) not in _LIBRARIES:
            if hasattr(value, HELPER_MARK) or not is_built_in(value):  # a user's may be `register_jitable`
                self.function(value)

    def _numba_type(self, kind: Any) -> None:
        """The name of a type leaves out a named tuple's fields, and an enum's values."""
        if isinstance(kind, types.Dispatcher):
            self.value(kind.dispatcher)
        else:
            parts = getattr(kind, "types", str(kind))  # of a tuple
            self.value((getattr(kind, "instance_class", None), parts))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)
