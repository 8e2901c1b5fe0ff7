"""Who gets which part of the screen, so that no panel covers another."""

from typing import NamedTuple

from ....engine.render.box import Box
from ..studio import Studio
from .widgets import MARGIN

GAP = 8  # between two panels
_CARDS_HEIGHT = 72
_BUTTONS_HEIGHT = 40
_MINIMAP_SHARE = 0.26  # of the screen's height, at most
_LEFT_SHARE = 0.2  # of the screen's width, at most
_RIGHT_WIDTH, _RIGHT_SHARE = 340, 0.3


class Layout(NamedTuple):
    """Rectangles in the units of the canvas. They depend on the size of the screen, and not on the match."""

    cards: Box  # along the top: the teams and the clock
    left: Box  # from under the cards to over the minimap: graphs and commentary
    minimap: Box
    right: Box  # from under the cards to over the buttons
    buttons: Box  # along the bottom, beside the minimap
    clear: Box  # the middle, which none of the others covers; with many teams the clock hangs into its top


def lay_out(studio: Studio) -> Layout:
    """The layout of the frame that has begun. `Box.project` from `studio.canvas.area` takes it to other units."""
    inner, longest = studio.canvas.area.grown(-MARGIN), studio.rules.viewer.layout.minimap
    width, height = min(longest, inner.width * _LEFT_SHARE), min(longest, inner.height * _MINIMAP_SHARE)
    cards = inner._replace(height=_CARDS_HEIGHT)
    minimap = Box(inner.left, inner.bottom - height, width, height)
    buttons = Box(minimap.right + GAP, inner.bottom - _BUTTONS_HEIGHT, inner.width - width - GAP, _BUTTONS_HEIGHT)
    top = cards.bottom + GAP
    left = Box(inner.left, top, width, minimap.top - GAP - top)
    width = min(_RIGHT_WIDTH, inner.width * _RIGHT_SHARE)
    right = Box(inner.right - width, top, width, buttons.top - GAP - top)
    clear = Box(buttons.left, top, right.left - GAP - buttons.left, right.height)
    return Layout(cards, left, minimap, right, buttons, clear)
