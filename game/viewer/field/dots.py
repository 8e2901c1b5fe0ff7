"""Units as dots, when the camera is far out. Shooters are darker, and fast units are lighter dashes.

A status with a tint colors its bearer's dot, which keeps a rim of its team's color.
"""

import math

import numpy as np

from ....engine.ecs import Array
from ....engine.render import BLACK, SHAPE, WHITE, mixed, shapes
from ....engine.render.colors import CLEAR
from ...model.frame import find
from ..assets.sprite_table import SpriteTable
from .interpolation import Tween
from .statuses import TINT_STRENGTH

_SMALLEST = 1.5  # pixels of radius on the screen
_LARGE = 3.6  # the same, while there is room
_CROWD = 400  # dots; with more than this, they shrink toward their true size
_BODY = 0.72  # share of a unit's radius that its dot has, which leaves a gap between neighbors
_DASH = 1.6  # length of a fast unit's dot, over its width
_RIM = 0.12  # share of its width that is darker, so that dots which overlap stay apart
_STEP = 1.04  # factor of zoom at which the dots are sized again
_DARKER, _LIGHTER = 0.3, 0.38


class Dots:
    def __init__(self, table: SpriteTable, team_colors: Array, status_tints: Array) -> None:
        self._table, self._team_colors, self._has_tint = table, team_colors, status_tints != CLEAR
        self._tinted = np.array(
            [[mixed(team, tint, TINT_STRENGTH) for team in team_colors] for tint in status_tints], np.uint32
        )
        shades = [
            (WHITE, _LIGHTER) if is_fast else (BLACK, _DARKER * shoots)
            for is_fast, shoots in zip(table.is_fast, table.shoots, strict=True)
        ]
        self._fills = np.array([[mixed(team, *shade) for team in team_colors] for shade in shades], np.uint32)
        self._rims = np.array([[mixed(fill, BLACK, 0.3) for fill in row] for row in self._fills], np.uint32)
        self._made_for: tuple[Tween, float] | None = None
        self._units, self._dots = np.zeros(0, np.intp), np.zeros(0, SHAPE)

    def shapes(self, tween: Tween, x: Array, y: Array, point: float) -> Array:
        """Every unit, where a point of the screen is `point` long. Only their places change from frame to frame."""
        point = _STEP ** round(math.log(point, _STEP))
        if self._made_for != (tween, point):
            self._made_for = tween, point
            self._make(tween.figures, point)
            self._tint(tween)
        self._dots["x"], self._dots["y"] = x.take(self._units), y.take(self._units)
        return self._dots

    def _make(self, figures: Array, point: float) -> None:
        table, teams = self._table, self._fills.shape[1]
        kind = figures["kind"].astype(np.intp)
        self._units = units = np.flatnonzero(table.is_unit.take(kind))
        least = max(_LARGE * min(_CROWD / max(len(units), 1), 1) ** 0.25, _SMALLEST) * point
        width = (2 * np.maximum(table.radius * _BODY, least)).repeat(teams)
        length = width * np.where(table.is_fast, _DASH, 1).repeat(teams)
        fill, rim = self._fills.ravel(), self._rims.ravel()
        looks = shapes(np.zeros(len(width)), 0, length, width, radius=width, fill=fill, stroke=rim, border=width * _RIM)
        self._dots = looks.take((kind * teams + figures["team"]).take(units))
        self._dots["angle"] = figures["facing"].take(units)

    def _tint(self, tween: Tween) -> None:
        held = tween.statuses.compress(self._has_tint.take(tween.statuses["status"]))
        if len(held):
            units = tween.figures.take(self._units)
            bearer, is_shown = find(units, held["id"])
            bearer, status = bearer[is_shown], held["status"][is_shown]
            teams = units["team"][bearer]
            self._dots["fill"][bearer] = self._tinted[status, teams]
            self._dots["stroke"][bearer] = self._team_colors.take(teams)
