"""Making frames: what a spectator may know, copied out of the world."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..engine.ai.senses import by_position
from ..engine.ecs import Array, Rows, blank, helper, kernel
from .battlefield import Battlefield
from .frame import Animation, Company, Decision, Event, Figure, Frame, Missile, Outcome, Standing
from .generals.brain import BEHAVIORS
from .generals.command import general_of, senses_of
from .generals.staff import Activations
from .quantities import SIDES
from .systems.basics import Bodies, Identity, Team, exists
from .systems.behavior import Behavior
from .systems.domination import Domination
from .systems.health import Health, HealthRule
from .systems.movement import Motion
from .systems.navigation import Mode, Route
from .systems.orders import NO_SQUAD, Member, Order, Squad
from .systems.projectiles import Flight
from .systems.victory import Vital
from .systems.weapons import Weapon, WeaponRule

_PIXELS, _RADIANS, _SECONDS = 1 / 8, 1 / 32, 1 / 128  # steps; powers of two leave the low bytes of a float zero


class Cast(NamedTuple):
    bodies: Bodies
    health: Rows[Health]
    health_rules: Rows[HealthRule]
    weapons: Rows[Weapon]
    weapon_rules: Rows[WeaponRule]
    motion: Rows[Motion]
    routes: Rows[Route]
    behaviors: Rows[Behavior]
    members: Rows[Member]


def film(world: Battlefield) -> Frame:
    """The present moment, with the events since the last call."""
    happened, world.events = world.events or [], []
    identity = world[Identity]
    rows = _by_id(identity)
    figures = blank(Figure, len(rows))
    portray.unchecked(world.find(Cast), rows, figures)
    return Frame(
        tick=world.tick,
        seconds=world.tick / world.tick_rate,
        figures=figures,
        missiles=_missiles(world[Flight]),
        companies=_companies(world),
        teams=_standings(world),
        events=[event for event in happened if isinstance(event, Event)],
        decisions=[event for event in happened if isinstance(event, Decision)],
        outcome=world[Outcome],
        costs=world.stopwatch.lap(),
    )


def head_count(world: Battlefield) -> list[dict[str, int]]:
    """For each team, from nobody up, its living units by kind."""
    identity, kinds = world[Identity], len(world.kinds)
    slots = (identity["team"] * kinds + identity["kind"])[identity["is_unit"]]
    return name_counts(world, np.bincount(slots, minlength=SIDES * kinds).reshape(SIDES, kinds))


def name_counts(world: Battlefield, counts: Array) -> list[dict[str, Any]]:
    return [
        {name: count for name, count in zip(world.kinds, row, strict=True) if count and name in world.rules.units}
        for row in counts[: world.team_count + 1].tolist()
    ]


@kernel
def portray(cast: Cast, rows: Array, figures: Rows[Figure]) -> None:
    for slot in range(len(rows)):
        i, figure = rows[slot], figures[slot]
        who, here, mind, route = cast.bodies.identity[i], cast.bodies.position[i], cast.behaviors[i], cast.routes[i]
        figure.id, figure.kind, figure.team = who.id, who.kind, who.team
        figure.x, figure.y = _rounded(here.x, _PIXELS), _rounded(here.y, _PIXELS)
        life = cast.health[i]
        figure.health = life.current / (cast.health_rules[life.rule].health or 1.0) if life.present else 1.0
        has_order = mind.order != Order.NONE
        figure.state, figure.transition = (mind.state, mind.transition) if has_order else (-1, -1)
        figure.squad = cast.members[i].squad if cast.members[i].squad != NO_SQUAD else -1
        is_bound = route.mode == Mode.FOLLOW or route.mode == Mode.TRIP
        goal_x, goal_y = (route.x, route.y) if is_bound else (here.x, here.y)
        figure.goal_x, figure.goal_y = _rounded(goal_x, _PIXELS), _rounded(goal_y, _PIXELS)
        figure.gait, figure.field = route.mode, route.field
        _pose(cast, i, figure)


@helper
def _pose(cast: Cast, i: int, figure: Figure) -> None:
    weapon, walker, here = cast.weapons[i], cast.motion[i], cast.bodies.position[i]
    dx, dy = cast.routes[i].heading_x, cast.routes[i].heading_y
    if walker.wish_speed > 0:
        figure.animation = Animation.WALK.value
    if exists(cast.bodies, weapon.target, weapon.target_id):
        figure.target = weapon.target_id
        if weapon.attacking:
            there = cast.bodies.position[weapon.target]
            dx, dy = there.x - here.x, there.y - here.y
            figure.animation = Animation.ATTACK.value
            since_blow = max(cast.weapon_rules[weapon.rule].reload - weapon.cooldown, 0.0)
            figure.since_blow = _rounded(since_blow, _SECONDS)
    figure.facing = _rounded(math.atan2(dy, dx), _RADIANS)


@helper
def _rounded(value: Any, step: float) -> Any:
    return np.rint(value / step) * step


def _by_id(records: Array) -> Array:
    rows = np.flatnonzero(records["present"])
    return rows[np.argsort(records["id"][rows], kind="stable")]


def _shown(declared: type, records: Array, **others: Array) -> Array:
    """Compact copies of records, field by field."""
    shown = blank(declared, len(records))
    for name in shown.dtype.names:
        shown[name] = others[name] if name in others else records[name]
    return shown


def _missiles(flights: Array) -> Array:
    flying = flights[_by_id(flights)]
    lengths = {name: _rounded(flying[name], _PIXELS) for name in ("x", "y", "flown", "span")}
    return _shown(
        Missile, flying, facing=_rounded(np.arctan2(flying["heading_y"], flying["heading_x"]), _RADIANS), **lengths
    )


def _companies(world: Battlefield) -> Array:
    members = world[Member]
    sizes = np.bincount(members["squad"][members["present"]], minlength=1)
    rows = np.flatnonzero(sizes[1:]) + 1
    squads = world[Squad][rows]
    place = {"x": squads["meet_x"], "y": squads["meet_y"], "goal_x": squads["x"], "goal_y": squads["y"]}
    return _shown(Company, squads, id=rows, members=sizes[rows], **place)


def _standings(world: Battlefield) -> list[Standing]:
    owners, castles = world[Identity]["team"], np.flatnonzero(world[Vital]["present"])
    mines = np.bincount(owners[world[Domination]["present"]], minlength=SIDES).tolist()
    life = world[Health][castles]
    left = np.bincount(owners[castles], life["current"], SIDES)
    full = np.bincount(owners[castles], world[HealthRule]["health"][life["rule"]], SIDES)
    activations = by_position(world[Activations]).tolist()
    standings = []
    for number, army in enumerate(head_count(world)[1:], 1):
        team, general = world[Team][number], general_of(world, number)
        castle_health = float(left[number] / full[number]) if full[number] else 0.0 if team["had_castle"] else None
        standings.append(
            Standing(
                general=general.name,
                alive=bool(team["alive"]),
                gold=float(team["gold"]),
                income=float(team["income"]),
                army=sum(army.values()),
                army_by_kind=army,
                mines=mines[number],
                losses=int(team["losses"]),
                castle_health=castle_health,
                state=general.brain.state if castle_health is not None else "advance",
                activations=dict(zip(BEHAVIORS, activations[number], strict=True)),
                senses=senses_of(world, number),
                workings=general.brain.workings(),
                plan=general.brain.plan(),
            )
        )
    return standings
