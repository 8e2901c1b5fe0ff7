"""Words for the overlays: what each one shows, the squads' orders, and the cost of each system."""

import re

from ....engine.render.box import Box
from ....engine.render.colors import BLACK, faded, mixed
from ....engine.words import spoken
from ...systems.orders import Order
from ..fonts import SMALL
from ..match_view import MatchView
from .scoreboard import clear_of_clock
from .widgets import caption, plate

LEGENDS = {
    "orders": ("Orders", "arrows are paths, and thin lines lead to targets"),
    "ranges": ("Ranges", "solid is weapons' reach, and dashed is sight"),
    "territory": ("Territory", "ground nearest to each team's sites and units"),
}
_BOLD = SMALL._replace(bold=True)
_ROW = 16
_COSTS_WIDTH = 236
_MOST_FLAGS = 12
_FLAG_RISE = 46


def paint_legends(show: MatchView) -> None:
    if overlays := show.insight.overlays:
        canvas = show.studio.canvas
        canvas.keep(_paint, show, key=(sorted(overlays), "costs" in overlays and show.readout.tick // 5))


def paint_flags(show: MatchView) -> None:
    """Over the leaders of the largest squads, their orders. Call it last: they keep out from under other panels."""
    if "orders" not in show.insight.overlays:
        return
    canvas, theme, companies = show.studio.canvas, show.studio.theme, show.readout.squads
    taken = [spot.box for spot in canvas.hotspots]
    fields = ["team", "order", "members", "x", "y"]
    for team, order, members, x, y in companies[fields][(-companies["members"]).argsort(kind="stable")][
        :_MOST_FLAGS
    ].tolist():
        label, (x, y) = f"{spoken(Order(order).name)} · {members:,}", canvas.locate(show.camera.to_screen((x, y)))
        box = Box.around((x, y - 12 - _FLAG_RISE * min(show.camera.zoom, 1.5)), SMALL.width(label) + 14, 19)
        if order and canvas.area.holds(box.center) and not any(map(box.overlaps, taken)):
            canvas.box(box, faded(theme.panel, 0.88), 10, theme.inks[team], 1.3)
            canvas.text(label, box.center, SMALL, theme.text, "center")
            taken.append(box)


def _paint(show: MatchView) -> None:
    studio, room = show.studio, clear_of_clock(show)
    top = room.top
    for title, words in (legend for name, legend in LEGENDS.items() if name in show.insight.overlays):
        words = SMALL.fit(words, room.width - _BOLD.width(title) - 30)
        box = Box(room.left, top, _BOLD.width(title) + SMALL.width(words) + 30, 24)
        plate(studio, box, 0.88)
        studio.canvas.text(title, (box.left + 10, box.center[1]), _BOLD, studio.theme.accent)
        studio.canvas.text(words, (box.right - 10, box.center[1]), SMALL, studio.theme.text, "right")
        top = box.bottom + 4
    if "costs" in show.insight.overlays:
        _costs(show, Box(room.left, top, _COSTS_WIDTH, room.bottom - top - 180))


def _costs(show: MatchView, room: Box) -> None:
    """The systems in the order in which they run. Where they do not all fit, the cheapest are summed."""
    canvas, theme, costs = show.studio.canvas, show.studio.theme, show.insight.costs()
    total, fit = sum(costs.values()), max(int((room.height - 34) // _ROW), 3)
    if len(costs) > fit:
        dearest = sorted(costs, key=lambda name: -costs[name])[: fit - 1]
        costs = {name: cost for name, cost in costs.items() if name in dearest}
        costs["TheRest"] = total - sum(costs.values())
    box = room._replace(height=34 + _ROW * max(len(costs), 1))
    plate(show.studio, box)
    rows = caption(
        show.studio, box.grown(-10)._replace(top=box.top + 4), "Cost of a tick", 22, _micros(total) * bool(costs)
    )
    if not costs:
        canvas.text("No tick has been timed yet.", (rows.left, rows.top + _ROW / 2), SMALL, theme.muted)
    for place, (name, cost) in enumerate(costs.items()):
        y = rows.top + (place + 0.5) * _ROW
        well = Box(rows.left + 78, y - 4, rows.width - 78 - 54, 8)
        canvas.text(SMALL.fit(spoken(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)), 74), (rows.left, y), SMALL, theme.text)
        canvas.box(well, faded(BLACK, 0.35), radius=2)
        share = cost / (max(costs.values()) or 1)
        canvas.box(well._replace(width=max(well.width * share, 1)), mixed(theme.muted, theme.accent, share), radius=2)
        canvas.text(_micros(cost), (rows.right, y), SMALL, theme.muted, "right")


def _micros(seconds: float) -> str:
    return f"{seconds * 1e6:,.{seconds < 1e-5:d}f} \N{MICRO SIGN}s"
