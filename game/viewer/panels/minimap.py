"""The minimap, in the bottom left corner."""

import numpy as np

from ....engine.render.box import Box
from ....engine.render.colors import BLACK, WHITE, faded
from ....engine.render.minimap import Minimap
from ....engine.render.quads import circles, shapes
from ..broadcast import Broadcast
from .widgets import MARGIN, plate

_FRAME = 5  # width of the plate around the map
_MOST_DOTS = 1500  # of a larger army, an even sample shows
_CASTLE, _BUILDING = 24, 13  # sizes of icons


def locate_minimap(show: Broadcast) -> Minimap:
    """The minimap, in the units of the canvas."""
    area = show.studio.canvas.area
    width = min(show.studio.rules.viewer.layout.minimap, area.width * 0.2)
    height = min(show.studio.rules.viewer.layout.minimap, area.height * 0.26)
    room = Box(MARGIN + _FRAME, area.bottom - MARGIN - _FRAME - height, width, height)
    return Minimap.fitted(show.camera.world, room)


def paint_minimap(show: Broadcast) -> None:
    canvas, colors, wardrobe = show.studio.canvas, show.studio.theme.teams, show.field.wardrobe
    minimap = locate_minimap(show)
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

    seen = minimap.outline(show.camera.visible)
    canvas.marks(shapes(*seen.center, seen.width, seen.height, radius=2, stroke=WHITE, border=1.3))
