"""The way that a unit has been facing of late, which tells a blow from the side or the rear from one in front."""

from typing import Annotated

from pydantic import Field

from ...engine.ai.senses import ZeroToOne
from ...engine.ecs import Clock, Rows, System, Trait, kernel
from ...engine.rules import Rule
from ...engine.space.grid import direction
from ..model.quantities import Interval
from ..model.rules import GameRules, once_per_rulebook
from .components import Bodies, Position, exists
from .health import Harm
from .named_senses import words_in_machines, words_in_triggers
from .navigation import Route
from .plugin import Plugin
from .weapons import Weapon

plugin = Plugin()


@plugin.settings("facing")
class FacingRule(Rule):
    """How units turn, as far as the sense `from_behind` goes."""

    seconds: Interval = Field(description="Seconds over which the ways that a unit has faced are averaged.")


@plugin.trait("speed")
class Facing(Trait):
    x: Annotated[float, "A running mean of the direction to its target or, with none in range, of its heading."]
    y: Annotated[float, "The same, downward."]


@plugin.unit_sense
def from_behind(facing: Rows[Facing], harm: Rows[Harm], position: Rows[Position], unit: int) -> ZeroToOne:
    """Where the last enemy to hurt it stood: 0 ahead, 0.5 to the side, 1 behind. It is 0 until one has."""
    if harm[unit].by_id == 0:
        return 0.0
    to_x, to_y = direction(harm[unit].x - position[unit].x, harm[unit].y - position[unit].y)
    ahead_x, ahead_y = direction(facing[unit].x, facing[unit].y)
    return min(max((1 - to_x * ahead_x - to_y * ahead_y) / 2, 0.0), 1.0)


@kernel
def turn(
    facing: Rows[Facing], routes: Rows[Route], weapons: Rows[Weapon], bodies: Bodies, rule: FacingRule, clock: Clock
) -> None:
    """Turn each unit a little toward what it attacks, or else the way that it last walked."""
    for i in range(len(facing)):
        if facing[i].present:
            weapon, own, x, y = weapons[i], facing[i], routes[i].heading_x, routes[i].heading_y
            if weapon.attacking and exists(bodies, weapon.target_row, weapon.target_id):
                here, there = bodies.position[i], bodies.position[weapon.target_row]
                x, y = direction(there.x - here.x, there.y - here.y)
            share = 1.0 if own.x == 0 and own.y == 0 else min(clock.dt / rule.seconds, 1.0)
            own.x, own.y = own.x + (x - own.x) * share, own.y + (y - own.y) * share


@once_per_rulebook
def _is_sensed(rules: GameRules) -> bool:
    return from_behind.__name__ in {*words_in_machines(rules), *words_in_triggers(rules)}


@plugin.processor()
class Turn(System):
    kernels = (turn,)

    def is_needed(self) -> bool:
        return _is_sensed(self.world.get(GameRules))
