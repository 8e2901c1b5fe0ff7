"""Along the top: a card for each team, and the clock with who is winning and why."""

from itertools import accumulate

from ....engine.render import Box
from ....engine.words import clock, listed, spoken
from ...story.lead import Lead, current_lead, lead_words
from ...story.sides import sides_in
from ..assets.layout import GAP
from ..assets.ui import BOLD, CLOCK, SMALL, STRONG, Ui
from ..view.match_view import MatchView
from .team_card import extra_height, paint_card

_CARD_WIDTHS = 200, 336  # the least beside the clock, and the most
_CLOCK_WIDTHS = 260, 340
_HUNG_HEIGHT = 58  # of the clock, when the cards leave it no room in their row


def paint_scoreboard(view: MatchView) -> None:
    view.ui.keep(_paint, view, key=view.readout.tick)


def make_room_for_cards(view: MatchView) -> None:
    """Cards that show an economy are taller, so the panels under them start lower."""
    layout = view.ui.layout
    if drop := extra_height(view.stage.rules, _card_width(layout.cards, len(view.readout.teams))):
        lowered = {name: getattr(layout, name).indented(0, drop) for name in ("left", "right", "clear")}
        view.ui.layout = layout._replace(**lowered)


def clear_of_clock(view: MatchView) -> Box:
    """The middle of the screen that no panel covers. With many teams, the clock takes up its top."""
    layout = view.ui.layout
    drop = 0 if _width_beside_clock(layout.cards, len(view.readout.teams)) else _HUNG_HEIGHT + GAP
    return layout.clear.indented(0, drop)


def width_between_cards(view: MatchView) -> float:
    """Of the gap in which the clock stands, or 0 if the cards need the whole row."""
    row, teams = view.ui.layout.cards, len(view.readout.teams)
    width = _width_beside_clock(row, teams)
    return row.width - 2 * ((teams + 1) // 2) * (width + GAP) if width else 0


def _width_beside_clock(row: Box, teams: int) -> float | None:
    """The width of a team's card, or None if the cards need the whole row."""
    width = min((row.width - _CLOCK_WIDTHS[0]) / (2 * ((teams + 1) // 2)) - GAP, _CARD_WIDTHS[1])
    return width if width >= _CARD_WIDTHS[0] else None


def _card_width(row: Box, teams: int) -> float:
    return _width_beside_clock(row, teams) or (row.width + GAP / 2) / teams - GAP / 2


def _paint(view: MatchView) -> None:
    layout, teams = view.ui.layout, len(view.readout.teams)
    row, on_left = layout.cards, (teams + 1) // 2
    if width := _width_beside_clock(row, teams):
        lefts = [row.left + place * (width + GAP) for place in range(on_left)]
        lefts += [row.right - width - place * (width + GAP) for place in reversed(range(teams - on_left))]
        middle = Box.around(row.center, min(width_between_cards(view), _CLOCK_WIDTHS[1]), row.height)
    else:
        width = _card_width(row, teams)
        lefts = [row.left + place * (width + GAP / 2) for place in range(teams)]
        wide = min(2 * (layout.clear.right - row.center[0]), _CLOCK_WIDTHS[1])
        middle = Box(row.center[0] - wide / 2, layout.clear.top, wide, _HUNG_HEIGHT)
    seats = [(team, side) for side in sides_in(view.stage) for team in side]  # allies are next to each other
    for (team, side), left in zip(seats, lefts, strict=True):
        paint_card(view, card := row._replace(left=left, width=width), team)
        if len(side) > 1:
            _colors(view.ui, Box(card.left + 6, card.top - 1, card.width - 12, 4), side)
    _clock(view, middle)


def _clock(view: MatchView, box: Box) -> None:
    ui, stage = view.ui, view.stage
    ui.panel(box)
    inner, y = box.grown(-12), box.top + box.height * 0.28
    ui.text(clock(view.readout.seconds), (box.center[0], y), CLOCK, ui.theme.text, "center")
    number = f"Match {view.channel.number(stage)}" if view.channel else f"Seed {stage.seed}"
    room = inner.width / 2 - 40
    ui.text(spoken(stage.scenario), (inner.left, y), SMALL, ui.theme.muted, room=room)
    ui.text(number, (inner.right, y), SMALL, ui.theme.muted, "right", room=room)

    if view.playback.sight:  # the lead would tell how strong its rivals are
        words = f"As {ui.theme.names[view.playback.team]} sees it"
        ui.text(words, (box.center[0], box.top + box.height * 0.72), SMALL, ui.theme.muted, "center", room=inner.width)
        return
    lead = current_lead(stage, view.readout)
    bar = inner._replace(top=box.top + box.height * 0.54, height=box.height / 12)
    for side, start, share in zip(sides_in(stage), accumulate(lead.shares, initial=0), lead.shares, strict=False):
        if share:
            _colors(ui, bar._replace(left=bar.left + bar.width * start, width=max(bar.width * share - 1.5, 1)), side)
    _lead(view, Box.around((box.center[0], box.top + box.height * 0.8), inner.width, 0), lead)


def _colors(ui: Ui, bar: Box, side: list[int]) -> None:
    for team, part in zip(side, bar.columns(len(side), 0), strict=True):
        ui.swatch(part, team)


def _lead(view: MatchView, line: Box, lead: Lead) -> None:
    ui, words = view.ui, lead_words(view.stage, lead)
    if not lead.team:
        words = words if SMALL.width(words) <= line.width else f"The best two are even in {lead.stakes.measure}"
        ui.text(words, line.center, SMALL, ui.theme.muted, "center", room=line.width)
        return
    font = STRONG if STRONG.width(words) <= line.width else BOLD
    who = font.fit(words, line.width)
    room = line.width - font.width(who) - 8
    why = next((one for one in (listed(lead.reasons[:2]), lead.reasons[0]) if SMALL.width(one) <= room), "")
    left = line.left + (room - SMALL.width(why) + 8 * (not why)) / 2
    ui.text(who, (left, line.top), font, ui.theme.team_text[lead.team])
    ui.text(why, (left + font.width(who) + 8, line.top + 1), SMALL, ui.theme.text)
