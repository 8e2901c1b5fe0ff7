"""The mistakes in prices, requirements, producers, upgrades and factions."""

from collections.abc import Iterable, Iterator

from ...engine.errors import unknown
from ...engine.rules import Faults, Key
from ...engine.rules.conditions import condition_faults
from ..generals.investing.build_order import row_senses
from ..model.kinds import BuildingRule
from ..model.prices import by_resource, family_of, goods, resource_names
from ..systems.good_rules import MOST_UPGRADES
from ..systems.weapon_rules import tag_fault
from .tables import RuleTables

FAMILIES = ("units", "buildings", "upgrades")


def economy_references(rules: RuleTables) -> Iterable[tuple[Key, str, str]]:
    """Each key that names an entry, with that entry's family and name."""
    for family in FAMILIES:
        for name, good in getattr(rules, family).items():
            yield from _goods_named(rules, (family, name, "requires"), enumerate(good.requires))
            made = getattr(good, "production", None)
            for listed in ("units", "upgrades") if made else ():
                products = enumerate(getattr(made, listed) or ())
                yield from (((family, name, "production", listed, n), listed, one) for n, one in products)
    yield ("rules", "appraisal", "sappers"), "behaviors", rules.rules.appraisal.sappers
    for name, upgrade in rules.upgrades.items():
        if upgrade.apply is not None:
            yield ("upgrades", name, "apply"), "statuses", upgrade.apply
    for name, faction in rules.factions.items():
        for family in FAMILIES:
            yield from ((("factions", name, family, n), family, one) for n, one in enumerate(getattr(faction, family)))
        for usual, own in faction.replaces.items():
            family = "buildings" if usual in rules.buildings else "units"
            yield from ((("factions", name, "replaces", usual), family, one) for one in (usual, own))
    for name, level in rules.difficulties.items():
        yield from _goods_named(rules, ("difficulties", name, "banned"), enumerate(level.banned))
    for name, general in rules.generals.items():
        yield from _goods_named(rules, ("generals", name, "buy"), ((one, one) for one in general.buy))
        for row, rule in general.build_order.items():
            yield from _goods_named(rules, ("generals", name, "build_order", row), [("buy", rule.buy)])


def _goods_named(rules: RuleTables, key: Key, names: Iterable[tuple[str | int, str]]) -> Iterator[tuple[Key, str, str]]:
    """A name that may be of any good is looked for in the family that has or had it."""
    for place, name in names:
        has_had = (
            one for one in FAMILIES if name in rules.tree.lineages.get(one, ()) or rules.tree.removed((one, name))
        )
        yield (*key, place), family_of(rules, name) if name in goods(rules) else next(has_had, "goods"), name


def is_droppable(key: Key) -> bool:
    """Whether the key is in a list that, like a roster, simply drops what a mod has removed."""
    return (key[0] == "factions" and key[2] != "replaces") or key[2:3] in (("production",), ("buy",))


def economy_faults(rules: RuleTables) -> Faults:
    for family in FAMILIES:
        for name, good in getattr(rules, family).items():
            for key in ("cost", "upkeep", "income"):
                yield from _amount_faults(rules, (family, name, key), getattr(good, key, None))
    for name, general in rules.generals.items():
        for row, rule in general.build_order.items():
            faults = condition_faults(rule.when, row_senses(rules, name), {})
            yield from ((("generals", name, "build_order", row, "when"), fault) for fault in faults)
    yield from _replacement_faults(rules)
    for number, (name, upgrade) in enumerate(rules.upgrades.items()):
        key = "upgrades", name
        if number == MOST_UPGRADES:
            yield key, f"is past the limit of {MOST_UPGRADES} upgrades"
        if name in rules.kinds:
            yield key, "is also the name of a unit or building; call one of them something else"
        if upgrade.only and upgrade.apply is None:
            yield (*key, "only"), 'has no status to narrow; add apply = "STATUS"'
        yield from (
            ((*key, "only", n), why) for n, tag in enumerate(upgrade.only or ()) if (why := tag_fault(rules, tag))
        )


def _replacement_faults(rules: RuleTables) -> Faults:
    """All factions play on the same ground."""
    for name, faction in rules.factions.items():
        for usual, own in faction.replaces.items():
            if {usual, own} <= rules.buildings.keys():
                one, other = (_on_the_ground(rules.buildings[kind]) for kind in (usual, own))
                if key := next((key for key in one if one[key] != other[key]), None):
                    found = f"{own} differs from {usual} in `{key}`, so cannot stand in its place"
                    yield ("factions", name, "replaces", usual), f'{found}; use extends = "{usual}"'


def _on_the_ground(building: BuildingRule) -> dict[str, object]:
    has = {key: bool(getattr(building, key)) for key in ("vital", "domination", "deposit", "gate", "health")}
    return {"footprint": building.footprint, **has}


def _amount_faults(rules: RuleTables, key: Key, amounts: object) -> Faults:
    named = amounts if isinstance(amounts, dict) else getattr(amounts, "model_extra", None) or {}
    for name in named:
        if name not in resource_names(rules):
            yield (*key, name), unknown("resource", name, resource_names(rules))
    if key[-1] == "cost" and named and not by_resource(named):
        yield key, "is nothing at all; give it a price over 0, or remove the key to take it off the market"
