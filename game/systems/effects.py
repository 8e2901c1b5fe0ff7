"""Telling spectators where a trigger or an upgrade that has a `look` took effect. None of it changes a match."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.ecs import Array, Kinds, World, as_named
from ..model.frame import Effect
from ..model.quantities import TILE
from ..model.rules import GameRules
from ..model.viewer_rules.appearance import WIDEST_EFFECT, EffectLook
from .components import Identity, Position
from .healing import entries_in_play
from .trigger_occasions import Firing, FiringAmounts
from .trigger_recipients import NO_ROW, Recipients, single_recipient
from .trigger_tables import RADIUS, To, UnitTrigger

_PERIOD = 0.5  # seconds
_MOST = 16  # of one look, for one team in one period


class RecentEffects:
    """For each look and team, the squares of the map in which it has shown in the present period."""

    def __init__(self) -> None:
        self._period = 0
        self._squares = defaultdict[tuple[EffectLook, int], set[tuple[float, float]]](set)

    def squares(self, seconds: float, look: EffectLook, team: int) -> set[tuple[float, float]]:
        if (period := int(seconds / _PERIOD)) != self._period:
            self._period = period
            self._squares.clear()
        return self._squares[look, team]


def start_showing_effects(world: World) -> None:
    """Have the firings of rows with a `look` reach Python. Until a match has a spectator, they stay in the kernels."""
    world.provide(RecentEffects, RecentEffects())
    has_look = [entry.rule.look is not None for entry in entries_in_play(world.get(GameRules))]
    if any(has_look):
        triggers = world[UnitTrigger].copy()  # other matches share it
        triggers["needs_python"] |= has_look
        world.provide(UnitTrigger, triggers)


def show_effect(
    world: World, look: EffectLook | None, team: int, at: tuple[float, float], figure_id: int = 0, radius: float = 0
) -> None:
    if look and world.events is not None and (effect := _effect(world, look, team, at, figure_id, radius)):
        world.emit(effect)


def effect_of_landing(world: World, look: EffectLook, team: int, at: tuple[float, float]) -> Effect | None:
    """For a projectile that came down in the tick that has just ended."""
    effect = _effect(world, look, team, at, 0, 0)
    return effect and replace(effect, tick=world.tick)


def show_firings(world: World, look: EffectLook | None, team: int, numbers: Array) -> None:
    """For some firings of one row and team: each at its one recipient, or else at its bearer."""
    if look is None or world.events is None or len(_squares(world, look, team)) >= _MOST:
        return
    to = world[UnitTrigger]["to"].item(world[Firing]["trigger"].item(numbers[0]))
    field = world.find(Recipients) if to in (To.OTHER, To.TARGET) else None
    for number in numbers[:: -(-len(numbers) // _MOST)].tolist():
        firing: Any = as_named(world[Firing], number)
        if field and (row := single_recipient(field, to, firing)) != NO_ROW:
            _show_on(world, look, team, row)
        else:
            bearer = 0 if firing.is_gone else world[Identity]["id"].item(firing.row)
            show_effect(world, look, team, (firing.x, firing.y), bearer, world[FiringAmounts].item(number, RADIUS))


def show_at_castles(world: World, look: EffectLook | None, team: int) -> None:
    if look is None or world.events is None:
        return
    who, is_vital = world[Identity], np.array([kind.vital for kind in world.get(Kinds).rules])
    own = np.flatnonzero(who["present"] & (who["team"] == team))
    for row in own[is_vital[who["kind"][own]]].tolist():
        _show_on(world, look, team, row)


def _effect(
    world: World, look: EffectLook, team: int, at: tuple[float, float], figure_id: int, radius: float
) -> Effect | None:
    """None if its like has just shown at that place, or at very many others."""
    radius = look.radius or min(max(radius, 0.0), WIDEST_EFFECT)
    side, shown = max(radius, TILE), _squares(world, look, team)
    if len(shown) >= _MOST or (square := (at[0] // side, at[1] // side)) in shown:
        return None
    shown.add(square)
    return Effect(world.tick + 1, look, team, figure_id, float(at[0]), float(at[1]), radius)


def _show_on(world: World, look: EffectLook, team: int, row: int) -> None:
    where = world[Position]
    show_effect(world, look, team, (where["x"].item(row), where["y"].item(row)), world[Identity]["id"].item(row))


def _squares(world: World, look: EffectLook, team: int) -> set[tuple[float, float]]:
    return world.get(RecentEffects).squares(world.tick / world.tick_rate, look, team)
