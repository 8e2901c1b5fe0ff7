"""How each weapon and trigger fares against each victim, given the victim's tags and resistances."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Record, Rows, dtype_of, helper
from ..model.quantities import SIDES
from ..model.rules import GameRules, once_per_rulebook
from .healing import entries_in_play
from .named_senses import named_in_machines, named_in_triggers, named_senses
from .status_rules import UnitTriggerRule, changed_bonuses
from .weapon_rules import WeaponEntry, WeaponRule, weapon_entries

NO_WEAPON = -1

VictimStarts = NewType("VictimStarts", Array)
"""For each row of the stat tables, where its records begin in `Versus`. There is one for each `Aim`."""


class Aim(NamedTuple):
    """All that makes a weapon or trigger treat victims differently. Most are alike in it, and share their records."""

    type: str | None = None
    targets: tuple[str, ...] = ()
    prefer: tuple[str, ...] = ()
    bonus: tuple[tuple[str, float], ...] = ()


class Versus(Record):
    """One aim against one victim."""

    can_hit: bool
    preference: int  # higher for a tag that comes earlier in `prefer`, and 0 for none
    bonus: float
    resist: float


class WeaponInfo(Record):
    """For each row of the weapons' stat table."""

    number: int  # its position in `weapon_entries`
    is_ranged: bool
    is_plain: bool  # it is the only weapon of its kind, and can hit anything within its range
    aim: int
    next_weapon: int  # the row of its owner's next weapon, or `NO_WEAPON`
    first_bonus: int  # Under a status that changes its `bonus`, these `BonusTerm`s stand for that of its aim.
    bonuses: int


class BonusTerm(Record):
    """One entry of a weapon's `bonus`."""

    probe: int  # an aim whose bonus is 0 against the victims for which the entry counts
    factor: float


class Arsenal(NamedTuple):
    """A main weapon has its owner's row of the stat tables. Other `weapons` have rows past those of the kinds."""

    rules: Rows[WeaponRule]
    info: Rows[WeaponInfo]
    versus: Rows[Versus]
    victim_starts: VictimStarts
    bonus_terms: Rows[BonusTerm]


@helper
def against(arsenal: Arsenal, aim: int, victim: int) -> Versus:
    """Here and below, `victim` is a row of the stat tables."""
    return arsenal.versus[arsenal.victim_starts[victim] + aim]


@helper
def versus(arsenal: Arsenal, weapon: int, victim: int) -> Versus:
    return against(arsenal, arsenal.info[weapon].aim, victim)


@helper
def bonus_against(arsenal: Arsenal, weapon: int, victim: int) -> float:
    info = arsenal.info[weapon]
    bonus = 1.0 if info.bonuses else against(arsenal, info.aim, victim).bonus
    for term in range(info.first_bonus, info.first_bonus + info.bonuses):
        if against(arsenal, arsenal.bonus_terms[term].probe, victim).bonus == 0:
            bonus *= arsenal.bonus_terms[term].factor
    return bonus


@helper
def is_too_close(rule: WeaponRule, distance: float) -> bool:
    """Units that overlap are less than 0 apart, which a weapon with no least range does not mind."""
    return rule.least_range > 0 and distance < rule.least_range


@helper
def reaches(arsenal: Arsenal, weapon: int, victim: int, distance: float) -> bool:
    """Whether a weapon can strike that victim from that distance."""
    rule = arsenal.rules[weapon]
    return distance <= rule.range and not is_too_close(rule, distance) and versus(arsenal, weapon, victim).can_hit


@helper
def weapon_for(arsenal: Arsenal, main: int, victim: int, distance: float) -> int:
    """The first of an entity's weapons that can hit the victim and is not too close to it.

    Failing that it is the first that can hit it, and failing that `main`.
    """
    found, weapon = NO_WEAPON, main
    while weapon != NO_WEAPON:
        if versus(arsenal, weapon, victim).can_hit:
            if not is_too_close(arsenal.rules[weapon], distance):
                return weapon
            found = weapon if found == NO_WEAPON else found
        weapon = arsenal.info[weapon].next_weapon
    return main if found == NO_WEAPON else found


def aim_of(source: WeaponRule | UnitTriggerRule | None) -> Aim:
    if isinstance(source, WeaponRule):
        return Aim(source.type, tuple(source.targets or ()), tuple(source.prefer), tuple(source.bonus.items()))
    return Aim(source.type, tuple(source.only or ())) if source else Aim()


def bonus_probes(rules: GameRules, entry: WeaponEntry) -> dict[str, Aim]:
    """For a weapon whose `bonus` a status can change, the `probe` of each tag that it has or can gain."""
    if entry.rule is None or entry.key not in changed_bonuses(rules):
        return {}
    own = entry.rule.bonus
    gained = {tag: Aim(bonus=((tag, 0.0),)) for tag in changed_bonuses(rules)[entry.key]}
    # Of a victim's own name and its ancestors' only the nearest counts, so a probe must know those that are rivals.
    return gained | {tag: Aim(bonus=tuple((rival, float(rival != tag)) for rival in own)) for tag in own}


@once_per_rulebook
def aims(rules: GameRules) -> dict[Aim, int]:
    """Each different aim, with its number."""
    senses = (named_senses(rules)[name] for name in (*named_in_machines(rules), *named_in_triggers(rules)))
    found = dict.fromkeys(
        [
            *(aim_of(entry.rule) for entry in (*weapon_entries(rules), *entries_in_play(rules))),
            *(Aim(targets=(sense.tag,)) for sense in senses if sense.tag),
            *(probe for entry in weapon_entries(rules) for probe in bonus_probes(rules, entry).values()),
        ]
    )
    return {aim: number for number, aim in enumerate(found)}


def victim_records(rules: GameRules, kind: str, gained: Iterable[str], resist: Mapping[str, float]) -> Array:
    """The `Versus` of every aim against a kind that has gained some tags, and has these resistances."""
    lineage, tags, records = rules.lineage(kind), rules.tags(kind).union(gained), []
    for aim in aims(rules):
        bonus = dict(aim.bonus)
        by_name = next((bonus[ancestor] for ancestor in lineage if ancestor in bonus), 1.0)
        by_tags = math.prod(factor for tag, factor in aim.bonus if tag in tags and tag not in lineage)
        can_hit = not aim.targets or not tags.isdisjoint(aim.targets)
        preference = next((len(aim.prefer) - place for place, tag in enumerate(aim.prefer) if tag in tags), 0)
        records.append((can_hit, preference, by_name * by_tags, 1.0 if aim.type is None else resist.get(aim.type, 1.0)))
    return np.array(records, dtype_of(Versus))


@once_per_rulebook
def kind_victims(rules: GameRules) -> Array:
    """[kind, aim] of `Versus`."""
    return np.stack([victim_records(rules, name, (), kind.resist) for name, kind in rules.kinds.items()])


@once_per_rulebook
def weapon_info(rules: GameRules) -> Array:
    """A `WeaponInfo` for each weapon and side."""
    rows, following = [], dict[str, int]()
    for number, (kind, _, weapon) in reversed(list(enumerate(weapon_entries(rules)))):
        is_plain = not (rules.kinds[kind].weapons or (weapon and (weapon.targets or weapon.least_range)))
        facts = number, bool(weapon and weapon.projectile), is_plain, aims(rules)[aim_of(weapon)]
        for side in reversed(range(SIDES)):
            rows.append((*facts, following[kind] * SIDES + side if kind in following else NO_WEAPON, 0, 0))
        following[kind] = number
    return np.array(rows[::-1], dtype_of(WeaponInfo))
