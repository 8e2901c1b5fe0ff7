"""`@kernel` and `@helper`: inner loops, compiled by Numba on first use. docs/kernels.md has the rules for them."""

import dis
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial, update_wrapper
from types import FunctionType
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar, get_type_hints

import numba

from .arguments import Shape, loader
from .compiling import INTERPRETED, kernel_dispatcher, machine_code
from .fingerprint import HELPER_MARK, is_built_in
from .interpreting import interpret

_P = ParamSpec("_P")
_R = TypeVar("_R")
_F = TypeVar("_F", bound=Callable[..., Any])


def helper(function: _F) -> _F:
    """Let kernels call `function`, at no cost for the call. From Python it stays the plain function."""
    setattr(function, HELPER_MARK, True)
    return function


class CompiledKernel(NamedTuple):
    """A kernel that finds its arguments in memory. It takes the address of a list of slots, and a tuple of numbers."""

    call: Callable[[int, tuple[float, ...]], int]
    address: int
    needs: list[Any]  # what each slot is for


class Kernel(Generic[_P, _R]):
    """A compiled function. Call it directly, or let `World.call` find its arguments from their annotations.

    It checks every index, unless its `__module__` is in the `crenel` package.
    """

    def __init__(self, function: Callable[_P, _R]) -> None:
        update_wrapper(self, function)
        self.compiled: CompiledKernel | None = None
        self.origin: Callable[..., Any] = function
        """The function that its author wrote."""
        self._function = function
        self._entry: Callable[..., _R] | None = None

    def __call__(self, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        return self._dispatcher(*args, **kwargs)

    def note_in(self, error: Exception) -> None:
        """Compiled code leaves no frames in a traceback, so an error is told which kernel it came from."""
        if vars(error).setdefault("kernel", self.origin) is self.origin:
            error.add_note(f"In the kernel {self.origin.__module__}.{self.origin.__name__}")

    def unchecked(self, *args: object) -> _R:
        """Call it without finding the types of its arguments, which must be the same each time."""
        return (self._entry or self.entry(args))(*args)

    @cached_property
    def parameters(self) -> list[Any]:
        """The annotation of each parameter."""
        return [hint for name, hint in get_type_hints(self._function).items() if name != "return"]

    @cached_property
    def returns_count(self) -> bool:
        return get_type_hints(self._function).get("return") in (int, bool)

    def entry(self, examples: Sequence[object]) -> Callable[..., _R]:
        """The machine code for arguments like `examples`. It checks no types."""
        entry = self._entry or (self._dispatcher if INTERPRETED else machine_code(self._dispatcher, examples)[0])
        self._entry = entry
        return entry

    def prepare(self, values: tuple[object, ...], shape: Shape, needs: list[Any]) -> CompiledKernel:
        """Make `compiled`, for first arguments that always have the types of `values`."""
        function, pattern = self._function, _run if self.returns_count else _run_silently
        kind = numba.typeof(values)
        load = loader(kind, shape, uses_references=is_built_in(function))  # a user's may do all that a tuple allows
        names = {"__name__": function.__module__, "_body": helper(function), "_load": load}
        dispatcher = kernel_dispatcher(FunctionType(pattern.__code__, names, function.__name__), kind, shape)
        numbers = tuple(number() for number in self.parameters[len(values) :])
        self.compiled = CompiledKernel(*machine_code(dispatcher, (0, numbers)), needs)
        return self.compiled

    @cached_property
    def _dispatcher(self) -> Any:
        return partial(interpret, self._function) if INTERPRETED else kernel_dispatcher(self._function)


def kernel(function: Callable[_P, _R]) -> Kernel[_P, _R]:
    """Compile `function` on first use."""
    return Kernel(function)


@cache
def with_helper_replaced(
    original: Kernel[..., Any], old: Callable[..., Any], new: Callable[..., Any]
) -> Kernel[..., Any]:
    """A kernel that calls `new` wherever `original` calls `old`, at any depth. With no such call, it is `original`."""

    def rewritten(function: Any) -> Any:
        loads = (step.argval for step in dis.get_instructions(function) if step.opname == "LOAD_GLOBAL")
        used = {name: function.__globals__.get(name) for name in loads}
        helpers = {name: one for name, one in used.items() if hasattr(one, HELPER_MARK)}
        replaced = {name: new if one is old else rewritten(one) for name, one in helpers.items()}
        if replaced == helpers:
            return function
        names = function.__globals__ | replaced
        return update_wrapper(
            FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__), function
        )

    function = rewritten(original._function)
    return original if function is original._function else Kernel(function)


# The patterns for a `CompiledKernel`. Each kernel gets a copy of one, with its own two globals.
_body: Any = None
_load: Any = None


def _run(slots: int, numbers: tuple[float, ...]) -> int:
    return int(_body(*(_load(slots) + numbers)))


def _run_silently(slots: int, numbers: tuple[float, ...]) -> int:
    _body(*(_load(slots) + numbers))
    return 0
