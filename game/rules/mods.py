"""Finding mods, and putting each after those that it requires."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ...data import FOLDER
from ...engine.errors import InputError, unknown
from ...engine.io.archives import is_zip
from ...engine.io.shell import command_line
from ...engine.rules import Key, Layer, Problem, Rule, RulesError, merge, read_layer, validate
from ...engine.rules.layers import read_zip_layer

SHIPPED = FOLDER / "mods"
MOST_MODS = 64
FILE_KEYS = ("file", "team_mask")
"""The keys whose values name a file of the mod."""

_TABLE = "mod"


_Line = Annotated[str, Field(max_length=100)]


class ModRule(Rule):
    name: _Line = Field(
        default="", description="What `list` and `check` call it. `requires` takes this as well as its file's name."
    )
    version: _Line = Field(default="", description='Shown by `list` and `check`, such as "1.2".')
    author: _Line = Field(default="", description="Shown by `list` and `check`.")
    description: str = Field(default="", description="A line for lists and menus.")
    requires: list[_Line] = Field(
        default=[],
        max_length=MOST_MODS,
        description="Mods that are loaded before it, by name: named by the user too, beside this one, or shipped.",
    )
    overrules: list[str] = Field(
        default=[],
        max_length=MOST_MODS,
        description="Mods whose values it is meant to replace, so that no conflict is reported. It does not load them.",
    )
    plugins: list[Annotated[_Line, Field(min_length=1)]] = Field(
        default=[],
        max_length=MOST_MODS,
        description="Plug-ins that it needs, as .py files or modules. The user has to give each to --plugin.",
    )


class _Header(Rule):
    mod: ModRule = Field(default_factory=ModRule, description="What the mod says about itself.")


@dataclass(frozen=True, eq=False)
class Mod:
    path: Path
    about: ModRule
    layer: Layer  # without the `[mod]` table
    required: frozenset["Mod"] = frozenset()  # directly or through others

    @property
    def name(self) -> str:
        return _name_of(self.path)

    @property
    def label(self) -> str:
        """Such as "Heavy Horse 1.2 by A. Modder"."""
        about = self.about
        return " ".join(filter(None, (about.name or self.name, about.version, about.author and f"by {about.author}")))

    def may_overrule(self, other: "Mod") -> bool:
        return other in self.required or any(name in (other.name, other.about.name) for name in self.about.overrules)

    def missing_plugins(self, given: Iterable[str]) -> Iterator[Problem]:
        """A plug-in is known by its name, in whatever folder the user keeps it."""
        names = set(map(_plugin_name, given))
        for number, needed in enumerate(self.about.plugins):
            if _plugin_name(needed) not in names:
                key = _TABLE, "plugins", number
                beside = Path(self.layer.source(key).file).parent / needed
                option = command_line(["--plugin", str(beside) if os.path.isfile(beside) else needed])  # noqa: PTH113
                advice = f"A plug-in can do anything, so no mod loads one; if you trust it, add {option}"
                if is_zip(self.path) and os.path.isfile(self.layer.document(key).folder / needed):  # noqa: PTH113
                    advice += f" once you have taken it out of {self.path}"
                yield self.layer.problem(key, f"this mod needs the plug-in {needed!r}. {advice}")


def shipped_mods() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("[!_.]*"))}


class LoadOrder:
    """The named mods in the order given, each once and after all that it requires."""

    def __init__(self, names: Iterable[str | os.PathLike[str]]) -> None:
        self.mods: list[Mod] = []
        self.problems: list[Problem] = []
        self.warnings: list[Problem] = []
        self.is_whole = True  # whether every mod could be found and read
        self._named: dict[Path, Path] = {}  # by the real path, as `_seen` is
        self._seen: set[Path] = set()
        self._read: dict[Path, Mod | None] = {}
        for path in map(_find, names):
            if path.resolve() in self._named:
                self.warnings.append(Problem(str(path), None, (), "is named twice, and applies once", warning=True))
            self._named.setdefault(path.resolve(), path)
        for path in self._named.values():
            self._load(path, [])

    def checked(self) -> "LoadOrder":
        if self.problems:
            raise RulesError(self.problems)
        return self

    def named(self, name: str) -> Mod:
        """The mod that one of the names stands for."""
        return next(mod for mod in self.mods if mod.path.resolve() == _find(name).resolve())

    def missing_plugins(self, given: Sequence[str]) -> list[Problem]:
        return [problem for mod in self.mods for problem in mod.missing_plugins(given)]

    def _load(self, path: Path, waiting: list[Path]) -> None:
        if path.resolve() in self._seen:
            return
        self._seen.add(path.resolve())
        if mod := self._read_once(path):
            needed = {
                self._require(name, mod.layer, (_TABLE, "requires", number), [*waiting, path])
                for number, name in enumerate(mod.about.requires)
            }
            direct = [other for other in self.mods if other.path.resolve() in needed]
            self.mods.append(replace(mod, required=frozenset(direct).union(*(other.required for other in direct))))

    def _read_once(self, path: Path) -> Mod | None:
        if path.resolve() not in self._read:
            self._read[path.resolve()] = self._read_mod(path)
        return self._read[path.resolve()]

    def _read_mod(self, path: Path) -> Mod | None:
        if len(self._read) >= MOST_MODS:
            raise InputError(f"{path}: is past the limit of {MOST_MODS} mods at a time")
        try:
            layer = read_zip_layer(path) if is_zip(path) else read_layer(path)
        except RulesError as error:
            self._give_up(*error.problems)
            return None
        rules = {name: table for name, table in layer.values.items() if name != _TABLE}
        return Mod(path, self._read_header(layer), replace(layer, values=rules, mods=(_name_of(path),)))

    def _read_header(self, layer: Layer) -> ModRule:
        if _TABLE not in layer.values:
            return ModRule()
        try:
            return validate(merge([replace(layer, values={_TABLE: layer.values[_TABLE]})]), _Header).mod
        except RulesError as error:
            self._give_up(*error.problems)
            return ModRule()

    def _require(self, name: str, layer: Layer, key: Key, chain: list[Path]) -> Path | None:
        """Load a requirement, and return its real path."""
        known = self._reachable_from(chain[-1])
        real_chain = [path.resolve() for path in chain]
        if name not in known:
            advice = "name it with --mod, or put it beside this mod"
            self._give_up(layer.problem(key, f"{unknown('mod', name, known)}. To use another, {advice}"))
        elif (real := known[name].resolve()) in real_chain:
            circle = " -> ".join([*map(_name_of, chain[real_chain.index(real) :]), name])
            self.problems.append(layer.problem(key, f"mods require one another in a circle: {circle}"))
        else:
            if real in self._named and real not in self._seen:
                message = f"{name!r} is named after this mod, but applies before it; name it first"
                self.warnings.append(replace(layer.problem(key, message), warning=True))
            self._load(known[name], chain)
            return real
        return None

    def _reachable_from(self, path: Path) -> dict[str, Path]:
        """A requirement is picked from these, and so can never be a path of the mod's choosing."""
        folder = path.resolve().parent if path.name in ("", "..") else path.parent
        beside = [
            other for other in sorted(folder.glob("[!_.]*"), reverse=True) if other.suffix == ".toml" or other.is_dir()
        ]
        named = [*self._named.values()]
        declared = {mod.about.name: mod.path for mod in map(self._read_once, named) if mod and mod.about.name}
        return (
            _by_name([*filter(is_zip, folder.glob("[!_.]*")), *shipped_mods().values(), *beside])
            | declared
            | _by_name(named)
        )

    def _give_up(self, *problems: Problem) -> None:
        self.problems += problems
        self.is_whole = False


def _by_name(paths: list[Path]) -> dict[str, Path]:
    return {_name_of(path): path for path in paths}


def _plugin_name(name: str) -> str:
    return Path(name).name.removesuffix(".py")


def _name_of(path: Path) -> str:
    whole = Path(os.path.abspath(path))  # noqa: PTH100 - a link keeps its own name
    return whole.stem if is_zip(whole) else whole.name.removesuffix(".toml")


def _find(mod: str | os.PathLike[str]) -> Path:
    name = os.fspath(mod)
    for path in (Path(name), Path(f"{name}.toml"), shipped_mods().get(name), Path(f"{name}.zip")):
        if name and path and os.path.exists(path):  # noqa: PTH110 - `Path.exists` raises on too long a name
            return path
    raise InputError(f"there is no file or folder {name!r}, and it is an {unknown('mod', name, shipped_mods())}")
