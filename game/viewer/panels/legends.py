"""Words for the overlays: what each one shows, the squads' orders, and the cost of each system."""

import re

from ....engine.render import Box, faded, mixed
from ....engine.words import spoken
from ...systems.orders import Order
from ..assets.ui import BOLD, SMALL
from ..view.match_view import MatchView
from .scoreboard import clear_of_clock

LEGENDS = {
    "orders": ("Orders", "arrows are paths, and thin lines lead to targets"),
    "ranges": ("Ranges", "solid is weapons' reach, and dashed is sight"),
    "territory": ("Territory", "ground nearest to each team's sites and units"),
}
_ROW = 16
_COSTS_WIDTH = 236
_MOST_FLAGS = 12
_FLAG_RISE = 46


def paint_legends(view: MatchView) -> None:
    if overlays := view.insight.overlays:
        view.ui.keep(_paint, view, key=(sorted(overlays), "costs" in overlays and view.readout.tick // 5))


def paint_flags(view: MatchView) -> None:
    """Over the leaders of the largest squads, their orders. Call it last: they keep out from under other panels."""
    if "orders" not in view.insight.overlays:
        return
    ui, squads = view.ui, view.readout.squads
    taken = [spot.box for spot in ui.hotspots]
    largest = (-squads["members"]).argsort(kind="stable")[:_MOST_FLAGS]
    for team, order, members, x, y in squads[["team", "order", "members", "x", "y"]][largest].tolist():
        label, (x, y) = f"{spoken(Order(order).name)} · {members:,}", ui.locate(view.camera.to_screen((x, y)))
        box = Box.around((x, y - 12 - _FLAG_RISE * min(view.camera.zoom, 1.5)), SMALL.width(label) + 14, 19)
        if order and ui.area.holds(box.center) and not any(map(box.overlaps, taken)):
            ui.box(box, faded(ui.theme.panel, 0.88), 10, ui.theme.team_text[team], 1.3)
            ui.text(label, box.center, SMALL, ui.theme.text, "center")
            taken.append(box)


def _paint(view: MatchView) -> None:
    ui, room = view.ui, clear_of_clock(view)
    top = room.top
    for title, words in (legend for name, legend in LEGENDS.items() if name in view.insight.overlays):
        words = SMALL.fit(words, room.width - BOLD.width(title) - 30)
        box = Box(room.left, top, BOLD.width(title) + SMALL.width(words) + 30, 24)
        ui.panel(box, 0.88)
        ui.text(title, (box.left + 10, box.center[1]), BOLD, ui.theme.accent)
        ui.text(words, (box.right - 10, box.center[1]), SMALL, ui.theme.text, "right")
        top = box.bottom + 4
    if "costs" in view.insight.overlays:
        _costs(view, Box(room.left, top, _COSTS_WIDTH, room.bottom - top - 180))


def _costs(view: MatchView, room: Box) -> None:
    """The systems in the order in which they run. Where they do not all fit, the cheapest are summed."""
    ui, costs = view.ui, view.insight.costs()
    total, fit = sum(costs.values()), max(int((room.height - 34) // _ROW), 3)
    if len(costs) > fit:
        costliest = sorted(costs, key=lambda name: -costs[name])[: fit - 1]
        costs = {name: cost for name, cost in costs.items() if name in costliest}
        costs["TheRest"] = total - sum(costs.values())
    box = room._replace(height=34 + _ROW * max(len(costs), 1))
    ui.panel(box)
    rows = ui.caption(box.grown(-10)._replace(top=box.top + 4), "Cost of a tick", 22, _micros(total) * bool(costs))
    if not costs:
        ui.text("No tick has been timed yet.", (rows.left, rows.top + _ROW / 2), SMALL, ui.theme.muted)
    for place, (name, cost) in enumerate(costs.items()):
        y = rows.top + (place + 0.5) * _ROW
        inset = Box(rows.left + 78, y - 4, rows.width - 78 - 54, 8)
        ui.text(spoken(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)), (rows.left, y), SMALL, ui.theme.text, room=74)
        ui.inset(inset, 2, 0.35)
        share = cost / (max(costs.values()) or 1)
        ui.box(inset._replace(width=max(inset.width * share, 1)), mixed(ui.theme.muted, ui.theme.accent, share), 2)
        ui.text(_micros(cost), (rows.right, y), SMALL, ui.theme.muted, "right")


def _micros(seconds: float) -> str:
    return f"{seconds * 1e6:,.{seconds < 1e-5:d}f} \N{MICRO SIGN}s"
