"""The panels that describe a match, in the window and in pictures alike."""

from ....engine.render.box import Box
from ..match_view import MatchView
from .commentary import paint_commentary
from .graphs import paint_graphs
from .inspector import paint_inspector
from .legends import paint_legends
from .mind import paint_mind
from .minimap import paint_minimap
from .scoreboard import clear_of_clock, paint_scoreboard

PANELS = (paint_scoreboard, paint_graphs, paint_commentary, paint_minimap, paint_mind, paint_legends, paint_inspector)


def paint_hud(show: MatchView) -> None:
    area, clear = show.studio.canvas.area, clear_of_clock(show)
    width = clear.width if show.insight.is_mind_open else area.right - clear.left
    show.camera.uncovered = Box(
        clear.left / area.width, clear.top / area.height, width / area.width, clear.height / area.height
    )
    for paint in PANELS:
        paint(show)
