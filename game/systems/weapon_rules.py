"""What TOML says about weapons, and the tables that kernels get from it: which weapon can hit what, and how hard."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from ...engine.ecs import Array, Record, Rows, blank, helper
from ...engine.errors import unknown
from ...engine.rules import Faults, Key, Rule
from ..model.kinds import KindRule
from ..model.quantities import SIDES, Amount, Distance, Factor, Interval
from ..model.rules import GameRules, once_per_rulebook

MOST_OTHER_WEAPONS = 7
NO_WEAPON = -1


class WeaponRule(Rule):
    """Lets it attack what it sees."""

    damage: Amount = Field(description="Hit points that a blow takes, on average, before defense.")
    range: Distance = Field(description="Pixels from its own edge to the target's edge within which it attacks.")
    reload: Interval = Field(description="Seconds between blows.")
    projectile: str | None = Field(default=None, description="What it looses. Without one, blows land at once.")
    type: str | None = Field(default=None, description="Its type of damage, which a victim may `resist`.")
    bonus: dict[str, Factor] = Field(
        default={},
        description="Factors on its damage, by the victim's tags. They multiply, but of the victim's own name and "
        "those of its ancestors only the nearest counts.",
    )
    targets: Annotated[list[str], Field(min_length=1)] | None = Field(
        default=None, description="It can hit only what has one of these tags. Without the key it can hit anything."
    )
    prefer: list[str] = Field(
        default=[], description="Tags of the enemies that it picks before nearer ones, the most wanted first."
    )
    least_range: Distance = Field(default=0, description="Pixels, edge to edge, within which it cannot attack.")
    splash: Distance = Field(
        default=0, description="Pixels round a blow within which other enemy units are hurt too, less with distance."
    )
    friendly_fire: bool = Field(default=False, description="Whether its splash hurts its own team's units too.")

    @property
    def is_selective(self) -> bool:
        """Whether the nearest enemy may be the wrong target for it."""
        return bool(self.targets or self.prefer or self.least_range)


class OtherWeaponsRule(Rule):
    weapons: Annotated[dict[str, WeaponRule], Field(max_length=MOST_OTHER_WEAPONS)] = Field(
        default={}, description="More weapons beside `weapon`, by name. Each that can hit the target does so."
    )


class WeaponEntry(NamedTuple):
    kind: str
    key: Key  # within that unit or building
    rule: WeaponRule | None


class WeaponInfo(Record):
    """For each row of the weapons' stat table."""

    is_ranged: bool
    is_plain: bool  # it is the only weapon of its kind, and can hit anything within its range
    versus: int  # where its records begin in `Versus`; add the victim's kind
    next_weapon: int  # the row of the same kind's next weapon, or `NO_WEAPON`


class Versus(Record):
    """A weapon against one kind of victim."""

    can_hit: bool
    preference: int  # higher for a tag that comes earlier in `prefer`, and 0 for none
    bonus: float
    resist: float


class Arsenal(NamedTuple):
    """The first rows are those of the stat tables, and hold each kind's `weapon`. Its other `weapons` follow."""

    rules: Rows[WeaponRule]
    info: Rows[WeaponInfo]
    versus: Rows[Versus]


@helper
def versus(arsenal: Arsenal, weapon: int, victim_kind: int) -> Versus:
    return arsenal.versus[arsenal.info[weapon].versus + victim_kind]


@helper
def is_too_close(rule: WeaponRule, distance: float) -> bool:
    """Units that overlap are less than 0 apart, which a weapon with no least range does not mind."""
    return rule.least_range > 0 and distance < rule.least_range


@helper
def reaches(arsenal: Arsenal, weapon: int, victim_kind: int, distance: float) -> bool:
    """Whether a weapon can strike a victim of that kind from that distance."""
    rule = arsenal.rules[weapon]
    return distance <= rule.range and not is_too_close(rule, distance) and versus(arsenal, weapon, victim_kind).can_hit


@helper
def weapon_for(arsenal: Arsenal, main: int, victim_kind: int, distance: float) -> int:
    """The first of a kind's weapons that can hit the victim and is not too close to it.

    Failing that it is the first that can hit it, and failing that `main`.
    """
    found, weapon = NO_WEAPON, main
    while weapon != NO_WEAPON:
        if versus(arsenal, weapon, victim_kind).can_hit:
            if not is_too_close(arsenal.rules[weapon], distance):
                return weapon
            found = weapon if found == NO_WEAPON else found
        weapon = arsenal.info[weapon].next_weapon
    return main if found == NO_WEAPON else found


def weapons_of(kind: KindRule) -> dict[Key, WeaponRule]:
    """Each of its weapons by its key, the main one first."""
    others = {("weapons", name): weapon for name, weapon in kind.weapons.items()}
    return {("weapon",): kind.weapon, **others} if kind.weapon else others


@once_per_rulebook
def weapon_entries(rules: GameRules) -> list[WeaponEntry]:
    """A weapon's number is its position here: a main weapon has the number of its kind, and all others come after."""
    kinds = rules.kinds.items()
    mains = [WeaponEntry(name, ("weapon",), kind.weapon) for name, kind in kinds]
    return mains + [
        WeaponEntry(name, ("weapons", key), rule) for name, kind in kinds for key, rule in kind.weapons.items()
    ]


@once_per_rulebook
def weapon_tables(rules: GameRules) -> tuple[Array, Array]:
    """The records of `WeaponInfo` and `Versus`. Weapons that treat all victims alike share the latter."""
    entries = weapon_entries(rules)
    info, starts, matchups = blank(WeaponInfo, len(entries) * SIDES), {}, []
    following: dict[str, int] = {}
    for number, (kind, _, weapon) in reversed(list(enumerate(entries))):
        likeness = weapon and repr((weapon.type, weapon.bonus, weapon.targets, weapon.prefer))
        if likeness not in starts:
            starts[likeness] = len(matchups) * len(rules.kinds)
            matchups.append(_against_each_kind(rules, weapon))
        rows = info[number * SIDES : (number + 1) * SIDES]
        rows["is_ranged"], rows["versus"] = bool(weapon and weapon.projectile), starts[likeness]
        rows["is_plain"] = not (rules.kinds[kind].weapons or (weapon and (weapon.targets or weapon.least_range)))
        rows["next_weapon"] = following[kind] * SIDES + np.arange(SIDES) if kind in following else NO_WEAPON
        following[kind] = number
    return info, np.concatenate(matchups)


def _against_each_kind(rules: GameRules, weapon: WeaponRule | None) -> Array:
    records = blank(Versus, len(rules.kinds))
    records["can_hit"], records["bonus"], records["resist"] = True, 1.0, 1.0
    if weapon and (weapon.type or weapon.bonus or weapon.is_selective):
        for number, (name, kind) in enumerate(rules.kinds.items()):
            tags, lineage = rules.tags(name), rules.lineage(name)
            by_name = next((weapon.bonus[ancestor] for ancestor in lineage if ancestor in weapon.bonus), 1.0)
            by_tags = [factor for tag, factor in weapon.bonus.items() if tag in tags and tag not in lineage]
            can_hit = weapon.targets is None or not tags.isdisjoint(weapon.targets)
            preference = next((len(weapon.prefer) - n for n, tag in enumerate(weapon.prefer) if tag in tags), 0)
            records[number] = can_hit, preference, by_name * math.prod(by_tags), kind.resist.get(weapon.type, 1.0)
    return records


def weapon_faults(rules: GameRules, kind: KindRule) -> Faults:
    if kind.weapon and kind.sight is None:
        yield ("weapon",), "needs sight to find its targets; add sight = N"
    if kind.weapons and not kind.weapon:
        yield ("weapons",), "are weapons beside the main one, and there is none; make one of them `weapon`"
    for key, weapon in weapons_of(kind).items():
        if weapon.least_range > weapon.range:
            yield (*key, "least_range"), f"is beyond its range of {weapon.range:g}, so it could never attack"
        for place, tag in _tags_named(weapon):
            # Like a roster, a weapon simply drops what a mod has removed.
            is_removed = any(rules.tree.removed((family, tag)) for family in ("units", "buildings"))
            if tag not in _all_tags(rules) and not is_removed:
                yield (*key, *place), unknown("unit, building or tag", tag, _all_tags(rules))


def _tags_named(weapon: WeaponRule) -> Iterator[tuple[Key, str]]:
    yield from ((("bonus", tag), tag) for tag in weapon.bonus)
    lists: dict[str, Sequence[str]] = {"targets": weapon.targets or (), "prefer": weapon.prefer}
    yield from (((key, n), tag) for key, tags in lists.items() for n, tag in enumerate(tags))


@once_per_rulebook
def _all_tags(rules: GameRules) -> set[str]:
    lineages = (line for family in ("units", "buildings") for line in rules.tree.lineages[family].values())
    return {name for line in lineages for name in line}.union(*(kind.tags for kind in rules.kinds.values()))
