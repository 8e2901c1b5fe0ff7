"""What is drawn over the field: paths, ranges, territory, and the marks of the figure that is picked."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from PIL import Image

from ....engine.ecs import Array
from ....engine.render import BLACK, SHAPE, WHITE, Box, Point, Viewport, channels, faded, mixed
from ....engine.render.batch import SpriteBatch
from ....engine.render.quads import arrowheads, circles, dashes, joined, lines, polyline, shapes, sprites
from ...match.stage import Stage
from ...model.frame import Frame
from ...model.quantities import TILE
from ...systems.navigation import Mode
from ..assets.resources import Resources
from ..assets.sprite_table import SpriteTable
from ..field.interpolation import find, inside
from .paths import PathPredictor, is_under_way
from .plan_shapes import plan_shapes, shown_squads
from .regions import Region, Territories, covered

_NOTHING = np.zeros(0, SHAPE)
_SHADE = faded(BLACK, 0.55)  # under a line, so that any color shows on any ground
_BAND = 5 * TILE  # units of one squad in a square of this side, or a larger one, share one path
_MOST_MARKS = 300  # lines to targets, or rings of short reach
_CELLS_ACROSS = 64  # of the grid on which ranges are joined
_FINEST = 24.0  # pixels a cell of that grid; a shorter reach than two of them gets a ring of its own
_TERRITORY_SECONDS = 1


class OverlayRenderer:
    """Draws the overlays. Each is computed from one frame, and cached for as long as that frame and the view allow.

    `point` is the length of a point of the screen, in pixels of the map.
    """

    def __init__(self, resources: Resources, stage: Stage, sprite_table: SpriteTable) -> None:
        self._resources, self._stage, self._sprite_table = resources, stage, sprite_table
        self._colors = resources.theme.bars
        kinds = [stage.rules.kind(name) for name in stage.kinds]
        self._sight = np.array([kind.sight or 0 for kind in kinds], np.float32)
        ranges = np.array([kind.weapon.range if kind.weapon else np.nan for kind in kinds], np.float32)
        self._reach = np.nan_to_num(ranges + sprite_table.radius + sprite_table.front)  # a range is from the edge
        self._cache: dict[str, tuple[object, Array]] = {}
        self._tint: SpriteBatch | None = None

    @cached_property
    def path_predictor(self) -> PathPredictor:
        return PathPredictor(self._stage)

    @cached_property
    def _territories(self) -> Territories:
        return Territories(self._stage)

    def forget(self) -> None:
        """Drop what is cached, after a seek."""
        self._cache.clear()
        if "path_predictor" in vars(self):
            self.path_predictor.forget()

    def draw(self, frame: Frame, view: Viewport, point: float, shown: set[str]) -> None:
        scale = 2 ** (round(4 * math.log2(point)) / 4)  # in steps, so that a zoom does not redo them in every frame
        step = max(2 ** math.ceil(math.log2(view.box.width / _CELLS_ACROSS)), _FINEST)
        area = Box(*(8 * step * round(side / (8 * step)) for side in view.box.grown(8 * step)))
        parts = [_NOTHING]
        if "territory" in shown:
            parts.append(self._cached("territory", frame.seconds // _TERRITORY_SECONDS, scale, self._territory, frame))
            if self._tint:
                self._tint.draw(sprites(0, 0, 0), view)
        if "ranges" in shown:
            parts.append(self._cached("ranges", (frame.tick, area), scale, self._ranges, frame, area, step))
        if "orders" in shown:
            parts.append(self._cached("orders", frame.tick, scale, self._orders, frame))
        self._resources.shapes.draw(joined(parts), view)

    def draw_picked(self, frame: Frame, index: int, at: Point, view: Viewport, point: float) -> None:
        """The path of one of the frame's figures, and rings around where it now is."""
        figure, sprite_table = frame.figures[index], self._sprite_table
        kind, accent = figure["kind"], self._resources.theme.accent
        path = self._cached("picked", (frame.tick, index), point, self._own_path, frame, index)
        rings = self._cached("rings", kind, point, self._rings, kind).copy()
        rings["x"] += at[0]
        rings["y"] += at[1]
        width = max(sprite_table.radius[kind] * 3.2, sprite_table.front[kind] * 3.4, 20 * point)
        height = width * (0.62 if sprite_table.is_unit[kind] and point < 2 else 1)
        foot = shapes([at[0]] * 2, at[1], width, height, radius=height, stroke=[_SHADE, accent], border=2.2 * point)
        foot[0]["y"] += point
        self._resources.shapes.draw(joined([path, rings, foot]), view)

    def draw_plan(self, frame: Frame, team: int, view: Viewport, point: float) -> None:
        squads, color = shown_squads(self._stage.rules, frame, team), mixed(self._colors[team], WHITE, 0.55)
        self._resources.shapes.draw(self._cached("plan", (frame.tick, team), point, plan_shapes, squads, color), view)

    def _cached(
        self, name: str, key: object, point: float, make: Callable[..., Iterator[Array]], *arguments: object
    ) -> Array:
        if name not in self._cache or self._cache[name][0] != (key, point):
            self._cache[name] = (key, point), joined([_NOTHING, *make(*arguments, point)])
        return self._cache[name][1]

    def _own_path(self, frame: Frame, index: int, point: float) -> Iterator[Array]:
        yield from _arrows([self.path_predictor.path(frame, index)], [self._resources.theme.accent], 2.6 * point)
        yield self._target_lines(frame, frame.figures[index : index + 1], 2 * point)

    def _rings(self, kind: int, point: float) -> Iterator[Array]:
        around = np.exp(1j * np.linspace(0, math.tau, 129))
        if self._sight[kind]:
            yield dashes(self._sight[kind] * around, 3.2 * point, 7 * point, fill=_SHADE)
            yield dashes(self._sight[kind] * around, 1.5 * point, 7 * point, fill=faded(WHITE, 0.85))
        if self._reach[kind]:
            yield polyline(self._reach[kind] * around, 1.5 * point, fill=self._resources.theme.alarm)

    def _orders(self, frame: Frame, point: float) -> Iterator[Array]:
        figures, most = frame.figures, self._stage.rules.viewer.insight.most_paths
        walkers = np.flatnonzero(is_under_way(figures) & ((figures["target"] == 0) | (figures["gait"] == Mode.FOLLOW)))
        side = max(_BAND, 60 * point)
        bands = (figures["x"][walkers] // side * 1024 + figures["y"][walkers] // side).astype(int)
        leaders = walkers[np.unique(bands << 16 | figures["squad"][walkers], return_index=True)[1]]
        leaders = leaders[:: len(leaders) // most + 1]
        fighters = figures.compress(figures["target"] > 0)
        yield self._target_lines(frame, fighters[:: len(fighters) // _MOST_MARKS + 1], 1.2 * point)
        paths = [self.path_predictor.path(frame, index) for index in leaders.tolist()]
        yield from _arrows(paths, self._colors.take(figures["team"][leaders]).tolist(), 2.4 * point)

    def _target_lines(self, frame: Frame, figures: Array, width: float) -> Array:
        """A line from each of some figures to the enemy that it is after."""
        index, known = find(frame.figures, figures["target"])
        attackers, targets = figures.compress(known), frame.figures.take(index[known])
        start, end = (ends["x"] + 1j * ends["y"] for ends in (attackers, targets))
        return lines(start, end, width, fill=faded(self._colors.take(attackers["team"]), 0.75))

    def _ranges(self, frame: Frame, area: Box, step: float, point: float) -> Iterator[Array]:
        farthest = float(max(self._sight.max(), self._reach.max()))
        near = frame.figures.take(inside(area.grown(farthest), frame.figures["x"], frame.figures["y"]))
        for team in range(1, len(frame.teams) + 1):
            own, color = near.compress(near["team"] == team), self._colors[team]
            # Of those of one kind in one cell, one is enough.
            cells = (own["x"] // step * 2048 + own["y"] // step).astype(int) << 16 | own["kind"]
            few = own.take(np.unique(cells, return_index=True)[1]) if len(own) > _MOST_MARKS else own
            sight, reach = self._sight.take(few["kind"]), self._reach.take(few["kind"])
            for line in covered(few[sight > 0], sight[sight > 0], area, step).outlines():
                yield dashes(line, 4.2 * point, 9 * point, fill=faded(WHITE, 0.8))
                yield dashes(line, 2.2 * point, 9 * point, fill=color)
            is_long = reach > 2 * _FINEST
            for line in covered(few[is_long], reach[is_long], area, step).outlines():
                yield from _edged(line, color, 2.2 * point)
            if len(own) <= _MOST_MARKS:
                close = (reach > 0) & ~is_long
                yield circles(own["x"][close], own["y"][close], reach[close], stroke=color, border=1.2 * point)

    def _territory(self, frame: Frame, point: float) -> Iterator[Array]:
        regions = self._territories.regions(frame)
        self._tint = self._tinted(regions) if regions else None
        for team, region in regions.items():  # a little inside, so that both sides of a border show
            for line in region._replace(depths=region.depths - min(0.6 * point / region.step, 0.2)).outlines():
                yield polyline(line, 2.4 * point, fill=self._colors[team])

    def _tinted(self, regions: dict[int, Region]) -> SpriteBatch:
        """A picture with a pixel for each cell, in which each team's color deepens toward its border."""
        depths = np.array([region.depths for region in regions.values()])
        _, corner, step = next(iter(regions.values()))
        pixels = np.array([channels(self._colors[team]) for team in regions], np.uint8)[depths.argmax(0)]
        strength = np.interp(depths.max(0), (-0.25, 0.1, 0.5), (0, 1.7, 1))
        pixels[..., 3] = 255 * np.minimum(strength * self._stage.rules.viewer.insight.territory_tint, 1)
        anchor = 0.5 - corner.real / step, 0.5 - corner.imag / step
        return SpriteBatch.of_image(self._resources.ctx, Image.fromarray(pixels), anchor, step)


def _edged(points: Array, color: int, width: float) -> tuple[Array, Array]:
    return polyline(points, width * 1.8, fill=_SHADE), polyline(points, width, fill=color)


def _arrows(paths: list[Array], colors: list[int], width: float) -> Iterator[Array]:
    drawn = [
        (np.append(path[:-1:3], path[-1]), color) for path, color in zip(paths, colors, strict=True) if len(path) > 3
    ]
    if drawn:
        starts, ends = (np.concatenate([path[part] for path, _ in drawn]) for part in (np.s_[:-1], np.s_[1:]))
        counts, team_text = [len(path) - 1 for path, _ in drawn], np.array([color for _, color in drawn], np.uint32)
        tips, behind = (np.array([path[place] for path, _ in drawn]) for place in (-1, -2))
        for stroke, fills in ((width * 1.8, np.full_like(team_text, _SHADE)), (width, team_text)):
            yield lines(starts, ends, stroke, fill=fills.repeat(counts))
            yield arrowheads(behind, tips, 4 * width, stroke, fills)
