"""From the base game, mods and settings to a checked rulebook."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from ...data import FOLDER
from ...engine.errors import InputError, check_lists, unknown
from ...engine.rules import (
    Layer,
    Problem,
    Repairs,
    RulesError,
    RuleTree,
    distinct,
    dotted,
    merge,
    read_layer,
    recover,
    setting_layer,
    validate,
)
from .mods import SHIPPED, LoadOrder, Mod, shipped_mods
from .plugin_loading import Plugins, name_plugins
from .references import INTERLOCKED, find_faults, find_unchecked, works_faults
from .rulebook import Rulebook
from .schema import rulebook_with, with_plugin_hint
from .warnings import find_idle, find_warnings

__all__ = ["Sources", "base_layer", "load_rules", "rules_from_layers", "shipped_mods"]

MOST_VARIANTS = 64
"""Of scenarios with overrides. Each is a whole rulebook to check."""

_FAMILIES = [name for name in Rulebook.model_fields if name not in ("rules", "viewer")]
_OVERRIDES = ("scenarios", "*", "overrides")
_ALL_ELSE = ["everything else"]


def load_rules(
    mods: Iterable[str | os.PathLike[str]] = (),
    settings: Iterable[str] = (),
    plugins: Iterable[str | os.PathLike[str]] = (),
) -> Rulebook:
    """Lay mods, by name or path, over the base game in order, and then settings of the form `KEY=VALUE`.

    Each of `plugins`, a .py file or a module, is run first.
    Raises an `InputError` that lists every mistake with its file and line. What is merely doubtful is in the
    rulebook's `warnings`.
    """
    check_lists(mods=mods, settings=settings, plugins=plugins)
    return Sources(partial(_read, list(mods), list(settings)), name_plugins(plugins)).checked()


def base_layer() -> Layer:
    return read_layer(FOLDER, skip=[SHIPPED.name])


def rules_from_layers(layers: list[Layer], plugins: Plugins) -> Rulebook:
    """The first takes the place of the base game."""
    return Sources(partial(_Stack, layers, LoadOrder([])), plugins).rulebook(None)


class _Stack(NamedTuple):
    layers: list[Layer]
    order: LoadOrder

    def topped(self, layers: Sequence[Layer]) -> "_Stack":
        return _Stack([*self.layers, *layers], self.order)


def _read(mods: list[str | os.PathLike[str]], settings: list[str], more: Sequence[Path] = ()) -> _Stack:
    order = LoadOrder([*mods, *more])
    if not order.is_whole:  # whatever else seemed wrong might be mended by the part that is missing
        raise RulesError(order.problems, _ALL_ELSE)
    return _Stack([base_layer(), *(mod.layer for mod in order.mods), *map(setting_layer, settings)], order)


def _with_layers(read: Callable[..., _Stack], layers: Sequence[Layer], **options: object) -> _Stack:
    return read(**options).topped(layers)


def _merged(layers: list[Layer]) -> RuleTree:
    return merge(layers, _FAMILIES, [_OVERRIDES])


class Sources:
    """The layers behind a rulebook, from which each scenario's own is made."""

    def __init__(self, read: Callable[..., _Stack], plugins: Plugins, stack: _Stack | None = None) -> None:
        self._read = read
        self._plugins = plugins
        self._stack = stack or read()
        self._layers = self._stack.layers
        self._tree = _merged(self._layers)
        self._made: dict[str | None, tuple[Rulebook, RuleTree]] = {}

    @property
    def mods(self) -> list[Mod]:
        return self._stack.order.mods

    @property
    def amendments(self) -> list[Layer]:
        return self._layers[1 + len(self.mods) :]

    def checked(self) -> Rulebook:
        """The rules, once they have passed both as they are and as each scenario overrides them."""
        if len(self._variants) > MOST_VARIANTS:
            message = f"is past the limit of {MOST_VARIANTS} scenarios with overrides"
            raise RulesError([self._tree.problem(("scenarios",), message)], _ALL_ELSE)
        found: dict[str | None, list[Problem]] = {}
        unchecked: list[str] = []
        for scenario in (None, *self._variants):
            try:
                self._made[scenario] = self._check(self._tree) if scenario is None else self._variant(scenario)
            except RulesError as error:
                found[scenario] = error.problems
                unchecked += error.unchecked
        if problems := [*self._stack.order.problems, *_across_scenarios(found)]:
            raise RulesError(problems, unchecked)
        # This is not in `_check`, through which a replay's rules pass: its buildings have their places already.
        books = {name: self.rulebook(name) for name in self.rulebook(None).scenarios}
        if problems := [
            self.tree(book).problem(*one) for name, book in books.items() for one in works_faults(book, name)
        ]:
            raise RulesError(problems)
        return self.rulebook(None)

    def rulebook(self, scenario: str | None) -> Rulebook:
        if scenario not in self._made:
            if scenario is None:
                self._made.setdefault(None, self._check(self._tree))  # another thread may have been first
            elif scenario not in self.rulebook(None).scenarios:
                raise InputError(unknown("scenario", scenario, self.rulebook(None).scenarios))
            else:
                made = self._variant(scenario) if scenario in self._variants else self._made[None]
                self._made.setdefault(scenario, made)
        return self._made[scenario][0]

    def topped(self, layers: Sequence[Layer]) -> Rulebook:
        read = partial(_with_layers, self._read, layers)
        return Sources(read, self._plugins, self._stack.topped(layers)).rulebook(None)

    def with_mods(self, paths: Sequence[Path]) -> Rulebook:
        return Sources(partial(self._read, more=list(paths)), self._plugins).checked()

    def reread(self) -> Rulebook:
        for document in (one for layer in self._layers for one in layer.documents if one.text):
            if (path := Path(document.name)).is_file() and not path.stat().st_size:
                raise InputError(f"{document.name}: is empty, as if half saved; to empty it, leave a comment in it")
        return Sources(self._read, self._plugins).checked()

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
        return _remake, (self._read, self._plugins, self._stack, self._scenario_of(rules))

    def layers(self, rules: Rulebook) -> list[Layer]:
        scenario = self._scenario_of(rules)
        return self._layers if scenario is None else self._overridden(scenario)

    def tree(self, rules: Rulebook) -> RuleTree:
        return next(tree for made, tree in list(self._made.values()) if made is rules)

    @cached_property
    def warnings(self) -> list[Problem]:
        rules = self.rulebook(None)
        doubts: dict[str | None, list[Problem]] = {None: find_warnings(rules, self._tree, self._base_values)}
        idle = find_idle(rules, self._tree)
        for scenario in self._variants:
            variant = self.rulebook(scenario)
            tree = self.tree(variant)
            also_idle = find_idle(variant, tree)
            # What only one scenario puts to use is not idle.
            causes = {problem.cause for problem in also_idle}
            idle = [problem for problem in idle if problem.cause in causes]
            doubts[scenario] = [*find_warnings(variant, tree, self._tree.values), *filter(_is_override, also_idle)]
        return distinct([*self._stack.order.warnings, *idle, *_across_scenarios(doubts)])

    @cached_property
    def _base_values(self) -> dict[str, Any]:
        return _merged(self._layers[:1]).values

    @cached_property
    def _variants(self) -> list[str]:
        scenarios = self._tree.values.get("scenarios", {})
        return [name for name, scenario in scenarios.items() if scenario.get("overrides")]

    def _scenario_of(self, rules: Rulebook) -> str | None:
        return next(name for name, (made, _) in list(self._made.items()) if made is rules)

    def _variant(self, scenario: str) -> tuple[Rulebook, RuleTree]:
        return self._check(_merged(self._overridden(scenario)))

    def _overridden(self, scenario: str) -> list[Layer]:
        """Each layer's overrides come right after it, so a later mod or setting changes what a scenario has set."""
        names = ["*", *reversed(self._tree.lineage("scenarios", scenario))]
        return [
            part
            for layer in self._layers
            for part in (layer, *(layer.under(("scenarios", name, "overrides")) for name in names))
            if part
        ]

    def _check(self, tree: RuleTree) -> tuple[Rulebook, RuleTree]:
        model = rulebook_with(self._plugins)
        try:
            rules, repairs, problems = validate(tree, model), Repairs(), []
        except RulesError as error:
            problems = [with_plugin_hint(problem, tree) for problem in error.problems]
            rules, repairs = recover(tree, model, self._base_values, INTERLOCKED)
        if rules is None:
            raise RulesError(problems, _ALL_ELSE)
        rules._sources = self
        places = {problem.cause.key for problem in problems}
        faults = (tree.problem(*fault) for fault in find_faults(rules, tree, repairs))
        problems += [fault for fault in faults if fault.cause.key not in places]
        if problems:
            raise RulesError(problems, map(dotted, find_unchecked(rules, tree, repairs)))
        return rules, tree


def _remake(read: Callable[[], _Stack], plugins: Plugins, stack: _Stack, scenario: str | None) -> Rulebook:
    return Sources(read, plugins, stack).rulebook(scenario)


def _is_override(problem: Problem) -> bool:
    return problem.cause.key[:3:2] == _OVERRIDES[::2]


def _across_scenarios(found: dict[str | None, list[Problem]]) -> list[Problem]:
    """List each problem once, and name the scenario if only its overrides bring the problem about."""
    problems: list[Problem] = []
    places: set[tuple[object, ...]] = set()
    for scenario, group in found.items():
        fresh = [problem for problem in group if (problem.file, problem.line, problem.cause.key) not in places]
        places |= {(problem.file, problem.line, problem.cause.key) for problem in fresh}
        for problem in fresh:
            if _is_override(problem):
                problems.append(problem.cause)
            else:
                problems.append(replace(problem, message=f"in {scenario}, {problem.message}") if scenario else problem)
    return problems
