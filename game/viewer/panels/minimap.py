"""The minimap, in the bottom left corner."""

from functools import partial

import numpy as np

from ....engine.render import BLACK, WHITE, Box, Minimap, circles, faded, shapes
from ..view.match_view import MatchView

_FRAME = 5  # width of the panel around the map
_MOST_DOTS = 1500  # of a larger army, an even sample shows
_CASTLE, _BUILDING = 24, 13  # sizes of icons
_PULSES = 3  # in the life of a ping
_PING_RADII = 10, 15, 22  # by the weight of the news


def locate_minimap(view: MatchView) -> Minimap:
    """The minimap, in the units of the canvas."""
    return Minimap.fitted(view.camera.world, view.ui.layout.minimap.grown(-_FRAME))


def paint_minimap(view: MatchView) -> None:
    ui, minimap = view.ui, locate_minimap(view)
    ui.keep(_paint_map, view, minimap, key=view.readout.tick)
    _paint_pings(view, minimap)
    seen = minimap.outline(view.camera.visible)
    edge = seen.grown(1)  # so that the outline shows on snow
    ui.marks(shapes(*edge.center, edge.width, edge.height, radius=3, stroke=faded(BLACK, 0.55), border=3.3))
    ui.marks(shapes(*seen.center, seen.width, seen.height, radius=2, stroke=WHITE, border=1.3))


def _paint_pings(view: MatchView, minimap: Minimap) -> None:
    """Rings that spread from the place of each fresh remark."""
    now, lasts = view.playback.seconds, view.stage.rules.viewer.story.ping_seconds
    for remark in view.playback.story.remarks(now - lasts, now):
        if remark.at and (not view.playback.sight or view.playback.sight.sees(*remark.at)):
            phase = (now - remark.seconds) / lasts * _PULSES % 1
            color = faded(view.ui.theme.team_text[remark.team], 1 - phase**2)
            radius = 4 + phase * _PING_RADII[remark.importance]
            fill = faded(WHITE, 0.5 * (1 - phase))
            view.ui.marks(circles(*minimap.to_map(remark.at), radius, fill=fill, stroke=color, border=2))


def _paint_map(view: MatchView, minimap: Minimap) -> None:
    ui, colors, sprite_table = view.ui, view.ui.theme.teams, view.field.sprite_table
    ui.panel(minimap.box.grown(_FRAME))
    ui.picture(view.field.terrain.thumbnail, minimap.box)
    ui.overlay(partial(view.fog.draw, view.resources, minimap.box))
    ui.hotspot(minimap.box, lambda point: view.camera.look_at(minimap.to_world(point)), drags=True)

    figures = view.readout.figures
    is_unit = sprite_table.is_unit.take(figures["kind"])
    units = figures.take(np.flatnonzero(is_unit & (figures["id"] % (len(figures) // _MOST_DOTS + 1) == 0)))
    x, y = minimap.to_map((units["x"], units["y"]))
    ui.marks(circles(x, y, 2.4, fill=faded(BLACK, 0.6)))
    ui.marks(circles(x, y, 1.6, fill=colors.take(units["team"])))

    for building in figures.compress(~is_unit):
        kind, team = int(building["kind"]), int(building["team"])
        size = _CASTLE if sprite_table.is_vital[kind] else _BUILDING
        spot = Box.around(minimap.to_map((building["x"], building["y"])), size, size)
        if sprite_table.capture_radius[kind]:
            ui.marks(circles(*spot.center, size * 0.66, fill=colors[team], stroke=faded(BLACK, 0.7), border=1))
        ui.icon(sprite_table.icon[kind], spot, colors[team])
