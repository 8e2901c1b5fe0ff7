"""A battle plan as it is drawn on the field: a line where a squad holds, and an arrow where it moves."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....engine.ecs import Array
from ....engine.render import BLACK, faded
from ....engine.render.quads import arrowheads, dashes, polyline
from ....engine.words import spoken
from ...generals.battles.plan_rules import MOST_PLAN_SQUADS, role_machines
from ...model.frame import Frame
from ...rules.rulebook import Rulebook

_STROKE = 4.5  # points of the screen
_SHORTEST = 14  # the same; a shorter move is not drawn
_ROUNDINGS = 3
_SHADE = faded(BLACK, 0.6)


class ShownSquad(NamedTuple):
    name: str
    state: str
    action: str
    record: Array  # a `RoleView`

    def point(self, prefix: str = "") -> complex:
        return complex(self.record[f"{prefix}x"], self.record[f"{prefix}y"])


def shown_squads(rules: Rulebook, frame: Frame, team: int) -> list[ShownSquad]:
    """The squads of a team's plan that have units."""
    plan = rules.plans.get(rules.generals[frame.teams[team - 1].general].plan)
    names, shown = dict[int, str](enumerate(plan.squads if plan else ())), []
    for record in frame.roles[frame.roles["team"] == team] if plan else ():
        role, state = role_machines(rules).states[int(record["state"])]
        name = names.get(int(record["id"]) % MOST_PLAN_SQUADS, role)
        shown.append(ShownSquad(spoken(name), spoken(state), rules.roles[role].states[state].do, record))
    return shown


def plan_shapes(squads: list[ShownSquad], color: int, point: float) -> Iterator[Array]:
    """`point` is the length of a point of the screen, in pixels of the map."""
    strokes = ((_STROKE + 3) * point, _SHADE), (_STROKE * point, color)
    for squad in squads:
        start, here, goal, then, ahead = map(squad.point, ("from_", "", "goal_", "next_", "ahead_"))
        if squad.action == "hold":
            front = goal + ahead * (squad.record["half_depth"] + 8 * point)
            ends = front + np.array([-1j, 1j]) * ahead * squad.record["half_breadth"]
            bracket = np.array([ends[0] - ahead * 8 * point, *ends, ends[1] - ahead * 8 * point])
            yield from (polyline(bracket, width - 1.5 * point, fill=fill) for width, fill in strokes)
        elif squad.action != "advance" and abs(goal - here) + abs(then - goal) > _SHORTEST * point:
            if abs(here - start) > _SHORTEST * point:
                yield dashes(np.array([start, here]), 2.5 * point, 7 * point, fill=faded(color, 0.8))
            path = _rounded(np.array([here, goal, then] if abs(then - goal) > _SHORTEST * point else [here, then]))
            for width, fill in strokes:
                yield polyline(path, width, fill=fill)
                yield arrowheads(path[-2:-1], path[-1:], 3.5 * _STROKE * point, width, fill)


def _rounded(path: Array) -> Array:
    """Chaikin's corner cutting, with the ends kept."""
    for _ in range(_ROUNDINGS):
        cuts = np.column_stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]])
        path = np.r_[path[0], cuts.ravel(), path[-1]]
    return path
