"""The way that a unit has been facing of late, which tells a blow from the side or the rear from one in front."""

from typing import Annotated

from pydantic import Field

from ...engine.ai.senses import ZeroOrMore, ZeroToOne
from ...engine.ecs import Clock, Rows, System, Trait, kernel
from ...engine.rules import Rule
from ...engine.space.grid import direction, length
from ..model.quantities import Interval, PositiveDistance
from ..model.rules import GameRules, once_per_rulebook
from .components import Bodies, exists
from .health import Harm
from .movement import Motion
from .named_senses import words_in_machines, words_in_triggers
from .navigation import Mode, Route
from .plugin import Plugin
from .sight import Sight, sees_enemy
from .unit_senses import FAR
from .weapons import Weapon

plugin = Plugin()


@plugin.settings("facing")
class FacingRule(Rule):
    """How units turn, as far as the sense `from_behind` goes."""

    seconds: Interval = Field(description="Seconds over which the ways that a unit has faced are averaged.")
    pixels: PositiveDistance = Field(description="The same for pixels walked, so that one on the move turns sooner.")


@plugin.trait("speed")
class Facing(Trait):
    x: Annotated[float, "A running mean of the direction to its target or, with none in range, of its heading."]
    y: Annotated[float, "The same, downward."]
    first_x: Annotated[float, "The direction in which it first faced."]
    first_y: Annotated[float, "The same, downward."]


@plugin.unit_sense
def from_behind(facing: Rows[Facing], harm: Rows[Harm], bodies: Bodies, unit: int) -> ZeroToOne:
    """Where the last enemy to hurt it stood: 0 ahead, 0.5 to the side, 1 behind. It is 0 if there is none alive."""
    if not exists(bodies, harm[unit].by_row, harm[unit].by_id):
        return 0.0
    to_x, to_y = direction(harm[unit].x - bodies.position[unit].x, harm[unit].y - bodies.position[unit].y)
    ahead_x, ahead_y = direction(facing[unit].x, facing[unit].y)
    return min(max((1 - to_x * ahead_x - to_y * ahead_y) / 2, 0.0), 1.0)


@plugin.unit_sense
def harm_distance(harm: Rows[Harm], bodies: Bodies, unit: int) -> ZeroOrMore:
    """Pixels from its middle to where the last enemy to hurt it stood; a billion if there is none alive."""
    if not exists(bodies, harm[unit].by_row, harm[unit].by_id):
        return FAR
    return length(harm[unit].x - bodies.position[unit].x, harm[unit].y - bodies.position[unit].y)


@plugin.unit_action
def run_back(facing: Rows[Facing], routes: Rows[Route], sights: Rows[Sight], bodies: Bodies, unit: int) -> None:
    """Walk to its rear, as it first faced, and bear away from the enemy that it sees."""
    here, x, y = bodies.position[unit], facing[unit].first_x, facing[unit].first_y
    if sees_enemy(sights, bodies, unit):
        enemy = bodies.position[sights[unit].target_row]
        to_x, to_y = direction(enemy.x - here.x, enemy.y - here.y)
        x, y = x + to_x, y + to_y
    routes[unit].mode, routes[unit].x, routes[unit].y = Mode.AWAY.value, here.x + x, here.y + y


@kernel
def turn(
    facing: Rows[Facing],
    routes: Rows[Route],
    motion: Rows[Motion],
    weapons: Rows[Weapon],
    bodies: Bodies,
    rule: FacingRule,
    clock: Clock,
) -> None:
    """Turn each unit a little toward what it attacks, or else the way that it last walked."""
    for i in range(len(facing)):
        if facing[i].present:
            weapon, own, x, y = weapons[i], facing[i], routes[i].heading_x, routes[i].heading_y
            if weapon.attacking and exists(bodies, weapon.target_row, weapon.target_id):
                here, there = bodies.position[i], bodies.position[weapon.target_row]
                x, y = direction(there.x - here.x, there.y - here.y)
            rate = 1 / rule.seconds + max(motion[i].vx * x + motion[i].vy * y, 0.0) / rule.pixels
            share = min(clock.dt * rate, 1.0)
            if own.x == 0 and own.y == 0:
                own.first_x, own.first_y, share = x, y, 1.0
            own.x, own.y = own.x + (x - own.x) * share, own.y + (y - own.y) * share


@once_per_rulebook
def _is_used(rules: GameRules) -> bool:
    actions = (state.do for behavior in rules.behaviors.values() for state in behavior.states.values())
    words = {*words_in_machines(rules), *words_in_triggers(rules), *actions}
    return from_behind.__name__ in words or run_back.__name__ in words


@plugin.processor()
class Turn(System):
    kernels = (turn,)

    def is_needed(self) -> bool:
        return _is_used(self.world.get(GameRules))
