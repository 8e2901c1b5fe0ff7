"""Compiling inner loops with Numba, and keeping the result between runs.

Kernels never allocate. That lets Numba drop reference counting, which otherwise costs more than a short helper does.
"""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from enum import EnumMeta
from functools import cache, cached_property, partial, update_wrapper
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, get_type_hints

import numba
import numpy as np
from numba.core import config, event
from platformdirs import user_cache_path

from .arguments import Arguments, loader

_P = ParamSpec("_P")
_R = TypeVar("_R")
_F = TypeVar("_F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True}
_alive: list[object] = []  # machine code is freed with its dispatcher


def helper(function: _F) -> _F:
    """Let kernels call `function`, at no cost for the call. From Python it stays the plain function."""
    compiled = numba.njit(**_OPTIONS, **_INLINED)(function)
    vars(function).update(_compiled=compiled, _numba_type_=numba.typeof(compiled))
    return function


class Kernel(Generic[_P, _R]):
    """A compiled function. Call it directly, or let `World.call` find its arguments from their annotations."""

    def __init__(self, function: Callable[_P, _R]) -> None:
        update_wrapper(self, function)
        self._function = function
        self._entry: Callable[..., _R] | None = None
        self._runner: Any = None

    def __call__(self, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        self.entry(args)
        return self._dispatcher(*args, **kwargs)

    def unchecked(self, *args: object) -> _R:
        """Call it for a fraction of the cost. The arguments must have the very types that they had the first time."""
        return (self._entry or self.entry(args))(*args)

    @cached_property
    def parameters(self) -> list[Any]:
        """The annotation of each parameter."""
        return [hint for name, hint in get_type_hints(self._function).items() if name != "return"]

    @property
    def has_been_bound(self) -> bool:
        return self._runner is not None

    def entry(self, examples: Sequence[object]) -> Callable[..., _R]:
        """The machine code for arguments like `examples`. It checks no types."""
        entry = self._entry or _compile(self._dispatcher, examples)
        self._entry = entry
        return entry

    def bound(self, *values: object) -> Callable[[tuple[float, ...]], _R]:
        """The cheapest way to call it many times: fix its first arguments, which always have the same types.

        The result takes a tuple of the numbers that remain.
        """
        arguments = Arguments(values)
        if self._runner is None:
            kind = numba.typeof(values)
            numbers = tuple(number() for number in self.parameters[len(values) :])
            run = FunctionType(
                _run.__code__, {"__name__": __name__, "_body": helper(self._function), "_load": loader(kind)}
            )
            self._runner = _compile(self._cached(run, kind), (0, numbers))
        call = partial(self._runner, arguments.address)
        vars(call)["arguments"] = arguments
        return call

    @cached_property
    def _dispatcher(self) -> Any:
        return self._cached(self._function)

    def _cached(self, function: Any, *details: object) -> Any:
        # Numba's cache misses a change to a callee in another file, so name the folder after all that is compiled in.
        settings: Any = config
        recipe = repr((_OPTIONS, settings.BOUNDSCHECK, *details, *_ingredients(self._function, set())))
        name = f"{self._function.__name__}_{hashlib.sha256(recipe.encode()).hexdigest()[:20]}"
        function.__qualname__ = name  # or machine code from different runs could share a symbol
        usual, settings.CACHE_DIR = settings.CACHE_DIR, str(user_cache_path("crenel") / name)
        try:
            return numba.njit(function, cache=True, **_OPTIONS)
        finally:
            settings.CACHE_DIR = usual


def _run(address: int, numbers: tuple[float, ...]) -> Any:
    """The pattern for a bound kernel. Each gets a copy, with its own two globals."""
    return _body(*(_load(address) + numbers))  # noqa: F821 # pyright: ignore[reportUndefinedVariable]


def _compile(dispatcher: Any, examples: Sequence[object]) -> Any:
    with event.install_listener("numba:compile", _CompileNotice()):
        entry = dispatcher.compile(tuple(map(numba.typeof, examples)))
    _alive.append(dispatcher)
    return entry


def kernel(function: Callable[_P, _R]) -> Kernel[_P, _R]:
    """Compile `function` on first use."""
    return Kernel(function)


def _ingredients(function: Any, seen: set[object]) -> Iterator[object]:
    """The code of a function, with each helper and constant that it may reach."""
    seen.add(function)
    code = function.__code__
    yield code.co_code, code.co_consts, code.co_names
    for name in code.co_names:
        value = function.__globals__.get(name)
        if hasattr(value, "_compiled") and value not in seen:
            yield from _ingredients(value, seen)
        elif isinstance(value, EnumMeta):
            yield dict(value.__members__)
        elif isinstance(value, int | float | tuple | np.generic | np.ndarray):
            yield np.asarray(value).tolist()


class _CompileNotice(event.Listener):
    def on_start(self, event: event.Event) -> None:
        _announce()

    def on_end(self, event: event.Event) -> None:
        pass


@cache
def _announce() -> None:
    logging.getLogger("crenel").warning("Compiling for this machine. Each part is compiled once, when first used.")
