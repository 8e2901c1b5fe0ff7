"""The mistakes that no single table shows: names that lead nowhere, and parts that do not fit together."""

from collections.abc import Iterable, Mapping, Set
from itertools import chain
from typing import Any

from ...engine.ai.senses import describe_senses
from ...engine.errors import InputError, unknown
from ...engine.rules import Faults, Key, Repairs, RuleTree, Source, dotted, faults_under, parse_key
from ...engine.words import listed
from ..generals.battles.plan_rules import plan_faults, plan_references
from ..generals.brain import BEHAVIORS, SENSES
from ..maps.landscape import places_on, stretched_sides, tiles_and_places, walking_cost
from ..maps.resolving import resolve_maps
from ..maps.rules import LEAST_COST
from ..maps.works import NoRoomError
from ..model.factions import NO_FACTION
from ..model.kinds import KindRule
from ..model.prices import goods
from ..model.scenarios import ScenarioRule
from ..systems.named_senses import named_ranges
from ..systems.orders import ORDERS
from ..systems.plugin import KindCheck
from ..systems.resources import MOST_RESOURCES, is_sense_name
from ..systems.squads import SQUAD_ACTIONS, SquadSenses
from ..systems.unit_actions import unit_actions
from ..systems.unit_senses import unit_senses
from ..systems.weapon_rules import weapons_of
from .asset_checks import key_faults, sheet_faults, sound_faults
from .economy_checks import economy_faults, economy_references, is_droppable
from .effect_looks import effect_faults, effect_references
from .lineup import alliances_fault, generals_fault, line_up
from .scenario_checks import scenario_row_faults
from .tables import RuleTables
from .trigger_checks import status_faults, status_references

INTERLOCKED = ("behaviors", "squads", "roles", "plans", "generals", "maps")
"""The families in which one table of an entry names or needs another."""

_NOUNS = {
    "statuses": "status",
    "difficulties": "difficulty",
    "squads": "squad machine",
    "goods": "unit, building or upgrade",
}
_MOST_USERS_LISTED = 10


def find_faults(rules: RuleTables, tree: RuleTree, repairs: Repairs) -> Faults:
    """It passes over the parts that failed their schema and needed `repairs`, and over what depends on them."""
    faults = chain(
        _name_faults(rules, tree, repairs.unsound),
        _kind_faults(rules),
        status_faults(rules),
        _machine_faults(rules),
        plan_faults(rules),
        _movement_faults(rules),
        _resource_faults(rules),
        economy_faults(rules),
        _map_faults(rules, tree),
        _scenario_faults(rules, tree, repairs),
        scenario_row_faults(rules),
        *(sheet_faults(("sprites", name), sprite, tree) for name, sprite in rules.sprites.items()),
        sound_faults(rules.viewer.sounds, tree),
        effect_faults(rules),
        key_faults(rules.viewer.keys),
    )
    located = ((repairs.written(key), message) for key, message in faults)
    return ((key, message) for key, message in located if not repairs.covers(key))


def find_unchecked(rules: RuleTables, tree: RuleTree, repairs: Repairs) -> list[Key]:
    """The parts that `find_faults` has had to pass over, wholly or partly."""
    return [
        *repairs.unchecked(tree),
        *(("maps", name) for name, game_map in rules.maps.items() if not game_map.is_resolved),
        *(("scenarios", name) for name, rule in rules.scenarios.items() if not _can_line_up(rules, rule, repairs)),
    ]


def works_faults(rules: RuleTables, name: str) -> Faults:
    """Whether a scenario's works fit on its own map. The rules are that scenario's, and have no other fault."""
    if rules.scenarios[name].works:
        lineup = line_up(rules, name)
        try:
            tiles_and_places(rules, name, lineup.map, len(lineup.generals), lineup.stretch)
        except NoRoomError as error:
            yield ("scenarios", name, "works", error.name, "count"), error.reason


def _name_faults(rules: RuleTables, tree: RuleTree, unsound: Set[Key]) -> Faults:
    orphaned: dict[Key, list[Key]] = {}
    for key, family, name in references(rules):
        entries: Mapping[str, object] = goods(rules) if family == "goods" else getattr(rules, family)
        if name in entries or not unsound.isdisjoint([(family, name), key[:2]]):
            continue
        if not (removal := tree.removed((family, name))):
            is_abstract = name in tree.lineages.get(family, ())
            fault = unknown(_NOUNS.get(family, family.removesuffix("s")), name, entries)
            yield key, f"{name!r} is abstract, only to be extended; name an heir of it" if is_abstract else fault
        elif key[-2:-1] == ("roster",) or key[2::2] == ("camps", "units") or is_droppable(key):
            continue
        elif tree.rank(key) > tree.rank((family, name)):
            yield key, f"{name!r} was removed at {removal}"
        else:
            orphaned.setdefault((family, name), []).append(key)
    for entry, users in orphaned.items():
        yield entry, f"is removed here, but {_still_needed(tree, entry, users)}"


def _still_needed(tree: RuleTree, entry: Key, users: list[Key]) -> str:
    if entry in users:
        return "its order needs it; keep it, or give every unit another under behaviors"
    names = listed(list(dict.fromkeys(dotted(key[:2]) for key in users)), _MOST_USERS_LISTED, last=", ")
    first = tree.problem(users[0], "")
    return f"still used by {names} (as {dotted(users[0])} at {Source(first.file, first.line)}); change or remove those"


def _machine_faults(rules: RuleTables) -> Faults:
    senses, actions = unit_senses(rules.registry), unit_actions(rules.registry)
    for name, machine in rules.behaviors.items():
        named = named_ranges(rules).keys() - machine.params  # a parameter hides a named sense
        yield from faults_under(("behaviors", name), machine.machine_faults(named | senses.keys(), actions))
    for name, machine in rules.squads.items():
        yield from faults_under(("squads", name), machine.machine_faults(describe_senses(SquadSenses), SQUAD_ACTIONS))
    for name, general in rules.generals.items():
        yield from faults_under(("generals", name), general.faults())


def _movement_faults(rules: RuleTables) -> Faults:
    for name, movement in rules.movements.items():
        costs = {("others",): movement.others, **{("costs", terrain): cost for terrain, cost in movement.costs.items()}}
        for key, cost in costs.items():
            if cost and cost < LEAST_COST:
                yield ("movements", name, *key), f"must be at least {LEAST_COST}, or 0 to block, not {cost:g}"


def _resource_faults(rules: RuleTables) -> Faults:
    taken = {*SENSES, *BEHAVIORS, *rules.registry.senses, *unit_senses(rules.registry)}
    for number, name in enumerate(rules.resources):
        if number == MOST_RESOURCES:
            yield ("resources", name), f"is past the limit of {MOST_RESOURCES} resources"
        elif name in taken:
            yield ("resources", name), "is the name of a sense already; call it something else"
        elif not is_sense_name(name):
            yield (
                ("resources", name),
                "cannot be named in a condition; use letters, digits and _, and no word like `or`",
            )


def _map_faults(rules: RuleTables, tree: RuleTree) -> Faults:
    symbols: dict[str, str] = {}
    for name, terrain in rules.terrain.items():
        if (other := symbols.setdefault(terrain.symbol, name)) != name:
            keys = ("terrain", name, "symbol"), ("terrain", other, "symbol")
            yield tree.latest(keys), f"{terrain.symbol!r} stands for both {other} and {name}"
    if len(symbols) < len(tree.values["terrain"]):
        return  # without its legend, no map can be read
    yield from resolve_maps(rules, tree)


def _can_line_up(rules: RuleTables, scenario: ScenarioRule, repairs: Repairs) -> bool:
    """Whether its map and generals are sound enough to be tried together."""
    game_map = rules.maps.get(scenario.map)
    if game_map is None or not game_map.is_resolved or not rules.generals.keys() >= set(scenario.generals):
        return False
    kinds = {thing.kind for thing in game_map.objects}
    needs = [("maps", scenario.map), *(("buildings", kind, "vital") for kind in kinds)]
    is_repaired = any(repairs.covers(key) for key in needs) or any(key[:2] == needs[0] for key in repairs.changes)
    return rules.buildings.keys() >= kinds and not is_repaired


def _scenario_faults(rules: RuleTables, tree: RuleTree, repairs: Repairs) -> Faults:
    for name, scenario in rules.scenarios.items():
        if not _can_line_up(rules, scenario, repairs):
            continue
        game_map = rules.maps[scenario.map]
        keys = ("scenarios", name, "map"), ("maps", scenario.map)
        if fault := generals_fault(rules, scenario, scenario.map, scenario.generals):
            yield tree.latest([*keys, ("scenarios", name, "generals")]), fault
            continue
        if fault := alliances_fault(scenario.alliances, len(scenario.generals)):
            yield tree.latest([("scenarios", name, "alliances"), ("scenarios", name, "generals")]), fault
            continue
        places = places_on(game_map, len(scenario.generals)) if scenario.objects else []
        if not walking_cost(rules, game_map.tiles(rules.terrain), places).any():
            yield tree.latest(keys), f"{scenario.map!r} has no open ground for units to stand on"
        if rules.difficulties.keys() >= {*scenario.difficulty} and {*rules.factions, NO_FACTION} >= {
            *scenario.factions
        }:
            try:
                stretched_sides(game_map.size, line_up(rules, name).stretch)
            except InputError as error:
                yield ("scenarios", name, "armies"), str(error)


def references(rules: RuleTables) -> Iterable[tuple[Key, str, str]]:
    """Each key that names an entry, with that entry's family and name."""
    for family, kinds in (("units", rules.units), ("buildings", rules.buildings)):
        for name, kind in kinds.items():
            yield (family, name, "sprite"), "sprites", kind.sprite
            for key, weapon in weapons_of(kind).items():
                if weapon.projectile:
                    yield (family, name, *key, "projectile"), "projectiles", weapon.projectile
    for name, unit in rules.units.items():
        yield from ((("units", name, "behaviors", order), "behaviors", own) for order, own in unit.behaviors.items())
        for usual in (machine for machine in map(unit.behavior_for, ORDERS) if machine not in unit.behaviors.values()):
            yield ("behaviors", usual), "behaviors", usual
    for name, projectile in rules.projectiles.items():
        yield ("projectiles", name, "sprite"), "sprites", projectile.sprite
    yield from _look_references(rules)
    for name, general in rules.generals.items():
        yield from ((("generals", name, "squads", order), "squads", machine) for order, machine in general.squads)
        if general.portrait is not None:
            yield ("generals", name, "portrait"), "sprites", general.portrait
    yield from plan_references(rules)
    yield from economy_references(rules)
    yield from _movement_references(rules)
    yield from status_references(rules)
    yield from effect_references(rules)
    yield from _map_references(rules)
    yield from _scenario_references(rules)


def _look_references(rules: RuleTables) -> Iterable[tuple[Key, str, str]]:
    drawn = [(("terrain", name, "look"), terrain.look) for name, terrain in rules.terrain.items() if terrain.look]
    for name, map_look in rules.looks.items():
        for terrain, look in map_look.terrain.items():
            yield (key := ("looks", name, "terrain", terrain)), "terrain", terrain
            drawn = [*drawn, (key, look)]
    for key, look in drawn:
        yield from (((*key, "scenery", sprite), "sprites", sprite) for sprite in look.scenery)
        if look.over:
            yield (*key, "over"), "terrain", look.over


def _movement_references(rules: RuleTables) -> Iterable[tuple[Key, str, str]]:
    for name, movement in rules.movements.items():
        yield from ((("movements", name, "costs", terrain), "terrain", terrain) for terrain in movement.costs)
    for name, unit in rules.units.items():
        if unit.movement is not None:
            yield ("units", name, "movement"), "movements", unit.movement


def _map_references(rules: RuleTables) -> Iterable[tuple[Key, str, str]]:
    for name, game_map in rules.maps.items():
        if game_map.look is not None:
            yield ("maps", name, "look"), "looks", game_map.look
        for key, kind in game_map.generate.kinds.items() if game_map.generate else ():
            yield ("maps", name, "generate", key), "buildings", kind
        for number, thing in enumerate(game_map.listed):
            yield (
                ("maps", name, "objects", number, "kind"),
                "units" if thing.kind in rules.units else "buildings",
                thing.kind,
            )


def _scenario_references(rules: RuleTables) -> Iterable[tuple[Key, str, str]]:
    for name, scenario in rules.scenarios.items():
        key = ("scenarios", name)
        yield (*key, "map"), "maps", scenario.map
        yield from (((*key, "other_maps", n), "maps", one) for n, one in enumerate(scenario.other_maps))
        yield from (((*key, "generals", n), "generals", who) for n, who in enumerate(scenario.generals))
        yield from (((*key, "difficulty", n), "difficulties", level) for n, level in enumerate(scenario.difficulty))
        named = ((n, faction) for n, faction in enumerate(scenario.factions) if faction != NO_FACTION)
        yield from (((*key, "factions", n), "factions", faction) for n, faction in named)
        yield from (((*key, "works", part, "kind"), "buildings", works.kind) for part, works in scenario.works.items())
        for row, trigger in scenario.triggers.items():
            if trigger.spawn is not None:
                yield (*key, "triggers", row, "spawn"), "units", trigger.spawn
        for part, camp in scenario.camps.items():
            yield from (((*key, "camps", part, "units", unit), "units", unit) for unit in camp.units)
            if camp.near is not None:
                yield (*key, "camps", part, "near"), "buildings", camp.near
        for part, army in scenario.armies.items():
            yield from (((*key, "armies", part, "roster", unit), "units", unit) for unit in army.roster)


def _kind_faults(rules: RuleTables) -> Faults:
    for name, kind in rules.kinds.items():
        key = ("buildings" if name in rules.buildings else "units", name)
        if name in rules.buildings and name in rules.units:
            yield key, "is also the name of a unit; call one of them something else"
        for check in rules.registry.checks:
            yield from faults_under(key, _found_by(check, rules, kind))


def _found_by(check: KindCheck, rules: RuleTables, kind: KindRule) -> Faults:
    """A plug-in's check may give a key as dotted text, and may be miswritten."""
    found: Any = check(rules, kind) or ()
    for fault in [found] if isinstance(found, str) else found:
        match fault:
            case (str() | tuple() as at, str() as why):
                yield parse_key(at) if isinstance(at, str) else at, why
            case _:
                place = f"{check.__code__.co_filename}:{check.__code__.co_firstlineno}"
                raise InputError(f"{place}: {check.__name__} must yield pairs of a key and a message, not {fault!r}")
