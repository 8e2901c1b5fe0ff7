"""A mine belongs to the team that has more units near it than any other."""

from typing import NewType

import numpy as np
from pydantic import Field

from ...engine.ecs import Array, Picked, Rows, helper, kernel
from ...engine.rules import Rule
from ...engine.space.neighbors import count_groups
from ..model.frame import EventKind
from ..model.quantities import SIDES, PositiveDistance
from .components import NOBODY, Bodies, Team
from .system import SlowSystem, Trait
from .unit_index import UnitIndex

HeadCount = NewType("HeadCount", Array)
"""Scratch space for a number of units for each team."""


class DominationRule(Rule):
    radius: PositiveDistance = Field(description="Pixels within which units count.")
    keep: bool = Field(default=False, description="Whether it stays its owner's until another team outnumbers all.")


class Domination(Trait, key="domination", rule=DominationRule):
    previous: int  # the owner before the last change


@kernel
def dominate(
    mines: Rows[Domination],
    rules: Rows[DominationRule],
    bodies: Bodies,
    teams: Rows[Team],
    crowd: UnitIndex,
    heads: HeadCount,
    taken: Picked,
) -> int:
    count = 0
    for i in range(len(mines)):
        if not mines[i].present:
            continue
        rule, who = rules[mines[i].rule], bodies.identity[i]
        count_groups(crowd, bodies.position[i].x, bodies.position[i].y, rule.radius, heads)
        owner = _largest(heads)
        if owner != who.team and not (rule.keep and owner == NOBODY):
            mines[i].previous, who.team = who.team, owner
            teams[owner].captures += 1
            taken[count] = i
            count += 1
    return count


@helper
def _largest(heads: Array) -> int:
    """The team with the most, or nobody on a tie."""
    leader, most = NOBODY, 0
    for team in range(1, len(heads)):
        if heads[team] >= most:
            leader, most = team if heads[team] > most else NOBODY, heads[team]
    return leader


class Dominate(SlowSystem):
    traits = (Domination,)
    kernels = (dominate,)
    optional = True
    cadence = "domination"

    def adopt_rules(self) -> None:
        super().adopt_rules()
        self.world.provide(HeadCount, np.zeros(SIDES, np.int64))

    def attend(self, count: int) -> None:
        self.world.report(EventKind.CAPTURED, self.world.picked(count), others=self.world[Domination]["previous"])
