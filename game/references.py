"""The mistakes that no single table shows: names that lead nowhere, and parts that do not fit together."""

from collections.abc import Iterable, Mapping

from ..engine.ai.senses import describe_senses
from ..engine.errors import unknown
from ..engine.rules import Faults, Key, Tree
from .lineup import seating_complaint
from .rulebook import Rulebook
from .systems.behavior import UNIT_ACTIONS, UnitSenses
from .systems.orders import ORDERS
from .systems.squads import SQUAD_ACTIONS, SquadSenses

_NOUNS = {"difficulties": "difficulty", "squads": "squad machine"}


def find_faults(rules: Rulebook, tree: Tree) -> Faults:
    for key, family, name in _references(rules):
        entries: Mapping[str, object] = getattr(rules, family)
        if name in entries:
            continue
        if removal := tree.removed((family, name)):
            if key[-2:-1] != ("roster",):
                yield key, f"{name!r} was removed at {removal}"
        else:
            yield key, unknown(_NOUNS.get(family, family.removesuffix("s")), name, entries)
    yield from _kind_faults(rules, tree)
    for name, machine in rules.behaviors.items():
        yield from _under(("behaviors", name), machine.machine_faults(describe_senses(UnitSenses), UNIT_ACTIONS))
    for name, machine in rules.squads.items():
        yield from _under(("squads", name), machine.machine_faults(describe_senses(SquadSenses), SQUAD_ACTIONS))
    for name, general in rules.generals.items():
        yield from _under(("generals", name), general.faults())
    symbols: dict[str, str] = {}
    for name, terrain in rules.terrain.items():
        if symbols.setdefault(terrain.symbol, name) != name:
            yield ("terrain", name, "symbol"), f"{terrain.symbol!r} already stands for {symbols[terrain.symbol]}"
    for name, chart in rules.maps.items():
        yield from _under(("maps", name), chart.faults(rules.terrain, rules.buildings))
    for name, scenario in rules.scenarios.items():
        sound = scenario.map in rules.maps and rules.generals.keys() >= set(scenario.generals)
        if sound and (complaint := seating_complaint(rules, scenario, scenario.map, scenario.generals)):
            yield ("scenarios", name, "map"), complaint


def _references(rules: Rulebook) -> Iterable[tuple[Key, str, str]]:
    """Each key that names an entry, with that entry's family and name."""
    for family, kinds in (("units", rules.units), ("buildings", rules.buildings)):
        for name, kind in kinds.items():
            yield (family, name, "sprite"), "sprites", kind.sprite
            if kind.weapon and kind.weapon.projectile:
                yield (family, name, "weapon", "projectile"), "projectiles", kind.weapon.projectile
    for name, unit in rules.units.items():
        for order in ORDERS:
            key = ("units", name, "behaviors", order) if order in unit.behaviors else ("behaviors", order)
            yield key, "behaviors", unit.behavior_for(order)
    for name, projectile in rules.projectiles.items():
        yield ("projectiles", name, "sprite"), "sprites", projectile.sprite
    for name, terrain in rules.terrain.items():
        if look := terrain.look:
            yield from ((("terrain", name, "look", "scenery", sprite), "sprites", sprite) for sprite in look.scenery)
            if look.over:
                yield ("terrain", name, "look", "over"), "terrain", look.over
    for name, general in rules.generals.items():
        yield from ((("generals", name, "squads", order), "squads", machine) for order, machine in general.squads)
    yield from _scenario_references(rules)


def _scenario_references(rules: Rulebook) -> Iterable[tuple[Key, str, str]]:
    for name, scenario in rules.scenarios.items():
        key = ("scenarios", name)
        yield (*key, "map"), "maps", scenario.map
        yield from (((*key, "generals", seat), "generals", who) for seat, who in enumerate(scenario.generals))
        yield from (((*key, "difficulty", n), "difficulties", level) for n, level in enumerate(scenario.difficulty))
        yield from (((*key, "works", part, "kind"), "buildings", works.kind) for part, works in scenario.works.items())
        for part, army in scenario.armies.items():
            yield from (((*key, "armies", part, "roster", unit), "units", unit) for unit in army.roster)


def _kind_faults(rules: Rulebook, tree: Tree) -> Faults:
    lineages = {name for family in ("units", "buildings") for line in tree.lineages[family].values() for name in line}
    for name, kind in rules.kinds.items():
        family = "buildings" if name in rules.buildings else "units"
        if name in rules.buildings and name in rules.units:
            yield (family, name), "is also the name of a unit; call one of them something else"
        if kind.weapon and kind.sight is None:
            yield (family, name, "weapon"), "needs sight to find its targets; add sight = N"
        for victim in kind.weapon.bonus if kind.weapon else ():
            # Like a roster, a bonus simply drops what a mod has removed.
            if victim not in lineages and not (tree.removed(("units", victim)) or tree.removed(("buildings", victim))):
                yield (family, name, "weapon", "bonus", victim), unknown("unit or building", victim, lineages)
        if kind.regeneration and kind.health is None:
            yield (family, name, "regeneration"), "has nothing to heal without health; add health = N"
        if kind.vital and kind.health is None:
            yield (family, name, "vital"), "can never fall without health; add health = N"


def _under(key: Key, faults: Faults) -> Faults:
    return (((*key, *rest), message) for rest, message in faults)
