"""The layers behind a rulebook: the base game, mods and settings, and how they merge for each scenario."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, Self, get_origin

from ...data import FOLDER
from ...engine.errors import InputError
from ...engine.rules import Layer, RulesError, RuleTree, merge, read_layer, setting_layer
from .amount_keys import AMOUNT_KEYS
from .mods import SHIPPED, LoadOrder
from .plugin_loading import Plugins
from .shipped_scenarios import mods_for
from .tables import RuleTables

OVERRIDES = ("scenarios", "*", "overrides")
ALL_ELSE = ["everything else"]
"""What was left unchecked, after a mistake that stops all checking."""


class LayerStack(NamedTuple):
    layers: list[Layer]
    order: LoadOrder
    scenario_mods: tuple[str, ...] = ()
    """The shipped mods that are there only for a scenario's sake, with those that they require."""

    def topped(self, layers: Sequence[Layer]) -> "LayerStack":
        return self._replace(layers=[*self.layers, *layers])


def base_layer() -> Layer:
    return read_layer(FOLDER, skip=[SHIPPED.name])


def read_stack(
    mods: list[str | os.PathLike[str]], settings: list[str], more: Sequence[Path] = (), scenarios: Sequence[str] = ()
) -> LayerStack:
    """The shipped mods that `scenarios` need come first."""
    base, order = base_layer(), LoadOrder([*mods, *more])
    named = {mod.name for mod in order.mods}
    if needed := mods_for(scenarios, [base, *(mod.layer for mod in order.mods)]):
        order = LoadOrder([*needed, *mods, *more])
    if not order.is_whole:  # whatever else seemed wrong might be mended by the part that is missing
        raise RulesError(order.problems, ALL_ELSE)
    layers = [base, *(mod.layer for mod in order.mods), *map(setting_layer, settings)]
    return LayerStack(layers, order, tuple(mod.name for mod in order.mods if mod.name not in named))


def _read_topped(read: Callable[..., LayerStack], layers: Sequence[Layer], **options: object) -> LayerStack:
    return read(**options).topped(layers)


@dataclass(frozen=True, eq=False)
class Sources:
    read: Callable[..., LayerStack]
    """Reads the files again."""
    stack: LayerStack
    plugins: Plugins

    @cached_property
    def tree(self) -> RuleTree:
        """With no scenario's overrides."""
        return self.merged(self.stack.layers)

    @cached_property
    def base_values(self) -> dict[str, Any]:
        return self.merged(self.stack.layers[:1]).values

    def base_values_of(self, scenario: str) -> dict[str, Any]:
        """With the base game's own overrides for that scenario."""
        base = self.stack.layers[0]
        return self.merged([layer for layer in self.layers_of(scenario) if layer.documents is base.documents]).values

    @cached_property
    def variants(self) -> list[str]:
        """The scenarios that have overrides."""
        return [name for name, scenario in self.tree.values.get("scenarios", {}).items() if scenario.get("overrides")]

    def merged(self, layers: list[Layer]) -> RuleTree:
        own = (name for name, field in RuleTables.model_fields.items() if get_origin(field.annotation) is dict)
        return merge(layers, [*own, *self.plugins.registry.new_keys["top"]], [OVERRIDES], AMOUNT_KEYS)

    def layers_of(self, scenario: str | None) -> list[Layer]:
        """Each layer's overrides come right after it, so a later mod or setting changes what a scenario has set."""
        names = ["*", *reversed(self.tree.lineage("scenarios", scenario))] if scenario else []
        return [
            part
            for layer in self.stack.layers
            for part in (layer, *(layer.under(("scenarios", name, "overrides")) for name in names))
            if part
        ]

    def topped(self, layers: Sequence[Layer]) -> Self:
        return replace(self, read=partial(_read_topped, self.read, layers), stack=self.stack.topped(layers))

    def with_mods(self, paths: Sequence[Path]) -> Self:
        return self._read_with(more=list(paths))

    def with_scenario(self, name: str) -> Self:
        return self._read_with(scenarios=[*self.tree.values.get("scenarios", {}), name])

    def only_for(self, scenario: str) -> Self:
        return self._read_with(scenarios=[scenario])

    def _read_with(self, **options: object) -> Self:
        read = partial(self.read, **options)
        return replace(self, read=read, stack=read())

    def reread(self) -> Self:
        for document in (one for layer in self.stack.layers for one in layer.documents if one.text):
            if (path := Path(document.name)).is_file() and not path.stat().st_size:
                raise InputError(f"{document.name}: is empty, as if half saved; to empty it, leave a comment in it")
        return replace(self, stack=self.read())

    def folders(self) -> set[Path]:
        """Those of every file that was read, a zip too, and all the folders within a mod that is one."""
        documents = [one for layer in self.stack.layers for one in layer.documents if Path(one.name).is_file()]
        roots = {layer.folder for layer in self.stack.layers if layer.folder and layer.folder != FOLDER}
        within = {
            Path(folder) for root in roots for folder, _, _ in os.walk(root) if "/." not in folder[len(str(root)) :]
        }
        return {document.folder for document in documents} | within | {root.parent for root in roots if root.is_file()}

    def __reduce__(self) -> tuple[Any, ...]:
        return Sources, (self.read, self.stack, self.plugins)
