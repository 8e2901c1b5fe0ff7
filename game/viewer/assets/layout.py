"""The part of the screen that each panel of a match gets, so that none covers another."""

from functools import lru_cache
from typing import NamedTuple

from ....engine.render import Box

MARGIN = 12  # between a panel and the edge of the window
GAP = 8  # between two panels
_CARDS_HEIGHT = 72
_BUTTONS_HEIGHT = 40
_TIMELINE_HEIGHT = 66
_CORNER_WIDTH = 136
_MINIMAP_SHARE = 0.26  # of the screen's height, at most
_LEFT_SHARE = 0.2  # of the screen's width, at most
_RIGHT_WIDTH, _RIGHT_SHARE = 340, 0.3


class Layout(NamedTuple):
    """Rectangles in the units of the canvas. They depend on the size of the screen, and not on the match."""

    cards: Box  # along the top: the teams and the clock
    left: Box  # from under the cards to over the minimap: graphs and commentary
    minimap: Box
    right: Box  # from under the cards to over the corner
    timeline: Box  # along the bottom, between the minimap and the corner
    corner: Box  # at the bottom right
    buttons: Box  # over the timeline, between the two columns
    clear: Box  # the middle, which none of the others covers; with many teams the clock hangs into its top


@lru_cache(maxsize=4)
def lay_out(area: Box, longest: float) -> Layout:
    """The layout of a canvas, where `longest` is the greatest side of the minimap."""
    inner = area.grown(-MARGIN)
    width, height = min(longest, inner.width * _LEFT_SHARE), min(longest, inner.height * _MINIMAP_SHARE)
    cards = inner._replace(height=_CARDS_HEIGHT)
    minimap = Box(inner.left, inner.bottom - height, width, height)
    corner = Box(inner.right - _CORNER_WIDTH, inner.bottom - _TIMELINE_HEIGHT, _CORNER_WIDTH, _TIMELINE_HEIGHT)
    timeline = corner._replace(left=minimap.right + GAP, width=corner.left - minimap.right - 2 * GAP)
    top = cards.bottom + GAP
    left = Box(inner.left, top, width, minimap.top - GAP - top)
    width = min(_RIGHT_WIDTH, inner.width * _RIGHT_SHARE)
    right = Box(inner.right - width, top, width, corner.top - GAP - top)
    buttons = Box(timeline.left, right.bottom - _BUTTONS_HEIGHT, right.left - GAP - timeline.left, _BUTTONS_HEIGHT)
    clear = buttons._replace(top=top, height=buttons.top - GAP - top)
    return Layout(cards, left, minimap, right, timeline, corner, buttons, clear)
