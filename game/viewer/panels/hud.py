"""The panels that describe a match, in the window and in pictures alike."""

from ..broadcast import Broadcast
from .commentary import paint_commentary
from .graphs import paint_graphs
from .minimap import paint_minimap
from .scoreboard import paint_scoreboard

PANELS = (paint_scoreboard, paint_graphs, paint_commentary, paint_minimap)


def paint_hud(show: Broadcast) -> None:
    for paint in PANELS:
        paint(show)
