"""From the base game, mods and settings to a checked rulebook."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from ..data import FOLDER
from ..engine.errors import InputError, check_lists, unknown
from ..engine.rules import Layer, RulesError, Tree, merge, read_layer, setting_layer, validate
from .extending import rulebook_with
from .plugins import Plugins, name_plugins
from .references import find_faults
from .rulebook import Rulebook

_FAMILIES = [name for name in Rulebook.model_fields if name not in ("rules", "viewer")]
_OVERRIDES = ("scenarios", "*", "overrides")
_MODS = "mods"


def load_rules(
    mods: Iterable[str | os.PathLike[str]] = (),
    settings: Iterable[str] = (),
    plugins: Iterable[str | os.PathLike[str]] = (),
) -> Rulebook:
    """Lay mods, by name or path, over the base game in order, and then settings of the form `KEY=VALUE`.

    Each of `plugins`, a .py file or a module, is run first.
    Raises an `InputError` that lists every mistake with its file and line.
    """
    check_lists(mods=mods, settings=settings, plugins=plugins)
    return Sources(partial(_read, list(mods), list(settings)), name_plugins(plugins)).rulebook(None)


def _read(mods: list[str | os.PathLike[str]], settings: list[str]) -> list[Layer]:
    base = read_layer(FOLDER, skip=[_MODS])
    return [base, *(read_layer(_find_mod(mod)) for mod in mods), *map(setting_layer, settings)]


def _with_layer(read: Callable[[], list[Layer]], layer: Layer) -> list[Layer]:
    return [*read(), layer]


def shipped_mods() -> dict[str, Path]:
    return {path.stem: path for path in sorted((FOLDER / _MODS).glob("[!_.]*"))}


def _find_mod(mod: str | os.PathLike[str]) -> Path:
    name = os.fspath(mod)
    for path in (Path(name), Path(f"{name}.toml"), shipped_mods().get(name)):
        if name and path and os.path.exists(path):  # noqa: PTH110 - `Path.exists` raises on too long a name
            return path
    raise InputError(f"there is no file or folder {name!r}, and it is an {unknown('mod', name, shipped_mods())}")


class Sources:
    """The layers behind a rulebook, from which each scenario's own is made on first use."""

    def __init__(self, read: Callable[[], list[Layer]], plugins: Plugins, layers: list[Layer] | None = None) -> None:
        self._read = read
        self._plugins = plugins
        self._layers = layers or read()
        self._made: dict[str | None, tuple[Rulebook, Tree]] = {}

    def rulebook(self, scenario: str | None) -> Rulebook:
        if scenario not in self._made:
            layers = self._layers if scenario is None else self._with_overrides(scenario)
            same = scenario is not None and len(layers) == len(self._layers)
            self._made[scenario] = self._made[None] if same else self._check(layers)
        return self._made[scenario][0]

    def amended(self, layer: Layer) -> Rulebook:
        return Sources(partial(_with_layer, self._read, layer), self._plugins, [*self._layers, layer]).rulebook(None)

    def reread(self) -> Rulebook:
        return Sources(self._read, self._plugins).rulebook(None)

    def folders(self) -> set[Path]:
        """Those of every file that was read, and all the folders within a mod that is one."""
        documents = [one for layer in self._layers for one in layer.documents if Path(one.name).is_file()]
        roots = {layer.folder for layer in self._layers if layer.folder and layer.folder != FOLDER}
        within = {
            Path(folder) for root in roots for folder, _, _ in os.walk(root) if "/." not in folder[len(str(root)) :]
        }
        return {document.folder for document in documents} | within

    def recipe_for(self, rules: Rulebook) -> tuple[Any, ...]:
        """How `pickle` can make one of its rulebooks again."""
        scenario = next(name for name, (made, _) in self._made.items() if made is rules)
        return _remake, (self._read, self._plugins, self._layers, scenario)

    def tree(self, rules: Rulebook) -> Tree:
        return next(tree for made, tree in self._made.values() if made is rules)

    def _with_overrides(self, scenario: str) -> list[Layer]:
        """Each layer's overrides come right after it, so a later mod or setting changes what a scenario has set."""
        rules, tree = self._made[None]
        if scenario not in rules.scenarios:
            raise InputError(unknown("scenario", scenario, rules.scenarios))
        names = ["*", *reversed(tree.lineage("scenarios", scenario))]
        return [
            part
            for layer in self._layers
            for part in (layer, *(layer.under(("scenarios", name, "overrides")) for name in names))
            if part
        ]

    def _check(self, layers: list[Layer]) -> tuple[Rulebook, Tree]:
        tree = merge(layers, _FAMILIES, [_OVERRIDES])
        rules = validate(tree, rulebook_with(self._plugins))
        if problems := [tree.problem(*fault) for fault in find_faults(rules, tree)]:
            raise RulesError(problems)
        rules._sources = self
        return rules, tree


def _remake(read: Callable[[], list[Layer]], plugins: Plugins, layers: list[Layer], scenario: str | None) -> Rulebook:
    sources = Sources(read, plugins, layers)
    sources.rulebook(None)
    return sources.rulebook(scenario)
