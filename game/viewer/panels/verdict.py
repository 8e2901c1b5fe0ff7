"""Who won and why, with each team's totals."""

from collections.abc import Callable, Mapping

from ....engine.render.box import Box
from ...frame import Outcome, Standing
from ..broadcast import Broadcast
from ..fonts import BANNER, BODY, SMALL, STRONG
from ..theme import brief, clock, spoken
from .widgets import button, plate, swatch, veil

_WIDTH = 600
_ROW = 28
_WON = {"castle": "The last rival castle fell", "army": "The last rival army fell"}
_DRAWN = {
    "castle": "The last castles fell together",
    "army": "The last armies fell together",
    "time_limit": "Time ran out",
    "stalemate": "No team could fight on",
}


def paint_verdict(show: Broadcast, outcome: Outcome, buttons: Mapping[str, Callable[[], None]]) -> None:
    studio, frame = show.studio, show.playback.after
    canvas, theme = studio.canvas, studio.theme
    box = Box.around(canvas.area.center, _WIDTH, 222 + len(frame.teams) * _ROW)
    middle = box.center[0]
    veil(studio, 0.4)
    plate(studio, box, 0.96)
    canvas.box(Box.around((middle, box.top + 104), 96, 3), theme.teams[outcome.winner or 0], radius=1.5)
    title = f"{theme.names[outcome.winner]} wins" if outcome.winner else "A draw"
    canvas.text(title, (middle, box.top + 44), BANNER, theme.inks[outcome.winner or 0], "center")
    reason = (_WON if outcome.winner else _DRAWN).get(outcome.reason, spoken(outcome.reason))
    canvas.text(f"{reason} after {clock(frame.seconds)}.", (middle, box.top + 82), BODY, theme.text, "center")

    for place, heading in enumerate(reversed(_totals(frame.teams[0]))):
        canvas.text(heading, (box.right - 40 - place * 66, box.top + 130), SMALL, theme.muted, "right")
    for index, standing in enumerate(frame.teams):
        row = Box(box.left + 28, box.top + 144 + index * _ROW, box.width - 56, _ROW - 2)
        _row(show, row, index + 1, standing, won=index + 1 == outcome.winner)

    width = (box.width - 56 + 10) / len(buttons)
    for place, (label, press) in enumerate(buttons.items()):
        button(studio, Box(box.left + 28 + place * width, box.bottom - 60, width - 10, 36), label, press, place == 0)


def _totals(standing: Standing) -> dict[str, str]:
    totals = {"Army": brief(standing.army), "Fallen": brief(standing.losses)}
    if standing.castle_health is None:
        return totals
    return {
        **totals,
        "Mines": str(standing.mines),
        "Gold": brief(standing.gold),
        "Castle": f"{standing.castle_health:.0%}",
    }


def _row(show: Broadcast, row: Box, team: int, standing: Standing, won: bool) -> None:
    canvas, theme, y = show.studio.canvas, show.studio.theme, row.center[1]
    if won:
        canvas.box(row, theme.raised, radius=5)
    swatch(show.studio, Box.around((row.left + 16, y), 12, 12), team)
    canvas.text(STRONG.fit(theme.names[team], 66), (row.left + 30, y), STRONG, theme.inks[team])
    canvas.text(BODY.fit(standing.general, 110), (row.left + 102, y), BODY, theme.muted)
    for place, value in enumerate(reversed(_totals(standing).values())):
        canvas.text(value, (row.right - 12 - place * 66, y), STRONG if won else BODY, theme.text, "right")
