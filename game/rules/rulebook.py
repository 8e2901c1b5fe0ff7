"""The rulebook: checked rules that know where they came from, and so can be changed and read again."""

import os
from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from pydantic import PrivateAttr

from ...engine.errors import InputError, check_lists, unknown
from ...engine.rules import Layer, Problem, RulesError, values_layer
from ..maps.by_path import AskedMap, map_layer
from ..model.lineup import Lineup
from .checking import all_warnings, check_all, check_one
from .lineup import line_up
from .mods import LoadOrder, Mod
from .plugin_loading import Plugins, name_plugins
from .reach_checks import tech_errors
from .references import works_faults
from .schema import with_mechanics
from .shipped_scenarios import shipped_scenarios
from .sources import LayerStack, Sources, read_stack
from .tables import RuleTables


class Rulebook(RuleTables):
    """Every rule of the game. Get one from `load_rules`."""

    _sources: Sources = PrivateAttr()
    _scenario: str | None = PrivateAttr(None)  # whose overrides it has
    _variants: dict[str | None, "Rulebook"] = PrivateAttr()  # by scenario; shared by all that have the same sources
    _with_maps: dict[AskedMap, tuple["Rulebook", str]] = PrivateAttr(default_factory=dict)
    _by_mod: dict[str | None, "Rulebook"] = PrivateAttr(default_factory=dict)  # shared by all that `only_for` gives

    @property
    def mods(self) -> list[Mod]:
        """The mods behind these rules in the order applied, with those that they require."""
        return self._sources.stack.order.mods

    @property
    def mod_names(self) -> list[str]:
        """Those of `mods`, and of any that came with a replay or were laid on top later."""
        return [name for layer in self.layers for name in layer.mods]

    @property
    def scenario_mods(self) -> tuple[str, ...]:
        """The names of those mods that nobody asked for, and that came with a shipped mod's scenario."""
        return self._sources.stack.scenario_mods

    @property
    def layers(self) -> list[Layer]:
        """All that was merged into these rules, from the base game up, with a scenario's overrides in their places."""
        return self._sources.layers_of(self._scenario)

    @property
    def amendments(self) -> list[Layer]:
        """What lies on top of the mods, in order: settings, a map's file, and the tables given to `amended`."""
        return self._sources.stack.layers[1 + len(self.mods) :]

    @cached_property
    def warnings(self) -> list[Problem]:
        """What these rules allow, but can hardly mean."""
        variants = {name: self.for_scenario(name) for name in self._sources.variants}
        return all_warnings(Rulebook, self._sources, self._variants[None], variants)

    def for_scenario(self, name: str) -> "Rulebook":
        """The rules with that scenario's overrides, and with its mod if it is a shipped mod's."""
        variants = self._variants
        if name not in variants:
            if name not in variants[None].scenarios:
                return variants.setdefault(name, self.with_scenario(name).for_scenario(name))
            if name not in self._sources.variants:
                return variants[None]
            _join(variants, self._sources, name, check_one(Rulebook, self._sources, name))
        return variants[name]

    def with_scenario(self, name: str) -> "Rulebook":
        """These rules, or if they lack that scenario, these on top of the shipped mod that has it."""
        known = self._variants[None].scenarios
        if name in known:
            return self
        if name in shipped_scenarios():
            if name in (rules := _fully_checked(self._sources.with_scenario(name))).scenarios:
                return rules
        raise InputError(unknown("scenario", name, [*known, *sorted(shipped_scenarios().keys() - {name, *known})]))

    def only_for(self, scenario: str) -> "Rulebook":
        """Like `with_scenario`, but a mod that came for another scenario goes, unless a mod or a setting needs it."""
        mod = shipped_scenarios()[scenario].mod if scenario in shipped_scenarios() else None
        own = self.scenario_mods[-1] if self.scenario_mods else None
        if own in (None, mod) and scenario in self.scenarios:
            return self
        self._by_mod.setdefault(own, self)
        if mod not in self._by_mod:
            try:
                self._by_mod[mod] = _fully_checked(self._sources.only_for(scenario))
            except RulesError:
                self._by_mod[mod] = self.with_scenario(scenario)
            self._by_mod[mod]._by_mod = self._by_mod
        return self._by_mod[mod].with_scenario(scenario)

    def amended(self, source: str, values: dict[str, Any]) -> "Rulebook":
        """These rules with one more mod on top, given as tables. Messages give `source` as its place."""
        return self.topped([values_layer(source, values)])

    def topped(self, layers: list[Layer]) -> "Rulebook":
        """These rules with more layers on top."""
        return _rulebook(self._sources.topped(layers))

    def checked_with(self, layer: Layer) -> "Rulebook":
        """Like `topped`, and with all that `load_rules` checks: every scenario, and the tech tree."""
        return _fully_checked(self._sources.topped([layer]))

    def with_map(self, asked: AskedMap | None) -> tuple["Rulebook", str | None]:
        """Rules that hold a map, given by its name or its path, and its name in them. A file is read once."""
        if asked is None or asked in self.maps:
            return self, None if asked is None else str(asked)
        if asked not in self._with_maps and (found := map_layer(asked)):
            self._with_maps[asked] = self.topped([found[0]]), found[1]
        return self._with_maps.get(asked, (self, str(asked)))

    def line_up(self, scenario: str, asked_map: AskedMap | None, *asked: Any) -> tuple["Rulebook", Lineup]:
        """The rules for a scenario on a map, and its line-up. `asked` are the last arguments of `line_up`."""
        rules, map_name = self.with_map(asked_map)
        rules = rules.for_scenario(scenario)
        return rules, line_up(rules, scenario, map_name, *asked)

    def reread(self) -> "Rulebook":
        """The same mods and settings, as their files are now."""
        return _fully_checked(self._sources.reread())

    def with_mods(self, paths: list[Path]) -> "Rulebook":
        """Read again with more mods, after those that `load_rules` got and in place of an earlier call's."""
        return _fully_checked(self._sources.with_mods(paths))

    def folders(self) -> set[Path]:
        """Where a saved file may change these rules."""
        return self._sources.folders() | {path.parent for path, _ in self.sheet_stamps()}

    def sheet_stamps(self) -> list[tuple[Path, int]]:
        """Each sprite sheet, with the time at which it was last saved."""
        keys = [
            (name, key)
            for name, sprite in self.sprites.items()
            for key in ("file", "team_mask")
            if getattr(sprite, key)
        ]
        return [(path := self.file("sprites", *key), path.stat().st_mtime_ns) for key in keys]

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Its class is made at run time, so another process has to work the rules out again."""
        return _rulebook, (self._sources, self._scenario)


BaseRulebook = with_mechanics(Rulebook, Plugins())
"""The class of a rulebook that has no plug-ins."""


def load_rules(
    mods: Iterable[str | os.PathLike[str]] = (),
    settings: Iterable[str] = (),
    plugins: Iterable[str | os.PathLike[str]] = (),
    scenarios: Iterable[str] = (),
) -> Rulebook:
    """Lay mods, by name or path, over the base game in order, and then settings of the form `KEY=VALUE`.

    Each of `plugins`, a .py file or a module, is run first. A shipped mod that has one of `scenarios` comes ahead of
    `mods`, so that they and the settings can change it.
    Raises an `InputError` that lists every mistake with its file and line. What is merely doubtful is in the
    rulebook's `warnings`.
    """
    check_lists(mods=mods, settings=settings, plugins=plugins, scenarios=scenarios)
    read, named = partial(read_stack, list(mods), list(settings), scenarios=list(scenarios)), name_plugins(plugins)
    return _fully_checked(Sources(read, read(), named))


def rules_from_layers(layers: list[Layer], plugins: Plugins) -> Rulebook:
    """The first takes the place of the base game."""
    read = partial(_given_stack, layers)
    return _rulebook(Sources(read, read(), plugins))


def _given_stack(layers: list[Layer], **_: object) -> LayerStack:
    return LayerStack(layers, LoadOrder([]))


def _rulebook(sources: Sources, scenario: str | None = None) -> Rulebook:
    """Each scenario's overrides are checked only when they are first asked for."""
    rules = _join({}, sources, None, check_one(Rulebook, sources, None))
    return rules.for_scenario(scenario) if scenario else rules


def _fully_checked(sources: Sources) -> Rulebook:
    variants: dict[str | None, Rulebook] = {}
    for scenario, rules in check_all(Rulebook, sources).items():
        _join(variants, sources, scenario, rules)
    # This is not in `check_one`, through which a replay's rules pass: its buildings have their places already.
    books = {name: variants[None].for_scenario(name) for name in variants[None].scenarios}
    problems = [book.tree.problem(*one) for name, book in books.items() for one in works_faults(book, name)]
    if problems := [*problems, *tech_errors(variants[None], {name: books[name] for name in sources.variants})]:
        raise RulesError(problems)
    return variants[None]


def _join(variants: dict[str | None, Rulebook], sources: Sources, scenario: str | None, rules: Rulebook) -> Rulebook:
    rules._sources, rules._scenario, rules._variants = sources, scenario, variants
    return variants.setdefault(scenario, rules)
