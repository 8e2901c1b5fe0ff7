"""Units and buildings as sprites, health bars and circles."""

from typing import NamedTuple

import numpy as np

from ....engine.ecs import Array
from ....engine.render import BLACK, back_to_front, circles, faded, joined, shapes, sprites
from ...model.frame import Animation
from ...model.viewer_rules.appearance import EffectsRule
from ..assets.sprite_table import Pose, SpriteTable
from ..assets.theme import Theme

_POSES = np.array([Pose[animation.name] for animation in Animation])
_STEEP = 0.85  # the sine of a heading past which a figure is seen from behind or from the front
_FLAT = 0.4  # the height of a flier's shadow, as a share of its sprite's
_SHADOW_OPACITY = 0.3
_STAGGER = np.float32(0.377)  # seconds between the steps of one id and the next, so that no army marches in lockstep


class PlacedFigures(NamedTuple):
    """Some figures, and where they are at this moment."""

    figures: Array
    x: Array
    y: Array

    def only(self, chosen: Array) -> "PlacedFigures":
        index = np.flatnonzero(chosen)
        return PlacedFigures(self.figures.take(index), self.x.take(index), self.y.take(index))


class FigureRenderer:
    def __init__(self, table: SpriteTable, theme: Theme, effects: EffectsRule) -> None:
        self._table = table
        self._colors, self._bars = theme.teams, theme.bars
        self._effects = effects

    def sprites(self, seen: PlacedFigures, seconds: float, ahead: float) -> Array:
        """The figures' sprites at `seconds`, a moment that is `ahead` seconds before their frame."""
        figures = seen.figures
        kind, animation, facing = figures["kind"].astype(np.intp), figures["animation"], figures["facing"].copy()
        rise = np.sin(facing)
        pose = _POSES.take(animation) + (animation != Animation.IDLE) * ((rise < -_STEEP) + 2 * (rise > _STEEP))
        loops = animation != Animation.ATTACK
        buildings = np.flatnonzero(~self._table.is_unit.take(kind))
        health = figures["health"][buildings] + figures["work_left"][buildings]  # to be unfinished is no damage
        pose[buildings[health < self._effects.damaged_below]] = Pose.DAMAGED
        pose[buildings[health < self._effects.burning_below]] = Pose.BURNING
        loops[buildings] |= (pose[buildings] >= Pose.DAMAGED) | ~self._table.has_attack[kind[buildings]]
        cycle = seconds + (figures["id"] & 63).astype(np.float32) * _STAGGER
        time = np.where(loops, cycle, figures["since_blow"] - ahead)
        cell, mirror = self._table.cells_for(kind, pose, time, loops, facing)
        return sprites(seen.x, seen.y, cell, scale_x=mirror, tint=self._colors.take(figures["team"]))

    def raised(self, standing: Array, kinds: Array) -> tuple[Array, Array]:
        """From the sprites of fliers as they would stand: their shadows, and the sprites at their altitudes."""
        shadows, flying = standing.copy(), standing.copy()
        shadows["flash"], shadows["scale_y"], shadows["tint"] = -1, _FLAT, faded(standing["tint"], _SHADOW_OPACITY)
        flying["y"] -= self._table.altitude.take(kinds)
        return shadows, back_to_front(flying, standing["y"])

    def health_bars(self, seen: PlacedFigures, point: float, enlarged: float = 1) -> Array:
        """A bar over each castle, and over whatever else is wounded."""
        table = self._table
        is_wounded = seen.figures["health"] + seen.figures["work_left"] < 1  # to be unfinished is no damage
        figures, x, y = seen.only(is_wounded | table.is_vital.take(seen.figures["kind"]))
        kind, health = figures["kind"].astype(np.intp), figures["health"]
        width = np.where(table.is_unit, table.radius * 1.8, table.width * 0.6 * enlarged).take(kind)
        height = np.where(table.is_unit, max(2, 1.5 * point), max(6, 4 * point)).take(kind)
        y = y + table.top.take(kind) * enlarged - height
        rim = 2 * max(0.8, 0.8 * point)
        frames = shapes(x, y, width + rim, height + rim, radius=rim, fill=faded(BLACK, 0.65))
        fill = self._bars.take(figures["team"])
        return joined([frames, shapes(x - width * (1 - health) / 2, y, width * health, height, radius=0.5, fill=fill)])

    def capture_circles(self, seen: PlacedFigures, point: float) -> Array:
        """The circle within which each mine is contested, in its owner's color."""
        figures, x, y = seen
        color, owned = self._colors.take(figures["team"]), figures["team"] > 0
        radius = self._table.capture_radius.take(figures["kind"])
        band = circles(x, y, radius, stroke=faded(color, 0.1 + 0.12 * owned), border=max(14, 4 * point))
        return joined([band, circles(x, y, radius, stroke=faded(color, 0.55 + 0.3 * owned), border=max(2, point))])
