"""A goals file: what must be true of the game, and which keys may change to make it so."""

from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from ....engine.errors import InputError, unknown
from ....engine.rules import Faults, Key, Rule, RulesError, merge, read_layer, validate
from ....game import Rulebook
from ....game.model.factions import NO_FACTION
from ....game.model.prices import goods
from ..experiments.parameters import Parameter, read_parameters
from ..experiments.plans import unknown_names
from .equilibrium_sample import EquilibriumSample
from .goals import EACH, Goal, Kind
from .pairings import BAN_PATTERNS, pairings_of

MOST_GOALS = 100

_MAIN_KEYS = {Kind.ARMIES: "armies", Kind.BAN: "ban", Kind.STRATEGIES: "strategies", Kind.FACTIONS: "factions"}


class _File(Rule):
    goals: list[Goal] = Field(min_length=1, max_length=MOST_GOALS, description="Each begins with [[goals]].")
    vary: dict[str, Any] = Field(default={}, description="For each key that `tune` may change: [low, high].")


class Goals(NamedTuple):
    goals: list[Goal]
    parameters: list[Parameter]


def read_goals(path: Path, rules: Rulebook, matches: int | None = None, *, to_tune: bool = False) -> Goals:
    """Raises an error that lists every mistake with its line. `matches` replaces each goal's own cap."""
    tree = merge([read_layer(path)])
    written = validate(tree, _File)
    played = {goal.played_scenario for goal in written.goals}
    parameters, faults = read_parameters(written.vary, rules, played & rules.scenarios.keys())
    problems: list[tuple[Key, str]] = [(("vary", *key), message) for key, message in faults]
    for number, goal in enumerate(written.goals):
        problems += [(("goals", number, *key), message) for key, message in _faults(goal, rules)]
    if to_tune and not parameters and not faults:
        example = '"units.archer.weapon.damage" = [6, 40]'
        problems.append((("vary",), f"there is nothing to tune; under [vary], name keys and ranges, as in {example}"))
    if problems:
        raise RulesError(tree.problem(*problem) for problem in problems)
    return Goals([goal.capped(matches) if matches else goal for goal in written.goals], parameters)


def _faults(goal: Goal, rules: Rulebook) -> Faults:
    if faults := [*goal.faults(), *_unknown_names(goal, rules)]:
        yield from faults
        return
    try:
        pairings_of(goal, rules, seed=0)
    except InputError as error:
        yield (_MAIN_KEYS[goal.kind],) if goal.kind in _MAIN_KEYS else (), str(error)
        return
    try:
        if goal.has_equilibrium:
            EquilibriumSample(goal, rules, 0, {})
    except InputError as error:
        yield ("equilibrium_share",) if goal.equilibrium_share else ("unlike_strategies",), str(error)


def _unknown_names(goal: Goal, rules: Rulebook) -> Faults:
    if goal.played_scenario not in rules.scenarios:
        yield ("scenario",), unknown("scenario", goal.played_scenario, rules.scenarios)
        return
    rules = rules.for_scenario(goal.played_scenario)
    good, factions = "unit, building or upgrade", [*rules.factions, NO_FACTION]
    yield from unknown_names(("duel",), "unit", goal.duel, rules.units)
    for number, army in enumerate(goal.armies or ()):
        yield from unknown_names(("armies", number), "unit", army, rules.units)
    yield from unknown_names(("ban",), good, goal.ban, [*goods(rules), *BAN_PATTERNS])
    yield from unknown_names(("except",), good, goal.left_out, goods(rules))
    for number, strategy in enumerate(goal.strategies or ()):
        yield from unknown_names(("strategies", number, "buy"), good, strategy.buy, goods(rules))
        yield from unknown_names(("strategies", number, "faction"), "faction", _given(strategy.faction), factions)
    yield from unknown_names(("unit_share",), "unit", goal.unit_share, [*rules.units, EACH])
    yield from unknown_names(("general",), "general", _given(goal.general), rules.generals)
    yield from unknown_names(("generals",), "general", goal.generals, rules.generals)
    yield from unknown_names(("difficulty",), "difficulty", goal.difficulty, rules.difficulties)
    yield from unknown_names(("factions",), "faction", None if goal.factions == [EACH] else goal.factions, factions)
    yield from unknown_names(("map",), "map", _given(goal.map), rules.maps)


def _given(name: str | None) -> list[str]:
    return [] if name is None else [name]
