"""Putting units on the field. Armies have foot soldiers in front, ranged units behind, and the fast on the wings."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array, Kinds, World
from ...engine.errors import InputError
from ...engine.space.grid import Grid, extent
from ..generals.manual_orders import detach
from ..generals.waves import place_of
from ..maps.landscape import Landscape
from ..maps.rules import ObjectRule
from ..model.kinds import UnitRule
from ..model.lineup import Army, Lineup
from ..model.quantities import MOST_UNITS
from ..model.rules import GameRules
from ..model.scenarios import CampRule, DeploymentRule
from ..systems.components import NOBODY
from ..systems.navigation import Route
from ..systems.spawning import on_own_ground, spawn

_EDGE = 0.9  # of the field's breadth, that an army may fill
_NEAREST = 0.5  # of its standoff, which an army keeps whatever its leeway
_WORTH_MOVING = 0.1  # the share of an army that must gain open ground, for it to use all of its leeway


class _UnitBlock(NamedTuple):
    """Units of one kind, in pixels to the right of the army's middle and back from its front."""

    kind: str
    right: Array
    back: Array


def deploy(world: World, armies: list[Army], rule: DeploymentRule) -> None:
    random = np.random.default_rng(world.seed)
    width, height = extent(world[Grid])
    for army in armies:
        (x, y), (ahead_x, ahead_y) = _stand(world, army)
        room = _EDGE * min(height / max(abs(ahead_x), 1e-9), width / max(abs(ahead_y), 1e-9))
        blocks = list(_draw_up(army.counts, world.get(GameRules).units, rule, room))
        if rule.flip and random.random() < 0.5:
            blocks = [block._replace(right=-block.right) for block in blocks]
        # At a castle it is the rear rank that has a fixed place.
        shift = max((block.back.max() for block in blocks), default=0) if army.standoff is None else 0
        if army.standoff is not None and rule.leeway and blocks:
            right, back = (np.concatenate(part) for part in list(zip(*blocks, strict=True))[1:])
            places = complex(x, y) + complex(ahead_x, ahead_y) * (1j * right - back)
            shift = _to_open_ground(world[Grid], places, complex(ahead_x, ahead_y), army.standoff, rule.leeway)
        troops: list[int] = []
        for kind, right, back in blocks:
            noise = (2 * random.random((2, len(right))) - 1) * rule.scatter
            xs = x - ahead_y * right - ahead_x * (back - shift) + noise[0]
            ys = y + ahead_x * right - ahead_y * (back - shift) + noise[1]
            number = world.get(Kinds).numbers[kind]
            rows = spawn(world, number, army.team, *on_own_ground(world, number, xs, ys))
            world[Route]["heading_x"][rows], world[Route]["heading_y"][rows] = ahead_x, ahead_y
            troops += rows
        if troops and army.charge:
            detach(world, troops, "advance", None, until=world.ticks_in(army.charge))


def pitch_camps(world: World, camps: Iterable[CampRule]) -> None:
    """Like a roster, a camp simply drops a unit that a mod has removed."""
    landscape, numbers = world.get(Landscape), world.get(Kinds).numbers
    free = [place for place in (*landscape.sites, *landscape.other_buildings) if place.team == NOBODY]
    pitches = [
        (numbers[unit], count, *point)
        for camp in camps
        for point in [
            *(place_of(world, NOBODY, tile) for tile in camp.at),
            *((place.x, place.y) for place in free if place.kind == camp.near),
        ]
        for unit, count in camp.units.items()
        if unit in numbers
    ]
    if (total := sum(count for _, count, *_ in pitches)) > MOST_UNITS:
        raise InputError(f"{total:,} units in camps are past the limit of {MOST_UNITS:,}")
    for kind, count, x, y in pitches:
        spawn(world, kind, NOBODY, *on_own_ground(world, kind, np.full(count, x), np.full(count, y)))


def place_units(world: World, units: Iterable[ObjectRule]) -> None:
    """Those that the map lists, but for any of a team that is not in the match."""
    rules, lineup = world.get(GameRules), world.get(Lineup)
    for unit in units:
        if (team := unit.team or NOBODY) <= lineup.teams:
            kind = world.get(Kinds).numbers[rules.given_to(lineup.faction_of(team), unit.kind)]
            x, y = place_of(world, team, unit.at)
            spawn(world, kind, team, *on_own_ground(world, kind, np.array([x]), np.array([y])))


def _stand(world: World, army: Army) -> tuple[Array, Array]:
    """Where an army stands, and the direction that it faces."""
    middle = np.array(extent(world[Grid])) / 2
    castle = next((site for site in world.get(Landscape).sites if site.team == army.team), None)
    # Teams without castles stand evenly round the middle, team 1 on the left.
    angle = math.tau * (army.team - 1) / world.get(Lineup).teams
    ahead = np.round([math.cos(angle), math.sin(angle)], 9)
    home = np.array([castle.x, castle.y]) if castle else middle - ahead * middle * _EDGE
    if distance := math.sqrt(((middle - home) ** 2).sum()):
        ahead = (middle - home) / distance
    if army.standoff is not None:
        return middle - ahead * army.standoff, ahead
    clearance = world.get(GameRules).buildings[castle.kind].footprint if castle else 0
    return home + ahead * clearance * world[Grid].tile, ahead


def _to_open_ground(grid: Grid, places: Array, ahead: complex, standoff: float, leeway: float) -> float:
    """Pixels ahead at which most of an army's places, which are complex numbers, are on open ground."""
    is_blocked = grid.blocked.reshape(-1, grid.stride)  # with a border that is blocked
    (rows, columns), steps = is_blocked.shape, int(leeway / grid.tile)

    def cost(shift: float) -> float:
        tiles = (places + ahead * shift) / grid.tile + (1 + 1j)
        row, column = tiles.imag.clip(0, rows - 1).astype(int), tiles.real.clip(0, columns - 1).astype(int)
        return is_blocked[row, column].mean() + _WORTH_MOVING * abs(shift) / leeway

    shifts = (step * grid.tile for step in range(-steps, steps + 1))
    return min((shift for shift in shifts if shift <= max(standoff * (1 - _NEAREST), 0)), key=cost)


def _draw_up(
    counts: Mapping[str, int], units: Mapping[str, UnitRule], rule: DeploymentRule, room: float
) -> Iterator[_UnitBlock]:
    kinds = sorted(
        (name for name in counts if counts[name]), key=lambda name: (units[name].is_ranged, units[name].speed)
    )
    if not kinds:
        return
    pitch = {name: 2 * units[name].radius * rule.spacing for name in kinds}
    area = {name: counts[name] * pitch[name] ** 2 for name in kinds}
    usual_speed = math.fsum(units[name].speed * counts[name] for name in kinds) / sum(counts.values())
    wings = [name for name in kinds[1:] if not units[name].is_ranged and units[name].speed > usual_speed]
    breadth = min(math.sqrt(math.fsum(area.values()) * rule.breadth), room * rule.regiment / (rule.regiment + 1))
    wing_breadth = breadth * math.fsum(area[name] for name in wings) / math.fsum(area.values()) / 2
    center_edge = back = 0.0
    for name in kinds:
        if name not in wings:
            right, rank = _ranks(counts[name], breadth - 2 * wing_breadth, pitch[name], rule.regiment)
            yield _UnitBlock(name, right, back + rank)
            center_edge, back = max(center_edge, right.max() + pitch[name]), back + rank.max() + 2 * pitch[name]
    back = 0.0
    for name in wings:
        right, rank = _ranks((counts[name] + 1) // 2, wing_breadth, pitch[name], rule.regiment)
        right += center_edge + pitch[name] - right.min()
        yield _UnitBlock(name, np.r_[right, -right][: counts[name]], back + np.r_[rank, rank][: counts[name]])
        back += rank.max() + 2 * pitch[name]


def _ranks(count: int, breadth: float, pitch: float, regiment: int) -> tuple[Array, Array]:
    """Places in ranks, each centered, with a lane between regiments."""
    files = min(max(round(breadth / pitch), 1), count)
    rank, file = np.divmod(np.arange(count), files)
    file = file + np.where(rank == count // files, (files - count % files) // 2, 0)
    lanes = file * math.ceil(files / regiment) // files
    right = (file + lanes) * pitch
    return right - right.max() / 2, rank * pitch
