"""What a unit knows of itself and of the enemy that it sees. Its state machine and its triggers read these."""

from typing import Annotated, NamedTuple

from ...engine.ai.senses import ZeroOrMore, ZeroOrOne, describe_senses
from ...engine.ecs import (
    Record,
    Rows,
    helper,
)
from ..model.rules import GameRules, once_per_rulebook
from .components import Bodies, exists, gap
from .distance_fields import AllFields
from .named_senses import named_in_machines
from .navigation import Route
from .orders import Member
from .registry import Registry, meanings
from .sight import Dangerous, Sight, SightRule
from .versus import Arsenal, reaches, weapon_for
from .weapons import Weapon

FAR = 1e9  # pixels to what is not there


class UnitSenses(Record):
    """The senses that the machine itself needs. Other mechanics add theirs with `Plugin.unit_sense`."""

    has_target: Annotated[ZeroOrOne, "1 while it sees an enemy that it can get at, or is provoked by one."]
    enemy_distance: Annotated[ZeroOrMore, "Pixels, edge to edge, to the enemy that it sees; a billion if none."]
    in_range: Annotated[ZeroOrOne, "1 if its weapon can strike that enemy from here."]
    sight: Annotated[ZeroOrMore, "Its own sight."]
    range: Annotated[ZeroOrMore, "Its weapon's range. Of several, that of the first which suits the enemy it sees."]
    armed: Annotated[ZeroOrOne, "1 if it has a weapon, or a trigger that damages others."]
    provoked: Annotated[ZeroOrOne, "1 for a while after an enemy that still lives has hurt it or a squad mate nearby."]
    threatened: Annotated[ZeroOrOne, "1 while it is provoked, and then for as long as that enemy stays where it was."]
    outmatched: Annotated[
        ZeroOrOne,
        "1 while it is threatened by a slower enemy that outranges it, and that would kill it and its squad mates "
        "nearby if they charged. 0 while it watches another unit.",
    ]
    has_quarry: Annotated[ZeroOrOne, "1 while the enemy or castle that it was ordered to attack still stands."]
    goal_distance: Annotated[ZeroOrMore, "Pixels left to walk to the order's goal."]
    at_goal: Annotated[ZeroOrOne, "1 at its own spot near the goal."]
    cut_off: Annotated[ZeroOrOne, "1 if it has no way to the order's goal, and is not on its way to strike from afar."]
    chased: Annotated[ZeroOrMore, "Pixels that it has gone after enemies which it saw, since it last struck or rested."]
    retreating: Annotated[ZeroOrOne, "1 while its squad retreats."]
    rushing: Annotated[ZeroOrOne, "1 while its general has its squad run past the enemy's units, for their castle."]
    state_time: Annotated[ZeroOrMore, "Seconds in this state."]


class UnitColumns(NamedTuple):
    bodies: Bodies
    sights: Rows[Sight]
    weapons: Rows[Weapon]
    routes: Rows[Route]
    members: Rows[Member]
    fields: AllFields
    sight_rules: Rows[SightRule]
    arsenal: Arsenal
    dangerous: Dangerous


def unit_senses(registry: Registry) -> dict[str, str]:
    """Each sense that mechanics declare for units, in order, with its meaning."""
    return {**describe_senses(UnitSenses), **meanings(registry.unit_senses)}


@once_per_rulebook
def machine_senses(rules: GameRules) -> list[str]:
    """By position: those, and the named senses that some machine reads."""
    return list(dict.fromkeys([*unit_senses(rules.registry), *named_in_machines(rules)]))


@helper
def sense_enemy(unit: UnitColumns, i: int, rule: int, senses: UnitSenses) -> None:
    """Fill in the senses that need no order, for the entity in row `i`, which has this row of the stat tables."""
    bodies, sight = unit.bodies, unit.sights[i]
    senses.sight, senses.range = unit.sight_rules[rule].sight or 0.0, unit.arsenal.rules[rule].range
    senses.has_target, senses.in_range, senses.enemy_distance = 0.0, 0.0, FAR
    senses.armed, senses.provoked, senses.threatened = unit.dangerous[rule], sight.is_provoked, sight.is_threatened
    senses.outmatched = sight.is_threatened and sight.outmatched_by != 0
    if exists(bodies, sight.target_row, sight.target_id):
        if senses.outmatched and sight.target_id != sight.outmatched_by:
            senses.outmatched = not bodies.identity[sight.target_row].is_unit
        distance = gap(bodies, i, sight.target_row)
        senses.has_target, senses.enemy_distance = 1.0, max(distance, 0.0)
        senses.in_range = distance <= senses.range and not sight.is_behind_rock
        if not unit.arsenal.info[rule].is_plain:
            victim = bodies.identity[sight.target_row].rule
            weapon = weapon_for(unit.arsenal, rule, victim, distance)
            senses.range = unit.arsenal.rules[weapon].range
            senses.in_range = reaches(unit.arsenal, weapon, victim, distance) and not sight.is_behind_rock
