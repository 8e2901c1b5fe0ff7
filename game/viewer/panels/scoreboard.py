"""The clock, and a card for each team: odd teams down the left side, even teams down the right."""

import numpy as np

from ....engine.render.box import Box
from ....engine.render.colors import BLACK, mixed
from ...frame import Standing
from ..broadcast import Broadcast
from ..fonts import CLOCK, HEADING, SMALL, STRONG
from ..theme import brief, clock, spoken
from .widgets import MARGIN, meter, plate, swatch

_CARD_WIDTH = 336
_CLOCK_WIDTH = 180
_ROW = 28  # height of a line of a card
_ICON = 24


def paint_scoreboard(show: Broadcast) -> None:
    area, teams = show.studio.canvas.area, show.readout.teams
    height = 2 * _ROW + (16 if any(team.castle_health is not None for team in teams) else 8)
    for index, standing in enumerate(teams):
        left = area.right - MARGIN - _CARD_WIDTH if index % 2 else MARGIN
        _card(show, Box(left, MARGIN + index // 2 * (height + 6), _CARD_WIDTH, height), index + 1, standing)
    _clock(show, Box((area.width - _CLOCK_WIDTH) / 2, MARGIN, _CLOCK_WIDTH, 2 * _ROW + 16))


def _clock(show: Broadcast, box: Box) -> None:
    canvas, theme = show.studio.canvas, show.studio.theme
    plate(show.studio, box)
    middle = box.center[0]
    canvas.text(clock(show.readout.seconds), (middle, box.top + 20), CLOCK, theme.text, "center")
    caption = SMALL.fit(f"{spoken(show.stage.scenario)} · seed {show.stage.seed}", box.width - 16)
    canvas.text(caption, (middle, box.center[1] + 8), SMALL, theme.muted, "center")
    # Each team's share of all the units on the field.
    bar = Box(box.left + 12, box.bottom - 12, box.width - 24, 5)
    armies = [standing.army for standing in show.readout.teams]
    for index, army in enumerate(armies):
        if army:
            left, width = (bar.width * count / sum(armies) for count in (sum(armies[:index]), army))
            swatch(show.studio, bar._replace(left=bar.left + left, width=max(width - 1.5, 1)), index + 1)


def _card(show: Broadcast, box: Box, team: int, standing: Standing) -> None:
    canvas, theme = show.studio.canvas, show.studio.theme
    plate(show.studio, box, 0.93 if standing.alive else 0.7)
    swatch(show.studio, Box(box.left + 7, box.top + 8, 6, box.height - 16), team)
    left, right, y = box.left + 22, box.right - 10, box.top + 18

    state = SMALL.fit(spoken(standing.state) if standing.alive else "Defeated", 110)
    chip = Box(right - SMALL.width(state) - 16, y - 10, SMALL.width(state) + 16, 20)
    canvas.box(chip, theme.raised, radius=10)
    canvas.text(state, chip.center, SMALL, theme.text if standing.alive else theme.muted, "center")
    name = HEADING.fit(theme.names[team], 110)
    canvas.text(name, (left, y), HEADING, theme.inks[team] if standing.alive else theme.muted)
    general = left + HEADING.width(name) + 8
    canvas.text(SMALL.fit(standing.general, chip.left - general - 6), (general, y + 2), SMALL, theme.muted)

    row = Box(left, box.top + _ROW + 3, right - left, _ICON)
    used = _wealth(show, row, team, standing) if standing.castle_health is not None else 0
    _army(show, Box(row.left + used, row.top, row.width - used, row.height), team, standing)
    if standing.castle_health is not None:
        meter(show.studio, Box(left, box.bottom - 12, right - left, 5), standing.castle_health, team)


def _wealth(show: Broadcast, row: Box, team: int, standing: Standing) -> float:
    """Paint gold and mines at the left of `row`, and return the width that they take."""
    canvas, theme, wardrobe = show.studio.canvas, show.studio.theme, show.field.wardrobe
    y = row.center[1]
    canvas.box(Box.around((row.left + 7, y), 14, 14), theme.accent, 7, mixed(theme.accent, BLACK, 0.3), 2)
    canvas.text(brief(standing.gold), (row.left + 19, y), STRONG, theme.accent)
    mines = np.flatnonzero(wardrobe.domain)
    if not len(mines):
        return 64
    canvas.icon(wardrobe.icon[int(mines[0])], Box(row.left + 60, row.top, _ICON, _ICON), theme.teams[team])
    canvas.text(str(standing.mines), (row.left + 87, y), STRONG, theme.text)
    canvas.text(f"+{brief(standing.income)}/s", (row.left + 106, y + 1), SMALL, theme.muted)
    return 152


def _army(show: Broadcast, row: Box, team: int, standing: Standing) -> None:
    """Paint the count of each kind of unit, or the total where those do not fit."""
    canvas, theme, wardrobe = show.studio.canvas, show.studio.theme, show.field.wardrobe
    counts = [(kind, standing.army_by_kind.get(show.stage.kinds[kind], 0)) for kind in np.flatnonzero(wardrobe.is_unit)]
    needed = _ICON + 6 + STRONG.width("0" * max(len(brief(max(standing.army_by_kind.values(), default=0))), 2))
    if needed * len(counts) > row.width:
        counts = [(max(counts, key=lambda entry: entry[1])[0], standing.army)]
    pitch = min(row.width / max(len(counts), 1), 84)
    for place, (kind, count) in enumerate(counts):
        left = row.left + place * pitch
        canvas.icon(wardrobe.icon[kind], Box(left, row.top - 1, _ICON + 2, _ICON + 2), theme.teams[team])
        canvas.text(brief(count), (left + _ICON + 3, row.center[1]), STRONG, theme.text if count else theme.muted)
