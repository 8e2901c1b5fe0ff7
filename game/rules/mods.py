"""Finding mods, and putting each after those that it requires."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ...data import FOLDER
from ...engine.errors import InputError, unknown
from ...engine.rules import Key, Layer, Problem, Rule, RulesError, merge, read_layer, validate

SHIPPED = FOLDER / "mods"
MOST_MODS = 64

_TABLE = "mod"


class ModRule(Rule):
    description: str = Field(default="", description="A line for lists and menus.")
    requires: list[Annotated[str, Field(max_length=100)]] = Field(
        default=[],
        max_length=MOST_MODS,
        description="Mods that are loaded before it, by name: named by the user too, beside this one, or shipped.",
    )


class _Header(Rule):
    mod: ModRule = Field(default_factory=ModRule, description="What the mod says about itself.")


@dataclass(frozen=True)
class Mod:
    path: Path
    about: ModRule
    layer: Layer  # without the `[mod]` table

    @property
    def name(self) -> str:
        return _name_of(self.path)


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

    def _load(self, path: Path, waiting: list[Path]) -> None:
        if path.resolve() in self._seen:
            return
        self._seen.add(path.resolve())
        if len(self._seen) > MOST_MODS:
            raise InputError(f"{path}: is past the limit of {MOST_MODS} mods at a time")
        try:
            layer = read_layer(path)
        except RulesError as error:
            self._give_up(*error.problems)
            return
        about = self._read_header(layer)
        for number, name in enumerate(about.requires):
            self._require(name, layer, (_TABLE, "requires", number), [*waiting, path])
        rules = {name: table for name, table in layer.values.items() if name != _TABLE}
        self.mods.append(Mod(path, about, replace(layer, values=rules, mods=(_name_of(path),))))

    def _read_header(self, layer: Layer) -> ModRule:
        if _TABLE not in layer.values:
            return ModRule()
        try:
            return validate(merge([replace(layer, values={_TABLE: layer.values[_TABLE]})]), _Header).mod
        except RulesError as error:
            self._give_up(*error.problems)
            return ModRule()

    def _require(self, name: str, layer: Layer, key: Key, chain: list[Path]) -> None:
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

    def _reachable_from(self, path: Path) -> dict[str, Path]:
        """A requirement is picked from these, and so can never be a path of the mod's choosing."""
        folder = path.resolve().parent if path.name in ("", "..") else path.parent
        beside = [
            other for other in sorted(folder.glob("[!_.]*"), reverse=True) if other.suffix == ".toml" or other.is_dir()
        ]
        return {_name_of(other): other for other in [*shipped_mods().values(), *beside, *self._named.values()]}

    def _give_up(self, *problems: Problem) -> None:
        self.problems += problems
        self.is_whole = False


def _name_of(path: Path) -> str:
    return Path(os.path.abspath(path)).name.removesuffix(".toml")  # noqa: PTH100 - a link keeps its own name


def _find(mod: str | os.PathLike[str]) -> Path:
    name = os.fspath(mod)
    for path in (Path(name), Path(f"{name}.toml"), shipped_mods().get(name)):
        if name and path and os.path.exists(path):  # noqa: PTH110 - `Path.exists` raises on too long a name
            return path
    raise InputError(f"there is no file or folder {name!r}, and it is an {unknown('mod', name, shipped_mods())}")
