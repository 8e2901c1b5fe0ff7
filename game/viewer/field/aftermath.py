"""What events leave on the field: the fallen, ruins, and a ripple where a mine changes hands."""

import numpy as np

from ....engine.ecs import Array, Float32, Int8, Int16, Record, blank, dtype_of
from ....engine.render.box import Box
from ....engine.render.colors import faded
from ....engine.render.quads import SHAPE, SPRITE, circles, joined, sprites
from ...frame import Frame, Happening, Stage
from ..wardrobe import Pose, Wardrobe
from .tween import find, inside

_MOST_FALLEN = 6000  # units; past this, the first to fall make room
_FADING = 0.4  # the last share of their time, in which the fallen fade
_VANISH_SECONDS = 0.5  # for a figure whose sheet has no `death`
_RIPPLE_SECONDS = 1.5
_NO_SHAPES, _NO_SPRITES = np.zeros(0, SHAPE), np.zeros(0, SPRITE)


class Trace(Record):
    kind: Int16
    team: Int8
    x: Float32
    y: Float32
    facing: Float32
    since: Float32  # game seconds


class Aftermath:
    def __init__(self, stage: Stage, wardrobe: Wardrobe, team_colors: Array) -> None:
        self._wardrobe = wardrobe
        self._kinds = stage.kinds
        self._colors = team_colors
        self._rate = stage.rules.rules.tick_rate
        lying = np.where(wardrobe.is_unit, stage.rules.viewer.effects.fallen_seconds, np.inf)
        self._lasts = np.where(wardrobe.can_fall, lying, _VANISH_SECONDS)
        self._fallen, self._ruins, self._captures = blank(Trace, 0), blank(Trace, 0), blank(Trace, 0)

    def inherit(self, earlier: "Aftermath") -> None:
        """Take over what lies on the field, from before the rules changed."""
        numbers = np.array([self._kinds.index(name) if name in self._kinds else -1 for name in earlier._kinds])
        heirlooms = [traces.copy() for traces in (earlier._fallen, earlier._ruins)]
        for traces in heirlooms:
            traces["kind"] = numbers[traces["kind"]]
        self._fallen, self._ruins = (traces[traces["kind"] >= 0] for traces in heirlooms)

    def observe(self, before: Frame, after: Frame) -> None:
        if not after.events:
            return
        gone = joined([self._traces(before, after, Happening.DIED), self._routed(before, after)])
        is_unit = self._wardrobe.is_unit[gone["kind"]]
        fallen = joined([self._fallen, gone[is_unit]])[-_MOST_FALLEN:]
        self._fallen = fallen.compress(before.seconds - fallen["since"] < self._lasts.take(fallen["kind"]))
        self._ruins = joined([self._ruins, gone[~is_unit]])
        recent = self._captures[before.seconds - self._captures["since"] < _RIPPLE_SECONDS]
        self._captures = joined([recent, self._traces(before, after, Happening.CAPTURED)])

    def fallen(self, seconds: float, area: Box) -> Array:
        return self._sprites(self._fallen, seconds, area)

    def ruins(self, seconds: float, area: Box) -> Array:
        return self._sprites(self._ruins, seconds, area)

    def ripples(self, seconds: float) -> Array:
        if not len(self._captures):
            return _NO_SHAPES
        share = (seconds - self._captures["since"]) / _RIPPLE_SECONDS
        live = (share >= 0) & (share < 1) & (self._captures["team"] > 0)
        mines, rest = self._captures[live], 1 - share[live]
        radius, stroke = (
            self._wardrobe.domain[mines["kind"]] * (1 - rest**2),
            faded(self._colors[mines["team"]], rest**2),
        )
        return circles(mines["x"], mines["y"], radius, stroke=stroke, border=2 + 5 * rest)

    def _sprites(self, traces: Array, seconds: float, area: Box) -> Array:
        if not len(traces):
            return _NO_SPRITES
        traces = traces.take(inside(area, traces["x"], traces["y"]))
        age = seconds - traces["since"]
        opacity = np.clip((1 - age / self._lasts.take(traces["kind"])) / _FADING, 0, 1)
        cell, mirror = self._wardrobe.dress(traces["kind"], Pose.DEATH, age, False, traces["facing"])
        dulled = -0.25 * np.clip(age, 0, 1) * self._wardrobe.is_unit.take(traces["kind"])  # so the living stand out
        tint = faded(self._colors.take(traces["team"]), opacity)
        return sprites(traces["x"], traces["y"], cell, scale_x=mirror, flash=dulled, tint=tint).compress(opacity > 0)

    def _traces(self, before: Frame, after: Frame, what: Happening) -> Array:
        events = [event for event in after.events if event.what is what]
        # A figure is missing from the frame in which it fell, so its fall starts as the tick before that ends.
        rows = [(event.kind, event.team, event.x, event.y, 0, (event.tick - 1) / self._rate) for event in events]
        traces = np.array(rows, dtype_of(Trace))
        index, known = find(before.figures, np.array([event.id for event in events], np.int32))
        traces["facing"][known] = before.figures["facing"][index[known]]
        return traces

    def _routed(self, before: Frame, after: Frame) -> Array:
        """What a beaten team had left, which leaves the field with no event of its own."""
        beaten = [event.team for event in after.events if event.what is Happening.DEFEATED]
        if not beaten:
            return blank(Trace, 0)
        dead = [event.id for event in after.events if event.what is Happening.DIED]
        figures = before.figures[np.isin(before.figures["team"], beaten) & ~np.isin(before.figures["id"], dead)]
        figures = figures[~find(after.figures, figures["id"])[1]]
        traces = blank(Trace, len(figures))
        for name in ("kind", "team", "x", "y", "facing"):
            traces[name] = figures[name]
        traces["since"] = before.seconds
        return traces
