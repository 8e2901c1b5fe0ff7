"""Warnings: rules that can be played, but that do nothing, or probably not what their writer meant."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from ...engine.ai.machine_rules import MachineRule
from ...engine.ai.machine_warnings import machine_warnings
from ...engine.errors import guess, unknown
from ...engine.rules import Key, Problem, RuleTree, Warnings, dotted
from ...engine.rules.conditions import names_in
from ..generals.fsm import FsmRule
from ..generals.fuzzy import FuzzyRule
from ..maps.landscape import places_on, walking_cost
from ..model.placed_building import PlacedBuilding, square
from ..systems.projectiles import MOST_IN_THE_AIR
from ..systems.status_rules import trigger_entries
from ..systems.versus import aims
from ..systems.weapon_rules import weapons_of
from .asset_checks import ANIMATIONS, key_symbols
from .references import references
from .scenario_checks import scenario_row_warnings
from .sense_ranges import ranges_in
from .tables import RuleTables
from .trigger_checks import trigger_warnings

_HOW_TO_USE = {
    "behaviors": 'no unit uses it (a unit names its own under behaviors.ORDER, or behaviors."*" for all)',
    "buildings": "no map or scenario places it",
    "projectiles": "no weapon looses it",
    "statuses": "no trigger or upgrade applies it",
    "plans": "no general names it as its plan",
    "roles": "no squad of a plan has it as its role",
    "squads": "no general uses it (a general names its own under squads.ORDER)",
}
_MOST_HEIRS_LISTED = 5


def find_warnings(
    rules: RuleTables, tree: RuleTree, known: Mapping[str, Any], unmodded: Callable[[], Mapping[str, Any]]
) -> list[Problem]:
    """`known` holds values that have been examined already. Machines and maps that equal those are passed over.

    So are machines that equal those of `unmodded`, which gives the base game's values for the same scenario.
    """
    found = [
        *_kind_warnings(rules),
        *trigger_warnings(rules),
        *_scenario_warnings(rules),
        *scenario_row_warnings(rules),
        *_viewer_warnings(rules),
    ]
    ranges = ranges_in(rules)
    for (family, name), machine in _machines(rules):
        values = tree.values[family][name]
        if values != known[family].get(name) and values != unmodded()[family].get(name):
            found += _under((family, name), machine_warnings(machine, ranges[family]))
    for name, general in rules.generals.items():
        if isinstance(general, FuzzyRule):
            found += _under(("generals", name), general.set_warnings(ranges["generals"]))
    same_ground = _ground(tree.values) == _ground(known)
    for name, game_map in rules.maps.items():
        if not same_ground or tree.values["maps"][name] != known["maps"].get(name):
            found += _reach_warnings(rules, name)
            keys: list[Key] = [("maps", name, "file" if game_map.file else "objects")]
            found += [(keys, message) for message in game_map.warnings]
    return [_warning(tree.problem(tree.latest(keys), message + _distant_rows(tree, keys))) for keys, message in found]


def find_unused(rules: RuleTables, tree: RuleTree) -> list[Problem]:
    """What a mod writes and nothing reads. What the base game leaves unused is not reported."""
    unused = [*_unread_keys(rules, tree), *_unused_entries(rules, tree), *_unused_units(rules, tree)]
    for origin, heirs in tree.overridden():
        names = ", ".join(heirs[:_MOST_HEIRS_LISTED]) + (", ..." if heirs[_MOST_HEIRS_LISTED:] else "")
        advice = f'change those, or all at once under {origin.key[0]}."*"'
        unused.append(origin.problem(f"has no effect, since every heir sets its own ({names}); {advice}"))
    return list(map(_warning, unused))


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


def _machines(rules: RuleTables) -> Iterator[tuple[tuple[str, str], MachineRule]]:
    for family in ("behaviors", "squads", "roles"):
        for name, machine in getattr(rules, family).items():
            yield (family, name), machine
    for name, general in rules.generals.items():
        if isinstance(general, FsmRule):
            yield ("generals", name), general.machine


def _ground(values: Mapping[str, Any]) -> object:
    """All that decides where one can walk, apart from the map itself."""
    blocking = {terrain["symbol"] for terrain in values["terrain"].values() if "cost" not in terrain}
    return blocking, {
        name: (building["footprint"], "health" in building, building.get("gate"))
        for name, building in values["buildings"].items()
    }


def _reach_warnings(rules: RuleTables, map_name: str) -> Warnings:
    """Castles that cannot reach one another, and mines that no castle can reach, even by breaking through walls."""
    game_map = rules.maps[map_name]
    if game_map.generate:
        return  # its roads join every site
    places = places_on(game_map)
    castles = [number for number, place in enumerate(places) if place.team and rules.buildings[place.kind].vital]
    if not castles:
        return
    from scipy.ndimage import label  # slow to import, and only a map that a mod has touched needs it

    tiles, reached = game_map.tiles(rules.terrain), dict[int, set[int]]()
    for castle in castles:
        team = places[castle].team
        is_open = walking_cost(rules, tiles, [place for place in places if _stops(rules, place, team)]) > 0
        regions = np.zeros(is_open.shape, np.int32)
        label(is_open, output=regions)  # by sides alone, since nobody can squeeze between two corners
        touched = [  # the regions beside each building
            set(np.unique(square(regions, at, rules.buildings[at.kind].footprint + 2))) - {0} for at in places
        ]
        reached[castle] = {number for number, beside in enumerate(touched) if beside & touched[castle]}
    tiles_key = "maps", map_name, "file" if game_map.file else "terrain"
    wall_keys = [("terrain", name, "cost") for name, terrain in rules.terrain.items() if terrain.cost is None]
    for number, place in enumerate(places):
        keys = [("maps", map_name, "objects", number), tiles_key, *wall_keys]
        if number in castles[1:] and number not in reached[castles[0]] and castles[0] not in reached[number]:
            yield keys, f"on {map_name}, {_named(place)} is walled off from {_named(places[castles[0]])}; open a way"
        elif rules.buildings[place.kind].domination and not any(number in found for found in reached.values()):
            yield keys, f"on {map_name}, {_named(place)} is walled off from every castle; open a way"


def _stops(rules: RuleTables, place: PlacedBuilding, team: int) -> bool:
    """Whether a team's units can neither walk through a building nor break through it."""
    kind = rules.buildings[place.kind]
    return not kind.gate if place.team == team else not kind.health


def _named(place: PlacedBuilding) -> str:
    return f"the {place.kind} at [{place.column}, {place.row}]"


def _unread_keys(rules: RuleTables, tree: RuleTree) -> Iterator[Problem]:
    """A value is in use if any entry that inherits it reads it."""
    unused: dict[Key, Problem] = {}
    used: set[Key] = set()
    for key, complaint in chain(_param_uses(rules, tree), _general_uses(rules)):
        if tree.is_modded(key):
            problem = tree.problem(key, complaint or "").cause
            if complaint:
                unused.setdefault(problem.key, problem)
            else:
                used.add(problem.key)
    return (problem for key, problem in unused.items() if key not in used)


def _param_uses(rules: RuleTables, tree: RuleTree) -> Iterator[tuple[Key, str | None]]:
    """Each parameter that a mod has set, with a complaint if no condition names it."""
    for entry, machine in _machines(rules):
        keys = {name: key for name in machine.params if tree.is_modded(key := (*entry, "params", name))}
        words = {word for row in machine.transitions.values() for word in names_in(row.when)} if keys else set()
        for name, key in keys.items():
            yield key, None if name in words else f"no condition uses it{guess(name, words & machine.params.keys())}"


def _general_uses(rules: RuleTables) -> Iterator[tuple[Key, str | None]]:
    """Each key that some general's brain ignores, for every general that has it, with the reason if this one does."""
    ignored = {name: dict(general.ignored_keys()) for name, general in rules.generals.items()}
    for key in dict.fromkeys(key for keys in ignored.values() for key in keys):
        for name, reasons in ignored.items():
            if rules.tree.origins(full_key := ("generals", name, *key)):
                yield full_key, reasons.get(key)


def _unused_entries(rules: RuleTables, tree: RuleTree) -> Iterator[Problem]:
    used = {(family, name) for key, family, name in references(rules) if family in _HOW_TO_USE and key[-1] != "cure"}
    used |= {("buildings", name) for name, building in rules.buildings.items() if building.cost}
    used |= {(family, ancestor) for family, name in used for ancestor in tree.lineage(family, name)}
    for family, advice in _HOW_TO_USE.items():
        for name in getattr(rules, family):
            if (family, name) not in used and ((older := tree.older_siblings(family, name)) or family == "statuses"):
                yield tree.problem((family, name), f"is new, and {advice}{guess(name, older)}")


def _unused_units(rules: RuleTables, tree: RuleTree) -> Iterator[Problem]:
    used = {name for name, unit in rules.units.items() if unit.cost}
    for scenario in rules.scenarios.values():
        used.update(*(army.kinds_among(rules.units) for army in scenario.armies.values()))
        used.update(trigger.spawn for trigger in scenario.triggers.values() if trigger.spawn)
        used.update(*(camp.units for camp in scenario.camps.values()))
    used |= {thing.kind for game_map in rules.maps.values() for thing in game_map.units}
    used |= {name for _, trigger in trigger_entries(rules) for name in (trigger.spawn, trigger.become) if name}
    used |= {own for one in rules.factions.values() for usual, own in one.replaces.items() if usual in used}
    used |= {ancestor for name in used for ancestor in tree.lineage("units", name)}
    for name in rules.units:
        if name not in used:
            advice = "add cost = N, or name it in the roster of a scenario's army"
            yield tree.problem(("units", name), f"has no cost and is in no roster, so no scenario fields it; {advice}")


def _kind_warnings(rules: RuleTables) -> Warnings:
    types = {aim.type for aim in aims(rules) if aim.type}
    for name, kind in rules.kinds.items():
        key = ("units" if name in rules.units else "buildings", name)
        for place, weapon in weapons_of(kind).items():
            if kind.sight and weapon.range > kind.sight:
                found = f"a range of {weapon.range:g} is beyond a sight of {kind.sight:g}"
                yield [(*key, *place, "range"), (*key, "sight")], f"{found}, and it picks only targets that it sees"
            shot = rules.projectiles.get(weapon.projectile)
            if shot and weapon.range / shot.speed > MOST_IN_THE_AIR * weapon.reload:
                keys: list[Key] = [
                    ("projectiles", weapon.projectile or "", "speed"),
                    (*key, *place, "reload"),
                    (*key, *place, "range"),
                ]
                yield keys, f"{name} would have over {MOST_IN_THE_AIR} projectiles in the air, so they will fly faster"
            if weapon.friendly_fire and not weapon.splash:
                yield [(*key, *place, "friendly_fire"), (*key, *place, "splash")], "friendly fire needs a splash"
        for damage_type in kind.resist:
            if damage_type not in types:
                yield [(*key, "resist", damage_type)], f"no weapon has this type{guess(damage_type, types)}"
        if name in rules.buildings and kind.sight and not kind.weapon:
            yield [(*key, "sight"), (*key, "weapon")], "sight does nothing for a building without a weapon"
        if kind.defense and kind.health is None:
            yield [(*key, "defense"), (*key, "health")], "defense does nothing without health, since it cannot be hit"


def _scenario_warnings(rules: RuleTables) -> Warnings:
    for name, scenario in rules.scenarios.items():
        key, teams = ("scenarios", name), len(scenario.generals)
        for table, parts in (("armies", scenario.armies), ("works", scenario.works), ("triggers", scenario.triggers)):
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
