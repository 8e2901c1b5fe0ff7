"""The options that choose the rules: what is laid over the base game."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from . import options
from .groups import Group
from .output import note

if TYPE_CHECKING:
    from ...game import Rulebook


@dataclass(kw_only=True)
class RuleOptions(Group):
    mods: options.Mods = None
    settings: options.Settings = None
    plugins: options.Plugins = None

    def with_mods(self, *mods: str) -> Self:
        return replace(self, mods=[*(self.mods or ()), *mods])

    def with_setting(self, setting: str) -> Self:
        return replace(self, settings=[*(self.settings or ()), setting])

    def rules(self, *scenarios: str | None, most_warnings: int | None = 10) -> "Rulebook":
        """With the shipped mods that have those scenarios."""
        from ...game import load_rules

        rules = load_rules(self.mods or (), self.settings or (), self.plugins or (), list(filter(None, scenarios)))
        shown = rules.warnings[:most_warnings]
        for warning in shown:
            note(str(warning))
        if len(shown) < len(rules.warnings):
            note(f"There are {len(rules.warnings):,} warnings in all; `crenel check` lists them.")
        return rules

    def rules_and_map(self, asked: str | None, scenario: str | None = None) -> tuple["Rulebook", str | None]:
        """The rules, and the map's name in them. A map's TOML file is the last mod, so that `--set` can change it."""
        from ...game.maps.by_path import map_layer

        layers = self
        if asked and asked.lower().endswith(".toml") and (found := map_layer(asked)):
            layers, asked = replace(self, mods=[*(mod for mod in self.mods or () if mod != asked), asked]), found[1]
        loaded = layers.rules(scenario)
        rules, name = loaded.with_map(asked)
        for warning in rules.maps[name].warnings if name and rules is not loaded else ():
            note(f"warning: {warning}")
        return rules, name
