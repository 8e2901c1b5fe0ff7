"""Inner loops, compiled by Numba on first use. They may not allocate, or use a negative index."""

from collections.abc import Callable, Sequence
from functools import cached_property, update_wrapper
from types import FunctionType
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, get_type_hints

import numba

from .arguments import Shape, loader
from .compiling import cached, inlined, machine_code

_P = ParamSpec("_P")
_R = TypeVar("_R")
_F = TypeVar("_F", bound=Callable[..., Any])


def helper(function: _F) -> _F:
    """Let kernels call `function`, at no cost for the call. From Python it stays the plain function."""
    compiled = inlined(function)
    vars(function).update(_compiled=compiled, _numba_type_=numba.typeof(compiled))
    return function


class CompiledKernel(NamedTuple):
    """A kernel that finds its arguments in memory. It takes the address of a list of slots, and a tuple of numbers."""

    call: Callable[[int, tuple[float, ...]], int]
    address: int
    needs: list[Any]  # the annotation that each slot is for


class Kernel(Generic[_P, _R]):
    """A compiled function. Call it directly, or let `World.call` find its arguments from their annotations."""

    def __init__(self, function: Callable[_P, _R]) -> None:
        update_wrapper(self, function)
        self.runner: CompiledKernel | None = None
        self._function = function
        self._entry: Callable[..., _R] | None = None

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

    def entry(self, examples: Sequence[object]) -> Callable[..., _R]:
        """The machine code for arguments like `examples`. It checks no types."""
        entry = self._entry or machine_code(self._dispatcher, examples)[0]
        self._entry = entry
        return entry

    def prepare(self, values: tuple[object, ...], shape: Shape, needs: list[Any]) -> CompiledKernel:
        """Compile its `runner`, for first arguments that always have the types of `values`."""
        kind = numba.typeof(values)
        pattern = _run if get_type_hints(self._function)["return"] in (int, bool) else _run_silently
        names = {"__name__": __name__, "_body": helper(self._function), "_load": loader(kind, shape)}
        dispatcher = cached(FunctionType(pattern.__code__, names), self._function, kind, shape)
        numbers = tuple(number() for number in self.parameters[len(values) :])
        self.runner = CompiledKernel(*machine_code(dispatcher, (0, numbers)), needs)
        return self.runner

    @cached_property
    def _dispatcher(self) -> Any:
        return cached(self._function, self._function)


def kernel(function: Callable[_P, _R]) -> Kernel[_P, _R]:
    """Compile `function` on first use."""
    return Kernel(function)


# The patterns for a runner. Each kernel gets a copy of one, with its own two globals.
_body: Any = None
_load: Any = None


def _run(slots: int, numbers: tuple[float, ...]) -> int:
    return int(_body(*(_load(slots) + numbers)))


def _run_silently(slots: int, numbers: tuple[float, ...]) -> int:
    _body(*(_load(slots) + numbers))
    return 0
