"""In the mind panel: what a general is saving for, how much of the price it has, and why."""

import math

from ....engine.render import Box
from ....engine.words import brief
from ...generals.wording import plain
from ...model.frame import Standing
from ...model.prices import GOLD, price_of, price_text
from ...model.rules import GameRules
from ..assets.ui import BOLD, SMALL, TINY
from ..view.match_view import MatchView
from .tips import Tip
from .work_row import paint_good

_HEAD, _LINE, _LINES = 26, 14, 2
SAVING_HEIGHTS = _HEAD + 4, _HEAD + _LINES * _LINE + 8  # without its reason, and with it


def paint_saving(view: MatchView, box: Box, team: int) -> None:
    ui, rules, standing = view.ui, view.stage.rules, view.readout.teams[team - 1]
    card, good = Box(box.left - 4, box.top + 2, box.width + 8, box.height - 4), standing.saving_for
    ui.inset(card, 6, 0.25)
    inner, y = card.grown(-8), card.top + _HEAD / 2
    title, price, left, right = "Buying no soldier", [], inner.left, inner.right
    if good:
        share, held = _scarcest(rules, standing, good)
        title = f"{'Saving for' if share < 1 else 'Next:'} {plain(good)}"
        price, left = [f"It costs {price_text(price_of(rules, good))}."], left + 24
        paint_good(view, Box(inner.left - 2, y - 10, 21, 21), good, team)
        held = TINY.fit(held, inner.width * 0.42)
        ui.text(held, (right, y - 2), TINY, ui.theme.muted, "right")
        right -= (width := max(TINY.width(held), 64)) + 6
        ui.meter(Box(right + 6, y + 5, width, 4), share, team)
    ui.text(title, (left, y), BOLD, ui.theme.text, room=right - left)
    why = standing.why and f"{standing.why[0].upper()}{standing.why[1:]}."
    if box.height >= SAVING_HEIGHTS[1]:
        font = SMALL if len(SMALL.wrap(why, inner.width)) <= _LINES else TINY
        lines = font.wrap(why, inner.width, _LINES)
        ui.text_lines(lines, (inner.left, card.top + _HEAD + _LINE / 2), _LINE, font, ui.theme.muted)
    ui.hotspot(card, Tip(title, [why, *price]))


def _scarcest(rules: GameRules, standing: Standing, good: str) -> tuple[float, str]:
    """The least share that it has of any part of the price, and that part in words."""
    stocks, price = {GOLD: standing.gold, **standing.resources}, price_of(rules, good)
    if not price:  # a reload has just taken it off sale
        return 1, ""
    held = {name: min(max(stocks.get(name, 0), 0), amount) for name, amount in price.items()}
    name = min(price, key=lambda name: held[name] / price[name])
    return held[name] / price[name], f"{brief(held[name])} of {brief(math.ceil(price[name]))} {plain(name)}"
