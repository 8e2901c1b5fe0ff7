"""The appraisal of units as kernels see it, and the specialists that an army has room for."""

from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Kinds, Record, Rows, World, dtype_of, helper
from ..model.quantities import SIDES
from ..model.rules import GameRules
from ..systems.behavior import FirstStates, unit_machines
from ..systems.market import Holding
from ..systems.orders import Order
from .appraisal import Appraisal, AppraisalRule, strength_for

Matchups = NewType("Matchups", Array)
"""[unit, opponent]: its edge in the `Appraisal`."""
OpponentShares = NewType("OpponentShares", Array)
"""Scratch space: the part of the enemy's army that each opponent stands in for."""

UNFIT = 0.5
"""The fitness below which a siege unit is good only against buildings."""

_NONE = -1


class UnitAppraisal(Record):
    is_soldier: bool
    stand_in: int  # an opponent, or `_NONE` for a unit that does not fight
    fitness: float
    support: float  # its edge as a specialist, or `_NONE`
    siege: float
    siege_strength: float  # 0 for most


class ArmyNeeds(NamedTuple):
    army: int
    has_room_for_specialist: bool
    lacks_siege: bool


@helper
def army_needs(
    appraisals: Rows[UnitAppraisal], edges: Array, holdings: Rows[Holding], rule: AppraisalRule, with_coming: bool
) -> ArmyNeeds:
    """An army has enough siege units once their strength against buildings matches its numbers."""
    army, specialists, siege_strength = 0, 0, 0.0
    for kind in range(len(appraisals)):
        known, held = appraisals[kind], holdings[kind]
        army += (held.owned + held.coming * with_coming) * known.is_soldier
        specialists += (held.owned + held.coming) * (max(known.support, known.siege) > edges[kind])
        siege_strength += (held.owned + held.coming) * known.siege_strength
    return ArmyNeeds(army, (specialists + 1) * rule.patients <= army - specialists, siege_strength < army)


def provide_appraisal(world: World, appraisal: Appraisal) -> None:
    units, opponents = world.get(GameRules).units, max(map(len, appraisal.edges.values()), default=0)
    rows = [
        (
            *(
                not unit.is_worker,
                appraisal.stand_ins.get(name, _NONE) if opponents else _NONE,
                appraisal.fitness(name),
            ),
            *(appraisal.support.get(name, _NONE), appraisal.siege.get(name, _NONE)),
            strength_for(appraisal.siege.get(name, 0)) * (name in appraisal.siege),
        )
        for name, unit in units.items()
    ]
    world.enter()  # the trials had a world of their own
    world.provide(Appraisal, appraisal)
    world.provide(UnitAppraisal, np.array(rows, dtype_of(UnitAppraisal)))
    world.provide(Matchups, np.array([appraisal.edges.get(name, [0] * opponents) for name in units], float))
    world.provide(OpponentShares, np.zeros(opponents))
    _send_sappers_straight(world, appraisal)


def _send_sappers_straight(world: World, appraisal: Appraisal) -> None:
    rules = world.get(GameRules)
    for name in appraisal.siege:
        if appraisal.fitness(name) < UNFIT and rules.units[name].behavior_for("attack_castle") == "attack_castle":
            first = world.get(Kinds).numbers[name] * SIDES
            start = unit_machines(rules).starts[rules.rules.appraisal.sappers]
            world[FirstStates][first : first + SIDES, Order.ATTACK_CASTLE] = start
