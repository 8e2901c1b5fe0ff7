"""How Numba compiles kernels and helpers. docs/kernels.md says what each use of its internals saves.

Kernels never allocate, which lets Numba drop reference counting. Nor do they count an index from the end, which lets
it drop a test and an addition from every access to an array, and lets a bounds check catch -1.
"""

from collections.abc import Callable, Sequence
from functools import cache
from types import FunctionType
from typing import Any, ClassVar

import numba
from numba import types
from numba.core import config, ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.targetconfig import ConfigStack
from numba.core.typed_passes import InlineOverloads, IRLegalization, NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes
from numba.extending import typeof_impl

from .caching import KernelCache
from .fingerprint import HELPER_MARK, fingerprint, is_built_in
from .linking import HelperLibrary, KernelLibrary

INTERPRETED: bool = bool(vars(config)["DISABLE_JIT"])
"""With NUMBA_DISABLE_JIT=1, kernels run as plain Python, so that a debugger can step through them."""

# Numba's passes for closures, expressions of whole arrays and reference counts, which no built-in kernel has.
_UNNEEDED_PASSES = InlineClosureLikes, InlineOverloads, NopythonRewrites, IRLegalization
_alive: list[object] = []  # machine code is freed with its dispatcher


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndexes(FunctionPass):
    """Gives every index into an array an unsigned type, for which Numba does not count from the end."""

    _name = "crenel_unsigned_indexes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:  # pyright: ignore[reportIncompatibleMethodOverride]
        for use, signature in list(state.calltypes.items()):
            is_read = isinstance(use, ir.Expr) and use.op in ("getitem", "static_getitem")
            is_access = is_read or isinstance(use, ir.SetItem | ir.StaticSetItem)
            if is_access and signature and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[use]
                state.calltypes[use] = signature.replace(args=(array, _unsigned(index), *value))
        return True


def _unsigned(index: Any) -> Any:
    if hasattr(index, "types"):  # a tuple
        return types.BaseTuple.from_types(list(map(_unsigned, index.types)))
    return types.uintp if isinstance(index, types.Integer) else index


class _KernelCompiler(CompilerBase):
    library_class: ClassVar[Any] = KernelLibrary

    def define_pipelines(self) -> list[Any]:
        self.state.library = self.library_class(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndexes, NopythonRewrites)
        if is_built_in(self.state.func_id.func):
            passes.passes = [entry for entry in passes.passes if entry[0] not in _UNNEEDED_PASSES]
        passes.finalize()
        return [passes]


class _HelperCompiler(_KernelCompiler):
    library_class = HelperLibrary


_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": _HelperCompiler}
_typeof_other_function = typeof_impl.dispatch(FunctionType)


def kernel_dispatcher(function: Any, *details: object) -> Any:
    """Numba's callable for a kernel. It compiles for each set of argument types, and keeps the result on disk.

    `details` are whatever else its machine code depends on.
    """
    copy, is_checked = _copy(function), not is_built_in(function)
    dispatcher: Any = numba.njit(copy, boundscheck=is_checked, pipeline_class=_KernelCompiler, **_OPTIONS)
    dispatcher._cache = KernelCache(copy, details)
    _alive.append(dispatcher)
    return dispatcher


def machine_code(dispatcher: Any, examples: Sequence[object]) -> tuple[Callable[..., Any], int]:
    """For arguments like `examples`: a function that checks no types, and its address for compiled code."""
    kinds = tuple(map(numba.typeof, examples))
    entry = dispatcher.compile(kinds)
    compiled = dispatcher.overloads[kinds]
    return entry, compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


@typeof_impl.register(FunctionType)
def _typeof_function(function: Any, context: Any) -> Any:
    """Tell Numba how to call a helper. It checks its indexes if it is a user's, or if its caller does."""
    if not hasattr(function, HELPER_MARK):
        return _typeof_other_function(function, context)
    caller = ConfigStack.top_or_none()
    is_checked = bool(vars(config)["BOUNDSCHECK"] or (caller and caller.boundscheck)) or not is_built_in(function)
    return numba.typeof(_helper_dispatcher(function, fingerprint(function), is_checked))


@cache
def _helper_dispatcher(function: Any, digest: str, is_checked: bool) -> Any:
    """The digest keeps a new kernel from getting code that was compiled before a constant changed."""
    copy = _copy(function)
    copy.__qualname__ += f"_{digest}"
    return numba.njit(copy, boundscheck=is_checked, **_HELPER_OPTIONS)


def _copy(function: Any) -> FunctionType:
    """Numba names machine code after `__qualname__`, which is changed in the copy alone."""
    copy = FunctionType(
        function.__code__, function.__globals__, function.__name__, function.__defaults__, function.__closure__
    )
    copy.__module__, copy.__kwdefaults__ = function.__module__, function.__kwdefaults__
    return copy
