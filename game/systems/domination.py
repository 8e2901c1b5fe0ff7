"""A mine belongs to the team that has more units near it than any other."""

from typing import Annotated, NewType

import numpy as np
from pydantic import Field

from ...engine.ecs import Array, Picked, Rows, System, Trait, helper, kernel
from ...engine.rules import Rule
from ...engine.space.neighbors import count_groups
from ..model.frame import EventKind
from ..model.quantities import SIDES, PositiveDistance
from ..model.rules import GameRules
from .components import NOBODY, Bodies, Team
from .events import report
from .plugin import Plugin
from .spawning import is_in_play
from .unit_index import UnitIndex

plugin = Plugin()

HeadCount = NewType("HeadCount", Array)
"""Scratch space for a number of units for each team."""


class DominationRule(Rule):
    """Makes it a mine: it changes hands."""

    radius: PositiveDistance = Field(description="Pixels within which units count.")
    keep: bool = Field(default=False, description="Whether it stays its owner's until another team outnumbers all.")


@plugin.trait("domination", DominationRule)
class Domination(Trait):
    previous: Annotated[int, "The team that owned it before the last change."]


@kernel
def dominate(
    mines: Rows[Domination],
    rules: Rows[DominationRule],
    bodies: Bodies,
    teams: Rows[Team],
    index: UnitIndex,
    heads: HeadCount,
    taken: Picked,
) -> int:
    """Give each mine to the team with the most units near it, and list those that change hands."""
    count = 0
    for i in range(len(mines)):
        if not mines[i].present:
            continue
        rule, who = rules[mines[i].rule], bodies.identity[i]
        count_groups(index, bodies.position[i].x, bodies.position[i].y, rule.radius, heads)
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


@plugin.processor()
class Dominate(System):
    kernels = (dominate,)

    def adopt_rules(self, rules: GameRules) -> None:
        self.interval = self.world.ticks_in(rules.rules.cadence.domination)
        self.world.provide(HeadCount, np.zeros(SIDES, np.int64))

    def is_needed(self) -> bool:
        return is_in_play(self.world, Domination)

    def run_python(self, count: int) -> None:
        report(self.world, EventKind.CAPTURED, self.world.picked(count), others=self.world[Domination]["previous"])
