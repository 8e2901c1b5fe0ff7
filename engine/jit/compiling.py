"""How Numba compiles kernels, and where the result is kept between runs.

Kernels never allocate, which lets Numba drop reference counting. Nor do they count an index from the end, which lets
it drop a test and an addition from every access to an array. The two save more than any short helper costs.
"""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import EnumMeta
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import binding as llvm
from numba import types
from numba.core import config, event, ir
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonRewrites
from platformdirs import user_cache_path

INTERPRETED: bool = bool(vars(config)["DISABLE_JIT"])
"""With NUMBA_DISABLE_JIT=1, kernels run as plain Python, so that a debugger can step through them."""

_alive: list[object] = []  # machine code is freed with its dispatcher


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndexes(FunctionPass):
    _name = "crenel_unsigned_indexes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:  # pyright: ignore[reportIncompatibleMethodOverride]
        for use, signature in list(state.calltypes.items()):
            is_access = isinstance(use, ir.SetItem) or (isinstance(use, ir.Expr) and use.op == "getitem")
            if is_access and signature and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[use]
                state.calltypes[use] = signature.replace(args=(array, _unsigned(index), *value))
        return True


def _unsigned(index: Any) -> Any:
    if hasattr(index, "types"):  # a tuple
        return types.BaseTuple.from_types(list(map(_unsigned, index.types)))
    return types.uintp if isinstance(index, types.Integer) else index


class _Compiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndexes, NopythonRewrites)
        passes.finalize()
        return [passes]


class _Unassembled(JITCodeLibrary):
    """The code of a helper, which is only ever inlined. Numba would optimize and assemble each by itself as well."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        variables = [one.name for one in self._get_module_for_linking().global_variables if "NumbaEnv" in one.name]
        self._final_module = llvm.parse_assembly("".join(f'@"{name}" = common global i8* null\n' for name in variables))
        super()._finalize_final_module()


class _HelperCompiler(_Compiler):
    def define_pipelines(self) -> list[Any]:
        self.state.library = _Unassembled(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        return super().define_pipelines()


class _QuickCache(FunctionCache):
    """Numba's own first imports its whole compiler, and SciPy with it, which is a third of a command's start."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "pipeline_class": _Compiler,
}
_INLINED: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True, "pipeline_class": _HelperCompiler}


def inlined(function: Callable[..., Any]) -> Any:
    """A dispatcher for other compiled code to call."""
    return numba.njit(function, **_OPTIONS | _INLINED)


def cached(function: Any, source: Any, *details: object) -> Any:
    """A dispatcher for `function`, which runs the code of `source`, that keeps its machine code on disk.

    Numba's cache misses a change to a callee in another file, so the folder is named after all that is compiled in.
    """
    settings: Any = config
    recipe = repr((_own_source(), source.__module__, settings.BOUNDSCHECK, *details, *_ingredients(source, set())))
    name = f"{source.__name__}_{hashlib.sha256(recipe.encode()).hexdigest()[:20]}"
    function.__qualname__ = name  # or machine code from different runs could share a symbol
    usual, settings.CACHE_DIR = settings.CACHE_DIR, str(user_cache_path("crenel") / name)
    dispatcher: Any = numba.njit(function, **_OPTIONS)
    try:
        with suppress(RuntimeError):  # if Numba finds no folder that it can write to, it compiles each time
            dispatcher._cache = _QuickCache(function)
    finally:
        settings.CACHE_DIR = usual
    return dispatcher


def machine_code(dispatcher: Any, examples: Sequence[object]) -> tuple[Callable[..., Any], int]:
    """For arguments like `examples`: a function that checks no types, and its address for compiled code."""
    kinds = tuple(map(numba.typeof, examples))
    with event.install_listener("numba:compile", _CompileNotice()):
        entry = dispatcher.compile(kinds)
    _alive.append(dispatcher)
    compiled = dispatcher.overloads[kinds]
    return entry, compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


@cache
def _own_source() -> bytes:
    """A digest of the code that has a say in every kernel."""
    files = (Path(__file__).with_name(name) for name in ("arguments.py", "compiling.py", "kernels.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()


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
