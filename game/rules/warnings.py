"""Warnings: rules that can be played, but that do nothing or hardly what their writer meant."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...engine.ai.machine_rules import MachineRule
from ...engine.ai.machine_warnings import machine_warnings
from ...engine.ai.senses import describe_senses
from ...engine.errors import guess, unknown
from ...engine.rules import Key, Problem, RuleTree, Warnings, dotted
from ...engine.rules.conditions import names_in
from ..generals.fsm import FsmRule
from ..systems.behavior import unit_senses
from ..systems.squads import SquadSenses
from .asset_checks import ANIMATIONS, key_symbols
from .reachability import reach_warnings
from .references import references
from .tables import RuleTables

_HOW_TO_USE = {
    "behaviors": "no unit uses it (a unit names its own under behaviors.ORDER)",
    "buildings": "no map or scenario places it",
    "projectiles": "no weapon looses it",
    "squads": "no general uses it (a general names its own under squads.ORDER)",
}
_MOST_HEIRS_LISTED = 5


def find_warnings(rules: RuleTables, tree: RuleTree, known: Mapping[str, Any]) -> list[Problem]:
    """`known` holds values that have been examined already. Machines and maps that equal those are passed over."""
    found = [*_kind_warnings(rules), *_scenario_warnings(rules), *_viewer_warnings(rules)]
    for (family, name), machine, senses in _machines(rules):
        if tree.values[family][name] != known[family].get(name):
            found += _under((family, name), machine_warnings(machine, senses))
    same_ground = _ground(tree.values) == _ground(known)
    for name in rules.maps:
        if not same_ground or tree.values["maps"][name] != known["maps"].get(name):
            found += reach_warnings(rules, name)
            found.extend(
                ([("maps", name, "file" if rules.maps[name].file else "objects")], message)
                for message in rules.maps[name].warnings
            )
    return [_warning(tree.problem(tree.latest(keys), message + _distant_rows(tree, keys))) for keys, message in found]


def find_idle(rules: RuleTables, tree: RuleTree) -> list[Problem]:
    """What a mod writes and nothing reads. The base game's leftovers are no fault of the mod's."""
    idle = [*_idle_params(rules, tree), *_idle_entries(rules, tree), *_idle_units(rules, tree)]
    for origin, heirs in tree.overridden():
        names = ", ".join(heirs[:_MOST_HEIRS_LISTED]) + (", ..." if heirs[_MOST_HEIRS_LISTED:] else "")
        advice = f'change those, or all at once under {origin.key[0]}."*"'
        idle.append(origin.problem(f"has no effect, since every heir sets its own ({names}); {advice}"))
    return list(map(_warning, idle))


def _warning(problem: Problem) -> Problem:
    return replace(problem, warning=True)


def _distant_rows(tree: RuleTree, keys: list[Key]) -> str:
    """Say where the rows behind a warning are written, if the reader will not find them beside the line blamed."""
    rows = [key for key in keys if len(key) == 4 and key[2] == "transitions"]
    notes: list[str] = []
    for blamed in tree.origins(tree.latest(keys))[-1:]:
        for row in rows:
            origins = tree.origins(row)
            if any(origin.layer is blamed.layer and origin.key[:2] == blamed.key[:2] for origin in origins):
                continue
            first = origins[0]
            verb = "comes from" if first.key[:2] == blamed.key[:2] else f"is inherited from {dotted(first.key[:2])} at"
            notes.append(f"row {row[-1]!r} {verb} {first.source()}")
    return f" ({'; '.join(notes)})" if notes else ""


def _under(key: Key, found: Warnings) -> Warnings:
    return (([(*key, *rest) for rest in keys], message) for keys, message in found)


def _machines(rules: RuleTables) -> Iterator[tuple[tuple[str, str], MachineRule, Collection[str]]]:
    for family, senses in (("behaviors", unit_senses(rules.registry)), ("squads", describe_senses(SquadSenses))):
        for name, machine in getattr(rules, family).items():
            yield (family, name), machine, senses
    for name, general in rules.generals.items():
        if isinstance(general, FsmRule):
            yield ("generals", name), general.machine, general.senses


def _ground(values: Mapping[str, Any]) -> object:
    """All that decides where one can walk, apart from the map itself."""
    blocking = {terrain["symbol"] for terrain in values["terrain"].values() if "cost" not in terrain}
    return blocking, {name: building["footprint"] for name, building in values["buildings"].items()}


def _idle_params(rules: RuleTables, tree: RuleTree) -> Iterator[Problem]:
    """A parameter is in use if any machine that inherits it names it."""
    unused: dict[Key, Problem] = {}
    used: set[Key] = set()
    for entry, machine, _ in _machines(rules):
        keys = {name: key for name in machine.params if tree.is_modded(key := (*entry, "params", name))}
        words = {word for row in machine.transitions.values() for word in names_in(row.when)} if keys else set()
        for name, key in keys.items():
            problem = tree.problem(key, f"no condition uses it{guess(name, words & machine.params.keys())}").cause
            if name in words:
                used.add(problem.key)
            else:
                unused.setdefault(problem.key, problem)
    return (problem for key, problem in unused.items() if key not in used)


def _idle_entries(rules: RuleTables, tree: RuleTree) -> Iterator[Problem]:
    used = {(family, name) for _, family, name in references(rules) if family in _HOW_TO_USE}
    used |= {(family, ancestor) for family, name in used for ancestor in tree.lineage(family, name)}
    for family, advice in _HOW_TO_USE.items():
        for name in getattr(rules, family):
            if (family, name) not in used and (older := tree.older_siblings(family, name)):
                yield tree.problem((family, name), f"is new, and {advice}{guess(name, older)}")


def _idle_units(rules: RuleTables, tree: RuleTree) -> Iterator[Problem]:
    used = {name for name, unit in rules.units.items() if unit.cost}
    for scenario in rules.scenarios.values():
        for army in scenario.armies.values():
            # An army whose roster is left with no unit is made of them all.
            used |= {name for name, weight in army.roster.items() if weight and name in rules.units} or set(rules.units)
    used |= {ancestor for name in used for ancestor in tree.lineage("units", name)}
    for name in rules.units:
        if name not in used:
            advice = "add cost = N, or name it in the roster of a scenario's army"
            yield tree.problem(("units", name), f"has no cost and is in no roster, so no scenario fields it; {advice}")


def _kind_warnings(rules: RuleTables) -> Warnings:
    for name, kind in rules.kinds.items():
        key = ("units" if name in rules.units else "buildings", name)
        if kind.weapon and kind.sight and kind.weapon.range > kind.sight:
            found = f"a range of {kind.weapon.range:g} is beyond a sight of {kind.sight:g}"
            yield [(*key, "weapon", "range"), (*key, "sight")], f"{found}, and it picks only targets that it sees"
        if name in rules.buildings and kind.sight and not kind.weapon:
            yield [(*key, "sight"), (*key, "weapon")], "sight does nothing for a building without a weapon"
        if kind.defense and kind.health is None:
            yield [(*key, "defense"), (*key, "health")], "defense does nothing without health, since it cannot be hit"


def _scenario_warnings(rules: RuleTables) -> Warnings:
    for name, scenario in rules.scenarios.items():
        key, teams = ("scenarios", name), len(scenario.generals)
        for table, parts in (("armies", scenario.armies), ("works", scenario.works)):
            for part, rule in parts.items():
                if absent := [team for team in rule.teams or () if team > teams]:
                    message = f"{table}.{part} is for team {absent[0]}, but the scenario has {teams} generals"
                    yield [(*key, table, part, "teams"), (*key, "generals")], message
        if len(scenario.difficulty) > teams:
            message = f"there are {len(scenario.difficulty)} difficulties, but only {teams} generals"
            yield [(*key, "difficulty"), (*key, "generals")], message
        if scenario.works and not scenario.objects:
            yield [(*key, "works"), (*key, "objects")], "works stand round castles, and objects = false leaves none"
        elif scenario.works and not rules.castle_teams(scenario.map):
            yield [(*key, "works"), (*key, "map")], f"works stand round castles, and map {scenario.map!r} has none"
        for part, army in scenario.armies.items():
            if army.units and not any(army.roster.values()):
                yield [(*key, "armies", part, "roster")], "has no weight above 0, so all units get an equal share"


def _viewer_warnings(rules: RuleTables) -> Warnings:
    for name, sprite in rules.sprites.items():
        for animation in sprite.animations:
            if animation not in ANIMATIONS:
                message = f"is never played: {unknown('animation', animation, ANIMATIONS)}"
                yield [("sprites", name, "animations", animation)], message
    bound: dict[int, str] = {}
    for action, names in rules.viewer.keys:
        for name in names:
            if (other := bound.setdefault(key_symbols()[name], action)) != action:
                message = f"{name} is given to both {other} and {action}, and can do only one"
                yield [("viewer", "keys", action), ("viewer", "keys", other)], message
