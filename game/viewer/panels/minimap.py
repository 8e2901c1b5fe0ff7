"""The minimap, in the bottom left corner."""

import numpy as np

from ....engine.render.box import Box
from ....engine.render.colors import BLACK, WHITE, faded
from ....engine.render.minimap import Minimap
from ....engine.render.quads import circles, shapes
from ..match_view import MatchView
from .layout import lay_out
from .widgets import plate

_FRAME = 5  # width of the plate around the map
_MOST_DOTS = 1500  # of a larger army, an even sample shows
_CASTLE, _BUILDING = 24, 13  # sizes of icons
_PULSES = 3  # in the life of a ping
_PING_RADII = 10, 15, 22  # by the weight of the news


def locate_minimap(show: MatchView) -> Minimap:
    """The minimap, in the units of the canvas."""
    return Minimap.fitted(show.camera.world, lay_out(show.studio).minimap.grown(-_FRAME))


def paint_minimap(show: MatchView) -> None:
    canvas, minimap = show.studio.canvas, locate_minimap(show)
    canvas.keep(_paint_map, show, minimap, key=show.readout.tick)
    _paint_pings(show, minimap)
    seen = minimap.outline(show.camera.visible)
    canvas.marks(shapes(*seen.center, seen.width, seen.height, radius=2, stroke=WHITE, border=1.3))


def _paint_pings(show: MatchView, minimap: Minimap) -> None:
    """Rings that spread from the place of each fresh remark."""
    now, lasts = show.playback.seconds, show.stage.rules.viewer.story.ping_seconds
    for remark in show.playback.chronicle.remarks(now - lasts, now):
        if remark.at:
            phase = (now - remark.seconds) / lasts * _PULSES % 1
            ink = faded(show.studio.theme.inks[remark.team], 1 - phase**2)
            radius = 4 + phase * _PING_RADII[remark.weight]
            ring = circles(
                *minimap.to_map(remark.at), radius, fill=faded(WHITE, 0.5 * (1 - phase)), stroke=ink, border=2
            )
            show.studio.canvas.marks(ring)


def _paint_map(show: MatchView, minimap: Minimap) -> None:
    canvas, colors, wardrobe = show.studio.canvas, show.studio.theme.teams, show.field.wardrobe
    plate(show.studio, minimap.box.grown(_FRAME))
    canvas.picture(show.field.countryside.thumbnail, minimap.box)
    canvas.hotspot(minimap.box, lambda point: show.camera.look_at(minimap.to_world(point)), drags=True)

    figures = show.readout.figures
    is_unit = wardrobe.is_unit.take(figures["kind"])
    units = figures.take(np.flatnonzero(is_unit & (figures["id"] % (len(figures) // _MOST_DOTS + 1) == 0)))
    x, y = minimap.to_map((units["x"], units["y"]))
    canvas.marks(circles(x, y, 2.4, fill=faded(BLACK, 0.6)))
    canvas.marks(circles(x, y, 1.6, fill=colors.take(units["team"])))

    for building in figures.compress(~is_unit):
        kind, team = int(building["kind"]), int(building["team"])
        size = _CASTLE if wardrobe.is_vital[kind] else _BUILDING
        spot = Box.around(minimap.to_map((building["x"], building["y"])), size, size)
        if wardrobe.domain[kind]:
            canvas.marks(circles(*spot.center, size * 0.66, fill=colors[team], stroke=faded(BLACK, 0.7), border=1))
        canvas.icon(wardrobe.icon[kind], spot, colors[team])
