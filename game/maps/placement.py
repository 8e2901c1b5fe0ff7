"""Castles and mines for a map that has none, placed so that every team has the same walks to make.

A team's walks are its distances to the mines, nearest first, and to its rivals. Several layouts are tried, and the one
in which they differ least is kept.
"""

import math
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array
from ...engine.errors import InputError
from ..model.quantities import TILE
from .rules import ObjectRule, PlaceRule, tiles_of
from .walking_distances import RowColumn, WalkingDistances, square

_STEPS = 16  # to a tile. Distances are whole numbers of these, so that every machine makes the same choices
_FAR = 2**30
_MOST_LAYOUTS = 20
_SEARCH_BUDGET = 6_000_000  # tiles searched for each rival, past which fewer layouts are tried
_MOST_CANDIDATES = 8_000  # spots weighed for a mine
_TRIES = 12  # for each round of mines
_MINES_WEIGHED = 16  # of a map's own, in choosing its castles
_MARGIN = 2  # open tiles round a building, where the ground has room for more than the one that it needs
_CLOSENESS_PENALTY = 0.25  # how much it counts against a layout that its castles are too close, beside unfairness


class _SiteLayout(NamedTuple):
    castles: list[RowColumn]
    mines: list[RowColumn]
    penalty: float


class ExistingBuilding(NamedTuple):
    spot: RowColumn
    footprint: int


class PlacementMap(NamedTuple):
    """A map as it is before anything is placed."""

    rows: tuple[str, ...]
    costs: tuple[tuple[str, float], ...]  # of each symbol; 0 blocks
    buildings: tuple[ExistingBuilding, ...]
    castles: tuple[ExistingBuilding, ...]  # one for each team
    mines: tuple[ExistingBuilding, ...]

    def cost(self) -> Array:
        symbols, costs = zip(*self.costs, strict=True)
        cost = np.array(costs)[tiles_of(self.rows, symbols)]
        for spot, footprint in self.buildings:
            cost[square(spot, footprint // 2)] = 0
        return cost


@lru_cache(maxsize=16)  # each scenario's rules, and each reload, ask again
def place_sites(game_map: PlacementMap, rule: PlaceRule, castle_side: int, mine_side: int) -> list[ObjectRule]:
    """Return castles if the map has none, and mines likewise. A small map gets fewer mines."""
    cost, castles = game_map.cost(), game_map.castles
    placer = _Placer(cost, game_map, rule, castle_side, mine_side)
    affordable = _SEARCH_BUDGET * min(rule.teams - 1, 4) // (cost.size * rule.teams)
    count = 1 if castles else min(max(affordable, 1), _MOST_LAYOUTS)
    layouts = [layout for _ in range(count) if (layout := placer.lay_out())]
    if not layouts:
        side = castle_side + 2
        raise InputError(
            f"its largest open area has no room for {rule.teams} castles of {side} by {side} tiles with their yards; "
            'open up more ground, or list them, as in objects = [{ kind = "castle", team = 1, at = [5, 5] }]'
        )
    best = min(layouts, key=lambda layout: layout.penalty)
    new_castles = [] if castles else sorted(best.castles, key=lambda spot: spot[::-1])
    return [
        *(ObjectRule(kind=rule.castle, team=team, at=[x, y]) for team, (y, x) in enumerate(new_castles, 1)),
        *(ObjectRule(kind=rule.mine, at=[x, y]) for y, x in best.mines),
    ]


def unfairness(walks: Array) -> float:
    """For [team, site] distances: the widest gap between two teams' n-th nearest sites, as a share of the mean walk.

    >>> unfairness(np.array([[10, 30], [28, 12]]))
    0.1
    """
    walks = np.sort(walks, axis=1).astype(np.int64)
    return int(np.ptp(walks, axis=0).max()) * walks.size / max(int(walks.sum()), 1) if walks.size else 0.0


class _Placer:
    def __init__(self, cost: Array, game_map: PlacementMap, rule: PlaceRule, castle_side: int, mine_side: int) -> None:
        from scipy import ndimage  # only those who import a map wait for it

        self._rule, self._distances, self._random = rule, WalkingDistances(cost), Random(0)
        self._castle_side, self._mine_side = castle_side, mine_side
        self._apart = rule.apart / TILE * _STEPS
        self._castles = [castle.spot for castle in game_map.castles]
        self._castle_walks = [self._walk(*castle) for castle in game_map.castles]
        self._mine_walks = [self._walk(*mine) for mine in game_map.mines[:_MINES_WEIGHED]]
        areas = ndimage.label(cost > 0)[0]  # pyright: ignore[reportIndexIssue]
        if given := self._castle_walks or self._mine_walks:
            areas[given[0] == _FAR] = 0
        area = (areas == np.argmax(np.bincount(areas.ravel(), areas.ravel() > 0))) & (areas > 0)

        def room_for(side: int) -> Array:
            """With open ground all round it, a building cuts off nothing."""
            tight: Array = ndimage.minimum_filter(area, side + 2, mode="constant", cval=True)
            tight &= ndimage.minimum_filter(area, side, mode="constant", cval=False)
            roomy = ndimage.minimum_filter(area, side + 2 * _MARGIN, mode="constant", cval=False)
            return roomy if 4 * roomy.sum() > tight.sum() else tight

        self._castle_room, self._mine_room = room_for(castle_side), room_for(mine_side)

    def lay_out(self) -> _SiteLayout | None:
        castles, walks = (self._castles, self._castle_walks) if self._castles else self._choose_castles()
        if not castles:
            return None
        wanted = 0 if self._mine_walks else self._rule.mines
        mines = self._choose_mines(castles, walks, wanted)
        if self._castles:
            return _SiteLayout(castles, mines, 0)
        to_mines = [[walk[mine] for mine in mines] for walk in walks]
        if self._mine_walks:
            to_mines = [[walk[castle] for walk in self._mine_walks] for castle in castles]
        to_rivals = np.sort([[walk[castle] for castle in castles] for walk in walks])[:, 1:]
        shortfall = max(1 - int(to_rivals.min()) / self._apart, 0)
        penalty = max(unfairness(np.array(to_mines)), unfairness(to_rivals)) + _CLOSENESS_PENALTY * shortfall
        return _SiteLayout(castles, mines, penalty + (wanted - len(mines)) / max(wanted, 1))

    def _choose_castles(self) -> tuple[list[RowColumn], list[Array]]:
        """From a random first one, go round a ring whose walks are as like those of a regular polygon as can be."""
        free, teams = self._castle_room.copy(), self._rule.teams
        castles: list[RowColumn] = []
        walks: list[Array] = []
        while len(castles) < teams:
            if not free.any():
                return [], []
            if not walks:
                spots = np.flatnonzero(free)
                cell = spots[int(self._random.random() * len(spots))]
            elif self._mine_walks:
                cell = np.where(free, self._mine_walk_error(castles[0], walks, free), _FAR**2).argmin()
            else:
                cell = np.where(free, self._ring_error(castles, walks, free), _FAR**2).argmin()
            castles.append(divmod(int(cell), free.shape[1]))
            walks.append(self._walk(castles[-1]))
            free[square(castles[-1], self._castle_side)] = False
        return castles, walks

    def _ring_error(self, castles: list[RowColumn], walks: list[Array], free: Array) -> Array:
        """How far each spot is from being the ring's next corner. A walk that the first castle has is copied."""
        teams = self._rule.teams
        chords = [round(math.sin(math.pi * lag / teams) / math.sin(math.pi / teams), 3) for lag in range(teams)]
        side = walks[0][castles[1]] if castles[1:] else min(self._apart, walks[0][free].max() / max(chords))
        error = np.zeros(free.shape, np.int64)
        for back, walk in enumerate(reversed(walks), 1):
            lag = min(back, teams - back)
            known = lag < len(castles)
            gap = np.abs(walk - (walks[0][castles[lag]] if known else int(side * chords[lag])))
            error = np.maximum(error, gap if known else gap // 2)
        return error

    def _mine_walk_error(self, first: RowColumn, castle_walks: list[Array], free: Array) -> Array:
        """How much each spot's walks to the map's own mines differ from the first castle's, if it is far enough."""
        walks, from_rivals = np.sort(self._mine_walks, axis=0), np.min(castle_walks, axis=0)
        gaps = np.abs(walks - walks[:, *first, None, None]).max(axis=0)
        return np.where(from_rivals < 0.7 * min(self._apart, from_rivals[free].max()), _FAR, gaps)

    def _choose_mines(self, castles: list[RowColumn], walks: list[Array], wanted: int) -> list[RowColumn]:
        """A mine for each team in every round, all with like walks. Those left over go where all are equally far."""
        teams, clearance = len(castles), self._mine_side // 2 + 1
        free = self._mine_room & (np.max(walks, axis=0) < _FAR)
        for castle in castles:
            free[square(castle, self._castle_side // 2 + clearance)] = False
        between = [int(walks[0][square(castle, self._castle_side)].min()) for castle in castles[1:]]
        span = min(between, default=self._apart)
        spots = np.argwhere(free & (np.min(walks, axis=0) <= 0.7 * max(span, 10 * _STEPS)))
        spots = spots[:: len(spots) // _MOST_CANDIDATES + 1]
        distances = np.array([walk[*spots.T] for walk in walks])
        profiles, owners = np.sort(distances, axis=0), distances.argmin(axis=0)
        # Tiles to the nearest site, up to as many as are worth having.
        spacing = np.minimum(profiles[0] // _STEPS, max(span // (4 * _STEPS), 2 * clearance + 1))
        mines: list[RowColumn] = []

        def take(picks: list[int], room: Array) -> Array:
            return np.minimum(room, np.abs(spots[:, None] - spots[picks]).max(axis=2).min(axis=1, initial=_FAR))

        def best(error: Array, room: Array) -> tuple[int, int]:
            costs = np.where(room < 2 * clearance, _FAR, error - room * _STEPS // 4)
            return int(costs.argmin()), int(costs.min())

        for _ in range(wanted % teams if len(spots) else 0):
            pick, cost = best(profiles[-1] - profiles[0] + profiles[-1] // 20, spacing)
            if cost < _FAR:
                mines, spacing = [*mines, tuple(spots[pick].tolist())], take([pick], spacing)
        for _ in range(wanted // teams if len(spots) else 0):
            rounds = []
            for _ in range(_TRIES):
                model = profiles[:, int(self._random.random() * len(spots)), None]
                error, picks, costs, room = np.abs(profiles - model).max(axis=0), [], [], spacing
                for team in range(teams):
                    pick, cost = best(np.where(owners == team, error, 2 * _FAR), room)
                    picks, costs, room = [*picks, pick], [*costs, cost], take([pick], room)
                rounds.append((max(costs) + int(np.ptp(profiles[:, picks], axis=1).max()), picks, room))
            cost, picks, room = min(rounds, key=lambda tried: tried[0])
            if cost < _FAR:
                mines, spacing = [*mines, *map(tuple, spots[picks].tolist())], room
        return mines

    def _walk(self, spot: RowColumn, footprint: int = 1) -> Array:
        return np.minimum(self._distances.walk(spot, footprint) * _STEPS, _FAR).astype(np.int64)
