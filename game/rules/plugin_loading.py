"""Loading Python plug-ins. One runs only when the user names it; no mod can load one."""

import hashlib
import importlib
import os
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ...engine.errors import InputError
from ..schedule import SCHEDULE
from ..systems.plugin import Plugin
from ..systems.registry import Registry


class Script(NamedTuple):
    """A plug-in as it was when it was named. A file runs from this copy; a module has to be installed."""

    name: str
    source: bytes


@dataclass(frozen=True)
class Plugins:
    """All that were named, together. It holds just their names and source, so another process can load them too."""

    scripts: tuple[Script, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(script.name for script in self.scripts)

    @cached_property
    def loaded(self) -> list[Plugin]:
        return list(map(_load, self.scripts))

    @cached_property
    def registry(self) -> Registry:
        return Registry(SCHEDULE, self.loaded)

    def check_playable(self) -> None:
        """Stubs refuse."""

    def blame(self, error: Exception) -> None:
        """If a plug-in's code led to an error, raise an `InputError` that gives its line."""
        files = {getattr(sys.modules.get(name), "__file__", name) for name in self.names}
        if frames := [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]:
            place = f"{frames[-1].filename}:{frames[-1].lineno}"
            raise InputError(
                f"{place}: the plug-in failed in {frames[-1].name}: {type(error).__name__}: {error}"
            ) from error
        if (kernel := vars(error).get("kernel")) and (code := kernel.__code__).co_filename in files:
            lines = re.findall(rf'{re.escape(Path(code.co_filename).name)}", line (\d+)', str(error))
            place = f"{code.co_filename}:{lines[0] if lines else code.co_firstlineno}"
            advice = "docs/kernels.md has the rules, and NUMBA_DISABLE_JIT=1 runs it as plain Python"
            raise InputError(f"{place}: the kernel {kernel.__name__} failed: {_cause(error)}; {advice}") from error

    def __reduce__(self) -> tuple[Any, ...]:
        return Plugins, (self.scripts,)


def name_plugins(names: Iterable[str | os.PathLike[str]]) -> Plugins:
    """Each is the path of a .py file, or the name of a module that Python can import."""
    texts = [os.fspath(name) for name in names]
    distinct = dict.fromkeys(str(Path(text).resolve()) if text.endswith(".py") else text for text in texts)
    return Plugins(tuple(map(_read, distinct)))


def _cause(error: Exception) -> str:
    """Numba's message is many lines long, with the innermost cause after its last "Failed in"."""
    if isinstance(error, KeyError) and isinstance(missing := error.args[0], str):
        return f"it uses {missing!r}, which is no numeric field of that component or table"
    if isinstance(error, KeyError):
        return f"it asks for {getattr(error.args[0], '__name__', error)}, which is not among what kernels can get"
    if "NRT required" in str(error) or "returning of array" in str(error):
        return "a kernel cannot make an array, a list or a dict"
    return re.split(r"Failed in nopython mode pipeline.*\n", str(error))[-1].strip().partition("\n")[0].rstrip(".:")


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # it is the user's code, so anything can go wrong; its own line is what they need
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
        place = f"{frames[0].filename}:{frames[0].lineno}" if frames else name
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{place}: the plug-in cannot be loaded: {cause}") from error


def _read(name: str) -> Script:
    with _loading(name):
        return Script(name, Path(name).read_bytes() if name.endswith(".py") else _module_source(name))


@cache  # as the import is
def _module_source(name: str) -> bytes:
    """That of the whole package around it, since it may import any of that."""
    module = importlib.import_module(name)
    folders = getattr(sys.modules[name.partition(".")[0]], "__path__", [])
    files = [path for folder in folders for path in sorted(Path(folder).rglob("[!.]*.py"))]
    if not files and (file := getattr(module, "__file__", None)):
        files = [Path(file)]
    return b"\0".join(path.read_bytes() for path in files)


@cache
def _load(script: Script) -> Plugin:
    name = script.name
    with _loading(name):
        if not name.endswith(".py") and _module_source(name) != script.source:
            raise InputError("the worker has another version of it")
        module = _run_file(script) if name.endswith(".py") else importlib.import_module(name)
    plugin = getattr(module, "plugin", None)
    if not isinstance(plugin, Plugin):
        raise InputError(f"{name}: this is no plug-in; it needs a line `plugin = Plugin()`")
    return plugin


def _run_file(script: Script) -> ModuleType:
    module = ModuleType(f"crenel_plugin_{hashlib.sha256(repr(script).encode()).hexdigest()[:16]}")
    module.__file__ = script.name
    sys.modules[module.__name__] = module
    exec(compile(script.source, script.name, "exec"), vars(module))
    return module
