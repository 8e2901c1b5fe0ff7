"""Python plug-ins, for what TOML cannot say. One runs only when the user names it; no mod can load one."""

import importlib
import inspect
import math
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, partial
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import esper
import numpy as np

from ...engine.errors import InputError, unknown
from ...engine.rules import Rule
from ..generals.brain import BEHAVIORS, SENSES, GeneralRule
from ..model.kinds import BuildingRule, UnitRule
from ..schedule import SCHEDULE, priority

if TYPE_CHECKING:
    from ..match.match import Match

_R = TypeVar("_R", bound=type[Rule])
_G = TypeVar("_G", bound=type[GeneralRule])
_P = TypeVar("_P", bound=type[esper.Processor])
_S = TypeVar("_S", bound=Callable[["Match", int], float])


class Plugin:
    """What one module adds to the game. The module names its instance `plugin`, and uses its methods as decorators."""

    def __init__(self) -> None:
        self.components: list[tuple[str, type[Rule]]] = []
        self.processors: list[tuple[Callable[[Match], esper.Processor], int]] = []
        self.senses: list[tuple[str, Callable[[Match, int], float]]] = []
        self.brains: list[type[GeneralRule]] = []

    def component(self, key: str) -> Callable[[_R], _R]:
        """Let any unit or building have this table under `key`. Its entities then carry it as an esper component."""

        def register(table: _R) -> _R:
            _require(table, Rule)
            self.components.append((key, table))
            return table

        return register

    def processor(self, before: str) -> Callable[[_P], _P]:
        """Run an esper processor in each tick, ahead of a system of the schedule. It is made with the match."""
        systems = {system.__name__: system for system in SCHEDULE}
        if before not in systems:
            raise InputError(unknown("system", str(before), systems))

        def register(processor: _P) -> _P:
            _require(processor, esper.Processor)
            maker: Any = processor
            self.processors.append((maker, priority(systems[before]) + 1))
            return processor

        return register

    def sense(self, function: _S) -> _S:
        """Give every general a sense of the function's name, worked out from the match and its team's number."""
        self.senses.append((function.__name__, function))
        return function

    def brain(self, rule: _G) -> _G:
        """Add a kind of general. Its `brain` field is the `Literal` name that selects it."""
        _require(rule, GeneralRule)
        if "brain" not in rule.model_fields:
            raise InputError(f'{rule.__name__} needs a field that names it: brain: Literal["its-name"]')
        self.brains.append(rule)
        return rule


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
    def components(self) -> dict[str, type[Rule]]:
        return named_components(part for one in self.scripts for part in _load(one).components)

    @cached_property
    def senses(self) -> dict[str, Callable[["Match", int], float]]:
        return named_senses(part for one in self.scripts for part in _load(one).senses)

    @property
    def brains(self) -> list[type[GeneralRule]]:
        return [brain for script in self.scripts for brain in _load(script).brains]

    def join(self, match: "Match") -> None:
        match.world.extra_senses = [partial(_read_sense, sense, match) for sense in self.senses.values()]
        for script in self.scripts:
            for maker, rank in _load(script).processors:
                try:
                    inspect.signature(maker).bind(match)
                except TypeError:
                    complaint = f"{maker.__name__} needs a method `__init__(self, match)`"
                    raise InputError(f"{script.name}: {complaint}") from None
                match.world.extra_systems.append(maker(match))
                esper.add_processor(match.world.extra_systems[-1], rank)

    def blame(self, error: Exception) -> None:
        """If a plug-in's code led to an error, raise an `InputError` that gives its line."""
        files = {getattr(sys.modules.get(name), "__file__", name) for name in self.names}
        if frames := [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]:
            place = f"{frames[-1].filename}:{frames[-1].lineno}"
            raise InputError(
                f"{place}: the plug-in failed in {frames[-1].name}: {type(error).__name__}: {error}"
            ) from error

    def __reduce__(self) -> tuple[Any, ...]:
        return Plugins, (self.scripts,)


def name_plugins(names: Iterable[str | os.PathLike[str]]) -> Plugins:
    """Each is the path of a .py file, or the name of a module that Python can import."""
    texts = [os.fspath(name) for name in names]
    distinct = dict.fromkeys(str(Path(text).resolve()) if text.endswith(".py") else text for text in texts)
    return Plugins(tuple(map(_read, distinct)))


def _read_sense(sense: Callable[["Match", int], float], match: "Match", team: int) -> float:
    value = sense(match, team)
    if not isinstance(value, Real | np.bool_) or not math.isfinite(value):
        place = f"{sense.__code__.co_filename}:{sense.__code__.co_firstlineno}"
        raise InputError(f"{place}: the sense {sense.__name__} must give a finite number, not {value!r}")
    return float(value)


def _require(given: object, base: type) -> None:
    if not (isinstance(given, type) and issubclass(given, base)):
        raise InputError(f"{getattr(given, '__name__', given)} must be a subclass of {base.__name__}")


def named_components(parts: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    taken = {name for rule in (UnitRule, BuildingRule) for name in (*rule.model_fields, *dir(rule))}
    return _distinct("component", parts, {*taken, "extends", "abstract", "remove"})


def named_senses(parts: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    return _distinct("sense", parts, {*SENSES, *BEHAVIORS})


def _distinct(what: str, parts: Iterable[tuple[str, Any]], taken: set[str]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, part in parts:
        if name in taken or name in found:
            raise InputError(f"a plug-in adds the {what} {name!r}, but that name is taken; call it something else")
        found[name] = part
    return found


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
    module = ModuleType(f"crenel_plugin_{len(sys.modules)}_{Path(script.name).stem}")
    module.__file__ = script.name
    sys.modules[module.__name__] = module
    exec(compile(script.source, script.name, "exec"), vars(module))
    return module
