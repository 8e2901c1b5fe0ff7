"""The panels that describe a match, in the window and in pictures alike."""

from ....engine.render import Box
from ..view.match_view import MatchView
from .battle_plan import paint_squad_names
from .commentary import paint_commentary
from .graphs import paint_graphs
from .inspector import paint_inspector
from .legends import paint_legends
from .mind import paint_mind
from .minimap import paint_minimap
from .scoreboard import clear_of_clock, make_room_for_cards, paint_scoreboard
from .triggers import paint_triggers

PANELS = (
    paint_scoreboard,
    paint_triggers,
    paint_graphs,
    paint_commentary,
    paint_minimap,
    paint_mind,
    paint_legends,
    paint_inspector,
    paint_squad_names,  # last, since they keep clear of the rest
)


def paint_hud(view: MatchView) -> None:
    make_room_for_cards(view)
    area, clear = view.ui.area, clear_of_clock(view)
    width = clear.width if view.insight.is_mind_open else area.right - clear.left
    view.camera.uncovered = Box(
        clear.left / area.width, clear.top / area.height, width / area.width, clear.height / area.height
    )
    for paint in PANELS:
        paint(view)
