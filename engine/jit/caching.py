"""Keeping kernels' machine code on disk, in one file for each kernel and the types of its arguments.

This takes the place of Numba's own cache, which misses a change to a callee in another file, needs a source file, and
imports the whole compiler, and SciPy with it, before it loads anything.
"""

import hashlib
import logging
import pickle
import secrets
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import llvmlite
import numba
import numpy as np
from numba.core import config
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from .fingerprint import fingerprint

_SETTINGS = ("BOUNDSCHECK", "OPT", "DEBUGINFO_DEFAULT")  # those of Numba's that change a kernel's code


class KernelCache(NullCache):
    """Numba calls `load_overload` before it compiles and `save_overload` after, and holds its lock throughout."""

    saved: ClassVar[int] = 0
    """How many kernels this process has compiled and written."""

    def __init__(self, function: Any, details: object) -> None:
        self._function, self._details = function, details

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        config.reload_config()  # as Numba would before compiling, in case a NUMBA_ variable has been set since
        function, settings = self._function, [repr(vars(config)[name]) for name in _SETTINGS]
        processor = target_context.codegen().magic_tuple()
        digest = fingerprint(function, sig, self._details, _compiler_version(), processor, settings)
        # This names the file, and keeps machine code from different runs from sharing a symbol.
        function.__qualname__ = f"{function.__name__.strip('<>')}_{digest}"
        try:
            content = self._path().read_bytes()
            if b"NRT_" in content:  # it calls a user's own compiled function, which needs Numba's runtime to allocate
                target_context.refresh()
            result = CompileResult._rebuild(target_context, *pickle.loads(content))
        except Exception:  # a file that is missing, or damaged in any way, is made anew
            _warn_once("Compiling for this machine. Each part is compiled once, when first used.")
            return None
        # A named tuple from a plug-in is a new class each time that the plug-in is loaded.
        return result._replace(signature=result.signature.replace(args=tuple(sig)))

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # it holds addresses of this process
            return
        path = self._path()
        scratch = path.with_name(f".{secrets.token_hex(8)}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            scratch.write_bytes(dumps(cres._reduce()))
            scratch.replace(path)
            KernelCache.saved += 1
        except OSError as error:
            with suppress(OSError):
                scratch.unlink()
            if not path.exists():  # else another process is reading the same code
                _warn_once(f"{path.parent}: cannot be written: {error.strerror}; so every start will compile")

    def _path(self) -> Path:
        return user_cache_path("crenel") / "kernels" / self._function.__qualname__


@cache
def _compiler_version() -> str:
    """A digest of the libraries' versions, and of the source that has a say in every kernel."""
    names = "arguments", "references", "linking", "compiling", "caching"
    sources = [Path(__file__).with_name(f"{name}.py").read_bytes() for name in names]
    versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__
    return hashlib.sha256(repr((versions, sources)).encode()).hexdigest()


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("crenel").warning(message)
