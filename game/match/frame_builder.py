"""Building a frame: copying what a spectator may know out of the world."""

import math
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array, Kernel, Rows, World, blank, helper, kernel
from ..model.frame import (
    NO_STATUSES,
    Animation,
    Decision,
    Effect,
    Event,
    Figure,
    Frame,
    Outcome,
    ProjectileView,
    SquadView,
    StatusView,
)
from ..systems.bearers import FOREVER, Bearer, BearerShape, HeldStatus
from ..systems.behavior import Behavior
from ..systems.components import Bodies, Construction, Identity, exists
from ..systems.effects import start_showing_effects
from ..systems.health import Health, HealthRule, health_share
from ..systems.movement import Motion
from ..systems.navigation import Mode, Route
from ..systems.orders import NO_SQUAD, Member, Order, Squad
from ..systems.projectiles import Flight
from ..systems.versus import WeaponInfo
from ..systems.weapon_rules import WeaponRule
from ..systems.weapons import Weapon
from .census import standings_of
from .fog_views import remembered_views, sight_views
from .landings import landings
from .plan_views import role_views
from .work_views import work_views

_PIXELS, _RADIANS, _SECONDS = 1 / 8, 1 / 32, 1 / 128  # steps; powers of two leave the low bytes of a float zero


class FrameColumns(NamedTuple):
    bodies: Bodies
    health: Rows[Health]
    health_rules: Rows[HealthRule]
    weapons: Rows[Weapon]
    weapon_rules: Rows[WeaponRule]
    motion: Rows[Motion]
    routes: Rows[Route]
    behaviors: Rows[Behavior]
    members: Rows[Member]
    unfinished: Rows[Construction]


def build_frame(world: World, costs: dict[str, float]) -> Frame:
    """The present moment, with the events since the last call."""
    if world.events is None:
        start_showing_effects(world)
    happened, world.events = world.events or [], []
    figures = _copied(world, Figure, Identity, copy_figures)
    projectiles = _copied(world, ProjectileView, Flight, copy_projectiles)
    return Frame(
        tick=world.tick,
        seconds=world.tick / world.tick_rate,
        figures=figures,
        projectiles=projectiles,
        squads=_squads(world),
        teams=standings_of(world),
        events=[event for event in happened if isinstance(event, Event)],
        decisions=[event for event in happened if isinstance(event, Decision)],
        outcome=world[Outcome],
        costs=costs,
        statuses=_statuses(world),
        work=work_views(world, figures),
        sight=sight_views(world),
        remembered=remembered_views(world),
        roles=role_views(world),
        effects=[event for event in happened if isinstance(event, Effect)] + landings(world, projectiles),
    )


@kernel
def copy_figures(columns: FrameColumns, figures: Rows[Figure]) -> int:
    """Fill in a figure for each unit and building, and return their number."""
    count = 0
    for i in range(len(columns.bodies.identity)):
        if not columns.bodies.identity[i].present:
            continue
        figure, count = figures[count], count + 1
        who, here, behavior, route = (
            columns.bodies.identity[i],
            columns.bodies.position[i],
            columns.behaviors[i],
            columns.routes[i],
        )
        figure.id, figure.kind, figure.team = who.id, who.kind, who.team
        figure.x, figure.y = _rounded(here.x, _PIXELS), _rounded(here.y, _PIXELS)
        share = health_share(columns.health, columns.health_rules, i) if columns.health[i].present else 1.0
        figure.health = min(max(share, 0.0), 1.0)  # a plug-in may have set it to anything
        has_order = behavior.order != Order.NONE
        figure.state, figure.transition = (behavior.state, behavior.transition) if has_order else (-1, -1)
        figure.squad = columns.members[i].squad if columns.members[i].squad != NO_SQUAD else -1
        is_bound = route.mode == Mode.FOLLOW or route.mode == Mode.TRIP
        goal_x, goal_y = (route.x, route.y) if is_bound else (here.x, here.y)
        figure.goal_x, figure.goal_y = _rounded(goal_x, _PIXELS), _rounded(goal_y, _PIXELS)
        figure.gait, figure.field = route.mode, route.field
        figure.work_left = 1 - columns.unfinished[i].progress if columns.unfinished[i].present else 0.0
        _pose(columns, i, figure)
    return count


@helper
def _pose(columns: FrameColumns, i: int, figure: Figure) -> None:
    weapon, walker, here = columns.weapons[i], columns.motion[i], columns.bodies.position[i]
    dx, dy = columns.routes[i].heading_x, columns.routes[i].heading_y
    figure.animation = Animation.WALK.value if walker.wish_speed > 0 else Animation.IDLE.value
    figure.target, figure.since_blow = 0, 0.0
    if exists(columns.bodies, weapon.target_row, weapon.target_id):
        figure.target = weapon.target_id
        if weapon.attacking:
            there = columns.bodies.position[weapon.target_row]
            dx, dy = there.x - here.x, there.y - here.y
            figure.animation = Animation.ATTACK.value
            since_blow = max(columns.weapon_rules[weapon.rule].reload - weapon.cooldown, 0.0)
            figure.since_blow = _rounded(since_blow, _SECONDS)
    figure.facing = _angle(dx, dy)


@helper
def _rounded(value: float, step: float) -> float:
    return np.rint(value / step) * step


@helper
def _angle(dx: float, dy: float) -> float:
    """`atan2`, to within 0.004 before it is rounded, in a fraction of the time."""
    slope = min(abs(dx), abs(dy)) / max(abs(dx), abs(dy), 1e-9)
    angle = slope * (math.pi / 4 + 0.273 * (1 - slope))
    angle = math.pi / 2 - angle if abs(dy) > abs(dx) else angle
    return _rounded(math.copysign(math.pi - angle if dx < 0 else angle, dy), _RADIANS)


def _copied(world: World, shown: type, component: type, copier: Kernel[..., int]) -> Array:
    """A record for each entity that has a component, by rising id. The `copier` must set every field."""
    if shown not in world.resources or len(world[shown]) < len(world[component]):
        world.provide(shown, blank(shown, len(world[component])))
    records = world[shown][: world.call(copier)]
    return records.take(records["id"].argsort(kind="stable"))


@kernel
def copy_projectiles(flights: Rows[Flight], weapons: Rows[WeaponInfo], views: Rows[ProjectileView]) -> int:
    """Fill in a view of each projectile, and return their number."""
    count = 0
    for i in range(len(flights)):
        if not flights[i].present:
            continue
        flight, view, count = flights[i], views[count], count + 1
        view.id, view.kind, view.team = flight.id, weapons[flight.rule].number, flight.team
        view.x, view.y = _rounded(flight.x, _PIXELS), _rounded(flight.y, _PIXELS)
        view.flown, view.span = _rounded(flight.flown, _PIXELS), _rounded(flight.span, _PIXELS)
        view.facing, view.target = _angle(flight.heading_x, flight.heading_y), flight.target_id
    return count


def _statuses(world: World) -> Array:
    if not len(held := world[HeldStatus]):
        return NO_STATUSES
    slots = np.flatnonzero(held["stacks"])
    rows = slots // world[BearerShape]["slots"].item(0)
    ids = world[Identity]["id"][rows]
    is_current = world[Identity]["present"][rows] & (ids == world[Bearer]["owner"][rows])  # the dead leave theirs
    held, ids = held[slots[is_current]], ids[is_current]
    views = blank(StatusView, len(held))
    views["id"], views["status"], views["stacks"] = ids, held["status"], held["stacks"]
    seconds = np.maximum(held["ends"] - world.tick, 0) / world.tick_rate
    views["seconds_left"] = np.where(held["ends"] == FOREVER, np.inf, np.rint(seconds / _SECONDS) * _SECONDS)
    return views.take(np.lexsort((views["status"], ids)))


def _squads(world: World) -> Array:
    views = blank(SquadView, len(world[Squad]))
    return views[: copy_squads.unchecked(world[Squad], world[Member], views)]


@kernel
def copy_squads(squads: Rows[Squad], members: Rows[Member], views: Rows[SquadView]) -> int:
    """`views` has a row for each squad. Those with members end up first, and their number is returned."""
    for i in range(len(members)):
        views[members[i].squad].members += 1
    count = 0
    for row in range(NO_SQUAD + 1, len(squads)):
        squad, view, size = squads[row], views[count], views[row].members
        if size:
            view.id, view.members = row, size
            view.team, view.order, view.state = squad.team, squad.order, squad.state
            view.x, view.y = _rounded(squad.meet_x, _PIXELS), _rounded(squad.meet_y, _PIXELS)
            view.goal_x, view.goal_y = _rounded(squad.x, _PIXELS), _rounded(squad.y, _PIXELS)
            count += 1
    return count
