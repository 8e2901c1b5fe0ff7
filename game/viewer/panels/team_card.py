"""A team's card, which says as much as its width allows."""

from typing import NamedTuple

import numpy as np

from ....engine.render.box import Box
from ....engine.render.colors import BLACK, mixed
from ....engine.render.lettering import Font
from ....engine.words import brief, counted, spoken
from ...model.frame import Standing
from ..fonts import HEADING, SMALL, STRONG
from ..match_view import MatchView
from .widgets import meter, plate, swatch

_WIDE = 290  # from this width, wealth and army share a row
_ROOMY = 200  # from this width, the general's state shows
_CRAMPED = 140  # under this width, words go
_COUNT = SMALL._replace(bold=True)
_SPACE = 3  # the least between two tallies
_COIN = -1  # in place of a kind


class Tally(NamedTuple):
    kind: int | None  # whose icon goes before it
    text: str
    color: int


def paint_card(show: MatchView, box: Box, team: int) -> None:
    studio, standing = show.studio, show.readout.teams[team - 1]
    plate(studio, box, 0.93 if standing.alive else 0.7)
    is_wide, has_castle = box.width >= _WIDE, standing.castle_health is not None
    pad = 10 if box.width >= _ROOMY else 5
    swatch(studio, Box(box.left + pad * 0.7, box.top + 8, pad * 0.6, box.height - 16), team)
    inner = Box(box.left + pad * 2.2, box.top, box.width - pad * 3.2, box.height)
    _heading(show, inner._replace(height=32 if is_wide else 27), team, HEADING if is_wide else STRONG)
    if not standing.alive:
        words = SMALL.fit(f"Out, with {brief(standing.losses)} fallen" if box.width >= _CRAMPED else "Out", inner.width)
        studio.canvas.text(words, (inner.left, box.top + 44), SMALL, studio.theme.muted)
        return

    first = (
        _wealth(show, standing, box.width >= _CRAMPED)
        if has_castle
        else [Tally(None, f"{brief(standing.losses)} fallen", studio.theme.muted)]
    )
    if is_wide:
        row = inner._replace(top=box.top + 27 + 6 * (not has_castle), height=25)
        split = row.width * (0.5 if has_castle else 0.3)
        _row(show, row._replace(width=split), team, STRONG, first)
        _army(show, row._replace(left=row.left + split, width=row.width - split), team, STRONG)
    else:
        _row(show, inner._replace(top=box.top + 23, height=17), team, _COUNT, first)
        _army(show, inner._replace(top=box.top + 40, height=18), team, _COUNT)
    if standing.castle_health is not None:
        foot = inner._replace(top=box.bottom - (19 if is_wide else 15), height=14)
        _castle(show, foot, team, standing.castle_health, is_wide)


def _heading(show: MatchView, row: Box, team: int, font: Font) -> None:
    canvas, theme, standing = show.studio.canvas, show.studio.theme, show.readout.teams[team - 1]
    y, right = row.center[1], row.right
    if standing.alive and row.width >= _ROOMY:
        state = SMALL.fit(spoken(standing.state), row.width * 0.36)
        chip = Box(right - SMALL.width(state) - 14, y - 9, SMALL.width(state) + 14, 18)
        canvas.box(chip, theme.raised, radius=9)
        canvas.text(state, chip.center, SMALL, theme.text, "center")
        right = chip.left - 4
    name = font.fit(theme.names[team], row.width * 0.55)
    canvas.text(name, (row.left, y), font, theme.inks[team] if standing.alive else theme.muted)
    notes = [standing.general]
    if len(set(show.stage.difficulty)) > 1:
        notes.append(show.stage.difficulty[team - 1])
    if show.channel:
        notes.append(counted(show.channel.record(standing.general).wins, "win"))
    left = row.left + font.width(name) + 6
    while len(notes) > 1 and SMALL.width(" · ".join(notes)) > right - left:
        notes.pop()
    canvas.text(SMALL.fit(" · ".join(notes), right - left), (left, y + font.size / 4 - 3), SMALL, theme.muted)


def _wealth(show: MatchView, standing: Standing, is_spelled_out: bool) -> list[Tally]:
    theme, mines = show.studio.theme, np.flatnonzero(show.field.wardrobe.domain)
    return [
        Tally(_COIN, brief(standing.gold), theme.accent),
        Tally(None, f"+{brief(standing.income)}{'/s' * is_spelled_out}", theme.muted),
        *(Tally(int(kind), str(standing.mines), theme.text) for kind in mines[:1]),
    ]


def _army(show: MatchView, row: Box, team: int, font: Font) -> None:
    """The count of each kind, or of those that the team has, or else the total."""
    theme, standing = show.studio.theme, show.readout.teams[team - 1]
    fielded = {kind for other in show.readout.teams for kind in other.army_by_kind}
    counts = {kind: standing.army_by_kind.get(name, 0) for kind, name in enumerate(show.stage.kinds) if name in fielded}
    every = [Tally(kind, brief(count), theme.text if count else theme.muted) for kind, count in counts.items()]
    present = [tally for tally, count in zip(every, counts.values(), strict=True) if count]
    total = Tally(max(counts, key=counts.__getitem__, default=None), brief(standing.army), theme.text)
    forms = every, present, [total._replace(text=f"{total.text} in all")]
    fitting = (one for one in forms if sum(_widths(row, font, one)) + _SPACE * (len(one) - 1) <= row.width)
    _row(show, row, team, font, next(fitting, [total]))


def _widths(row: Box, font: Font, tallies: list[Tally]) -> list[float]:
    icons = {None: 0, _COIN: font.size + 3}
    return [icons.get(tally.kind, row.height * 0.9) + font.width(tally.text) for tally in tallies]


def _row(show: MatchView, row: Box, team: int, font: Font, tallies: list[Tally]) -> None:
    """Tallies at an even pitch, so that they keep still as they change, or packed where that does not fit."""
    canvas, theme, y = show.studio.canvas, show.studio.theme, row.center[1]
    if sum(_widths(row, font, tallies)) + 2 * len(tallies) > row.width:
        tallies = [tally._replace(kind=None) if tally.kind == _COIN else tally for tally in tallies]
    widths, pitch = _widths(row, font, tallies), min(row.width / max(len(tallies), 1), 72)
    left = row.left
    for place, (tally, width) in enumerate(zip(tallies, widths, strict=True)):
        left = max(
            left, min(row.left + place * pitch, row.right - sum(widths[place:]) - _SPACE * len(widths[place + 1 :]))
        )
        if tally.kind == _COIN:
            coin = Box(left, y - font.size / 2, font.size, font.size)
            canvas.box(coin, theme.accent, font.size, mixed(theme.accent, BLACK, 0.3), 2)
        elif tally.kind is not None:
            icon = Box(left - 1, row.top, row.height * 0.9, row.height)
            canvas.icon(show.field.wardrobe.icon[tally.kind], icon, theme.teams[team])
        canvas.text(tally.text, (left + width, y), font, tally.color, "right")
        left += width + _SPACE


def _castle(show: MatchView, row: Box, team: int, health: float, is_labeled: bool) -> None:
    canvas, theme, y = show.studio.canvas, show.studio.theme, row.center[1]
    if is_labeled:
        is_low = health < show.studio.rules.viewer.effects.burning_below
        canvas.text(f"Castle {health:.0%}", (row.left, y), SMALL, theme.alarm if is_low else theme.muted)
        row = row._replace(left=row.left + 74, width=row.width - 74)
    meter(show.studio, row._replace(top=y - 2.5, height=5), health, team)
