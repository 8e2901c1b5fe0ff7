"""A mine belongs to the team that has more units near it than any other. Allies count together."""

from typing import Annotated, NewType

import numpy as np
from pydantic import Field

from ...engine.ecs import Array, Picked, Rows, System, Trait, helper, kernel
from ...engine.rules import Rule
from ...engine.space.neighbors import count_groups
from ..model.frame import EventKind
from ..model.quantities import SIDES, PositiveDistance
from ..model.rules import GameRules
from .components import NOBODY, Bodies, Team, are_allied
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
        owner = _holder(bodies, heads, who.team, rule.keep)
        if owner != who.team and not (rule.keep and owner == NOBODY):
            mines[i].previous, who.team = who.team, owner
            teams[owner].captures += 1
            taken[count] = i
            count += 1
    return count


@helper
def _holder(bodies: Bodies, heads: Array, owner: int, keep: bool) -> int:
    """A team of the alliance with the most, or nobody on a tie. Allies do not take a mine that their friend holds."""
    leader, most, is_tied = NOBODY, 0, True
    for team in range(len(bodies.alliances)):
        count = allied_count(bodies, heads, team) if heads[team] else 0
        if count > most:
            leader, most, is_tied = team, count, False
        elif count == most and not are_allied(bodies, team, leader):
            is_tied = True
        elif count == most and heads[team] > heads[leader]:
            leader = team
    if is_tied:
        return NOBODY
    return owner if are_allied(bodies, owner, leader) and (keep or heads[owner] > 0) else leader


@helper
def allied_count(bodies: Bodies, heads: Array, team: int) -> int:
    """From a count for each team, the sum for a team and its allies."""
    count = 0
    for other in range(len(bodies.alliances)):
        count += heads[other] * are_allied(bodies, team, other)
    return count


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
